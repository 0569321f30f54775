"""A player's time runs only while the call for orders has gone out and the inbox is being read.

While either fails, the game is held: it is not judged, and no mail is late for it. When both work again, the deadline
is put back by the time that was lost. A jump of the clock is time in which the inbox was not read.

In a rehearsal the clock jumps from deadline to deadline, so there only a fault that a round has met holds a game.
"""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, or_, select
from sqlalchemy.orm import joinedload

from gm.model.value import remark
from gm.service.context import App, Work
from gm.service.games import deadlines, live_game
from gm.service.lengths import DAY, MINUTE
from gm.service.outbox import alerts
from gm.service.play.transaction import isolated, transaction
from gm.store.games import LIVE, Game, Member
from gm.store.mail import DRAINED, Outgoing, ServiceFlag, set_flag

log = logging.getLogger(__name__)

CLOCK_TOLERANCE = timedelta(minutes=5)
BOUNCE_TIME = timedelta(minutes=15)  # a call that keeps bouncing has gone out when it has stayed out for this long
GAPS_KEPT = 7  # between the last rounds, from which the usual gap is taken
WENT_BACK = "clock went back from"

_MAY_BOUNCE = (Outgoing.blame == "sender") & (Outgoing.attempts > 1)
_IS_UNSETTLED = or_(
    (Outgoing.progress == "waiting") & Outgoing.blame.is_distinct_from("recipient"),
    (Outgoing.progress == "sent") & Outgoing.settled_at.between(bindparam("lately"), bindparam("now")) & _MAY_BOUNCE,
)
_IS_TO_A_MEMBER = exists().where(
    Member.game_id == Game.id, Member.address == Outgoing.recipient, Member.departure.is_(None)
)
_CALLS_NOT_OUT = (
    select(Game, func.min(Outgoing.queued_at))
    .join_from(Outgoing, Game, (Game.name == Outgoing.game) & (Game.turn_id == Outgoing.turn_id))
    .where(_IS_UNSETTLED, _IS_TO_A_MEMBER)
    .group_by(Game.id)
)
_HELD = select(Game).where(Game.stage == "running", Game.held_since.is_not(None)).options(joinedload(Game.turn))


def running(work: Work, rows: Sequence[Game]) -> list[Game]:
    """Those of the games whose players' time runs."""
    waiting = _calls_not_out(work) if rows else {}
    return [row for row in rows if row.held_since is None and row not in waiting]


def follow_calls(app: App, *, have_been_tried: bool) -> bool:
    """Hold each game whose calls for orders have not gone out, and release the others. True if any has changed."""
    with app.reading() as work:
        if not any(_changes(work, have_been_tried)):
            return False
    with transaction(app) as work:
        to_hold, to_release = _changes(work, have_been_tried)
        for row, since in to_hold:
            _hold(work, row, since)
        for row in to_release:
            _release(work, row)
    return True


def follow_inbox(work: Work, now: datetime) -> None:
    """The inbox has been read to its end, at `now`. Hold each game for the time in which it was not."""
    before = work.session.get(ServiceFlag, DRAINED)
    last, gaps = (before.at, [int(gap) for gap in (before.note or "").split()]) if before else (now, [])
    is_long = now - last >= work.config.limits.outage_minutes * MINUTE
    failing = alerts.outage_start(work, "inbox")
    _follow_clock_back(work, last, now)
    set_right = _clock_set_right(work, now) if is_long else None
    if work.app.is_rehearsal:
        unread_since = last if set_right else failing
    else:
        unread_since = last if failing or (is_long and (set_right or now - last > 2 * _usual(gaps))) else None
    if unread_since:
        for row in _games(work, Game.stage == "running"):
            # A deadline that was not moved back with the clock is not moved forward with it either.
            was_moved = set_right is None or (row.deadline_set_at or last) >= set_right[1]
            since = max(unread_since if was_moved or not set_right else set_right[0], row.deadline_set_at or last)
            if now - since >= _tolerance(work, row):
                _hold(work, row, since)
    alerts.end_outage(work, "inbox")
    gaps = [] if failing or set_right or now < last else [*gaps, int((now - last).total_seconds())][-GAPS_KEPT:]
    set_flag(work.session, DRAINED, now, " ".join(map(str, gaps)))


def follow_quota(work: Work, is_full: bool) -> None:
    """A full mailbox can be read, but it turns orders away."""
    if not is_full:
        alerts.end_outage(work, "quota")
        return
    alerts.begin_outage(work, "quota", f"the mailbox of {work.config.address} is full")
    for row in _games(work, Game.stage == "running", Game.held_since.is_(None)):
        _hold(work, row, work.now())


def allow_resending(work: Work, game_ids: Sequence[int] | None, arrived_at: datetime) -> None:
    """A mail cannot be read. Each of these games (None is all) for which it came in time waits for another copy."""
    in_time = Game.stage == "running", Game.deadline >= arrived_at
    for row in _games(work, *in_time, *(() if game_ids is None else (Game.id.in_(game_ids),))):
        assert row.deadline
        if row.deadline < (earliest := work.now() + min(DAY, _length(row) / 2)):
            _move(work, row, earliest, "news_unread_mail")


def is_to_be_put_back(work: Work, row: Game) -> bool:
    """Whether the game has been held for long enough that its deadline will move."""
    return row.held_since is not None and work.now() - row.held_since >= _tolerance(work, row)


