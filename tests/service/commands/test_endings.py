"""Draws that name who shares, proposals, declared results, scores and standings."""

import json

import pytest
from typer.testing import CliRunner

from gm.cli import app
from gm.service.games.scoring import scores
from tests.club import Club, address, words
from tests.replies import SHAPES, only, press, reply

CENTRES = {
    "ENGLAND": ["LON", "EDI", "LVP"],
    "FRANCE": ["PAR", "MAR", "BRE"],
    "GERMANY": ["BER", "MUN"],
    "ITALY": ["ROM"],
}
CASE = {"phase": "S1905M", "centres": CENTRES, "units": {power: [f"A {own[0]}"] for power, own in CENTRES.items()}}
FOUR = [power.lower() for power in CENTRES]


def start(club, **rules):
    club.start(case=CASE, powers=list(CENTRES), rules={"draws": "named"} | rules)


def vote_of(club, power):
    return club.look(lambda game: game.people.seats[power].vote)


def result(club):
    status = club.status()
    return status["ending"], "".join(power[0] for power in status["victors"])


def test_a_game_talked_through_by_reply_ends_in_a_scored_three_way_draw(club, tmp_path):
    start(club, scoring="draw-size")
    club.mail("france", "SET NAME Ann")
    letters = press(club, "france", "PRESS TO England, Germany, Italy", "Shall we stop here?")
    for shape, who in zip(SHAPES, ("england", "germany", "italy"), strict=True):
        letters = reply(club, letters.to(who)[0], f"REPLY ALL\nThat suits {who}.", shape)
        assert letters.recipients == set(map(address, FOUR)) - {address(who)} and not letters.of("receipt")
        assert all(one.text.count("  | ") == 1 and f"| That suits {who}." in one.text for one in letters)
    club.play(england="A Lon H", france="A Par H", germany="A Ber H")
    aside = only(reply(club, letters.to("france")[0], "Would you stand aside?", SHAPES[1]), "italy")
    assert "If I must." in only(reply(club, aside, "If I must.", SHAPES[2]), "france").text
    told = club.mail("france", "PROPOSE DRAW EFG").of("notice")
    assert len(told) == 5 and len({one.text for one in told}) == 1
    for who, vote in ("england", "DRAW EFG"), ("france", "Draw England, France and Germany"), ("germany", "draw efg"):
        assert club.mail(who, vote).recipients == {address(who)}
    assert "A draw is proposed" in club.play(france="A Par H").to("italy", "report").text
    report = club.mail("italy", "SET DRAW G/F/E").to("italy", "report")[0]
    assert result(club) == ("draw", "EFG")
    assert "SCORES (DRAW-SIZE)" in report.text and "England 33.33 France 33.33 Germany 33.33 Austria 0" in words(report)
    assert "33.33" in report.html
    said = club.say("italy", "STANDINGS")
    assert "1 33.33 1 100% of 2 Ann" in said and "4 0 1 0% of 2 Italy in demo (you)" in said and "@" not in said
    run = CliRunner().invoke(app, ["--config", str(tmp_path / "config.toml"), "standings"])
    assert "1 33.33 1 50% of 2 england@example.org" in words(run.stdout)


def test_a_draw_needs_every_survivors_vote_for_the_same_one(club):
    start(club)
    for who, vote in zip(FOUR, ("DRAW EFG", "DRAW EFG", "DRAW EF", "DRAW"), strict=True):
        club.mail(who, vote)
    assert "leaves you out" in club.say("italy", "DRAW EFG") and result(club) == (None, "")
    assert "a draw between England and France" in club.say("germany", "STATUS")
    club.mail("germany", "PROPOSE DRAW EFGI\nDRAW EFGI")
    for who in "england", "france", "italy":
        club.mail(who, "DRAW")
    assert result(club) == ("draw", "EFGI")


