"""A newcomer's game by mail, from the mails alone: the button, the examples, HELP and the primer."""

import re
from datetime import timedelta

import pytest
from selectolax.lexbor import LexborHTMLParser

from gm.service.play.new_game import NewGame, create_from
from gm.service.play.transaction import transaction
from tests.club import Club, address, words
from tests.mixes import VARIANTS
from tests.replies import only
from tests.suggestions import examples_in, link_in, rows


@pytest.fixture
def club(install):
    return Club(install("maps = false\n"))


def start_for_two(club, *variants, **rules):
    players = [(power, address(power)) for power in ("FRANCE", "AUSTRIA")]
    setup = NewGame(club.game, variants, list(rules.items()), players, None, None, "first", board="france-austria")
    with transaction(club.app) as work:
        create_from(work, setup)
    return club.collect()


def press_button(club, letter, *edits):
    subject, text = link_in(letter.html)
    for old, new in edits:
        text = text.replace(old, new)
    (receipt,) = club.mail(letter.recipient, text, subject).of("receipt")
    return receipt


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.sampled(4)
def test_two_years_from_the_mails_alone(club, variant):
    """One player only presses the button. The other then sends every example, each in place of any rival above it."""
    letters = start_for_two(club, variant, two_season="yes" if variant == "shellshock" else "no")
    while club.phase[1:5] < "1903":
        calls = [letter for letter in letters if letter.html and "mailto:" in letter.html]
        assert calls
        for letter in calls:
            assert len(letter.html) < 100_000
            assert "check" not in press_button(club, letter).subject
            assert club.orders(letter.recipient.partition("@")[0]) == sorted(link_in(letter.html)[1].splitlines())
        examples = list(dict.fromkeys(examples_in(calls[0].text)))[::-1]
        for mail in examples if club.phase[5] in "AQR" else ["\n".join(examples)]:
            answer = club.say(calls[0].recipient, mail)
            assert "NOT ACCEPTED" not in answer and "CONFIRM" not in answer and "NOT USED" not in answer
        letters = club.pass_deadline()


def test_the_welcome_gives_the_aim_and_each_variant_with_an_order_that_is_accepted(club):
    (welcome,) = club.start(*VARIANTS).to("turkey")
    assert "The aim is to own 18 of the 34 supply centres; you have 3." in words(welcome)
    page = LexborHTMLParser(welcome.html)
    assert [name.text() for name in page.css(".item b")[:5]] == [
        f"{title}:" for title in ("Chained Lightning", "Heisenberg", "Nuclear", "Shell Shock", "Seismic")
    ]
    orders = [order.text() for order in page.css(".typed")[:5]]
    assert all(word in order for word, order in zip(("/ LS", "PA ", "NUKE", " H", "SEPARATE"), orders, strict=True))
    for order in orders:
        assert "check" not in club.mail("turkey", order).to("turkey")[0].subject
    assert "check" not in club.mail("turkey", "\n".join([orders[2], *orders[3:], orders[1]])).to("turkey")[0].subject


def test_the_html_of_a_welcome_has_the_map_and_every_word_of_the_text(install, tmp_path):
    (tmp_path / "own/mail").mkdir(parents=True)
    own = '{% include "stock/mail/welcome.txt" %}\nDues are <b>ten</b> pounds.\n'
    (tmp_path / "own/mail/welcome.txt").write_text(own)
    (welcome,) = start_for_two(Club(install('templates = "own"\n')), "lightning").to("france")
    page = LexborHTMLParser(welcome.html)
    assert page.css_first("img").attributes["src"] == f"cid:{welcome.enclosures[0].name}"
    page.css_first(".action").decompose()
    page.css_first("h1").decompose()
    assert re.sub(r"\W", "", page.body.text()) == re.sub(r"\W", "", welcome.text)
    assert "Dues are <b>ten</b> pounds." in page.body.text()


@pytest.mark.parametrize(
    "above",
    [
        '<div class="gmail_quote">On Fri, 1 Jan 2027 at 10:00, gm &lt;gm@example.org&gt; wrote:<blockquote>',
        "<hr><div><b>From:</b> gm@example.org<br><b>Sent:</b> 1 Jan 2027 10:00<br><b>Subject:</b> Welcome</div><div>",
    ],
    ids=["gmail", "outlook"],
)
def test_the_examples_in_a_quoted_welcome_order_nothing(club, above):
    (welcome,) = start_for_two(club, *VARIANTS, two_season="yes").to("france")
    reply = (
        f"<html><body><div>A Par - Pic</div><br>{above}{LexborHTMLParser(welcome.html).body.inner_html}</body></html>"
    )
    (receipt,) = club.mail("france", reply, subtype="html")
    assert club.orders("france") == ["A PAR - PIC"]
    assert "check" not in receipt.subject and "KEPT FOR" not in receipt.text


