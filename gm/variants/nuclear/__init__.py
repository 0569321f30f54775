"""Nuclear, by Stephen Lytton and Felix Kamchung: a build can buy a missile, and a blast hides its neighbours."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from gm.judge.turn import Turn
from gm.judge.variant import Option, Variant
from gm.model.duties import Duty
from gm.model.events import Event
from gm.model.examples import Candidates
from gm.model.marks import Mark
from gm.model.orders import Extra, FieldOrder, Order
from gm.model.phases import ADJUSTMENTS, MOVEMENT, RETREATS
from gm.model.pieces import Dislodgement
from gm.model.state import State
from gm.model.value import Remark
from gm.model.view import View
from gm.variants.nuclear.advice import missile_choices, missile_duties, missile_warnings
from gm.variants.nuclear.checks import check_cargo, check_order
from gm.variants.nuclear.custody import capture, carry_on_retreats, lose_with_units, settle
from gm.variants.nuclear.edits import EDITS, FORMS
from gm.variants.nuclear.examples import missile_examples
from gm.variants.nuclear.exchange import exchange
from gm.variants.nuclear.fallout import clouds, dark, lifting, with_owners_noted
from gm.variants.nuclear.fog import concealed, may_have_a_hidden_retreat
from gm.variants.nuclear.listing import list_all, with_listed
from gm.variants.nuclear.marks import nuclear_marks
from gm.variants.nuclear.missiles import held
from gm.variants.nuclear.orders import Cargo
from gm.variants.nuclear.phrases import PHRASES
from gm.variants.nuclear.sightings import noting_sightings
from gm.variants.nuclear.tactics import with_missiles
from gm.variants.nuclear.talks import count_votes, record_calls_and_votes
from gm.variants.nuclear.winter import end_winter


class Nuclear(Variant):
    name = "nuclear"
    title = "Nuclear"
    rank = 30
    form = "nuclear_form"
    form_phases = MOVEMENT + ADJUSTMENTS
    options = (Option("nuclear.upkeep", (True, False)), Option("nuclear.shield", (False, True)))
    edits = FORMS

    def phrases(self) -> Mapping[str, Callable[..., Any]]:
        return PHRASES | EDITS

    def begin(self, state: State, case: Mapping[str, Any]) -> State:
        return with_listed(self.rules, state, case)

    def describe(self, state: State, events: Sequence[Event]) -> dict[str, Any]:
        return list_all(state)

    def tidy(self, state: State) -> State:
        return with_owners_noted(state)

    def veto(self, state: State, power: str, order: Order, others: Sequence[Order]) -> None:
        if not isinstance(order, FieldOrder):
            check_order(self.rules, state, power, order, others)

    def veto_extra(self, state: State, order: FieldOrder, extra: Extra, others: Sequence[Order]) -> None:
        if isinstance(extra, Cargo):
            check_cargo(state, order, extra)

    def warnings(self, state: State, power: str, orders: Sequence[Order]) -> Iterable[Remark]:
        return missile_warnings(state, power, orders)

    def duties(self, state: State, power: str, orders: Sequence[Order]) -> Iterable[Duty]:
        return missile_duties(self.rules, state, power, orders)

    def choices(self, state: State, power: str, province: str) -> Iterable[Order]:
        return missile_choices(state, power, province)

    def marks(self, view: View) -> Iterable[Mark]:
        return nuclear_marks(view)

    def suggest(self, state: State, power: str, orders: Sequence[Order], random: Random) -> Sequence[Order]:
        return with_missiles(self.rules, state, power, orders, random)

    def upkeep(self, state: State, power: str) -> int:
        return len(held(state, power)) if self.rules.options["nuclear.upkeep"] else 0

    def examples(self, state: State, power: str) -> Iterable[Candidates]:
        return missile_examples(self.rules, state, power)

    def opening(self, turn: Turn) -> Turn:
        """A later variant may have taken a missile's guard away as the last phase closed."""
        over = (province for province, cloud in clouds(turn.state).items() if cloud.until == turn.state.phase)
        return lifting(settle(turn), over)

    def after_movement(self, turn: Turn) -> Turn:
        return exchange(turn)

    def closing(self, turn: Turn) -> Turn:
        phase = turn.state.phase
        turn = record_calls_and_votes(turn)
        if phase.kind in (MOVEMENT, RETREATS):
            turn = settle(carry_on_retreats(lose_with_units(turn)))
        if phase.step == "FR":
            turn = count_votes(capture(turn))
        return noting_sightings(end_winter(turn) if phase.kind == ADJUSTMENTS else turn)

    def discreet(self, state: State) -> bool:
        return bool(dark(state))

    def reprieves(self, state: State, group: Dislodgement) -> bool:
        return may_have_a_hidden_retreat(self.rules, state, group)

    def conceal(self, view: View, present: State) -> View:
        return concealed(self.rules, view, present)


VARIANT = Nuclear
