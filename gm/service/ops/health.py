"""`gm check`: whether the servers can be reached, the service is running and no mail is stuck."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sqlalchemy import exists, false, func, select
from sqlalchemy.orm import aliased

from gm.config import Config
from gm.errors import GmError
from gm.mail.backends import open_inbox, open_mailer
from gm.mail.settings import MaildirInbox, MaildirOutbox, Server
from gm.mail.transport import Refused
from gm.service.context import App, Work
from gm.service.ops import permissions, trial_game
from gm.service.outbox import alerts
from gm.service.play import player_time
from gm.service.runner import due
from gm.store import backup
from gm.store.games import Game, Member
from gm.store.mail import DRAINED, RESTORED, Incoming, Outgoing, Rank, flag_time

LEAST_FREE_BYTES = 50_000_000
NEARLY_FULL = 0.9
UNCONFIRMED = (
    "they act at once, so forged mail can fill a game's seats, start it, and have its reports sent to anyone: "
    "if the address is public, set confirm_signups = true"
)


class Finding(NamedTuple):
    grade: Literal["ok", "note", "FAULT"]
    part: str
    text: str


def examine(app: App, settings_file: Path | None = None) -> Iterator[Finding]:
    config = app.config
    yield from _inbox(config)
    yield _outbox(config)
    yield from _database(app)
    yield from (Finding("FAULT", "files", fault) for fault in permissions.faults(config, settings_file))
    if not config.masters:
        yield Finding("note", "masters", "there are none, so nobody is told when something is wrong")
    if not config.confirm_signups:
        yield Finding("note", "sign-ups", UNCONFIRMED)
    if config.templates and not config.templates.is_dir():
        yield Finding("FAULT", "templates", f"there is no folder {config.templates}")
    elif config.templates:
        faults = app.words.check() or dict.fromkeys(trial_game.faults(config))
        yield from (Finding("FAULT", "templates", fault) for fault in faults)
    allowed_wait = max(timedelta(minutes=config.limits.stall_minutes), timedelta(seconds=3 * config.inbox.poll_seconds))
    with app.reading() as work:
        yield from _service(work, app.now(), allowed_wait)
        if not flag_time(work.session, RESTORED):
            yield from list(_mail(work, app.now(), allowed_wait)) or [Finding("ok", "mail", "none is stuck")]


def _inbox(config: Config) -> Iterator[Finding]:
    try:
        with closing(open_inbox(config.inbox)) as inbox:
            inbox.probe()
            fullness = inbox.fullness()
    except GmError as error:
        yield Finding("FAULT", "inbox", str(error))
        return
    yield _reached("inbox", config.inbox)
    if fullness >= NEARLY_FULL:
        yield Finding("FAULT", "inbox", f"the mailbox is {fullness:.0%} full, and at its quota it refuses orders")


def _outbox(config: Config) -> Finding:
    """A master's address is tried, as a server may take mail for its own domain only."""
    to = config.as_written((*config.masters, config.address)[0])
    try:
        with closing(open_mailer(config.outbox, config.as_written(config.address))) as mailer:
            mailer.probe(to)
    except Refused as refusal:
        may_pass = str(refusal).startswith("4") and refusal.blame != "sender"
        fault = f"mail from {config.address} to {to} is refused: {refusal}"
        return Finding("note" if may_pass else "FAULT", "outbox", fault)
    except GmError as error:
        return Finding("FAULT", "outbox", str(error))
    return _reached("outbox", config.outbox)


def _reached(part: str, settings: Server | MaildirInbox | MaildirOutbox) -> Finding:
    if not isinstance(settings, Server):
        return Finding("ok", part, f"the Maildir {settings.path}")
    reached = f"logged in to {settings.host} as {settings.user}" if settings.user else f"reached {settings.host}"
    if settings.security == "none":
        return Finding("note", part, f"{reached}, unencrypted")
    return Finding("ok", part, reached)


def _database(app: App) -> Iterator[Finding]:
    file = app.config.database
    try:
        backup.examine(file)
    except GmError as error:
        yield Finding("FAULT", "database", str(error))
    else:
        yield Finding("ok", "database", f"{file} is sound")
    if (free := shutil.disk_usage(file.parent).free) < LEAST_FREE_BYTES:
        yield Finding("FAULT", "disk", f"only {free // 1_000_000} MB is free beside the database")


