"""Draws what the variants ask for."""

from collections.abc import Sequence
from itertools import product

from gm.model.marks import Badge, Bolt, Border, BorderShift, Flight, Line, Link, Mark, Shade, Specimen, Tie, Token
from gm.model.pieces import Piece
from gm.model.ring_changes import Side
from gm.model.value import remark
from gm.zine.map.curves import Curve, xy
from gm.zine.map.moves import HEAD
from gm.zine.map.placement import BOWS, CROSS
from gm.zine.map.position import counter
from gm.zine.map.sheet import SAMPLE, Figure, Sheet

TOKEN, BADGE = 13, 10  # radii
PINS = {  # by a badge's place, and whether its piece is an actual, whose letters it must not hide
    ("under", False): (15j,),
    ("under", True): (-18 + 14j, -18 - 14j),
    ("beside", False): (18 + 14j,),
    ("beside", True): (18 + 14j,),
}


def draw_things(sheet: Sheet, marks: Sequence[Mark]) -> None:
    """The marks that take up room, which lines then keep clear of."""
    for mark in marks:
        match mark:
            case Shade():
                sheet.layers["ground"].append(Figure("shade", {"province": mark.province, "pattern": mark.pattern}))
                sheet.add_to_legend(mark.legend, Figure("swatch", {"pattern": mark.pattern}))
            case Token():
                places = [sheet.shapes.usual_place(mark.province), *sheet.shapes.spare[mark.province]]
                at = sheet.placement.place(places, TOKEN)
                sheet.tether(at, TOKEN, mark.province)
                sheet.add_figure("pieces", "token", at, mark.legend, token=mark)
            case Badge() if sheet.placement.is_placed(mark.piece):
                pins = PINS[mark.place, mark.piece.actual]
                at = sheet.placement.place([sheet.placement.where(mark.piece) + pin for pin in pins], BADGE)
                sheet.add_figure("notes", "badge", at, badge=mark)
                sample = Figure("badge", {"badge": mark}, xy(pins[0]))
                sheet.add_to_legend(mark.legend, counter(mark.piece.but(coast="")), sample)
            case Specimen():
                sheet.add_to_legend(mark.legend, counter(mark.piece.but(coast=""), mark.behind))


def draw_lines(sheet: Sheet, marks: Sequence[Mark]) -> None:
    """Bridges come last, so that they can go round the barriers."""
    for mark in sorted(marks, key=lambda mark: isinstance(mark, Border) and mark.gained):
        if isinstance(mark, Line):
            _line(sheet, mark)
        elif isinstance(mark, Border) and not (mark.in_rings and sheet.shapes.is_redrawn):
            _border(sheet, mark)
        elif isinstance(mark, BorderShift) and (mark.failed or sheet.shapes.is_redrawn):
            _shift(sheet, mark)


def concerns(thing: object) -> set[str]:
    """The provinces that a mark, a piece or an event is in."""
    named = (getattr(thing, field, "") for field in ("province", "piece", "origin", "to", "one", "other"))
    return {one.province if isinstance(one, Piece) else one for one in named if one and isinstance(one, Piece | str)}


def _shift(sheet: Sheet, mark: BorderShift) -> None:
    line = _nearest_side(sheet, Side(mark.one, mark.ends[0], mark.other, mark.ends[1]))
    if mark.joined and not mark.failed:
        if line:
            sheet.add_line("new_border", line, mark.legend)
    elif mark.failed:
        kept = None if mark.joined else line
        shape, curve = ("kept_border", kept) if kept else ("failed_join", _bridge(sheet, mark.one, mark.other))
        at = sheet.placement.place([curve.along(share) for share in (0.5, 0.4, 0.6, 0.3, 0.7)], CROSS)
        sheet.add_to_legend(mark.legend, Figure(shape, {"curve": SAMPLE, "cross_at": "0 0"}))
        sheet.add_line(shape, curve, mark.legend, cross_at=xy(at))
    else:
        shores = (sheet.shapes.borders.get(frozenset((one, mark.ends[0])), ()) for one in (mark.one, mark.other))
        here, there = ([at for line in lines for at in Curve(line).sampled(8)] for lines in shores)
        if across := sorted(product(here, there), key=lambda pair: abs(pair[0] - pair[1]))[:12]:
            middles = {(start + end) / 2: Curve.arc(start, end) for start, end in across}
            sheet.add_line("parting", middles[sheet.placement.place(list(middles), TOKEN)], mark.legend)


def _nearest_side(sheet: Sheet, side: Side) -> Curve | None:
    """The border that is most like this one. Other changes may have given it other ends."""
    alike = [other for other in sheet.shapes.sides if (other.province, other.across) == (side.province, side.across)]
    best = max(alike, key=lambda other: (other.before == side.before) + (other.after == side.after), default=None)
    return Curve(sheet.shapes.sides[best]) if best else None


def _border(sheet: Sheet, mark: Border) -> None:
    """One that is lost, and was never printed, is a broken bridge."""
    printed = sheet.shapes.borders.get(frozenset((mark.one, mark.other)))
    if mark.gained:
        sheet.add_line("bridge", _bridge(sheet, mark.one, mark.other), mark.legend, "ground", fresh=mark.fresh)
    elif not printed:
        sheet.add_line("broken_bridge", _bridge(sheet, mark.one, mark.other), remark("map_broken_bridge"), "ground")
    else:
        for line in printed:
            sheet.placement.keep_off(Curve(line).sampled(5))
            sheet.add_line("barrier", Curve(line), mark.legend, "ground", fresh=mark.fresh)


def _line(sheet: Sheet, mark: Line) -> None:
    placement = sheet.placement
    start, end = (placement.middle(at) if isinstance(at, str) else placement.where(at) for at in (mark.origin, mark.to))
    if start == end:
        start += -45 - 45j if min(start.real, start.imag) > 60 else 45 + 45j
    if isinstance(mark, Flight):
        course = placement.route(start, end, bows=(0.16, -0.16, 0.22, -0.22))
    else:
        course = placement.route(start, end, sorted(concerns(mark)) if sheet.shapes.is_redrawn else ())
    match mark:
        case Bolt():
            sheet.add_line("bolt", placement.clear_ends(course, HEAD / 2), mark.legend, failed=mark.failed)
        case Link():
            course = placement.clear_ends(course, HEAD / 2)
            sheet.add_line("link", course, mark.legend, tone=mark.tone, failed=mark.failed)
        case Flight():
            sheet.add_line("flight", placement.clear_ends(course, 2 * HEAD), mark.legend, failed=mark.failed)
        case Tie():
            sheet.add_line("tie", placement.clear_ends(course).trimmed(HEAD, HEAD), mark.legend, failed=mark.failed)


def _bridge(sheet: Sheet, one: str, other: str) -> Curve:
    """From just inside one province to just inside the other, where they come closest."""
    placement, edge_places = sheet.placement, sheet.shapes.edge_places
    here, there = min(product(edge_places[one][::2], edge_places[other][::2]), key=lambda pair: abs(pair[0] - pair[1]))
    start, end = placement.place_inside_border(one, here), placement.place_inside_border(other, there)
    return placement.route(start, end, bows=BOWS[1:])
