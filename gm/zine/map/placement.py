"""Keeps things on the map out of each other's way."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from math import inf

from gm.model.pieces import Piece
from gm.zine.map.curves import Curve, heading
from gm.zine.map.discs import Discs
from gm.zine.map.lanes import lane
from gm.zine.map.shapes import PIECE, Point, Shapes, name_size, name_spots

CROSS = 7  # the radius of the cross that ends a line which failed
FOOT = 6  # the radius of the foot of a bridge or a tether
CLEARANCE = 5  # the gap that a line tries to keep from everything else
SHORT_BORDER = 60
SEEN = 22  # so much of a border must be clear of pieces for it to be seen
LEADER = 14  # the least that is seen of a tether
SQUEEZE = 4  # how far a piece may reach over other things before it gives up its usual place
BOWS = (0, 0.1, -0.1, 0.2, -0.2, 0.32, -0.32, 0.45, -0.45)
_SHIFTS = sorted((complex(*step) for step in product(range(-40, 41, 5), repeat=2)), key=abs)
_CORNERS = (-1 - 1j, 1 + 1j, 1 - 1j, -1 + 1j, -1j, 1j, -1, 1)  # of a box, and the middles of its sides


class Placement:
    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self._things, self._lines = Discs(reach=PIECE + 6), Discs(reach=CLEARANCE)
        self._pieces: dict[tuple[int, str], Point] = {}
        for province, places in shapes.places.items():
            is_centre = province in shapes.definition.centres
            for at in name_spots(places["name"], is_centre):
                self._things.add(at, name_size(is_centre)[1] / 2)

    def is_free(self, at: Point, radius: float) -> bool:
        return not self._things.overlap(at, radius)

    def reserve_short_borders(self) -> None:
        """A cross or a token could hide the whole of one."""
        for at in (at for line in self._short_borders for at in line.sampled(12)):
            self._things.add(at, 3)

    def hidden_borders(self) -> Iterator[Curve]:
        """The part that lies under things, of each border that has too little left to be seen."""
        for line in self._short_borders:
            samples = line.sampled(4)
            under = [at for at in samples if not self.is_free(at, 2)]
            if len(under) > 1 and line.length - 4 * len(under) < SEEN:
                yield Curve(samples[samples.index(under[0]) : samples.index(under[-1]) + 1])

    @cached_property
    def _short_borders(self) -> list[Curve]:
        lines = (Curve(line) for lines in self.shapes.borders.values() for line in lines if len(line) < 30)
        return [line for line in lines if line.length < SHORT_BORDER]

    def place_name(
        self, province: str, near: Point, reach: float, sizes: Sequence[float], is_centre: bool = False
    ) -> tuple[Point, float] | None:
        """Reserves room for a name, within reach and wholly in its province, in the first of the sizes that fits."""
        is_reserved = near == self.shapes.places.get(province, {}).get("name")
        own = tuple(name_spots(near, is_centre)) if is_reserved else ()
        places = [near + shift for shift in _SHIFTS if abs(shift) <= reach]
        for size in sizes:
            width, height = name_size(is_centre, size)
            box = [complex(width * way.real, height * way.imag) / 2 for way in _CORNERS]
            for at in (at for at in places if all(self.shapes.contains(province, at + corner) for corner in box)):
                spots = name_spots(at, is_centre, size)
                if not any(self._things.overlap(spot, height / 2, own) for spot in spots):
                    for spot in spots:
                        self._things.add(spot, height / 2)
                    return at, size
        return None

    def place(self, places: Sequence[Point], radius: float, margin: float = 0) -> Point:
        """Reserves the first of the places that is free or, if none is, the least crowded."""
        free = (at for at in places if not self._things.overlap(at, radius))
        best = next(free, None) or min(places, key=lambda at: self._things.overlap(at, radius))
        self._things.add(best, radius + margin)
        return best

    def place_inside_border(self, province: str, near: Point) -> Point:
        """Reserves a small place just inside the province's border."""
        return self.place(sorted(self.shapes.edge_places[province], key=lambda at: abs(at - near)), FOOT)

    def tether(self, start: Point, radius: float, province: str) -> Curve:
        """From the rim of something to a free place in the province, by a way that is long enough to see."""

        def cost(end: Point) -> float:
            crossed = sum(self._things.overlap(at, 2, (start,)) for at in Curve([start, end]).sampled(8))
            is_unclear = abs(end - start) < radius + LEADER or not self.shapes.contains(province, end)
            cramped = 4 * self._things.overlap(end, FOOT) + 12 * self.shapes.overhang(province, end, FOOT + 1)
            return 999 * is_unclear + abs(end - start) + crossed + cramped

        near = sorted(self.shapes.edge_places[province], key=lambda at: abs(abs(at - start) - radius - LEADER))
        end = self.place([min(near[:40], key=cost)], FOOT)
        return Curve([start + radius * heading(start, end), end])

    def keep_off(self, line: Sequence[Point]) -> None:
        """Later lines may cross this one, but avoid running along it."""
        for at in line:
            self._lines.add(at, 2)

    def place_piece(self, piece: Piece, radius: float = PIECE, away_from: str = "") -> Point:
        """Gives a place to a piece and to the rest of its family there, if need be on the side away from a province."""
        province, own = piece.province, self.shapes.usual_place(piece.province, piece.kind, piece.coast)
        places = [own] if self.is_free(own, radius - SQUEEZE) else self._spare_places(province, own, away_from)
        at = self.place(places, radius, margin=4)
        return self._pieces.setdefault((piece.family, piece.province), at)

    def _spare_places(self, province: str, own: Point, away_from: str) -> list[Point]:
        """Those in the province come first, and a fleet keeps near its coast."""
        spare, middle = self.shapes.spare[province], self.middle(province)
        if own != self.shapes.usual_place(province):
            spare = sorted(spare, key=lambda at: abs(at - own))
        if away_from in self.shapes.places:
            ahead = heading(middle, self.shapes.usual_place(away_from))
            spare = sorted(spare, key=lambda at: (heading(middle, at) / ahead).real > 0.5)
        return sorted(spare, key=lambda at: abs(at - own) > 4 * PIECE or not self.shapes.plainly_holds(province, at))

    def is_placed(self, piece: Piece) -> bool:
        return (piece.family, piece.province) in self._pieces

    def where(self, piece: Piece) -> Point:
        """Where the piece is drawn or, if it has left that province, where it would be."""
        usual = self.shapes.usual_place(piece.province, piece.kind, piece.coast)
        return self._pieces.get((piece.family, piece.province), usual)

    def middle(self, province: str) -> Point:
        """Where a line to or from the province ends: at its piece, if it has one."""
        return next(
            (at for (_, held), at in self._pieces.items() if held == province), self.shapes.usual_place(province)
        )

    def clear_ends(self, curve: Curve, extra: float = 0) -> Curve:
        """Stops short of any piece at either end, and by `extra` more at the far one."""
        first, last = ((PIECE + 2) * (curve.points[end] in self._pieces.values()) for end in (0, -1))
        return curve.trimmed(first, last + extra)

    def short_of(self, curve: Curve, extra: float) -> Curve:
        """Ends where there is room for a cross, as near its goal as that allows."""
        curve = self.clear_ends(curve, extra)
        ends = {curve.at(curve.length - back): back for back in range(0, int(curve.length / 2) + 1, 4)}
        return curve.trimmed(0, ends[self.place(list(ends), CROSS)])

    def route(self, start: Point, end: Point, within: Sequence[str] = (), bows: Iterable[float] = BOWS) -> Curve:
        """The line that crosses the fewest names and pieces, and keeps best `within` two provinces."""
        options = [Curve.arc(start, end, bow) for bow in bows]
        border = self.shapes.borders.get(frozenset(within), ())
        border_points = [at for line in border for at in Curve(line).sampled(10)]
        for through in sorted(border_points, key=lambda at: abs(at - start) + abs(at - end))[:12:4]:
            if min(abs(through - start), abs(through - end)) > 2 * PIECE:
                options.append(Curve.through(start, through, end, steps=max(5, int(abs(end - start) / 28))))
        best, least = options[0], inf
        for curve in options:
            if curve.length < least and (cost := self._cost(curve, within if border_points else ())) < least:
                best, least = curve, cost
        if self.shapes.is_redrawn and border and self._astray(best.sampled(10), within) > 1:
            best = lane(self.shapes, start, end, within) or best
        self.keep_off(best.points[3:-3])
        return best

    def _astray(self, points: Sequence[Point], within: Sequence[str]) -> int:
        return sum(not any(self.shapes.contains(one, at) for one in within) for at in points)

    def _cost(self, curve: Curve, within: Sequence[str]) -> float:
        """Its length, and more for what it crosses. Its head counts most, since it must be seen."""
        first, *points, last = curve.points

        def crossed(at: Point) -> float:
            return self._things.overlap(at, CLEARANCE, (first, last)) + self._lines.overlap(at, CLEARANCE)

        head = sum(crossed(curve.at(curve.length - PIECE - back)) for back in (4, 12, 20))
        astray = self._astray(points, within) if within else 0
        outside = sum(not self.shapes.window.holds(at) for at in points)
        crossing = (sum(map(crossed, points)) / 8 + 2.5 * astray) / len(points)
        return curve.length * (1 + crossing) + 2 * head + 99 * outside
