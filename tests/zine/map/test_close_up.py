"""The close-up of one province."""

from xml.etree import ElementTree

import pytest
import shapely

from gm import Game
from gm.judge.rules import Rules
from gm.judge.view import MASTER, view_of
from gm.judge.year import empty_board
from gm.model.board import Board
from gm.model.pieces import Dislodgement
from gm.resources import folder
from gm.variants import rules_for
from gm.zine.answers import close_up
from gm.zine.issue import Issue
from gm.zine.map import draw, lay_out
from gm.zine.map.lettering import names
from gm.zine.map.reshape.check import polygons_of
from gm.zine.words import Words
from tests.zine.map.late_map import late_map
from tests.zine.map.scenes import SHAPES, figures, legend, spot


@pytest.mark.parametrize("variants", [(), ("seismic",)], ids=["printed", "redrawn"])
def test_each_province_and_its_neighbours_are_named_inside_the_window_and_large_enough_for_a_phone(variants):
    game = Game(variants)
    view, board = game.view(), game.state.board
    for province in ("BEL", "MAO", "MOS", "NAF", "NTH", "SWI", "SYR"):
        sheet = lay_out(game.rules, view, around=province)
        shapes, shown = sheet.shapes, board.neighbours[province] | {province}
        assert {name.province for name in names(sheet, view)} - {"OUT"} == shown - {"OUT"}
        assert all(shapes.window.holds(places["name"], 10) for places in shapes.places.values()), province
        assert shapes.window.width < 760
        pieces = {one.facts["piece"].province: spot(one) for one in figures(sheet, "counter")}
        assert pieces.keys() == shown & view.state.occupants.keys()
        assert all(shapes.window.holds(at, 10) and shapes.contains(name, at) for name, at in pieces.items()), province


def crowded(board):
    """A unit in every province, and in every third a dislodged one too."""
    state = empty_board(board)
    for index, province in enumerate(sorted(board.passable)):
        coasts = board.coasts[province]
        unit = ("F", province, coasts[0].name if coasts else "")
        unit = unit if province in board.seas or (coasts and index % 2) else ("A", province, "")
        if index % 3 == 0:
            state = state.with_new("ITALY", *unit)
            state = state.but(pieces=state.pieces[:-1], dislodged=(*state.dislodged, Dislodgement(state.pieces[-1:])))
        state = state.with_new("FRANCE", *unit)
    return state


@pytest.mark.parametrize("is_late", [False, True], ids=["printed", "1910"])
def test_on_a_crowded_board_each_piece_and_name_is_in_its_province_or_has_a_leader_line_to_it(is_late):
    shapes, board = (late_map()[0].usable(), late_map()[1]) if is_late else (SHAPES, Board())
    rules, polygons, led = Rules(), polygons_of(shapes), 0
    view = view_of(rules, crowded(board), MASTER)

    def is_in(province, at, by):
        point = shapely.Point(at.real, at.imag)
        return polygons[province].contains(point) and polygons[province].boundary.distance(point) > by

    for around in ("", "TRI", "NTH", *sorted(board.passable)[7::6]):
        sheet = lay_out(rules, view, shapes, around)
        leaders = [one.facts["curve"] for one in figures(sheet, "tether")]
        things = [(one.facts["piece"].province, spot(one)) for one in figures(sheet, "counter")]
        for province, at in things + [(name.province, spot(name)) for name in names(sheet, view)]:
            assert sheet.shapes.window.holds(at, 8), (around, province)
            if not is_in(province, at, by=1):
                ends = [line.points[-1] for line in leaders if abs(line.points[0] - at) < 23 and line.length > 12]
                assert any(is_in(province, end, 2) and sheet.shapes.window.holds(end) for end in ends), (
                    around,
                    province,
                )
                led += 1
    assert led > 5


def test_with_the_printed_shapes_every_neighbour_is_in_sight_and_every_lost_border_is_marked():
    rules, board = rules_for(["seismic"]), late_map()[1]
    view = view_of(rules, empty_board(board), MASTER)
    for around in sorted(Board().passable)[::8]:
        sheet = lay_out(rules, view, SHAPES, around)
        assert all(sheet.shapes.window.holds(spot(name), 20) for name in names(sheet, view)), around
        barbed = {one.facts["curve"].points[0] for one in figures(sheet, "barrier")}
        for other in Board().neighbours[around] - board.neighbours[around]:
            assert SHAPES.borders[frozenset((around, other))][0][0] in barbed, (around, other)


def test_a_close_ups_legend_has_only_what_is_in_sight():
    game = Game()
    assert legend(lay_out(game.rules, game.view(), around="VIE")) == ["army", "fleet"]
    assert legend(lay_out(game.rules, game.view(), around="POR")) == ["unowned centre"]


def test_a_close_up_has_no_arrows_and_nothing_that_its_reader_cannot_see():
    def picture(order, reader):
        case = {"variants": ["nuclear"], "phase": "S1901M", "missiles": {"FRANCE": ["NUKE PAR"]}}
        steps = [{"orders": {"FRANCE": ["NUKE PAR - MUN"]}}, {"orders": {"GERMANY": [order]}}]
        game = Game.from_case(case | {"units": {"FRANCE": ["A PAR"], "GERMANY": ["A KIE"]}, "steps": steps})
        return draw(game.rules, game.view(reader), around="KIE")

    assert picture("A KIE - RUH", "FRANCE") == picture("A KIE H", "FRANCE")
    texts = [node.text for node in ElementTree.fromstring(picture("A KIE - RUH", "GERMANY")).iter()]
    assert {"Kiel", "Ge", "destroyed"} <= set(texts) and not {"move", "Fr", "Par"} & set(texts)


def test_figures_and_words_that_the_gms_templates_lack_come_from_the_stock(tmp_path):
    for name, newer in ("map/figures.svg", "coast_tag"), ("words/map.j2", "map_close_up"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text((folder("templates") / name).read_text().replace(newer, f"no_{newer}"))
    game, words = Game("seismic"), Words(tmp_path)
    assert draw(game.rules, game.view(), words, around="SPA") == draw(game.rules, game.view(), around="SPA")
    assert not words.faults


def test_the_words_of_a_close_up_tell_of_missiles_ruins_and_fog():
    case = {"variants": ["nuclear"], "phase": "S1901M", "missiles": {"FRANCE": ["NUKE PAR", "NUKE PAR"]}}
    steps = [{"orders": {"FRANCE": ["NUKE PAR - MUN"]}}]
    game = Game.from_case(case | {"units": {"FRANCE": ["A PAR"], "GERMANY": ["A RUH"]}, "steps": steps})

    def said(province):
        return " ".join(close_up(Words(), game.rules, game.view("France"), Issue(), province, drawn=True).split())

    assert "France NUKE PAR" in said("PAR")
    assert "MUN Munich: destroyed" in said("BUR") and "RUH Ruhr: out of your sight" in said("BUR")
