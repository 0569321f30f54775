"""A player who copies an example often copies what is printed beside it too. Those words are gm's, and are not read."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

from gm.text.commands.entries import Conditional, Entry, OrderLines, Text
from gm.text.sentences import line_of
from gm.text.syntax import Syntax
from gm.text.tokens import plain

_LONGEST = 200  # characters in an example with its gloss
_MOST_ROWS = 100  # that are looked at in one mail
_AS_PRINTED = re.compile(r"([^a-z]{4,}?(?:\(\w+ \d+\))?)\s+([a-z].*)")
_IN_COLUMNS = re.compile(r"(.{4,}?)(?:\s\s|[\t\N{EN SPACE}])\s*([a-z].*)")
_OPENING = re.compile(r"[a-z]\S*\s+\S+\s+\S")  # fewer than three words may well be the writer's own

_Entry = TypeVar("_Entry", Entry, OrderLines)


class Glosses:
    """`examples` gives each line that the writer is shown, with its gloss. It is slow, so most mails never call it."""

    def __init__(self, syntax: Syntax, examples: Callable[[], Iterable[tuple[str, str]]]) -> None:
        self._syntax, self._examples, self._rows = syntax, examples, 0

    @cached_property
    def _known(self) -> list[tuple[list[str], list[str], list[str]]]:
        return [(_words(line), self._shape(line), _words(gloss)) for line, gloss in self._examples()]

    def left_out_of(self, entries: Sequence[_Entry]) -> list[_Entry]:
        left: list[_Entry] = []
        at = 0
        while at < len(entries):
            entry, count = entries[at], 1
            if isinstance(entry, Conditional):
                then, otherwise = (tuple(self.left_out_of(part)) for part in (entry.then, entry.otherwise))
                entry = replace(entry, then=then, otherwise=otherwise)
            elif isinstance(entry, Text) and (found := self._order_in(entry.line, entries[at + 1 : at + 6])):
                entry, count = replace(entry, line=found[0]), found[1]
            left.append(entry)
            at += count
        return left

    def _order_in(self, line: str, below: Sequence[Entry]) -> tuple[str, int] | None:
        """The order without its gloss, and how many lines the two take.

        Its units and provinces may have been changed, if it has a gap after it and does not run on into the gloss.
        """
        if len(line) > _LONGEST:
            return None
        row = _IN_COLUMNS.fullmatch(line) or _AS_PRINTED.fullmatch(line)
        order, beside = (row[1].strip(), [row[2]]) if row else (line, [])
        lines = [*beside, *(one.line[:_LONGEST] for one in below)]
        if not (lines and _OPENING.match(lines[0]) and (row or order.partition("(")[0].isupper())):
            return None
        self._rows += 1
        if self._rows > _MOST_ROWS or not self._is_an_order(order):
            return None
        is_apart = row and row.re is _IN_COLUMNS and not line_of(self._syntax, line).simple
        words, shape = _words(order), self._shape(order) if is_apart else None
        glosses = (gloss for shown, its_shape, gloss in self._known if shown == words or its_shape == shape)
        count = max((_lines_in(gloss, lines) for gloss in glosses), default=0)
        return (order, count + (not row)) if count else None

    def _shape(self, order: str) -> list[str]:
        tokens = self._syntax.lexicon.tokens(order)
        return ["" if token.provinces or token.word in ("a", "f") else token.word for token in tokens]

    def _is_an_order(self, text: str) -> bool:
        return any(one.wording for sentence in line_of(self._syntax, text).sentences for one in sentence.statements)


def _words(text: str) -> list[str]:
    return plain(text).split()


def _lines_in(gloss: list[str], lines: Sequence[str]) -> int:
    """How many of the lines, from the first on, hold its words and no others. If they stop short, only the first."""
    count = 0
    for words in map(_words, lines):
        if not words or gloss[: len(words)] != words:
            break
        gloss, count = gloss[len(words) :], count + 1
    return min(count, 1) if gloss else count
