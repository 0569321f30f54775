"""Candidates for the examples of the standard game's orders."""

from collections.abc import Iterator, Sequence
from itertools import chain

from gm.judge.rules import Rules
from gm.judge.winter import build_sites, farthest_first
from gm.model.examples import Candidates
from gm.model.orders import Build, Convoy, Disband, Hold, Move, Order, Remove, Retreat, Support, Waive
from gm.model.phases import ADJUSTMENTS, MOVEMENT, RETREATS
from gm.model.pieces import Piece
from gm.model.state import State


def standard_examples(rules: Rules, state: State, power: str, is_ahead: bool) -> Iterator[Candidates]:
    """`is_ahead`: the state's phase has not opened, so its orders are sent in case they are needed."""
    units = actual_units(state, power)
    if state.phase.kind == MOVEMENT:
        moves = likely_moves(state, units)
        yield Candidates("move", chain((move for _, move in _supports(state, units, moves)), moves))
        yield Candidates("hold", map(Hold, units))
        yield Candidates("support", _supports(state, units, moves))
        yield Candidates("support_hold", _supports_to_hold(state, units))
        yield Candidates("convoy", _convoys(state, units))
    elif state.phase.kind == RETREATS:
        dislodged = [group for group in state.dislodged if group.piece.power == power]
        retreats = [Retreat(group.piece, *to.split("/")) for group in dislodged for to in group.retreats]
        retreats.sort(key=lambda retreat: retreat.to in state.unseen)
        in_case = (Retreat(move.piece, move.to, move.coast) for move in likely_moves(state, units))
        yield Candidates("retreat", in_case if is_ahead else retreats, "retreat")
        yield Candidates("disband", (Disband(group.piece) for group in dislodged), "retreat")
    elif state.phase.kind == ADJUSTMENTS:
        sites = sorted(build_sites(rules, state, power), key=lambda site: site in state.occupants)
        fleets = (Build(site, "F", coast.name) for site in sites for coast in state.board.coasts[site])
        inland_first = sorted(sites, key=lambda site: (site in state.occupants, bool(state.board.coasts[site])))
        yield Candidates("build", (Build(site, "A") for site in inland_first), "build")
        yield Candidates("build", fleets, "build")
        yield Candidates("waive", [] if is_ahead else [Waive()], "build")
        yield Candidates("remove", map(Remove, farthest_first(state, power)), "remove")


def actual_units(state: State, power: str) -> list[Piece]:
    return sorted((piece for piece in state.pieces_of(power) if piece.actual), key=lambda piece: piece.province)


def likely_moves(state: State, pieces: Sequence[Piece]) -> list[Move]:
    """Every move that needs no convoy: first those to an empty province, and of those, to a centre not yet won."""

    def rank(move: Move) -> tuple[bool, bool, str]:
        is_a_target = move.to in state.board.centres and state.centres.get(move.to) != move.piece.power
        return move.to in state.occupants or move.to in state.unseen, not is_a_target, move.to

    reach = state.board.reach
    return sorted((Move(one, to, coast) for one in pieces for to in reach(one) for coast in reach(one)[to]), key=rank)


def _supports(state: State, units: list[Piece], moves: list[Move]) -> Iterator[tuple[Order, Order]]:
    for move in moves:
        for unit in units:
            if unit != move.piece and move.to in state.board.reach(unit):
                yield Support(unit, str(move.piece), move.piece.province, move.to, move.coast), move


def _supports_to_hold(state: State, units: list[Piece]) -> Iterator[Order]:
    for unit in units:
        yield from (Support(unit, str(one), one.province) for one in units if one.province in state.board.reach(unit))


def _convoys(state: State, units: list[Piece]) -> Iterator[tuple[Order, Order]]:
    board = state.board
    for fleet in (unit for unit in units if unit.province in board.seas):
        shores = sorted(board.reach(fleet).keys() - board.seas)
        for army in (unit for unit in units if unit.kind == "A" and unit.province in shores):
            for to in (to for to in shores if to != army.province and to not in board.reach(army)):
                yield Convoy(fleet, str(army), army.province, to), Move(army, to)
