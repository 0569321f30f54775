"""A province's ground, sampled on a grid."""

from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from gm.zine.map.reshape.mesh import Flags, Numbers, Points, points_of

BEYOND = -5  # the depth that counts for any place outside


class Grid:
    """`places` are the grid's points inside the province, and `depths` their distances from its border."""

    def __init__(self, shape: BaseGeometry, step: float) -> None:
        west, north, east, south = shape.bounds
        self.step, self._origin = step, complex(west // step - 1, north // step - 1) * step
        across, down = np.mgrid[: int((east - west) / step) + 4, : int((south - north) / step) + 4]
        grid = self._origin + step * (across + 1j * down)
        self._inside = shapely.contains_xy(shape, grid.real, grid.imag)
        self.places: Points = grid[self._inside]
        self.depths = distances(self.places, points_of(shape.boundary.segmentize(max(7, step))))
        self._depths = np.full(grid.shape, float(BEYOND))
        self._depths[self._inside] = self.depths

    def depth(self, at: Points) -> Numbers:
        cell = (at - self._origin) / self.step
        across, down = (np.rint(part).astype(np.intp) for part in (cell.real, cell.imag))
        found: Numbers = self._depths.take(np.ravel_multi_index((across, down), self._depths.shape, mode="clip"))
        return found

    @cached_property
    def is_midway(self) -> Flags:
        """Whether each place lies half way between two borders."""
        offsets = self.step * np.array([1, 1j, 1 + 1j, 1 - 1j])
        sides = np.maximum(*(self.depth(self.places[:, None] + sign * offsets) for sign in (1, -1)))
        found: Flags = (sides < self.depths[:, None]).sum(axis=1) >= 2
        return found


def distances(places: Points, others: Points) -> Numbers:
    """From each place to the nearest of the others."""
    if not len(others):
        return np.full(len(places), np.inf)
    x, y, other_x, other_y = (part.astype(np.float32) for at in (places, others) for part in (at.real, at.imag))
    across, down = other_x[:, None] - x, other_y[:, None] - y
    across *= across
    across += np.square(down, out=down)
    nearest: Numbers = np.sqrt(across.min(axis=0), dtype=float)
    return nearest
