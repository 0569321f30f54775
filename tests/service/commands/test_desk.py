"""Corrections, standbys' orders, commands for all games, and the archive of all games."""

import re
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from gm.cli import app
from tests.club import Club, address, words
from tests.replies import press, reply

UNITS = {"FRANCE": ["A PAR", "F BRE"], "GERMANY": ["A MUN", "A RUH"], "ITALY": ["A ROM"]}
CENTRES = {"FRANCE": ["PAR", "BRE"], "GERMANY": ["MUN", "BER"], "ITALY": ["ROM"]}


def start(club, **rules):
    club.start(case={"phase": "S1901M", "units": UNITS, "centres": CENTRES}, powers=list(UNITS), rules=rules)


def gm(folder, *arguments):
    return CliRunner().invoke(app, ["--config", str(folder / "config.toml"), *arguments])


def misses(club):
    return club.look(lambda game: [seat.misses for seat in game.people.seats.values()])


def cast(club):
    return club.look(lambda game: [seat.vote for seat in game.people.seats.values()])


def test_rejudge_corrects_a_phase_without_opening_it(club):
    start(club)
    club.play(france="A Par - Pic", germany="A Mun - Tyr")
    club.mail("germany", "A Tyr - Ven")
    club.admin("EXTEND 9 days", "EDITORIAL", "My mistake.", "ENDPRESS")
    club.tick()
    deadline = club.deadline
    letters = club.mail("boss", "REJUDGE S1901M\nBECOME France\nA Par - Bur\nBECOME GM\nPLACE Italy F Nap")
    status = club.status()
    assert (club.phase, club.deadline, misses(club)) == ("F1901M", deadline, [0, 0, 1])
    assert (
        "A BUR" in status["units"]["FRANCE"]
        and "A TYR" in status["units"]["GERMANY"]
        and "F NAP" in status["units"]["ITALY"]
    )
    assert "] Your correction of Spring 1901 moves" in letters.to("boss", "receipt")[0].subject
    report = letters.to("germany")
    assert (
        [one.kind for one in report] == ["report"] and "has corrected" in report.text and "reopened" not in letters.text
    )
    assert "My mistake." in report.text and status["orders"] == {"GERMANY": ["A TYR - VEN"]}
    club.mail("germany", "A Tyr - Boh")
    club.admin("REJUDGE S1901M", "PLACE Italy F Nap")
    assert "NOT on file" not in club.tick().text and club.orders("germany") == ["A TYR - BOH"]


def test_a_correction_prints_no_press_early_and_drops_no_ready_in_silence(club):
    start(club)
    club.play(france="A Par - Pic")
    club.deliver("france", "ZINE Paris\nWe have stabbed Germany.\nENDPRESS\nREADY")
    club.deliver("italy", "A Rom - Nap?")
    club.mail("germany", "WAIT")
    letters = club.mail("boss", "REJUDGE S1901M\nBECOME France\nA Par - Gas")
    assert all("Spring 1901 moves, corrected" in one.subject for one in letters.of("report"))
    assert "stabbed" not in letters.text and "Your press" not in letters.to("germany").text
    assert "waits until Fall 1901" in letters.to("france").text and "Your READY" in letters.to("france").text
    assert "waiting for CONFIRM, and are NOT carried out: A ROM - NAP." in letters.to("italy").text
    assert club.look(lambda game: {power: one.readiness for power, one in game.turn.sheets.items()}) == {
        "GERMANY": "wait"
    }
    assert "stabbed" in club.pass_deadline().to("germany").text


def test_press_waits_for_its_phase_when_a_correction_puts_another_first(club):
    start(club)
    club.play(france="A Par H", germany="A Mun H")
    club.mail("france", "ZINE Paris\nWe have stabbed Germany.\nENDPRESS")
    club.admin("REJUDGE S1901M", "PLACE France A Bur", "BECOME Germany", "A Mun - Bur", "A Ruh S A Mun - Bur")
    assert club.phase == "S1901R" and "stabbed" not in club.tick().text + club.pass_deadline().text
    assert "stabbed" in club.pass_deadline().to("germany").text