def test_a_second_use_of_the_button_says_what_it_has_undone(club):
    (welcome,) = start_for_two(club).to("france")
    assert "check" not in press_button(club, welcome, ("A PAR H", "A PAR - BUR")).subject
    changed = press_button(club, welcome, ("A PAR H", "A PAR - PIC"), ("A MAR H", "A MAR - SPA"))
    assert "check" not in changed.subject
    undone = press_button(club, welcome, ("A MAR H", "A MAR - SPA"), ("F BRE H", "F BRE - MAO"))
    assert "check" in undone.subject and "sending it has undone A PAR - PIC. To have that back" in words(undone)
    assert "check" not in club.mail("france", "A Mar H").to("france")[0].subject


def test_a_reminder_and_a_rollback_have_a_button_with_the_orders_on_file(club):
    start_for_two(club)
    club.mail("france", "A Par - Bur")
    club.app.fixed_now = club.deadline - timedelta(hours=2)
    (reminder,) = club.tick().to("france", "reminder")
    assert link_in(reminder.html)[1].splitlines() == ["A PAR - BUR", "F BRE H", "A MAR H"]
    assert "check" not in press_button(club, reminder, ("BUR", "PIC")).subject
    assert "has undone A PAR - PIC" in words(press_button(club, reminder))
    club.pass_deadline()
    club.admin("ROLLBACK S1901M")
    (notice,) = club.tick().to("france")
    assert "A PAR - BUR" in link_in(notice.html)[1] and "check" not in press_button(club, notice).subject


def test_a_called_standby_has_the_button_too(club):
    start_for_two(club)
    club.mail("sam", "JOIN demo", "hello")
    (report,) = club.play(austria="A Vie H").to("sam", "report")
    assert "Please order for France, in case its player does not. Order F BRE, A MAR and A PAR." in words(report)
    filed = press_button(club, report, ("A PAR H", "A PAR - BUR"))
    assert "check" not in filed.subject and "STANDBY ORDERS FOR FRANCE" in filed.text and not club.orders("france")
    assert "has undone A PAR - BUR" in words(press_button(club, report))


def test_the_subject_counts_every_line_that_needs_attention(club):
    start_for_two(club)
    assert "3 lines not accepted" in club.mail("france", "A Ber H\nA Ber - Kie\nA Par - Mos")[0].subject
    both = club.mail("france", "Maybe A Par - Bur\nMaybe A Mar - Spa\nA Ber H")
    assert "2 lines to CONFIRM, 1 not accepted" in both[0].subject
    keyless = club.mail("france", "A Par - Bur\nA Ber H", "orders")
    assert "CONFIRM is needed, as nothing is done yet, 1 line not accepted" in keyless[0].subject


def test_a_two_season_game_asks_for_its_quakes(club):
    (welcome,) = start_for_two(club, "seismic", two_season="yes", **{"seismic.placement": "random"}).to("france")
    assert "a fleet whose coast is divided gets one by lot" in words(welcome)
    assert re.search(r"CONNECT</b>\S*\s*parts", welcome.html)
    assert "Retreats, quakes and builds have no deadline of their own" in words(welcome)
    assert "You have sent no retreats or quakes" in club.say("france", "A Par - Bur")
    quake = next(example for example in examples_in(welcome.text) if "SEPARATE" in example)
    assert "You have sent no retreats, and" in club.say("france", quake)
    (report,) = club.pass_deadline().to("france")
    assert "With the moves, send your retreats, builds and quakes." in words(report)
    assert "THE SEISMOGRAPH" in report.text
    assert "For Spring 1901 quakes, these were filed from what you sent ahead" in words(report)


@pytest.mark.parametrize("phase", ["F1902M", "W1902A"])
def test_a_call_for_disarmament_says_how_to_vote(club, phase):
    armed = {"AUSTRIA": ["NUKE VIE"]}
    club.start(case={"variants": ["nuclear"], "phase": phase, "units": {"AUSTRIA": ["A BUD"]}, "missiles": armed})
    (notice,) = club.mail("france", "CALL DISARMAMENT").to("austria")
    assert "check" not in press_button(club, notice).subject
    (vote,) = (line for line in notice.text.splitlines() if "VOTE" in line)
    (receipt,) = club.mail("austria", vote)
    assert "check" not in receipt.subject and "VOTE DISARM YES 1" in receipt.text


def test_the_game_is_named_outside_the_brackets(club):
    letters = start_for_two(club) + club.mail("france", "PRESS TO Austria\nHello\nENDPRESS") + club.pass_deadline()
    assert {letter.kind for letter in letters} >= {"welcome", "press", "receipt", "report"}
    assert all(letter.subject.partition("] ")[2].count("(demo)") == 1 for letter in letters)


def test_help_explains_one_thing_with_an_order_that_can_be_sent(club):
    start_for_two(club, *VARIANTS)
    asked = {
        "support": "cut",
        "NUKE": "FIRE NUKE",
        "quake": "ends of that border",
        "swap?": "strength 0",
        "LS": "earth",
    }
    for topic, explained in asked.items():
        (receipt,) = club.mail("france", f"HELP {topic}")
        assert explained in words(receipt) and "FOR PLAYERS" not in receipt.text
        assert "NOT ACCEPTED" not in club.say("france", rows(receipt.text)[0])
    assert "with the blanks filled in: A <from> - <to> the army's order" in club.say("france", "HELP convoy")
    assert "NOT ACCEPTED" in club.say("france", "A <from> - <to>\nFIRE NUKE <province> AT <target>")
    assert "did you mean support?" in club.say("france", "HELP suport")


