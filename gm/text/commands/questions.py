"""Reads MOVES and QUAKES when they are asked for in a phrase, or of several provinces."""

import re
from functools import cache

from lark import Lark, UnexpectedInput

from gm.model.value import Refusal
from gm.resources import folder
from gm.text.commands.entries import Command, ProvinceName
from gm.text.commands.lines import read_line
from gm.text.commands.names import leading_province
from gm.text.names import Names
from gm.text.tables import lalr

_LONGEST = 160  # characters
_CUES = ("moves", "quakes", "where can")  # looking for these is far quicker than the parser
_SEPARATOR = re.compile(r"(?:[,;&]|\band\b)(?=\s*\w)(?!\s*(?:and|please|pls|thank))", re.IGNORECASE)


@cache
def _parser() -> Lark:
    return lalr((folder("grammars") / "questions.lark").read_text(encoding="utf-8"))


def read_question(line: str) -> Command | None:
    """The command that the line would be without its small words, whatever the board."""
    if len(line) > _LONGEST or not any(map(line.lower().__contains__, _CUES)):
        return None
    try:
        keyword, *words = map(str, _parser().parse(line.lstrip("-*•> ")).children)
    except UnexpectedInput:
        return None
    return read_line(" ".join([keyword if keyword.isalpha() else "MOVES", *words]))


def provinces_in(names: Names, name: ProvinceName) -> int:
    """How many the words name; none, if any word is not part of a province's name."""
    words, count = [word for word in name.words if word.lower() != "and"], 0
    try:
        while words:
            words, count = leading_province(names, ProvinceName(tuple(words)))[1].split(), count + 1
    except Refusal:
        return 0
    return count


def may_be_an_order(question: Command, provinces: int) -> bool:
    """Provinces side by side, as in "Moves A Par Bur", are no list."""
    return len(_SEPARATOR.findall(question.line)) < provinces - 1 and not question.line.endswith("?")
