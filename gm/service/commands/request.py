"""What a command's handler is given: the sender, the game and power that its line is about, and the answer so far."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from typing import Any, Literal

from gm.errors import GmError
from gm.judge.rules import Rules
from gm.model.phases import Phase
from gm.model.value import Refusal, Remark, remark
from gm.model.view import MASTER, PUBLIC
from gm.service.commands.answer import Answer
from gm.service.commands.changes import Changes
from gm.service.context import Work
from gm.service.games import deadlines, orders_on_file, unconfirmed
from gm.service.games.corrections import Correction
from gm.service.games.live_game import LiveGame
from gm.service.letters.addressing import facts_of
from gm.store.games import Key, Member
from gm.text.commands.entries import Command, Entry, PowerName
from gm.text.orders import OrderReader, Reading
from gm.variants import standard_rules
from gm.zine.filters import tidy
from gm.zine.words import Words

Proof = Literal["none", "press", "full"]


@dataclass(frozen=True)
class Caller:
    address: str  # where the answer goes; empty at the command line
    proof: Proof = "none"
    is_master: bool = False
    game: LiveGame | None = None
    member: Member | None = None
    key: Key | None = None
    doubt: Remark | None = None  # why the mail does not simply act for a seat
    passwords: Sequence[str] = ()  # any that the mail holds, to be kept out of its press
    may_quote: bool = True  # else the answer may go to a third party, and has gm's own words alone
    is_answered: bool = True  # else the answers to this address have stopped for now
    has_moved: bool = False  # this is the first mail from a new address
    other_writer: str | None = None  # the unknown address from which the member's key came
    has_several_places: bool = False  # and the mail does not say which of them it is about


@dataclass
class Scope:
    """What the lines being read are about. CREATE, JOIN, BECOME and PHASE change it for those that follow."""

    game: LiveGame | None = None
    member: Member | None = None
    power: str | None = None  # the member's own, or the one that a GM has become
    phase: Phase | None = None  # named by PHASE
    phase_was_refused: bool = False
    power_was_refused: bool = False


class Request:
    """The lines of one sender for one game: a mail, a part of one under GAME or SIGNON, or a `gm admin` call."""

    def __init__(self, work: Work, caller: Caller, arrived_at: datetime, is_preview: bool = False) -> None:
        self.work, self.caller, self.arrived_at = work, caller, arrived_at
        self.is_preview = is_preview  # all that it does will be undone
        self.read_at = work.now()  # of the present command: "tomorrow" counts from it, however late CONFIRM comes
        self.answer, self.changes = Answer(), Changes()
        self.mail_id: str | None = None  # the Message-ID of the sender's mail
        self.sender_name = ""  # as its From gives it
        self.signed_up: Member | None = None  # by this very request
        self.shown: dict[str, LiveGame] = {}  # the powers whose orders the answer is to show
        self.opening_shown = ""  # the page that shows the position of a game that has not started
        self.correction: Correction | None = None  # begun by REJUDGE
        self.scope = Scope(caller.game, caller.member)
        self.enter(caller.game, caller.member)

    def enter(self, game: LiveGame | None, member: Member | None) -> None:
        """The receipt's key is for the place that the writer has at the end, so nothing can wait for another."""
        if member is not self.scope.member and self.answer.held:
            self.answer.give_up_waiting(remark("desk_cannot_wait"))
        self.scope = Scope(game, member, member.power if member else None)
        self._readers: dict[tuple[str, int], OrderReader] = {}

    @property
    def order_reader(self) -> OrderReader:
        """One reads all of a power's orders in the mail, so that no command parts an order from its heading."""
        key = self.power, self.game.turn.positions[-1].id
        if key not in self._readers:
            waiting = cache(partial(unconfirmed.orders, self.game, self.power))
            self._readers[key] = orders_on_file.reader(self.game, self.power, waiting)
        return self._readers[key]

    def glance(self, lines: Sequence[str]) -> Reading:
        """What lines that are not obeyed would order. One reader takes all, so its limits hold for the mail."""
        if (key := (self.power, 0)) not in self._readers:
            self._readers[key] = orders_on_file.reader(self.game, self.power)
        return self._readers[key].glance(lines)

    @property
    def game(self) -> LiveGame:
        assert self.scope.game, "only a command that needs a game asks for it"
        return self.scope.game

    @property
    def rules(self) -> Rules:
        """With no game, the standard ones."""
        return self.game.rules if self.scope.game else standard_rules()

    @property
    def words(self) -> Words:
        return self.work.words.on(self.rules.board)

    @property
    def power(self) -> str:
        assert self.scope.power, "only a player's command asks for it"
        return self.scope.power

    @property
    def seat(self) -> Member:
        """Whose settings a line changes."""
        member = self.game.people.seats.get(self.power) if self.scope.power else self.scope.member
        if member is None:
            raise Refusal("desk_no_seat", power=self.scope.power)
        return member

    @property
    def reader(self) -> str:
        return self.scope.power or (MASTER if self.caller.is_master else PUBLIC)

    @property
    def present_phase(self) -> Phase | None:
        return self.game.turn.phase if self.scope.game and self.game.has_started else None

    @property
    def open_correction(self) -> Correction | None:
        """While the phase that REJUDGE has reopened is still to be judged."""
        return self.correction if self.correction and self.correction.reopened is self.game.turn else None

    def check_seats_may_change(self) -> None:
        """A newcomer would be called to a phase that is over, and answer for its missed deadline."""
        if self.open_correction:
            raise Refusal("desk_not_in_a_correction")

    def check_in_time(self) -> None:
        """A mail counts by when it reached the mailbox, however much later it is read."""
        deadline = self.game.deadline
        is_late = self.game.row.stage == "running" and deadline is not None and self.arrived_at > deadline
        if is_late and not (self.game.row.held_since or self.caller.is_master or deadlines.grace_is_due(self.game)):
            raise Refusal("desk_too_late", phase=self.present_phase, deadline=deadline)

    def hold(self, entries: Sequence[Entry]) -> None:
        """For CONFIRM. A GM's lines wait in the name in which they were given, whatever stands above them by then."""
        if entries and self.caller.is_master and self.game.has_started:
            become = (PowerName(self.power),) if self.scope.power else ()
            self.answer.held.append(Command(f"BECOME {self.reader}", "become", become))
        self.answer.held += entries

    def say(self, code: str, /, **facts: Any) -> None:
        self.answer.done.append(remark(code, **facts))

    def show(self, template: str, /, **values: Any) -> None:
        page = self.words.render(f"mail/{template}.txt", **facts_of(self.scope.game) | values)
        self.answer.pages.append(tidy(page))

    def show_orders(self) -> None:
        self.shown[self.power] = self.game

    def show_what_is_on_file(self) -> None:
        shown = self.shown.items()
        self.answer.standings += [orders_on_file.summary(game, power) for power, game in shown if game.is_live]
        in_force = [order for standing in self.answer.standings for order in standing.orders]
        self.answer.replaced = [order for order in dict.fromkeys(self.answer.replaced) if order not in in_force]

    def record(self, line: str, phase: Phase | None = None, for_power: bool = True) -> None:
        """Note that the line changed something."""
        self.changes.any = True
        if self.caller.is_master and self.scope.game:
            power = self.scope.power if for_power else None
            self.changes.audit(self.game, self.caller.address, line, phase or self.present_phase, power)

    def finish(self) -> None:
        """After the last line."""
        self.show_what_is_on_file()
        self.changes.finish()


class NeedsConfirming(Refusal):
    """The command's block is not closed and may hold more than was meant. CONFIRM carries it out as it stands."""


@contextmanager
def refusing() -> Iterator[None]:
    """For code that checks its input before it changes anything, and explains a fault in a GmError."""
    try:
        yield
    except GmError as error:
        raise Refusal("desk_because", reason=str(error)) from None
