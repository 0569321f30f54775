"""One game, as it stands within one transaction."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime

from sqlalchemy import select

from gm.errors import GmError
from gm.judge.rules import Rules
from gm.judge.view import MASTER, View, view_of
from gm.model.phases import Phase
from gm.model.state import Result, State
from gm.model.value import Remark
from gm.service.context import Work
from gm.service.games.boards import board_of
from gm.service.games.roster import Roster
from gm.store.games import LIVE, Game, Member, Turn
from gm.store.house_rules import HouseRules
from gm.text.names import names_on
from gm.variants import rules_for


class LiveGame:
    """Its rules, its present position and what each reader sees of it. Everything is loaded when first needed."""

    def __init__(self, work: Work, row: Game) -> None:
        self.work, self.row, self.name = work, row, row.name
        board = board_of(row)
        self.rules = rules_for(row.variants, row.options, row.seed, mailed=True, board=board)
        self.powers, self.names, self.words = board.powers, names_on(board), work.words.on(board)
        self.people = Roster(work, row, self.powers)
        self.news: dict[Member, list[Remark]] = defaultdict(list)  # for each one's next letter
        self.is_calling = False  # time to order has just begun, and the next letters say so
        self._views: dict[tuple[int, str], View] = {}  # by position and reader

    def rules_with(self, options: Mapping[str, object]) -> Rules:
        """Its rules with these settings in place of its own."""
        return rules_for(self.row.variants, options, self.row.seed, mailed=True, board=self.rules.board)

    @property
    def has_started(self) -> bool:
        return self.row.turn_id is not None

    @property
    def is_live(self) -> bool:
        return self.row.stage in LIVE

    @property
    def house(self) -> HouseRules:
        return self.row.house

    @property
    def deadline(self) -> datetime | None:
        """In the game's zone."""
        return self.row.deadline and self.row.deadline.astimezone(self.house.clock)

    @property
    def turn(self) -> Turn:
        assert self.row.turn, "the game has not started"
        return self.row.turn

    @property
    def state(self) -> State:
        """The true position. What is written for a reader is made from `view`."""
        return self.turn.positions[-1].state

    @property
    def is_discreet(self) -> bool:
        return self.rules.discreet(self.state)

    @property
    def known_seats(self) -> dict[str, Member]:
        """As the players know them. While a late power must not be named, a seat that it lost shows no change."""
        seats = self.people.seats
        for power, seat in seats.items():
            if seat.unannounced and self.is_live and self.is_discreet:
                earlier = (one for one in self.row.members if one.power == power and not one.unannounced)
                seats[power] = max(
                    earlier, key=lambda one: one.last_phase.position(self.rules.year) if one.last_phase else ()
                )
        return seats

    @property
    def player_names(self) -> dict[str, str]:
        """What the players call themselves, if that may be told."""
        return (
            {} if self.house.anonymous else {power: seat.name for power, seat in self.known_seats.items() if seat.name}
        )

    def came_after(self, seat: Member, phase: Phase) -> bool:
        """Whether another held the seat in that phase, or nobody."""
        year = self.rules.year
        return seat.first_phase is not None and seat.first_phase.position(year) > phase.position(year)

    def view(self, reader: str, result: Result | None = None) -> View:
        """The present position, or an adjudication, as the reader may see it now. At the end everyone sees all."""
        if self.row.stage == "over":
            return view_of(self.rules, result or self.state, MASTER).but(reader=reader)
        if result:
            return view_of(self.rules, result, reader, self.state)
        if (key := (self.turn.positions[-1].id, reader)) not in self._views:
            self._views[key] = view_of(self.rules, self.state, reader)
        return self._views[key]

    def tell(self, members: Iterable[Member], news: Remark) -> None:
        """It goes in their next report or, failing that, in a notice when the transaction commits."""
        for member in members:
            self.news[member].append(news)

    def take_back(self, members: Iterable[Member], code: str) -> None:
        """News of that kind which has not gone yet."""
        for member in self.news.keys() & members:
            self.news[member] = [news for news in self.news[member] if news.code != code]

    def tell_masters(self, news: Remark, unnamed: Remark) -> None:
        """Of one seat. A master who takes part is told it `unnamed` if the game hides its players or its board."""
        for master in self.people.masters:
            may_know = master in self.people.impartial_masters or not (
                self.house.anonymous or (self.has_started and self.is_discreet)
            )
            self.tell([master], news if may_know else unnamed)

    def announce(self, news: Remark) -> None:
        self.tell(self.people.audience, news)

    def announce_first(self, news: Remark) -> None:
        """For the cause of the other news. A notice takes its subject from it."""
        for member in self.people.audience:
            self.news[member].insert(0, news)


def load(work: Work, row: Game) -> LiveGame:
    """A unit of work has one `LiveGame` for each game, so that all who use it see the same."""
    if row.id not in work.games:
        work.games[row.id] = LiveGame(work, row)
    game: LiveGame = work.games[row.id]
    return game


def find(work: Work, name: str) -> LiveGame | None:
    row = work.session.scalar(select(Game).filter_by(name=name.lower())) if name and name.isascii() else None
    return load(work, row) if row else None


def named(work: Work, name: str) -> LiveGame:
    if game := find(work, name):
        return game
    raise GmError(f"there is no game called {name!r}; `gm status` lists the games")
