"""The tables of the games: who takes part, each phase as it was played, and the keys that people reply with."""

from datetime import datetime
from typing import Any, Literal, TypedDict

from sqlalchemy import JSON, ForeignKey, Index, String
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, attribute_keyed_dict, mapped_column, relationship

from gm.model.orders import Order, Orders
from gm.model.phases import Phase
from gm.model.state import Result, State
from gm.store.columns import HOUSE_RULES, MAIL, MAILS, VERSIONED
from gm.store.database import Base
from gm.store.house_rules import HouseRules
from gm.text.commands.entries import Entry

Stage = Literal["forming", "running", "paused", "over"]
LIVE: tuple[Stage, ...] = ("running", "paused")
UNFINISHED: tuple[Stage, ...] = ("forming", *LIVE)
Awaited = Literal["position", "start"]
Role = Literal["player", "standby", "watcher", "master"]
Departure = Literal["left", "resigned", "replaced", "ejected", "dropped"]
Outcome = Literal["solo", "draw", "concession", "win", "last_year", "stopped"]
Column = Literal["zine", "editorial", "statement"]
Readiness = Literal["ready", "wait"]
KeyScope = Literal["seat", "press", "confirm", "move", "leave"]


class Proposal(TypedDict):
    """A draw that is open to votes."""

    draw: str  # as a vote for it is written
    until: str  # its last phase
    by: str


class Lapsed(TypedDict):
    """What ended when a phase was judged, and comes back if that is undone."""

    after: str  # the phase
    proposals: list[Proposal]
    votes: dict[str, str]  # by the member's id


class Game(Base):
    __tablename__ = "games"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    stage: Mapped[Stage] = mapped_column(String, default="forming", index=True)
    created_at: Mapped[datetime]
    practice: Mapped[bool] = mapped_column(default=False)
    board: Mapped[str | None]  # its key; None is the standard board
    board_file: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)  # if not gm's own
    waits_for: Mapped[Awaited | None] = mapped_column(String)  # from the GM, before it can start
    variants: Mapped[list[str]] = mapped_column(JSON)
    options: Mapped[dict[str, Any]] = mapped_column(JSON)
    house: Mapped[HouseRules] = mapped_column(HOUSE_RULES, deferred=True)  # so that damage stops one game only
    seed: Mapped[str]
    opening: Mapped[State | None] = mapped_column(VERSIONED, deferred=True)  # if it is not the usual one
    case: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)  # that led to it
    turn_id: Mapped[int | None]
    deadline: Mapped[datetime | None]
    deadline_set_at: Mapped[datetime | None]
    planned_deadline: Mapped[datetime | None]  # as it was before any time was given back
    held_since: Mapped[datetime | None]  # the players' time has not run since then
    wake_at: Mapped[datetime | None] = mapped_column(index=True)  # its next reminder or adjudication
    paused_at: Mapped[datetime | None]
    paused_with_all: Mapped[bool] = mapped_column(default=False)  # by PAUSE ALL, so RESUME ALL starts it again
    fault: Mapped[str | None]
    proposals: Mapped[list[Proposal]] = mapped_column(JSON, default=list)
    lapsed: Mapped[list[Lapsed]] = mapped_column(JSON, default=list)
    is_declared: Mapped[bool] = mapped_column(default=False)  # its ending is the GM's decision
    ending: Mapped[Outcome | None] = mapped_column(String)
    victors: Mapped[list[str]] = mapped_column(JSON, default=list)

    members: Mapped[list["Member"]] = relationship(back_populates="game", order_by="Member.id")  # past and present
    turn: Mapped["Turn | None"] = relationship(primaryjoin="foreign(Game.turn_id) == Turn.id")


