"""Finds the powers and provinces that a command's arguments name. Each function raises `Refusal` if there is none."""

from contextlib import suppress

from gm.model.value import Refusal
from gm.model.view import MASTER
from gm.text.commands.entries import Argument, NotAPhase, PowerList, PowerName, ProvinceName
from gm.text.names import Names

LONGEST_NAME = 4  # words


def looked_up(names: Names, argument: Argument) -> object:
    """The power or province that the argument names. In a list of powers the GM counts as one, named MASTER."""
    match argument:
        case PowerName(text):
            return names.power(text)
        case PowerList(words):
            named = (_powers(names, word, number == 0) for number, word in enumerate(words) if word.lower() != "and")
            return list(dict.fromkeys(power for powers in named for power in powers))
        case ProvinceName():
            return leading_province(names, argument)[0]
        case NotAPhase(text):
            raise Refusal("desk_not_a_phase", text=text)
    return argument


def _powers(names: Names, word: str, is_first: bool) -> list[str]:
    """Only the first word can be a run of initials: the "re" of "England re France" is not Russia and England."""
    letters, initials = word.upper(), {name[0] for name in (*names.powers, MASTER)}
    if letters in ("GM", "MASTER", "GAMESMASTER"):
        return [MASTER]
    if letters in initials:
        return [_by_initial(names, letters)]
    try:
        return [names.power(word)]
    except Refusal:
        # "It" and "Fr" are more likely one power cut short than two, and press must not go to the wrong reader.
        is_initials = set(letters) <= initials and len(set(letters)) == len(letters) and not word.istitle()
        if not (is_initials and is_first):
            raise
    return [_by_initial(names, letter) for letter in letters]


def _by_initial(names: Names, letter: str) -> str:
    fits = tuple(name for name in (*names.powers, MASTER) if name[0] == letter)
    if fits[1:]:
        raise Refusal("desk_shared_initial", letter=letter, choices=fits)
    return fits[0]


def leading_province(names: Names, name: ProvinceName, is_a_question: bool = True) -> tuple[str, str]:
    """The province that the words begin with, and the words after it.

    The answer to a question names its province and changes nothing, so there "Tyr" can be taken for the code TYR.
    """
    for length in range(min(len(name.words), LONGEST_NAME), 1, -1):
        with suppress(Refusal):
            return names.province(" ".join(name.words[:length])), " ".join(name.words[length:])
    first = name.words[0]
    code = first.upper() if is_a_question and first.upper() in names.codes else names.province(first)
    return code, " ".join(name.words[1:])