def test_a_correction_with_a_faulty_line_is_not_made(club):
    start(club)
    club.play(france="A Par - Pic")
    before = club.status()
    answer = club.admin("REJUDGE S1901M", "BECOME France", "F Bre - Mao", "A Par - Mos")
    assert answer.problems and "Nothing from this line on" in answer.text
    assert club.status() == before and not club.tick()
    assert "Put this line above REJUDGE" in words(club.admin("REJUDGE S1901M", "EJECT France"))
    assert club.admin("REJUDGE F1905M").text.count('"REJUDGE F1905M"') == 1


def test_a_rollback_warns_and_keeps_what_was_written_for_the_next_report(club):
    start(club)
    club.pass_deadline()
    club.mail("france", "ZINE Paris\nAll is calm.\nENDPRESS")
    said = club.admin("EDITORIAL", "Once more.", "ENDPRESS", "ROLLBACK S1901M", "PREDICT").text
    assert "players have seen the result" in said and "All is calm." in said and "Once more." in said
    letters = club.tick()
    assert "WITHDRAW ZINE" in letters.to("france").text and "WITHDRAW" not in letters.to("italy").text
    assert "Once more." in club.pass_deadline().to("italy").text
    assert "All is calm." in club.letters.to("italy")[-1].text and "Once more." not in club.pass_deadline().text


def test_a_called_standbys_orders_are_used_if_the_player_misses_again(club):
    start(club, two_season="yes")
    for who in "ann", "bob", "cy":
        club.mail(who, "JOIN demo")
    letters = club.play(germany="A Mun - Bur")
    assert "lose your seat" in letters.to("france").text and "lose your seat" not in letters.to("germany").text
    assert "orders for France (A PAR and F BRE)" in letters.to("ann").text
    assert "Only a player" in club.say("cy", "A Par - Pic")
    assert "No order yet for F BRE" in club.say("ann", "A Par - Gas")
    club.mail("italy", "A Rom - Nap")
    said = club.say("bob", "A Rom - Tus\nA Par H")
    assert "A ROM - TUS" in said and "NAP" not in said and "NOT ACCEPTED" in said
    club.mail("ann", "A Par - Gas\nF Bre - Pic\nBuilds: A Par")
    club.mail("ann", "F Bre - Eng")
    assert "A PAR - GAS" in club.say("ann", "STATUS") and "GAS" not in club.say("france", "STATUS")
    assert club.status()["orders"] == {"ITALY": ["A ROM - NAP"]}
    assert "lose your seat" in club.tick(days=6, hours=1).to("france", "reminder").text
    letters, status = club.play(germany="READY"), club.status()
    assert sorted(status["units"]["FRANCE"]) == ["A GAS", "F ENG"] and "A NAP" in status["units"]["ITALY"]
    assert status["players"]["FRANCE"] == address("ann") and status["players"]["ITALY"] == address("italy")
    assert "were the standby's" in letters.to("germany").text and "Only a player" in club.say("bob", "A Nap H")


@pytest.mark.parametrize("germany", ["A Mun H", "A Mun - Bur\nA Ruh S A Mun - Bur"], ids=["builds", "retreats first"])
def test_a_standbys_builds_go_with_the_seat_and_are_not_shown_to_its_last_player(club, germany):
    start(club)
    club.deliver("ann", "JOIN demo")
    club.admin("OWNER Bel France", "PLACE Italy A Bur")
    club.play(germany="A Mun H", italy="A Rom H")
    club.deliver("ann", "A Par - Gas\nBuilds: A Par")
    club.deliver("ann", "Retreats: F Bre - Pic")
    letters = club.play(germany=germany, italy="A Rom H")
    assert "no longer play" in letters.to("france").text and "BUILD" not in letters.to("france").text
    club.admin("PROCESS F1901R")
    assert club.orders("france") == ["BUILD A PAR"]


