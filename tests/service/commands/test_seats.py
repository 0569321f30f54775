"""Sign-up, standbys and seats that change hands."""

from gm.service.play import interruptions
from gm.service.play.transaction import transaction
from tests.club import Club, address
from tests.standard import POWERS


def sign_up(club, wishes):
    for number, wish in enumerate(wishes):
        club.deliver(f"p{number}", f"JOIN {club.game}\n{wish}", subject="hello")
    return club.tick()


def test_the_seventh_player_starts_the_game_and_preferences_are_honoured(club):
    club.admin("CREATE demo Chained Lightning", "SET press grey")
    assert "demo (lightning): forming, 0 players" in club.say("ann", "LIST")
    wishes = ["SET PREFERENCE France, Italy"] * 2 + ["SET NAME Cy"] * 4 + ["set preference TR"]
    welcomes = sign_up(club, wishes).of("welcome")
    players = club.status()["players"]
    assert {players["FRANCE"], players["ITALY"]} == {address("p0"), address("p1")} and players["TURKEY"] == address(
        "p6"
    )
    assert len(welcomes) == 8 and all("Press is unsigned" in letter.text and "Cy" in letter.text for letter in welcomes)
    assert "@" not in welcomes.text


def test_the_welcome_has_the_opening_map(install):
    assert all(letter.enclosures for letter in Club(install()).start())


def test_the_draw_for_powers_comes_from_the_seed(club):
    def draw(name, seed):
        club.game = name
        club.start(seed=seed, powers=())
        sign_up(club, [""] * 7)
        return club.status()["players"]

    assert draw("one", "a") == draw("two", "a") != draw("three", "b")


def test_an_anonymous_unlisted_game_shows_no_names(club):
    club.start(rules={"gunboat": "yes", "listed": "no"}, powers=())
    assert "demo" not in club.say("ann", "LIST")
    sign_up(club, ["SET NAME Cyrano"] * 7)
    club.pass_deadline()
    assert "Cyrano" not in club.letters.of("welcome").text + club.letters.of("report").text
    club.admin("END GAME")
    assert "Cyrano" in club.tick().to("p0", "report").text


def test_leaving_before_the_start_frees_the_seat(club):
    club.start(powers=POWERS[:5])
    club.mail("ann", "JOIN demo")
    assert "already a player" in club.say("ann", "JOIN demo")
    club.mail("ann", "LEAVE")
    club.mail("bob", "JOIN demo")
    assert club.status()["stage"] == "forming"
    club.admin("EJECT bob@example.org", "START")
    assert club.status()["stage"] == "running" and len(club.status()["players"]) == 5


def test_joining_proves_no_address_so_a_password_waits_for_confirm(club):
    club.start(powers=())
    assert "CONFIRM" in club.say("ann", "SIGNON ?demo secret", subject="hello")
    assert club.look(lambda game: [member.password for member in game.people.audience]) == [None]
    club.mail("ann", "CONFIRM")
    assert "Your name is Ann" in club.say("work", "SIGNON Odemo secret\nSET NAME Ann") + club.letters.to("ann").text


def test_a_classic_sign_up_is_quoted_as_its_two_commands(club):
    club.mail("ann", "HELP")
    said = club.say("ann", "SIGNON ?nope secret")
    assert '"JOIN nope"' in said and '"SET PASSWORD ********"' in said and "secret" not in said


def test_a_watcher_gets_the_reports_until_leaving(club):
    club.start()
    club.mail("ann", "WATCH demo")
    assert "a watcher in demo" in club.say("ann", "STATUS")
    assert club.pass_deadline().to("ann", "report")
    club.mail("ann", "LEAVE")
    assert not club.pass_deadline().to("ann")
    club.mail("bob", "WATCH demo")
    assert "You have left" in club.say("bob", "RESIGN")
    assert "send RESIGN" in club.say("france", "LEAVE")


def test_a_standby_is_called_and_then_seated(club):
    club.start(powers=POWERS, rules={"moves": "1 day"})
    club.mail("ann", "JOIN demo")
    others = {power: "READY" for power in POWERS if power != "ITALY"}
    assert "if Italy misses the next deadline too" in club.play(**others).to("ann").text
    letters = club.play(**others)
    assert "You are Italy" in letters.to("ann", "welcome").text and "no longer play Italy" in letters.to("italy").text
    assert "Italy has a new player" in letters.to("france").text and "put back" not in letters.text
    assert "I had no moves" not in letters.to("ann").text and "You play Italy from" in letters.to("ann").text
    assert "only the GM can give you another" in club.say("italy", "JOIN demo")


def test_without_a_standby_an_absent_player_keeps_the_seat_and_the_gm_is_told(club):
    club.start(rules={"misses": "1"})
    assert "There is no standby" in club.pass_deadline().to("boss").text
    club.admin("SET anonymous yes", "SET misses 2", "REPLACE Italy boss@example.org")
    with transaction(club.app) as work:
        interruptions.report_bounce(work, address("france"), "550 no such user")
    told = club.pass_deadline().to("boss", "notice").text
    assert "someone in this game bounces" in told and "no standby" in told and "france" not in told.lower()
    assert len(club.status()["players"]) == 7 and "Missed the last deadline" in club.admin("STATUS").text


def test_a_resigned_seat_goes_to_the_next_to_join_with_time_to_order(club):
    club.start()
    club.mail("france", "A Par - Bur\nDRAW\nPHASE F1901M\nA Bur - Mun")
    assert "France has no player" in club.mail("france", "RESIGN").to("boss").text
    club.tick(days=6, hours=20)
    assert "A PAR - BUR" in club.mail("ann", "JOIN demo").to("ann", "welcome").text
    assert (club.deadline - club.now).total_seconds() > 23 * 3600
    said = club.say("ann", "STATUS")
    assert "draw" not in said and "F1901M" not in said


def test_a_replaced_players_key_and_password_stop_working(club):
    club.start()
    club.mail("france", "SET PASSWORD secret")
    old = club.subjects[address("france")]
    assert club.mail("boss", "REPLACE France ann@example.org").to("ann", "welcome")
    for text in "A Par - Bur", "CONFIRM", "SIGNON Fdemo secret\nA Par - Bur":
        assert "ORDERS FOR" not in club.say("france", text, subject=old)
    club.mail("ann", "F Bre - Mao")
    assert club.orders("france") == ["F BRE - MAO"]


def test_ejecting_seats_the_first_standby(club):
    club.start()
    for who in "ann", "bob":
        club.mail(who, "JOIN demo")
    assert "The standby ann@example.org takes over" in club.say("boss", "EJECT Italy")
    assert club.status()["players"]["ITALY"] == address("ann")


def test_one_mail_starts_a_practice_game_that_is_judged_when_the_player_is_ready(club):
    letters = club.mail("ann", "Practice as Turkey", subject="hello")
    assert letters.recipients == {address("ann")} and "You are Turkey" in letters.of("welcome").text
    club.game = letters[0].game
    before = club.status()["units"]
    assert club.mail("ann", "A Con - Bul\nREADY").to("ann", "report")
    assert all(club.status()["units"][power] != before[power] for power in POWERS)
    assert club.game not in club.say("bob", "LIST") and "no game called" in club.say("bob", f"JOIN {club.game}")
    assert club.mail("ann", "RESIGN").recipients == {address("ann")} and club.status()["stage"] == "over"


def test_practice_games_are_limited(club):
    assert ["too often" in club.say("ann", "PRACTICE", subject="again") for _ in range(4)] == [False] * 3 + [True]
