"""Where things stand on a board's picture: its borders, and the places that are kept for names and pieces."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from copy import copy
from functools import cache, cached_property
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple

from gm.errors import GmError
from gm.model.definition import BoardDefinition, PackedShapes
from gm.model.ring_changes import Side

OUTSIDE = "OUT"  # the province beyond the edge of the map
WIDTH, HEIGHT = 1200, 1120
SCALE, TITLE = 0.9, 60  # of the PNG, three pixels to each of a 360-pixel phone's; and the height of its title bar
MOST_PIXELS = 6_000_000
MARGIN = 28  # above and below a redrawn map, where the outside is seen
GRID = 2  # stored units to a pixel
PIECE = 18  # a piece's radius
_ROW = 5  # pixels
_COMPASS = [complex(0.707 * (1 + 1j)) ** eighth for eighth in range(8)]

Point = complex
"""Across and down, so that sums, lengths and turns are plain arithmetic."""


class Window(NamedTuple):
    """The part of the sheet that is shown."""

    left: int
    top: int
    width: int
    height: int

    def holds(self, at: Point, margin: float = 0) -> bool:
        return margin < at.real - self.left < self.width - margin and margin < at.imag - self.top < self.height - margin


class Route(NamedTuple):
    """In a diagram, the line from the rim of one province to the rim of a neighbour."""

    ends: tuple[str, str]
    by: str  # "army" or "fleet"
    points: Sequence[Point]
    is_one_way: bool
    coasts: tuple[str, ...]  # the named ones at its first point and at its last, such as "NC" or "NC/SC"


class RedrawnShapes(PackedShapes, frozen=True):
    """The shapes of a board whose borders can move. They show each border as it is, and the outside too."""

    repeats: Mapping[str, str] = {}  # more places for a province's name
    coast_tags: Mapping[str, Mapping[str, str]] = {}  # places on each named or numbered coast
    tones: Mapping[str, int] = {}  # neighbours differ, so that an arm can be followed by eye


class Shapes:
    """All that drawing knows of a board's geometry."""

    def __init__(self, definition: BoardDefinition, packed: PackedShapes) -> None:
        self.definition = definition
        self.borders: dict[frozenset[str], list[list[Point]]] = {}  # two provinces can share more than one stretch
        stretches: dict[str, dict[Point, tuple[str, list[Point]]]] = defaultdict(dict)
        for border in packed.borders:
            left, right, steps = border.split(maxsplit=2)
            line = unpacked(steps)
            self.borders.setdefault(frozenset((left, right)), []).append(line)
            stretches[right][line[0]], stretches[left][line[-1]] = (left, line), (right, line[::-1])
        self.sides: dict[Side, list[Point]] = {}  # each runs clockwise round its province
        self.outlines: dict[str, list[list[Point]]] = {name: [] for name in stretches}  # one for each ring
        for name, own in stretches.items():
            for ring in _rings(own):
                for index, (across, line) in enumerate(ring):
                    self.sides[Side(name, ring[index - 1][0], across, ring[(index + 1) % len(ring)][0])] = line
                self.outlines[name].append([*(at for _, line in ring for at in line[:-1]), ring[-1][1][-1]])
        self.islands = list(map(unpacked, packed.islands))
        self.waters = list(map(unpacked, packed.waters))  # straits: drawn as water, though they belong to the land
        self.canals = list(map(unpacked, packed.canals))
        self.places = {  # "name", "A", and on a shore "F" or "F" and the name of each coast
            name: {key: unpacked(at)[0] for key, at in places.items() if key not in ("spare", "alone")}
            for name, places in packed.places.items()
        }
        self._alone = {name: unpacked(own["alone"])[0] for name, own in packed.places.items() if "alone" in own}
        self.spare = {name: unpacked(places["spare"]) for name, places in packed.places.items()}  # the best first
        self.edge_places = {name: unpacked(steps) for name, steps in packed.edge_places.items()}  # just inside it
        self._crossings = cache(lambda province: _crossings(self.outlines[province]))
        self.is_redrawn = self.is_diagram = False
        self.window = Window(0, 0, WIDTH, HEIGHT)
        self.repeats: dict[str, list[Point]] = {}
        self.coast_tags: list[tuple[str, str, Point]] = []  # a province, its coast, and where that is marked
        self.tones: Mapping[str, int] = {}
        self.routes: list[Route] = []
        if isinstance(packed, RedrawnShapes):
            self.is_redrawn, self.tones = True, packed.tones
            lowest = max((at.imag for ring in self.outlines.get(OUTSIDE, ()) for at in ring), default=0)
            self.window = Window(0, 0, WIDTH, ceil(lowest) + MARGIN)
            self.repeats = {name: unpacked(steps) for name, steps in packed.repeats.items()}
            self.coast_tags = [
                (name, coast, at)
                for name, coasts in packed.coast_tags.items()
                for coast, steps in coasts.items()
                for at in unpacked(steps)
            ]
        self.size = self.window[2:]  # of the whole sheet

    @cached_property
    def pixels(self) -> int:
        """The width of the PNG. A large diagram gets more, so that its names can be read when it is zoomed."""
        width, height = self.size
        return round(max(WIDTH * SCALE, width * min(0.65, (MOST_PIXELS / (width * height)) ** 0.5)))

    def with_room_only_in(self, provinces: Set[str]) -> "Shapes":
        """Elsewhere a name need leave no room for a piece, and may take a better place."""
        centred = copy(self)
        better = {name: self.places[name] | {"name": at} for name, at in self._alone.items() if name not in provinces}
        centred.places = self.places | better
        return centred

    def usual_place(self, province: str, kind: str = "A", coast: str = "") -> Point:
        """The place kept for a piece. A fleet on a coast that the picture lacks lies where an army would stand."""
        places = self.places[province]
        return places.get(kind + coast, places["A"])

    def contains(self, province: str, at: Point) -> bool:
        """True to within a few pixels."""
        crossings = bisect(self._crossings(province).get(round(at.imag / _ROW), ()), at.real)
        if province == OUTSIDE and self.is_redrawn:  # its outline goes round all the others
            return self.window.holds(at) and not crossings % 2
        return bool(crossings % 2)

    def overhang(self, province: str, at: Point, reach: float) -> int:
        """In how many of eight directions something there would reach out of the province."""
        return sum(not self.contains(province, at + reach * way) for way in _COMPASS)

    def plainly_holds(self, province: str, at: Point) -> bool:
        """Whether a reader would take something there to be in the province."""
        return self.contains(province, at) and self.overhang(province, at, 8) <= 2


