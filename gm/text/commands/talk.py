"""What kind of talk some lines are."""

import re
from collections.abc import Sequence

_LONGEST_THANKS = 10  # words
_LONGEST_NAME = 3  # words, in a line that signs a letter

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_THANKS = re.compile(
    r"\b(?:thanks?|thx|ta|cheers|ok(?:ay)?|noted|got it|received|understood|will do"
    r"|(?:looks|sounds|all) (?:good|fine|right)"
    r"|danke|merci|gracias|grazie|bedankt|obrigad[oa]|tack)\b|^(?:great|perfect|good|fine|lovely|brilliant|nice)\b",
    re.IGNORECASE,
)
_ASSENT = re.compile(r"\b(?:ok(?:ay)?|will do|good|fine|right|great|perfect)\b", re.IGNORECASE)
_GREETING = re.compile(
    r"(?:(?:hi|hello|hey|dear|good (?:morning|evening))(?: \w+)?"
    r"|(?:(?:best|kind|warm) )?(?:regards|wishes)|best|yours)\W*",
    re.IGNORECASE,
)
_WANTS_MORE = re.compile(
    r"\?|\b(?:but|however|please|could|can|not|no|cannot|wrong|mistake|error|quit|resign|leav(?:e|ing)|need|ill|away)\b|n['’]t\b",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\?(?!\w)|\b(?:GM|gamesmaster|deadline|extension|(?:can|could|would) you)\b", re.IGNORECASE)
_OF_THE_GAME = re.compile(
    r"\b(?:deadlines?|extend|pause|standby|NMR|DMZ|convoy|alliance|fleet|army|retreats?|bounce"
    r"|GM|gamesmaster|my (?:orders|moves))\b",
    re.IGNORECASE,
)
_IN_A_TITLE = frozenset({"of", "and", "the", "for", "at", "de", "van", "von"})
_POSTSCRIPT = re.compile(r"\W*(?:p\.?\s?){1,3}s\b", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:I|me|my|we|us|you|your|not|let['’]s)\b|n['’]t\b|\?", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d-] )(?<!-)\b19\d\d\b")
_CONTACT = re.compile(r"@|://|www\.|\d{3}|\bregistered\b", re.IGNORECASE)


def is_only_thanks(lines: Sequence[str]) -> bool:
    """Whether there is no more to them than a greeting, a short word of thanks and a name."""
    said = _without_greetings(lines)
    if said[1:] and said[-1].istitle() and len(said[-1].split()) <= _LONGEST_NAME:
        said.pop()
    text = " ".join(said)
    is_short = len(_WORD.findall(text)) <= _LONGEST_THANKS
    return not said or (is_short and bool(_THANKS.search(text)) and not _WANTS_MORE.search(text))


def is_only_a_greeting(lines: Sequence[str]) -> bool:
    """Or thanks, but not the "OK" that may accept an offer."""
    return is_only_thanks(lines) and not any(map(_ASSENT.search, _without_greetings(lines)))


def _without_greetings(lines: Sequence[str]) -> list[str]:
    return [line.strip() for line in lines if _WORD.search(line) and not _GREETING.fullmatch(line.strip())]


def is_a_postscript(line: str) -> bool:
    return bool(_POSTSCRIPT.match(line))


def is_an_address(line: str) -> bool:
    return bool(_CONTACT.search(_YEAR.sub("", line)))


def is_a_sentence(line: str) -> bool:
    """Unlike a name, a title or an address."""
    words = _WORD.findall(line)
    if is_an_address(line) or is_only_thanks([line]):
        return False
    small = sum(word.islower() and word not in _IN_A_TITLE for word in words)
    is_prose = len(words) > 1 and (2 * small >= len(words) or bool(small and line.rstrip().endswith((".", "!"))))
    return is_prose or bool(_PERSONAL.search(line))


def asks_something(lines: Sequence[str]) -> bool:
    return any(_ASKS.search(line) for line in lines)


def speaks_of_the_game(lines: Sequence[str]) -> bool:
    """No out-of-office note does, but for a line that quotes the subject."""
    return any(_OF_THE_GAME.search(line) for line in lines if "#" not in line)
