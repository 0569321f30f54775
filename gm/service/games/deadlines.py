"""Deadlines: when they fall, what moves them, and when a game next needs attention."""

from datetime import datetime, timedelta

from sqlalchemy import select

from gm.judge.duties import duties, open_duties
from gm.judge.view import PUBLIC
from gm.model.duties import Duty
from gm.model.phases import MOVEMENT, RETREATS
from gm.model.value import Remark, remark
from gm.service.games import orders_on_file
from gm.service.games.live_game import LiveGame
from gm.service.lengths import DAY
from gm.store.games import Absence
from gm.store.house_rules import Schedule
from gm.text.commands.times import Weekly, later

ON_TIME = timedelta(hours=1)  # a phase judged this soon after its deadline keeps the game's hour


def schedule(game: LiveGame) -> Schedule:
    house = game.house
    return {MOVEMENT: house.moves, RETREATS: house.retreats}.get(game.state.phase.kind, house.builds)


def next_deadline(game: LiveGame) -> datetime:
    """For a phase that opens now. It is counted from now, so a late adjudication never shortens the next phase."""
    now, zone, rule, last = game.work.now(), game.house.clock, schedule(game), game.row.deadline
    if isinstance(rule, Weekly):
        first = rule.after(now, zone)
        second = rule.after(first, zone)
        return first if first - now >= min(DAY, (second - first) / 2) else second
    if last and last <= now <= last + min(ON_TIME, rule / 10):
        return later(last, rule, zone)
    return later(now.replace(second=0, microsecond=0), rule, zone)


def clear_of_absences(game: LiveGame, deadline: datetime) -> datetime:
    """The first day, at the same hour, when nobody is away. A weekly deadline keeps to its days."""
    rule, zone = schedule(game), game.house.clock
    absences = select(Absence).where(Absence.game_id == game.row.id, Absence.until >= deadline).order_by(Absence.since)
    seats = game.people.seats
    counted = {seats[power].id for power in contenders(game)}
    for absence in game.work.session.scalars(absences.where(Absence.member_id.in_(counted))):
        while absence.since <= deadline <= absence.until:
            deadline = rule.after(deadline, zone) if isinstance(rule, Weekly) else later(deadline, DAY, zone)
    return deadline


def at_its_hour(game: LiveGame, deadline: datetime, *, is_correction: bool) -> datetime:
    """A weekly deadline moves by whole days. They are rounded up, but down where a correction takes days back."""
    planned, zone = game.row.planned_deadline, game.house.clock
    if planned is None or not isinstance(schedule(game), Weekly):
        return deadline
    is_taken_back = is_correction and deadline > planned
    days = (deadline - planned + ON_TIME) // DAY if is_taken_back else -((planned - deadline + ON_TIME / 4) // DAY)
    return max(later(planned, days * DAY, zone), game.work.now())


def avoid_absences(game: LiveGame, deadline: datetime) -> datetime:
    """As `clear_of_absences`, and the GM hears of it if the deadline has to move."""
    clear = clear_of_absences(game, deadline)
    if clear != deadline:
        seats = {power: game.people.seats[power] for power in contenders(game)}
        away = [
            power
            for power in seats
            if any(one.since < clear and deadline <= one.until for one in seats[power].absences)
        ]
        game.tell(game.people.impartial_masters, remark("news_absence_of", powers=away))
    return clear


def set_deadline(game: LiveGame, deadline: datetime) -> None:
    game.row.deadline = game.row.planned_deadline = deadline
    game.row.deadline_set_at = game.work.now()
    if game.has_started:
        game.turn.reminded = False


def move_deadline(game: LiveGame, deadline: datetime, why: Remark) -> None:
    set_deadline(game, deadline)
    game.announce(why)


def extend(game: LiveGame, length: timedelta) -> None:
    """A deadline that has passed is put back from now."""
    assert game.row.deadline
    start = game.row.deadline if game.row.paused_at else max(game.row.deadline, game.work.now())
    move_deadline(game, later(start, length, game.house.clock), remark("news_deadline"))


def leave_time(game: LiveGame, why: Remark, most: timedelta = DAY) -> bool:
    """Put the deadline back, if need be, so that there is time to answer a letter sent now."""
    rule, now = schedule(game), game.work.now().replace(second=0, microsecond=0)
    earliest = now + (most if isinstance(rule, Weekly) else min(most, rule))
    is_short = game.row.deadline is not None and game.row.deadline < earliest
    if is_short:
        move_deadline(game, earliest, why)
    return is_short


