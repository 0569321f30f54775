"""What a report tells its reader first, and that whatever it suggests can be sent."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from gm.judge.view import view_of
from gm.judge.year import start
from gm.model.board import Board
from gm.text.orders import read_orders
from gm.variants import rules_for
from gm.zine.button import LONGEST_LINK, Reply, mailto
from gm.zine.issue import Issue
from gm.zine.page import Page
from gm.zine.report import render
from tests.mixes import MIXES
from tests.zine.scenes import WORDS, flat, report

BURGUNDY = "France: A PAR, A MAR, A GAS | Germany: A BUR, A RUH"
ROUT = "France: A PAR - BUR, A MAR S A PAR - BUR, A GAS - SPA | Germany: A BUR H, A RUH S A BUR - BEL"


def opening(*scene, **case):
    return flat(re.split(r"\n +\* ", report(*scene, **case))[0])


def refusals(page, lines):
    reading = read_orders(page.rules, page.view.state, page.power, lines)
    return [
        (one.line, one.errors) for one in reading.verdicts if one.errors or not (one.orders or one.kept_for or one.chat)
    ]


@pytest.mark.parametrize("board", ["standard", "germany-italy", "fleet-rome"])
def test_every_power_is_welcomed_with_an_order_for_each_variant(board):
    rules = rules_for(MIXES[-1], board=Board(key=board))
    for power in rules.board.powers:
        page = Page(WORDS, rules, view_of(rules, start(rules), power))
        assert [example.variant for _, example in page.ideas] == list(rules.names)
        assert not [refusal for _, example in page.ideas for refusal in refusals(page, [example.line])]


def test_a_report_opens_with_what_failed_and_puts_the_reader_first():
    silent = opening(BURGUNDY, ROUT.partition(" | ")[0], reader="GERMANY")
    assert "I had no moves from you." in silent and "of your orders failed" not in silent
    text = opening(BURGUNDY, ROUT, reader="GERMANY")
    assert "Two of your orders failed." in text
    assert "A BUR H dislodged by A PAR A RUH S A BUR - BEL the unit that it names did not do that" in text
    assert "A BUR R BEL retreats to Belgium A BUR DISBAND" in text
    whole = report(BURGUNDY, ROUT, reader="GERMANY")
    assert whole.index("\nGermany (you)\n") < whole.index("\nFrance\n")
    assert "(you)" not in report(BURGUNDY, ROUT)


def test_in_the_fall_centres_wait_for_the_retreats():
    waits = "Centres have not changed hands yet"
    assert waits in opening(BURGUNDY, ROUT, phase="F1901M", reader="FRANCE")
    assert waits in flat(report(BURGUNDY, ROUT, phase="F1901M"))
    assert waits not in flat(report(BURGUNDY, ROUT, reader="FRANCE"))
    after = report(BURGUNDY, ROUT, "Germany: A BUR R BEL", phase="F1901M", reader="FRANCE")
    assert "You gained Spain." in after and waits not in flat(after)


def test_a_build_or_removal_says_how_many_and_why():
    scene = "France: A BUR, A GAS | Germany: A BER, A KIE, A SIL", "France: A BUR - MUN, A GAS - SPA | Germany: A BER H"
    assert "You have five centres for two units. Build three units" in opening(*scene, phase="F1901M", reader="FRANCE")
    text = opening(*scene, phase="F1901M", reader="GERMANY", variants=["heisenberg"])
    assert "You lost Munich. You have two centres for three units. Remove one unit" in text
    assert "even a potential, removes them all" in text


def test_a_rebel_and_a_missile_are_named_as_using_up_centres():
    case = {"variants": ["shellshock", "nuclear"], "morale": {"UKR": 1}, "missiles": {"FRANCE": ["NUKE PAR"]}}
    units, holds = "France: A BUR, A PAR, A UKR", "France: A PAR H"
    assert "A UKR rebelled" in opening(units, holds, reader="FRANCE", **case)
    text = opening(units, holds, holds, reader="FRANCE", **case)
    assert "three centres for two units, one missile and one rebel, and each of those uses up a centre" in text
    assert "Remove one unit" in text


def test_a_missile_is_prompted_with_a_whole_order():
    case = {"variants": ["nuclear"], "missiles": {"FRANCE": ["NUKE PAR"]}}
    assert re.search(r"FIRE NUKE PAR AT [A-Z]{3} destroys", opening(BURGUNDY, "", reader="FRANCE", **case))
    called = opening(BURGUNDY, "Germany: CALL DISARMAMENT", reader="FRANCE", **case)
    assert "VOTE DISARM YES 1 offers to give up one nuke VOTE DISARM NO" in called


def test_the_examples_of_builds_can_be_sent_together():
    case = {"variants": ["nuclear"], "centres": {"FRANCE": ["PAR", "BRE", "MAR", "SPA"]}, "phase": "F1901M"}
    text = opening("France: A BUR", "", reader="FRANCE", **case)
    assert re.findall(r"BUILD \w+ (\w+)", text)[:3] == ["PAR", "BRE", "MAR"]


def test_an_order_to_a_rebel_is_refused_with_the_reason():
    rules = rules_for(["shellshock"])
    state = start(rules).with_new("NEUTRAL", "A", "GAS")
    (verdict,) = read_orders(rules, state, "FRANCE", ["Gas - Spa"]).verdicts
    assert "A GAS is an armed neutral, as a unit is once it has rebelled" in flat(WORDS.say(verdict.errors[0]))


def test_removing_a_potential_warns_that_its_family_goes():
    rules = rules_for(["heisenberg"])
    state = start(rules)
    state = state.but(phase=state.phase.but(season="W", kind="A"), centres={"PAR": "FRANCE", "BRE": "FRANCE"})
    (warning,) = read_orders(rules, state, "FRANCE", ["Remove PA Mar"]).warnings
    assert "whole family off the board, so A MAR will go too" in flat(WORDS.say(warning))
    assert not read_orders(rules, state, "FRANCE", ["Remove A Mar"]).warnings


def test_a_link_is_cut_between_lines_to_the_length_that_mail_apps_take():
    form = [f"A PAR S A MAR - BUR / LS {number}" for number in range(100)]
    link = mailto(Reply("gm@example.org", "[demo #key] S1901M"), form)
    lines = parse_qs(urlsplit(link).query)["body"][0].splitlines()
    assert LONGEST_LINK - 60 < len(link) <= LONGEST_LINK
    assert lines == form[: len(lines)]


def test_a_button_says_where_its_form_is_cut_short():
    rules = rules_for([])
    view = view_of(rules, start(rules), "FRANCE")
    whole = Reply("gm@example.org", "demo")
    assert "has room for" not in render(WORDS, rules, view, Issue(has_map=False), whole).html
    room = LONGEST_LINK - len(mailto(whole, ["F BRE H"]))
    html = render(WORDS, rules, view, Issue(has_map=False), whole._replace(subject="demo" + "x" * room)).html
    assert "only 1 of your form" in html and "from A MAR H on" in html


def test_builds_left_unused_are_in_the_readers_own_news():
    centres = {"FRANCE": ["PAR", "BRE", "MAR"]}
    assert "You left one build unused." in opening(
        "France: A BUR", "France: BUILD A PAR", phase="W1901A", centres=centres, reader="FRANCE"
    )


@pytest.mark.parametrize(
    ("steps", "case", "shown"),
    [
        (
            ["France: FIRE SCUD MAR AT BRE"],
            {},
            ["SCUD PAR PROTECTS BRE", "FIRE SCUD PAR AT BRE", "RECALL SCUD BRE TO MAR"],
        ),
        (["France: CALL DISARMAMENT, VOTE DISARM YES 1"], {"phase": "F1901M"}, ["DISBAND SCUD MAR", "DISARM NUKE PAR"]),
        (
            ["France: POR & SPA SEPARATE MAO & MAO CONNECT", "", ""],
            {"phase": "S1901Q", "variants": ["seismic", "nuclear"]},
            [r"\w+ & \w+ CONNECT joins an island"],
        ),
    ],
)
def test_rarer_orders_have_their_examples(steps, case, shown):
    centres = {"FRANCE": ["PAR", "MAR", "BRE", "SPA"]}
    case = {
        "variants": ["nuclear"],
        "missiles": {"FRANCE": ["NUKE PAR", "SCUD PAR", "SCUD MAR"]},
        "centres": centres,
    } | case
    text = flat(report("France: A PAR", *steps, reader="FRANCE", **case))
    assert [line for line in shown if not re.search(line, text)] == []


def test_a_unit_that_is_destroyed_is_the_first_news():
    scene = BURGUNDY, "France: A PAR H / LS BUR | Germany: A BUR H"
    text = opening(*scene, reader="GERMANY", variants=["lightning"])
    assert "You lost one unit." in text and "None of your orders failed" not in text
    assert "You lost" not in opening(*scene, reader="FRANCE", variants=["lightning"])


def test_a_centre_lost_to_a_nuke_does_not_wait_for_the_retreats():
    case = {"variants": ["nuclear"], "missiles": {"FRANCE": ["NUKE PAR"]}, "phase": "F1901M"}
    text = opening(BURGUNDY, ROUT.replace(" |", ", FIRE NUKE PAR AT BER |"), reader="GERMANY", **case)
    assert "You lost Berlin. Other centres have not changed hands yet" in text


def test_a_scud_is_said_to_need_no_order_and_a_power_without_nukes_is_shown_the_call():
    case = {"variants": ["nuclear"], "missiles": {"FRANCE": ["NUKE PAR"], "GERMANY": ["SCUD BER"]}}
    french, german = (flat(report(BURGUNDY, "", reader=power, **case)) for power in ("FRANCE", "GERMANY"))
    assert "A scud needs no order" in german and "A scud needs no order" not in french
    assert "CALL DISARMAMENT" in german


def test_a_report_says_when_morale_is_yet_to_change():
    assert "morale after the retreats" in flat(report(BURGUNDY, ROUT, variants=["shellshock"]))
    assert "morale after the Winter builds" in flat(report(BURGUNDY, ROUT, variants=["shellshock"], phase="F1901M"))
    assert "count towards morale" not in flat(report(BURGUNDY, "", variants=["shellshock"]))
