"""What the service does for itself now and then: rotating backups, and letting go of old mail."""

import logging
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from gm.errors import GmError
from gm.service.post import troubles
from gm.service.post.office import Office
from gm.store import backup
from gm.store.mailroom import Drawing, Enclosure, Incoming, Outgoing, mark, marked

log = logging.getLogger(__name__)

NEXT_UPKEEP = "next upkeep"
AFTER_A_FAILURE = timedelta(hours=1)
HTML_KEPT = timedelta(days=30)  # it is most of a letter, and serves only to recognise a quote


def keep_up(office: Office) -> None:
    now, settings = office.now(), office.config.backups
    period = timedelta(hours=settings.every_hours)
    with office.reading() as session:
        due = marked(session, NEXT_UPKEEP)
    if due and now < due <= now + period:
        return
    with office.transaction() as session:
        _forget_old_mail(office, session)
    fault = None
    try:
        if settings.keep:
            backup.rotate(office.config.database, settings.path, settings.keep, now)
    except (GmError, OSError) as error:
        fault = f"no backup could be made in {settings.path}: {error}"
        log.error("%s", fault)
    with office.transaction() as session:
        mark(session, NEXT_UPKEEP, now + (AFTER_A_FAILURE if fault else period))
        if fault:
            troubles.begin(office, session, "backup", fault)
        else:
            troubles.end(session, "backup")


def _forget_old_mail(office: Office, session: Session) -> None:
    """The words go and the rows stay: they tell a mail that comes again, and hold a game's thread together."""
    connection = session.connection()
    now = min(office.now(), datetime.now(UTC))  # a rehearsal of next year must not wipe this year's mail
    long_ago = now - timedelta(days=office.config.limits.keep_mail_days)
    dealt_with = Incoming.fate.in_(("handled", "refused", "bounce", "machine"))
    connection.execute(
        update(Incoming).where(dealt_with, Incoming.arrived_at < long_ago).values(fate="forgotten", raw=b"")
    )
    settled = Outgoing.progress.in_(("sent", "failed")), Outgoing.settled_at < long_ago
    connection.execute(update(Outgoing).where(*settled).values(progress="forgotten", subject="", text="", html=None))
    unquoted = Outgoing.progress == "sent", Outgoing.settled_at < now - HTML_KEPT, Outgoing.html.is_not(None)
    connection.execute(update(Outgoing).where(*unquoted).values(html=None))
    still_wanted = select(Outgoing.id).where(Outgoing.progress.in_(("waiting", "failed")))
    connection.execute(delete(Enclosure).where(Enclosure.outgoing_id.not_in(still_wanted)))
    connection.execute(delete(Drawing).where(~exists().where(Enclosure.digest == Drawing.digest)))
