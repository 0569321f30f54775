"""MOVES and QUAKES by mail."""

import pytest

from gm.text.commands.questions import read_question
from tests.standard import POWERS

DARK = {"variants": ["nuclear"], "phase": "S1902M", "dark": ["MUN", "RUH"], "missiles": {"FRANCE": ["NUKE BUR"]}}


def test_moves_lists_orders_and_files_none(club):
    club.start()
    letter = club.mail("france", "MOVES Brest\nmoves A Mun?\nMOVES Mid-Atlantic").to("france", "receipt")[0]
    assert "  F BRE - MAO\n" in letter.text and "Germany can order" in letter.text and "Nothing there" in letter.text
    assert "check" not in letter.subject and not club.orders("france")
    assert "Did you mean" in club.say("france", "MOVES Parsi")
    assert "ORDERS IN TYROLIA" in club.say("france", "MOVES Tyr")
    assert "has no quakes" in club.say("france", "QUAKES Bre")


def test_no_province_of_a_list_goes_unanswered_and_a_lone_keyword_is_told_its_form(club):
    club.start()
    for line in "MOVES Par, Bre", "moves Paris, Mar and Brest", "MOVES Par, Bre, please", "Moves Par Bre?":
        text = club.say("france", line)
        assert "A PAR - BUR" in text and "F BRE - MAO" in text and "NOT ACCEPTED" not in text
    assert "Did you mean" in club.say("france", "MOVES Bre, Parsi")
    assert "NOT ACCEPTED" not in club.say("france", "MOVES Par now")
    for line in "MOVES", "moves?\nThanks":
        text = club.say("france", line)
        assert "MOVES Par" in text and "passed on" not in text


def test_moves_can_be_asked_for_in_a_phrase(club):
    club.start()
    asked = "Moves for Par", "moves of Paris?", "MOVES A Par", "What are the legal moves for my army in Paris?"
    text = club.say("france", "\n".join([*asked, "MOVES FOR Bre, Par and Mar", "Possible moves from Por please"]))
    assert "F BRE - MAO" in club.say("france", "Where can my fleet in Brest go?")
    assert "has no quakes" in club.say("france", "quakes near Brest")
    assert "Copy" not in club.say("france", "Moves for Par are secret\nMoves for Eng\nWhere can I go?")
    assert all(read_question(line).arguments[0].words[0].startswith("Par") for line in asked)
    assert "check" not in text and text.count("ORDERS IN PARIS") == 1
    assert "ORDERS IN PORTUGAL" in text and "NOT USED" not in text


def test_provinces_side_by_side_may_be_an_order_and_are_queried(club):
    club.start()
    for line in "My moves A Par Bur", "Moves for A Paris Burgundy", "MOVES A Par Bur", "moves Par Bur, please":
        (receipt,) = club.mail("france", f"{line}\nF Bre - MAO").to("france")
        assert "check" in receipt.subject and "ORDERS IN" not in receipt.text, line
    assert club.orders("france") == ["F BRE - MAO"]


@pytest.mark.parametrize(
    "heading", ["MOVES", "MOVES:", "MOVES FOR SPRING 1901", "Moves Spring 1901", "Moves and so on", "Moves for France"]
)
def test_a_heading_is_no_question(club, heading):
    club.start()
    assert "Copy" not in club.say("france", f"{heading}\nA Par - Bur\nMoves: A Mar - Spa")
    assert sorted(club.orders("france")) == ["A MAR - SPA", "A PAR - BUR"]


def test_a_quake_that_is_listed_during_the_moves_can_be_sent_with_them(club):
    club.start("seismic")
    text = club.mail("france", "QUAKES Bre").to("france", "receipt")[0].text
    quakes = [line.strip() for line in text.splitlines() if "CONNECT" in line]
    assert len(quakes) == 10 and all("BRE" in quake for quake in quakes)
    assert "KEPT FOR S1901Q" in club.say("france", quakes[0])


def test_the_answer_does_not_depend_on_what_is_in_the_dark(club):
    answers = []
    for club.game, hidden in ("one", ["A MUN", "A RUH"]), ("two", []):
        club.start(case=DARK | {"units": {"FRANCE": ["A BUR"], "GERMANY": ["F KIE", *hidden]}})
        answers.append(club.say("france", "MOVES Bur\nMOVES Mun\nMOVES Ruh").partition("The deadline")[0])
    assert answers[0] == answers[1] and "FIRE NUKE BUR AT" in answers[0] and "out of sight" in answers[0]


def test_status_without_a_key_answers_for_all_of_the_senders_games_in_one_mail(club):
    games = "one", "two", "three", "four", "five", "six"
    for club.game in games:
        club.start(powers=["FRANCE"] if club.game != "two" else POWERS)
    club.game = "two"
    club.mail("germany", "A Mun - Ruh")
    club.mail("france", "GAME two\nA Par - Pic\nPHASE F1901M\nA Pic - Bel", "orders")
    club.mail("france", "CONFIRM")
    (answer,) = club.mail("france", "Hello\nSTATUS", "how are we doing")
    assert all(f"Game {game}: you are " in answer.text for game in games) and answer.text.index("Game two") < 80
    assert "A PAR - PIC" in answer.text and "A Pic - Bel" in answer.text and "RUH" not in answer.text
    assert "check" not in answer.subject and "cannot tell" not in answer.text
    assert "cannot tell which game" in club.say("france", "STATUS\nA Par - Bur", "orders")
    assert club.say("france", "STATUS\nSTATUS\nSTATUS", "again").count("Game one: you are") == 1
