"""In a game with fallout, gm gives away nothing that a reader's view hides."""

import re
from urllib.parse import unquote

from tests.club import Club
from tests.standard import POWERS

CASE = {
    "variants": ["nuclear"],
    "phase": "S1902M",
    "units": {"FRANCE": ["A BUR"], "GERMANY": ["A MUN", "A RUH"], "ITALY": ["A ROM"], "RUSSIA": ["A MOS"]},
    "centres": {"FRANCE": ["PAR"], "GERMANY": ["MUN", "BER"], "ITALY": ["ROM"], "RUSSIA": ["MOS"]},
    "missiles": {"RUSSIA": ["NUKE MOS"]},
}
ATTACK = "A Mun - Bur\nA Ruh S A Mun - Bur"


def into_the_dark(club, **rules):
    """Belgium is hit, so Burgundy, Ruhr, Holland and Picardy are dark from Fall 1902."""
    steps = [{"orders": {"RUSSIA": ["Nuke Mos - Bel"]}}, {"phase": "S1902R", "orders": {}}]
    club.start(case=CASE | {"steps": steps}, rules=rules)
    club.mail("ann", "WATCH " + club.game)
    assert {"BUR", "RUH"} <= set(club.status()["dark"])


def test_an_outsider_gets_the_same_mail_whatever_happens_in_the_dark(club):
    def seen_by_outsiders(name, germany, france):
        game = Club(club.app, name)
        game.collect()
        game.app.fixed_now = start
        into_the_dark(game, nmr="grace", early="complete", misses="1")
        game.mail("bob", f"JOIN {name}")
        first = len(game.letters)
        game.play(germany=germany, france="A Bur H", italy="A Rom H", russia="A Mos H")
        assert game.phase == "F1902R"
        game.mail("france", france)
        game.mail("italy", "READY\nSTATUS\nWHY Bur\nHISTORY\nSUMMARY\nMAP\nPHASE S1903M\nIF Hol is empty\nA Rom H\nEND")
        game.mail("italy", "RULES standard\nHELP nuke\nHELP support\nHELP\nMOVES Ruh, Mun, Hol\nMoves for Ven")
        game.admin(f"PLACE Germany A {'Pic' if name == 'aaa' else 'Hol'}")
        game.pass_deadline()
        outsiders = [letter for letter in game.letters[first:] if re.match("italy|ann", letter.recipient)]
        whole = (f"{one.queued_at} {one.subject} {one.text} {one.html}" for one in outsiders if one.game == name)
        return [re.sub(rf"#\w+|\b{name}\b", "", unquote(text)) for text in whole]

    start = club.now
    first = seen_by_outsiders("aaa", "A Ruh - Hol\nA Mun H", "STATUS")
    assert len(first) >= 5 and first == seen_by_outsiders("bbb", "A Ruh - Bur\nA Mun H", "READY")


def test_a_phase_is_early_only_when_every_survivor_is_ready(club):
    into_the_dark(club)
    club.play(germany=ATTACK)
    club.mail("france", "A Bur R Pic\nREADY")
    for power in "germany", "italy":
        club.mail(power, "READY")
    assert club.phase == "F1902R"
    club.mail("russia", "READY")
    assert club.phase == "W1902A"


def test_a_hidden_retreat_gets_no_grace_and_is_no_miss(club):
    into_the_dark(club, nmr="grace")
    club.play(germany=ATTACK, france="A Bur H", italy="A Rom H", russia="A Mos H")
    club.pass_deadline()
    assert club.phase == "W1902A" and club.look(lambda game: game.people.seats["FRANCE"].misses) == 0


def test_no_late_power_is_named(club):
    into_the_dark(club, nmr="grace", misses="1")
    club.mail("bob", "JOIN demo")
    assert "France" not in club.play(germany="A Mun H", italy="A Rom H", russia="A Mos H").to("italy").text
    letters = club.pass_deadline()
    assert letters.to("bob", "welcome") and not re.search("new player|NMR", letters.to("italy").text)


def test_a_condition_on_the_dark_takes_the_else_branch(club):
    into_the_dark(club)
    for condition in "Hol is empty", "not Hol is empty", "Germany is in Ruh", "not Germany is in Ruh":
        club.mail("italy", f"CLEAR\nIF {condition}\nA Rom - Nap\nELSE\nA Rom - Tus\nEND")
        assert club.orders("italy") == ["A ROM - TUS"], condition


def test_an_edit_in_the_dark_is_told_only_to_who_can_see_it(club):
    into_the_dark(club)
    club.admin("PLACE Germany A Hol")
    assert club.tick().recipients == {"germany@example.org"}


def test_at_the_end_everyone_sees_all(club):
    into_the_dark(club)
    assert "A HOL" not in club.play(germany="A Ruh - Hol").to("italy").text
    club.admin("END GAME")
    assert "A HOL" in club.tick().to("italy").text and "A RUH - HOL" in club.say("ann", "HISTORY F1902M")


def test_an_announced_order_is_made_public_at_once_and_cannot_be_cleared(club):
    club.start(case=CASE)
    letters = club.mail("france", "CALL DISARMAMENT\nA Bur H")
    assert len(letters.of("notice")) == len(POWERS) - 1 and "BUR" not in letters.to("italy").text
    assert not club.mail("france", "CALL DISARMAMENT\nCLEAR").of("notice")
    assert club.orders("france") == ["CALL DISARMAMENT"]
    assert club.mail("russia", "VOTE DISARM YES 1").recipients == {"russia@example.org"} and club.orders("russia")


def test_a_seat_falls_free_in_the_same_way_if_its_power_is_secretly_out(club):
    units, centres = {"FRANCE": ["A PAR"], "GERMANY": ["A MUN"]}, {"FRANCE": ["PAR"], "GERMANY": ["MUN"]}
    club.start(case={"phase": "S1902M", "variants": ["nuclear"], "units": units, "centres": centres, "dark": ["MUN"]})
    club.admin("REMOVE Mun", "OWNER Mun France")
    assert not club.look(lambda game: game.state.is_alive("GERMANY"))
    club.tick()
    assert "Germany has no player" in club.mail("germany", "RESIGN").to("italy").text
    assert "You take over Germany" in club.say("ann", "JOIN demo")


def test_a_standby_who_takes_a_seat_as_the_first_cloud_rises_names_no_late_power(club):
    club.start(case=CASE, powers=list(CASE["units"]))
    club.deliver("ann", "JOIN demo")
    club.play(germany="A Mun H", italy="A Rom H", russia="A Mos H")
    told = club.play(ann="A Bur - Pic", germany="A Mun H", italy="A Rom H", russia="Nuke Mos - Gal").to("italy").text
    assert "A BUR - PIC" in told and "standby" not in told and "new player" not in told
    assert club.status()["players"]["FRANCE"] == "ann@example.org"
