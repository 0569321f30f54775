"""Nuclear by mail, from the build to the lifting of the cloud, and two games that France cannot tell apart."""

import re
from datetime import UTC, datetime
from difflib import unified_diff

import pytest

from gm.service.games import live_game
from gm.service.views.archive import archive
from tests.club import BOSS, Club, address
from tests.mapped import Mapped
from tests.mixes import VARIANTS

UNHURRIED = "maps = false\n[limits]\nanswers_per_hour = 999\n"


def until(club, phase):
    """Lets deadlines pass: the letters that call for the phase."""
    while club.phase != phase:
        letters = club.pass_deadline()
    return letters


@pytest.mark.parametrize("mix", [VARIANTS, ("nuclear",)], ids="+".join)
@pytest.mark.sampled(2)
def test_a_game_through_a_blast_and_its_fallout(install, mix):
    club = Club(install(UNHURRIED))
    case = {"phase": "W1901A", "units": {"FRANCE": ["A PAR"], "GERMANY": ["A BER", "A MUN"], "RUSSIA": ["A WAR"]}}
    club.start(case={"variants": mix, **case})
    assert "BUILD NUKE PAR" in club.say("france", "Build Nuke Paris")
    until(club, "S1902M")
    assert "no nuke in Marseilles, only in PAR" in club.say("france", "Fire Nuke Mar at Ber")
    assert "France announces: CALL DISARMAMENT" in club.mail("france", "Call disarmament").to("russia").text
    blast = club.play(france="A Par - Bur, fires nuke at Ber").to("russia", "report").text
    assert "Fallout darkens BAL, KIE, MUN, PRU and SIL until Spring 1904" in blast
    assert club.phase == ("S1902Q" if "seismic" in mix else "F1902M")
    if "seismic" in mix:
        until(club, "F1902M")
    letters = club.play(germany="A Mun - Sil", russia="A War - Pru")
    assert "A WAR - into the cloud" in letters.to("france").text
    assert "MUN - SIL" not in letters.to("france").text + letters.to("russia").text + club.say("france", "HISTORY 1902")
    assert "A MUN - SIL" in letters.to("germany").text
    assert "A MUN - SIL" in letters.to(BOSS).text
    lifted = until(club, "S1904M").to("france", "report").text
    assert "HIDDEN UNTIL NOW: FALL 1902 MOVES" in lifted
    assert "A MUN - SIL" in lifted
    assert "A WAR - PRU" in club.say("france", "HISTORY F1902M")
    assert (club.status()["dark"], club.status()["destroyed"]) == ([], ["BER"])


def test_the_rules_can_be_had_by_mail(install):
    club = Club(install(UNHURRIED))
    club.start("nuclear")
    page = club.say("france", "RULES nuclear")
    assert "A hit destroys every unit" in page and "```" not in page
    assert "A rebel leaves its missiles behind" in club.say("france", "RULES mixes")


def test_at_the_end_everyone_sees_all(install):
    club = Club(install(UNHURRIED))
    club.start(
        case={"variants": ["nuclear"], "phase": "S1902M", "units": {"GERMANY": ["A MUN"]}, "dark": ["MUN", "SIL"]}
    )
    assert "SIL" in club.play(germany="A Mun - Sil").to("germany").text
    club.admin("END GAME")
    assert "A MUN - SIL" in club.tick().to("france", "report").text


def test_a_later_mail_changes_or_takes_back_a_firing(install):
    club = Club(install(UNHURRIED))
    case = {"phase": "S1902M", "units": {"FRANCE": ["A PAR"]}, "missiles": {"FRANCE": ["NUKE PAR", "NUKE MAR"]}}
    club.start(case={"variants": ["nuclear"], **case})
    club.say("france", "A Par - Bur, fires nuke at Ber\nNuke Mar - Rom")
    club.say("france", "Nuke Par - Mun\nNuke Mar holds")
    assert club.orders("france") == ["A PAR - BUR", "FIRE NUKE PAR AT MUN", "NUKE MAR H"]


IN_SIGHT = {"FRANCE": ["A BUR", "A PAR", "F NTH", "A BEL"], "ITALY": ["A TYR", "A ROM"], "RUSSIA": ["A WAR"]}
DARK = ["BAL", "BER", "HEL", "KIE", "MUN", "PRU", "SIL"]

QUIET = {
    "units": {"GERMANY": ["A BER"]},
    "missiles": {},
    "F1902M": {"germany": "A Ber H", "italy": "A Tyr - Mun\nA Rom H", "russia": "A War - Sil"},
    "edit": "PLACE Germany Scud Kie",
}
BUSY = {
    "units": {"GERMANY": ["A BER", "F KIE"], "ENGLAND": ["F BAL", "F HEL"], "TURKEY": ["A SIL"]},
    "missiles": {"GERMANY": ["NUKE KIE", "SCUD BER"]},
    "F1902M": {
        "england": "F Bal - Kie\nF Hel S F Bal - Kie",
        "germany": "Scud Ber is fired at Par\nVote disarm yes 1",
        "italy": "A Tyr - Mun",
        "russia": "A War - Pru",
    },
    "F1902R": {"germany": "F Kie disband\nREADY"},
    "W1902A": {"germany": "Disband scud Ber"},
    "S1903M": {"turkey": "A Sil - Ber", "italy": "A Mun - Sil"},
    "edit": "REMOVE Hel",
}

