"""Reads one line of a mail as a command, or finds that it is none."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache

from lark import Lark, Token, UnexpectedInput

from gm.resources import folder
from gm.spelling import close_to
from gm.text.commands.arguments import Arguments
from gm.text.commands.entries import Argument, Block, Command, Condition, Fact, Join, ProvinceName, facts_of
from gm.text.commands.masking import WITH_PASSWORD
from gm.text.tables import lalr
from gm.text.vocabulary import SEASON, is_listed

LONGEST = 500  # characters in a command
REPLY_VERBS = ("reply", "reply_all")
PRESS_VERBS = ("press", "press_all_but", "broadcast", "zine", "statement", "editorial", "correct_zine", *REPLY_VERBS)

_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")
_BOLD = re.compile(r"\*+(\w[^*]*)\*+")  # as the plain part of a styled mail shows it
_COURTESY = re.compile(r"[\s,.!-]+(?:please|pls|thanks|thank you)[\s.!?]*$", re.IGNORECASE)
_CONTRACTION = re.compile(r"['’]m\b|n['’]t\b|(?<=\bdo)nt\b", re.IGNORECASE)
_GREY = re.compile(r"\W*(?:gr[ae]y|unsigned|anonymous)(?:\s+press)?\W*", re.IGNORECASE)
_LONGEST_KEYWORD = 48  # characters, with a bullet before it
_SHORTEST_MISSPELLING = 4  # letters; a shorter word in capitals is more likely a province or initials
_QUESTIONS = ("help", "why", "moves", "quakes", "status", "map", "rules", "who", "standings")
_TAKES_COURTESY = ("confirm", "ready", "wait", "draw", "help", "list", "status", "map", "join", "extend", "pause")
ALSO_HEADINGS = ("moves", "quakes")
IN_AN_ORDER = re.compile(r"[:–—→>]|(?<!mid)-|\b(?:to|h|s|holds?)\b", re.IGNORECASE)
_LONGEST_NAME = 3  # words
_NEVER_CHAT = ("set_", "rollback", "rejudge", "nodraw", "endpress")


@cache
def parser() -> Lark:
    return lalr((folder("grammars") / "commands.lark").read_text(encoding="utf-8"), start="command")


@cache
def _verbs() -> list[str]:
    return sorted({rule.expansion[0].name for rule in parser().rules if rule.origin.name == "command"})


@cache
def _keyword() -> re.Pattern[str]:
    """Matches the start of any command, and is far quicker than the parser."""
    return re.compile("|".join(f"(?:{parser().get_terminal(name).pattern.to_regexp()})" for name in _verbs()))


def may_be_a_command(line: str) -> bool:
    return _begins_with_a_keyword(line.lstrip()[:_LONGEST_KEYWORD])


@lru_cache(maxsize=1024)
def _begins_with_a_keyword(start: str) -> bool:
    start = _BULLET.sub("", start).lstrip("*,;& ")
    return bool(_keyword().match(re.sub(r"[^\w\s,:]", " ", start)))


@lru_cache(maxsize=1024)
def read_condition(text: str) -> Condition | None:
    """What would follow IF, or None if it cannot be read."""
    command = read_line(f"IF {text}")
    return command.condition if command else None


def read_line(line: str) -> Command | None:
    """The command that the line's first word begins, well formed or not."""
    if not may_be_a_command(line):
        return None
    text, tokens, tree = _undecorated(line), list[Token](), None
    if text[:2].lower() == "if":
        text = _CONTRACTION.sub(lambda found: " am" if found[0][1] in "mM" else " not", text)
    reading = parser().parse_interactive(text)
    with suppress(UnexpectedInput):
        tokens.extend(reading.iter_parse())
        tree = reading.feed_token(Token("$END", ""))
    if not tokens:
        return None
    verb, has_colon = tokens[0].type.lower(), any(token.type == "_COLON" for token in tokens)
    block = Block(line.strip(), line.partition(":")[2].strip() if has_colon else "", colour=_colour(tokens[0]))
    is_well_formed = tree is not None and (len(text) <= LONGEST or bool(block.first_words))
    arguments = Arguments().transform(tree) if tree and is_well_formed else ()
    if verb in ALSO_HEADINGS and not _names_a_place(text, arguments):
        return None
    if any(not fact.kind for one in arguments if isinstance(one, Fact | Join) for fact in facts_of(one)):
        arguments, is_well_formed = (), False  # a name with nothing said of it
    return Command(
        line.strip(),
        verb,
        arguments,
        is_well_formed,
        _is_emphatic(tokens[0], text),
        block if verb in (*PRESS_VERBS, "try") else None,
    )


def asks_for_grey(line: str) -> bool:
    """Whether it says no more than that the press below it is to be unsigned."""
    return len(line) < _LONGEST_KEYWORD and bool(_GREY.fullmatch(line))


def _colour(keyword: Token) -> str:
    found = re.search("gr[ae]y|white", keyword.lower())
    return found[0].replace("gray", "grey") if found else ""


def _names_a_place(text: str, arguments: Sequence[Argument]) -> bool:
    """Unlike "MOVES FOR SPRING" and "Moves A Par - Bur"."""
    words = next((one.words for one in arguments if isinstance(one, ProvinceName)), ())
    is_one_name = 0 < sum(word.lower() != "and" for word in words) <= _LONGEST_NAME and not IN_AN_ORDER.search(text)
    return is_one_name and not is_listed(words[0]) and not SEASON.search(text)


def _undecorated(line: str) -> str:
    """Without a bullet, bold type, punctuation or thanks. "Clear, thanks" is no command, and a password is exact."""
    text = _BULLET.sub("", line.strip()[: LONGEST + 1])
    if WITH_PASSWORD.match(text):
        return text
    text = _BOLD.sub(r"\1", text)
    if any(word in _TAKES_COURTESY + ALSO_HEADINGS for word in re.findall(r"\w+", text.lower())[:2]):
        text = _COURTESY.sub("", text)
    return text.rstrip(".!?:; " if text.lower().startswith(_QUESTIONS) else ".!:; ")


def _is_emphatic(keyword: Token, text: str) -> bool:
    words = text.split()
    return (
        keyword.value.isupper()
        or keyword.type.lower().startswith(_NEVER_CHAT)
        or keyword.value.lower() == "signon"
        or (keyword.type in ("PRESS", "PRESS_ALL_BUT") and "to" in keyword.lower().split())
        or (keyword.type in ("DRAW", "NODRAW", "CONCEDE") and keyword.lower().startswith("set"))
        or (len(words) <= 3 and any(character.isdigit() for character in text))
    )


def keywords_close_to(line: str) -> list[str]:
    """What a first word in capitals may be a misspelling of."""
    word = line.split()[0]
    if not (word.isupper() and word.isalpha() and len(word) >= _SHORTEST_MISSPELLING):
        return []
    return [verb for verb in close_to(word, _verbs()) if verb != word and "_" not in verb]
