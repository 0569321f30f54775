"""The distances that make a map easy to read: wide arms, long borders, and room for a name and a piece."""

from typing import NamedTuple

import numpy as np

from gm.zine.map.reshape.mesh import Flags, Indices, Mesh, Numbers, Points, nearest_on

WIDTH, OLD_WIDTH = 35, 28  # of an arm, and the least for one that the printed map has
LENGTH, OLD_LENGTH = 47, 34  # the same for a border
SHORE_LENGTH = 52  # a fleet must fit beside it
BEND, OLD_BEND = 0.58, 0.5  # of the way round a bend or a corner, the share that the way across it must have
WINDING = 0.55  # what a printed line counts for in a way round, since a coast winds
LEAST = 3


class Gaps(NamedTuple):
    """Points, each to be kept at a distance from the straight line between two others."""

    point: Indices
    start: Indices
    end: Indices
    wanted: Numbers

    def measured(self, at: Points) -> tuple[Numbers, Points]:
        return nearest_on(at[self.start], at[self.end], at[self.point])

    def only(self, chosen: Flags | Indices) -> "Gaps":
        return Gaps(self.point[chosen], self.start[chosen], self.end[chosen], self.wanted[chosen])

    def involve(self, points: Flags) -> Flags:
        return points[self.point] | points[self.start] | points[self.end]


def gaps_of(mesh: Mesh, near: Flags, slack: float, room_centres: Points, radii: Numbers) -> tuple[Gaps, Numbers]:
    """The gaps at the `near` points that are too small or within `slack` of it, and the strain in each step.

    A province's borders keep away from its room centre. Those are numbered after the mesh's points.
    """
    widths, strain = _widths(mesh, near, slack)
    kinds = widths, _lengths(mesh), _rooms(mesh, near, room_centres, radii)
    return Gaps._make(map(np.concatenate, zip(*kinds, strict=True))), strain


def _widths(mesh: Mesh, near: Flags, slack: float) -> tuple[Gaps, Numbers]:
    """A point can only run into a line of one of its own provinces."""
    starts, lengths = mesh.at[mesh.point], mesh.lengths
    middles, chosen = (starts + mesh.at[mesh.next_point]) / 2, np.flatnonzero(near[mesh.point])
    close = _close_pairs(mesh.province[chosen], starts[chosen], middles[chosen], WIDTH + slack)
    one, other = (chosen[found] for found in close)
    way = _way_round(mesh, lengths, one, other)
    is_straight = (way > 20) & (abs(starts[one] - middles[other]) > 0.93 * (way + lengths[other] / 2))
    kept = (one != other) & (one != mesh.next_step[other]) & ~is_straight
    one, other = one[kept], other[kept]
    way = _way_round(mesh, lengths * np.where(mesh.is_printed, WINDING, 1), one, other)
    way[_are_on_borders_apart(mesh, one, other)] = np.inf
    gaps = Gaps(mesh.point[one], mesh.point[other], mesh.next_point[other], np.minimum(WIDTH, BEND * way))
    printed = np.maximum(abs(gaps.measured(mesh.anchor)[1]), np.minimum(OLD_WIDTH, OLD_BEND * way))
    wanted = np.fmin(gaps.wanted, printed).clip(LEAST)
    lack = wanted - abs(gaps.measured(mesh.at)[1])
    bends = (lack > 0) & (BEND * way < 1.5 * WIDTH) & (wanted > LEAST)
    return gaps._replace(wanted=wanted), _strain(mesh, one[bends], other[bends], BEND * lack[bends].clip(max=8))


