"""What players call a board's provinces and powers."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache

from gm.model.board import Board
from gm.model.definition import BoardDefinition
from gm.model.value import Refusal
from gm.spelling import close_to

SHORTEST = 3
"""The fewest letters of a name that stand for it."""


class Names:
    def __init__(self, definition: BoardDefinition) -> None:
        self.spellings: dict[tuple[str, ...], tuple[str, ...]] = {}  # word by word, with the provinces that each fits
        self.beginnings: dict[str, tuple[str, ...]] = {}  # the first letters of each full name, likewise
        for code, province in definition.provinces.items():
            for words in _spellings(province.name, *province.aliases):
                self.spellings[words] = (*self.spellings.get(words, ()), code)
            letters = "".join(_words(_unaccented(province.name)))
            for length in range(SHORTEST, len(letters)):
                self.beginnings[letters[:length]] = (*self.beginnings.get(letters[:length], ()), code)
        self.spellings = _shortened(definition) | self.spellings
        self.spellings |= {words: (code,) for code in definition.provinces for words in _spellings(code)}
        self.spellings |= {(word,): codes for word, codes in definition.ambiguous_names.items()}
        self.one_word_spellings = {words[0]: codes for words, codes in self.spellings.items() if len(words) == 1}
        self._passable = {
            word: codes for word, codes in self.one_word_spellings.items() if codes[0] not in definition.impassable
        }
        self.codes, self.powers = definition.provinces.keys(), tuple(definition.powers)
        self.power_words = _power_words(definition)
        self.power_phrases = {  # the names of several words, word by word
            words: name
            for name, power in definition.powers.items()
            for words in _spellings(name, power.name)
            if len(words) > 1
        }

    def with_powers_as_words(self, line: str) -> str:
        """Runs together each power's name of several words, so that "West Rome" is not also taken for "Rome"."""
        for words in sorted(self.power_phrases, key=len, reverse=True):
            line = re.sub(rf"(?i)(?<![\w@.-]){'[ -]+'.join(words)}(?![\w@-])", "".join(words).title(), line)
        return line

    def province(self, text: str) -> str:
        """The province's code. Raises `Refusal` unless the text fits exactly one."""
        letters = "".join(_words(re.sub(r"[/(].*", "", text)))
        codes = self.one_word_spellings.get(letters) or self.beginnings.get(letters, ())
        if len(codes) == 1 or (text.strip() in codes):
            return codes[0]
        if codes:
            raise Refusal("which_province", word=text, choices=codes)
        raise Refusal("unknown_province", word=text, choices=self.provinces_close_to(letters))

    def provinces_close_to(self, word: str, with_impassable: bool = False) -> tuple[str, ...]:
        names = self.one_word_spellings if with_impassable else self._passable
        return tuple(dict.fromkeys(code for name in close_to(word, names) for code in names[name]))

    def power(self, text: str) -> str:
        """Also by its initial, as on the classic judges. Raises `Refusal` unless the text fits exactly one."""
        word = text.strip().lower()
        if word in self.power_words:
            return self.power_words[word]
        by_initial = tuple(power for power in self.powers if power[0].lower() == word)
        if len(by_initial) == 1:
            return by_initial[0]
        raise Refusal("unknown_power", word=text, choices=by_initial or self.powers_close_to(word) or self.powers)

    def powers_close_to(self, word: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.power_words[name] for name in close_to(word, self.power_words)))


_names_of = lru_cache(maxsize=16)(Names)


def names_on(board: Board) -> Names:
    return _names_of(board.definition)


def _words(name: str) -> tuple[str, ...]:
    """As a line's tokens would have them: with no "the", and no possessive."""
    words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=\w)['’]s?", "", name.lower()))
    return tuple(word for word in words if word != "the") or tuple(words)


def _unaccented(name: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))


def _spellings(*names: str) -> list[tuple[str, ...]]:
    """Each with and without its accents, its spaces and any remark in brackets."""
    forms = (form for name in names for form in (name, name.partition("(")[0]))
    spelt = filter(None, (_words(one) for form in forms for one in (form, _unaccented(form))))
    return list(dict.fromkeys(one for words in spelt for one in (words, ("".join(words),))))


def _shortened(definition: BoardDefinition) -> dict[tuple[str, ...], tuple[str, ...]]:
    """Names of two words with the first cut short, such as "Norw Sea" and "NorwSea"."""
    found: dict[tuple[str, ...], tuple[str, ...]] = {}
    for code, province in definition.provinces.items():
        first, *rest = _words(province.name) or ("",)
        for length in range(SHORTEST, min(len(first), SHORTEST + 3)) if len(rest) == 1 else ():
            for words in (first[:length], rest[0]), (first[:length] + rest[0],):
                found[words] = (*found.get(words, ()), code)
    return found


def _power_words(definition: BoardDefinition) -> dict[str, str]:
    """A power's first letters, its adjective and each word of its name stand for it, unless they fit another too."""
    fits: dict[str, set[str]] = defaultdict(set)
    for name, power in definition.powers.items():
        names = (name, power.name, power.adjective, *power.aliases)
        whole = [words[0] for words in _spellings(*names) if len(words) == 1]
        parts = [word for words in _spellings(*names) for word in words if len(word) >= SHORTEST and word != "and"]
        for word in (*whole, *parts, "".join(_words(name))[:SHORTEST], *map(str.lower, filter(None, names))):
            fits[word].add(name)
    own = {name.lower(): name for name in definition.powers}
    return {word: powers.pop() for word, powers in fits.items() if len(powers) == 1} | own
