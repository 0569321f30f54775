"""Brings mail from the inbox into the database, as it came, before it is handled."""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from functools import partial

from sqlalchemy import select
from sqlalchemy.dialects.sqlite import insert

from gm.mail.fingerprint import fingerprint
from gm.mail.heads import subject_of
from gm.mail.transport import HEAD_BYTES, Arrival, Batch, Inbox, Wanted
from gm.service.auth import reply_keys
from gm.service.context import App, Work
from gm.service.outbox import alerts
from gm.service.play import player_time
from gm.service.play.transaction import transaction
from gm.service.runner import withheld
from gm.store.journal import Journal
from gm.store.mail import DRAINED, RESTORED, Cursor, Incoming, flag_time

log = logging.getLogger(__name__)

HEARTBEAT = timedelta(seconds=30)  # an idle service writes to the disk no more often than this
LOOK_BACK = timedelta(days=30)  # how far back a mailbox is read again when the place in it is lost

_CURSORS = select(Cursor)

Fetch = Callable[[datetime, str | None, Wanted], Iterator[Batch]]


def collect(app: App, inbox: Inbox) -> datetime:
    """Store all new mail, and return the time up to which the inbox is now known to be empty."""
    started = app.now()
    with app.reading() as work:
        cursors = {one.mailbox: one for one in work.session.scalars(_CURSORS)}
        last = flag_time(work.session, DRAINED)
        installed = flag_time(work.session, "installed") or started
        was_failing = alerts.outage_start(work, "inbox") is not None
        is_restored = flag_time(work.session, RESTORED) is not None
    cursor = cursors.get(inbox.name) or _first_cursor(app, inbox, installed, last)
    junk = cursors.get(name := f"{inbox.name} (junk)") or Cursor(mailbox=name, since=cursor.since)
    earliest = min(last, started) if last else None
    _read(app, inbox.fetch_junk, junk, earliest, installed)  # first, as the owner may move a mail to the inbox
    _read(app, inbox.fetch, cursor, earliest, installed)
    if not is_restored and (was_failing or last is None or not last <= started < last + HEARTBEAT):
        is_full = inbox.fullness() >= 1
        with transaction(app) as work:
            player_time.follow_inbox(work, started)
            player_time.follow_quota(work, is_full)
        Journal(app.config.database).note_alive(started)
    return started


def _read(app: App, fetch: Fetch, cursor: Cursor, earliest: datetime | None, installed: datetime) -> None:
    """No one clock decides what is old: `since` follows the earlier of the server's and gm's, and is never ahead."""
    now = app.now()
    since = cursor.since if cursor.since <= now else now - LOOK_BACK
    for batch in fetch(since, cursor.position, partial(_has_a_key, app)):
        if batch.arrivals or batch.withheld or batch.position != cursor.position:
            cursor.position = batch.position
            cursor.since = max([cursor.since, *(min(one.at, now) - LOOK_BACK for one in batch.arrivals)])
            with transaction(app) as work:
                store(work, [one for one in batch.arrivals if not _is_imported(one, installed)], earliest)
                withheld.note(work, batch.withheld, earliest)
                work.session.merge(cursor)


def _has_a_key(app: App, head: bytes) -> bool:
    with app.reading() as work:
        if flag_time(work.session, RESTORED):  # the keys that were given out since the backup are not yet known again
            return bool(reply_keys.tokens_in(subject_of(head)))
        return bool(reply_keys.keys_in(work, subject_of(head)))


def store(work: Work, arrivals: Sequence[Arrival], earliest: datetime | None = None) -> None:
    """A mail counts from when it reached the mailbox, which cannot be in the future nor before the last look."""
    now = work.now()
    rows = [
        {
            "fingerprint": fingerprint(arrival),
            "arrived_at": min(max(arrival.at, earliest or arrival.at), now),
            "size": arrival.size,
            "raw": arrival.raw,
        }
        for arrival in sorted(arrivals, key=lambda arrival: arrival.at)
    ]
    if rows:
        stored = work.session.connection().execute(insert(Incoming).on_conflict_do_nothing(), rows).rowcount
        if stored < len(rows):
            log.info("passed over %d mail(s) that had come before", len(rows) - stored)


def _first_cursor(app: App, inbox: Inbox, installed: datetime, last_drained: datetime | None) -> Cursor:
    """What a mailbox held before gm came to it, at its installation or from another mailbox, is somebody else's."""
    start = last_drained if last_drained and last_drained <= datetime.now(UTC) else installed
    since = min(start, app.now()).replace(microsecond=0) - inbox.lookback
    with transaction(app) as work:
        return work.session.merge(Cursor(mailbox=inbox.name, since=since, position=None))


def _is_imported(arrival: Arrival, installed: datetime) -> bool:
    """Old mail that was copied into the mailbox just before gm came. Only its own date shows its age."""
    if not installed - timedelta(hours=1) <= arrival.at < installed + timedelta(seconds=1):
        return False
    try:
        written = parsedate_to_datetime(BytesHeaderParser().parsebytes(arrival.raw[:HEAD_BYTES])["Date"])
    except (TypeError, ValueError, AttributeError, OverflowError):
        return False
    return written.replace(tzinfo=UTC) < installed - timedelta(days=7)
