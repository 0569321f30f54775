"""Reads a list of powers: by name, or as a run of initials as on the classic judges."""

from collections.abc import Sequence

from gm.model.powers import POWERS
from gm.model.value import Refusal
from gm.model.view import MASTER
from gm.text.names import power_named

_INITIALS = {name[0]: name for name in (*POWERS, MASTER)}


def powers_named(words: Sequence[str]) -> list[str]:
    """In the order given. The GM counts as one, under the name MASTER."""
    named = (_named(word, number == 0) for number, word in enumerate(words) if word.lower() != "and")
    return list(dict.fromkeys(power for powers in named for power in powers))


def _named(word: str, is_first: bool) -> list[str]:
    """Only the first word can be a run of initials: the "re" of "England re France" is not Russia and England."""
    letters = word.upper()
    if letters in ("GM", "MASTER", "GAMESMASTER"):
        return [MASTER]
    try:
        return [power_named(word)]
    except Refusal:
        # "It" and "Fr" are more likely one power cut short than two, and press must not go astray.
        is_initials = set(letters) <= set(_INITIALS) and len(set(letters)) == len(letters) and not word.istitle()
        if not ((is_initials and is_first) or letters == "M"):
            raise
    return [_INITIALS[letter] for letter in letters]