def test_anyone_can_have_the_primer_and_every_topic(club):
    primer = club.say("ann", "RULES standard", subject="x")
    assert all(said in primer for said in ("Own 18 of the 34", "A Mar S A Par - Bur", "CONVOYS", "RETREATS", "BUILDS"))
    assert len(primer.split()) < 800
    start_for_two(club)
    assert "This game is not played with that variant." in club.say("france", "HELP nuke")
    listed = re.search(r"send HELP and one of (.*?)\.", club.say("france", "HELP"))[1]
    topics = re.split(", | or ", listed)
    assert {"support", "nuke", "morale"} <= set(topics)
    for first in range(0, len(topics), 3):
        answer = club.say("france", "\n".join(f"HELP {topic}" for topic in topics[first : first + 3]))
        assert "no help" not in answer and answer.lower().count("for example") >= len(topics[first : first + 3])


COPIED = """\
  A MAR - BUR          moves to Burgundy
  A PAR S A MAR - BUR  adds its strength to that move; order A MAR - BUR
                       too
F BRE H / LS GAS\N{EN SPACE}holds, and strikes Gascony
  BUILD A PAR (Winter 1901)
                            builds an army in Paris, if it comes to that
"""


def test_examples_can_be_copied_with_the_words_beside_them(club):
    (welcome,) = club.start("lightning").to("france")
    assert all(row in welcome.text for row in COPIED.splitlines()[:3])
    (receipt,) = club.mail("france", COPIED, In_Reply_To=welcome.message_id).to("france")
    assert "check" not in receipt.subject and "NOT USED" not in receipt.text and "BUILD A PAR" in receipt.text
    assert club.orders("france") == ["A MAR - BUR", "A PAR S A MAR - BUR", "F BRE H / LS GAS"]


@pytest.mark.parametrize(
    ("text", "filed"),
    [
        ("A Par S A Mar - Gas  adds its strength to that move; order A MAR - BUR\n  too", ["A PAR S A MAR - GAS"]),
        ("F BRE S A PAR - GAS  adds its strength to that move; order A MAR - BUR\n  too", ["F BRE S A PAR - GAS"]),
        ("A Mar - Spa  moves to Burgundy", []),
        (
            "A MAR - SPA\nA PAR S A MAR - BUR adds its strength to that move; order A MAR - BUR too",
            ["A MAR - SPA", "A PAR S A MAR - BUR"],
        ),
        ("IF Bur is empty\nA MAR - BUR  moves to Burgundy\nEND", ["A MAR - BUR"]),
        ("A PAR S A MAR  moves to Burgundy", ["A PAR S A MAR - BUR"]),
        ("A MAR - BUR  moves to Burgundy, unless Italy objects", []),
        ("A Mar - Spa  holds, and strikes Gascony", []),
        (
            "A PAR S A MAR - BUR  adds its strength to that move; order\nA MAR - BUR",
            ["A MAR - BUR", "A PAR S A MAR - BUR"],
        ),
        ("A MAR H\nretreats\nA MAR - SPA", ["A MAR H"]),
    ],
)
def test_only_the_words_of_an_example_are_left_out(club, text, filed):
    club.start("lightning")
    club.mail("france", text)
    assert club.orders("france") == filed


def test_an_example_with_its_gloss_is_no_letter_to_the_gm(club):
    club.start("lightning")
    assert not club.mail("france", "F BRE H / EO  holds, and earths itself against a strike").to("boss")
    assert club.orders("france") == ["F BRE H / EO"]


def test_a_pasted_copy_of_the_examples_fires_nothing(club):
    club.start("nuclear", case={"missiles": {"FRANCE": ["NUKE PAR"]}})
    pasted = "For example:" + club.letters.to("france")[0].text.partition("For example:")[2].partition("EXAMPLES")[0]
    assert "FIRE NUKE PAR" in pasted
    club.mail("france", pasted)
    assert club.orders("france") == []
    club.mail("france", pasted.partition(":")[2])
    assert [order[:16] for order in club.orders("france")] == ["FIRE NUKE PAR AT"]


def test_a_move_sent_between_the_moves_is_told_how_to_go_ahead(club):
    club.start("seismic")
    club.play(france="A Par - Bur")
    answer = club.say("france", "A Bur - Bel\nHELP place\nHELP placement")
    assert 'put "Fall 1901" on a line above it' in answer
    assert answer.count("PLACING A FLEET") == 1 and "PLACE BRE: ENG keeps" in answer
    assert "KEPT FOR F1901M" in club.say("france", "Fall 1901\nA Bur - Bel")
    listed = only(club.mail("england", "QUAKES Lon"), "england").text.partition("QUAKES THAT")
    assert "check" not in club.say("italy", listed[1] + listed[2].partition("CONNECT")[0] + "CONNECT").lower()
    assert club.orders("italy") == ["LON & ENG SEPARATE, NTH & WAL CONNECT"]