def test_one_command_pauses_resumes_or_extends_every_game(club, tmp_path):
    games = [Club(club.app, name) for name in ("one", "two", "ill")]
    for game in games:
        start(game)
    games[2].admin("PAUSE")
    deadlines = [game.deadline for game in games]
    club.tick()
    assert not club.mail("boss", "Extend all games by 7 days", subject="holiday").to("france")
    assert len(club.mail("boss", "CONFIRM").to("france")) == 3
    assert [game.deadline for game in games] == [one + timedelta(days=7) for one in deadlines]
    assert "2 games paused: one, two" in gm(tmp_path, "admin", "all", "PAUSE ALL").stdout
    assert not club.tick(days=30).of("report")
    games[0].admin("RESUME ALL")
    assert [game.status()["stage"] for game in games] == ["running", "running", "paused"]
    assert "PAUSE ALL" in games[1].admin("AUDIT").text


def test_one_archive_holds_all_the_games_and_the_standings(club, tmp_path):
    for name, listed in ("done", "yes"), ("live", "yes"), ("private", "no"):
        start(game := Club(club.app, name), scoring="draw-size", listed=listed)
        game.mail("france", f"SET NAME <b>{name.upper()} & Co")
    Club(club.app, "done").admin(
        "REMOVE Ruh", "OWNER Ber Italy", "SET last_year 1901", "PROCESS S1901M", "PROCESS F1901M"
    )
    run, site = gm(tmp_path, "archive", "--all", str(tmp_path / "site")), tmp_path / "site"
    assert "Wrote 2 games" in run.stdout and "private is not listed" in run.stderr
    index = (site / "index.html").read_text()
    assert re.findall(r'<a href="(.*?)"', index) == ["live/index.html", "done/index.html"]
    assert "<td>&lt;b&gt;DONE &amp; Co</td><td>50</td>" in index and "LIVE" not in index and "@" not in index
    assert "Fall 1901" in index, "not the year after its last"
    assert '"../index.html"' in (site / "live" / "index.html").read_text()
    assert "--all DIR" in gm(tmp_path, "archive", "done").stderr


def test_only_those_whose_vote_a_correction_ends_are_told_so(club):
    start(club, draws="named")
    club.play(france="A Par - Pic")
    club.deliver("france", "DRAW FG")
    club.mail("germany", "PROPOSE DRAW GI\nDRAW GI")
    letters = club.mail("boss", "REJUDGE S1901M\nBECOME France\nA Par - Bur")
    assert {one.recipient for one in letters if "still counts" in words(one)} == {address("france")}
    assert "no longer counts" not in letters.text and club.look(lambda game: game.people.seats["FRANCE"].vote)
    letters = club.mail("boss", "ROLLBACK S1901M")
    assert {one.recipient for one in letters if "no longer counts" in words(one)} == {address("france")}
    assert "] The GM has reopened" in letters.to("france")[0].subject
    assert cast(club) == [None, "DRAW:GERMANY,ITALY", None]


def test_a_correction_brings_back_the_votes_and_proposals_that_lapsed_since(club):
    start(club, draws="named")
    club.deliver("france", "PROPOSE DRAW FG\nDRAW FG")
    club.mail("germany", "DRAW FG")
    club.admin("PROCESS S1901M")
    club.tick()
    club.mail("italy", "CONCEDE France")
    club.admin("PROCESS F1901M")
    assert "has not passed" in club.tick().text and cast(club) == [None, None, None]
    club.mail("germany", "NODRAW")
    letters = club.mail("boss", "ROLLBACK F1901M")
    assert cast(club) == ["DRAW:FRANCE,GERMANY", None, "FRANCE"] and "is proposed" in letters.to("germany").text
    assert {one.recipient for one in letters if "counts again" in words(one)} == {address("france"), address("italy")}
    club.admin("PROCESS F1901M")
    club.admin("REJUDGE S1901M")
    assert cast(club) == ["DRAW:FRANCE,GERMANY", None, "FRANCE"]
    club.admin("PROCESS F1901M", "ROLLBACK S1901M")
    assert cast(club) == ["DRAW:FRANCE,GERMANY", None, None], "Italy's vote was for a later phase"


