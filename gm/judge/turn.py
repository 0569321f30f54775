"""A phase part-way through its adjudication."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from gm.judge.rules import Rules
from gm.model.events import Created, Event, Lost
from gm.model.orders import Order, Orders
from gm.model.pieces import Kind, Piece
from gm.model.state import State
from gm.model.value import Remark

SomeEvent = TypeVar("SomeEvent", bound=Event)
SomeOrder = TypeVar("SomeOrder", bound=Order)


class Turn(NamedTuple):
    rules: Rules
    before: State  # as the phase opened
    state: State
    orders: Orders  # the legal ones, as they are carried out
    events: tuple[Event, ...] = ()

    def then(self, state: State, *events: Event) -> "Turn":
        return Turn(self.rules, self.before, state, self.orders, self.events + events)

    def noting(self, *events: Event) -> "Turn":
        return self.then(self.state, *events)

    def losing(self, pieces: Iterable[Piece], cause: Remark) -> "Turn":
        lost = list(pieces)
        return self.then(self.state.without(lost), *(Lost(piece, cause) for piece in lost))

    def recruiting(self, power: str, kind: Kind, province: str, coast: str, cause: Remark) -> "Turn":
        state = self.state.with_new(power, kind, province, coast)
        turn = self.then(state, Created(state.pieces[-1], cause))
        for variant in self.rules.variants:
            turn = variant.recruited(turn, state.pieces[-1])
        return turn

    def happened(self, kind: type[SomeEvent]) -> list[SomeEvent]:
        return [event for event in self.events if isinstance(event, kind)]

    def ordered(self, kind: type[SomeOrder]) -> list[tuple[str, SomeOrder]]:
        """Each order of a kind, with its power."""
        return [(power, order) for power, own in self.orders.items() for order in own if isinstance(order, kind)]
