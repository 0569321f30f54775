"""Telling new lines from quoted ones."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from gm.mail.reading.headings import Heading, headings_in, is_clients_own
from gm.mail.reading.lines import Line
from gm.mail.reading.ours import Likeness, Sent, likeness_to, start_of_ours

_OTHER_MARK = re.compile(r"\s*+(?:[|:│]|[A-Za-z]{1,12}>)(?=\s|$)")  # marks that old clients can be set to use


class Verdict(Enum):
    NEW = auto()
    OLD = auto()
    ASIDE = auto()  # perhaps new, but not safe to act on


def sort_lines(text: list[Line], ours: Sequence[Sent]) -> list[tuple[Line, Verdict]]:
    """Only a client's heading and our own quoted words are old. Whatever else is in a quote is set aside."""
    lines, headings = _with_headings(text)
    starts = {heading.start for heading in headings}
    in_heading = {at for heading in headings for at in range(heading.start, heading.stop)}
    unmarked = next((each.start for each in headings if _opens_unmarked_quote(each, lines, starts)), len(lines))
    # Beside a proper quote, our words are there because the writer copied them to use.
    pasted = None if headings else start_of_ours(ours, lines)
    if pasted is not None:
        unmarked = pasted
    quoted = [line.depth > 0 or at >= unmarked for at, line in enumerate(lines)]
    likeness = likeness_to(
        ours,
        (
            (at, line, quoted[at])
            for at, line in enumerate(lines)
            if at not in in_heading and (quoted[at] or (at > 0 and quoted[at - 1]))
        ),
    )
    # With a second heading the quote is a thread, and what follows our mail in it may be an old reply.
    is_thread = any(start > unmarked for start in starts)
    below = len(lines) if is_thread else _below_quote(lines, unmarked, likeness)

    def verdict(at: int, line: Line) -> Verdict:
        if at in in_heading:
            return Verdict.OLD if is_clients_own(line.text) else Verdict.ASIDE
        if at in likeness.same:
            # Our words with no sign of quoting may have been pasted on purpose.
            return Verdict.OLD if pasted is None or line.depth else Verdict.ASIDE
        return Verdict.ASIDE if line.depth or unmarked <= at < below else Verdict.NEW

    return [(line, verdict(at, line)) for at, line in enumerate(lines)]


def _with_headings(text: list[Line]) -> tuple[list[Line], list[Heading]]:
    """The lines with each heading on lines of its own, and with unusual quote marks after one turned into depth."""
    lines: list[Line] = []
    headings: list[Heading] = []
    done, mark = 0, None
    for heading in [*headings_in(text), Heading(len(text), len(text))]:
        for line in text[done : heading.start]:
            if mark is None and headings and not line.blank:
                mark = found[0] if (found := _OTHER_MARK.match(line.text)) else ""
            marked = mark and line.text.startswith(mark)
            lines.append(Line(line.text.removeprefix(mark or ""), line.depth + 1) if marked else line)
        if heading.before.strip():
            lines.append(replace(text[heading.start], text=heading.before))
        if own := text[heading.start : heading.stop]:
            headings.append(Heading(len(lines), len(lines) + len(own)))
            lines += own
        done = heading.stop
    return lines, headings


def _opens_unmarked_quote(heading: Heading, lines: list[Line], starts: set[int]) -> bool:
    if lines[heading.start].depth:
        return False
    first = next((at for at in range(heading.stop, len(lines)) if not lines[at].blank), None)
    return first is None or not lines[first].depth or first in starts


def _below_quote(lines: list[Line], start: int, likeness: Likeness) -> int:
    """Where new text resumes under an unmarked quote: after a gap that follows one of our mails, from end to end."""
    end = likeness.end
    if likeness.starts and end is not None and start < end < len(lines) - 1 and lines[end + 1].blank:
        return end + 1
    return len(lines)
