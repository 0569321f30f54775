"""The work that one mail may ask for, however many parts it has.

A point is at most about a millisecond. Orders and most commands need none, so they are never refused for this.
`gm admin` has no limit.
"""

from collections.abc import Iterable, Sequence

from gm.judge.rules import Rules
from gm.mail.letter import Letter
from gm.model.value import Refusal
from gm.service.context import Work
from gm.text.commands.entries import Entry, texts_in
from gm.text.commands.lines import PRESS_VERBS

MOST_POINTS = 1200
MOST_FOR_READING = 1000
FOR_A_PHASE = 5  # that is read for an answer, and one more for each variant
FOR_A_GAME = 10  # of those that a STATUS for all of them tells of
FOR_A_LETTER = 2  # and one more for each 2,000 characters
COSTS = {
    **dict.fromkeys(PRESS_VERBS, 2),
    **dict.fromkeys(("moves", "quakes"), 10),
    **dict.fromkeys(("map", "try", "predict", "my_press", "standings", "set_password", "rollback"), 50),
    "process": 90,
    "rejudge": 200,
    "practice": 200,
}
QUESTIONS = {
    "help",
    "rules",
    "list",
    "map",
    "history",
    "summary",
    "why",
    "try",
    "predict",
    "moves",
    "quakes",
    "my_press",
    "standings",
    "who",
    "audit",
}
"""Not worked out if their answer would not be sent."""


def note_text(work: Work, lines: Sequence[str], entries: Iterable[Entry]) -> None:
    """A mail's length counts, and above all what must be read as orders."""
    different = {text.line for text in texts_in(entries)}
    work.spent["points"] += min(sum(map(len, lines)) // 1000 + sum(map(len, different)) // 25, MOST_FOR_READING)


def begin_command(work: Work, verb: str, most: int) -> None:
    """Raises `Refusal` unless the mail has room for it. `most` is how often one mail may give it."""
    work.spent[f"command {verb}"] += 1
    if work.answering and work.spent[f"command {verb}"] > most:
        raise Refusal("desk_too_often", most=most)
    _spend(work, COSTS.get(verb, 0))


def read_phases(work: Work, rules: Rules, count: int) -> None:
    _spend(work, count * _for_a_phase(rules))


def read_games(work: Work, count: int) -> None:
    _spend(work, count * FOR_A_GAME)


def most_phases(work: Work, rules: Rules, played: int) -> int:
    """That one answer may tell of. They leave some points for the rest of the mail."""
    return min(played, MOST_POINTS * 3 // 4 // _for_a_phase(rules)) if work.answering else played


def note_letter(work: Work, letter: Letter) -> None:
    """Press reaches all of its readers or none, so its letters count against the commands after it."""
    work.spent["points"] += FOR_A_LETTER + len(letter.text) // 2000


def _spend(work: Work, points: int) -> None:
    if work.answering and points and work.spent["points"] + points > MOST_POINTS:
        raise Refusal("policy_effort", most=MOST_POINTS)
    work.spent["points"] += points


def _for_a_phase(rules: Rules) -> int:
    return FOR_A_PHASE + len(rules.variants)
