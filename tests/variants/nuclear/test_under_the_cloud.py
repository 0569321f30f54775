"""What a report says of the dark, and the phases that are skipped beside it."""

from gm.cases import play
from gm.judge.view import PUBLIC
from gm.judge.year import adjudicate
from tests import scenario
from tests.variants.nuclear.test_fog import told

BLAST = """Rules: nuclear.upkeep=no
    Units: Germany A KIE, A BER; France A BUR, A HOL, A PAR
    Missiles: France NUKE PAR; Germany NUKE KIE
    France orders: Nuke Par - Ber; A Hol - Ruh"""


def steps(body):
    return list(play({**scenario.parse("Variants: nuclear\n" + body.replace("\n    ", "\n"))[0], "mailed": True}))


def test_what_was_in_sight_as_the_cloud_fell_is_remembered():
    report = told(BLAST + "\nThen next: F1901M\nGermany orders: A Kie - Mun", PUBLIC)
    assert "After the Spring 1901 moves: German A KIE, NUKE KIE;" in report
    assert "nothing in BAL, MUN, PRU or SIL." in report
    left = told(BLAST + "\nThen next: F1901M\nGermany orders: A Kie - Mun", "GERMANY")
    assert "no foreign unit in KIE." in left


def test_a_power_remembers_what_drove_it_out_and_nobody_else_does():
    body = BLAST + "\nThen next: F1901M\nFrance orders: A Bur - Mun\nThen next: F1901R"
    body += "\nIn S1902M:\nFrance orders: A Ruh - Kie; A Mun S A Ruh - Kie"
    assert "After the Spring 1902 moves: French A KIE;" in told(body, "GERMANY")
    assert "After the Spring 1901 moves: German A KIE, NUKE KIE;" in told(body, "ITALY")


def test_a_cause_that_is_withheld_is_said_to_be():
    body = "Dark: MUN\nFrance orders: A Par - Bur\nGermany orders: A Mun - Bur"
    assert "bounced (cause withheld: fallout)" in told(body, "FRANCE")


def test_empty_retreats_are_skipped_after_a_blast_in_plain_sight_and_not_after_moves_in_the_dark():
    (rules, spring), (_, fall) = steps(BLAST + "\nThen next: F1901M\nFrance orders: A Par H")
    assert (str(spring.state.phase), str(fall.state.phase)) == ("F1901M", "F1901R")
    retreats = spring.before.phase.following(rules.year)
    assert adjudicate(rules, spring.before, {}, until=retreats).state.phase == retreats


def test_the_next_phase_does_not_tell_of_an_edit_in_the_dark():
    case = {"variants": ["nuclear"], "mailed": True, "phase": "S1901M", "units": {"FRANCE": ["A BUR"]}}
    case |= {"centres": {"FRANCE": ["PAR"]}, "missiles": {"FRANCE": ["NUKE PAR"]}}
    blast = {"orders": {"FRANCE": ["Nuke Par - Ber"]}}
    for edits in [], ["PLACE Italy A Sil"]:
        *_, (_, fall) = play({**case, "steps": [blast, {"edits": edits, "orders": {}}]})
        assert str(fall.state.phase) == "F1901R"


def test_an_export_keeps_an_edit_made_in_an_empty_phase_after_a_blast():
    case = {"variants": ["nuclear"], "mailed": True, "missiles": {"FRANCE": ["NUKE PAR"]}}
    blast, edit = {"orders": {"FRANCE": ["Nuke Par - Ber"]}}, {"phase": "S1901R", "edits": ["PLACE Italy A Tus"]}
    *_, (_, result) = play({**case, "steps": [blast, edit]})
    assert "TUS" in result.state.occupants


def test_a_centre_in_the_dark_is_in_doubt_only_after_a_fall_count():
    assert "Germany 2 KIE MUN -BER" in told(BLAST, "ITALY")
    assert "Germany 0+ KIE? MUN?" in told(BLAST + "\nThen next: F1901M\nIn F1901R:", "ITALY")


def test_a_unit_in_plain_sight_shows_its_strength_and_not_its_morale():
    body = """Variants: nuclear, shellshock
    Dark: MUN
    Morale: ROM 27, MUN 7
    Italy orders: A Rom - Apu; A Ven - Apu
    Germany orders: A Mun H"""
    report = told(body, "FRANCE")
    assert "strength 1.5" in report and "1.5 v 1" in report
    assert "morale 2" not in report and "strength 0.5" not in report


def test_what_is_remembered_does_not_say_where_in_the_dark_a_scud_hovers():
    body = """Dark: MUN, RUH
    Units: Germany A KIE
    Missiles: France NUKE PAR; Germany SCUD KIE
    France orders: Nuke Par - Den
    Germany orders: Fire scud Kie at {}"""
    assert told(body.format("Mun"), "ITALY") == told(body.format("Ruh"), "ITALY")
    assert "German A KIE, SCUD KIE over the cloud" in told(body.format("Mun"), "ITALY")


def test_what_is_remembered_does_not_say_how_many_potentials_lay_together_in_the_dark():
    body = """Variants: nuclear, heisenberg
    Dark: BOH, VIE
    Units: Germany A VIE
    Potentials: Germany A {} of VIE, A BOH of VIE
    Missiles: France NUKE PAR
    France orders: Nuke Par - Ber
    Germany orders: {} Boh - Mun"""
    assert told(body.format("BOH", "PA2"), "ITALY") == told(body.format("VIE", "PA"), "ITALY")
    assert "German PA MUN;" in told(body.format("BOH", "PA2"), "ITALY")
