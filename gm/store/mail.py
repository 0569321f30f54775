"""The tables of mail received, letters to send, and the progress of the service."""

from datetime import datetime
from enum import IntEnum
from typing import Literal

from sqlalchemy import ForeignKey, Index, Integer, String, bindparam, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from gm.mail.letter import Kind
from gm.mail.refusals import Blame
from gm.store.columns import PACKED_TEXT, RAW_MAIL
from gm.store.database import Base
from gm.store.packing import pack, unpack

Status = Literal["withheld", "waiting", "handled", "refused", "bounce", "machine", "parked", "dropped", "forgotten"]
Proof = Literal["signed", "unsigned"]
Progress = Literal["waiting", "sent", "failed", "forgotten"]

DRAINED = "drained"  # the flag that says when the inbox was last read to its end
RESTORED = "restored"  # the flag that says that the database has been restored, and is not yet up to date


class Rank(IntEnum):
    """Of a letter, the highest first. The numbers are stored."""

    CALL = 0  # for orders
    ALERT = 1  # of an outage, which is told once
    PLAYER = 2
    KEYLESS = 3  # an answer to a mail that only has a player's address
    MASTER = 4
    WATCHER = 5  # or a standby, or the player of a practice game
    STRANGER = 6
    ENQUIRER = 7  # an answer to a stranger's mail that has no key and is no sign-up


class Incoming(Base):
    """A mail, stored as it came before it is handled."""

    __tablename__ = "incoming"
    __table_args__ = (Index(None, "fate", "arrived_at"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    fingerprint: Mapped[str] = mapped_column(unique=True)
    arrived_at: Mapped[datetime]
    status: Mapped[Status] = mapped_column("fate", String, default="waiting")
    sender: Mapped[str | None]
    fault: Mapped[str | None]
    size: Mapped[int]
    raw: Mapped[bytes] = mapped_column(RAW_MAIL, deferred=True)
    location: Mapped[str | None]  # on the server, while that withholds it
    attempts: Mapped[int] = mapped_column(default=0)  # to fetch it
    is_repeat: Mapped[bool] = mapped_column(default=False)  # it may have been handled before a restore


class Outgoing(Base):
    """A letter to one recipient, written in the transaction that caused it."""

    __tablename__ = "outgoing"
    __table_args__ = (
        Index(None, "recipient", "queued_at"),
        Index(None, "recipient", "game"),
        Index(None, "progress", "settled_at"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    message_id: Mapped[str] = mapped_column(unique=True)
    recipient: Mapped[str]
    kind: Mapped[Kind] = mapped_column(String)
    game: Mapped[str | None]
    phase: Mapped[str | None]
    in_reply_to: Mapped[str | None]
    references: Mapped[str]
    answers: Mapped[Proof | None] = mapped_column(String)  # set if it is an answer to its recipient's own mail
    rank: Mapped[int] = mapped_column(Integer, default=Rank.PLAYER)
    unsubscribe: Mapped[str | None]
    queued_at: Mapped[datetime]
    progress: Mapped[Progress] = mapped_column(String, default="waiting")
    attempts: Mapped[int] = mapped_column(default=0)
    retry_at: Mapped[datetime | None]
    settled_at: Mapped[datetime | None]
    fault: Mapped[str | None]
    blame: Mapped[Blame | None] = mapped_column(
        String
    )  # for its last failure; a call holds its game unless "recipient"
    turn_id: Mapped[int | None]  # set if it calls on a player for that turn's orders
    subject: Mapped[str]
    text: Mapped[str] = mapped_column(PACKED_TEXT)
    packed_html: Mapped[str | bytes | None] = mapped_column("html", String)  # as it differs from its `page`
    page_id: Mapped[int | None] = mapped_column(index=True)
    page: Mapped["Page | None"] = relationship(primaryjoin="foreign(Outgoing.page_id) == Page.id", lazy="joined")
    enclosures: Mapped[list["Enclosure"]] = relationship(cascade="all, delete-orphan", order_by="Enclosure.id")

    @property
    def html(self) -> str | None:
        return None if self.packed_html is None else unpack(self.packed_html, self.page.html if self.page else "")

    @html.setter
    def html(self, html: str | None) -> None:
        self.packed_html = html and pack(html, self.page.html if self.page else "")

    def __str__(self) -> str:
        """For the log, so without the subject, which holds a key."""
        return f"letter {self.id} ({' '.join(filter(None, (self.game, self.phase, self.kind)))}) to {self.recipient}"


class Page(Base):
    """The HTML of the first copy of a report. Each reader's copy is kept as it differs from this."""

    __tablename__ = "pages"

    id: Mapped[int] = mapped_column(primary_key=True)
    html: Mapped[str] = mapped_column(PACKED_TEXT)


class Drawing(Base):
    """A picture, kept once however many letters show it. One that is drawn but has no `png` failed."""

    __tablename__ = "drawings"

    digest: Mapped[str] = mapped_column(primary_key=True)
    drawn: Mapped[bool] = mapped_column(default=False, index=True)
    packed_svg: Mapped[bytes] = mapped_column(deferred=True)
    png: Mapped[bytes | None]
    layout: Mapped[str | None]  # that it waits for; until then `packed_svg` holds only what is to be drawn


class Enclosure(Base):
    """A file in a letter: either its own content or a drawing."""

    __tablename__ = "enclosures"

    id: Mapped[int] = mapped_column(primary_key=True)
    outgoing_id: Mapped[int] = mapped_column(ForeignKey("outgoing.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    media_type: Mapped[str]
    content: Mapped[bytes | None]  # with a redrawn map that has no PNG yet, what was asked for, to draw it again
    digest: Mapped[str | None] = mapped_column(ForeignKey("drawings.digest"), index=True)
    drawing: Mapped[Drawing | None] = relationship()
    fallback_text: Mapped[str | None]  # of its letter, should its map not be redrawn
    fallback_html: Mapped[str | None]


class Spelling(Base):
    """An address as it was written, if that is not all in lower case."""

    __tablename__ = "spellings"

    address: Mapped[str] = mapped_column(primary_key=True)
    written: Mapped[str]


class NewStep(Base):
    """A step that is not yet in the journal."""

    __tablename__ = "steps"

    id: Mapped[int] = mapped_column(primary_key=True)
    seed: Mapped[str]
    record: Mapped[bytes]


class Cursor(Base):
    """How far a mailbox has been read."""

    __tablename__ = "cursors"

    mailbox: Mapped[str] = mapped_column(primary_key=True)
    since: Mapped[datetime]
    position: Mapped[str | None]


class ServiceFlag(Base):
    """A named time: of the last poll or backup, for example, or the start of an outage."""

    __tablename__ = "marks"

    name: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    note: Mapped[str | None]


_FLAG_TIME = select(ServiceFlag.at).where(ServiceFlag.name == bindparam("name"))


def flag_time(session: Session, name: str) -> datetime | None:
    return session.scalar(_FLAG_TIME, {"name": name})


def set_flag(session: Session, name: str, at: datetime, note: str | None = None) -> None:
    session.merge(ServiceFlag(name=name, at=at, note=note))
