"""The provinces redrawn after quakes."""

import json
from statistics import correlation
from xml.etree import ElementTree

import pytest
import shapely
from msgspec.structs import replace
from shapely.geometry import shape
from typer.testing import CliRunner

from gm import Game
from gm.cli import app
from gm.judge.rules import Rules
from gm.judge.variant import Variant
from gm.model import codec
from gm.model.board import Board
from gm.model.marks import Border
from gm.model.value import remark
from gm.variants.seismic import Seismic
from gm.zine.map import draw, lay_out
from gm.zine.map.geometry import Geometry
from gm.zine.map.history import follow, geometry_after, shapes_for
from gm.zine.map.position import ground
from gm.zine.map.reshape.check import faults, polygons_of
from gm.zine.map.shapes import PIECE, Shapes, packed, unpacked
from tests.zine.map.judging import assert_drawn_as, drawn
from tests.zine.map.scenes import SHAPES, figures, legend, spot

ADRIFT = {"phase": "S1901Q", "orders": {"ENGLAND": ["Por & Spa separate, MAO & MAO connect"]}}
MOORED = {"phase": "W1901Q", "orders": {"FRANCE": ["Por & Bre connect", "PLACE Bre: Gas"]}}


def game_after(*steps, **case):
    return Game.from_case({"variants": ["seismic"], "steps": list(steps), **case})


def edited(*quakes):
    return game_after({"edits": [f"QUAKE {quake}" for quake in quakes]})


def shapes_in(game):
    shapes = shapes_for(game.rules.board, game.view())
    assert shapes.is_redrawn
    return shapes


def test_before_any_quake_the_map_is_europe_with_the_outside_round_it():
    shapes = shapes_in(game_after())
    assert_drawn_as(shapes, Board())
    printed = drawn(SHAPES)
    for axis in "xy":
        here, there = ([getattr(one[name].centroid, axis) for name in printed] for one in (drawn(shapes), printed))
        assert correlation(here, there) > 0.99
    assert min(drawn(shapes)[name].area / printed[name].area for name in ("BEL", "MUN", "VIE", "VEN")) > 1.2
    assert "Out" in [
        node.text for node in ElementTree.fromstring(draw(Game("seismic").rules, Game("seismic").view())).iter()
    ]


def test_what_no_quake_came_near_is_drawn_exactly_as_it_was():
    before, after = shapes_in(game_after()), shapes_in(game := game_after(ADRIFT))
    assert_drawn_as(after, game.state.board)
    moved = {name for name in before.places if before.outlines[name] != after.outlines[name]}
    assert {"POR", "SPA"} <= moved <= {"POR", "SPA", "MAO", "WES", "NAF", "GAS", "LYO", "MAR"}
    assert all(before.places[name] == after.places[name] for name in before.places.keys() - moved)
    assert len(figures(lay_out(game.rules, game.view()), "parting")) == 1


def test_a_released_island_moves_to_its_new_neighbour_whose_coasts_are_numbered():
    game = game_after(ADRIFT, MOORED)
    sheet = lay_out(game.rules, game.view())
    provinces = drawn(sheet.shapes)
    assert_drawn_as(sheet.shapes, game.state.board)
    assert provinces["POR"].centroid.distance(provinces["BRE"].centroid) < 130
    assert provinces["POR"].length < 400
    tags = {
        one.facts["coast"]: spot(one) for one in figures(sheet, "coast_tag") if sheet.shapes.contains("BRE", spot(one))
    }
    (fleet,) = (spot(one) for one in figures(sheet, "counter") if one.facts["piece"].location == "BRE/2")
    assert "2" not in tags or abs(tags["2"] - fleet) > PIECE + 10
    for at, coast in (tags["1"], 0), (tags.get("2", fleet), 1), (fleet, 1):
        shore = (sheet.shapes.sides["BRE", *border] for border in game.state.board.coasts["BRE"][coast].borders)
        assert min(abs(at - point) for line in shore for point in line) < 2 * PIECE
    (new,) = figures(sheet, "new_border")
    assert set(new.facts["curve"].points) == set(*sheet.shapes.borders[frozenset(("POR", "BRE"))])
    assert not figures(sheet, "bridge") + figures(sheet, "barrier")


