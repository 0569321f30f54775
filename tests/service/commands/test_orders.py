"""Orders by mail: receipts, plans and conditions."""

import zlib
from datetime import timedelta

import pytest
from sqlalchemy import text

FALL = {"phase": "F1901M", "units": {"FRANCE": ["A BUR", "F MAO"], "GERMANY": ["A MUN", "A RUH"]}}
ATTACK = "A Mun - Bur\nA Ruh S A Mun - Bur"


def test_the_receipt_leads_with_what_needs_attention(club):
    club.start()
    said = club.say("france", "Dear GM,\nA Par - Bur\nF Bre - Mun\nA Mar S A Par - Gas\nAnn")
    places = [
        said.index(part) for part in ("F Bre - Mun", "PLEASE CHECK", "ORDERS FOR SPRING 1901", "NOT USED", "Dear")
    ]
    assert places == sorted(places) and "No order yet for F BRE" in said
    assert club.orders("france") == ["A MAR S A PAR - GAS", "A PAR - BUR"]


def test_a_later_order_replaces_only_its_own_unit_and_clear_withdraws_all(club):
    club.start()
    club.mail("france", "A Par - Bur\nF Bre - Mao")
    assert "No longer in force: A PAR - BUR" in club.say("france", "A Par - Pic")
    assert club.orders("france") == ["A PAR - PIC", "F BRE - MAO"]
    assert "A PAR - PIC" in club.say("france", "status")
    club.mail("france", "A Mar H\nCLEAR\nA Par - Gas")
    assert club.orders("france") == ["A PAR - GAS"]


def test_chat_that_begins_with_a_keyword_spoils_nothing(club):
    club.start()
    chat = ["Game on!", "Sign on the dotted line", "Draw?", "Phase two of my plan begins", "Press on regardless, I say"]
    chat += ["Resign yourself to defeat", "If only I had a fleet", "Try to stop me", "Phase: Spring 1901", "Game: demo"]
    for line in chat:
        letters = club.mail("france", f"CLEAR\n{line}\nA Par - Bur")
        assert club.orders("france") == ["A PAR - BUR"] and "NOT ACCEPTED" not in letters.text, line
    assert not club.look(lambda game: game.people.seats["FRANCE"].vote)


def test_an_order_in_a_signature_is_queried_and_can_be_confirmed(club):
    club.start()
    assert "NOT used" in club.say("france", "A Par - Bur\n\n-- \nF Bre - Mao")
    assert club.orders("france") == ["A PAR - BUR"]
    club.mail("france", "CONFIRM")
    assert club.orders("france") == ["A PAR - BUR", "F BRE - MAO"]


def test_a_form_edited_inside_the_quotation_is_queried_even_if_it_is_wrong(club):
    welcome = club.start().to("france")[0].text.replace("\nF BRE H\n", "\nF BRE - Maoo\n")
    said = club.say("france", "".join(f"> {line}\n" for line in welcome.splitlines()))
    assert "F BRE - Maoo" in said and "NOT used" in said and said.count("NOT used") == 1


def test_a_mail_counts_by_when_it_arrived(club):
    club.start()
    deadline = club.deadline
    club.app.fixed_now = deadline + timedelta(hours=1)
    club.deliver("france", "A Par - Bur", at=deadline)
    club.deliver("germany", "A Mun - Bur", at=deadline + timedelta(seconds=1))
    assert "came after the deadline" in club.tick().to("germany", "receipt").text
    assert "A BUR" in club.status()["units"]["FRANCE"] and club.status()["orders"] == {}


def test_a_block_that_has_its_end_holds_all_that_is_above_that(club):
    club.start()
    assert "KEPT FOR" not in club.say("france", "TRY\nSTATUS\nPHASE F1901M\nA Par - Bur\nEND")
    club.admin("TRY", "BECOME France", "A Par - Pic", "END")
    assert not club.orders("france")
    club.mail("france", "IF Bur is occupied\nPHASE F1901M\nA Par - Bur\nEND")
    club.mail("italy", "if Tus is occupied\nA Rom H\nPHASE F1901M\nif Pie is empty\nA Ven - Pie\nend")
    club.pass_deadline()
    assert (club.orders("france"), club.orders("italy")) == ([], ["A VEN - PIE"])


