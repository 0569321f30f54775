"""Settles conditions on what one power can see. A fact that it cannot see is neither true nor false."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from gm.judge.rules import Rules
from gm.judge.winter import allowance
from gm.model.events import Bounced, Convoyed, Dislodged, Event, Moved, Ordered, PieceEvent, Stood, Stranded, Supported
from gm.model.orders import PieceOrder
from gm.model.phases import ADJUSTMENTS, MOVEMENT, RETREATS
from gm.model.state import State
from gm.model.value import Refusal
from gm.text.commands.entries import COUNTS, Condition, Fact, facts_of
from gm.text.commands.names import leading_province
from gm.text.context import Guard
from gm.text.names import names_on

LastMoves = Callable[[], Sequence[Event]]
"""Gives the events of the last movement phase as the power sees them."""

_OF_THE_BOARD = ("empty", "occupied", "open", "in", "owns")
_OF_OWNERS = ("owns", "gets", "loses", "open")
_IN_THE_PAST = re.compile(r"\b(?:was|were|did|didn.t|got|took|lost|kept|held|\w+ed(?<!dislodged))\b", re.IGNORECASE)


class Conditions:
    """Tests conditions against a power's view of the board and of the last moves."""

    def __init__(self, rules: Rules, state: State, power: str, last_moves: LastMoves) -> None:
        self.rules, self.state, self.power, self._last_moves = rules, state, power, last_moves
        self.names = names_on(state.board)

    @cached_property
    def events(self) -> Sequence[Event]:
        return self._last_moves()

    def check(self, guard: Guard) -> Condition:
        """Raises `Refusal` unless the condition can be read and each name in it is known."""
        if guard.condition is None:
            raise Refusal("desk_bad_condition")
        for fact in facts_of(guard.condition):
            self._names(fact)
        return guard.condition

    def allow(self, guard: Guard) -> bool:
        """Whether the orders under it count now. Raises `Refusal` if that cannot be told."""
        condition = self.check(guard)
        if not guard.is_block and not all(self._is_known_by_now(fact, guard.line) for fact in facts_of(condition)):
            raise Refusal("not_known_yet")
        return bool(self.holds(condition)) == guard.holds

    def _is_known_by_now(self, fact: Fact, words: str) -> bool:
        """Among the moves, "if Italy attacks Tri" is about these very moves, which nobody can know."""
        if fact.kind in COUNTS:
            return self.state.phase.kind == ADJUSTMENTS
        return self.state.phase.kind != MOVEMENT or fact.kind in _OF_THE_BOARD or bool(_IN_THE_PAST.search(words))

    def holds(self, condition: Condition) -> bool | None:
        if isinstance(condition, Fact):
            return self._test(condition)
        truths = [self.holds(part) for part in condition.parts]
        if condition.kind == "all_of":
            return False if False in truths else None if None in truths else True
        some = True if True in truths else None if None in truths else False
        return some if some is None or condition.kind == "any_of" else not some

    def names_one_of(self, fact: Fact, provinces: Sequence[str]) -> bool:
        try:
            return self._names(fact)[0] in provinces
        except Refusal:
            return False

    def _names(self, fact: Fact) -> tuple[str, str]:
        """A province, and with it a power or, for a move, its destination."""
        if fact.kind in COUNTS:
            return "", ""
        if fact.kind in ("succeeds", "fails"):
            origin, to = leading_province(self.names, fact.place, is_a_question=False)
            return origin, to and self.names.province(to)
        province = self.names.province(" ".join(fact.place.words))
        if fact.power is None:
            return province, ""
        return province, self.power if fact.power.text.lower() in ("i", "we", "me", "us") else self.names.power(
            fact.power.text
        )

    def _test(self, fact: Fact) -> bool | None:
        if fact.kind in COUNTS:
            builds = allowance(self.rules, self.state, self.power)
            count = {"builds": max(builds, 0), "removals": max(-builds, 0)}.get(fact.kind, abs(builds))
            return count == fact.count or (fact.or_more and count > fact.count)
        province, other = self._names(fact)
        here = self.state.occupants.get(province, [])
        seen = self._own_events(province)
        match fact.kind:
            case "empty" | "occupied":
                found = bool(here)
            case "open" if self.state.phase.kind == RETREATS:
                own = (group for group in self.state.dislodged if group.piece.power == self.power)
                found = any(to.partition("/")[0] == province for group in own for to in group.retreats)
            case "open":
                found = not here
            case "gets" | "loses":  # before the centres are counted, it goes by who stands there
                holder = here[0].power if here and here[0].actual else None
                is_counted = self.state.phase.season == "W" and province in self.state.board.centres
                found = other == ((None if is_counted else holder) or self.state.centres.get(province))
            case "in":
                found = any(piece.power == other for piece in here)
            case "owns":
                found = self.state.centres.get(province) == other
            case "attacks":
                moves = (event for event in self.events if isinstance(event, Moved | Bounced | Stranded))
                found = any(move.to == province and move.piece.power == other for move in moves)
            case "dislodged":
                found = any(isinstance(event, Dislodged) for event in seen)
            case _:
                found = _succeeded(seen, other)
        known = bool(seen) if fact.kind in ("dislodged", "succeeds", "fails") else found and fact.kind not in _OF_OWNERS
        if province in self.state.unseen and not known and other != self.power:
            return None
        if fact.kind in ("succeeds", "fails") and not seen and self._had_a_piece(province):
            return None
        return found != (fact.kind in ("empty", "fails", "loses"))

    def _had_a_piece(self, province: str) -> bool:
        """Even one whose outcome is a secret."""
        orders = (event.order for event in self.events if isinstance(event, Ordered))
        return any(isinstance(order, PieceOrder) and order.piece.province == province for order in orders)

    def _own_events(self, province: str) -> list[PieceEvent]:
        """What became of the pieces that began the last moves there."""
        kinds = Moved | Bounced | Stranded | Stood | Supported | Convoyed | Dislodged
        return [event for event in self.events if isinstance(event, kinds) and event.piece.province == province]


def _succeeded(events: list[PieceEvent], to: str) -> bool:
    if to:
        return any(isinstance(event, Moved) and event.to == to for event in events)
    return bool(events) and not any(isinstance(event, Bounced | Stranded | Dislodged) for event in events)
