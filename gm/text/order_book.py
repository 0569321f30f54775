"""The orders of a game that has no mail and no database: those on file, those kept for later, and those that wait."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from gm.judge.rules import Rules
from gm.judge.view import view_of
from gm.judge.year import adjudicate
from gm.model.events import Event
from gm.model.orders import Order
from gm.model.phases import MOVEMENT, Phase
from gm.model.state import Result, State
from gm.text.commands.entries import Entry
from gm.text.orders import OrderReader, Reading, confirms, entries_of, orders_in
from gm.text.timing import Calendar


class OrderBook:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.orders: dict[str, tuple[Order, ...]] = {}  # for this phase, of each power that has sent anything
        self.plans: dict[str, dict[Phase, Sequence[Sequence[Entry]]]] = defaultdict(dict)
        self.last_moves: Result | None = None
        self._waiting: dict[str, Sequence[Entry]] = {}

    def send(self, state: State, power: str, lines: Iterable[str]) -> Reading:
        """Takes the lines as one mail. CONFIRM in it files what the power's last mail left waiting."""
        entries, waiting = entries_of(self.rules, lines), self._waiting.get(power, ())
        if not (waiting and confirms(self.rules, entries)):
            return self.obey(state, power, entries)
        del self._waiting[power]
        first, second = self.obey(state, power, waiting), self.obey(state, power, entries)
        return replace(second, verdicts=first.verdicts + second.verdicts, replaced=first.replaced + second.replaced)

    def obey(self, state: State, power: str, entries: Sequence[Entry]) -> Reading:
        seen, plans = view_of(self.rules, state, power).state, self.plans[power]
        last_moves = partial(self._last_moves, state, power)
        waiting = partial(orders_in, self.rules, seen, power, self._waiting.get(power, ()))
        reader = OrderReader(self.rules, seen, power, self.orders.get(power, ()), last_moves, plans, waiting)
        reading = reader.obey(entries)
        if entries:
            self.put(power, reading)
        return reading

    def put(self, power: str, reading: Reading) -> None:
        self.orders[power], self._waiting[power] = reading.orders, reading.waiting
        self.plans[power] |= reading.plans

    def has_orders_before_the_moves(self, state: State) -> bool:
        """For this phase, or for another that comes before the next movement phase."""
        calendar = Calendar(self.rules.year, state.phase)
        kept = (phase for plans in self.plans.values() for phase, mails in plans.items() if mails)
        phases = set(calendar.after(state.phase))
        return any(self.orders.values()) or not phases.isdisjoint(kept)

    def judge(self, state: State, until: Phase | None = None) -> Result:
        """Plays the phase, and files what was kept for the one that then opens. The phase `until` is not skipped."""
        result = adjudicate(self.rules, state, self.orders, until)
        self.orders, self._waiting = {}, {}
        self.last_moves = result if state.phase.kind == MOVEMENT else self.last_moves
        for power, mail in self._due(result.state.phase):
            self.obey(result.state, power, mail)
        self._waiting = {}
        return result

    def _due(self, phase: Phase) -> Iterator[tuple[str, Sequence[Entry]]]:
        return ((power, mail) for power, plans in list(self.plans.items()) for mail in plans.pop(phase, ()))

    def _last_moves(self, state: State, power: str) -> Sequence[Event]:
        return view_of(self.rules, self.last_moves, power, state).events if self.last_moves else ()