class Member(Base):
    """One person's time in one game. A seat that changes hands has a row for each holder."""

    __tablename__ = "members"
    __table_args__ = (Index(None, "address", "departure"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    role: Mapped[Role] = mapped_column(String)
    power: Mapped[str | None]
    address: Mapped[str]
    aliases: Mapped[list[str]] = mapped_column(JSON, default=list)  # other addresses from which its keys work
    is_proven: Mapped[bool] = mapped_column(default=True)  # not after a keyless sign-up, until a key has come back
    moving_to: Mapped[str | None]  # a new address, from which no mail has come yet
    name: Mapped[str | None]
    password: Mapped[str | None]  # a salted hash
    preferences: Mapped[list[str]] = mapped_column(JSON, default=list)
    first_phase: Mapped[Phase | None]
    last_phase: Mapped[Phase | None]
    departure: Mapped[Departure | None] = mapped_column(String)
    misses: Mapped[int] = mapped_column(default=0)
    unannounced: Mapped[bool] = mapped_column(default=False)  # it took its seat while that had to be kept secret
    vote: Mapped[str | None]  # see `gm.service.games.votes`
    score: Mapped[float | None]  # these three are set when the game ends
    deadlines: Mapped[int | None]
    deadlines_met: Mapped[int | None]
    bounced_at: Mapped[datetime | None]
    signature: Mapped[list[int]] = mapped_column(JSON, default=list)  # sums of lines that were said to be left out

    game: Mapped[Game] = relationship(back_populates="members")
    absences: Mapped[list["Absence"]] = relationship(cascade="all, delete-orphan")

    @property
    def initial(self) -> str:
        """For SIGNON, as on the classic judges: a power's, M for the master and O for anyone else."""
        return "M" if self.role == "master" else (self.power or "O")[0]


class Absence(Base):
    __tablename__ = "absences"

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"))
    year: Mapped[int]  # of the game, when it was asked for
    since: Mapped[datetime]
    until: Mapped[datetime]


class Turn(Base):
    """One playing of a phase. A rollback marks it undone and opens another; nothing judged is ever rewritten."""

    __tablename__ = "turns"
    __table_args__ = (Index(None, "game_id", "phase"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    phase: Mapped[Phase]
    issue: Mapped[int]  # the number of the report that called for its orders
    opened_at: Mapped[datetime]
    judged_at: Mapped[datetime | None]
    undone: Mapped[bool] = mapped_column(default=False)
    reopened: Mapped[bool] = mapped_column(default=False)
    edited: Mapped[bool] = mapped_column(default=False)
    reminded: Mapped[bool] = mapped_column(default=False)
    graced: Mapped[bool] = mapped_column(default=False)
    awaited: Mapped[list[str]] = mapped_column(JSON, default=list)  # the powers that are late if they send nothing
    missed: Mapped[list[str]] = mapped_column(JSON, default=list)
    options: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)  # the game's, when it was judged
    orders: Mapped[Orders | None] = mapped_column(VERSIONED, deferred=True)
    result: Mapped[Result | None] = mapped_column(VERSIONED, deferred=True)

    positions: Mapped[list["Position"]] = relationship(order_by="Position.id")
    sheets: Mapped[dict[str, "Sheet"]] = relationship(
        collection_class=attribute_keyed_dict("power"), cascade="all, delete-orphan"
    )

    @property
    def edits(self) -> list[str]:
        """The GM's lines that are in force. A position without one undoes those before it."""
        lines: list[str] = []
        for position in self.positions:
            lines = [*lines, position.edit] if position.edit else []
        return lines

    @property
    def unheard(self) -> list[str]:
        """The powers that would be late if the deadline were now."""
        return [power for power in self.awaited if not self.has_heard(power)]

    def has_heard(self, power: str) -> bool:
        return power in self.sheets and self.sheets[power].is_heard


class Position(Base):
    """The state that a turn opened with, or that an edit by the GM left. The last one of a turn is in force."""

    __tablename__ = "positions"

    id: Mapped[int] = mapped_column(primary_key=True)
    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id"), index=True)
    edit: Mapped[str | None]
    state: Mapped[State] = mapped_column(VERSIONED, deferred=True)
    layout: Mapped[str | None]  # of its map, noted when one is first drawn; empty if it keeps the printed shapes


class Sheet(Base):
    """What one power has on file for one turn."""

    __tablename__ = "sheets"

    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id"), primary_key=True)
    power: Mapped[str] = mapped_column(primary_key=True)
    orders: Mapped[tuple[Order, ...] | None] = mapped_column(VERSIONED)  # None until the power has tried to order
    readiness: Mapped[Readiness | None] = mapped_column("haste", String)
    earlier_vote: Mapped[str | None] = mapped_column("vote")  # as format 0002 kept it; a vote is now the member's

    @hybrid_property
    def is_heard(self) -> bool:
        """A power that tried to order is not late, even if every line was refused."""
        return (self.orders != None) | (self.readiness == "ready")  # noqa: E711 (it is read as SQL too)


class StandbySheet(Base):
    """What a called standby has sent for one turn, in case the power's player misses it."""

    __tablename__ = "standby_sheets"

    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id"), primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"), primary_key=True)
    power: Mapped[str]
    orders: Mapped[tuple[Order, ...]] = mapped_column(VERSIONED)
    later: Mapped[list[Entry] | None] = mapped_column(MAIL)  # its lines for later phases


class Plan(Base):
    """A power's lines for a later phase, read when that phase opens."""

    __tablename__ = "plans"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    phase: Mapped[Phase] = mapped_column(primary_key=True)
    power: Mapped[str] = mapped_column(primary_key=True)
    mails: Mapped[list[list[Entry]]] = mapped_column(MAILS)
    filed: Mapped[int] = mapped_column(default=0)  # how many of them were read when the phase last opened


class Article(Base):
    """Text for a report. `issue` is the one that it is for; statements wait for the last."""

    __tablename__ = "articles"
    __table_args__ = (Index(None, "game_id", "issue"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"))
    issue: Mapped[int | None]
    waits_for: Mapped[Phase | None]  # after a correction: it gets its issue when this phase opens
    column: Mapped[Column] = mapped_column(String)
    power: Mapped[str | None]
    member_id: Mapped[int | None]  # who held that power; an earlier release did not note it
    signed: Mapped[bool]
    dateline: Mapped[str]
    text: Mapped[str]


class AuditEntry(Base):
    """A GM's command, for AUDIT."""

    __tablename__ = "deeds"

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    at: Mapped[datetime]
    phase: Mapped[Phase | None]
    by: Mapped[str]
    line: Mapped[str]


class Key(Base):
    """The secret in a subject. It is kept after it expires, so that a late mail is known for one."""

    __tablename__ = "keys"
    __table_args__ = (Index(None, "member_id", "turn_id"),)

    token: Mapped[str] = mapped_column(primary_key=True)
    address: Mapped[str]
    member_id: Mapped[int | None] = mapped_column(ForeignKey("members.id"))
    turn_id: Mapped[int | None] = mapped_column(ForeignKey("turns.id"))
    scope: Mapped[KeyScope] = mapped_column(String)
    issued_at: Mapped[datetime]
    held: Mapped[list[Entry] | None] = mapped_column(MAIL)  # what CONFIRM carries out

    member: Mapped[Member | None] = relationship()
    turn: Mapped[Turn | None] = relationship()


class RateCounter(Base):
    """How often something has been tried lately."""

    __tablename__ = "tallies"

    name: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]
    until: Mapped[datetime] = mapped_column(index=True)