def _service(work: Work, now: datetime, allowed_wait: timedelta) -> Iterator[Finding]:
    last = flag_time(work.session, DRAINED)
    if restored := flag_time(work.session, RESTORED):
        text = f"the database was restored {_ago(now, restored)}, and the next round brings it up to date"
        yield Finding("FAULT" if now - restored > allowed_wait else "note", "service", text)
        return
    if last is None:
        yield Finding("note", "service", "no round has run yet: start `gm run`")
    elif now - last > allowed_wait:
        yield Finding("FAULT", "service", f"stalled: the inbox was last read {_ago(now, last)}; is `gm run` running?")
    elif last - now > player_time.CLOCK_TOLERANCE:
        yield Finding("FAULT", "clock", f"it has gone back: the inbox was last read at {last:%F %R} UTC")
    else:
        yield Finding("ok", "service", f"the inbox was last read {_ago(now, last)}")
    if overdue := due.waiting_since(work, now - allowed_wait):
        names = ", ".join(game.name for game in overdue[:5])
        yield Finding("FAULT", "games", f"{len(overdue)} overdue: {names}")
    if held := [game.name for game in player_time.held_games(work)]:
        yield Finding("note", "games", f"{len(held)} held until the calls for orders have gone: {', '.join(held[:5])}")
    for name, fault in work.session.execute(
        select(Game.name, Game.fault).where(Game.stage == "paused", Game.fault != "")
    ):
        yield Finding("FAULT", "games", f"{name} is paused by a fault: {fault}")
    for part, outage in alerts.outages(work).items():
        yield Finding(
            "FAULT" if part in ("backup", "account") else "note", part, f"{_ago(now, outage.at)}: {outage.note}"
        )


def _mail(work: Work, now: datetime, allowed_wait: timedelta) -> Iterator[Finding]:
    mails, letters = select(func.count()).select_from(Incoming), select(func.count()).select_from(Outgoing)
    # A stranger's address that takes no mail is nothing that the GM can fix.
    to_a_stranger = Outgoing.answers.is_not_distinct_from("unsigned") & (Outgoing.attempts > 0)
    unsent = letters.where(Outgoing.progress == "waiting", Outgoing.queued_at < now - allowed_wait, ~to_a_stranger)
    # Nor is it a fault that the daily cap keeps watchers and strangers waiting.
    is_low = Outgoing.rank >= Rank.WATCHER if work.config.outbox.daily_cap else false()
    unhandled = mails.where(Incoming.status == "waiting", Incoming.arrived_at < now - allowed_wait)
    given_up = letters.where(Outgoing.progress == "failed", Outgoing.settled_at > now - timedelta(days=7))
    if count := work.session.scalar(unsent.where(is_low)):
        yield Finding("note", "mail", f"{count} to watchers and strangers wait for room under daily_cap")
    if count := work.session.scalar(unsent.where(~is_low)):
        yield Finding("FAULT", "mail", f"{count} stuck in the outbox: see `gm mail list`")
    if count := work.session.scalar(unhandled):
        yield Finding("FAULT", "mail", f"{count} fetched long ago and still not handled")
    if count := work.session.scalar(mails.where(Incoming.status == "parked")):
        yield Finding("FAULT", "mail", f"{count} parked: see `gm mail list`")
    for letter in work.session.scalars(_reports_given_up().limit(5)):
        yield Finding("FAULT", "mail", f"{letter} was given up ({letter.fault}): see `gm mail retry` and REPLACE")
    if count := work.session.scalar(given_up):
        yield Finding("note", "mail", f"{count} could not be delivered in the last week: see `gm mail list`")


def _reports_given_up() -> Any:
    """Each is a fault until its reader has had a later one, has written again, or has left the game."""
    later, calls = aliased(Outgoing), ("report", "welcome")
    is_cut_off = exists().where(
        Game.name == Outgoing.game,
        ~Game.practice,
        Game.stage != "over",
        Member.game_id == Game.id,
        Member.address == Outgoing.recipient,
        Member.departure.is_(None),
        Member.bounced_at.is_not(None),
    )
    same_reader = later.recipient == Outgoing.recipient, later.game == Outgoing.game
    had_a_later = exists().where(*same_reader, later.id > Outgoing.id, later.kind.in_(calls), later.progress == "sent")
    return select(Outgoing).where(Outgoing.progress == "failed", Outgoing.kind.in_(calls), is_cut_off, ~had_a_later)


def _ago(now: datetime, then: datetime) -> str:
    minutes = int((now - then).total_seconds() // 60)
    for size, unit in ((24 * 60, "days"), (60, "hours"), (1, "minutes")):
        if minutes >= 2 * size:
            return f"{minutes // size} {unit} ago"
    return "just now"
