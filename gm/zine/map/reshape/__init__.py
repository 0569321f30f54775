"""Redraws the provinces when their rings change, so that they touch exactly where the board says.

This is the only part of drawing that needs numpy and shapely.
"""

from dataclasses import replace

import numpy as np
import shapely

from gm.model.board import Board
from gm.model.ring_changes import RingChanges, Side
from gm.zine.map.geometry import Geometry, PackedMesh
from gm.zine.map.reshape import cuts
from gm.zine.map.reshape.check import FailedCheck
from gm.zine.map.reshape.finishing import finished_shapes
from gm.zine.map.reshape.islands import brought_together
from gm.zine.map.reshape.mesh import Mesh
from gm.zine.map.reshape.outlines import mesh_of
from gm.zine.map.reshape.relax import Size, relaxed
from gm.zine.map.shapes import OUTSIDE, RedrawnShapes, shapes_of

FIRST = {False: Size(32, 0), True: Size(38, 0)}  # the least before any change, by whether it is a supply centre
LEAST, MOST = Size(41, 9500), Size(52, 30_000)  # what a province asks for once its ring has changed


def first_geometry(key: str) -> Geometry:
    """The printed map, with its smallest provinces and shortest borders enlarged until they are plain to see."""
    board = Board(key=key)
    mesh = mesh_of(shapes_of(board.definition))
    names = [name for name in mesh.provinces if name != OUTSIDE]
    mesh = relaxed(mesh, mesh.at, {name: FIRST[name in board.centres] for name in names}, pull=0.2)
    shapes = [mesh.polygon(name) for name in names]
    radii = shapely.length(shapely.maximum_inscribed_circle(shapes, 1)).tolist()
    sizes = {name: (radius, shape.area) for name, radius, shape in zip(names, radii, shapes, strict=True)}
    return _finished(replace(mesh, anchor=mesh.at), board, sizes, (), None)


def next_geometry(last: Geometry, changes: RingChanges) -> Geometry:
    board = Board(changes.redrawn, key=last.key)
    before = mesh = _unpacked(last.mesh, board)
    joins = [(Side(*one), Side(*other)) for one, other in changes.joins]
    partings = [Side(*side) for side in changes.partings]
    for one, other in joins:
        mesh = cuts.join(brought_together(mesh, one, other), one, other)
    for side in partings:
        mesh = cuts.part(mesh, side)
    shaken = {*last.shaken, *(name for side in partings for name in side)}
    shaken |= {name for pair in joins for side in pair for name in (side.province, side.across)}
    sizes = {name: _wanted(Size(*size), name in shaken) for name, size in last.sizes.items()}
    mesh = relaxed(mesh, mesh.at[~np.isin(mesh.at, before.at)], sizes)
    return _finished(mesh, board, last.sizes, tuple(sorted(shaken)), last.shapes)


def _wanted(first: Size, is_shaken: bool) -> Size:
    if not is_shaken:
        return Size(min(first.radius, LEAST.radius), 0)
    return Size(min(max(0.7 * first.radius, LEAST.radius), MOST.radius), min(max(first.area, LEAST.area), MOST.area))


def _finished(
    mesh: Mesh, board: Board, sizes: dict[str, tuple[float, float]], shaken: tuple[str, ...], last: RedrawnShapes | None
) -> Geometry:
    """The shapes are made from the mesh as it is stored, so that what does not move later is drawn the same."""
    at, anchor = (points.astype("<c8").tobytes() for points in (mesh.at, mesh.anchor))
    packed = PackedMesh(at, anchor, mesh.owners, tuple(mesh.sizes.tolist()), mesh.point.astype("<u4").tobytes())
    try:
        return Geometry(board.key, packed, sizes, shaken, finished_shapes(_unpacked(packed, board), board, last))
    except FailedCheck as fault:
        return Geometry(board.key, packed, sizes, shaken, last, str(fault))


def _unpacked(packed: PackedMesh, board: Board) -> Mesh:
    at, anchor = (np.frombuffer(points, "<c8").astype(complex) for points in (packed.at, packed.anchor))
    point = np.frombuffer(packed.point, "<u4").astype(np.intp)
    return Mesh(at, anchor, packed.owners, np.array(packed.sizes), point, board.seas)
