"""The zine as players and GMs reach it."""

from contextlib import closing
from email import message_from_bytes, policy
from urllib.parse import parse_qs, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser
from typer.testing import CliRunner

from gm.cli import app
from gm.service.runner.tick import Round
from gm.zine import map as maps
from tests.club import BOSS, words


@pytest.fixture
def played(club):
    return club.begin_with(play_1901)


def play_1901(club):
    """1901's moves, after which France has a dislodged army."""
    club.start()
    club.play(
        france="A Par - Bur\nA Mar - Spa\nZINE Paris\nVive <la> France\nENDPRESS", germany="A Mun - Ruh\nA Ber - Mun"
    )
    club.play(france="A Bur H", germany="A Ruh - Bur\nA Mun S A Ruh - Bur")


def archive(club, game="demo"):
    folder = club.app.config.database.with_name("site")
    return folder, CliRunner().invoke(
        app, ["--config", str(folder.with_name("config.toml")), "archive", game, str(folder)]
    )


def test_why_understands_the_ways_that_people_ask(played):
    for asked in (
        "WHY Bur",
        "why burgundy?",
        "Why A Bur",
        "why did my army in Bur fail?",
        "WHY A Ruh - Bur",
        "why A(Bur)",
    ):
        assert "2 against 1" in played.say("france", asked), asked
    assert "moved to Burgundy, unopposed" in played.say("france", "WHY Bur S1901M")