def test_no_part_of_a_vote_is_guessed(club):
    start(club)
    for text in (
        "DRAW EFG if Italy agrees",
        "DRAW IF Germany",
        "DRAW EFG?",
        "DRAW not EFG",
        "DRAW EFR",
        "DRAW EFM",
        "DRAW GER",
        "Draw England, Frnace, Germany",
        "draw fig",
        "If Germany agrees:\nDRAW EFG",
        "My bluff:\nPROPOSE DRAW EFG",
        "DRAW EFG\nbut only if Italy agrees",
        "DRAW England, France,\nGermany",
        "DRAW England, France\nand Germany",
        "DRAW England, France\nGermany",
        "DRAW\nEngland, France, Germany",
        "DRAW:\nEFG",
    ):
        letters = club.mail("france", text)
        assert "check" in only(letters, "france").subject and vote_of(club, "FRANCE") is None, text
    assert "check" not in club.mail("france", "Draw your own conclusions from it\nA Par H")[0].subject
    club.mail("france", "DRAW EFG\nFrance")
    assert vote_of(club, "FRANCE") == "DRAW:ENGLAND,FRANCE,GERMANY"


def test_a_vote_lasts_as_long_as_its_proposal_and_shows_in_no_report(club):
    start(club)
    club.mail("england", "DRAW EF")
    club.mail("germany", "DRAW EG")
    assert "not a vote" in club.say("france", "PROPOSE DRAW England, France") and vote_of(club, "FRANCE") is None
    assert "already proposed" in only(club.mail("italy", "propose a draw EF"), "italy").text
    assert "which draw you mean" in club.say("italy", "DRAW")
    assert "three proposals" in club.say("france", "PROPOSE DRAW FG\nPROPOSE DRAW FI\nPROPOSE DRAW ALL")
    assert club.pass_deadline().to("italy").text.count("NMR: no orders") >= 3
    assert (vote_of(club, "ENGLAND"), vote_of(club, "GERMANY")) == ("DRAW:ENGLAND,FRANCE", None)
    report = club.pass_deadline().to("italy").text
    assert "proposed" not in report and vote_of(club, "ENGLAND") is None
    assert "a draw between England and France has not passed" in report


def test_a_vanished_seat_cannot_block_a_draw_that_includes_it(club):
    start(club, misses="1")
    three = FOUR[:3]
    for who in three:
        club.mail(who, "PROPOSE DRAW EFG\nDRAW EFG\nWAIT")
    club.play(**dict.fromkeys(three, "READY"))
    assert result(club) == (None, "")
    for who in three:
        club.mail(who, "DRAW ALL")
    assert result(club) == ("draw", "EFGI")


def test_standing_votes_pass_when_the_last_seat_vanishes_unless_its_player_says_no(club):
    start(club, draws="survivors")
    three = FOUR[:3]
    club.play(**dict.fromkeys(three, "READY"))
    letters = club.play(**dict.fromkeys(three, "PROPOSE DRAW\nDRAW\nREADY"))
    assert result(club) == ("draw", "EFGI") and len(letters.of("report")) == 5
    club.admin("ROLLBACK F1905M")
    club.tick()
    club.play(**dict.fromkeys(three, "READY"))
    club.mail("italy", "NODRAW")
    for who in three:
        club.mail(who, "DRAW")
    assert result(club) == (None, "")


def test_a_player_who_vanishes_at_a_proposals_last_deadline_does_not_block_it(club):
    start(club)
    club.play(**dict.fromkeys(FOUR[:3], "PROPOSE DRAW\nDRAW\nREADY"))
    letters = club.play(**dict.fromkeys(FOUR[:3], "READY"))
    assert result(club) == ("draw", "EFGI") and "has not passed" not in letters.text


def test_the_gm_declares_results_and_the_standings_total_them(club, tmp_path):
    assert "no standings" in club.say("boss", "STANDINGS", subject="") + club.say("boss", "CONFIRM")
    for name, scoring, line, ending in (
        ("one", "squares", "END GAME DRAW Italy, France", ("draw", "FI")),
        ("two", "C-Diplo", "end game win Italy", ("win", "I")),
        ("three", "squares", "END GAME", ("stopped", "")),
    ):
        game = Club(club.app, name)
        start(game, draws="survivors", scoring=scoring)
        assert "is out" in game.admin("END GAME WIN Turkey").text
        assert game.admin("END GAME", "DRAW Italy, France").problems and result(game) == (None, "")
        if name == "one":
            game.admin("REPLACE England ann@example.org")
        game.admin(line)
        assert result(game) == ending and ("GM has declared" in game.tick().to("italy").text) == (name != "three")
    run = CliRunner().invoke(app, ["--config", str(tmp_path / "config.toml"), "standings", "--json"])
    totals = {one["address"].partition("@")[0]: one["score"] for one in json.loads(run.stdout)["players"]}
    shares = {"italy": 100 + 100 / 23, "france": 900 / 23, "ann": 900 / 23, "germany": 400 / 23, "england": 0}
    assert totals == pytest.approx(shares)