def _strain(mesh: Mesh, one: Indices, other: Indices, amount: Numbers) -> Numbers:
    """Adds each amount to the steps between two. A tight bend must also shorten, or it would grow into a spike."""
    start, size = mesh.starts[mesh.ring[one]], mesh.sizes[mesh.ring[one]]
    is_ahead = (other - one) % size <= size // 2
    first, last = np.where(is_ahead, one, mesh.next_step[other]), np.where(is_ahead, other, one)
    wraps = amount * (last < first)
    changes = np.bincount(
        np.concatenate([first, last, start, start + size]),
        np.concatenate([amount, -amount, wraps, -wraps]),
        len(mesh.point) + 1,
    )
    strain = np.cumsum(changes)[:-1].clip(0)
    both_sides: Numbers = strain + strain[mesh.twin]
    return both_sides


def _are_on_borders_apart(mesh: Mesh, one: Indices, other: Indices) -> Flags:
    """Whether two steps of a ring are on borders that do not meet."""
    is_first = mesh.is_corner[mesh.point]
    border, borders = np.cumsum(is_first), np.bincount(mesh.ring, is_first).astype(np.intp)[mesh.ring[one]]
    ahead = (border[other] - border[one]) % np.maximum(borders, 1)
    found: Flags = (borders > 3) & (ahead >= 2 - is_first[one]) & (ahead <= borders - 2)
    return found


def _way_round(mesh: Mesh, lengths: Numbers, one: Indices, other: Indices) -> Numbers:
    """From where one step starts to the nearer end of another, along their ring."""
    so_far = np.cumsum(lengths) - lengths
    ahead, whole = so_far[other] - so_far[one], np.bincount(mesh.ring, lengths)[mesh.ring[one]]
    ahead += whole * (ahead < 0)
    return np.where(mesh.ring[one] == mesh.ring[other], np.minimum(ahead, whole - ahead - lengths[other]), np.inf)


def _lengths(mesh: Mesh) -> Gaps:
    corners = np.flatnonzero(mesh.is_corner[mesh.point])
    ring = mesh.ring[corners]
    following = np.where(np.roll(ring, -1) == ring, np.roll(corners, -1), corners[np.searchsorted(ring, ring)])
    first, last = mesh.point[corners], mesh.point[following]
    is_sea = np.array([name in mesh.seas for name in mesh.provinces])[mesh.province]
    wanted = np.where(is_sea[corners] != is_sea[mesh.twin[corners]], SHORE_LENGTH, LENGTH)
    return Gaps(first, last, last, np.fmin(wanted, np.maximum(abs(mesh.anchor[first] - mesh.anchor[last]), OLD_LENGTH)))


def _rooms(mesh: Mesh, near: Flags, room_centres: Points, radii: Numbers) -> Gaps:
    """A room is not round, or a province with few neighbours would become a disc."""
    steps = np.flatnonzero(near[mesh.point] & (radii[mesh.province] > 0))
    province, start, end = mesh.province[steps], mesh.point[steps], mesh.next_point[steps]
    angle = np.angle((mesh.at[start] + mesh.at[end]) / 2 - room_centres[province])
    uneven = 1.1 + 0.11 * np.cos(2 * angle + np.sin(province * 2.4) * 2) + 0.06 * np.cos(3 * angle + province)
    return Gaps(len(mesh.at) + province, start, end, radii[province] * np.where(mesh.is_printed[steps], 1, uneven))


def _close_pairs(group: Indices, points: Points, others: Points, reach: float) -> tuple[Indices, Indices]:
    """Each point with every one of the others that is in its group and within reach."""
    cells = 1024

    def cell(at: Points) -> Indices:
        across, down = ((part // reach).astype(np.intp) + cells // 2 for part in (at.real, at.imag))
        return (group * cells + across) * cells + down

    order = np.argsort(cell(others), kind="stable")
    filed, columns = cell(others)[order], (cell(points)[:, None] + cells * np.arange(-1, 2)).ravel()
    first = np.searchsorted(filed, columns - 1)
    counts = np.searchsorted(filed, columns + 2) - first
    one = np.repeat(np.arange(len(columns)) // 3, counts)
    other = order[np.arange(len(one)) + np.repeat(first - np.cumsum(counts) + counts, counts)]
    close = abs(points[one] - others[other]) < reach
    return one[close], other[close]