def test_a_lake_can_lie_below_the_frame_and_the_gm_can_put_it_there():
    game = edited(
        "StP & BAR separate, Nwy & Out connect",
        "NWG & BAR separate, Nwy & Out connect",
        "Nwy & BAR separate, Out & Out connect",
        "BAR & Tun connect",
    )
    shapes = shapes_in(game)
    assert_drawn_as(shapes, game.state.board)
    lake, tunis = (drawn(shapes)[name].centroid for name in ("BAR", "TUN"))
    assert lake.y > tunis.y and lake.distance(tunis) < 160
    assert shapes.window.height > shapes_in(game_after()).window.height


def test_borders_lie_over_the_orders_and_coast_tags_over_everything():
    game = game_after({"orders": {"FRANCE": ["A PAR - BUR", "A MAR S PAR - BUR"]}})
    svg, sheet = draw(game.rules, game.view()), lay_out(game.rules, game.view())
    (support,) = figures(sheet, "support")
    assert svg.rindex(support.facts["curve"].d) < svg.index(ground(sheet.shapes).land_borders)
    assert svg.index(">Fr<") < svg.index(">nc<")


def test_the_shapes_follow_from_the_history_alone_through_storage():
    (changes,) = game_after(ADRIFT).view().ring_history
    reworded = {"phase": "S1901Q", "orders": {"ITALY": ["MAO and MAO connect; Spa and Por separate"]}}
    assert game_after(reworded).view().ring_history == (changes,)
    stored = Geometry.from_bytes(geometry_after("standard", ()).to_bytes())
    assert follow("standard", stored, codec.loads(codec.dumps(changes))) == geometry_after("standard", [changes])


def test_a_long_arm_repeats_its_name_and_an_arrow_keeps_to_it():
    quake = {"phase": "S1901Q", "orders": {"RUSSIA": ["Nwy & Swe separate, Fin & SKA connect"]}}
    move = {"orders": {"RUSSIA": ["F SKA - FIN"]}}
    game = game_after(quake, move, phase="S1901Q", units={"RUSSIA": ["F SKA"]})
    sheet = lay_out(game.rules, game.view())
    assert sheet.shapes.repeats["FIN"] and not sheet.shapes.repeats["PAR"]
    (arrow,) = figures(sheet, "move")
    inside = [any(sheet.shapes.contains(name, at) for name in ("SKA", "FIN")) for at in arrow.facts["curve"].sampled(8)]
    assert len(inside) > 12 and all(inside)


def test_failed_quakes_are_marked_on_the_borders_that_held():
    rivals = {"AUSTRIA": ["Bul & Gre separate, Ser & Aeg connect"], "TURKEY": ["Bul & Aeg separate, Gre & Con connect"]}
    game = game_after({"phase": "S1901Q", "orders": rivals})
    sheet = lay_out(game.rules, game.view())
    held = {frozenset(one.facts["curve"].points) for one in figures(sheet, "kept_border")}
    assert held == {frozenset(*sheet.shapes.borders[frozenset(("BUL", other))]) for other in ("GRE", "AEG")}
    assert "failed to separate" in legend(sheet)
    assert ElementTree.fromstring(draw(game.rules, game.view())) is not None


def test_two_releases_that_fail_are_both_marked():
    rivals = {"FRANCE": ["Por & Bre connect"], "ITALY": ["Por & Naf connect"]}
    game = game_after(ADRIFT, {"phase": "W1901Q", "orders": rivals})
    assert len(figures(lay_out(game.rules, game.view()), "failed_join")) == 2
    assert "failed to connect" in draw(game.rules, game.view())


