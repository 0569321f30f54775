"""Handles the stored mail in order of arrival: each mail, with its answers, in one transaction."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import undefer

from gm.errors import location_of, summary_of
from gm.mail.addresses import canonical, is_address
from gm.mail.reading import MAX_BYTES, Message, Unreadable, read
from gm.service.auth import reply_keys
from gm.service.commands import from_mail
from gm.service.context import App, Work
from gm.service.outbox import queue
from gm.service.play.transaction import transaction
from gm.service.policy import ranks
from gm.service.runner import differences, parking, undelivered
from gm.store.files import StoreError
from gm.store.journal import Handled
from gm.store.mail import Incoming, Status
from gm.text.commands.masking import passwords_in

log = logging.getLogger(__name__)

DROPPED_AT_ONCE = 100_000  # bytes of spam in one transaction, as a commit takes longer than a spam
MOST_DROPPED_AT_ONCE = 50
_SPAM: tuple[Status, str] = "dropped", "dropped unanswered"
_OLDEST = select(func.min(Incoming.arrived_at)).where(Incoming.status.in_(("waiting", "withheld")))
_ORDER = Incoming.arrived_at, Incoming.id
_WHOLE = select(Incoming).order_by(*_ORDER).options(undefer(Incoming.raw))


def _among_the_first(count: int) -> ColumnElement[bool]:
    """Those of each status are found by the index alone, however many mails wait."""
    firsts = select(Incoming.id).order_by(*_ORDER).limit(count).correlate(None)
    return or_(*(Incoming.id.in_(firsts.filter_by(status=status)) for status in ("waiting", "withheld")))


_NEXT = _WHOLE.where(_among_the_first(1)).limit(1)
_FOLLOWING = (
    select(Incoming.id, Incoming.status, Incoming.size)
    .where(_among_the_first(MOST_DROPPED_AT_ONCE))
    .order_by(*_ORDER)
    .limit(MOST_DROPPED_AT_ONCE)
)


def handle_next(app: App) -> bool:
    """Handle the mail that has waited longest, or park it if it breaks the handler. False if none is waiting.

    Spam changes nothing, so the mail after it shares its transaction.
    """
    number, done = None, []
    try:
        with transaction(app) as work:
            may_differ = differences.any_is_unverified(work)
            for mail in _for_one_transaction(work):
                number = mail.id
                is_parked = may_differ and differences.shows_a_lost_letter(work, mail)
                summary = differences.PARKED if is_parked else handle(work, mail)
                done.append((number, parking.sender_of(mail), summary))
                if mail.status != "dropped":
                    break
                work.forget_the_mail()
    except StoreError:
        raise
    except Exception as error:
        if number is None:
            raise
        _park(app, number, error)
    else:
        for line in done:
            log.info("mail %d from %s: %s", *line)
    return number is not None


def next_in_line(work: Work) -> Incoming | None:
    """No mail goes before an earlier one that the server is still being asked for."""
    mail = work.session.scalar(_NEXT)
    return mail if mail and mail.status == "waiting" else None


def _for_one_transaction(work: Work) -> Iterator[Incoming]:
    """The next mail. If more are asked for, those after it are read together."""
    if (first := next_in_line(work)) is None:
        return
    yield first
    size, numbers = first.size, []
    for row in work.session.execute(_FOLLOWING).all():
        if row.status != "waiting" or (size := size + row.size) > DROPPED_AT_ONCE:
            break
        numbers.append(row.id)
    yield from work.session.scalars(_WHOLE.where(Incoming.id.in_(numbers))).all()


def handle(work: Work, mail: Incoming) -> str:
    """Gives a summary for the log."""
    work.begin_step(step := Handled(mail.fingerprint, mail.arrived_at))
    work.is_repeat = mail.is_repeat
    mail.status, summary = _handle(work, mail)
    if mail.status in ("dropped", "refused"):  # nobody can tell whether a mail that was not read holds a password
        mail.raw = b""
    step.sender = parking.sender_of(mail)
    if work.withheld_press and work.answering:
        queue.add_notice(work, work.answering, "post/press_not_repeated.txt")
    return summary


def handled_up_to(work: Work, drained_at: datetime) -> datetime:
    """The latest time by which every mail that had arrived has been handled."""
    oldest = work.session.scalar(_OLDEST)
    return min(drained_at, oldest - timedelta(microseconds=1)) if oldest else drained_at


def _handle(work: Work, mail: Incoming) -> tuple[Status, str]:
    """The mail's new status, and a summary for the log."""
    try:
        message = _read(mail.raw, mail.size)
    except Unreadable as refusal:
        mail.sender = refusal.sender = canonical(refusal.sender)
        if not _can_be_answered(work, refusal.sender):
            return "refused", f"refused: {refusal}"
        work.answering = refusal.sender
        return ("refused", summary) if (summary := from_mail.refuse(work, refusal, mail)) else _SPAM
    message = replace(message, sender=canonical(message.sender))
    outcome = _handle_message(work, mail, message)
    mail.sender = message.sender  # only now, so that it is written with the status
    if outcome != _SPAM and _may_hold_a_password(message):
        mail.raw = b""
    return outcome


def _handle_message(work: Work, mail: Incoming, message: Message) -> tuple[Status, str]:
    if message.machine == "bounce":
        summary = undelivered.bounced(work, mail, message.bounce)
        return ("dropped" if summary.endswith(undelivered.NOT_OURS) else "bounce"), summary
    if not (from_mail.is_a_persons(work, message) and _can_be_answered(work, message.sender)):
        summary = f"not answered ({message.machine or 'no sender to answer'})"
        return ("machine" if _is_known(work, message) else "dropped"), summary
    work.answering = message.sender
    return ("handled", outcome) if (outcome := from_mail.handle(work, message, mail)) else _SPAM


def _is_known(work: Work, message: Message) -> bool:
    """Such a mail is kept, as it may have been taken for a machine's by mistake."""
    sender = message.sender
    return bool(
        sender in work.config.masters or reply_keys.keys_in(work, message.subject) or ranks.best_place(work, sender)
    )


def _may_hold_a_password(message: Message) -> bool:
    """In its subject, in what it quotes, or in a part that could not be read."""
    texts = message.content.body, *message.content.attachments
    lines = (message.subject, *(line.text for text in texts for line in text))
    return bool(message.unreadable) or any(map(passwords_in, lines))


def _read(raw: bytes, size: int) -> Message:
    """Of a mail over the limit only the start was fetched, which tells who sent it."""
    if size <= MAX_BYTES:
        return read(raw)
    message = read(raw.replace(b"\r\n", b"\n").partition(b"\n\n")[0] + b"\n\n")
    too_large = Unreadable("size", MAX_BYTES, message.sender, message.subject)
    if message.machine:
        return replace(message, unreadable=too_large)
    raise too_large


def _can_be_answered(work: Work, sender: str) -> bool:
    """gm's own letters are marked as a machine's, so a master may share its address."""
    return is_address(sender) and (sender != work.config.address or sender in work.config.masters)


def _park(app: App, number: int, error: Exception) -> None:
    log.error("mail %d broke the handler and is parked: %s", number, location_of(error))
    with transaction(app) as work:
        mail = work.session.get_one(Incoming, number)
        if mail.status != "waiting":
            return
        message = None
        with suppress(Exception):
            message = read(mail.raw)
        mail.sender = canonical(message.sender) if message else ""
        may_answer = message is not None and not message.machine and _can_be_answered(work, mail.sender)
        parking.park(work, mail, summary_of(error), "post/parked.txt", may_answer=may_answer, shown=location_of(error))
