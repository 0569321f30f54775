"""What each power has to order in a phase."""

from collections.abc import Iterator, Sequence

from gm.judge.rules import Rules
from gm.judge.winter import allowance, build_sites, units_of
from gm.model.duties import Duty
from gm.model.orders import Construction, FieldOrder, Order, PieceOrder, Remove, Spending
from gm.model.phases import ADJUSTMENTS, MOVEMENT, RETREATS
from gm.model.state import State


def duties(rules: Rules, state: State, power: str, orders: Sequence[Order] = ()) -> list[Duty]:
    """What the power's orders leave open."""
    return list(open_duties(rules, state, power, orders))


def waiting_on(rules: Rules, state: State) -> list[str]:
    """The powers that are late if they send nothing."""
    return [power for power in state.board.powers if is_awaited(rules, state, power)]


def is_awaited(rules: Rules, state: State, power: str) -> bool:
    return any(duty.needed for duty in open_duties(rules, state, power))


def open_duties(rules: Rules, state: State, power: str, orders: Sequence[Order] = ()) -> Iterator[Duty]:
    if state.phase.kind == MOVEMENT:
        yield from _in_movement(rules, state, power, orders)
    elif state.phase.kind == RETREATS:
        ordered = {order.piece.id for order in orders if isinstance(order, PieceOrder)}
        for group in state.dislodged:
            if group.piece.power == power and group.piece.id not in ordered:
                safest_first = sorted(group.retreats, key=lambda to: to.partition("/")[0] in state.unseen)
                yield Duty("retreat", group.piece, choices=tuple(safest_first))
    elif state.phase.kind == ADJUSTMENTS:
        yield from _in_winter(rules, state, power, orders)
    for variant in rules.variants:
        yield from variant.duties(state, power, orders)


def _in_movement(rules: Rules, state: State, power: str, orders: Sequence[Order]) -> Iterator[Duty]:
    ordered = {order.piece.id: order for order in orders if isinstance(order, FieldOrder)}
    following = {follow.piece.id for variant in rules.variants for follow in variant.followers(state, ordered)}
    for piece in sorted(state.pieces_of(power), key=lambda piece: (piece.province, piece.seniority)):
        if piece.id not in ordered and piece.id not in following:
            yield Duty("order", piece)


def _in_winter(rules: Rules, state: State, power: str, orders: Sequence[Order]) -> Iterator[Duty]:
    allowed = allowance(rules, state, power)
    if allowed > 0:
        used = {order.province for order in orders if isinstance(order, Construction)}
        vacant = (site for site in build_sites(rules, state, power) if site not in state.occupants)
        sites = tuple(site for site in vacant if site not in used)
        if count := min(allowed - sum(isinstance(order, Spending) for order in orders), len(sites)):
            yield Duty("build", count=count, choices=sites)
    elif allowed < 0:
        removed = {order.piece.family for order in orders if isinstance(order, Remove)}
        if count := -allowed - len(removed):
            units = sorted(units_of(state, power), key=lambda unit: unit.province)
            yield Duty("remove", count=count, choices=tuple(str(unit) for unit in units if unit.family not in removed))
