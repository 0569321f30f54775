"""Plays a phase and moves the game on to the next one that needs orders."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gm.judge.duties import is_awaited, open_duties
from gm.judge.legality import legal_order
from gm.judge.movement import play_movement
from gm.judge.retreats import play_retreats
from gm.judge.rules import Rules
from gm.judge.turn import Turn
from gm.judge.view import view_of
from gm.judge.winter import count_centres, play_adjustments
from gm.model.board import Board
from gm.model.events import Began, Event, Ordered, Silent, Void
from gm.model.orders import FieldOrder, Hold, Order, Orders
from gm.model.phases import ADJUSTMENTS, MOVEMENT, RETREATS, Phase
from gm.model.pieces import unit_parts
from gm.model.state import Result, State
from gm.model.value import Refusal

_PLAY: dict[str, Callable[[Turn], Turn]] = {
    MOVEMENT: play_movement,
    RETREATS: play_retreats,
    ADJUSTMENTS: play_adjustments,
}


def empty_board(board: Board) -> State:
    """The first phase with no units."""
    centres = {home: power for power, homes in board.homes.items() for home in homes}
    return State(Phase.parse(board.definition.first_phase), board, (), centres, next_id=1)


def start(rules: Rules, case: Mapping[str, Any] | None = None) -> State:
    """The usual start, with whatever the variants find in the case."""
    state = empty_board(rules.board)
    for name, power in rules.board.definition.powers.items():
        for unit in power.units:
            state = state.with_new(name, *unit_parts(unit))
    return begin(rules, state, case or {})


def begin(rules: Rules, state: State, case: Mapping[str, Any]) -> State:
    """Lets the variants add their part to a position."""
    for variant in rules.variants:
        state = variant.begin(state, case)
    return rules.tidy(state)


def adjudicate(rules: Rules, state: State, orders: Orders, until: Phase | None = None) -> Result:
    """An order that is not legal is void. A power that has sent nothing at all is left out of `orders`.

    The phase `until` is not skipped, even if it is empty.
    """
    events: list[Event] = []
    now = _play(rules, state, orders, events)
    while now.winner == state.winner and now.phase != until and _is_skipped(rules, state, now):
        now = _play(rules, now, {}, events)
    return Result(state, tuple(events), now)


def _is_skipped(rules: Rules, last_ordered: State, state: State) -> bool:
    """If the last orders were given in plain sight, everyone can tell that a phase is empty."""
    is_secret = rules.mailed and rules.discreet(state) and rules.discreet(last_ordered)
    if state.phase.kind not in (RETREATS, ADJUSTMENTS) or is_secret:
        return False
    return not any(next(open_duties(rules, state, power), None) for power in state.board.powers)


def _play(rules: Rules, state: State, orders: Orders, events: list[Event]) -> State:
    events.append(Began(state.phase))
    powers = state.board.powers
    legal = {power: _legal(rules, state, power, orders[power], events) for power in powers if orders.get(power)}
    idle = (power for power in powers if power not in legal and is_awaited(rules, state, power))
    silent = [Silent(power, wrote=power in orders) for power in idle]
    turn = Turn(rules, state, state, legal, tuple(silent))
    if play := _PLAY.get(state.phase.kind):
        turn = play(turn)
    if state.phase.step == "FR":
        turn = count_centres(turn)
    for variant in rules.variants:
        turn = variant.closing(turn)
    turn = turn.then(turn.state.but(phase=state.phase.following(rules.year)))
    for variant in rules.variants:
        turn = variant.opening(turn)
    events.extend(turn.events)
    return rules.tidy(turn.state)


def _legal(rules: Rules, state: State, power: str, orders: Sequence[Order], events: list[Event]) -> list[Order]:
    """Moves and retreats are checked against their writer's view, so one that fails on a secret is not void."""
    if state.phase.kind in (MOVEMENT, RETREATS) and rules.discreet(state):
        state = view_of(rules, state, power).state
    legal: list[Order] = []
    for order in orders:
        events.append(Ordered(power, order))
        try:
            legal.append(legal_order(rules, state, power, order, legal)[0])
        except Refusal as refusal:
            events.append(Void(power, order, refusal.remark))
            if isinstance(order, FieldOrder) and order.piece in state.pieces_of(power):
                legal.extend(_hold_instead(rules, state, order, legal))
    return legal


def _hold_instead(rules: Rules, state: State, order: FieldOrder, others: list[Order]) -> list[Order]:
    try:
        return [legal_order(rules, state, order.piece.power, Hold(order.piece, extras=order.extras), others)[0]]
    except Refusal:
        return []
