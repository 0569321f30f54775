"""Reads one line of a mail as a command, or finds that it is none."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from lark import Lark, Token, UnexpectedInput

from gm.model.phases import ADJUSTMENTS, RETREATS
from gm.resources import folder
from gm.text.names import close_to

LONGEST = 500  # characters in a command
MASK = "********"

_DRESSING = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")
_BOLD = re.compile(r"\*+(\w[^*]*)\*+")  # as the plain part of a styled mail shows it
_COURTESY = re.compile(r"[\s,.!-]+(?:please|pls|thanks|thank you)[\s.!?]*$", re.IGNORECASE)
_WITH_PASSWORD = re.compile(r"(\bset\s+password\b\W*?\s*|(?:\bsignon|^\W*sign on)\s+\S+\s+)(\S.*)", re.IGNORECASE)
_SHORTEST_SLIP = 4  # letters; a shorter word in capitals is more likely a province or initials
_QUESTIONS = ("help", "why", "status", "map", "rules")
_RIDERS = {
    ADJUSTMENTS: re.compile(r"^(?:build|remove|waive)\b", re.IGNORECASE),
    RETREATS: re.compile(r"\b(?:retreats?|disbands?)\b|\sr\s", re.IGNORECASE),
}
_TAKES_COURTESY = ("confirm", "ready", "wait", "draw", "help", "list", "status", "map", "join", "extend", "pause")
_NEVER_CHAT = ("set_", "rollback", "nodraw", "endpress")


@dataclass(frozen=True)
class Command:
    verb: str
    arguments: tuple[str, ...]
    line: str
    well_formed: bool = True
    emphatic: bool = True  # written in a way that chat is not, so that a fault in it is an error
    lead: str = ""  # the first words of press, after a colon on the command's own line
    body: tuple[str, ...] = ()
    closed: bool = True

    @property
    def argument(self) -> str:
        return self.arguments[0] if self.arguments else ""

    @property
    def lines(self) -> tuple[str, ...]:
        return (self.line, *self.body)


@cache
def parser() -> Lark:
    grammar = (folder("grammars") / "commands.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=["command", "condition"], maybe_placeholders=False)


def read_line(line: str) -> Command | None:
    """The command that the line's first word begins, well formed or not."""
    text = _undressed(line)
    reading = parser().parse_interactive(text, start="command")
    tokens: list[Token] = []
    try:
        tokens.extend(reading.iter_parse())
        reading.feed_token(Token("$END", ""))
        well_formed = True
    except UnexpectedInput:
        well_formed = False
    if not tokens or not tokens[0].value[0].isalpha():
        return None
    keyword, *rest = tokens
    named = takewhile(lambda token: token.type != "COLON", rest)
    arguments = tuple(token.value for token in named if not token.type.startswith("_") and token.type != "EQUAL")
    lead = line.partition(":")[2].strip() if any(token.type == "COLON" for token in rest) else ""
    well_formed = well_formed and (len(text) <= LONGEST or bool(lead))
    return Command(keyword.type.lower(), arguments, line.strip(), well_formed, _is_emphatic(keyword, text), lead)


def _undressed(line: str) -> str:
    """Without a bullet, bold type, punctuation or thanks. "Clear, thanks" is no command, and a password is exact."""
    text = _DRESSING.sub("", line.strip()[: LONGEST + 1])
    if _WITH_PASSWORD.match(text):
        return text
    text = _BOLD.sub(r"\1", text)
    if any(word in _TAKES_COURTESY for word in re.findall(r"\w+", text.lower())[:2]):
        text = _COURTESY.sub("", text)
    return text.rstrip(".!?:; " if text.lower().startswith(_QUESTIONS) else ".!:; ")


def _is_emphatic(keyword: Token, text: str) -> bool:
    words = text.split()
    return (
        keyword.value.isupper()
        or keyword.type.lower().startswith(_NEVER_CHAT)
        or keyword.value.lower() == "signon"
        or (keyword.type == "PRESS" and len(keyword.value.split()) > 1)
        or (len(words) <= 3 and any(character.isdigit() for character in text))
    )


def keywords_close_to(line: str) -> list[str]:
    """What a first word in capitals may be a misspelling of."""
    word = line.split()[0]
    if not (word.isupper() and word.isalpha() and len(word) >= _SHORTEST_SLIP):
        return []
    verbs = {rule.expansion[0].name for rule in parser().rules if rule.origin.name == "command"}
    return [verb for verb in close_to(word, sorted(verbs)) if verb != word and "_" not in verb]


def rides_to(line: str) -> str | None:
    """The kind of phase that a retreat or an adjustment is for, when it is written among the moves."""
    text = _DRESSING.sub("", line.strip())
    return next((kind for kind, form in _RIDERS.items() if form.search(text)), None)


def masked(line: str) -> str:
    """The line as it may be shown or kept: without any password."""
    return _WITH_PASSWORD.sub(lambda found: found[1] + MASK, line)


def censored(text: str, secrets: Iterable[str]) -> str:
    """The text with each line masked, and each of the secrets wherever it stands."""
    text = "\n".join(map(masked, text.split("\n")))
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(re.escape(secret), MASK, text, flags=re.IGNORECASE)
    return text


def passwords_in(line: str) -> list[str]:
    found = _WITH_PASSWORD.search(line)
    return found[2].split()[:1] if found else []
