"""Reads who is to share a draw. A vote cannot be undone, so every word must be a power."""

import re
from collections.abc import Sequence
from contextlib import suppress

from gm.model.value import Refusal
from gm.model.view import MASTER
from gm.text.commands.entries import PowerList
from gm.text.commands.names import looked_up
from gm.text.names import Names

_EVERYONE = re.compile(r"(?:all|everyone|dias|(?:all\s+)?(?:the\s+)?survivors)", re.IGNORECASE)
_ALL_BUT = re.compile(rf"{_EVERYONE.pattern}[\s,]+(?:but|except(?:\s+for)?)\b", re.IGNORECASE)
_YES = re.compile(r"[:\s]*(?:yes(?:\W+please)?|please|ok)\W*", re.IGNORECASE)
_OPENING = re.compile(r"^[:\s]*(?:(?:between|among|amongst|of)\s+)?", re.IGNORECASE)
_PARTING = re.compile(r"\s*(?:[,;&/+]|\band\b)\s*", re.IGNORECASE)
_RUNS_ON = re.compile(r"(?:[,&/+:]|\b(?:and|but|except))$", re.IGNORECASE)
_GOES_ON = re.compile(rf"{_PARTING.pattern}|\s*(?:but|except)\b", re.IGNORECASE)
_OF_A_DRAW = re.compile(r"\b(?:the|an?|this|that|way|proposed|votes? for) (?:(?-i:[A-Z]{2,9}) )?draw\b", re.IGNORECASE)
_AN_ANSWER = re.compile(
    r"\b(?:(?:I|we|my) vote|the proposal)\b"
    r"|^\W*(?:I )?(?:yes|no|aye|nay|agreed?|accept(?:ed)?|decline|reject|in favou?r|against|count me in)"
    r"(?: please| thanks)?(?:[,.!]|\s*$)",
    re.IGNORECASE,
)


def may_mean_a_vote(line: str, may_answer: bool) -> bool:
    """In everyday words, which are never counted. A bare yes or no can mean one only if it may answer a proposal."""
    return "?" not in line and bool(_OF_A_DRAW.search(line) or (may_answer and _AN_ANSWER.search(line)))


def names_nobody(text: str | None) -> bool:
    """DRAW YES says no more than DRAW."""
    return not text or bool(_YES.fullmatch(text))


def means_everyone(text: str) -> bool:
    return names_nobody(text) or bool(_EVERYONE.fullmatch(_OPENING.sub("", text)))


def sharers(names: Names, text: str, survivors: Sequence[str]) -> list[str]:
    """In the board's order. Raises `Refusal` at the first word that is no power."""
    if not (all_but := _ALL_BUT.match(text := _OPENING.sub("", text))):
        return _named(names, text)
    if not (left_out := _named(names, text[all_but.end() :])):
        raise Refusal("draw_all_but_whom")
    return [power for power in survivors if power not in left_out]


def _named(names: Names, text: str) -> list[str]:
    parts = _parts(names, text)
    if len(parts) == 1 and _may_be_initials(parts[0]):
        named = looked_up(names, PowerList((parts[0],)))
        assert isinstance(named, list)
    else:
        named = [names.power(part) for part in parts]
    if MASTER in named:
        raise Refusal("unknown_power", word=text, choices=names.powers)
    return [power for power in names.powers if power in named]


def is_mostly_powers(names: Names, text: str) -> bool:
    """Whether a line that begins with "draw" is meant as a vote, even if a faulty one."""
    with suppress(Refusal):
        return means_everyone(text) or bool(_ALL_BUT.match(text) or _named(names, text))
    parts = _parts(names, text)
    return 2 * sum(_is_a_power(names, part) for part in parts) > len(parts)


def runs_on(names: Names, line: str, below: str) -> bool:
    """Whether the list of powers on one line may go on in the next. One name alone there may sign the mail."""
    parts = _parts(names, below.rstrip("."))
    if _RUNS_ON.search(line.strip()) or _GOES_ON.match(below):
        return True
    with suppress(Refusal):
        return len(_named(names, below.rstrip("."))) > 1 or (len(parts) == 1 and _is_wrapped(line))
    return _is_a_power(names, parts[0]) and len(parts) == len(_PARTING.split(below))  # a list with a misspelt name


def _is_wrapped(line: str) -> bool:
    return len(line.split()) > 2


def _parts(names: Names, text: str) -> list[str]:
    """A power's name may have several words, or a hyphen."""
    parts = filter(None, _PARTING.split(_OPENING.sub("", text)))
    return [one for part in parts for one in ([part] if _is_a_power(names, part) else re.findall(r"[^\s-]+", part))]


def _is_a_power(names: Names, text: str) -> bool:
    with suppress(Refusal):
        return bool(names.power(text))
    return False


def _may_be_initials(word: str) -> bool:
    """In small letters only in the order of the alphabet: "draw fire" is no vote for four powers."""
    return word.isupper() or list(word) == sorted(word)