def test_the_called_standby_gets_the_seat_of_a_player_who_resigns_with_the_orders_sent_for_it(club):
    start(club)
    club.deliver("ann", "JOIN demo")
    club.mail("bob", "JOIN demo")
    club.play(france="A Par - Pic")
    club.deliver("ann", "LEAVE")  # who was called for Germany
    club.deliver("bob", "A Rom - Nap")
    club.deliver("cy", "JOIN demo")
    club.deliver("dee", "JOIN demo")
    assert club.mail("france", "RESIGN").of("welcome").recipients == {address("dee")}
    assert club.mail("italy", "RESIGN").of("welcome").recipients == {address("bob")}
    assert club.orders("italy") == ["A ROM - NAP"]


@pytest.mark.parametrize(("text", "ending"), [("I am back.", None), ("I am out of the office until May.", "draw")])
def test_a_player_who_answers_press_has_not_vanished(club, text, ending):
    start(club)
    for _ in range(2):
        club.play(france="A Par H", germany="A Mun H")
    reply(club, press(club, "france", "PRESS TO Italy")[0], text)
    club.deliver("france", "DRAW")
    club.mail("germany", "DRAW")
    assert club.status()["ending"] == ending


def test_a_vote_is_taken_back_in_plain_words(club):
    start(club)
    for text in "CANCEL DRAW", "I withdraw my draw vote.", "Draw: no":
        assert "Your vote" in club.say("france", "VOTE DRAW")
        assert "You have no vote" in club.say("france", text)
    assert "no vote" not in club.say("france", "Draw no conclusions from this.")


@pytest.mark.parametrize("last_line", ["", "PROCESS S1901M"])
def test_a_correction_keeps_the_orders_that_are_still_valid_and_names_the_others(club, last_line):
    start(club, early="complete")
    club.play(france="A Par - Pic", germany="A Ruh - Hol\nA Mun - Tyr")
    club.deliver("france", "A Pic - Bel\nF Bre - Mao")
    club.mail("germany", "A Hol - Bel\nA Tyr - Ven")
    lines = "BECOME France\nA Par - Bur\nBECOME GM\nREMOVE Ruh\nPLACE Germany A Hol"
    letters = club.mail("boss", f"REJUDGE S1901M\n{lines}\n{last_line}")
    assert club.phase == "F1901M" and club.orders("france") == ["F BRE - MAO"]
    assert club.orders("germany") == ["A HOL - BEL", "A TYR - VEN"], "though another piece is now in Holland"
    assert "are NOT on file: A PIC - BEL." in letters.to("france").text
    assert "stand unless you change them: F BRE - MAO." in letters.to("france").text
    assert "NOT on file" not in letters.to("germany").text and "PIC - BEL" not in letters.to("germany").text
    assert "A BEL" in club.pass_deadline().text and "F MAO" in club.status()["units"]["FRANCE"]


def test_a_correction_settles_conditions_again_under_the_orders_sent_since(club):
    start(club)
    ahead = "PHASE F1901M\nIF Bur is empty\nA Mun - Bur\nELSE\nA Mun - Boh\nEND\nA Ruh - Bel"
    club.play(france="A Par - Pic", germany=f"A Mun H\n{ahead}")
    club.mail("germany", "A Ruh - Hol")
    assert club.orders("germany") == ["A MUN - BUR", "A RUH - HOL"]
    club.admin("REJUDGE S1901M", "BECOME France", "A Par - Bur")
    assert club.orders("germany") == ["A MUN - BOH", "A RUH - HOL"] and "RUH - BEL" not in club.tick().text
    club.mail("germany", "CLEAR")
    club.admin("REJUDGE S1901M", "BECOME France", "A Par - Gas")
    assert club.orders("germany") == []


def test_a_correction_keeps_a_called_standbys_orders(club):
    start(club)
    club.mail("ann", "JOIN demo")
    club.play(germany="A Mun - Tyr", italy="A Rom H")
    club.mail("ann", "A Par - Bur\nF Bre - Mao")
    club.admin("REJUDGE S1901M", "REMOVE Bre")
    assert "NOT on file: F BRE - MAO." in club.tick().to("ann").text
    club.admin("ROLLBACK S1901M", "REMOVE Bre", "SET last_year 1901")
    club.pass_deadline()
    letters, status = club.pass_deadline(), club.status()
    assert status["units"]["FRANCE"] == ["A BUR"] and status["stage"] == "over"
    assert status["players"]["FRANCE"] == address("ann") and not letters.of("welcome")


