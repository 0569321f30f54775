"""Opens the cuts in a mesh, in rounds. Only points near a cut are free to move, and those that they come to press."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from gm.zine.map.reshape.anchors import unanchored_near, with_anchors_updated
from gm.zine.map.reshape.forces import TRAVEL, Forces
from gm.zine.map.reshape.gaps import WIDTH, gaps_of
from gm.zine.map.reshape.mesh import Mesh, Numbers, Points, points_of
from gm.zine.map.reshape.spacing import respaced
from gm.zine.map.reshape.zone import Zone

ROUNDS, MOST_ROUNDS = 9, 22  # it goes on past the first number only while some gap is cramped
PATIENCE = 6  # rounds after which a printed line gives way, if it keeps a gap cramped
NEAR, PRESSED = 60, 36  # how far points are freed round a cut, and round a cramped gap
CRAMPED, CRUSHED = 0.7, 0.45  # shares of what is wanted
HAIR = 1.2  # any gap is cramped below this


class Size(NamedTuple):
    """What a province should have."""

    radius: float  # of a circle that fits in it
    area: float


def relaxed(mesh: Mesh, cuts: Points, sizes: Mapping[str, Size], pull: float = 1) -> Mesh:
    """`pull` is how strongly printed lines are drawn back to their anchors."""
    zone = Zone()
    zone.add(cuts, NEAR)
    radii, areas = np.array([sizes.get(name, Size(0, 0)) for name in mesh.provinces]).T
    for number in range(MOST_ROUNDS):
        if number % 5 == 0:
            room_centres = _room_centres(mesh, radii)
        at = np.concatenate([mesh.at, room_centres])
        near = zone.is_within(WIDTH + PRESSED + NEAR, mesh.at) | (number == 0)
        gaps, strain = gaps_of(mesh, near, TRAVEL, room_centres, radii)
        distance = abs(gaps.measured(at)[1])
        least = (np.where(gaps.involve(zone.depth(at) > 0), CRAMPED, CRUSHED) * gaps.wanted - 4).clip(HAIR)
        if number >= ROUNDS and (distance >= least).all():
            break
        if number >= PATIENCE and number % 3 == 0:
            stuck = distance < (least if number > ROUNDS else np.minimum(least, CRUSHED * gaps.wanted))
            mesh = unanchored_near(mesh, at[np.unique(gaps.start[stuck & (gaps.point < len(mesh.at))])])
        if number == ROUNDS:  # the rest has settled, and costs no more time
            zone = Zone()
        zone.add(at[gaps.start[distance < least]], NEAR if number == ROUNDS else PRESSED)
        give = zone.depth(at)
        close = gaps.involve(give > 0) & (distance < np.maximum(gaps.wanted, TRAVEL + 1) + TRAVEL)
        gently = np.minimum(gaps.wanted, distance + 4 + 2 * number)  # a sudden push would crumple a coast
        moved = Forces(mesh, gaps._replace(wanted=gently).only(close), strain, areas, give, pull).applied_to(at)
        at, room_centres = np.split(moved, [len(mesh.at)])
        free = give[: len(at)] > 0
        mesh = respaced(with_anchors_updated(replace(mesh, at=at), free), free)
    return mesh


def _room_centres(mesh: Mesh, radii: Numbers) -> Points:
    """The roomiest place in each province that needs room."""
    room_centres = np.zeros(len(radii), complex)
    shapes = [mesh.polygon(name) for name, radius in zip(mesh.provinces, radii, strict=True) if radius]
    room_centres[radii > 0] = points_of(shapely.maximum_inscribed_circle(shapes, 7))[::2]
    return room_centres
