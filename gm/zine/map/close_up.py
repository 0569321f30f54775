"""The part of a picture that shows one province and its neighbours."""

from collections.abc import Iterator, Sequence, Set
from copy import copy
from itertools import product

from gm.zine.map.shapes import OUTSIDE, PIECE, Point, Shapes, Window, name_size, name_spots

AROUND, FARTHEST = 85, 130  # how much is shown beyond the province, and how far a neighbour's places are sought
BESIDE = 36  # how much is shown beyond such a place
LEAST = 400, 330
SPARE = 150
WIDEST_NAME = 1.2  # NWG, against a usual one


def closed_in(shapes: Shapes, province: str, shown: Set[str]) -> Shapes:
    """The same shapes through a smaller window, with places for the `shown` provinces only, all inside it."""
    close = copy(shapes)
    close.window = window = _window(shapes, province, shown)
    close.places, close.spare, close.repeats, close.edge_places = {}, {}, {}, {}
    close.coast_tags = [tag for tag in shapes.coast_tags if tag[0] in shown and window.holds(tag[2], 12)]
    grid = list(_grid(window))
    for name in sorted(shown & shapes.outlines.keys()):
        repeats = [at for at in shapes.repeats.get(name, ()) if window.holds(at, _half_a_name(window, False))]
        edge = shapes.edge_places.get(name, [])
        close.edge_places[name] = [at for at in edge if window.holds(at, 6)] or edge
        if name in shapes.places:
            close.places[name] = places = _brought_in(shapes, name, window, grid)
            close.spare[name] = sorted(grid, key=lambda at: abs(at - places["A"]))[:SPARE]
            close.spare[name].sort(key=lambda at: not shapes.plainly_holds(name, at))
            repeats = [at for at in repeats if all(abs(at - other) > 45 for other in places.values())]
        close.repeats[name] = repeats or ([] if name != OUTSIDE else _named_outside(shapes, window))
    return close


def _window(shapes: Shapes, province: str, shown: Set[str]) -> Window:
    """It also takes in each neighbour whose usual places are not far off, since those are its best.

    One that only a bridge leads to is taken in however far off it is.
    """
    outline = [at for ring in shapes.outlines[province] for at in ring]
    close, wide = _box(outline, AROUND), _box(outline, FARTHEST)
    usual = {name: shapes.places[name].values() for name in shown & shapes.places.keys()}
    bridged = {name for name in usual if name != province and frozenset((name, province)) not in shapes.borders}
    near = [at for name, own in usual.items() if name in bridged or all(map(wide.holds, own)) for at in own]
    spans = []
    for axis, least in enumerate(LEAST):
        boxes, whole = (close, _box(near or outline, BESIDE)), shapes.window[axis + 2]
        first, last = min(box[axis] for box in boxes), max(box[axis] + box[axis + 2] for box in boxes)
        size = min(whole, max(least, last - first))
        spans.append((min(max(0, (first + last - size) // 2), whole - size), size))
    (left, width), (top, height) = spans
    return Window(left, top, width, height)


def _box(points: Sequence[Point], margin: int) -> Window:
    across, down = [round(at.real) for at in points], [round(at.imag) for at in points]
    left, top = min(across) - margin, min(down) - margin
    return Window(left, top, max(across) + margin - left, max(down) + margin - top)


def _brought_in(shapes: Shapes, province: str, window: Window, grid: Sequence[Point]) -> dict[str, Point]:
    """What would be out of sight moves to the nearest good place in sight."""
    is_centre, usual = province in shapes.definition.centres, shapes.places[province]
    half = _half_a_name(window, is_centre)
    places = {key: at for key, at in usual.items() if window.holds(at, half if key == "name" else PIECE + 6)}
    ground = [at for at in grid if shapes.contains(province, at)] if len(places) < len(usual) else []
    overhang = {at: shapes.overhang(province, at, 13) * 2 + shapes.overhang(province, at, 24) for at in ground}
    tags = [at for name, _, at in shapes.coast_tags if name == province]
    for key in sorted(usual.keys() - places.keys(), key=lambda key: (key != "name", key)):
        clear_of = [*tags, *(at for other, at in places.items() if "name" in (key, other))]

        def cost(at: Point, key: str = key, clear_of: list[Point] = clear_of) -> float:
            spots = name_spots(at, is_centre) if key == "name" else [at]
            hidden = sum(not (shapes.contains(province, spot) and window.holds(spot, 12)) for spot in spots)
            covered = sum(max(0, 48 - abs(at - other)) for other in clear_of)
            return 30 * overhang[at] + 20 * covered + abs(at - usual[key]) / 4 + 600 * hidden

        places[key] = min(ground, key=cost, default=usual[key])
    return places


def enlargement(window: Window) -> float:
    """Of the names, so that they can be read in a wide window too."""
    return max(1, round(window.width / 600, 2))


def _half_a_name(window: Window, is_centre: bool) -> float:
    return name_size(is_centre, WIDEST_NAME)[0] / 2 * enlargement(window)


def _grid(window: Window) -> Iterator[Point]:
    left, top, width, height = window
    across, down = (
        range(left + PIECE + 6, left + width - PIECE - 6, 10),
        range(top + PIECE + 6, top + height - PIECE - 8, 10),
    )
    return (complex(x, y) for x, y in product(across, down))


def _named_outside(shapes: Shapes, window: Window) -> list[Point]:
    """In the margin above or below the map, if that is in sight."""
    level = (complex(window.left + window.width / 2, at.imag) for at in shapes.repeats.get(OUTSIDE, ())[:6:3])
    return [at for at in level if window.holds(at, 10)]
