"""Finds room in a redrawn province for its name, its pieces, and whatever else may come."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from gm.model.board import Board
from gm.model.ring_changes import Side
from gm.zine.map.reshape.frame import BOTTOM, LEFT, RIGHT, TOP
from gm.zine.map.reshape.grid import Grid, distances
from gm.zine.map.reshape.mesh import Flags, Numbers, Points, along, pairs, points_of
from gm.zine.map.shapes import MARGIN, PIECE, WIDTH, Point, Shapes, name_size

CHOICES = 70  # the best places for a name, and for a piece, that are tried in pairs
SPARE = 60
SHORT = 55  # a border up to this long could be hidden by a piece
NAME = 1.25  # the size of name for which room is sought
TAG = 10  # the radius of a coast's tag
WRONG_COAST = 20_000  # the cost of seeming to belong to another shore


class Places(NamedTuple):
    main: dict[str, Point]  # as `Shapes.places`
    spare: list[Point]
    edge: list[Point]
    repeats: list[Point]
    coast_tags: dict[str, list[Point]]


def places_in(
    province: str, shape: shapely.Polygon, shapes: Shapes, board: Board, before: Mapping[str, Point], taken: Points
) -> Places:
    """Things stay near where they were `before`, and clear of what is `taken` in other provinces."""
    grid = Grid(shape, max(4, shape.area**0.5 / 22))
    lines = {side: _dense(line) for side, line in shapes.sides.items() if side.province == province}
    middles = np.array([line[len(line) // 2] for line in lines.values() if along(line)[-1] < SHORT], complex)
    width, _ = name_size(province in board.definition.centres, NAME)
    coasts = () if province in board.definition.impassable else board.coasts[province]
    shores = {coast.name: [lines[Side(province, *border)] for border in coast.borders] for coast in coasts}
    from_shore = {coast: distances(grid.places, np.concatenate(shore)) for coast, shore in shores.items()}
    tags: dict[str, list[Point]] = {}
    for coast in filter(None, shores):
        tags[coast] = list(_tags(shores[coast], lines.values(), tags, grid))
    from_tag = {coast: distances(grid.places, np.array(own)) for coast, own in tags.items()}
    marked = np.array([at for own in tags.values() for at in own], complex)
    crowding = _lack(distances(grid.places, taken), 2 * PIECE) + _lack(distances(grid.places, middles), PIECE + 8)
    name_costs = _name_costs(grid, width, marked) + crowding + _roaming(grid, before.get("name"))
    alone = grid.places[(name_costs - grid.depths.clip(max=30)).argmin()]
    in_the_way = 2 * crowding + 3 * _lack(distances(grid.places, marked), PIECE + TAG)
    fleet_costs = {
        coast: in_the_way
        + _shore_costs(shore, from_shore[coast], lines.values(), grid)
        + _wrong_coast_costs(coast, from_shore, from_tag)
        for coast, shore in shores.items()
    }
    for costs in fleet_costs.values():  # a name leaves each coast a good place for a fleet
        name_costs = name_costs + _best_beside(grid, name_costs, costs, width) - costs.min()
    army_costs = in_the_way + 4 * _lack(grid.depths, PIECE + 2) + _roaming(grid, before.get("A"))
    if province in board.definition.impassable:
        name = army = grid.places[name_costs.argmin()]
    else:
        name = grid.places[(name_costs + _best_beside(grid, name_costs, army_costs, width)).argmin()]
        army = grid.places[(army_costs + _beside(grid.places - name, width)).argmin()]
    fleets = {
        f"F{coast}": grid.places[(costs + _beside(grid.places - name, width)).argmin()]
        for coast, costs in fleet_costs.items()
    }
    pieces = np.array([army, *fleets.values()])
    alone = alone if abs(alone - name) < 45 else name
    things = np.concatenate([marked, *(at + (width - 20) / 2 * np.arange(-1, 2) for at in (name, alone))])
    return Places(
        {"name": name, "alone": alone, "A": army, **fleets},
        _spare(grid, army),
        _edge(grid),
        list(_repeats(grid, [name], things, pieces)),
        tags,
    )


def places_outside(shape: shapely.Polygon, height: float) -> Places:
    """It is named above and below the map, and wherever it reaches in."""
    grid = Grid(shape & shapely.box(0, 0, WIDTH, height), 8)
    margins = [complex(WIDTH * share, y) for y in (TOP / 2, height - MARGIN / 2) for share in (0.2, 0.5, 0.8)]
    x, y = grid.places.real, grid.places.imag
    margin = grid.places[(x < LEFT - 6) | (x > RIGHT + 6) | (y < TOP - 14) | (y > BOTTOM + 14)][::3]
    edge = points_of(shapely.simplify(shapely.MultiLineString(list(shape.interiors)), 5).segmentize(28))
    return Places({}, [], edge.tolist(), [*margins, *_repeats(grid, [], margin, margin[:0])], {})


def _dense(line: Sequence[Point]) -> Points:
    """The same line, with its points evenly spaced."""
    at = np.array(line)
    way = along(at)
    even: Points = np.interp(np.linspace(0, way[-1], int(way[-1] / 4) + 2), way, at)
    return even


def _lack(has: Numbers | float, wanted: Numbers | float) -> Numbers:
    return np.square(np.maximum(wanted - has, 0))


def _roaming(grid: Grid, before: Point | None) -> Numbers:
    """Other things being equal, the middle of a province, and the place that was used last time."""
    return 0.15 * abs(grid.places - before) - 2 * grid.depths.clip(max=45) if before else -2 * grid.depths


def _name_costs(grid: Grid, width: float, others: Points) -> Numbers:
    """Of reaching over the border or over other things, with its middle and with each end."""
    costs = np.zeros(len(grid.places))
    for side, weight in (-1, 5), (0, 10), (1, 6):
        at = grid.places + side * (width - 20) / 2
        costs += weight * _lack(grid.depth(at), 13) + 4 * _lack(distances(at, others), 12 + TAG)
    return costs


def _beside(offsets: Points, width: float) -> Numbers:
    """The cost of a piece that is so far from the name: clear of it, but not far."""
    gap = np.sqrt(_lack(width / 2, abs(offsets.real)) + _lack(10, abs(offsets.imag))) - PIECE
    costs: Numbers = 400 * _lack(gap, 2) + 0.4 * _lack(gap, 12) + 0.6 * (gap - 20).clip(0, 100)
    return costs


def _best_beside(grid: Grid, name_costs: Numbers, piece_costs: Numbers, width: float) -> Numbers:
    """For each good place for a name, the least that a piece would then cost."""
    names, pieces = (
        np.argsort(name_costs, kind="stable")[:CHOICES],
        np.argsort(piece_costs, kind="stable")[: 3 * CHOICES],
    )
    least = np.full(len(name_costs), np.inf)
    least[names] = (piece_costs[pieces] + _beside(grid.places[pieces] - grid.places[names, None], width)).min(axis=1)
    return least


def _other_borders(own: Sequence[Points], every: Collection[Points]) -> Points:
    return np.concatenate([line[[0, -1]] if any(line is one for one in own) else line for line in every])


def _on_the_line(grid: Grid) -> Numbers:
    return 3.0 * WRONG_COAST * (grid.depths < 6)


def _shore_costs(shore: Sequence[Points], from_shore: Numbers, every: Collection[Points], grid: Grid) -> Numbers:
    """A fleet keeps close to its shore. It may reach over that, but not over the province's other borders."""
    overhang = 2 * _lack(from_shore, 14) + 10 * _lack(distances(grid.places, _other_borders(shore, every)), PIECE + 4)
    return overhang + 12 * _lack(PIECE - 3, from_shore) + _on_the_line(grid)


