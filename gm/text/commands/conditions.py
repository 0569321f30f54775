"""Reads what follows IF. Names are kept as typed, for the game to make sense of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lark import Token, Tree, UnexpectedInput

from gm.text.commands.lines import parser


@dataclass(frozen=True)
class Fact:
    """`Bur is empty` has a subject only; `Germany owns Bel` has a place too."""

    kind: str
    subject: str
    place: str = ""


@dataclass(frozen=True)
class Join:
    kind: str  # any_of, all_of or none_of
    parts: tuple["Condition", ...]


Condition = Fact | Join


def read_condition(text: str) -> Condition | None:
    try:
        return _condition(parser().parse(re.sub(r"(?i)\bthen$", "", text), start="condition"))
    except UnexpectedInput:
        return None


def facts_of(condition: Condition) -> Iterator[Fact]:
    if isinstance(condition, Fact):
        yield condition
    else:
        for part in condition.parts:
            yield from facts_of(part)


def _condition(tree: Tree[Token]) -> Condition:
    branches = [child for child in tree.children if isinstance(child, Tree)]
    if tree.data != "test":
        return Join(str(tree.data), tuple(map(_condition, branches)))
    *denied, kind = (child.type.lower() for child in tree.children if isinstance(child, Token))
    if kind.endswith("_passive"):
        kind, branches = kind.removesuffix("_passive"), branches[::-1]
    fact = Fact(kind, *(" ".join(map(str, words.children)) for words in branches))
    return Join("none_of", (fact,)) if denied else fact
