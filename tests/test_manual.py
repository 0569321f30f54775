"""The examples in the pages on the API, cases and orders."""

import doctest
import json
import re

import pytest
from typer.testing import CliRunner

from gm import Game, GmError
from gm.cli import app
from tests.shared import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def rows(heading):
    section = (DOCS / "orders.md").read_text(encoding="utf-8").partition(f"## {heading}")[2].partition("\n## ")[0]
    return re.findall(r"^\| `(.+?)` \| (.+) \|$", section, re.MULTILINE)


def test_the_api_example():
    failed, tried = doctest.testfile(str(DOCS / "api.md"), module_relative=False)
    assert tried
    assert not failed


def test_the_rest_of_the_api():
    game = Game(["lightning"], {"lightning.escape": False})
    game.order("f", "A Par - Bur")
    game.judge()
    assert "A PAR - BUR" in game.report("Germany")
    assert (game.view("Germany").reader, game.orders, len(game.results)) == ("GERMANY", {}, 1)
    with pytest.raises(GmError, match="Did you mean France"):
        game.order("Frnace", "A Bur H")


def test_the_case_example():
    case, answer = re.findall(r"```json\n(.*?)```", (DOCS / "cases.md").read_text(encoding="utf-8"), re.DOTALL)[:2]
    assert json.loads(CliRunner().invoke(app, ["adjudicate", "-", "--json"], input=case).stdout) == json.loads(answer)


@pytest.mark.parametrize(("typed", "filed"), rows("What is understood"))
def test_orders_that_are_understood(typed, filed):
    assert ", ".join(f"`{order}`" for order in Game().order("France", typed).orders) == filed


@pytest.mark.parametrize("typed", [typed for typed, _ in rows("What is queried")])
def test_orders_that_are_queried(typed):
    reading = Game().order("France", typed)
    assert not reading.orders
    assert any(verdict.errors for verdict in reading.verdicts)