def _wrong_coast_costs(coast: str, *distances_by_coast: Mapping[str, Numbers]) -> Numbers | float:
    """A fleet is near its own coast's shore and tag, and nearer to them than to any other's."""
    costs: Numbers | float = 0
    for away in (away for away in distances_by_coast if coast in away):
        costs = costs + 0.5 * away[coast]
        for lead in (away[other] - away[coast] for other in away if other != coast):
            costs = costs + WRONG_COAST * (lead < 2) + 4 * _lack(lead.clip(0), 12)
    return costs


def _tags(
    borders: Sequence[Points], every: Collection[Points], earlier: Mapping[str, list[Point]], grid: Grid
) -> Iterator[Point]:
    """One on the land side of each unbroken run of a coast's `borders`, clear of the line and of `earlier` tags."""
    runs: list[list[Points]] = []
    for line in borders:
        if not runs or runs[-1][-1][-1] != line[0]:
            runs.append([])
        runs[-1].append(line)
    others = np.array([at for places in earlier.values() for at in places], complex)
    in_the_way = 12 * _lack(grid.depths, TAG + 2) + _lack(distances(grid.places, others), 4 * TAG) + _on_the_line(grid)
    for run in runs:
        shore = np.concatenate(run)
        from_shore, from_others = distances(grid.places, shore), distances(grid.places, _other_borders(run, every))
        costs = 4 * (from_shore - TAG - 3) ** 2 + _lack(from_others, 3 * TAG) + WRONG_COAST * (from_others < from_shore)
        yield grid.places[(costs + in_the_way + 0.1 * abs(grid.places - shore[len(shore) // 2])).argmin()]


def _repeats(grid: Grid, names: list[Point], things: Points, pieces: Points) -> Iterator[Point]:
    """More names, until one can be seen near by from all along the middle of the province."""
    left = grid.places[grid.is_midway & (grid.depths > 8) & (distances(grid.places, things) > 22)]
    for name in names:
        left = left[~_is_named(grid, name, left)]
    fit = _name_costs(grid, 32, things) / 4 + _lack(distances(grid.places, things), 36)
    fit += 0.15 * _lack(distances(grid.places, pieces), 36)
    while len(left) * grid.step > 20:
        tried = np.flatnonzero(np.isin(grid.places, left))
        tried = tried[np.argsort(fit[tried], kind="stable")[:6]]
        named = [_is_named(grid, at, left) for at in grid.places[tried]]
        best = np.argmax([grid.step * one.sum() for one in named] - fit[tried] / 2)
        if named[best].sum() * grid.step > 20 and fit[tried[best]] < 400:
            yield grid.places[tried[best]]
        left = left[~named[best]]


def _is_named(grid: Grid, name: Point, places: Points) -> Flags:
    """A name reaches farther over open ground than along an arm."""
    depths = grid.depth(name + (places[:, None] - name) * np.linspace(0, 1, 12))
    distance = abs(places - name)
    found: Flags = (distance < 55) | (depths.min(axis=1) > 0) & (distance < 45 + 3.6 * depths.mean(axis=1))
    return found


def _spare(grid: Grid, army: Point) -> list[Point]:
    """Places near the piece, those well inside the province first."""
    rays = np.exp(2j * np.pi * np.arange(16) / 16)[:, None] * np.arange(PIECE + 10, 112, 12)
    places = army + rays.ravel()
    places = places[(abs(places.real - WIDTH / 2) < WIDTH / 2 - PIECE) & (places.imag > PIECE)]
    depths = grid.depth(places)
    costs = abs(places - army) + 3 * (15 - depths).clip(0) + 40 * (depths < 0)
    best: list[Point] = places[np.argsort(costs, kind="stable")[:SPARE]].tolist()
    return best


def _edge(grid: Grid) -> list[Point]:
    """Places all round the province, just inside its border."""
    rim = grid.places[abs(grid.depths - 9) < grid.step]
    _, first = np.unique(np.floor(pairs(rim) / 14), axis=0, return_index=True)
    spread: list[Point] = rim[first].tolist()
    return spread
