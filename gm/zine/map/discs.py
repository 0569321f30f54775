"""Round patches of the map that are taken."""

from collections import defaultdict
from itertools import product

from gm.zine.map.shapes import Point

_CELL = 24  # pixels


class Discs:
    """Each is filed under every cell in which something of radius `reach` could touch it."""

    def __init__(self, reach: float) -> None:
        self._reach = reach
        self._cells: dict[tuple[float, float], list[tuple[Point, float]]] = defaultdict(list)

    def add(self, at: Point, radius: float) -> None:
        span = radius + self._reach
        across, down = (range(int((mid - span) // _CELL), int((mid + span) // _CELL) + 1) for mid in (at.real, at.imag))
        for cell in product(across, down):
            self._cells[cell].append((at, radius))

    def overlap(self, at: Point, radius: float, ignoring: tuple[Point, ...] = ()) -> float:
        """How far a disc there would reach into these."""
        total = 0.0
        for centre, size in self._cells.get((at.real // _CELL, at.imag // _CELL), ()):
            if (depth := radius + size - abs(at - centre)) > 0 and centre not in ignoring:
                total += depth
        return total
