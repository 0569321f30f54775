"""Reads a list of powers: by name, or as a run of initials as on the classic judges."""

from collections.abc import Iterable

from gm.model.powers import POWERS
from gm.model.value import Refusal
from gm.model.view import MASTER
from gm.text.names import power_named

_INITIALS = {name[0]: name for name in (*POWERS, MASTER)}


def powers_named(words: Iterable[str]) -> list[str]:
    """In the order given. The GM counts as one, under the name MASTER."""
    return list(dict.fromkeys(power for word in words if word.lower() != "and" for power in _named(word)))


def _named(word: str) -> list[str]:
    letters = word.upper()
    if letters in ("GM", "MASTER", "GAMESMASTER"):
        return [MASTER]
    try:
        return [power_named(word)]
    except Refusal:
        # "It" and "Fr" are more likely one power cut short than two, and press must not go astray.
        is_initials = set(letters) <= set(_INITIALS) and len(set(letters)) == len(letters) and not word.istitle()
        if not (is_initials or letters == "M"):
            raise
    return [_INITIALS[letter] for letter in letters]
