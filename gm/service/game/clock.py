"""Deadlines: when they fall, what moves them, and when a game next needs attention."""

from datetime import datetime, timedelta

from sqlalchemy import select

from gm.judge.duties import duties
from gm.judge.view import PUBLIC
from gm.model.phases import MOVEMENT, RETREATS
from gm.model.powers import POWERS
from gm.model.value import Remark, remark
from gm.service.game.house import Schedule
from gm.service.game.table import Table
from gm.store.games import Absence
from gm.text.commands.times import Weekly, later

DAY = timedelta(days=1)
ON_TIME = timedelta(hours=1)  # a phase judged this soon after its deadline keeps the game's hour
OUTAGES = 2  # allowed for in one phase, so that a service that is seldom run still gets on


def schedule(table: Table) -> Schedule:
    house = table.house
    return {MOVEMENT: house.moves, RETREATS: house.retreats}.get(table.state.phase.kind, house.builds)


def next_deadline(table: Table) -> datetime:
    """For a phase that opens now. It is counted from now, so a late adjudication never shortens the next phase."""
    now, zone, rule, last = table.office.now(), table.house.clock, schedule(table), table.game.deadline
    if isinstance(rule, Weekly):
        first = rule.after(now, zone)
        second = rule.after(first, zone)
        return first if first - now >= min(DAY, (second - first) / 2) else second
    if last and last <= now <= last + min(ON_TIME, rule / 10):
        return later(last, rule, zone)
    return later(now.replace(second=0, microsecond=0), rule, zone)


def clear_of_absences(table: Table, deadline: datetime) -> datetime:
    """The first day, at the same hour, when nobody is away."""
    present = [table.seats[power].id for power in contenders(table)]
    coming = select(Absence).filter_by(game_id=table.game.id).where(Absence.until >= deadline)
    for absence in table.session.scalars(coming.where(Absence.member_id.in_(present)).order_by(Absence.since)):
        while absence.since <= deadline <= absence.until:
            deadline = later(deadline, DAY, table.house.clock)
    return deadline


def set_deadline(table: Table, deadline: datetime) -> None:
    table.game.deadline = deadline
    if table.has_started:
        table.turn.reminded = False
        reschedule(table)


def move_deadline(table: Table, deadline: datetime, why: Remark) -> None:
    set_deadline(table, deadline)
    table.tell(table.audience, why)


def leave_time(table: Table, why: Remark, most: timedelta = DAY) -> bool:
    """Put the deadline back, if need be, so that there is time to answer a letter sent now."""
    rule, now = schedule(table), table.office.now().replace(second=0, microsecond=0)
    earliest = now + (most if isinstance(rule, Weekly) else min(most, rule))
    is_short = table.game.deadline is not None and table.game.deadline < earliest
    if is_short:
        move_deadline(table, earliest, why)
    return is_short


def allow_for_outage(table: Table, length: timedelta) -> None:
    if table.turn.outages < OUTAGES and leave_time(table, remark("news_outage"), min(length, DAY)):
        table.turn.outages += 1


def pause(table: Table, why: Remark) -> None:
    """It reads no position, as a damaged one may be the cause."""
    table.game.stage, table.game.paused_at, table.game.wake_at = "paused", table.office.now(), None
    table.tell(table.audience, why)


def resume(table: Table) -> None:
    """The clock goes on from where it stopped, with a day in hand at the least."""
    game, now = table.game, table.office.now()
    assert game.deadline and game.paused_at
    deadline = max(game.deadline + (now - game.paused_at), now).replace(second=0, microsecond=0)
    game.stage, game.paused_at, game.fault = "running", None, None
    move_deadline(table, max(deadline, game.deadline), remark("news_resumed"))
    leave_time(table, remark("news_resumed"))


def reschedule(table: Table) -> None:
    """To be called after anything that could bring the game's next event nearer or put it off."""
    game = table.game
    if game.stage != "running":
        game.wake_at = None
    elif is_ready(table):
        game.wake_at = table.turn.opened_at
    else:
        game.wake_at = reminder_time(table) or game.deadline


def reminder_time(table: Table) -> datetime | None:
    deadline, notice = table.game.deadline, table.house.reminder
    if table.turn.reminded or notice is None or deadline is None:
        return None
    return deadline - min(notice, (deadline - table.turn.opened_at) / 2)


def is_ready(table: Table) -> bool:
    """Whether the phase may be judged before its deadline."""
    haste = {power: sheet.haste for power, sheet in table.sheets.items() if sheet.haste and power in table.seats}
    if table.house.early == "never" or "wait" in haste.values():
        return False
    if table.house.early == "ready" and "ready" not in haste.values() and not table.game.practice:
        return False
    deciding = [power for power in table.seats if _has_a_say(table, power)]
    if not deciding:
        return table.game.practice
    return all(haste.get(power) == "ready" or _is_complete(table, power) for power in deciding)


def contenders(table: Table) -> list[str]:
    """The seated powers that are still in the game, or that seem so to the others."""
    return [power for power in survivors(table) if power in table.seats]


def survivors(table: Table) -> list[str]:
    """With any whose end is still a secret."""
    public = table.view(PUBLIC).state
    return [power for power in POWERS if table.state.is_alive(power) or public.is_alive(power)]


def _has_a_say(table: Table, power: str) -> bool:
    """While there are secrets everyone has, or an early report would show who had nothing to order."""
    return power in contenders(table) if table.is_discreet else bool(duties(table.rules, table.state, power))


def _is_complete(table: Table, power: str) -> bool:
    if table.house.early != "complete" or table.is_discreet or table.turn.reopened:
        return False
    orders = table.orders(power)
    return bool(orders) and not any(duty.needed for duty in duties(table.rules, table.state, power, orders))


def grace_is_due(table: Table) -> list[str]:
    """The players for whom the deadline will be put back when it comes."""
    if table.house.nmr != "grace" or table.turn.graced or hides_lateness(table):
        return []
    if table.is_discreet:  # or the grace would show that a power has units out of sight
        return [power for power in contenders(table) if power not in table.sheets or not table.sheets[power].is_heard]
    return [power for power in table.unheard if power in table.seats]


def hides_lateness(table: Table) -> bool:
    """Whether it is a secret that anyone at all has something to order."""
    return table.is_discreet and table.state.phase.kind != MOVEMENT


def start_phase(table: Table) -> None:
    """Give the phase that has just opened its deadline. In a paused game all of its time is still to run."""
    if table.game.paused_at:
        table.game.paused_at = table.office.now()
    set_deadline(table, clear_of_absences(table, next_deadline(table)))
