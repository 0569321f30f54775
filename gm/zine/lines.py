"""How a macro writes once for both text and HTML: it calls the functions in `CALLS`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from gm.zine.filters import prose

Body = Callable[[], str]

# Neither can occur in a line: `prose` takes both for white space.
_RECORD, _FIELD = "\x1e", "\x1f"


class Line(NamedTuple):
    style: str
    label: str
    text: str


def heading(text: str) -> str:
    return _record("heading", "", text)


def byline(power: str) -> str:
    """A power's name, over the lines that concern it."""
    return _record("byline", "", power)


def line(label: object = "", *, caller: Body) -> str:
    """A paragraph or, with a label, a row of a table."""
    return _record("line", label, caller())


def failed(*, caller: Body) -> str:
    """Beside an order: it did not work, and this is why."""
    return _record("failed", "", caller())


def headline(weight: int, *, caller: Body) -> str:
    return _record("headline", weight, caller())


def read_lines(output: str) -> list[Line]:
    """What a macro wrote. Any text outside the calls is a paragraph."""
    lines = [
        Line(*part.split(_FIELD)) if _FIELD in part else Line("line", "", prose(part)) for part in output.split(_RECORD)
    ]
    return [one for one in lines if one.text or one.label]


def blocks(lines: Iterable[Line]) -> list[list[Line]]:
    """Rows that follow one another make one table; any other line stands alone."""
    found: list[list[Line]] = []
    for one in lines:
        if one.label and found and found[-1][-1].label:
            found[-1].append(one)
        else:
            found.append([one])
    return found


def _record(*fields: object) -> str:
    return _RECORD + _FIELD.join(map(prose, fields)) + _RECORD


CALLS = {"heading": heading, "byline": byline, "line": line, "failed": failed, "headline": headline, "blocks": blocks}
