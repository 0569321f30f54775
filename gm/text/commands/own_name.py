"""Hides the name that habit or a mail program puts in a message."""

import re
from collections.abc import Collection

from gm.text.commands.answered import QUOTED
from gm.text.commands.masking import MASK
from gm.text.commands.talk import is_a_postscript, is_a_sentence

_BETWEEN_NAMES = r"[\s,]+"
_BEFORE_A_NAME = r"^\W{0,4}|[.!?] \W{0,4}| [-–—~]{1,2} ?|\b(?:cheers|thanks|regards|best|wishes|yours),? "


def without_name(text: str, name: str, powers: Collection[str]) -> tuple[str, list[str]]:
    """The full name is masked anywhere, and a part of it where it signs, unless that is the name of a power.

    What is not talk below the signature is masked too. Those lines are given beside the text.
    A quoted line stays as it is, since to mask a name there would confirm a guess.
    """
    parts, lowered = re.findall(r"[^\s,]+", name), text.lower()
    if not any(part.lower() in lowered for part in parts):
        return text, []
    first, *rest = map(re.escape, parts)
    orders = ([first, *rest], [*rest, first]) if rest else ()  # an office has the surname first
    full = rf"(?<!\w)(?:{'|'.join(map(_BETWEEN_NAMES.join, orders))})(?!\w)" if orders else "(?!)"
    any_part = "|".join([full, *(re.escape(part) for part in parts if len(part) > 1)])
    signs = re.compile(rf"(?:{_BEFORE_A_NAME})({any_part})(?: [A-Z])?[^\w?]{{0,4}}$|^({full}) ?[|,–—-]", re.IGNORECASE)
    kept, below, has_signed = list[str](), list[str](), False
    for line in text.split("\n"):
        found = None if line.startswith(QUOTED) or len(line) > 2_000 else signs.search(line)
        if found and found[1] and _is_a_signature(found, is_first=not kept) and found[1].upper() not in powers:
            has_signed, line = True, line[: found.start(1)] + MASK
        elif (has_signed or (found and found[2] and kept)) and any(map(str.isalnum, line)) and not _is_talk(line):
            below.append(line)
            has_signed, line = True, MASK
        kept += [] if kept[-1:] == [line] == [MASK] else [line]
    own = re.compile(rf"(^{QUOTED}.*)|{full}", re.IGNORECASE | re.MULTILINE)
    return own.sub(lambda found: found[1] or MASK, "\n".join(kept)).rstrip(), below


def _is_a_signature(found: re.Match[str], is_first: bool) -> bool:
    """Unlike a greeting to a namesake, or the "will." that ends a wrapped sentence."""
    return not (is_first and found.start() == 0) and not (found[1].islower() and found.string.endswith("."))


def _is_talk(line: str) -> bool:
    return line.startswith(QUOTED) or is_a_postscript(line) or is_a_sentence(line)
