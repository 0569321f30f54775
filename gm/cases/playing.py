"""Plays a case's steps through the same parser and judge as a mailed game."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from gm.cases.reading import Case, set_up
from gm.errors import GmError
from gm.judge.rules import Rules
from gm.model.events import Began
from gm.model.phases import Phase
from gm.model.state import Result, State
from gm.model.value import Refusal
from gm.text.edits import apply_edit
from gm.text.order_book import OrderBook
from gm.text.orders import Reading
from gm.text.positions import key_of

_MOST_YEARS_PASSED = 200


class Step(NamedTuple):
    rules: Rules
    result: Result  # with any phases that were first played without orders
    readings: Mapping[str, Reading]  # what was made of each power's lines


def play(case: Case) -> Iterator[tuple[Rules, Result]]:
    return ((step.rules, step.result) for step in steps(case))


def steps(case: Case, book: OrderBook | None = None) -> Iterator[Step]:
    """The `book` is left with what the steps have sent for later phases."""
    rules, state = set_up(case)
    book = book or OrderBook(rules)
    skipped: list[Phase] = []
    every = key_of(case, "steps", list[dict[str, Any]], [])
    for number, (step, following) in enumerate(pairwise([*every, {}]), 1):
        try:
            phase = Phase.parse(key_of(step, "phase", str, str(state.phase)))
            if phase in skipped:
                played = Step(rules, Result(state, (), state), {})
            else:
                played = _step(book, state, phase, step, _opened_by(following) if rules.mailed else None)
        except GmError as error:
            raise GmError(f"step {number}: {error}") from None
        skipped = [event.phase for event in played.result.events if type(event) is Began][1:] or skipped
        state = played.result.state
        yield played


def _opened_by(step: Mapping[str, Any]) -> Phase | None:
    """An export names each phase that was open, though this release might skip it. A bad name fails in its own step."""
    with suppress(GmError):
        return Phase.parse(key_of(step, "phase", str, ""))
    return None


def _step(book: OrderBook, state: State, phase: Phase, step: Mapping[str, Any], until: Phase | None) -> Step:
    rules = book.rules
    if not state.phase.position(rules.year) <= phase.position(rules.year) < (state.phase.year + _MOST_YEARS_PASSED, 0):
        raise GmError(f"{phase} cannot come next, since the game has reached {state.phase}")
    result = Result(state, (), state)
    while result.state.phase.position(rules.year) < phase.position(rules.year):
        result = result.followed_by(book.judge(result.state))
    if result.state.phase != phase:
        return Step(rules, result, {})
    for line in key_of(step, "edits", list[str], []):
        try:
            result = result.followed_by(apply_edit(rules, result.state, line))
        except Refusal as refusal:
            raise GmError(f"the override {line!r} is refused ({refusal.remark.code.replace('_', ' ')})") from None
    if "edits" in step and "orders" not in step:
        return Step(rules, result, {})
    readings = {}
    for name, lines in key_of(step, "orders", dict[str, list[str]], {}).items():
        if (power := name.upper()) not in state.board.powers:
            raise GmError(f"there are orders for {name!r}, which is not a power")
        readings[power] = book.send(result.state, power, "\n".join(lines).splitlines())
    return Step(rules, result.followed_by(book.judge(result.state, until)), readings)
