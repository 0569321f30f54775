"""Reads a phase as people write it."""

import re

from gm.model.phases import ADJUSTMENTS, MOVEMENT, Phase

_SEASONS = {"spring": "S", "fall": "F", "autumn": "F", "winter": "W"}
_KINDS = {"ord": MOVEMENT, "bui": ADJUSTMENTS, "rem": ADJUSTMENTS}
_IN_WORDS = re.compile(rf"({'|'.join(_SEASONS)}|[sfw])\s*([1-9][0-9]{{3}})(?:[\s,]+([a-z]+))?")
_PADDING = re.compile(r"(?i)\s+phase$|^.*\((?=\w{6}\)$)|\)$")  # "Fall 1901 retreat phase", "Fall (F1901M)"


def phase_named(text: str) -> Phase:
    """`F1901R`, `Fall 1901 retreats`, or `Spring 1902` for its moves. Raises GmError.

    A variant's own kind of phase is known by the initial of its word.
    """
    text = _PADDING.sub("", text.strip())
    found = _IN_WORDS.fullmatch(text.lower())
    if not found:
        return Phase.parse(text)
    season = _SEASONS.get(found[1], found[1].upper())
    word = found[3] or (ADJUSTMENTS if season == "W" else MOVEMENT)
    return Phase(season, int(found[2]), _KINDS.get(word[:3], word[0].upper()))
