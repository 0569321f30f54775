"""Reads a phase as people write it."""

import re

from gm.model.phases import ADJUSTMENTS, MOVEMENT, RETREATS, Phase

_SEASONS = {"spring": "S", "fall": "F", "autumn": "F", "winter": "W"}
_KINDS = {"mov": MOVEMENT, "ord": MOVEMENT, "ret": RETREATS, "adj": ADJUSTMENTS, "bui": ADJUSTMENTS}
_IN_WORDS = re.compile(rf"({'|'.join(_SEASONS)}|[sfw])\s*([1-9][0-9]{{3}})(?:[\s,]+({'|'.join(_KINDS)})[a-z]*)?")


def phase_named(text: str) -> Phase:
    """`F1901R`, `Fall 1901 retreats`, or `Spring 1902` for its moves. Raises GmError."""
    found = _IN_WORDS.fullmatch(text.strip().lower())
    if not found:
        return Phase.parse(text)
    season = _SEASONS.get(found[1], found[1].upper())
    return Phase(season, int(found[2]), _KINDS.get(found[3], ADJUSTMENTS if season == "W" else MOVEMENT))
