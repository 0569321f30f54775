"""The tables of the games: who takes part, each phase as it was played, and the keys that people reply with."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import JSON, ForeignKey, Index, String
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column

from gm.store.database import Base

Stage = Literal["forming", "running", "paused", "over"]
Role = Literal["player", "standby", "watcher", "master"]
Departure = Literal["left", "resigned", "replaced", "ejected", "dropped"]
Outcome = Literal["solo", "draw", "concession", "last_year", "stopped"]
Column = Literal["zine", "editorial", "statement"]


class Game(Base):
    __tablename__ = "games"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    stage: Mapped[Stage] = mapped_column(String, default="forming", index=True)
    created_at: Mapped[datetime]
    practice: Mapped[bool] = mapped_column(default=False)
    variants: Mapped[list[str]] = mapped_column(JSON)
    options: Mapped[dict[str, Any]] = mapped_column(JSON)
    house: Mapped[str]
    seed: Mapped[str]
    opening: Mapped[str | None] = mapped_column(deferred=True)  # the state to start from, if not the usual one
    case: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)  # that led to it
    turn_id: Mapped[int | None]
    deadline: Mapped[datetime | None]
    wake_at: Mapped[datetime | None] = mapped_column(index=True)  # when the game next needs the clock's attention
    paused_at: Mapped[datetime | None]
    fault: Mapped[str | None]
    ending: Mapped[Outcome | None] = mapped_column(String)
    victors: Mapped[list[str]] = mapped_column(JSON, default=list)


class Member(Base):
    """One person's time in one game. A seat that changes hands has a row for each holder."""

    __tablename__ = "members"
    __table_args__ = (Index(None, "address", "departure"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    role: Mapped[Role] = mapped_column(String)
    power: Mapped[str | None]
    address: Mapped[str]
    name: Mapped[str | None]
    password: Mapped[str | None]  # a salted hash
    preferences: Mapped[list[str]] = mapped_column(JSON, default=list)
    first_phase: Mapped[str | None]
    last_phase: Mapped[str | None]
    departure: Mapped[Departure | None] = mapped_column(String)
    misses: Mapped[int] = mapped_column(default=0)
    bounced_at: Mapped[datetime | None]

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
    phase: Mapped[str]
    issue: Mapped[int]  # the number of the report that called for its orders
    opened_at: Mapped[datetime]
    judged_at: Mapped[datetime | None]
    undone: Mapped[bool] = mapped_column(default=False)
    reopened: Mapped[bool] = mapped_column(default=False)
    edited: Mapped[bool] = mapped_column(default=False)
    reminded: Mapped[bool] = mapped_column(default=False)
    graced: Mapped[bool] = mapped_column(default=False)
    outages: Mapped[int] = mapped_column(default=0)  # that its deadline was put back for
    awaited: Mapped[list[str]] = mapped_column(JSON, default=list)  # the powers that are late if they send nothing
    missed: Mapped[list[str]] = mapped_column(JSON, default=list)
    options: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)  # the game's, when it was judged
    orders: Mapped[str | None] = mapped_column(deferred=True, deferred_group="judged")
    result: Mapped[str | None] = mapped_column(deferred=True, deferred_group="judged")


class Position(Base):
    """The state that a turn opened with, or that an edit by the GM left. The last one of a turn is in force."""

    __tablename__ = "positions"

    id: Mapped[int] = mapped_column(primary_key=True)
    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id"), index=True)
    edit: Mapped[str | None]
    state: Mapped[str]


class Sheet(Base):
    """What one power has on file for one turn."""

    __tablename__ = "sheets"

    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id"), primary_key=True)
    power: Mapped[str] = mapped_column(primary_key=True)
    orders: Mapped[str | None]  # None until the power has tried to order
    haste: Mapped[Literal["ready", "wait"] | None] = mapped_column(String)
    vote: Mapped[str | None]  # DRAW, or the power conceded to

    @hybrid_property
    def is_heard(self) -> bool:
        """A power that tried to order is not late, even if every line was refused."""
        return (self.orders != None) | (self.haste == "ready")  # noqa: E711 (it is read as SQL too)


class Plan(Base):
    """A power's lines for a later phase, read when that phase opens."""

    __tablename__ = "plans"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    phase: Mapped[str] = mapped_column(primary_key=True)
    power: Mapped[str] = mapped_column(primary_key=True)
    mails: Mapped[list[list[str]]] = mapped_column(JSON)
    filed: Mapped[int] = mapped_column(default=0)  # how many of them were read when the phase last opened


class Article(Base):
    """Text for a report. `issue` is the one that it is for; statements wait for the last."""

    __tablename__ = "articles"
    __table_args__ = (Index(None, "game_id", "issue"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"))
    issue: Mapped[int | None]
    column: Mapped[Column] = mapped_column(String)
    power: Mapped[str | None]
    signed: Mapped[bool]
    dateline: Mapped[str]
    text: Mapped[str]


class Deed(Base):
    """A line of the audit log."""

    __tablename__ = "deeds"

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    at: Mapped[datetime]
    phase: Mapped[str | None]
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
    scope: Mapped[Literal["seat", "press", "confirm"]] = mapped_column(String)
    issued_at: Mapped[datetime]
    held: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))  # the lines that CONFIRM carries out


class Tally(Base):
    """How often something has been tried lately."""

    __tablename__ = "tallies"

    name: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]
    until: Mapped[datetime] = mapped_column(index=True)
