"""One game, as it stands within one transaction."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session

from gm.errors import GmError
from gm.judge.filing import Filing
from gm.judge.rules import Rules
from gm.judge.view import MASTER, PUBLIC, View, view_of
from gm.model import codec
from gm.model.orders import Order
from gm.model.powers import POWERS
from gm.model.state import Result, State
from gm.model.value import Remark
from gm.service.game.house import House
from gm.service.post.office import Office
from gm.store.games import Game, Member, Position, Sheet, Turn
from gm.variants import rules_for

_MEMBERS = select(Member).filter_by(game_id=bindparam("game"), departure=None).order_by(Member.id)
_POSITION = select(Position.state).filter_by(turn_id=bindparam("turn")).order_by(Position.id.desc()).limit(1)
_SHEETS = select(Sheet).filter_by(turn_id=bindparam("turn"))


class Table:
    """Everything is loaded when it is first asked for, and only the present phase is needed to play."""

    def __init__(self, office: Office, session: Session, game: Game) -> None:
        self.office, self.session, self.game = office, session, game
        self.news: dict[Member, list[Remark]] = defaultdict(list)  # for each one's next letter
        self._views: dict[str, View] = {}  # of the present position

    @classmethod
    def find(cls, office: Office, session: Session, name: str) -> Self | None:
        game = session.scalar(select(Game).where(Game.name == name.lower())) if name.isascii() else None
        return cls(office, session, game) if game else None

    @classmethod
    def named(cls, office: Office, session: Session, name: str) -> Self:
        if table := cls.find(office, session, name):
            return table
        raise GmError(f"there is no game called {name!r}; `gm status` lists the games")

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def has_started(self) -> bool:
        return self.game.turn_id is not None

    @property
    def is_live(self) -> bool:
        return self.game.stage in ("running", "paused")

    @cached_property
    def house(self) -> House:
        return House.loads(self.game.house)

    @cached_property
    def rules(self) -> Rules:
        return rules_for(self.game.variants, self.game.options, self.game.seed, mailed=True)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.house.clock)

    @property
    def deadline(self) -> datetime | None:
        """In the game's zone."""
        return self.game.deadline and self.local(self.game.deadline)

    # The people

    @cached_property
    def members(self) -> list[Member]:
        """Those who are in the game now, in the order in which they came."""
        return list(self.session.scalars(_MEMBERS, {"game": self.game.id}))

    @property
    def seats(self) -> dict[str, Member]:
        held = {member.power: member for member in self.members}
        return {power: held[power] for power in POWERS if power in held}

    @property
    def names(self) -> dict[str, str]:
        """What the players call themselves, if that may be told."""
        return {} if self.house.anonymous else {power: seat.name for power, seat in self.seats.items() if seat.name}

    @property
    def audience(self) -> list[Member]:
        return [member for member in self.members if member.role != "master"]

    @property
    def masters(self) -> list[Member]:
        return [self.master(address) for address in self.office.config.masters]

    def master(self, address: str) -> Member:
        """Masters come from the configuration; each gets a row when the game first needs one."""
        found = (member for member in self.members if member.role == "master" and member.address == address)
        return next(found, None) or self.admit(Member(role="master", address=address))

    def admit(self, member: Member) -> Member:
        members, member.game_id = self.members, self.game.id
        self.session.add(member)
        self.session.flush()
        members.append(member)
        return member

    def tell(self, members: Iterable[Member], news: Remark) -> None:
        for member in members:
            self.news[member].append(news)

    # The present phase

    @cached_property
    def turn(self) -> Turn:
        return self.session.get_one(Turn, self.game.turn_id)

    @cached_property
    def state(self) -> State:
        """The true position. What is written for a reader is made from `view`."""
        return self.read_state(self.session.scalars(_POSITION, {"turn": self.game.turn_id}).one())

    @property
    def is_discreet(self) -> bool:
        return self.rules.discreet(self.state)

    def change(self, state: State) -> None:
        self.state, self._views = state, {}

    def view(self, reader: str, result: Result | None = None) -> View:
        """The present position, or an adjudication, as the reader may see it now. At the end everyone sees all."""
        if self.game.stage == "over":
            return view_of(self.rules, result or self.state, MASTER).but(reader=reader)
        if result:
            return view_of(self.rules, result, reader, self.state)
        if reader not in self._views:
            self._views[reader] = view_of(self.rules, self.state, reader)
        return self._views[reader]

    @cached_property
    def sheets(self) -> dict[str, Sheet]:
        return {sheet.power: sheet for sheet in self.session.scalars(_SHEETS, {"turn": self.game.turn_id})}

    def sheet(self, power: str) -> Sheet:
        if power not in self.sheets:
            self.sheets[power] = Sheet(turn_id=self.turn.id, power=power)
            self.session.add(self.sheets[power])
        return self.sheets[power]

    def orders(self, power: str) -> tuple[Order, ...]:
        """What is on file, less any order that the GM's edits have made impossible."""
        sheet = self.sheets.get(power)
        if sheet is None or sheet.orders is None:
            return ()
        orders: tuple[Order, ...] = self._read(sheet.orders)
        is_altered = self.turn.edited or self.turn.reopened
        return Filing(self.rules, self.view(power).state, power).with_earlier(orders) if is_altered else orders

    @property
    def unheard(self) -> list[str]:
        """The powers that would be late if the deadline were now."""
        return [power for power in self.turn.awaited if power not in self.sheets or not self.sheets[power].is_heard]

    # The past

    def results(self) -> Iterator[Result]:
        """Every adjudication that stands, in order."""
        return map(self._read, self.session.scalars(self._judged().order_by(Turn.id)).all())

    def last_result(self, kind: str = "") -> Result | None:
        text = self.session.scalar(self._judged().where(Turn.phase.endswith(kind)).order_by(Turn.id.desc()).limit(1))
        return self.read_result(text) if text else None

    def _judged(self) -> Select[Any]:
        return select(Turn.result).filter_by(game_id=self.game.id, undone=False).where(Turn.judged_at.is_not(None))

    def read_state(self, text: str) -> State:
        state: State = self._read(text)
        return state

    def read_result(self, text: str | None) -> Result:
        result: Result = self._read(text or "")
        return result

    def _read(self, text: str) -> Any:
        assert self.rules  # making them imports the variants, whose values the text may hold
        return codec.loads(text)


def reader_of(member: Member) -> str:
    return MASTER if member.role == "master" else member.power or PUBLIC
