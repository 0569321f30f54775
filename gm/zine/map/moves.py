"""Draws what the pieces did: moves, convoys, supports and retreats."""

from collections.abc import Sequence
from itertools import pairwise

from gm.judge.routes import routes
from gm.model.events import Bounced, Convoyed, Event, Moved, Retreated, Stranded, SupportCut, Supported, Unmatched
from gm.model.pieces import NEUTRAL, Piece
from gm.model.value import remark
from gm.model.view import View
from gm.zine.map.curves import Curve
from gm.zine.map.shapes import Point
from gm.zine.map.sheet import SAMPLE, Figure, Sheet

JOIN = 5  # the radius of the ring that ends a support
HEAD = 9  # how far an arrow's head reaches past its line


def draw_moves(sheet: Sheet, view: View) -> None:
    """A move that ends somewhere the reader is not told of has no arrow."""
    events = [event for event in view.events if _is_on_the_map(sheet, event)]
    convoys = [event for event in events if isinstance(event, Convoyed)]
    for convoy in convoys:
        sheet.add_figure("lines", "convoy", sheet.placement.where(convoy.piece))
        sheet.add_to_legend(remark("map_convoy"), Figure("convoy", {}, "0 -4"), Figure("blank", {"kind": "F"}, "0 -4"))
    courses: dict[tuple[str, str], Curve] = {}
    for event in events:
        if isinstance(event, Moved | Bounced | Stranded) and not event.leader:
            courses[event.piece.province, event.to] = _move(sheet, event, _carriers(view, event, convoys))
    for event in events:
        if isinstance(event, Supported | SupportCut):
            course = courses.get((event.helped.province, event.to))
            _support(sheet, event.piece, _end_of_support(sheet, event, course), isinstance(event, SupportCut))
        elif isinstance(event, Unmatched):
            _support(sheet, event.piece, sheet.placement.middle(event.to or event.origin), failed=True)
        elif isinstance(event, Retreated):
            course = _course(sheet, event.piece, sheet.placement.where(event.piece.at(event.to, event.coast)), event.to)
            sheet.add_line(
                "retreat", sheet.placement.clear_ends(course, HEAD), remark("map_retreat"), power=event.piece.power
            )


def _is_on_the_map(sheet: Sheet, event: Event) -> bool:
    named = (getattr(event, field, "") for field in ("origin", "to"))
    return all(province in sheet.shapes.places for province in named if province)


def _carriers(view: View, move: Moved | Bounced | Stranded, convoys: Sequence[Convoyed]) -> list[Piece]:
    """The fleets along the shortest of the routes that were ordered for the move."""
    if not isinstance(move, Stranded) and not move.convoyed:
        return []
    origin = move.piece.province
    fleets = {one.piece.province: one.piece for one in convoys if (one.army.province, one.to) == (origin, move.to)}
    return [fleets[sea] for sea in min(routes(view.before.board, origin, move.to, fleets.keys()), key=len, default=())]


def _course(sheet: Sheet, piece: Piece, end: Point, to: str, fleets: Sequence[Piece] = ()) -> Curve:
    start = sheet.placement.where(piece)
    if fleets and sheet.shapes.is_redrawn:  # a straight line would cross provinces that the army does not
        stops = [(start, piece.province), *((sheet.placement.where(one), one.province) for one in fleets), (end, to)]
        legs = (sheet.placement.route(one[0], other[0], (one[1], other[1])) for one, other in pairwise(stops))
        return Curve([start, *(at for leg in legs for at in leg.points[1:])])
    if fleets:
        return Curve.through(start, *map(sheet.placement.where, fleets), end)
    return sheet.placement.route(start, end, (piece.province, to))


def _move(sheet: Sheet, event: Moved | Bounced | Stranded, fleets: Sequence[Piece]) -> Curve:
    piece, placement = event.piece, sheet.placement
    if isinstance(event, Moved):
        course = _course(sheet, piece, placement.where(piece.at(event.to, event.coast)), event.to, fleets)
        course = placement.clear_ends(course, HEAD)
    else:
        course = placement.short_of(_course(sheet, piece, placement.middle(event.to), event.to, fleets), HEAD)
    failed = not isinstance(event, Moved)
    legend = remark("map_failed_move" if failed else "map_move")
    sheet.add_to_legend(legend, Figure("move", {"curve": SAMPLE, "power": NEUTRAL, "failed": failed, "faint": False}))
    sheet.add_line("move", course, legend, power=piece.power, failed=failed, faint=not piece.actual)
    return course


def _end_of_support(sheet: Sheet, support: Supported | SupportCut, course: Curve | None) -> Point:
    """A support joins the arrow of the move that it helps, at a free place near the supporter."""
    if course:
        start = sheet.placement.where(support.piece)
        joins = [course.along(tenths / 10) for tenths in range(2, 9)]
        return sheet.placement.place(sorted(joins, key=lambda at: abs(at - start) + abs(at - joins[3]) / 2), JOIN)
    return sheet.placement.middle(support.to) if support.to else sheet.placement.where(support.helped)


def _support(sheet: Sheet, piece: Piece, end: Point, failed: bool) -> None:
    course = sheet.placement.route(sheet.placement.where(piece), end)
    course = sheet.placement.short_of(course, course.length / 5) if failed else sheet.placement.clear_ends(course, 3)
    sheet.add_line("support", course, remark("map_failed_support" if failed else "map_support"), failed=failed)