def pause(game: LiveGame, why: Remark) -> None:
    """It reads no position, as a damaged one may be the cause."""
    row = game.row
    row.stage, row.paused_at, row.held_since = "paused", row.held_since or game.work.now(), None
    row.paused_with_all = False
    game.announce(why)


def resume(game: LiveGame) -> None:
    """The clock goes on from where it stopped, with at least a day left."""
    row, now = game.row, game.work.now()
    assert row.deadline and row.paused_at
    deadline = max(row.deadline + (now - row.paused_at), now).replace(second=0, microsecond=0)
    row.stage, row.paused_at, row.fault = "running", None, None
    move_deadline(game, max(deadline, row.deadline), remark("news_resumed"))
    leave_time(game, remark("news_resumed"))


def next_event(game: LiveGame) -> datetime | None:
    """When there is next a reminder to send or a phase to judge."""
    if game.row.stage != "running":
        return None
    return game.turn.opened_at if is_ready(game) else reminder_time(game) or game.row.deadline


def reminder_time(game: LiveGame) -> datetime | None:
    deadline, notice = game.row.deadline, game.house.reminder
    if game.turn.reminded or notice is None or deadline is None:
        return None
    return deadline - min(notice, (deadline - game.turn.opened_at) / 2)


def is_ready(game: LiveGame) -> bool:
    """Whether the phase may be judged before its deadline."""
    seats = game.people.seats
    said = {power: sheet.readiness for power, sheet in game.turn.sheets.items() if power in seats}
    if game.house.early == "never" or "wait" in said.values():
        return False
    if game.house.early == "ready" and "ready" not in said.values() and not game.row.practice:
        return False
    deciding = [power for power in seats if _has_a_say(game, power)]
    if not deciding:
        return game.row.practice
    return all(said.get(power) == "ready" or _is_complete(game, power) for power in deciding)


def contenders(game: LiveGame) -> list[str]:
    """The seated powers that are still in the game, or that seem so to the others."""
    seats = game.people.seats
    return [power for power in survivors(game) if power in seats]


def survivors(game: LiveGame) -> list[str]:
    """With any whose end is still a secret."""
    public = game.view(PUBLIC).state
    return [power for power in game.powers if game.state.is_alive(power) or public.is_alive(power)]


def _has_a_say(game: LiveGame, power: str) -> bool:
    """While there are secrets everyone has, or an early report would show who had nothing to order."""
    return power in contenders(game) if game.is_discreet else has_a_choice(game, power)


def has_a_choice(game: LiveGame, power: str) -> bool:
    """A power has none if all that it can order is what would happen anyway."""
    return not all(map(_is_forced, open_duties(game.rules, game.state, power)))


def _is_forced(duty: Duty) -> bool:
    """A unit that has nowhere to retreat to, or a power that must remove all that it has."""
    return not duty.choices if duty.what == "retreat" else duty.what == "remove" and duty.count >= len(duty.choices)


def _is_complete(game: LiveGame, power: str) -> bool:
    if game.house.early != "complete" or game.is_discreet or game.turn.reopened:
        return False
    orders = orders_on_file.orders(game, power)
    return bool(orders) and not any(duty.needed for duty in duties(game.rules, game.state, power, orders))


def grace_is_due(game: LiveGame) -> list[str]:
    """The players for whom the deadline will be put back when it comes."""
    if game.house.nmr != "grace" or game.turn.graced or hides_lateness(game):
        return []
    if game.is_discreet:  # or the grace would show that a power has units out of sight
        return [power for power in contenders(game) if not game.turn.has_heard(power)]
    return [power for power in game.turn.unheard if power in game.people.seats]


def hides_lateness(game: LiveGame) -> bool:
    """Whether it is a secret that anyone at all has something to order."""
    return game.is_discreet and game.state.phase.kind != MOVEMENT


def start_phase(game: LiveGame) -> None:
    """Give the phase that has just opened its deadline. In a paused game all of its time is still to run."""
    if game.row.paused_at:
        game.row.paused_at = game.work.now()
    call_for_orders(game, avoid_absences(game, next_deadline(game)))


def call_for_orders(game: LiveGame, deadline: datetime) -> None:
    """The players' time starts afresh, when the letters that follow have gone out."""
    set_deadline(game, deadline)
    game.row.held_since, game.is_calling = None, True
