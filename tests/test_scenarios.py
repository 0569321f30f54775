"""Runs the scenario files, and the worked examples in the rules pages."""

import re

import pytest

from tests import scenario
from tests.shared import ROOT

SCENARIOS = [
    pytest.param(body, id=f"{file.stem}: {title}")
    for file in sorted((ROOT / "tests" / "scenarios").glob("*.txt"))
    for title, body in scenario.split(file.read_text(encoding="utf-8"))
]
EXAMPLES = [
    pytest.param(body, id=f"{page.name} {number}")
    for page in sorted((ROOT / "docs").rglob("*.md"))
    for number, body in enumerate(re.findall(r"```example\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL), 1)
]


@pytest.mark.parametrize("body", SCENARIOS + EXAMPLES)
def test_scenario(body):
    scenario.run(body)


def test_a_wrong_expectation_fails():
    with pytest.raises(AssertionError):
        scenario.run("France orders: A Par - Bur\nThen units: France A PAR")