def test_a_game_that_starts_from_bare_rings_keeps_the_printed_map():
    game = game_after(phase="F1901M", units={}, rings=game_after(ADRIFT).describe()["rings"])
    sheet = lay_out(game.rules, game.view())
    assert not sheet.shapes.is_redrawn and len(figures(sheet, "barrier")) == 1


def test_another_variants_border_is_drawn_on_the_redrawn_map():
    class Ferries(Variant):
        name = "ferries"

        def marks(self, view):
            yield Border(remark("map_army"), "POR", "IRE", gained=True)

    sheet = lay_out(Rules([Seismic, Ferries]), game_after(ADRIFT).view())
    first, *_, last = figures(sheet, "bridge")[0].facts["curve"].points
    assert sheet.shapes.contains("POR", first) and sheet.shapes.contains("IRE", last)


def test_the_check_finds_a_map_that_is_not_the_board():
    def first_fault(lines, board):
        shapes = Shapes(board.definition, lines)
        return next(faults(shapes, polygons_of(shapes), board), "")

    def bent(border, by):
        left, right, steps = border.split(maxsplit=2)
        first, *middle, last = unpacked(steps)
        return f"{left} {right} {packed([first, *(at + by for at in middle), last])}"

    good = geometry_after("standard", ()).shapes
    assert first_fault(good, Board()) == ""
    assert first_fault(good, game_after(ADRIFT).state.board) == "the borders of MAO are not those of its ring"
    crossed = tuple(bent(one, 200) if set(one.split()[:2]) == {"PAR", "BUR"} else one for one in good.borders)
    assert first_fault(replace(good, borders=crossed), Board()) == "the outline of BUR crosses itself"


def test_the_command_line_reads_rings_at_the_usual_start_and_gives_shapes_with_no_steps():
    rings = game_after(ADRIFT).describe()["rings"]
    cases = [{"variants": ["seismic"], "rings": one, "steps": [{}]} for one in (rings, {"POR": [["MOS"]]})]
    run = CliRunner().invoke(app, ["adjudicate", "-", "--shapes"], "\n".join(map(json.dumps, [*cases, {}])))
    adrift, idle = map(json.loads, run.stdout.splitlines())
    assert adrift["steps"][0]["neighbours"]["POR"] == ["MAO"] and "in the key 'rings'" in run.stderr
    assert idle["steps"] == [] and shape(idle["shapes"]["POR"]).touches(shape(idle["shapes"]["SPA"]))


@pytest.mark.parametrize(("name", "told"), [("", "needs the name of a folder"), ("file", "it is a file")])
def test_a_folder_for_maps_that_cannot_be_one_is_refused_before_any_judging(tmp_path, monkeypatch, name, told):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    run = CliRunner().invoke(app, ["adjudicate", "-", f"--maps={name}"], '{"steps": [{}]}')
    assert run.exit_code and told in f"{run.stderr}{run.exception}" and not run.stdout


def test_the_command_line_gives_the_last_maps_polygons_and_picture(tmp_path):
    cases = [{"id": "../adrift", "variants": ["seismic"], "steps": [ADRIFT]}, {"steps": [{}]}]
    lines = "\n".join(map(json.dumps, cases))
    run = CliRunner().invoke(app, ["adjudicate", "-", "--json", "--shapes", "--maps", str(tmp_path / "maps")], lines)
    adrift, usual = (json.loads(line)["steps"][-1]["shapes"] for line in run.stdout.splitlines())
    assert shape(adrift["POR"]).distance(shape(adrift["SPA"])) > 15
    assert shapely.Polygon(shape(adrift["MAO"]).interiors[0]).equals(shape(adrift["POR"]))
    assert shapely.union_all(list(map(shape, usual.values()))).bounds == (0, 54, 1080, 1062)
    assert sorted(file.name for file in tmp_path.rglob("*.png")) == ["_._adrift.png", "line-2.png"]
