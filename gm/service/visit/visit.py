"""The state of one caller's business, as it changes from line to line."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session

from gm.errors import GmError
from gm.model.phases import Phase
from gm.model.value import Refusal, remark
from gm.model.view import MASTER, PUBLIC
from gm.service.game import clock
from gm.service.game.table import Table
from gm.service.letters.mailing import facts_of, tidy
from gm.service.post.office import Office
from gm.service.visit.answer import Answer
from gm.service.visit.callers import Caller
from gm.store.games import Deed, Member
from gm.text.commands.lines import masked
from gm.text.commands.script import Entry, Writing


class Visit:
    def __init__(self, office: Office, session: Session, caller: Caller, arrived_at: datetime) -> None:
        self.office, self.session, self.caller, self.arrived_at = office, session, caller, arrived_at
        self.answer = Answer()
        self.tables: list[Table] = []  # every game touched, whose news must go out
        self.game: Table | None = None
        self.member: Member | None = None
        self.power: str | None = None  # whose orders these are: the caller's own, or the one that a GM has become
        self.phase: Phase | None = None  # named by PHASE
        self.is_lost = False  # the last PHASE was refused, so its orders are for no phase
        self.is_barred = False  # the last BECOME was refused, so its lines are nobody's
        self.joined: tuple[Table, Member] | None = None  # signed up by this very mail
        self.pending: list[Writing] = []  # orders are filed together, as one mail's
        self.shown: dict[str, Table] = {}  # the powers whose orders the answer is to show
        self.acted_for: dict[tuple[Table, str], list[str]] = defaultdict(list)  # a GM's lines after BECOME
        self.held: list[Entry] = []  # for CONFIRM
        self.uses: Counter[str] = Counter()
        self.has_changed = False
        self.has_voted = False  # votes are counted after the last line, which may take one back
        self.is_confirmed = False  # its lines were held, so any password in them is hashed already
        self.enter(caller.table, caller.member)

    def enter(self, table: Table | None, member: Member | None) -> None:
        self.game, self.member = table and self.touch(table), member
        self.power, self.phase = member.power if member else None, None
        self.is_lost = self.is_barred = False

    def touch(self, table: Table) -> Table:
        """One Table for each game, so that all see the same."""
        for known in self.tables:
            if known.game is table.game:
                return known
        self.tables.append(table)
        return table

    @property
    def table(self) -> Table:
        assert self.game, "only a command that needs a game asks for it"
        return self.game

    @property
    def own_power(self) -> str:
        assert self.power, "only a player's command asks for it"
        return self.power

    @property
    def seat(self) -> Member:
        """Whose settings a line changes."""
        member = self.table.seats.get(self.power) if self.power else self.member
        if member is None:
            raise Refusal("desk_no_seat", power=self.power)
        return member

    @property
    def reader(self) -> str:
        return self.power or (MASTER if self.caller.is_master else PUBLIC)

    @property
    def now(self) -> datetime:
        return self.office.now()

    def check_in_time(self) -> None:
        """A mail counts by when it reached the mailbox, however much later it is read."""
        game = self.table.game
        is_late = game.stage == "running" and game.deadline is not None and self.arrived_at > game.deadline
        if is_late and not self.caller.is_master and not clock.grace_is_due(self.table):
            raise Refusal("desk_too_late", phase=self.table.state.phase, deadline=self.table.deadline)

    def say(self, code: str, /, **facts: Any) -> None:
        self.answer.done.append(remark(code, **facts))

    def show(self, template: str, /, **values: Any) -> None:
        self.answer.pages.append(tidy(self.office.words.render(f"mail/{template}.txt", **facts_of(self.game) | values)))

    def show_orders(self) -> None:
        self.shown[self.own_power] = self.table

    @property
    def phase_now(self) -> str | None:
        return self.game.turn.phase if self.game and self.game.has_started else None

    def record(self, line: str, phase: str | None = None, for_power: bool = True) -> None:
        """Note a change. A GM's goes in the audit log, and one made in a power's name is told to its player."""
        self.has_changed = True
        if not (self.caller.is_master and self.game):
            return
        line = masked(line)
        if self.power and for_power:
            self.acted_for[self.game, self.power].append(line)
            line = f"BECOME {self.power.capitalize()}: {line}"
        by, game = self.caller.address, self.game.game
        self.session.add(Deed(game_id=game.id, at=self.now, phase=phase or self.phase_now, by=by, line=line))


@contextmanager
def refusing() -> Iterator[None]:
    """For code that checks its input before it changes anything, and explains a fault in a GmError."""
    try:
        yield
    except GmError as error:
        raise Refusal("desk_because", reason=str(error)) from None
