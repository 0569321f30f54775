"""What a power could still do with its missiles, and warnings about legal orders."""

from collections.abc import Iterator, Sequence

from gm.judge.rules import Rules
from gm.judge.winter import allowance, build_sites
from gm.model.duties import Duty
from gm.model.orders import Construction, Move, Order, Remove, Spending
from gm.model.phases import ADJUSTMENTS, MOVEMENT
from gm.model.state import State
from gm.model.value import Remark, remark
from gm.variants.nuclear.custody import cargo_of
from gm.variants.nuclear.missiles import NUKE, SCUD, Missile, held, missiles, restocked
from gm.variants.nuclear.orders import (
    BuildMissile,
    CallTalks,
    Cargo,
    DisarmVote,
    Fire,
    Protect,
    Recall,
    Scrap,
    SiloOrder,
)
from gm.variants.nuclear.talks import Talks, are_open
from gm.variants.nuclear.winter import scuds_owed

_TARGETS_SHOWN = 3


def missile_duties(rules: Rules, state: State, power: str, orders: Sequence[Order]) -> Iterator[Duty]:
    """Only disbanding scuds for a shortfall is required. The other duties are optional."""
    if state.phase.kind == MOVEMENT:
        ordered = {order.topic for order in orders if isinstance(order, SiloOrder)}
        if idle := [one for one in held(state, power) if (one.kind, one.province) not in ordered]:
            yield Duty("missiles", count=len(idle), choices=tuple(map(str, idle)), needed=False)
        voted = power in state.slice(Talks).votes or any(isinstance(order, DisarmVote) for order in orders)
        if are_open(state) and held(state, power, NUKE) and not voted:
            yield Duty("disarm_vote", needed=False)
    elif state.phase.kind == ADJUSTMENTS:
        yield from _in_winter(rules, state, power, orders)


def _in_winter(rules: Rules, state: State, power: str, orders: Sequence[Order]) -> Iterator[Duty]:
    used = {order.province for order in orders if isinstance(order, Construction)}
    sites = tuple(site for site in build_sites(rules, state, power) if site not in used)
    builds = min(allowance(rules, state, power) - sum(isinstance(order, Spending) for order in orders), len(sites))
    if builds > 0:
        what = "build_scuds" if state.slice(Talks).agreed else "build_missiles"
        yield Duty(what, count=builds, choices=sites, needed=False)
    named = [order.missile for order in orders if isinstance(order, Scrap) and order.missile.kind == SCUD]
    if scuds := held(restocked(state, named), power, SCUD):
        owed = max(0, scuds_owed(rules, state, power) - len(named))
        yield Duty("disband_scuds", count=owed, choices=tuple(map(str, scuds)), needed=owed > 0)


def missile_choices(state: State, power: str, province: str) -> Iterator[Order]:
    """A missile can be fired at any province, so only the nearest centres are given: rivals' for a nuke."""
    board, there = state.board, dict.fromkeys(held(state, power, province=province))
    if state.phase.kind == ADJUSTMENTS:
        yield from (BuildMissile(province, NUKE), BuildMissile(province, SCUD))
        yield from (Scrap(missile) for missile in there if missile.kind == SCUD)
        return
    steps = board.distances({province}) if there else {}
    centres = sorted(state.centres.keys() & steps.keys() - {province}, key=lambda centre: (steps[centre], centre))
    for missile in there:
        if missile.over:
            yield Recall(province, missile.over)
            continue
        for piece in state.occupants.get(province, ())[:1]:
            ways = ((to, coast) for to, coasts in sorted(board.reach(piece).items()) for coast in coasts)
            yield from (Move(piece, to, coast, extras=(Cargo(missile.kind, 1),)) for to, coast in ways)
        targets = [centre for centre in centres if (state.centres[centre] == power) == (missile.kind == SCUD)]
        yield from (Fire(missile.kind, province, target) for target in targets[:_TARGETS_SHOWN])
        if missile.kind == SCUD:
            yield Protect(province, (province,))


def missile_warnings(state: State, power: str, orders: Sequence[Order]) -> Iterator[Remark]:
    moves = [order for order in orders if isinstance(order, Move) and order.piece.actual]
    yield from _left_behind(state, power, orders, moves)
    for order in orders:
        if isinstance(order, Fire) and order.kind == NUKE:
            yield from _own_targets(state, power, order, moves)
            yield from _also_carried(state, power, order, orders, moves)
        elif isinstance(order, Fire) and _scuds_short(state, power, order, orders):
            yield remark("nuclear_slip_not_recalled", order=order)
        elif isinstance(order, Protect):
            posts = {order.province, *(move.to for move in moves if move.piece.province == order.province)}
            reach = posts.union(*(state.board.neighbours[post] for post in posts))
            if beyond := tuple(ward for ward in order.wards if ward not in reach):
                yield remark("nuclear_slip_out_of_reach", province=order.province, wards=beyond)
        elif isinstance(order, DisarmVote) and not are_open(state) and CallTalks() not in orders:
            yield remark("nuclear_slip_no_call")


def _left_behind(state: State, power: str, orders: Sequence[Order], moves: list[Move]) -> Iterator[Remark]:
    fired = [Missile(one.province, power, NUKE) for one in orders if isinstance(one, Fire) and one.kind == NUKE]
    state = restocked(state, fired)
    leaving = [(move.piece, list(cargo_of(state, move))) for move in moves]
    removed = {order.piece.family for order in orders if isinstance(order, Remove)}
    leaving += [(piece, []) for piece in state.pieces if piece.family in removed and piece.actual]
    for piece, cargo in leaving:
        safe = piece.province in state.board.centres or any(move.to == piece.province for move in moves)
        if not safe and (left := held(restocked(state, cargo), power, province=piece.province)):
            yield remark("nuclear_slip_left_behind", piece=piece, missiles=tuple(left), moving=not removed)


def _also_carried(state: State, power: str, fire: Fire, orders: Sequence[Order], moves: list[Move]) -> Iterator[Remark]:
    nuke = Missile(fire.province, power, NUKE)
    fired = sum(isinstance(one, Fire) and one.topic == fire.topic for one in orders)
    there = len(held(state, power, NUKE, fire.province))
    for move in moves:
        carried = list(cargo_of(state, move)).count(nuke)
        if carried and carried + fired > there:
            yield remark("nuclear_slip_carried_too", order=fire, piece=move.piece)


def _own_targets(state: State, power: str, fire: Fire, moves: list[Move]) -> Iterator[Remark]:
    going = {move.piece for move in moves}
    staying = any(piece.province == fire.to and piece not in going for piece in state.pieces_of(power))
    unit = staying or any(move.to == fire.to for move in moves)
    if unit or state.centres.get(fire.to) == power:
        yield remark("nuclear_slip_own", order=fire, unit=unit)
    near = state.board.neighbours[fire.to] | {fire.to}
    for scud in dict.fromkeys(held(state, power, SCUD)):
        if scud.over == fire.to or (not scud.over and scud.province in near):
            yield remark("nuclear_slip_own_scud", order=fire, scud=scud)


def _scuds_short(state: State, power: str, fire: Fire, orders: Sequence[Order]) -> bool:
    recalled = sum(isinstance(order, Recall) and order.province == fire.province for order in orders)
    fired = sum(isinstance(order, Fire) and order.topic == fire.topic for order in orders)
    return fired > missiles(state).count(Missile(fire.province, power, SCUD)) + recalled
