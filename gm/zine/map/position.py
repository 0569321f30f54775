"""Draws what is on the board: provinces, centres and pieces, and the pieces that have just come or gone."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gm.model.events import Captured, Created, Lost
from gm.model.pieces import Piece
from gm.model.value import remark
from gm.model.view import View
from gm.zine.map.curves import Curve, path
from gm.zine.map.shapes import OUTSIDE, PIECE, Point, Shapes
from gm.zine.map.sheet import Figure, Sheet

COAST_TAG = 10  # radius
LOST = 14  # the radius of a piece that has left the board


class Ground(NamedTuple):
    """The provinces as SVG path data."""

    provinces: dict[str, str]
    shores: str
    land_borders: str
    sea_borders: str
    islands: str
    waters: str
    canals: str
    edges: str  # the borders of the outside


@lru_cache(maxsize=4)
def ground(shapes: Shapes) -> Ground:
    seas = shapes.definition.seas

    def borders(wet: int) -> str:
        between = (lines for pair, lines in shapes.borders.items() if len(pair & seas) == wet and OUTSIDE not in pair)
        return path(*(line for lines in between for line in lines))

    provinces = {name: "".join(path(ring) + "z" for ring in shapes.outlines[name]) for name in shapes.places}
    edges = path(*shapes.outlines.get(OUTSIDE, ()))
    if shapes.is_redrawn:
        provinces[OUTSIDE] = f"M0 0H{shapes.window.width}V{shapes.window.height}H0z{edges}"
    scenery = path(*shapes.islands), path(*shapes.waters), path(*shapes.canals)
    return Ground(provinces, borders(1), borders(0), borders(2), *scenery, edges)


def draw_routes(sheet: Sheet, view: View) -> None:
    """A diagram's, but none to a province that has been destroyed."""
    passable = view.state.board.passable
    for route in sorted(sheet.shapes.routes, key=lambda route: (route.is_one_way, route.by)):
        if passable.issuperset(route.ends):
            legend = remark("map_one_way" if route.is_one_way else f"map_{route.by}_route")
            sheet.add_line("route", Curve(route.points), legend, "routes", by=route.by, is_one_way=route.is_one_way)
            for coast, points in zip(route.coasts, (route.points, route.points[::-1]), strict=True):
                if coast:
                    _tag_route(sheet, Curve(points), coast)


def _tag_route(sheet: Sheet, route: Curve, coast: str) -> None:
    """As near its start as there is room."""
    places = [route.at(far) for far in range(8, max(9, int(route.length * 0.6)), 6)]
    sheet.add_figure("lines", "route_tag", sheet.placement.place(places, 5 + 1.6 * len(coast)), coast=coast)
    sheet.add_to_legend(remark("map_coast"), Figure("route_tag", {"coast": coast[:2]}))


def counter(piece: Piece, behind: int = 0) -> Figure:
    """A piece, with so many more of its family behind it."""
    return Figure("counter", {"piece": piece, "behind": behind})


def draw_coast_tags(sheet: Sheet, view: View) -> None:
    for province, coast, at in sheet.shapes.coast_tags:
        if province in view.state.board.passable:
            _tag(sheet, view, province, coast, at)


def keep_borders_in_sight(sheet: Sheet) -> None:
    """A short border that pieces hide is drawn again, over them. What comes later keeps off all short ones."""
    sheet.layers["pieces"] += [Figure("hidden_border", {"curve": line}) for line in sheet.placement.hidden_borders()]
    sheet.placement.reserve_short_borders()


def _tag(sheet: Sheet, view: View, province: str, coast: str, at: Point) -> None:
    """It makes way for a piece along its own shore. A fleet that is on that coast, and in its way, stands for it."""
    shapes, placement, places = sheet.shapes, sheet.placement, [at]
    fleets = (piece for piece in view.state.all_pieces if (piece.province, piece.coast) == (province, coast))
    if any(abs(placement.where(fleet) - at) < 2 * PIECE for fleet in fleets):
        return
    if not placement.is_free(at, COAST_TAG):
        own = {border for one in view.state.board.coasts[province] if one.name == coast for border in one.borders}
        rim = [(to, side[1:] in own) for side, line in shapes.sides.items() if side.province == province for to in line]
        near = sorted((to for to in shapes.edge_places[province] if abs(to - at) < 60), key=lambda to: abs(to - at))
        places += [to for to in near if min(rim, key=lambda point: abs(point[0] - to))[1]]
    sheet.add_figure("notes", "coast_tag", placement.place(places, COAST_TAG), coast=coast)
    sheet.add_to_legend(remark("map_coast"), Figure("coast_tag", {"coast": coast}))


def draw_pieces(sheet: Sheet, view: View) -> None:
    state, shown = view.state, sheet.shapes.places.keys()
    for kind, legend in ("A", "map_army"), ("F", "map_fleet"):
        if any(piece.kind == kind and piece.province in shown for piece in state.all_pieces):
            sheet.add_to_legend(remark(legend), Figure("blank", {"kind": kind}))
    if any(centre in shown and not state.centres.get(centre) for centre in state.board.centres):
        sheet.add_to_legend(remark("map_centre"), Figure("centre", {"owner": None}))
    if capture := next((event for event in view.events if isinstance(event, Captured)), None):
        sheet.add_to_legend(remark("map_captured"), Figure("centre", {"owner": capture.power, "captured": True}))
    built = {event.piece.id for event in view.events if isinstance(event, Created) and event.piece.actual}
    for stack in _stacks([piece for piece in view.state.pieces if piece.province in sheet.shapes.places]):
        _put(sheet, stack, "built" if stack[0].id in built else "")
    for group in view.state.dislodged:
        if group.piece.province in sheet.shapes.places:
            _put(sheet, group.pieces, "dislodged", group.origin)
    for stack in _stacks([event.piece for event in view.events if isinstance(event, Lost)]):
        if not sheet.placement.is_placed(stack[0]):
            at = sheet.placement.place_piece(stack[0], LOST)
            sheet.tether(at, LOST, stack[0].province)
            sheet.add_figure("pieces", "lost", at, remark("map_lost"), piece=stack[0])


def _stacks(pieces: Sequence[Piece]) -> list[list[Piece]]:
    stacks: dict[tuple[int, str], list[Piece]] = {}
    for piece in sorted(pieces, key=lambda piece: piece.seniority):
        stacks.setdefault((piece.family, piece.province), []).append(piece)
    return list(stacks.values())


def _put(sheet: Sheet, stack: Sequence[Piece], halo: str, attacked_from: str = "") -> None:
    at = sheet.placement.place_piece(stack[0], PIECE + 4 * bool(attacked_from), attacked_from)
    figure = counter(stack[0], len(stack) - 1)
    sheet.tether(at, PIECE + 4 if halo else PIECE - 3, stack[0].province)
    if halo:
        sheet.add_figure("pieces", halo, at)
        sheet.add_to_legend(remark(f"map_{halo}"), Figure(halo, {}), Figure("blank", {"kind": "A"}))
    sheet.add_figure("pieces", figure.shape, at, **figure.facts)