def test_orders_for_a_later_phase_are_filed_when_it_opens(club):
    club.start()
    club.mail("france", "A Par - Bur\nPHASE F1901M\nA Bur - Bel\nF Bre - Mao\nA Pic H")
    assert "KEPT FOR F1901M (FALL 1901 MOVES)" in club.say("france", "PHASE Fall 1901\nF Bre - Eng")
    assert club.orders("france") == ["A PAR - BUR"]
    assert '"A Pic H", which you sent ahead, is refused' in club.pass_deadline().to("france").text
    assert club.orders("france") == ["A BUR - BEL", "F BRE - ENG"]


def test_an_order_that_was_wrapped_over_two_lines_is_kept_whole(club):
    club.start()
    said = club.say("france", "PHASE F1901M\nArmy Marseilles supports Army Paris to\nBurgundy\nA Par - Burr\nCheers!")
    assert said.count("A Par - Burr") == said.count("Cheers") == 1
    club.pass_deadline()
    assert club.orders("france") == ["A MAR S A PAR - BUR"]


def test_a_plan_can_be_cleared(club):
    club.start()
    club.mail("france", "A Par H\nPHASE F1901M\nA Par - Bur")
    club.mail("france", "PHASE F1901M\nCLEAR")
    assert club.orders("france") == ["A PAR H"]
    club.pass_deadline()
    assert club.orders("france") == []


@pytest.mark.parametrize("phase", ["S1901M", "F1910M", "F1901X"])
def test_orders_under_a_refused_phase_are_for_no_phase(club, phase):
    club.start(case=FALL)
    assert "for no phase" in club.say("france", f"F Mao - Spa/nc\nPHASE {phase}\nA Bur - Bel")
    assert club.orders("france") == ["F MAO - SPA/NC"]


def test_conditions(club):
    club.start()
    club.play(france="A Par - Bur\nF Bre - Pic", germany="A Mun - Bur")
    truths = {
        "Bur is empty": True,
        "Picardy is occupied": True,
        "Germany is in Mun": True,
        "I am in Bur": False,
        "I own Par": True,
        "Italy does not own Ven": False,
        "A Par - Bur succeeds": False,
        "Par-Bur fails": True,
        "F Bre to Picardy succeeded": True,
        "Bre succeeds": True,
        "Par is dislodged": False,
        "Germany attacks Bur": True,
        "Bur is empty and Italy attacks Bur": False,
        "Bur is occupied or not Italy attacks Bur": True,
    }
    for condition, truth in truths.items():
        club.mail("france", f"CLEAR\nIF {condition}\nA Mar - Spa\nELSE\nA Mar - Pie\nEND")
        assert club.orders("france") == ["A MAR - SPA" if truth else "A MAR - PIE"], condition


def test_a_condition_that_cannot_be_read_files_neither_branch(club):
    club.start()
    for condition in "it rains", "Atlantis is empty":
        for phase in "S1901M", "F1901M":
            said = club.say("france", f"PHASE {phase}\nIF {condition}\nA Mar - Spa\nELSE\nA Mar - Pie\nEND\nA Par H")
            assert "NOT ACCEPTED" in said
    assert club.orders("france") == ["A PAR H"]
    club.pass_deadline()
    assert club.orders("france") == ["A PAR H"]


def test_a_two_season_year_takes_two_deadlines(club):
    club.start(case=FALL, rules={"two_season": "yes"})
    assert "no retreats or builds" in club.say("france", "A Bur - Mun")
    assert "no retreats or builds" not in club.say("france", "A Bur - Mun, A Bur retreats to Gas")
    assert club.orders("france") == ["A BUR - MUN"]
    french = "F Mao - Por\nIF Bur is dislodged\nA Bur R Bel\nEND\nIF I own Bel\nBuild F Bre\nELSE\nBuild A Par\nEND"
    letters = club.play(france=french, germany=ATTACK)
    assert club.phase == "S1902M" and club.status()["units"]["FRANCE"] == ["A BEL", "F BRE", "F POR"]
    assert len(letters.to("france", "report")) == 1
    club.pass_deadline()
    assert club.phase == "F1902M"


def test_each_phase_is_stored_and_never_overwritten(club):
    def judged():
        stored = text("SELECT phase, orders, result FROM turns WHERE result NOTNULL")
        return club.look(lambda game: game.work.session.execute(stored).all())

    club.start()
    club.play(france="A Par - Bur")
    (first,) = judged()
    club.admin("ROLLBACK S1901M")
    club.tick()
    club.play(france="A Par - Pic")
    assert judged()[0] == first and len(judged()) == 2 and b'{"format":1' in zlib.decompress(first.result)
