"""Chooses what to send next."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, case, exists, or_, select

from gm.service.context import Work
from gm.service.policy.ranks import Room
from gm.service.runner import probes
from gm.service.runner.undelivered import LONGEST_DELAY
from gm.store.mail import Enclosure, Outgoing, Rank

_ANY_WAITING = select(Outgoing.id).filter_by(progress="waiting").limit(1)


class Choice(NamedTuple):
    letters: list[int]
    is_capped: bool = False  # the daily cap holds back a letter to a player or a GM


def next_letters(work: Work, refused: Collection[int]) -> Choice:
    """Under a daily cap, by rank. Without one, answers go first, as somebody is waiting; but strangers' go last."""
    if work.session.scalar(_ANY_WAITING) is None:
        return Choice([])
    skipped = {*refused, *probes.kept_back(work)}
    cap, was_refused, is_news = work.config.outbox.daily_cap, Outgoing.blame.is_not(None), Outgoing.answers.is_(None)
    letters = select(Outgoing.id).where(*_ready(work), Outgoing.id.not_in(skipped))
    if cap is None:
        ranked = letters.order_by(was_refused, Outgoing.retry_at, Outgoing.rank >= Rank.STRANGER, is_news, Outgoing.id)
        return Choice(list(work.session.scalars(ranked.limit(1000))))
    is_report, is_unsigned = Outgoing.kind.in_(("report", "welcome")), Outgoing.answers.is_not_distinct_from("unsigned")
    order = Outgoing.rank, was_refused, Outgoing.retry_at, Outgoing.turn_id.is_(None), is_report.desc(), is_unsigned
    newest = case((Outgoing.rank >= Rank.STRANGER, Outgoing.queued_at)).desc()  # or one flood would delay them for days
    waiting = work.session.execute(letters.add_columns(Outgoing.rank).order_by(*order, newest, Outgoing.id)).all()
    if not waiting:
        return Choice([])
    room = Room(work, cap)
    chosen = {number: None for number, rank in waiting if room.take(rank)}
    return Choice(list(chosen), any(rank <= Rank.MASTER and number not in chosen for number, rank in waiting))


def _ready(work: Work) -> tuple[ColumnElement[bool], ...]:
    now = work.now()
    waiting_for_a_map = exists().where(Enclosure.outgoing_id == Outgoing.id, Enclosure.drawing.has(drawn=False))
    # A time to retry that is far off was set by a clock that has since gone back.
    may_retry = or_(Outgoing.retry_at.is_(None), Outgoing.retry_at <= now, Outgoing.retry_at > now + LONGEST_DELAY)
    return Outgoing.progress == "waiting", may_retry, ~waiting_for_a_map
