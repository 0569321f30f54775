"""`gm verify`: plays a game again from its stored orders, and compares each phase with what was stored."""

from collections.abc import Iterator
from typing import NamedTuple

from gm.errors import GmError
from gm.judge.rules import Rules
from gm.judge.year import adjudicate
from gm.model import codec
from gm.model.state import State
from gm.model.value import Refusal
from gm.service.games import history
from gm.service.games.live_game import LiveGame
from gm.store.games import Turn
from gm.text.edits import apply_edit


class Replayed(NamedTuple):
    phase: str
    is_judged: bool
    fault: str | None


def replay(game: LiveGame) -> Iterator[Replayed]:
    """Each phase starts from what was stored, so one difference is reported once and not for every phase after it."""
    row, reached = game.row, None
    for turn in history.turns(game):
        rules = game.rules_with(turn.options if turn.judged_at else row.options)
        try:
            state, fault = _position(rules, turn, reached)
            if turn.judged_at:
                reached, wrongly_judged = _judgement(rules, turn, state)
                fault = fault or wrongly_judged
        except (GmError, Refusal, LookupError, ValueError, TypeError, AttributeError) as error:
            reached, fault = None, f"it cannot be replayed: {error}"
        yield Replayed(str(turn.phase), turn.judged_at is not None, fault)


def _position(rules: Rules, turn: Turn, reached: State | None) -> tuple[State, str | None]:
    """The position that was judged, after any edits by the GM."""
    states = [position.state for position in turn.positions]
    for number, (position, state) in enumerate(zip(turn.positions, states, strict=True)):
        if position.edit is None and state != (reached or states[0]):
            return states[-1], "it does not open with the position that the phase before left"
        if position.edit and _as_stored(apply_edit(rules, states[number - 1], position.edit).state) != state:
            return states[-1], f"the edit {position.edit} leads to another position"
    return states[-1], None


def _judgement(rules: Rules, turn: Turn, state: State) -> tuple[State, str | None]:
    if turn.result is None or turn.orders is None:
        raise GmError("its orders or its result are missing")
    stored, again = turn.result, adjudicate(rules, state, turn.orders, until=turn.result.state.phase)
    if stored.before != state:
        return stored.state, "another position was judged than the one stored"
    if _as_stored(_with_records_of(stored.state, again.state)) != stored.state:
        return stored.state, "the stored orders lead to another position"
    if _as_stored(again.events) != stored.events:
        return stored.state, "the stored orders lead to the same position by other events"
    return stored.state, None


def _with_records_of(stored: State, again: State) -> State:
    """An earlier release may not have kept a record that has no effect on play."""
    slices = {name: one for name, one in again.slices.items() if name in stored.slices or not one.is_only_a_record}
    return again.but(slices=slices)


def _as_stored(value: object) -> object:
    return codec.loads(codec.dumps(value))
