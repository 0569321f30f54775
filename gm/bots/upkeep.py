"""Retreats, builds and removals."""

from collections import Counter
from collections.abc import Iterator
from math import inf, sqrt

from gm.bots.outlook import Outlook
from gm.judge.duties import duties
from gm.judge.winter import units_of
from gm.model.orders import Build, Disband, Order, Remove, Retreat
from gm.model.pieces import Piece


def retreats(outlook: Outlook) -> list[Order]:
    orders: list[Order] = []
    taken: set[str] = set()
    for group in outlook.state.dislodged:
        piece = group.piece
        if piece.power == outlook.power:
            ways = [Retreat(piece, place[:3], place[4:]) for place in group.retreats if place[:3] not in taken]
            best = max(ways, key=lambda way: outlook.value(piece.kind, way.to, way.coast), default=None)
            orders.append(best or Disband(piece))
            if best:
                taken.add(best.to)
    return orders


def adjustments(outlook: Outlook) -> list[Order]:
    orders: list[Order] = []
    for duty in duties(outlook.rules, outlook.state, outlook.power):
        if duty.what == "build":
            orders.extend(_builds(outlook, duty.choices, duty.count))
        elif duty.what == "remove":
            orders.extend(map(Remove, _least_useful_first(outlook)[: duty.count]))
    return orders


def _least_useful_first(outlook: Outlook) -> list[Piece]:
    """A power that is losing centres needs its units near the ones that are left."""
    state = outlook.state
    steps = state.board.distances(state.centres_of(outlook.power))
    units = units_of(state, outlook.power)
    return sorted(units, key=lambda unit: (unit.actual, outlook.value_of(unit) / (1 + steps.get(unit.province, inf))))


def _builds(outlook: Outlook, sites: tuple[str, ...], count: int) -> Iterator[Build]:
    """The best places first, leaning to the kind of unit that the power has fewer of."""
    kinds = Counter(piece.kind for piece in outlook.pieces)
    options = [Build(site, "A") for site in sites]
    options += [Build(site, "F", coast.name) for site in sites for coast in outlook.state.board.coasts[site]]

    def merit(build: Build) -> float:
        return outlook.value(build.kind, build.province, build.coast) / sqrt(2 + kinds[build.kind])

    for _ in range(count):
        best = max(options, key=merit)
        yield best
        kinds[best.kind] += 1
        options = [build for build in options if build.province != best.province]
