"""Handles the stored mail in order of arrival: each mail, with its answers, in one transaction."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.orm import Session

from gm.mail.addresses import is_address
from gm.mail.reading import MAX_BYTES, Message, Unreadable, read
from gm.service import desk
from gm.service.post import outbox, troubles
from gm.service.post.office import Office
from gm.store.database import StoreError
from gm.store.mailroom import Fate, Incoming, Outgoing

log = logging.getLogger(__name__)

PARKING_NOTICES_PER_DAY = 10

_OLDEST = (
    select(Incoming.id, Incoming.arrived_at, Incoming.size, Incoming.raw)
    .where(Incoming.fate == "waiting")
    .order_by(Incoming.arrived_at, Incoming.id)
    .limit(1)
)
_OLDEST_ARRIVAL = select(func.min(Incoming.arrived_at)).where(Incoming.fate == "waiting")
_SETTLE = update(Incoming).where(Incoming.id == bindparam("mail"))


class _Outcome(NamedTuple):
    fate: Fate
    sender: str
    summary: str
    had_password: bool = False


def handle_next(office: Office) -> bool:
    """Handle the mail that has waited longest, or park it if it breaks the handler. False if none is waiting."""
    mail = None
    try:
        with office.transaction() as session:
            if (mail := session.connection().execute(_OLDEST).first()) is None:
                return False
            outcome = _handle(office, session, mail.raw, mail.size, mail.arrived_at)
            settled = {"mail": mail.id, "fate": outcome.fate, "sender": outcome.sender}
            session.connection().execute(_SETTLE, settled | ({"raw": b""} if outcome.had_password else {}))
    except StoreError:
        raise
    except Exception as error:
        if mail is None:
            raise
        _park(office, mail.id, error)
    else:
        log.info("mail %d from %s: %s", mail.id, _for_the_log(outcome.sender), outcome.summary)
    return True


def handled_up_to(session: Session, drained_at: datetime) -> datetime:
    """The latest time by which every mail that had arrived has been handled."""
    oldest = session.scalar(_OLDEST_ARRIVAL)
    return min(drained_at, oldest - timedelta(microseconds=1)) if oldest else drained_at


def _handle(office: Office, session: Session, raw: bytes, size: int, arrived_at: datetime) -> _Outcome:
    try:
        message = _read(raw, size)
    except Unreadable as refusal:
        if _can_be_answered(office, refusal.sender):
            outbox.answering(session, refusal.sender)
            desk.refuse(office, session, refusal)
        return _Outcome("refused", refusal.sender, f"refused: {refusal}")
    if message.machine == "bounce":
        failed = _our_recipients(session, message)
        for address in failed:
            desk.bounced(office, session, address, "the mail came back undelivered")
        return _Outcome("bounce", message.sender, f"a bounce for {', '.join(failed) or 'no letter of ours'}")
    if message.machine or not _can_be_answered(office, message.sender):
        return _Outcome("machine", message.sender, f"not answered ({message.machine or 'no sender to answer'})")
    outbox.answering(session, message.sender)
    handled = desk.handle(office, session, message, arrived_at)
    return _Outcome("handled", message.sender, handled.summary, handled.had_password)


def _read(raw: bytes, size: int) -> Message:
    """Of a mail over the limit only the start was fetched, which tells who sent it."""
    if size <= MAX_BYTES:
        return read(raw)
    message = read(raw.replace(b"\r\n", b"\n").partition(b"\n\n")[0] + b"\n\n")
    if message.machine:
        return message
    raise Unreadable("size", MAX_BYTES, message.sender, message.subject)


def _can_be_answered(office: Office, sender: str) -> bool:
    """gm's own letters are marked as a machine's, so a master may share its address."""
    return is_address(sender) and (sender != office.config.address or sender in office.config.masters)


def _our_recipients(session: Session, bounce: Message) -> list[str]:
    """Anyone can write a bounce, so it counts only for an address that gm has written to."""
    written_to = select(Outgoing.recipient).distinct()
    named = list(session.scalars(written_to.where(Outgoing.recipient.in_(bounce.bounced[:50]))))
    if named or not bounce.bounced:
        return named
    # The address that failed may be one that the player's own forwards to.
    return list(session.scalars(written_to.where(Outgoing.message_id.in_(bounce.bounced_ids[:1]))))


def _park(office: Office, number: int, error: Exception) -> None:
    log.error("mail %d broke the handler and is parked: %s", number, troubles.whereabouts(error))
    with office.transaction() as session:
        mail = session.get_one(Incoming, number)
        if mail.fate != "waiting":
            return
        message = None
        with suppress(Exception):
            message = read(mail.raw)
        sender = message.sender if message else ""
        mail.fate, mail.fault, mail.sender = "parked", troubles.in_full(error), sender
        lately = Incoming.fate == "parked", Incoming.arrived_at > office.now() - timedelta(days=1)
        count = session.scalar(select(func.count()).where(*lately)) or 0
        if count <= PARKING_NOTICES_PER_DAY:
            facts = {"number": number, "sender": _for_the_log(sender), "fault": troubles.whereabouts(error)}
            outbox.tell_masters(
                office, session, "post/parked.txt", None, last=count == PARKING_NOTICES_PER_DAY, **facts
            )
        if message and not message.machine and _can_be_answered(office, sender):
            outbox.answering(session, sender)
            outbox.tell(office, session, sender, "post/parked_answer.txt")


def _for_the_log(sender: str) -> str:
    return sender if is_address(sender) else "an unknown sender"
