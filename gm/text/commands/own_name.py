"""Hides the name that habit or a mail program puts in a message."""

import re
from collections.abc import Callable

from gm.text.commands.masking import MASK
from gm.text.commands.talk import is_a_postscript, is_a_sentence

QUOTED = "> "  # begins a line of the earlier press. To mask a name there would confirm a guess.

_BEFORE_A_NAME = r"^\W{0,4}|[.!?] \W{0,4}| [-–—~]{1,2} ?|\b(?:cheers|thanks|regards|best|wishes|yours),? "


def without_name(text: str, name: str, is_about_the_game: Callable[[str], bool]) -> str:
    """The full name is masked anywhere, and a part of it where it signs. So are the job and numbers below that."""
    parts, lowered = re.findall(r"[^\s,]+", name), text.lower()
    if not any(part.lower() in lowered for part in (*parts[:1], *parts[-1:])):
        return text
    first, *rest = map(re.escape, parts)
    forms = [
        r"[\s,]+".join(form) for form in ([first, *rest], [*rest, first]) if rest
    ]  # an office has the surname first
    full = rf"(?<!\w)(?:{'|'.join(forms)})(?!\w)" if forms else "(?!)"
    any_part = "|".join([full, first, *rest[-1:]])
    signs = re.compile(rf"(?:{_BEFORE_A_NAME})({any_part})(?: [A-Z])?[ .!]{{0,3}}$|^({full}) ?[|,–—-]", re.IGNORECASE)
    kept, has_signed = list[str](), False
    for line in text.split("\n"):
        found = None if line.startswith(QUOTED) or len(line) > 2_000 else signs.search(line)
        if found and found[1] and _is_a_signature(found, is_first=not kept) and not is_about_the_game(found[1]):
            has_signed, line = True, line[: found.start(1)] + MASK
        elif found and found[2] and kept and not (is_a_sentence(line) or is_about_the_game(line)):
            has_signed, line = True, MASK
        elif has_signed and any(map(str.isalnum, line)) and not (_is_talk(line) or is_about_the_game(line)):
            line = MASK
        kept += [] if kept[-1:] == [line] == [MASK] else [line]
    own = re.compile(rf"(^{QUOTED}.*)|{full}", re.IGNORECASE | re.MULTILINE)
    return own.sub(lambda found: found[1] or MASK, "\n".join(kept)).rstrip()


def _is_a_signature(found: re.Match[str], is_first: bool) -> bool:
    """Unlike a greeting to a namesake, or the "will." that ends a wrapped sentence."""
    return not (is_first and found.start() == 0) and not (found[1].islower() and found.string.endswith("."))


def _is_talk(line: str) -> bool:
    return line.startswith(QUOTED) or is_a_postscript(line) or is_a_sentence(line)
