"""The lines on the map, as runs of points."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from gm.zine.map.shapes import Point


def xy(point: Point) -> str:
    return f"{round(point.real, 1):g} {round(point.imag, 1):g}"


def path(*lines: Iterable[Point]) -> str:
    """SVG path data."""
    return "".join("M" + " ".join(map(xy, line)) for line in lines)


def heading(start: Point, end: Point) -> Point:
    """A step of one pixel."""
    return (end - start) / abs(end - start) if end != start else 1


class Curve:
    def __init__(self, points: Sequence[Point]) -> None:
        self.points = points
        self._distances = list(accumulate((abs(end - start) for start, end in pairwise(points)), initial=0.0))
        self.length = self._distances[-1]

    @classmethod
    def through(cls, *stops: Point, steps: int = 12) -> "Curve":
        """Smooth, and passing through every stop (a Catmull-Rom spline)."""
        padded = [2 * stops[0] - stops[1], *stops, 2 * stops[-1] - stops[-2]]
        points = [
            b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
            for a, b, c, d in zip(padded, padded[1:], padded[2:], padded[3:], strict=False)
            for t in (step / steps for step in range(steps))
        ]
        return cls([*points, stops[-1]])

    @classmethod
    def arc(cls, start: Point, end: Point, bow: float = 0) -> "Curve":
        """Its middle stands to one side by `bow` times its length."""
        steps = max(10, int(abs(end - start) / 14))
        shares = (step / steps for step in range(steps + 1))
        return cls([start + (end - start) * (t + 4j * bow * t * (1 - t)) for t in shares])

    def at(self, distance: float) -> Point:
        index = bisect(self._distances, distance, 1, len(self.points) - 1)
        start, end = self.points[index - 1], self.points[index]
        return start + heading(start, end) * (distance - self._distances[index - 1])

    def along(self, share: float) -> Point:
        return self.at(share * self.length)

    def sampled(self, step: float) -> list[Point]:
        """Points about `step` apart, none of them at an end."""
        count = max(1, round(self.length / step))
        return [self.along((index + 0.5) / count) for index in range(count)]

    def trimmed(self, start: float, end: float) -> "Curve":
        """Shorter by so much at each end, but never down to nothing."""
        scale = min(1, 0.85 * self.length / (start + end)) if start + end else 0
        first, span = start * scale, self.length - (start + end) * scale
        steps = len(self.points) - 1
        return Curve([self.at(first + span * step / steps) for step in range(steps + 1)])

    def zigzag(self) -> "Curve":
        """With strokes that double back, as lightning is drawn."""
        points = [self.points[0]]
        kinks = max(1, min(4, round(self.length / 42)))
        for kink in range(kinks):
            distance = (self.length - 8) * (kink + 0.5) / kinks
            at, ahead = self.at(distance), heading(self.at(distance), self.at(distance + 1))
            points += [at + ahead * (3 + 7j), at - ahead * (3 + 7j)]
        return Curve([*points, self.points[-1]])

    @property
    def d(self) -> str:
        return path(self.points)

    @property
    def start(self) -> str:
        """An SVG transform to the first point, facing away from the line."""
        return _facing(self.points[1], self.points[0])

    @property
    def end(self) -> str:
        return _facing(self.points[-2], self.points[-1])

    @property
    def tip(self) -> str:
        """An SVG transform to the last point, upright."""
        return f"translate({xy(self.points[-1])})"


def _facing(behind: Point, at: Point) -> str:
    ahead = heading(behind, at)
    return f"matrix({ahead.real:.2f} {ahead.imag:.2f} {-ahead.imag:.2f} {ahead.real:.2f} {xy(at)})"
