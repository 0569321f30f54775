"""What the round asks of the games. Each call is part of the caller's transaction, with the letters that it queues."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from gm.mail.reading import Message, Unreadable
from gm.service.post.office import Office
from gm.store.games import Game


def handle(office: Office, session: Session, message: Message, arrived_at: datetime) -> None:
    """Obey and answer a person's mail."""
    raise NotImplementedError


def refuse(office: Office, session: Session, unreadable: Unreadable) -> None:
    """Tell the sender why a mail was not read."""
    raise NotImplementedError


def bounced(office: Office, session: Session, address: str) -> None:
    """A letter of ours to this address failed for good."""
    raise NotImplementedError


def due(session: Session, by: datetime) -> list[int]:
    """The games that need the clock's attention, the longest waiting first."""
    return list(session.scalars(select(Game.id).where(Game.wake_at <= by).order_by(Game.wake_at)))


def attend(office: Office, session: Session, game_id: int, drained_at: datetime) -> None:
    """Remind or adjudicate, once at most. Every mail that arrived up to `drained_at` must have been handled."""
    raise NotImplementedError


def fail(office: Office, session: Session, game_id: int, fault: str) -> None:
    """Attending to the game went wrong: pause it and tell the masters."""
    raise NotImplementedError


def outage(office: Office, session: Session, since: datetime, until: datetime) -> None:
    """Mail did not flow between these times: give the players of each game that it touched time to order."""
    raise NotImplementedError
