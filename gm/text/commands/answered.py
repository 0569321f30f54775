"""Shows what each answer in a reply is an answer to, if it was written between quoted lines."""

import re
from collections.abc import Sequence

from gm.mail.reading.sent_mail import letters

QUOTED = "> "  # begins a line of the earlier press
LONGEST = 60  # characters of what is answered
MOST = 40  # answers


def with_what_is_answered(lines: Sequence[str], pairs: Sequence[tuple[str, str]], earlier: str) -> tuple[str, ...]:
    """`pairs` has each new line of the mail after the quoted one above it. Only words of `earlier` are ever added."""
    ends, spelt = dict[int, int](), ""  # where each word ends: among the letters, and in the text
    for word in re.finditer(r"\S+", earlier):
        spelt += letters(word[0])
        ends[len(spelt)] = word.end()
    written, shown, cursor = [line for _, line in pairs], list[str](), 0
    done = answers = 0
    for line in lines:
        if line in written[done : done + MOST] and answers < MOST:
            at = written.index(line, done)
            quoted = letters(next((above for above, _ in reversed(pairs[done : at + 1]) if above), ""))
            start, done = spelt.find(quoted, cursor), at + 1
            if quoted and spelt.count(quoted, cursor) == 1 and (end := start + len(quoted)) in ends:
                asked, cursor, answers = earlier[ends.get(cursor, 0) : ends[end]], end, answers + 1
                while shown and not shown[-1]:
                    shown.pop()
                shown += [""] * bool(shown) + [QUOTED + _last_words(asked)]
        shown += [line] if line or (shown and shown[-1]) else []
    return tuple(shown if answers else lines)


def _last_words(text: str) -> str:
    line = text.rpartition("\n")[2].strip().removeprefix(QUOTED)
    return line if len(line) <= LONGEST else "..." + line[-LONGEST:].split(" ", 1)[-1]
