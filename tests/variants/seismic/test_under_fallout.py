"""Quakes are public even under a cloud, but the fleets there are not (ruling C5)."""

from gm.cases import describe, steps
from gm.judge.view import PUBLIC, view_of
from gm.zine import answers
from gm.zine.report import Issue, render_text
from gm.zine.words import Words

WORDS = Words()
QUAKES = {"ITALY": ["MAO & WES separate, NAf & Spa connect"], "ENGLAND": ["Gas & Bre separate, Par & MAO connect"]}


def played(fleets, *placements):
    case = {
        "variants": ["seismic", "nuclear"],
        "phase": "S1901Q",
        "units": {"FRANCE": ["A PIC", *fleets]},
        "destroyed": ["GAS"],
        "dark": ["SPA", "MAO", "BRE", "PAR", "BUR", "MAR"],
        "steps": [{"orders": QUAKES | {"FRANCE": ["NO QUAKE", *placements]}}],
    }
    ((rules, result, _),) = steps(case)
    return rules, result


def told(rules, result, reader):
    view = view_of(rules, result, reader)
    texts = render_text(WORDS, rules, view, Issue()), answers.why(WORDS, rules, [view], "SPA")
    return " ".join(" ".join((*texts, answers.position(WORDS, rules, view, Issue(), drawn=True))).split())


def test_quakes_in_the_dark_and_on_destroyed_land_are_public():
    rules, result = played(["F SPA/SC"])
    assert describe(rules, result.state, result.events)["quakes"] == ["ENGLAND", "ITALY"]
    report = told(rules, result, PUBLIC)
    assert "GAS & BRE SEPARATE, PAR & MAO CONNECT" in report and "North Africa and Spain connect" in report
    assert "Gained now MAO-PAR, NAF-SPA" in report


def test_only_its_owner_learns_of_a_fleets_coast():
    with_fleet, without = played(["F SPA/SC"], "PLACE Spa: Por"), played([])
    assert "is now F SPA/2, as ordered" in told(*with_fleet, "FRANCE")
    for reader in "ITALY", PUBLIC:
        assert told(*with_fleet, reader) == told(*without, reader)
