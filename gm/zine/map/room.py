"""Keeps things on the map out of each other's way."""

from collections.abc import Iterable, Sequence

from gm.model.atlas import CENTRES
from gm.model.pieces import Piece
from gm.zine.map.curves import Curve, heading
from gm.zine.map.shapes import HEIGHT, PIECE, WIDTH, Point, contains, name_size, shapes

CROSS = 7  # the radius of the cross that ends a line which failed
FOOT = 6  # the radius of the foot of a bridge or a tether
BOWS = (0, 0.1, -0.1, 0.2, -0.2, 0.32, -0.32, 0.45, -0.45)


def home(province: str, kind: str = "A", coast: str = "") -> Point:
    """The place kept for a piece. A fleet on a coast that the printed map lacks lies where an army would stand."""
    places = shapes().places[province]
    return places.get(kind + coast, places["A"])


class Room:
    """Everything on the map is taken to be one or more discs."""

    def __init__(self) -> None:
        self._discs: list[tuple[Point, float]] = []
        self._pieces: dict[tuple[int, str], Point] = {}
        self._lines: list[Point] = []
        for province, places in shapes().places.items():
            width, height = name_size(province in CENTRES)
            reach = (width - height) / 2
            self._discs += [(places["name"] + side * reach, height / 2) for side in (-1, 0, 1)]

    def _crowding(self, at: Point, radius: float) -> float:
        """How far a disc there would reach into what is already on the map."""
        return sum(radius + size - gap for centre, size in self._discs if (gap := abs(at - centre)) < radius + size)

    def place(self, places: Sequence[Point], radius: float) -> Point:
        """Takes the first of the places that is free or, if none is, the least crowded."""
        free = (at for at in places if not self._crowding(at, radius))
        best = next(free, None) or min(places, key=lambda at: self._crowding(at, radius))
        self._discs.append((best, radius))
        return best

    def foothold(self, province: str, near: Point) -> Point:
        """Takes a small place just inside the province's border."""
        return self.place(sorted(shapes().footings[province], key=lambda at: abs(at - near)), FOOT)

    def keep_off(self, line: Sequence[Point]) -> None:
        """Later lines may cross this one, but would rather not run along it."""
        self._lines += line

    def seat(self, piece: Piece, radius: float = PIECE, shunning: str = "") -> Point:
        """Gives a place to a piece and to the rest of its family there, if need be on the side away from a province."""
        own, spare = home(piece.province, piece.kind, piece.coast), shapes().spare[piece.province]
        if shunning in shapes().places:
            ahead = heading(self.middle(piece.province), home(shunning))
            spare = sorted(spare, key=lambda at: (heading(self.middle(piece.province), at) / ahead).real > 0.5)
        at = self.place([own, *spare], radius)
        self._discs[-1] = at, radius + 4
        return self._pieces.setdefault((piece.family, piece.province), at)

    def is_seated(self, piece: Piece) -> bool:
        return (piece.family, piece.province) in self._pieces

    def where(self, piece: Piece) -> Point:
        """Where the piece is drawn or, if it has left that province, where it would be."""
        return self._pieces.get((piece.family, piece.province)) or home(piece.province, piece.kind, piece.coast)

    def middle(self, province: str) -> Point:
        """Where a line to or from the province ends: at its piece, if it has one."""
        return next((at for (_, held), at in self._pieces.items() if held == province), home(province))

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
        middle, span = (start + end) / 2, abs(end - start)
        discs = [
            (at, size) for at, size in self._discs if abs(at - middle) < span * 0.6 + size and at not in (start, end)
        ]
        discs += [(at, 2) for at in self._lines if abs(at - middle) < span / 2]
        gates = [at for line in shapes().borders.get(frozenset(within), ()) for at in Curve(line).sampled(10)]
        options = [Curve.arc(start, end, bow) for bow in bows]
        if gates:
            gates.sort(key=lambda at: abs(at - start) + abs(at - end))
            roomy = [gate for gate in gates[:12:4] if min(abs(gate - start), abs(gate - end)) > 2 * PIECE]
            options += [Curve.through(start, gate, end, steps=max(5, int(span / 28))) for gate in roomy]

        def cost(curve: Curve) -> float:
            points = curve.points[1:-1]
            head = [curve.at(curve.length - PIECE - back) for back in (4, 12, 20)]
            crossed = _overlap(points, discs) * curve.length / len(points) / 8 + 2 * _overlap(head, discs)
            astray = sum(not any(contains(province, at) for province in within) for at in points) if gates else 0
            outside = sum(not (0 < at.real < WIDTH and 0 < at.imag < HEIGHT) for at in points)
            return crossed + curve.length + 2.5 * astray * curve.length / len(points) + 99 * outside

        best = min(options, key=cost)
        self.keep_off(best.points[3:-3])
        return best


def _overlap(points: Iterable[Point], discs: Sequence[tuple[Point, float]]) -> float:
    return sum(size + 5 - gap for at in points for centre, size in discs if (gap := abs(at - centre)) < size + 5)
