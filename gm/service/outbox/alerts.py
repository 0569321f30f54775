"""Outages. The masters are told of each one once."""

from datetime import datetime
from typing import Literal

from sqlalchemy import delete, select

from gm.service.context import Work
from gm.service.lengths import DAY, HOUR, MINUTE
from gm.service.outbox import queue
from gm.store.mail import Rank, ServiceFlag, flag_time, set_flag

Part = Literal["inbox", "quota", "outbox", "account", "cap", "drawing", "backup", "clock"]

QUIET_TIME = HOUR  # a part that fails again within this time of its recovery causes no new notice
LONG_QUIET_TIMES = {"account": DAY, "cap": DAY}  # as each notice would wait, and use up room, with the other letters
_FAILING = "failing: "
_OUTAGES = select(ServiceFlag).where(ServiceFlag.name.startswith(_FAILING)).order_by(ServiceFlag.at)


def tell_masters(work: Work, template: str, /, game: str | None = None, **values: object) -> None:
    for master in work.config.masters:
        queue.add_notice(work, master, template, game, Rank.MASTER, **values)


def begin_outage(work: Work, part: Part, fault: str, *, may_pass: bool = False) -> None:
    """Note that the part is failing, or still failing. If that `may_pass`, the masters are told only when it lasts."""
    now = work.now()
    start = min(outage_start(work, part) or now, now)
    set_flag(work.session, _FAILING + part, start, fault)
    if may_pass and now - start < work.config.limits.outage_minutes * MINUTE:
        return
    told, quiet = flag_time(work.session, f"told: {part}"), LONG_QUIET_TIMES.get(part, QUIET_TIME)
    if told is None or (not start <= told <= now and abs(now - told) >= quiet):
        set_flag(work.session, f"told: {part}", now)
        for master in work.config.masters:
            queue.add_notice(work, master, f"post/failing_{part}.txt", rank=Rank.ALERT, fault=fault)


def end_outage(work: Work, part: Part) -> None:
    if outage := work.session.get(ServiceFlag, _FAILING + part):
        told = work.session.get(ServiceFlag, f"told: {part}")
        if told and outage.at <= told.at:
            told.at = work.now()
        work.session.delete(outage)
        work.session.flush()


def forget_outages(work: Work) -> None:
    work.session.execute(delete(ServiceFlag).where(ServiceFlag.name.startswith(_FAILING)))


def outage_start(work: Work, part: Part) -> datetime | None:
    return flag_time(work.session, _FAILING + part)


def outages(work: Work) -> dict[str, ServiceFlag]:
    """By part, the oldest first."""
    return {flag.name.removeprefix(_FAILING): flag for flag in work.session.scalars(_OUTAGES)}
