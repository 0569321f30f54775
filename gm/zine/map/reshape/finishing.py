"""From a mesh to all that drawing needs: lines, places and tones."""

from collections.abc import Mapping, Set

import numpy as np
import shapely
from msgspec.structs import replace

from gm.model.board import Board
from gm.zine.map.reshape.check import FailedCheck, faults, polygons_of
from gm.zine.map.reshape.mesh import Mesh
from gm.zine.map.reshape.outlines import borders_of
from gm.zine.map.reshape.places import places_in, places_outside
from gm.zine.map.shapes import OUTSIDE, RedrawnShapes, Shapes, packed

TONES = 5


def finished_shapes(mesh: Mesh, board: Board, last: RedrawnShapes | None) -> RedrawnShapes:
    """What has not moved since the `last` keeps its places. Raises `FailedCheck`."""
    new, shapes, polygons = _outlined(mesh, board)
    if crossed := {name for name, polygon in polygons.items() if not polygon.is_valid}:
        new, shapes, polygons = _outlined(mesh, board, crossed)
    if fault := next(faults(shapes, polygons, board), ""):
        raise FailedCheck(fault)
    last = last or replace(new, borders=())
    before = Shapes(board.definition, replace(last, borders=(), edge_places={}))
    moved = {name for border in set(new.borders).difference(last.borders) for name in border.split(maxsplit=2)[:2]}
    places, edges, repeats, tags = map(dict, (last.places, last.edge_places, last.repeats, last.coast_tags))
    taken = [at for name, own in before.places.items() if name not in moved for at in own.values()]
    for name in sorted(moved, key=lambda name: (polygons[name].area, name)):
        if name == OUTSIDE:
            found = places_outside(polygons[name], shapes.window.height)
        else:
            near = np.array(taken, complex)
            near = near[shapely.contains_xy(polygons[name].envelope.buffer(40), near.real, near.imag)]
            found = places_in(name, polygons[name], shapes, board, before.places.get(name, {}), near)
            places[name] = {key: packed([at]) for key, at in found.main.items()} | {"spare": packed(found.spare)}
        edges[name], repeats[name] = packed(found.edge), packed(found.repeats)
        tags[name] = {coast: packed(own) for coast, own in found.coast_tags.items()}
        taken += found.main.values()
    return replace(
        new,
        places=dict(sorted(places.items())),
        edge_places=edges,
        repeats=repeats,
        coast_tags=tags,
        tones=_tones(board, last.tones),
    )


def _outlined(
    mesh: Mesh, board: Board, plain: Set[str] = frozenset()
) -> tuple[RedrawnShapes, Shapes, dict[str, shapely.Polygon]]:
    lines = RedrawnShapes("", tuple(borders_of(mesh, plain)), (), (), (), {}, {})
    shapes = Shapes(board.definition, lines)
    return lines, shapes, polygons_of(shapes)


def _tones(board: Board, before: Mapping[str, int]) -> dict[str, int]:
    """Each land differs from the lands that it touches, and each sea from the seas. Few change at a time."""
    tones = dict(before)
    for name in sorted(board.rings, key=lambda name: (len(board.neighbours[name]) * (1 if before else -1), name)):
        alike = (other for other in board.neighbours[name] if (other in board.seas) == (name in board.seas))
        used = {tones[other] for other in alike if other in tones and other not in board.definition.impassable}
        contrast = [min((min(abs(tone - one), 2) for one in used), default=0) for tone in range(TONES)]
        if name not in tones or contrast[tones[name]] < max(contrast):
            tones[name] = contrast.index(max(contrast))
    return tones
