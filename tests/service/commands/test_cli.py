import json
import mailbox

import pytest
from typer.testing import CliRunner

from gm.cli import app
from tests.standard import POWERS

SEATS = [f"--player={power}={power.lower()}@example.org" for power in POWERS]


@pytest.fixture
def gm(club, tmp_path):
    return lambda *arguments: CliRunner().invoke(app, ["--config", str(tmp_path / "config.toml"), *arguments])


def test_new_admin_status_and_export(gm, club, tmp_path):
    assert "has started" in gm("new", "Demo", *SEATS, "--deadline=2099-01-31T18:00+01:00").stdout
    assert "A PAR - BUR" in gm("admin", "demo", "BECOME France", "A Par - Bur").stdout
    status = json.loads(gm("status", "demo", "--json").stdout)
    assert (status["deadline"], status["orders"]) == ("2099-01-31T17:00:00+00:00", {"FRANCE": ["A PAR - BUR"]})
    assert "No orders yet from Austria, England, Germany" in gm("status", "demo").stdout
    gm("admin", "demo", "PROCESS S1901M")
    (tmp_path / "case.json").write_text(gm("export", "demo").stdout)
    assert "needs seven more players" in gm("new", "again", "--from", str(tmp_path / "case.json")).stdout
    assert "A BUR" in json.loads(gm("status", "again", "--json").stdout)["units"]["FRANCE"]
    assert "send the same by mail" in gm("admin", "demo", "HISTORY ALL").stderr
    gm("admin", "demo", "PAUSE")
    assert gm("status").stdout.startswith("2 games; 1 needs attention.\n\ndemo: F1901M, PAUSED")
    assert [game["needs_attention"] for game in json.loads(gm("status", "--json").stdout)["games"]] == [True, False]


def test_a_refused_line_fails_the_command_but_not_the_other_lines(gm, club):
    club.start()
    run = gm("admin", "demo", "EXTEND a bit", "PAUSE")
    assert (run.exit_code, club.status()["stage"]) == (1, "paused") and "EXTEND 2 days" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["new", "a b"], "cannot be a game's name"),
        (["new", "x", "--variant=lightening"], "did you mean lightning"),
        (["new", "x", "--rule=press"], "press=grey"),
        (["new", "x", "--rule=moves=often"], "Fridays 18:00"),
        (["new", "x", "--player=Frnace=a@example.org"], "France"),
        (["new", "x", "--player=France=nobody"], "address"),
        (["new", "x", "--player=F=a@example.org", "--player=France=b@example.org"], "two players"),
        (["new", "x", "--deadline=soon"], "not a time"),
        (["new", "x", "--deadline=03/04/2099"], "3 April 2099"),
        (["new", "x", "--deadline=2001-01-01T00:00Z"], "already passed"),
        (["new", "x", "--from=/no/such/file"], "cannot read"),
        (["status", "x"], "no game called"),
        (["admin", "x", "PAUSE"], "no game called"),
        (["export", "x"], "no game called"),
    ],
)
def test_bad_input_gives_one_line_and_leaves_no_game(gm, arguments, cause):
    run = gm(*arguments)
    assert run.exit_code == 1 and cause in run.stderr and run.stderr.count("\n") == 1
    assert "no games" in gm("status").stdout


def test_process_counts_the_orders_that_wait_in_the_inbox(gm, club, tmp_path):
    club.start()
    mail = f"From: france@example.org\nSubject: Re: {club.subjects['france@example.org']}\n\nA Par - Bur\n"
    mailbox.Maildir(tmp_path / "in").add(mail)
    assert gm("admin", "demo", "PROCESS S1901M").exit_code == 0
    assert "A BUR" in club.status()["units"]["FRANCE"] and not list(tmp_path.glob("out/new/*"))


def test_process_goes_ahead_with_a_warning_when_the_inbox_cannot_be_read(gm, club, tmp_path):
    club.start()
    (tmp_path / "in").write_text("not a folder")
    run = gm("admin", "demo", "PROCESS S1901M")
    assert (run.exit_code, club.phase) == (0, "F1901M") and "left out" in run.stderr


def test_a_new_game_takes_a_seed_and_other_names_for_its_rules(gm, club):
    assert gm("new", "demo", "--seed=42", "--rule=deadline=3 days", "--rule=end_year=1905").exit_code == 0
    assert club.look(lambda game: (game.row.seed, game.house.moves.days, game.house.last_year)) == ("42", 3, 1905)
