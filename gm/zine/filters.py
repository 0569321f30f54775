"""The filters that are the same on every board."""

import re
import textwrap
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache
from typing import Any

from gm.model.phases import Phase
from gm.model.pieces import FULL, Piece

WIDTH = 72

_SEASONS = {"S": "Spring", "F": "Fall", "W": "Winter"}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TIE = "\N{NO-BREAK SPACE}"
_SPACES = re.compile(rf"[^\S{_TIE}]+")
_LOOSE_STOP = re.compile(r" (?=[,.;:]( |$))")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def noun(piece: Piece) -> str:
    return ("" if piece.actual else "potential ") + ("army" if piece.kind == "A" else "fleet")


def strength(quarters: int) -> str:
    return f"{quarters / FULL:g}"


def season(phase: Phase) -> str:
    return f"{_SEASONS[phase.season]} {phase.year:04}"


def when(time: datetime) -> str:
    """In the time's own zone, which is named, with its offset where the name is not enough."""
    offset = f"{time:%z}"
    utc = "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}"
    name = time.tzname() or ""
    zone = f"{name} ({utc})" if name.isalpha() and name != "UTC" else utc
    return f"{time:%A} {time.day} {time:%B %Y, %H:%M} {zone}"


def listed(items: Iterable[object], last: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def spelled(count: int, one: str = "", many: str = "") -> str:
    """Like `counted`, but with a small number as a word."""
    number = _NUMBERS[count] if 0 <= count < len(_NUMBERS) else str(count)
    return f"{number} {one if count == 1 else many or one + 's'}" if one else number


def sentence(text: str) -> str:
    """Starts with a capital and ends with a stop."""
    text = upfirst(prose(text))
    return text if not text or text[-1] in ".?!:" else text + "."


def upfirst(text: str) -> str:
    return text[:1].upper() + text[1:]


def squeeze(text: object) -> str:
    text = str(text)
    return _SPACES.sub(" ", text).strip(" ") if _TIE in text else " ".join(text.split())


def prose(text: object) -> str:
    """A macro's words as one line, however the macro is laid out."""
    return _LOOSE_STOP.sub("", squeeze(text))


def unbroken(text: object) -> str:
    """Keeps a few words on one line."""
    return str(text).replace(" ", _TIE) if len(str(text)) <= WIDTH // 2 else str(text)


def joined(text: str) -> str:
    """Keeps a browser from ending a line at the hyphen of a pair such as BUR-MUN."""
    return re.sub(r"(?<![\w-])([A-Z]{3}-)(?=[A-Z]{3}(?![\w-]))", "\\1\N{WORD JOINER}", text)


def printable(text: str) -> str:
    """Without the characters that could steer a terminal or turn the text around them backwards."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub("", "\n".join(text.splitlines())).expandtabs(4)


def wrap(text: object, first: str = "", rest: str | None = None, width: int = WIDTH) -> str:
    """One paragraph. `first` starts its first line; the others start with `rest`, else with as many spaces."""
    return _fill(squeeze(printable(str(text))), first, " " * len(first) if rest is None else rest, width)


def verbatim(text: str, margin: str = "", width: int = WIDTH) -> str:
    """Somebody's own text: its lines are kept, each behind the margin, and only the long ones are folded."""
    return "\n".join(_fill(line, margin, margin, width) for line in printable(text).strip("\n").split("\n"))


def _fill(text: str, first: str, rest: str, width: int) -> str:
    if len(first) + len(text) <= width or not text.strip():
        filled = (first + text).rstrip()
    else:
        filled = textwrap.fill(text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
    return filled.replace(_TIE, " ")


def tidy(text: str) -> str:
    """A whole text, with no empty line at either end and never two together."""
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"


def only(values: Iterable[Any], *kinds: str) -> list[object]:
    """The events or orders of the named classes, or of their subclasses."""
    return [value for value in values if not _class_names(value.__class__).isdisjoint(kinds)]


@cache
def _class_names(kind: type) -> frozenset[str]:
    return frozenset(base.__name__ for base in kind.__mro__)


def kind(value: object) -> str:
    return type(value).__name__


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(noun, strength, season, when, only, kind),
        *(listed, counted, spelled, sentence, upfirst, squeeze, unbroken, joined, printable, wrap, verbatim),
    )
}
