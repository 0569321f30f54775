"""The examples that a power is shown. Each has been read as its mail would be, and was accepted without a word."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from gm.judge.examples import standard_examples
from gm.judge.rules import Rules
from gm.model.examples import Candidates
from gm.model.orders import Construction, Order
from gm.model.phases import Phase
from gm.model.state import State
from gm.model.value import Remark, remark
from gm.text.orders import read_orders
from gm.zine.filters import season

TRIED = 12  # candidates for one example


class Example(NamedTuple):
    line: str  # as it is to be typed
    topic: str
    duty: str
    variant: str  # empty for the standard game
    is_ahead: bool  # it is for a phase that has not opened
    order: Order
    partner: Order | None  # the order that it needs beside it

    @property
    def meaning(self) -> Remark:
        does = remark(f"example_{self.topic}", order=self.order)
        return remark("example_in_full", does=does, example=self)


def legal_examples(rules: Rules, state: State, power: str, phase: Phase) -> Iterator[Example]:
    """Orders for the phase, which may be a later one, that the power could send now. `state` is what it sees."""
    is_ahead = phase != state.phase
    then = state.but(phase=phase) if is_ahead else state
    sources: dict[str, Iterable[Candidates]] = {"": standard_examples(rules, then, power, is_ahead)}
    sources |= {variant.name: variant.examples(then, power) for variant in rules.variants}
    shown: list[Order] = []
    for variant, offered in sources.items():
        for topic, candidates, duty in offered:
            for candidate in sorted(islice(candidates, TRIED), key=lambda one: _builds_in_its_centre(one, shown)):
                order, partner = candidate if isinstance(candidate, tuple) else (candidate, None)
                if line := _accepted(rules, state, power, phase, order, partner):
                    shown.append(order)
                    yield Example(line, topic, duty, variant, is_ahead, order, partner)
                    break


def _builds_in_its_centre(candidate: object, shown: list[Order]) -> int:
    """A centre makes one thing a Winter, so examples that are to be sent together must name different ones."""
    centre = candidate.province if isinstance(candidate, Construction) else None
    return sum(isinstance(order, Construction) and order.province == centre for order in shown)


def _accepted(rules: Rules, state: State, power: str, phase: Phase, order: Order, partner: Order | None) -> str:
    """The line that gives the order, if any does.

    One for a later phase may have to name its season. That comes last, so that it heads no other lines.
    """
    later = phase if phase != state.phase else None
    for line in (str(order), f"{order} ({season(phase)})") if later else (str(order),):
        reading = read_orders(rules, state, power, [line, str(partner)] if partner else [line])
        verdicts = [one for one in reading.verdicts if not one.chat]
        is_clean = all(one.kept_for == later and not (one.errors or one.notes or one.asides) for one in verdicts)
        if verdicts and is_clean and (later or order in reading.orders) and not reading.warnings:
            return line
    return ""
