"""What lets a reader follow the borders of a redrawn map."""

from io import BytesIO
from math import dist
from statistics import median

import shapely
from PIL import Image, ImageColor

from gm import Game
from gm.judge.rules import Rules
from gm.judge.view import MASTER, view_of
from gm.judge.year import empty_board
from gm.zine.map import draw, lay_out, png
from gm.zine.map.curves import Curve
from gm.zine.map.lettering import draw_names
from gm.zine.map.position import keep_borders_in_sight
from gm.zine.map.reshape.check import polygons_of
from gm.zine.map.shapes import PIECE, name_size
from gm.zine.map.sheet import Sheet
from tests.zine.map.late_map import late_map
from tests.zine.map.scenes import figures, spot


def test_names_grow_to_the_room_that_they_have_and_no_further():
    geometry, board = late_map()
    state, polygons = empty_board(board), polygons_of(geometry.usable())
    for province in sorted(board.centres):
        state = state.with_new("FRANCE", "A", province, "")
    sheet = lay_out(Rules(), view_of(Rules(), state, MASTER), geometry.usable())
    first = [name for name in sheet.lettering if not name.is_repeat]
    assert len(first) == len(polygons) - 1 and median(name.size for name in first) > 1.3
    pieces = shapely.MultiPoint([(spot(one).real, spot(one).imag) for one in figures(sheet, "counter")])
    for province, at, size, is_repeat in (name for name in sheet.lettering if name.size > 1):
        width, height = name_size(province in board.centres and not is_repeat, size)
        box = shapely.box(at.real - width / 2, at.imag - height / 2, at.real + width / 2, at.imag + height / 2)
        assert (box & polygons[province]).area > 0.93 * box.area and box.distance(pieces) > PIECE - 4, province


def test_the_name_of_an_arm_makes_way_for_a_piece():
    shapes = late_map()[0].usable()
    sheet, taken = Sheet(shapes), [at for name, own in shapes.repeats.items() if name != "OUT" for at in own]
    for at in taken:
        sheet.placement.place([at], PIECE - 4)
    draw_names(sheet, enlarge=True)
    written = [name for name in sheet.lettering if name.is_repeat and name.province != "OUT"]
    assert len(written) > 0.8 * len(taken) > 20
    assert all(shapes.contains(name.province, name.at) for name in written)
    assert min(abs(name.at - at) for name in written for at in taken) > PIECE - 4


def test_a_border_that_a_piece_hides_is_drawn_over_it():
    sheet = Sheet(late_map()[0].usable())
    line = min(sheet.shapes.sides.values(), key=lambda line: (len(line), abs(line[0] - line[-1])))
    assert not list(sheet.placement.hidden_borders())
    sheet.placement.place([Curve(line).along(0.5)], PIECE + 4)
    keep_borders_in_sight(sheet)
    middle = Curve(line).along(0.5)
    assert min(abs(at - middle) for one in figures(sheet, "hidden_border") for at in one.facts["curve"].points) < 3


def test_a_convoyed_army_keeps_to_the_seas_that_carry_it():
    steps = [{"orders": {"FRANCE": ["A NAF - BRE", "F MAO C A NAF - BRE"]}}]
    game = Game.from_case(
        {"variants": ["seismic"], "phase": "S1901M", "units": {"FRANCE": ["A NAF", "F MAO"]}, "steps": steps}
    )
    sheet = lay_out(game.rules, game.view())
    (arrow,) = figures(sheet, "move")
    way = arrow.facts["curve"].sampled(8)
    assert sum(not any(sheet.shapes.contains(name, at) for name in ("NAF", "MAO", "BRE")) for at in way) <= 1


def test_a_map_with_few_colours_still_has_each_powers_own(monkeypatch):
    monkeypatch.setattr(png, "PALETTES", (24,))
    game = Game("seismic")
    colours = [
        colour
        for _, colour in Image.open(BytesIO(png.render(draw(game.rules, game.view())))).convert("RGB").getcolors()
    ]
    assert len(colours) < 100
    for power in game.rules.board.definition.powers.values():
        assert min(dist(ImageColor.getrgb(power.colour), colour) for colour in colours) < 6


def test_a_large_picture_that_is_too_heavy_to_mail_gets_fewer_pixels(monkeypatch):
    game = Game()
    svg = draw(game.rules, game.view())
    monkeypatch.setattr(png, "LARGE", 1000)
    whole = png.render(svg)
    monkeypatch.setattr(png, "MOST_BYTES", len(whole) - 1)
    smaller = png.render(svg)
    assert len(smaller) < len(whole) and Image.open(BytesIO(smaller)).width < Image.open(BytesIO(whole)).width == 1080