ASKING = """A Bur S A Mun
A Par S A Bur
F Nth C A Kie - Lon
A Bel - Pru
Fire Nuke Kie at Par
Recall Scud Par to Ber
Scud Ber protects Kie
Disband Nuke Kie
IF Kie is empty
A Par - Pic
ELSE
A Par - Gas
END
IF Germany owns Mun
A Par H
END
TRY
A Bur - Mun
Germany: A Ber - Mun
Fire Nuke Kie at Par
END
READY"""
QUESTIONS = (
    "STATUS\nMAP\nSUMMARY\nHISTORY\nHISTORY 1902\nHISTORY ALL\nWHY Kie\nWHY Mun\nWHY War\nWHY Bur\nWHY Bel F1902M"
    "\nMOVES Kie, Mun, Bur\nMoves for Bel\nQUAKES Mun\nHELP\nHELP support\nHELP nuke"
)


def all_that_france_and_the_public_get(install, tmp_path, mix, world):
    club = Mapped(install(UNHURRIED.replace("false", "true") if len(mix) == 1 else UNHURRIED))
    club.app.fixed_now = datetime(2027, 3, 1, 12, tzinfo=UTC)
    case = {"phase": "F1902M", "units": IN_SIGHT | world["units"], "missiles": world["missiles"], "dark": DARK}
    club.start(case={"variants": mix, **case}, rules={"nmr": "grace"} if len(mix) == 1 else {})
    club.mail("onlooker", f"WATCH {club.game}", subject="hello")
    club.mail("onlooker", "CONFIRM")
    for _ in range(len(mix) + 4):
        phase = club.phase
        for power, text in world.get(phase, {}).items():
            club.deliver(power, text)
        club.mail("france", ASKING if phase.endswith("M") else "READY")
        club.tick(days=1)
        club.pass_deadline()
        if club.phase == "S1903M" != phase:
            assert not club.admin(world["edit"]).problems
            club.mail("france", QUESTIONS)
            Club(club.app, "other").found(powers=["FRANCE"])
            assert "Game other" in club.say("france", "STATUS", "no key")
    site = tmp_path / str(len(world))
    with club.app.reading() as work:
        archive(live_game.named(work, club.game), site)
    letters = [one for one in club.finish(club.letters) if one.recipient in (address("france"), address("onlooker"))]
    mails = [
        (one.recipient, one.subject, one.text, one.html, [file.digest or file.content for file in one.enclosures])
        for one in letters
    ]
    club.app.close()
    for file in tmp_path.glob("gm.db*"):
        file.unlink()
    return [re.sub(r"(#|%23)[a-z0-9]{10}\b", "#key", repr(mail)) for mail in mails], {
        file.name: file.read_bytes() for file in site.rglob("*") if file.is_file()
    }


@pytest.mark.parametrize("mix", [("nuclear",), VARIANTS], ids="+".join)
@pytest.mark.sampled(2)
def test_two_games_that_differ_only_in_the_dark_send_the_same_mails(install, tmp_path, mix):
    (quiet, quiet_site), (busy, busy_site) = (
        all_that_france_and_the_public_get(install, tmp_path, mix, world) for world in (QUIET, BUSY)
    )
    assert len(quiet) > 20
    assert [mail for mail in quiet if "onlooker@" in mail and "DISPATCH" in mail]
    assert "into the cloud" in " ".join(quiet)
    assert not (found := "\n".join(unified_diff(*("\\n".join(mails).split("\\n") for mails in (quiet, busy))))), found
    assert quiet_site == busy_site


def test_missile_orders_ride_with_the_moves_of_a_two_season_game(install):
    club = Club(install(UNHURRIED))
    case = {"phase": "F1902M", "units": {"FRANCE": ["A PAR"]}, "missiles": {"FRANCE": ["SCUD MAR"]}}
    club.start(case={"variants": ["nuclear"], **case}, rules={"two_season": "yes"})
    club.play(france="A Par H\nBuild Nuke Par\nDisband Scud Mar")
    assert club.status()["missiles"] == {"FRANCE": ["NUKE PAR"]}


def test_try_does_not_foretell_a_vote_that_it_cannot_see(install):
    club = Club(install(UNHURRIED))
    case = {"phase": "S1902M", "units": {"FRANCE": ["A PAR"]}, "missiles": {"GERMANY": ["NUKE BER"]}}
    club.start(case={"variants": ["nuclear"], **case})
    club.play(germany="Call disarmament\nVote disarm yes")
    tried = club.say("france", "TRY\nA Par - Bur\nEND")
    assert "only a what-if" in tried
    assert "has failed" not in tried
    assert "has voted to disarm" in club.pass_deadline().to("france", "report").text