@pytest.mark.parametrize(
    ("system", "centres", "points"),
    [
        ("draw-size", (12, 10, 8, 4, 0), (50, 50, 0, 0, 0)),
        ("squares", (12, 10, 8, 4, 0), (14400 / 324, 10000 / 324, 6400 / 324, 1600 / 324, 0)),
        ("c-diplo", (12, 10, 8, 4, 0), (51, 25, 16, 5, 1)),
        ("c-diplo", (10, 10, 7, 7, 0), (37, 37, 11.5, 11.5, 1)),
        ("c-diplo", (10, 8, 8, 8, 0), (49, 16, 16, 16, 1)),
        ("c-diplo", (17, 17), (44, 44)),
    ],
)
def test_scores(system, centres, points):
    counts = dict(zip("ABCDE", centres, strict=False))
    assert tuple(scores(system, counts, ["A", "B"], is_a_win=False).values()) == pytest.approx(points)
    assert list(scores(system, counts, ["B"], is_a_win=True).values()) == [0, 100, 0, 0, 0][: len(counts)]


def test_the_gm_sets_the_rule_on_absence_and_as_a_power_books_one(club):
    start(club)
    for line, days in ("SET absence 30 days", 30), ("SET ABSENCE none", None), ("set absence = 3 days", 3):
        assert "The rule absence is now" in club.say("boss", line)
        assert club.look(lambda game: game.house.absence and game.house.absence.days) == days
    assert "No deadline will fall" in club.admin("BECOME Italy", "SET ABSENCE 20 days").text
    assert "Only the GM" in club.say("italy", "SET absence = 30 days")


def test_draw_yes_is_draw_and_all_but_names_the_other_survivors(club):
    start(club)
    assert "among all survivors" in club.say("france", "DRAW YES") and vote_of(club, "FRANCE") == "DRAW"
    for line in "DRAW ALL BUT Italy", "Draw everyone except I":
        assert "between England, France and Germany" in club.say("france", line)
    for text in "DRAW ALL BUT", "DRAW ALL BUT Itlay x", "DRAW ALL\nbut Germany", "DRAW England, France\nItaly, Jermani":
        assert "check" in club.mail("france", text)[0].subject, text
    assert vote_of(club, "FRANCE") == "DRAW:ENGLAND,FRANCE,GERMANY"
    club.mail("france", "PROPOSE DRAW ALL BUT Germany")
    assert "which draw you mean" in club.say("italy", "DRAW YES") and vote_of(club, "ITALY") is None
    club.admin("SET draws survivors")
    assert "draws = survivors" in club.say("italy", "DRAW ALL BUT Germany") and vote_of(club, "ITALY") is None
    club.mail("italy", "Draw: yes")
    assert vote_of(club, "ITALY") == "DRAW"
    club.admin("END GAME DRAW ALL BUT Italy")
    assert result(club) == ("draw", "EFG")


def test_everyday_words_are_no_vote_and_the_receipt_says_so(club):
    start(club)
    for chat in "Yes", "How does a draw work?", "A Rom H\nThat is to draw him out.", "I want a draw.\nDRAW":
        assert "as a vote" not in club.say("italy", chat)
    said = club.say("england", "A Lon H\nI vote for the EFG draw")
    assert "send DRAW ALL" in said and said.count("I vote for") == 1
    assert "line DRAW ALL" in club.say("france", "PROPOSE DRAW\nPROPOSE DRAW EF")
    for text in "Yes", "Agreed, count me in", "I accept the draw.", "No":
        (receipt,) = club.mail("england", text).to("england", "receipt")
        assert "check" in receipt.subject and "NOT counted as a vote" in words(receipt), text
        assert "send DRAW England, France." in words(receipt) and vote_of(club, "ENGLAND") is None
    assert "as a vote" not in club.say("england", "F Lon H\nNo, wait.\nF Lon - Nth")


def test_a_question_is_no_vote(club):
    start(club)
    for text in (
        "Draw ok?",
        "draw yes?",
        "Draw, please?",
        "DRAW?",
        "DRAW YES?",
        "Draw EF?",
        "Draw all?",
        "Concede France?",
    ):
        club.mail("italy", text)
        assert vote_of(club, "ITALY") is None, text
    assert "is a question" in club.say("italy", "DRAW EF?")
