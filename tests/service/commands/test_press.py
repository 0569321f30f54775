import re

import pytest

from tests.club import address


def readers(letters):
    return {letter.recipient.partition("@")[0] for letter in letters.of("press")}


@pytest.mark.parametrize("opening", ["PRESS TO England, Italy", "press to ei", "Press to England and Italy:"])
def test_press_reaches_only_those_named(club, opening):
    club.start()
    letters = club.mail("france", f"A Par - Bur\n{opening}\nLet us be friends.\nA Mar - Pie\nENDPRESS\nF Bre - Mao")
    assert readers(letters) == {"england", "italy"} and "From France" in letters.to("italy").text
    assert "Bur" not in letters.of("press").text and club.orders("france") == ["A PAR - BUR", "F BRE - MAO"]


def test_a_doubtful_name_sends_nothing(club):
    club.start()
    for names in "It", "England, Spain":
        assert not readers(club.mail("france", f"PRESS TO {names}\nHello\nENDPRESS"))


def test_a_broadcast_reaches_everyone_else(club):
    club.start()
    club.mail("ann", "WATCH demo")
    assert len(readers(club.mail("france", "BROADCAST: Peace!")) - {"france"}) == 8


def test_zine_press_and_the_editorial_are_in_the_next_report_only(club):
    club.start()
    club.mail("france", "ZINE Paris\nAll is calm.\nENDPRESS")
    club.admin("EDITORIAL", "Play nicely.", "ENDPRESS")
    report = club.pass_deadline().to("italy").text
    assert "All is calm." in report and "paris" in report.lower() and "Play nicely." in report
    assert "All is calm." not in club.pass_deadline().text


def test_grey_press_names_nobody(club):
    club.start(rules={"press": "grey"})
    (letter,) = club.mail("france", "PRESS TO Italy\nBeware.\nENDPRESS").of("press")
    assert "France" not in letter.subject + letter.text


def test_a_game_without_press_still_lets_a_player_write_to_the_gm(club):
    club.start(rules={"press": "none"})
    for opening in "PRESS TO Italy", "BROADCAST", "ZINE":
        assert "no press" in club.say("france", f"{opening}\nPsst\nENDPRESS")
    assert readers(club.mail("france", "PRESS TO GM\nHelp!\nENDPRESS")) == {"boss"}
    assert readers(club.mail("boss", "PRESS TO France\nYes?\nENDPRESS")) == {"france"}
    assert "Psst" not in club.pass_deadline().text


def test_unclosed_press_that_holds_own_orders_is_held(club):
    club.start()
    letters = club.mail("france", "PRESS TO Germany\nI will stay out of Burgundy.\n\nA Par - Bur")
    assert not readers(letters) and "NOT been sent" in letters.text and club.orders("france") == []
    assert readers(club.mail("france", "CONFIRM")) == {"germany"}
    assert readers(club.mail("france", "PRESS TO Germany\nTry this:\nA Mun - Tyrolia")) == {"germany"}
    for rest in "A Par - Bur\nZine Paris\nAll is quiet.", "Press Italy\nLet us attack Germany.":
        letters = club.mail("france", f"PRESS TO Germany\nHello\n{rest}\nENDPRESS")
        assert not readers(letters) and "NOT been sent" in letters.text, "the ENDPRESS is that of the second"
    letters = club.mail("boss", "BECOME France\nPRESS TO Germany\nHello\nBECOME Italy\nPRESS TO Turkey\nHello")
    assert "From France" in letters.to("germany").text and "From Italy" in letters.to("turkey").text


def test_press_inside_a_block_is_not_sent_and_does_not_end_it(club):
    club.start()
    tried = club.say("france", "TRY\nA Mar H\nPRESS TO Italy\nHello\nENDPRESS\nA Par - Gas\nEND")
    assert "A PAR - GAS" in tried and not club.orders("france")
    message = "PRESS TO Italy: A Mar - Pie\nEnd\nF Bre H\nENDPRESS"
    assert "NOT done" in club.say("france", f"IF Bur is empty\nA Mar H\n{message}\nA Par H\nELSE\nA Par - Pic\nEND")
    assert "NOT done" in club.say("france", "PHASE F1901M\nIF Germany is in Bur\nPRESS TO Italy\nHelp!")
    assert club.orders("france") == ["A MAR H", "A PAR H"] and not club.letters.of("press")
    unclosed = "IF Bur is empty\nA Mar H\nPRESS TO Italy\nHello\nENDPRESS\nIF Pic is empty\nA Par H\nEND"
    assert readers(club.mail("france", unclosed)) == {"italy"}


def test_held_press_of_the_gm_goes_out_in_the_name_that_it_was_written_in(club):
    club.start()
    club.mail("boss", "BECOME France\nPRESS TO Italy\nA Par - Bur\nEND\nBECOME GM\nPRESS TO Turkey\nAUDIT")
    assert not club.letters.of("press")
    letters = club.mail("boss", "CONFIRM")
    assert readers(letters) == {"italy", "turkey"}
    assert "From France" in letters.to("italy", "press").text and "France" not in letters.to("turkey", "press").text


def test_orders_swallowed_by_a_block_that_is_not_closed_are_not_dropped_in_silence(club):
    club.start()
    assert "NOT used either" in club.say("france", "PRESS TO Spain\nHello\nA Par - Bur")
    assert "NOT filed" in club.say("france", "TRY\nA Par - Bur")


def test_confirming_a_keyless_mail_does_not_release_its_unclosed_press(club):
    club.start()
    club.mail("france", "F Bre - Mao\nPRESS TO Germany\nHello\nA Par - Bur", subject="no key")
    assert not readers(club.mail("france", "CONFIRM")) and club.orders("france") == ["F BRE - MAO"]


def test_relayed_text_holds_no_key_password_or_address_and_stays_text(club):
    club.start()
    subject = club.subjects[address("france")]
    key = re.search(r"#(\w+)", subject)[1]
    text = f"{subject}\nmy key: {key.upper()}\nSIGNON Fdemo hunter2\nFrance@example.org\n{{{{ 6 * 7 }}}} <b>"
    club.mail("france", f"PRESS TO Italy\n{text}\nENDPRESS\nZINE {key}\n{text}\nENDPRESS")
    club.pass_deadline()
    for letter in club.letters.to("italy")[1:]:
        whole = (letter.text + (letter.html or "")).lower()
        assert "{{ 6 * 7 }} <b>" in letter.text and "7 }} <b>" not in (letter.html or "")
        assert not any(secret in whole for secret in (key, "hunter2", "france@example.org"))
