import pytest

from gm import variants
from gm.judge.view import view_of
from gm.judge.year import start
from gm.text.orders import read_orders
from gm.zine import answers
from gm.zine.whatif import what_if
from tests.selfplay import play
from tests.standard import PROVINCES
from tests.zine.scenes import MIXES, WORDS, flat, judged

BURGUNDY = "France: A PAR, A MAR | Germany: A BUR, A MUN | Italy: A PIE"


def why(province, units, *steps, **case):
    rules, view = judged(units, *steps, **case)
    return flat(answers.why(WORDS, rules, [view], province))


def tried(*lines, on_file=(), names=()):
    rules = variants.rules_for(names)
    view = view_of(rules, start(rules), "FRANCE")
    return flat(what_if(WORDS, rules, view, lines, read_orders(rules, view.state, "FRANCE", on_file).orders))


def test_why_gives_both_sides_strengths_and_the_rules():
    orders = "France: A PAR - BUR, A MAR S A PAR - BUR | Germany: A BUR H, A MUN S A BUR | Italy: A PIE - MAR"
    text = why("PAR", BURGUNDY, orders)
    assert "The French army in Marseilles added nothing to A PAR: its support was cut by the Italian army" in text
    assert "did not get into Burgundy: its strength was 1, and the German army in Burgundy defended with 2." in text
    assert "The German army in Munich supported A BUR in holding, adding 1." in text
    assert "a tie is not enough" in text
    assert "A support is cut when" in text


def test_why_tells_of_support_that_a_power_gave_against_itself():
    text = why("BUR", BURGUNDY, "France: A PAR - BUR | Germany: A MUN S A PAR - BUR")
    assert "A power's support does not count in an attack on its own unit." in text


def test_why_tells_of_a_paradox():
    units = "England: F LON, F WAL | France: A BRE, F ENG"
    text = why("BRE", units, "England: F LON S F WAL - ENG, F WAL - ENG | France: A BRE - LON, F ENG C A BRE - LON")
    assert "never set out for London, because its convoy was part of a paradox" in text
    assert "the convoys among them fail" in text


def test_why_follows_a_move_through_to_the_capture():
    text = why("BEL", BURGUNDY, "Germany: A BUR - BEL", phase="F1901M")
    assert "moved to Belgium, unopposed." in text
    assert "Germany took Belgium." in text


def test_why_says_so_when_nothing_happened():
    assert why("SYR", BURGUNDY, "").startswith("Nothing happened in Syria in the Spring 1901 moves")


@pytest.mark.parametrize("names", MIXES, ids="+".join)
@pytest.mark.sampled(6)
def test_why_and_try_answer_in_every_variant(names):
    rules = variants.rules_for(names, seed="why", mailed=True)
    for index, result in enumerate(play(rules, years=3)):
        view = view_of(rules, result, "FRANCE")
        for piece in view.before.pieces[index % 6 :: 6]:
            text = answers.why(WORDS, rules, [view], piece.province)
            assert PROVINCES[piece.province].name.upper() in text.upper()
            assert "Nothing happened" not in text or view.before.phase.kind != "M"
            assert max(map(len, text.split("\n"))) <= 72
        assert "only a what-if" in what_if(WORDS, rules, view_of(rules, result.state, "FRANCE"), ["A Par H"], ())


@pytest.mark.parametrize(
    "lines",
    [["A Par - Bur", "A Mun - Bur"], ["A Par - Bur; A Mun - Bur"], ["France: Par-Bur", "Germany:", "Mun-Bur"]],
)
def test_a_what_if_takes_orders_for_any_power(lines):
    text = tried(*lines)
    assert "France (you) _A PAR - BUR_ stood off by A MUN, 1 v 1 Germany _A MUN - BUR_" in text
    assert not any(noise in text for noise in ("NOT UNDERSTOOD", "NMR", "Turkey"))


def test_a_what_if_starts_from_the_orders_on_file():
    text = tried("A Mun - Bur", "F Bre - Pic", on_file=["A Par - Bur", "A Mar S A Par - Bur", "F Bre - MAO"])
    assert "F BRE - PIC A MAR S A PAR - BUR A PAR - BUR gets in, 2 v 1" in text


def test_a_what_if_tells_of_each_line_that_it_does_not_play():
    text = tried("A Par - Bur", "A Par - Pic", "PHASE F1901M", "Fall 1901", "A Mar - Spa")
    assert "also says A PAR - BUR. I took A PAR - PIC." in text
    assert '"PHASE F1901M" A what-if takes only orders' in text
    assert '"A Mar - Spa" This is for the Fall 1901 moves, and the what-if stops before then.' in text


def test_each_quake_of_a_what_if_counts_and_so_does_each_ally():
    lines = "Hol & Bel separate, Nth & Ruh connect", "Bul & Aeg separate, Gre & Con connect"
    text = tried(*lines, "Austria & Russia: Bul & Gre separate, Ser & Aeg connect", names=["seismic"])
    assert "France (you) HOL & BEL SEPARATE" in text and "Austria (with Russia) Bulgaria and Greece separate" in text
    assert "England _BUL & AEG SEPARATE, GRE & CON CONNECT_ in conflict, 1 v 2" in text


def test_a_what_if_under_fallout_says_what_is_left_out_and_that_it_has_a_map():
    case = {"variants": ["nuclear", "seismic"], "missiles": {"FRANCE": ["NUKE PAR"]}}
    rules, view = judged(BURGUNDY, "France: NUKE PAR - KIE", **case)
    view = view_of(rules, view.state, "FRANCE")
    text = flat(what_if(WORDS, rules, view, ["England: PLACE Hol: Nth"], (), draw=lambda outcome: True))
    assert "could change the result. The map" in text and "England has no unit in Holland" in text


def test_a_bad_line_in_a_what_if_gets_its_owners_reason():
    text = tried("F Kie - Mun", "A Par - Bur")
    assert '"F Kie - Mun" F KIE cannot reach Munich' in text
    assert "France (you) A PAR - BUR" in text