@cache
def shapes_of(definition: BoardDefinition) -> Shapes:
    """As the board is printed."""
    if not definition.shapes:
        raise GmError(f"the board {definition.key} has no shapes")
    return Shapes(definition, definition.shapes)


def name_size(is_centre: bool, size: float = 1) -> tuple[float, float]:
    """The room for a province's name, and for a supply centre's mark beside it. A printed name has size 1."""
    return (38 * size + 22, max(20 * size, 22)) if is_centre else (38 * size, 20 * size)


def name_spots(at: Point, is_centre: bool, size: float = 1) -> list[Point]:
    """The middles of three circles, as high as a name, that cover it."""
    width, height = name_size(is_centre, size)
    return [at + side * (width - height) / 2 for side in (-1, 0, 1)]


def packed(points: Iterable[Point]) -> str:
    """Each point as its step from the last, in whole grid units."""
    whole = [(0, 0), *((round(at.real * GRID), round(at.imag * GRID)) for at in points)]
    return " ".join(f"{b[0] - a[0]} {b[1] - a[1]}" for a, b in pairwise(whole))


def unpacked(steps: str) -> list[Point]:
    numbers = [int(number) / GRID for number in steps.split()]
    return list(accumulate(map(complex, numbers[::2], numbers[1::2])))


def _rings(stretches: dict[Point, tuple[str, list[Point]]]) -> Iterator[list[tuple[str, list[Point]]]]:
    """Joins up a province's borders, which are filed by where they start."""
    while stretches:
        ring = [stretches.pop(next(iter(stretches)))]
        while ring[-1][1][-1] in stretches:
            ring.append(stretches.pop(ring[-1][1][-1]))
        yield ring


def _crossings(rings: list[list[Point]]) -> dict[int, list[float]]:
    """Where the outline crosses each row, from left to right."""
    rows = defaultdict(list)
    for start, end in (step for ring in rings for step in pairwise(ring)):
        for row in range(*sorted((ceil(start.imag / _ROW), ceil(end.imag / _ROW)))):
            rows[row].append(start.real + (end - start).real * (row * _ROW - start.imag) / (end - start).imag)
    return {row: sorted(found) for row, found in rows.items()}
