"""Decides which phase each order is for, from its headings and from what kind of order it is."""

from typing import NamedTuple

from gm.model.orders import Disband, FieldOrder, Move, Order, Remove
from gm.model.phases import ADJUSTMENTS, MOVEMENT, RETREATS, Phase
from gm.model.value import Refusal, Remark, remark
from gm.text.ahead import Ahead
from gm.text.conditions import Conditions
from gm.text.context import Context, Objection, When, dislodged_in
from gm.text.filer import Filer
from gm.text.sentences import Statement


class Placed(NamedTuple):
    statement: Statement  # with an objection, if its heading is in doubt
    phase: Phase | None  # None if it can be for no phase
    doubts: tuple[Remark, ...] = ()


class Placer:
    def __init__(self, filer: Filer, ahead: Ahead, conditions: Conditions) -> None:
        self.filer, self.ahead, self.conditions = filer, ahead, conditions
        self.calendar, self.state = ahead.calendar, filer.filing.state
        self.present = self.state.phase

    def place(self, statement: Statement, start: Phase) -> Placed:
        """`start` is the phase that it is for if nothing says otherwise."""
        when, doubts = self._when(statement, start)
        if when.season and not self.calendar.is_in_the_game(when):
            statement = statement.under(Context(unknown=when.words))
        try:
            named = self.calendar.named(when, start) if when.words else start
        except Refusal as refusal:
            is_past = refusal.remark.code != "desk_phase_too_far"
            return _held(statement, when, self.present if is_past else None, refusal.remark)
        phase = self._first_that_fits(statement, named)
        if phase is None and when.kind and named != self.present:
            unlabelled = self.calendar.named(when._replace(kind=""), start)
            if (phase := self._first_that_fits(statement, unlabelled)) is None or phase.kind == MOVEMENT:
                return _held(statement, when, unlabelled, remark("does_not_fit", heading=when.words))
        if phase is None and when.season and named != start == self.present == self._first_that_fits(statement, start):
            return _held(statement, when, self.present, remark("does_not_fit", heading=when.words))
        if phase is None:
            return Placed(statement, None if named != self.present else named, (remark("wrong_phase", phase=named),))
        if phase != self.present and when.season and not when.is_sure:
            return _held(statement, when, self.present, remark("which_phase", words=when.words))
        if named == self.present and not self.calendar.is_near(phase):
            # It may be last Winter's, sent late.
            if any(isinstance(one, Order) and one.irreversible for one in self.ahead.any_meaning(statement, phase)):
                return Placed(statement, None, (remark("wrong_phase", phase=named),))
            doubts = (remark("kept_long", phase=phase, present=self.present),)
        return Placed(statement, phase, doubts)

    def _when(self, statement: Statement, start: Phase) -> tuple[When, tuple[Remark, ...]]:
        """What its headings and conditions say of its phase."""
        assert statement.clause
        context, when = statement.context, statement.context.when
        unit = next((token for token in statement.clause.tokens if token.provinces), None)
        for fact in filter(None, map(dislodged_in, context.guards)):
            if unit and not when.kind and self.conditions.names_one_of(fact, unit.provinces):
                return when._replace(words=context.guards[-1].line, kind=RETREATS), ()
        if not context.former.words or when.kind or start != self.present:
            return when, ()
        # A heading that seems to have ended still holds for a unit that has its order for this phase already.
        first = next(iter(self.ahead.any_meaning(statement, start)), None)
        if not isinstance(first, FieldOrder) or (context.former.kind and not isinstance(first, Move)):
            return when, ()
        if self.filer.filing.has(first.slot):
            return when.then(context.former), ()
        is_under = first.piece not in self.state.pieces or any(one.slot == first.slot for one in self.filer.on_file)
        doubt = remark("heading_in_doubt", heading=context.former.words, is_under=is_under)
        return when.then(context.former) if is_under else when, (doubt,)

    def _first_that_fits(self, statement: Statement, start: Phase) -> Phase | None:
        """From `start` on, the first phase in which such an order can be given."""
        for phase in self.calendar.after(start):
            try:
                first = next(iter(self.ahead.meaning(statement, phase)), None)
            except Refusal as refusal:
                is_too_soon = _says_remove(statement) and phase.kind != ADJUSTMENTS and start.kind == MOVEMENT
                if refusal.remark.code != "wrong_phase" and not is_too_soon:
                    return phase
                continue
            kinds = self._kinds_for(statement, first, phase) if isinstance(first, Order) else first and first.phases
            return phase if not kinds or phase.kind in kinds else self.calendar.next_of(kinds, phase)
        return None

    def _kinds_for(self, statement: Statement, order: Order, phase: Phase) -> str:
        """ "Disband A Gal" may end a list of retreats, or be a removal."""
        says_remove = _says_remove(statement)
        if isinstance(order, Remove) and not says_remove and self.ahead.has_retreat_for(order.piece.province):
            return RETREATS
        if isinstance(order, Disband) and says_remove and phase == self.present:
            is_dislodged = any(group.piece.province == order.piece.province for group in self.state.dislodged)
            return RETREATS if is_dislodged else ADJUSTMENTS
        return order.phases


def _says_remove(statement: Statement) -> bool:
    return statement.clause is not None and "remov" in statement.clause.text.lower()


def _held(statement: Statement, when: When, phase: Phase | None, doubt: Remark) -> Placed:
    return Placed(statement.with_also(Context(Objection("hesitant", when.words))), phase, (doubt,))
