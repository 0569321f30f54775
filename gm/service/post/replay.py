"""`gm verify`: plays a game again from its stored orders, and compares each phase with what was stored."""

from collections.abc import Iterator
from typing import NamedTuple

from gm.errors import GmError
from gm.judge.rules import Rules
from gm.judge.year import adjudicate
from gm.model import codec
from gm.model.state import State
from gm.model.value import Refusal
from gm.service.game import turns
from gm.service.game.table import Table
from gm.store.games import Turn
from gm.text.edits import apply_edit
from gm.variants import rules_for


class Replayed(NamedTuple):
    phase: str
    is_judged: bool
    fault: str | None


def replay(table: Table) -> Iterator[Replayed]:
    """Each phase starts from what was stored, so one difference is reported once and not for every phase after it."""
    game, reached = table.game, None
    for turn in turns.all_standing(table):
        rules = rules_for(game.variants, turn.options if turn.judged_at else game.options, game.seed, mailed=True)
        try:
            state, fault = _position(table, rules, turn, reached)
            if turn.judged_at:
                reached, wrongly_judged = _judgement(table, rules, turn, state)
                fault = fault or wrongly_judged
        except (GmError, Refusal, LookupError, ValueError, TypeError, AttributeError) as error:
            reached, fault = None, f"it cannot be replayed: {error}"
        yield Replayed(turn.phase, turn.judged_at is not None, fault)


def _position(table: Table, rules: Rules, turn: Turn, reached: State | None) -> tuple[State, str | None]:
    """The position that was judged, after any edits by the GM."""
    positions = turns.positions_of(table, turn)
    states = [table.read_state(position.state) for position in positions]
    for number, (position, state) in enumerate(zip(positions, states, strict=True)):
        if position.edit is None and state != (reached or states[0]):
            return states[-1], "it does not open with the position that the phase before left"
        if position.edit and _as_stored(apply_edit(rules, states[number - 1], position.edit).state) != state:
            return states[-1], f"the edit {position.edit} leads to another position"
    return states[-1], None


def _judgement(table: Table, rules: Rules, turn: Turn, state: State) -> tuple[State, str | None]:
    stored = table.read_result(turn.result)
    again = adjudicate(rules, state, codec.loads(turn.orders or ""))
    if stored.before != state:
        return stored.state, "another position was judged than the one stored"
    if _as_stored(again.state) != stored.state:
        return stored.state, "the stored orders lead to another position"
    if _as_stored(again.events) != stored.events:
        return stored.state, "the stored orders lead to the same position by other events"
    return stored.state, None


def _as_stored(value: object) -> object:
    return codec.loads(codec.dumps(value))
