"""Draws what the variants ask for."""

from collections.abc import Sequence
from itertools import product

from gm.model.marks import Badge, Bolt, Border, Flight, Line, Link, Mark, Shade, Specimen, Tie, Token
from gm.model.value import remark
from gm.zine.map.curves import Curve, xy
from gm.zine.map.moves import HEAD
from gm.zine.map.position import counter
from gm.zine.map.room import BOWS, home
from gm.zine.map.shapes import shapes
from gm.zine.map.sheet import Figure, Sheet

TOKEN, BADGE = 13, 10  # radii
PINS = {"under": 15j, "beside": 18 + 14j}


def draw_things(sheet: Sheet, marks: Sequence[Mark]) -> None:
    """The marks that take up room, which lines then keep clear of. Tokens go wherever is left."""
    for mark in sorted(marks, key=lambda mark: isinstance(mark, Token)):
        match mark:
            case Shade():
                sheet.layers["ground"].append(Figure("shade", {"province": mark.province, "pattern": mark.pattern}))
                sheet.explain(mark.legend, Figure("swatch", {"pattern": mark.pattern}))
            case Token():
                at = sheet.room.place([home(mark.province), *shapes().spare[mark.province]], TOKEN)
                sheet.tether(at, mark.province)
                sheet.stamp("pieces", "token", at, mark.legend, token=mark)
            case Badge() if sheet.room.is_seated(mark.piece):
                at = sheet.room.place([sheet.room.where(mark.piece) + PINS[mark.place]], BADGE)
                sheet.stamp("notes", "badge", at, badge=mark)
                sheet.explain(
                    mark.legend,
                    counter(mark.piece.but(coast="")),
                    Figure("badge", {"badge": mark}, xy(PINS[mark.place])),
                )
            case Specimen():
                sheet.explain(mark.legend, counter(mark.piece.but(coast=""), mark.behind))


def draw_lines(sheet: Sheet, marks: Sequence[Mark]) -> None:
    """Bridges come last, so that they can go round the barriers."""
    for mark in sorted(marks, key=lambda mark: isinstance(mark, Border) and mark.gained):
        if isinstance(mark, Line):
            _line(sheet, mark)
        elif isinstance(mark, Border):
            _border(sheet, mark)


def _border(sheet: Sheet, mark: Border) -> None:
    """One that is lost, and was never printed, is a broken bridge."""
    printed = shapes().borders.get(frozenset((mark.one, mark.other)))
    if mark.gained:
        sheet.stroke("bridge", _bridge(sheet, mark.one, mark.other), mark.legend, "ground", fresh=mark.fresh)
    elif not printed:
        sheet.stroke("broken_bridge", _bridge(sheet, mark.one, mark.other), remark("map_broken_bridge"), "ground")
    else:
        for line in printed:
            sheet.room.keep_off(Curve(line).sampled(5))
            sheet.stroke("barrier", Curve(line), mark.legend, "ground", fresh=mark.fresh)


def _line(sheet: Sheet, mark: Line) -> None:
    room = sheet.room
    start, end = (room.middle(end) if isinstance(end, str) else room.where(end) for end in (mark.origin, mark.to))
    if start == end:
        start += -45 - 45j if min(start.real, start.imag) > 60 else 45 + 45j
    course = room.route(start, end, bows=(0.16, -0.16, 0.22, -0.22) if isinstance(mark, Flight) else BOWS)
    match mark:
        case Bolt():
            sheet.stroke("bolt", room.clear_ends(course, HEAD / 2), mark.legend, failed=mark.failed)
        case Link():
            sheet.stroke("link", room.clear_ends(course, HEAD / 2), mark.legend, tone=mark.tone, failed=mark.failed)
        case Flight():
            sheet.stroke("flight", room.clear_ends(course, 2 * HEAD), mark.legend, failed=mark.failed)
        case Tie():
            sheet.stroke("tie", room.clear_ends(course).trimmed(HEAD, HEAD), mark.legend, failed=mark.failed)


def _bridge(sheet: Sheet, one: str, other: str) -> Curve:
    """From just inside one province to just inside the other, where they come closest."""
    room, footings = sheet.room, shapes().footings
    here, there = min(product(footings[one][::2], footings[other][::2]), key=lambda pair: abs(pair[0] - pair[1]))
    return room.route(room.foothold(one, here), room.foothold(other, there), bows=BOWS[1:])