def test_orders_wait_for_their_phase_when_a_correction_puts_a_retreat_before_it(club):
    start(club)
    club.play(france="A Par - Bur")
    club.play(germany="A Mun - Bur")
    club.mail("italy", "A Rom - Nap")
    club.mail("boss", "REJUDGE F1901M\nBECOME Germany\nA Ruh S A Mun - Bur")
    assert club.phase == "F1901R" and "kept until that phase opens" in words(club.letters.to("italy")[-1])
    club.play(france="A Bur - Gas")
    assert club.phase == "S1902M" and club.orders("italy") == ["A ROM - NAP"]


def test_a_gms_doubtful_orders_wait_in_the_name_in_which_they_were_given(club):
    start(club)
    club.mail("boss", "GAME demo\nSTATUS", subject="")
    club.mail("boss", "BECOME France\nA Par - Bur?\nBECOME Italy\nA Rom - Nap?")
    club.mail("boss", "CONFIRM")
    assert club.status()["orders"] == {"FRANCE": ["A PAR - BUR"], "ITALY": ["A ROM - NAP"]}


@pytest.mark.parametrize("more", ["", "\nPRACTICE France"])
def test_nothing_waits_for_the_confirm_of_a_player_who_has_resigned(club, more):
    start(club)
    said = club.say("france", f"READY\nA Par - Bur?\nRESIGN{more}")
    assert "You have left demo" in said and "is dropped" in said and "reply CONFIRM" not in said
    assert "A PAR - BUR" not in club.say("france", "CONFIRM") and club.orders("france") == []


def test_ready_that_was_taken_back_does_not_wait_with_a_doubtful_order(club):
    start(club)
    club.mail("france", "READY\nA Par - Bur?\nWAIT")
    club.mail("france", "CONFIRM")
    assert club.look(lambda game: game.turn.sheets["FRANCE"].readiness) == "wait"


def test_a_correction_does_not_bring_back_cleared_orders(club):
    start(club)
    club.play(france="A Par - Bur")
    club.play(germany="A Mun - Bur", italy="A Rom H\nPHASE S1902M\nA Rom - Nap")
    club.mail("italy", "CLEAR\nWAIT")
    assert "Your WAIT" in club.mail("boss", "REJUDGE F1901M\nBECOME Germany\nA Ruh S A Mun - Bur").to("italy").text
    club.play(france="A Bur - Gas")
    assert club.phase == "S1902M" and club.orders("italy") == []


def test_orders_and_press_wait_for_their_phase_when_an_earlier_one_is_corrected(club):
    start(club, misses="none")
    for _ in range(2):
        club.pass_deadline()
    club.deliver("france", "ZINE Paris\nWe have stabbed Germany.\nENDPRESS\nF Bre - Mao")
    club.mail("italy", "A Rom - Nap")
    letters = club.mail("boss", "REJUDGE S1901M\nBECOME Germany\nA Ruh S A Mun")
    assert "kept until that phase opens" in letters.to("italy").text
    club.mail("france", "PHASE S1902M\nCLEAR")
    assert "stabbed" not in letters.text + club.pass_deadline().text
    assert club.status()["orders"] == {"ITALY": ["A ROM - NAP"]} and "stabbed" in club.admin("PREDICT").text
    assert "stabbed" in club.pass_deadline().to("germany").text


@pytest.mark.parametrize("proposal", ["", "PROPOSE DRAW\n"])
def test_a_correction_that_puts_a_power_out_ends_the_votes_and_not_the_game(club, proposal):
    start(club)
    club.pass_deadline()
    club.deliver("france", f"{proposal}DRAW")
    club.mail("germany", "DRAW")
    letters = club.mail("boss", "REJUDGE S1901M\nREMOVE Rom\nOWNER Rom France")
    assert "no longer counts" in letters.to("germany").text and club.status()["stage"] == "running"
    assert not club.look(lambda game: any(seat.vote for seat in game.people.seats.values()))


