"""`gm adjudicate`, and the format that it reads."""

import json

import pytest
from typer.testing import CliRunner

from gm.cases import describe, play, to_case
from gm.cli import app
from gm.variants import names, rules_for
from tests import selfplay

CASE = {"id": "one", "phase": "S1901M", "units": {"FRANCE": ["A PAR"]}, "steps": [{"orders": {"FRANCE": ["Par-Bur"]}}]}


def adjudicate(text, *options):
    return CliRunner().invoke(app, ["adjudicate", "-", *options], input=text)


def test_one_line_of_states_for_each_case():
    answer = json.loads(adjudicate(json.dumps(CASE), "--json").stdout)
    assert answer["id"] == "one"
    assert (answer["steps"][0]["next"], answer["steps"][0]["units"]) == ("F1901M", {"FRANCE": ["A BUR"]})


def test_the_report_for_people_names_refused_orders():
    case = CASE | {"steps": [{"orders": {"FRANCE": ["A Par - Mun", "A Par - Bur"]}}]}
    printed = adjudicate(json.dumps(case)).stdout
    assert "cannot reach Munich" in printed
    assert "A PAR - BUR" in printed


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(CASE, indent=2).encode(),
        f"\ufeff\r\n{json.dumps(CASE)}\r\n\r\n".encode(),
        json.dumps(CASE).encode("utf-16"),
    ],
)
def test_a_file_as_an_editor_saves_it(text):
    assert adjudicate(text, "--json").stdout == adjudicate(json.dumps(CASE), "--json").stdout != ""


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"variants": ["lightnin"]}, "did you mean lightning?"),
        ({"rules": {"rulebok": "1971"}}, "did you mean rulebook?"),
        ({"rules": {"rulebook": "1999"}}, "modern or 1971"),
        ({"phase": "S1901Q"}, "this game has no phase S1901Q"),
        ({"phase": "soon"}, "is not a phase"),
        ({"units": {"FRANCE": ["A NTH"]}}, "A NTH cannot stand there"),
        ({"units": {"FRANCE": ["F SPA"]}}, "write SPA/NC or SPA/SC"),
        ({"units": {"FRANCE": ["A XYZ"]}}, "not the code of a province"),
        ({"units": {"FRANCE": ["A PAR"], "ITALY": ["A PAR"]}}, "two units in PAR"),
        ({"units": {"SPAIN": ["A PAR"]}}, "not a power"),
        ({"units": ["A PAR"]}, "the key 'units' is wrong"),
        ({"centres": {"FRANCE": ["BUR"]}}, "not a supply centre"),
        ({"steps": [{"phase": "F1900M"}]}, "step 1: F1900M cannot come next"),
    ],
)
def test_a_bad_case_is_named_and_the_next_is_judged(change, said):
    run = adjudicate(f"{json.dumps(CASE | change | {'id': 'bad'})}\nnot json\n{json.dumps(CASE)}", "--json")
    assert run.exit_code == 1
    assert said in run.stderr.splitlines()[0]
    assert run.stderr.splitlines()[1].startswith("gm: line 2: not a case")
    assert json.loads(run.stdout)["id"] == "one"


def test_a_later_phase_is_reached_with_no_orders():
    case = CASE | {"steps": [{"phase": "F1901M", "orders": {"FRANCE": ["Par-Bur"]}}, {"phase": "F1901R"}]}
    assert [str(result.state.phase) for _, result in play(case)] == ["W1901A", "W1901A"]


@pytest.mark.parametrize("variants", [(), names()])
def test_an_exported_game_plays_to_the_same_position(variants):
    rules = rules_for(variants, seed="7", mailed=True)
    played = list(selfplay.steps(rules, years=4))
    case = to_case("game", rules, played[0][1].before, [(result.before.phase, orders) for orders, result in played])
    *_, (again, result) = play(json.loads(json.dumps(case)))
    assert describe(again, result.state) == describe(rules, played[-1][1].state)