def test_why_goes_back_to_the_last_moves(played):
    played.play(france="A Bur R Gas")
    played.play(france="BUILD A Par")
    answer = played.say("italy", "WHY Bur")
    assert answer.index("was dislodged") < answer.index("retreated to Gascony")


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ("WHY Burgandy", "Burgundy"),
        ("WHY Bur F1905M", "They run from S1901M to F1901M"),
        ("MAP tomorrow", "MAP [Bel] [F1901M]"),
        ("HISTORY everything", "HISTORY <year>"),
        ("SUMMARY twice", "SUMMARY by itself"),
        ("TRY\nEND", "TRY"),
        ("TRY\n" + "A Par H\n" * 201 + "END", "at most 200 lines"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_question_is_told_what_is_wrong(played, asked, told):
    answer = played.say("france", asked)
    assert "NOT ACCEPTED" in answer
    assert told in answer


def test_before_the_first_deadline_there_is_a_map_but_no_history(club):
    club.start()
    assert "No phase has been played yet" in club.say("france", "HISTORY")
    assert "No phase has been played yet" in club.say("france", "WHY Par")
    assert "Start 3 3 3 3 3 4 3" in club.say("france", "SUMMARY")
    assert "France F BRE, A MAR, A PAR" in club.say("france", "MAP")


def test_a_what_if_changes_nothing_and_knows_nobody_elses_orders(club):
    club.start()
    club.say("germany", "A Mun - Bur")
    club.say("france", "A Par - Bur")
    before = club.status()
    answer = club.say("france", "TRY\nA Mar - Pie\nA Ven - Pie\nEND")
    assert "_A MAR - PIE_ stood off by A VEN, 1 v 1 A PAR - BUR Italy" in answer
    assert club.status() == before


def test_history_and_summary_come_from_the_stored_phases(played):
    played.play(france="A Bur R Gas")
    assert "F1901M Germany" in played.say("italy", "HISTORY")
    spring = played.say("italy", "HISTORY S1901M")
    assert "A MAR - SPA" in spring
    assert "A RUH - BUR" not in spring
    assert "A BUR R GAS" in played.say("italy", "HISTORY 1901")
    assert "1901 3 3 4 3 3 4 3" in played.say("italy", "SUMMARY")
    ((file,),) = (letter.enclosures for letter in played.mail("italy", "HISTORY ALL"))
    assert all(order in file.content.decode() for order in ("A MAR - SPA", "A RUH - BUR", "A BUR R GAS"))


def test_the_last_report_charts_the_whole_game(played):
    played.play(france="A Bur R Gas")
    played.admin("END GAME")
    (report,) = played.tick().to("italy", "report")
    assert "Start 3 3 3 3 3 4 3 1901 3 3 4 3 3 4 3" in words(report)
    assert [cell.text() for cell in LexborHTMLParser(report.html).css(".years td")][8:12] == ["1901", "3", "3", "4"]


def test_each_map_asked_for_is_enclosed(played):
    (receipt,) = played.mail("italy", "MAP\nMAP S1901M")
    assert [picture.name for picture in receipt.enclosures] == ["map", "map-S1901M", "after-S1901M"]
    assert "French A BUR may go to" in words(receipt)


@pytest.mark.parametrize("line", ["MAP Bur", "map burgundy?", "Map of Burgundy"])
def test_a_close_up_says_what_is_there_and_what_it_borders(played, line):
    (receipt,) = played.mail("italy", line)
    assert [picture.name for picture in receipt.enclosures] == ["map-BUR"]
    assert "A BUR (dislodged)" in words(receipt) and "German A BUR" in words(receipt)
    (dislodged,) = played.look(lambda game: game.state.dislodged)
    assert f"Retreat A BUR may go to {', '.join(dislodged.retreats[:-1])} or" in words(receipt)
    assert "can go to" not in words(receipt)
    assert "BEL Belgium (unowned supply centre): empty" in words(receipt)
    assert "SWI Switzerland: impassable" in words(receipt)


def test_a_close_up_can_be_of_an_earlier_phase_and_the_outside_has_none(played):
    for line in "MAP Bur S1901M", "map S1901M burgundy":
        (receipt,) = played.mail("italy", line)
        assert "how it stood after the Spring 1901 moves" in words(receipt) and "dislodged" not in words(receipt)
        assert "An army can go to BEL, GAS, MAR, MUN, PAR, PIC or RUH" in words(receipt)
        assert [picture.name for picture in receipt.enclosures] == ["map-BUR"]
    (receipt,) = played.mail("italy", "MAP Bur and North Sea S1901M")
    assert [picture.name for picture in receipt.enclosures] == ["map-BUR", "map-NTH"]
    assert words(receipt).count("how it stood after the Spring 1901 moves") == 2
    why = played.say("italy", "WHY Bur, Par S1901M")
    assert "BURGUNDY, SPRING 1901 MOVES" in why and "PARIS, SPRING 1901 MOVES" in why
    assert "so the whole map is attached" in played.say("italy", "MAP Out")


def test_a_line_of_a_trial_that_is_not_understood_is_quoted_as_in_a_receipt(played):
    (receipt,) = played.mail("italy", "TRY\nPor & Spa separate, MAO & MAO connect\nEND")
    assert '\n  * "Por & Spa separate"\n' in receipt.text


def test_a_close_up_takes_a_name_of_several_words_and_suggests_one_for_a_slip(played):
    assert "A fleet can go to BEL, DEN, EDI" in played.say("italy", "map north sea")
    assert "Did you mean Belgium (BEL)?" in played.say("italy", "MAP Belguim")


def test_the_form_orders_nothing_until_it_is_copied_or_opened(club):
    club.start()
    (report,) = club.play(france="A Par - Bur").to("france", "report")
    club.say("france", "A Bur - Bel")
    club.mail("france", "Thanks!\n\n" + "".join(f"> {line}\n" for line in report.text.splitlines()))
    assert club.orders("france") == ["A BUR - BEL"]
    link = parse_qs(urlsplit(LexborHTMLParser(report.html).css_first("a").attributes["href"]).query)
    club.mail("france", link["body"][0].replace("A MAR H", "A MAR - SPA"), subject=link["subject"][0])
    assert club.orders("france") == ["A BUR H", "A MAR - SPA", "F BRE H"]


def test_the_whole_form_can_be_pasted(club):
    club.start()
    (report,) = club.play(france="A Par - Bur").to("france", "report")
    pasted = report.text[report.text.index("YOUR ORDER FORM") :].replace("A MAR H", "A MAR - SPA")
    assert "NOT ACCEPTED" not in club.say("france", pasted)
    assert club.orders("france") == ["A BUR H", "A MAR - SPA", "F BRE H"]


def test_orders_sent_ahead_stand_in_the_form(club):
    club.start()
    ahead = "A Par - Bur\nPHASE F1901M\nA Bur - Bel"
    letters = club.play(france=ahead, italy="PHASE F1901M\nA Ven H\nA Rom H\nF Nap - Ion")
    assert "You sent one order ahead. Order F BRE and A MAR." in letters.to("france", "report").text
    assert "A BUR - BEL F BRE H A MAR H" in letters.to("france", "report").text
    assert "ITALY, YOUR ORDERS ARE IN" in letters.to("italy", "report").text
    assert "BEL" not in letters.to("italy", "report").text.partition("ORDER FORM")[2]


def test_the_whole_mail_is_small_and_shows_its_own_map(club):
    club.start()
    club.play(france="A Par - Bur")
    with closing(Round(club.app)) as round_:
        assert round_.run() == {}
    sent = [file.read_bytes() for file in (club.app.config.outbox.path / "new").iterdir()]
    reports = [raw for raw in sent if b"X-GM-Kind: report" in raw]
    assert len(reports) >= 7
    assert max(map(len, reports)) < 400_000
    parts = {part.get_content_type(): part for part in message_from_bytes(reports[0], policy=policy.default).walk()}
    assert parts["image/png"].get_content().startswith(b"\x89PNG")
    assert f'src="cid:{parts["image/png"]["Content-ID"].strip("<>")}"' in parts["text/html"].get_content()


def test_the_gm_is_told_of_a_map_that_fails(club, monkeypatch):
    club.start()
    monkeypatch.setattr(maps, "draw", lambda *_: 1 // 0)
    letters = club.play(france="A Par - Bur")
    assert "A PAR - BUR" in letters.to("england", "report").text
    assert "map could not be drawn" in letters.to(BOSS).text
    assert "could not be drawn, but" in club.say("france", "MAP")


def test_the_archive_has_each_issue_that_stands_and_nobodys_address(played):
    played.admin("ROLLBACK F1901M")
    played.tick()
    played.play(germany="A Ruh - Bel")
    played.admin("END GAME")
    folder, ran = archive(played)
    assert ran.output == f"Wrote 4 issues. Open {folder / 'index.html'}\n"
    pages = {file.stem: file.read_text() for file in folder.glob("*.html")}
    assert set(pages) == {"index", "press", "start", "S1901M", "F1901M", "end"}
    assert "Vive &lt;la&gt; France" in pages["S1901M"]
    assert "A RUH - BEL" in pages["F1901M"]
    assert "The game is over" in pages["end"]
    assert not any(secret in page for page in pages.values() for secret in ("example.org", "over to you"))


def test_the_archive_needs_a_game_that_has_started(club):
    club.start(powers=["FRANCE"])
    for game, error in ("demo", "has not started"), ("other", "no game called 'other'"):
        folder, ran = archive(club, game)
        assert (ran.exit_code, folder.exists()) == (1, False)
        assert error in ran.output