def test_confirm_reads_a_time_as_the_receipt_did(club):
    start(club)
    meant = club.now + timedelta(days=3)
    asked = club.mail("boss", "GAME demo\nSET DEADLINE in 3 days", "Sooner")[0]
    away = club.mail("france", "SET ABSENCE 1 day", "Away")[0]
    club.tick(days=2)
    assert "That ended on" in reply(club, away, "CONFIRM").text
    reply(club, asked, "CONFIRM")
    assert abs(club.deadline - meant) < timedelta(minutes=5)


def test_a_correction_gives_no_caretaker_to_a_player_who_was_ready_and_loses_no_builds(club):
    start(club, nmr="caretaker", two_season="yes")
    club.admin("OWNER Bel France", "OWNER Nap Italy", "BECOME France", "A Par H", "PROCESS S1901M")
    club.tick()
    club.deliver("france", "A Par - Gas\nBuilds: A Par\nRESIGN")
    club.mail("germany", "READY")
    assert "BUILD A PAR" in club.admin("PREDICT").text and not club.tick()
    club.mail("italy", "READY")
    units = club.status()["units"]
    assert "A PAR" in units["FRANCE"] and len(units["ITALY"]) == 1, "no caretaker builds for one who met the deadline"
    club.admin("REJUDGE F1901M", "PLACE Germany F Bar")
    after = club.status()["units"]
    assert after["FRANCE"] == units["FRANCE"] and after["ITALY"] == units["ITALY"]


def test_a_player_who_is_back_neither_vanishes_nor_loses_the_seat_by_a_correction(club):
    start(club)
    for _ in range(3):
        club.play(germany="A Mun H", italy="A Rom H")
    assert "does not meet the deadline" in club.say("france", "Thanks!")
    club.mail("ann", "JOIN demo")
    for correction in "REJUDGE S1902M", "ROLLBACK S1902M":
        club.admin(correction, "BECOME Italy", "A Rom - Tus")
        club.admin("BECOME Germany", "DRAW", "BECOME Italy", "DRAW")
        assert club.status()["stage"] == "running" and club.status()["players"]["FRANCE"] == address("france")
    club.admin("EJECT ann@example.org", "EJECT France")
    assert club.status()["ending"] == "draw" and "JOIN" not in club.tick().text


def test_what_is_taken_back_after_a_rollback_does_not_stand_again(club):
    start(club)
    club.play(france="PHASE F1901M\nA Par - Bur", germany="PHASE F1901M\nA Mun - Boh")
    club.deliver("germany", "A Ruh - Bel")
    club.mail("italy", "A Rom - Nap")
    club.admin("ROLLBACK S1901M", "REPLACE Italy bob@example.org")
    club.tick()
    said = club.say("germany", "PHASE F1901M\nCANCEL Mun\nA Ruh - Hol")
    assert "will now NOT come back: A MUN - BOH; A RUH - BEL." in said
    club.play(france="PHASE F1901M\nCLEAR")
    assert club.status()["orders"] == {"GERMANY": ["A RUH - HOL"]}


def test_a_new_player_has_time_to_change_the_orders_and_cannot_read_the_last_ones_press(club):
    start(club, early="complete")
    club.deliver("france", "A Par H\nF Bre H\nSTATEMENT\nI was Ann Smith.\nENDPRESS")
    club.mail("germany", "A Mun H\nA Ruh H")
    club.admin("BECOME France", "SET NAME Ann Smith", "REPLACE France bob@example.org")
    welcome = club.mail("italy", "A Rom H").to("bob").text
    assert "Send READY when" in welcome and "Ann Smith" not in welcome and club.phase == "S1901M"
    assert "Ann Smith" not in club.say("bob", "MY PRESS\nREADY") and club.phase == "F1901M"
    assert "Ann Smith" in club.admin("BECOME France", "MY PRESS").text