def held_games(work: Work) -> list[Game]:
    return list(work.session.scalars(_HELD))


def _usual(gaps: Sequence[int]) -> timedelta:
    """The longest gap that has come twice lately. A service that is run seldom must still judge."""
    return timedelta(seconds=sorted([0, 0, *gaps])[-2])


def _calls_not_out(work: Work) -> dict[Game, datetime]:
    """Each running game that waits for a call to one of its players, and since when. One bad address holds nobody."""
    found = work.session.execute(_CALLS_NOT_OUT, {"lately": work.now() - BOUNCE_TIME, "now": work.now()})
    return {row: since for row, since in found if row.stage == "running"}


def _changes(work: Work, have_been_tried: bool) -> tuple[list[tuple[Game, datetime]], list[Game]]:
    """The games to hold, each with the time from which, and the games to release."""
    now, waiting = work.now(), _calls_not_out(work)
    to_hold = [
        (row, min(max(since, row.deadline_set_at or since), now))
        for row, since in waiting.items()
        if row.held_since is None and (have_been_tried or (not work.app.is_rehearsal and now - since >= MINUTE))
    ]
    to_release = [row for row in held_games(work) if row not in waiting and (row.held_since or now) <= now]
    return to_hold, [] if to_release and alerts.outage_start(work, "quota") else to_release


def _hold(work: Work, row: Game, since: datetime) -> None:
    row.held_since = min(row.held_since or since, since)
    work.timed.add(row)


def _release(work: Work, row: Game) -> None:
    """The players have the time that they had left, and enough to read the news of it."""
    assert row.held_since and row.deadline and row.turn
    now, lost = work.now(), work.now() - row.held_since
    if is_to_be_put_back(work, row):
        _move(work, row, max(row.deadline + lost, now + min(lost, DAY, _length(row))), "news_outage")
    row.held_since = None
    work.timed.add(row)


def _follow_clock_back(work: Work, last: datetime, now: datetime) -> None:
    """What was timed by a clock that has since gone back goes back with it, so that no deadline is stranded."""
    ahead = now + CLOCK_TOLERANCE
    if last > ahead:
        fault = f"the clock has gone back from {last:%F %R} to {now:%F %R} UTC"
        log.warning("%s", fault)
        alerts.begin_outage(work, "clock", fault)
        if last - now >= timedelta(minutes=work.config.limits.outage_minutes):
            set_flag(work.session, WENT_BACK, last, now.isoformat())
    else:
        alerts.end_outage(work, "clock")
    for row in _games(work, Game.stage.in_(LIVE), Game.deadline_set_at > ahead):
        assert row.deadline and row.deadline_set_at and row.turn
        stood_at = row.held_since or row.paused_at or max(last, row.deadline_set_at)
        row.turn.opened_at = min(row.turn.opened_at, now)
        row.held_since, row.paused_at = row.held_since and now, row.paused_at and now
        _move(work, row, row.deadline - (stood_at - now), "news_clock")
    for row in _games(work, Game.held_since > ahead):
        _hold(work, row, now)


def _clock_set_right(work: Work, now: datetime) -> tuple[datetime, datetime] | None:
    """If this jump forward undoes the last jump back: the times from and to which that went."""
    if (jump := work.session.get(ServiceFlag, WENT_BACK)) is None:
        return None
    work.session.execute(delete(ServiceFlag).filter_by(name=WENT_BACK))
    is_undone = jump.at - CLOCK_TOLERANCE <= now <= jump.at + DAY
    return (jump.at, datetime.fromisoformat(jump.note or "")) if is_undone else None


def _move(work: Work, row: Game, deadline: datetime, news: str) -> None:
    """A deadline that comes near to the one that was planned is that one."""
    planned = row.planned_deadline
    if planned and abs(deadline - planned) < _tolerance(work, row):
        deadline = planned
    else:
        deadline += (datetime.min.replace(tzinfo=deadline.tzinfo) - deadline) % MINUTE
    row.deadline_set_at = work.now()
    work.timed.add(row)
    if deadline != row.deadline:
        before, row.deadline = row.deadline, deadline
        with isolated(work, f"tell the players of {row.name}") as part:  # a damaged game is paused when its turn comes
            game = live_game.load(part, row)
            deadline = deadlines.at_its_hour(game, deadline, is_correction=news == "news_clock")
            row.deadline = deadlines.clear_of_absences(game, deadline)
            if row.deadline != before:
                deadlines.move_deadline(game, row.deadline, remark(news))
                row.planned_deadline = planned
        log.info("%s: the deadline is now %s UTC", row.name, f"{row.deadline:%F %R}")


def _tolerance(work: Work, row: Game) -> timedelta:
    """A loss that is not worth moving a deadline for."""
    return min(work.config.limits.outage_minutes * MINUTE, max(_length(row) / 4, MINUTE))


def _length(row: Game) -> timedelta:
    """Of the phase, as it was planned."""
    assert row.deadline and row.turn
    return (row.planned_deadline or row.deadline) - row.turn.opened_at


def _games(work: Work, *where: ColumnElement[bool]) -> list[Game]:
    return list(work.session.scalars(select(Game).where(*where).options(joinedload(Game.turn))))
