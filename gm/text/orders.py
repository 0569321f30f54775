"""Reads one power's lines as orders."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from gm.judge.filing import Filing
from gm.judge.rules import Rules
from gm.judge.slips import slips
from gm.model.orders import Order
from gm.model.state import State
from gm.model.value import Refusal, Remark
from gm.text.clauses import Clause, clauses
from gm.text.meaning import Language
from gm.text.syntax import Syntax
from gm.text.tokens import plain
from gm.text.writer import Writer


class Verdict(NamedTuple):
    """What became of a line or, where it holds several orders, of one part of it."""

    line: str
    orders: tuple[Order, ...] = ()
    errors: tuple[Remark, ...] = ()
    notes: tuple[Remark, ...] = ()
    chat: bool = False


@dataclass(frozen=True)
class Reading:
    orders: tuple[Order, ...]  # the whole set that is now on file
    verdicts: tuple[Verdict, ...]
    replaced: tuple[Order, ...]
    _filing: Filing = field(repr=False, compare=False)

    @cached_property
    def warnings(self) -> tuple[Remark, ...]:
        return tuple(slips(self._filing.rules, self._filing.state, self._filing.power, self.orders))


def read_orders(rules: Rules, state: State, power: str, lines: Iterable[str], on_file: Sequence[Order] = ()) -> Reading:
    """`state` is the position as the power sees it. A bad line never spoils the others."""
    language, filing = Language(rules), Filing(rules, state, power)
    verdicts = tuple([_verdict(language, filing, line, clause) for line, clause in _clauses(language.syntax, lines)])
    return Reading(filing.with_earlier(on_file), verdicts, tuple(filing.replaced), filing)


def is_order(rules: Rules, line: str) -> bool:
    """Whether the line has the form of an order, whatever the position."""
    return any(clause.tree for clause in clauses(Language(rules).syntax, plain(line)))


def _clauses(syntax: Syntax, lines: Iterable[str]) -> Iterator[tuple[str, Clause]]:
    """Each clause with its line. An order that a mail program has broken over two lines is put together again."""
    held: tuple[str, Clause] | None = None
    for written in lines:
        line = plain(written)
        found = clauses(syntax, line) if line else ()
        if held and found and _is_broken(held[1], found[0]):
            joined = plain(f"{held[1].text} {written.strip()}")
            whole = clauses(syntax, joined)
            if whole[0].tree and len(whole[0].text) > len(held[1].text) + 1:
                held, line, found = None, joined, whole
        for clause in found:
            if held:
                yield held
            held = line, clause
    if held:
        yield held


def _is_broken(end: Clause, start: Clause) -> bool:
    return bool(end.problem or (end.tree and (not start.tree or len(end.tokens) == 2)))


def _verdict(language: Language, filing: Filing, line: str, clause: Clause) -> Verdict:
    if clause.tree is None:
        return Verdict(clause.text, errors=(clause.problem,)) if clause.problem else Verdict(clause.text, chat=True)

    def check(meant: Sequence[Order]) -> tuple[Sequence[Order], tuple[Order, tuple[Remark, ...]] | None]:
        return meant, filing.check(meant[0]) if meant else None

    writer = Writer(filing)
    try:
        if clause.speakers and filing.power not in clause.speakers:
            raise Refusal("not_your_power", power=clause.speakers[0])
        meant, first = language.mean(writer, clause.tree, clause.tokens, line, check)
    except Refusal as refusal:
        return Verdict(clause.text, errors=(refusal.remark,))
    accepted: list[Order] = []
    errors: list[Remark] = []
    for order in meant:
        try:
            order, dropped = first or filing.check(order)
            filing.add(order)
            accepted.append(order)
            errors += dropped
        except Refusal as refusal:
            errors += [refusal.remark] * (refusal.remark not in errors)
        first = None
    notes = [note for at, note in enumerate(writer.notes) if note not in writer.notes[:at]]
    return Verdict(clause.text, tuple(accepted), tuple(errors), tuple(notes))
