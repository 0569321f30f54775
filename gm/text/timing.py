"""Finds the phase that an order is meant for."""

from collections.abc import Iterator

from gm.model.phases import ADJUSTMENTS, MOVEMENT, Phase, Year
from gm.model.value import Refusal
from gm.text.context import When

YEARS_AHEAD = 3
_NEAR = 20  # years; a number further off than this is not a year of the game


class Calendar:
    def __init__(self, year: Year, present: Phase) -> None:
        self.year, self.present = year, present

    def checked(self, phase: Phase) -> Phase:
        """Raises `Refusal` unless orders can be sent for it."""
        if phase.position(self.year) < self.present.position(self.year):
            raise Refusal("desk_phase_over", phase=phase, present=self.present)
        if phase.year > self.present.year + YEARS_AHEAD:
            raise Refusal("desk_phase_too_far", years=YEARS_AHEAD)
        return phase

    def named(self, when: When, start: Phase) -> Phase:
        """The phase that a heading means, where orders would otherwise be for `start`. Raises `Refusal`."""
        if (when.season or when.year is not None) and self.is_in_the_game(when):
            start = self._season(when)
        phase = self.next_of(when.kind, start) if when.kind else start
        if phase is None:
            raise Refusal("no_such_phase_now", words=when.words, present=self.present)
        return self.checked(phase)

    def is_in_the_game(self, when: When) -> bool:
        """ "Happy Spring 2027!" names no phase."""
        return when.year is None or when.year < 100 or abs(when.year - self.present.year) <= _NEAR

    def next_of(self, kinds: str, start: Phase) -> Phase | None:
        """The first phase of one of those kinds that orders sent for `start` can be meant for."""
        # Builds are often sent under the heading of the Spring that follows them.
        if self.present.kind == ADJUSTMENTS in kinds and start == self.present.next_moves(self.year):
            return self.present
        return next((phase for phase in self.after(start) if phase.kind in kinds), None)

    def after(self, start: Phase) -> Iterator[Phase]:
        """It and the phases sent with it: after moves the rest of the year, else those before the next moves."""
        phase = start
        while True:
            yield phase
            phase = phase.following(self.year)
            if phase.kind == MOVEMENT and (start.kind != MOVEMENT or phase.year > start.year):
                return

    def is_near(self, phase: Phase) -> bool:
        """Whether it comes before the next moves."""
        return phase.position(self.year) < self.present.next_moves(self.year).position(self.year)

    def _season(self, when: When) -> Phase:
        """Its first phase or, if no moves have been made since that, the present one."""
        present, year = self.present, when.year
        if year is not None and year < 100:
            year += present.year // 100 * 100
        step = next((step for step in self.year if step[0] == when.season), self.year[0])
        first = Phase(step[0], present.year if year is None else year, step[1])
        if first.position(self.year) > present.position(self.year):
            return first
        is_now = first.year == present.year and not when.is_next and not self._has_moves_since(first)
        if is_now or (not when.season and first.year == present.year):
            return present
        return first.but(year=first.year + 1) if year is None else first

    def _has_moves_since(self, phase: Phase) -> bool:
        between = self.year[self.year.index(phase.step) + 1 : self.year.index(self.present.step) + 1]
        return any(step[1] == MOVEMENT for step in between)
