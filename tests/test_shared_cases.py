"""The shared cases, through the same code as `gm adjudicate`."""

import json

import pytest

from gm.cases import describe, play
from tests.shared import SHARED, needs_shared

FILES = ["datc", "games", "lightning", "heisenberg", "shellshock", "seismic", "nuclear", "combined"]


def plain(value):
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items() if item != []}
    return sorted(value) if isinstance(value, list) else value


def agrees(state, key, want):
    if key in ("touch", "apart"):
        return all((other in state["neighbours"][one]) == (key == "touch") for one, other in want)
    got = {name: state[key].get(name) for name in want} if key in ("morale", "coasts") else state[key]
    return plain(got) == plain(want)


@needs_shared
@pytest.mark.parametrize("name", FILES)
def test_every_case(name):
    cases = [json.loads(line) for line in (SHARED / "cases" / f"{name}.jsonl").read_text("utf-8").splitlines()]
    wrong = []
    for case in cases:
        for number, (step, (rules, result)) in enumerate(zip(case["steps"], play(case), strict=True), 1):
            state = describe(rules, result.state, result.events)
            expected = step.get("expect", {})
            wrong += [(case["id"], number, key) for key, want in expected.items() if not agrees(state, key, want)]
    assert cases
    assert not wrong
