"""Whole reports, word for word. After changing a template, run this with GM_REPRINT=1 and read the difference."""

import json
import os
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from gm.cases import steps
from gm.judge.view import view_of
from gm.zine import answers
from gm.zine.report import Issue, Press, render_text
from tests.zine.scenes import WORDS

GOLDEN = Path(__file__).with_name("golden")
CASES = {path.stem: json.loads(path.read_text()) for path in sorted(GOLDEN.glob("*.json"))}
DEADLINE = datetime(2027, 7, 2, 18, tzinfo=ZoneInfo("Europe/London"))
FIRST = {
    "editorial": "All orders were in on time.\nMy thanks.",
    "press": (Press("We deny it all.", "Paris", "FRANCE"),),
}


def printed(name, case):
    """France's copy of each step, and the answer to WHY for each province that the step lists under `why`."""
    played = steps({"id": name, "mailed": True, **case})
    for number, (step, (rules, result, readings)) in enumerate(zip(case["steps"], played, strict=True), 2):
        assert not [verdict for reading in readings.values() for verdict in reading.verdicts if verdict.errors]
        view = view_of(rules, result, "FRANCE")
        yield render_text(WORDS, rules, view, Issue(name, number, deadline=DEADLINE, **(FIRST if number == 2 else {})))
        for province in step.get("why", ()):
            yield f"WHY {province}\n\n" + answers.why(WORDS, rules, [view], province)
    yield "MAP\n\n" + answers.position(WORDS, rules, view_of(rules, result.state, "FRANCE"), Issue(name), drawn=True)


@pytest.mark.parametrize("name", CASES)
def test_reports_read_as_they_should(name):
    text, file = f"\n{'~' * 72}\n\n".join(printed(name, CASES[name])), GOLDEN / f"{name}.txt"
    if os.environ.get("GM_REPRINT"):
        file.write_text(text)
    assert text == file.read_text()
