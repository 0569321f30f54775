import sqlite3
from contextlib import closing
from email import message_from_bytes, policy
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gm.bots import write_orders
from gm.cli import app
from gm.judge.view import view_of
from gm.judge.year import start
from gm.variants import rules_for


def gm(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "gm-demo").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run = gm("demo", "--years", 1, "--seed", 1)
    assert run.exit_code == 0, run.output
    return folder / "gm-demo-2", run.output


def test_it_shows_each_phase_and_names_files_that_exist(demo):
    folder, said = demo
    assert [line.split()[0] for line in said.splitlines() if " orders  " in line] == ["Spring", "Fall", "Winter"]
    named = [word for word in said.split() if word.startswith(folder.name)]
    assert {"map.png", "report.html", "index.html"} <= {Path(word).name for word in named}
    assert all((folder.parent / word).exists() for word in named)


def test_orders_go_as_replies_and_are_understood(demo):
    folder, _ = demo
    paths = sorted((folder / "players" / "france").iterdir())
    welcome, orders, receipt, report = (message_from_bytes(p.read_bytes(), policy=policy.default) for p in paths[:4])
    assert orders["Subject"] == f"Re: {welcome['Subject']}"
    rules = rules_for(["lightning"], seed="1")
    for line in write_orders(rules, view_of(rules, start(rules), "FRANCE"), "FRANCE"):
        assert all(line in mail.get_body(("plain",)).get_content() for mail in (orders, receipt, report))
    assert "image/png" in [part.get_content_type() for part in report.walk()]
    assert max(path.stat().st_size for path in paths) < 400_000
    with closing(sqlite3.connect(folder / "gm.db")) as database:
        assert database.execute("select count(*) from incoming where fate = 'parked'").fetchone() == (0,)


def test_the_sample_report_shows_its_map_and_has_press(demo):
    samples = demo[0] / "samples"
    assert 'src="map.png"' in (samples / "report.html").read_text(encoding="utf-8")
    assert "\nPRESS\n" in (samples / "report.txt").read_text(encoding="utf-8")


def test_the_game_can_be_looked_at_afterwards(demo):
    assert '"S1902M"' in gm("status", "demo", "--json", "--config", demo[0] / "config.toml").output


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "config.toml").write_text("mine")
    run = gm("demo", tmp_path)
    assert run.exit_code == 1
    assert "already in use" in run.output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_unknown_variant_makes_no_folder(tmp_path):
    run = gm("demo", tmp_path / "new", "--variant", "lightening")
    assert run.exit_code == 1
    assert "did you mean lightning?" in run.output
    assert not (tmp_path / "new").exists()
