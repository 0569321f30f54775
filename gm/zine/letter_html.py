"""The HTML part of a letter that calls for orders. It is made from the text, so a GM's own wording is in both."""

import re
from collections.abc import Iterator

from gm.mail.letter import Picture
from gm.zine.button import Reply, mailto
from gm.zine.filters import WIDTH
from gm.zine.lines import Line
from gm.zine.page import Page
from gm.zine.report import inlined

ABOVE_THE_BUTTON = 420  # characters, which leave room for it on a phone's first screen

_RULE = re.compile("[-=]{10,}")
_GAP = re.compile(" {2,}")
_FULL = WIDTH - 20  # a line at least this long was ended by wrapping


def letter_html(page: Page, reply: Reply, title: str, text: str, pictures: tuple[Picture, ...]) -> str | None:
    """The button follows the opening paragraphs, and the map the first section."""
    lines = [line for block in text.split("\n\n") for line in _lines_of(block, page.form)]
    button = room = 0
    while button < len(lines) and lines[button].style == "line" and not lines[button].label:
        if (room := room + len(lines[button].text)) > ABOVE_THE_BUTTON:
            break
        button += 1
    picture = next((at for at, line in enumerate(lines) if at > button and line.style == "heading"), len(lines))
    html = page.words.render(
        "mail/letter.html",
        page=page,
        title=title,
        sections=(lines[:button], lines[button:picture], lines[picture:]),
        map=f"cid:{pictures[0].name}" if pictures else "",
        mailto=mailto(reply, page.form) if page.takes_orders else "",
    )
    return inlined(html)


def _lines_of(block: str, form: list[str]) -> Iterator[Line]:
    """Undoes the layout of a text: its headings, lists, tables and wrapping."""
    rows = [row for row in block.split("\n") if row.strip()]
    if rows and rows[0].isupper() and not rows[0].startswith(" ") and rows[0] not in form:
        yield Line("heading", "", rows.pop(0))
    lines: list[Line] = []
    margin, was_full = 0, False
    for row in (row for row in rows if not _RULE.fullmatch(row)):
        words, indent = row.strip(), len(row) - len(row.lstrip())
        is_wrapped = not _is_an_order(words, lines[-1]) if lines and indent > margin else was_full and not indent
        if is_wrapped and lines[-1].style == "typed" and words[0].islower() and lines[-1].text[:2].isupper():
            lines[-1] = Line("line", lines[-1].text, words)  # an example too long to have its meaning beside it
        elif is_wrapped:
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {words}".strip())
        else:
            lines.append(_line(words, indent))
            margin = indent
        was_full = len(row) >= _FULL and not margin and not words.isupper()
    yield from lines


def _is_an_order(words: str, above: Line) -> bool:
    """It stands on a line of its own, under an item of a list that ends in a colon."""
    return above.style == "item" and above.text.endswith(":") and words.partition(" (")[0].isupper()


def _line(words: str, indent: int) -> Line:
    if words.startswith("* "):
        return Line("item", "", words[2:])
    label, *text = _GAP.split(words, maxsplit=1)
    if indent and text:
        return Line("line", label, text[0])
    return Line("typed" if indent or words.isupper() else "line", "", words)
