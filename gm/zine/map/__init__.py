"""The map of a reader's view."""

from gm.judge.rules import Rules
from gm.model.marks import Border, Line, Mark, Token
from gm.model.view import View
from gm.zine.map.close_up import closed_in, enlargement
from gm.zine.map.diagram import Diagram
from gm.zine.map.history import shapes_for
from gm.zine.map.lettering import draw_names, names, tether_names
from gm.zine.map.marks import concerns, draw_lines, draw_things
from gm.zine.map.moves import draw_moves
from gm.zine.map.position import draw_coast_tags, draw_pieces, draw_routes, ground, keep_borders_in_sight
from gm.zine.map.shapes import OUTSIDE, SCALE, TITLE, WIDTH, Shapes
from gm.zine.map.sheet import Sheet
from gm.zine.words import Words

__all__ = ["draw"]


def draw(
    rules: Rules,
    view: View,
    words: Words | None = None,
    shapes: Shapes | None = None,
    around: str = "",
    title: str = "",
) -> str:
    """The position and what led to it, as SVG. Readers who see the same things get the same text.

    Without `shapes` it has those that the view's history gives, or else the printed ones.
    `around` a province, it is a close-up of the position there and in its neighbours. A `title` replaces the usual one.
    """
    whole = shapes or shapes_for(rules.board, view)
    around = "" if around == OUTSIDE and not whole.is_diagram else around
    whole = whole.close_up(around) if around and isinstance(whole, Diagram) else whole
    zoom = WIDTH / whole.window.width  # a diagram is as large as its provinces need
    view = view.but(before=view.state, events=()) if around else view
    sheet = lay_out(rules, view, whole, around)
    words = (words or Words()).on(rules.board)
    return words.render(
        "map/close_up.svg" if around else "map/map.svg",
        view=view,
        rules=rules,
        sheet=sheet,
        ground=ground(whole),
        names=list(names(sheet, view)),
        powers=rules.board.powers,
        width=WIDTH,
        height=round(whole.window.height * zoom),
        zoom=zoom,
        enlargement=1 if whole.is_diagram else enlargement(sheet.shapes.window),
        scale=SCALE if around else whole.pixels / WIDTH,
        top=TITLE,
        around=around,
        title=title,
    )


def lay_out(rules: Rules, view: View, shapes: Shapes | None = None, around: str = "") -> Sheet:
    marks = [mark for variant in rules.variants for mark in variant.marks(view)]
    things = *view.state.all_pieces, *view.events, *(mark for mark in marks if isinstance(mark, Token | Line))
    shapes = (shapes or shapes_for(rules.board, view)).with_room_only_in(set().union(*map(concerns, things)))
    if around:
        shown = view.state.board.neighbours[around] | {around}
        shapes = shapes if shapes.is_diagram else closed_in(shapes, around, shown)
        marks = [mark for mark in marks if concerns(mark) <= shown or _is_lost_by(around, mark)]
    sheet = Sheet(shapes)
    draw_pieces(sheet, view)
    draw_things(sheet, [mark for mark in marks if not isinstance(mark, Token)])
    draw_routes(sheet, view)
    draw_coast_tags(sheet, view)
    if shapes.is_redrawn:
        keep_borders_in_sight(sheet)
    draw_things(sheet, [mark for mark in marks if isinstance(mark, Token)])  # they go wherever is left
    draw_names(sheet, enlarge=shapes.is_redrawn and not around)
    if around and not shapes.is_diagram:
        tether_names(sheet)
    draw_moves(sheet, view)
    draw_lines(sheet, marks)
    legends = [mark.legend for mark in marks]
    sheet.entries.sort(key=lambda entry: legends.index(entry.legend) if entry.legend in legends else -1)
    return sheet


def _is_lost_by(province: str, mark: Mark) -> bool:
    return isinstance(mark, Border) and not mark.gained and province in concerns(mark)
