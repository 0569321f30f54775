"""Answers that are written between quoted lines."""

from gm.mail.reading.lines import Line
from gm.mail.reading.quotes import Verdict


def with_lines_above(text: list[tuple[Line, Verdict]]) -> list[tuple[str, str]]:
    """Each new line, after the quoted line that it directly follows or else "". Nothing, if none follows one."""
    pairs, above = list[tuple[str, str]](), ""
    for line, verdict in text:
        if verdict is Verdict.NEW and not line.blank:
            pairs.append((above, line.text.rstrip()))
            above = ""
        elif verdict is not Verdict.NEW and line.text.strip(" |"):
            above = line.text
    return pairs if any(above for above, _ in pairs) else []
