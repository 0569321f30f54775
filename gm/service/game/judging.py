"""What happens when a game's time comes: a reminder, a period of grace, or the adjudication."""

from datetime import datetime

from gm.judge.duties import duties
from gm.judge.year import adjudicate
from gm.model import codec
from gm.model.orders import Order
from gm.model.phases import MOVEMENT
from gm.model.powers import POWERS
from gm.model.state import Result
from gm.model.value import remark
from gm.service.game import clock, endings, seats, turns
from gm.service.game.table import Table
from gm.service.letters import notices, reports
from gm.text.commands.times import later

DESERTED = 10  # deadlines missed by every player, after which a game waits for its GM


def attend(table: Table, drained_at: datetime) -> str:
    """Do the one thing that is due, and say what it was."""
    game = table.game
    if game.stage != "running" or game.deadline is None:
        game.wake_at = None
        return "nothing to do"
    if (has_passed := game.deadline <= drained_at) and (late := clock.grace_is_due(table)):
        _give_grace(table, late)
        return "grace given"
    if has_passed or clock.is_ready(table):
        phase = table.state.phase
        judge(table)
        return f"{phase} adjudicated"
    if is_time := (reminder := clock.reminder_time(table)) is not None and reminder <= drained_at:
        table.turn.reminded = True
        notices.remind(table, [power for power in table.turn.awaited if _has_more_to_order(table, power)])
    clock.reschedule(table)
    return "reminders sent" if is_time else "nothing to do"


def judge(table: Table) -> None:
    """Adjudicate the phase, and in a two-season game all that rides with it; then publish."""
    _count_misses(table)
    issue, missed = table.turn.issue, table.turn.missed
    result = _play(table, issue)
    while table.house.two_season and table.state.phase.kind != MOVEMENT and not endings.outcome(table):
        result = result.followed_by(_play(table, issue))
    if outcome := endings.outcome(table):
        endings.finish(table, *outcome, result=result)
    else:
        clock.start_phase(table)
        seats.call_standbys(table, missed)
        _pause_if_deserted(table)
        reports.publish(table, issue + 1, result)
    table.turn.issue = issue + 1


def forecast(table: Table) -> Result:
    """What the orders now on file would lead to."""
    return adjudicate(table.rules, table.state, _orders(table))


def _play(table: Table, issue: int) -> Result:
    turn, orders = table.turn, _orders(table)
    result = adjudicate(table.rules, table.state, orders)
    turn.judged_at, turn.options = table.office.now(), dict(table.game.options)
    turn.orders, turn.result = codec.dumps(orders), codec.dumps(result)
    turns.open_turn(table, result.state, issue)
    return result


def _orders(table: Table) -> dict[str, tuple[Order, ...]]:
    orders = {power: table.orders(power) for power in POWERS}
    if table.house.nmr == "caretaker":
        from gm.bots import choose_orders

        for power in POWERS:
            if not orders[power] and (power in table.unheard or power not in table.seats):
                orders[power] = tuple(choose_orders(table.rules, table.view(power), power))
    return {power: own for power, own in orders.items() if own}


def _count_misses(table: Table) -> None:
    """Only a deadline can be missed: nobody is late for a phase that the GM judges early."""
    is_early = table.game.deadline is not None and table.office.now() < table.game.deadline
    missed = [] if is_early or clock.hides_lateness(table) else table.unheard
    table.turn.missed = [power for power in missed if power in table.seats]
    for power, seat in table.seats.items():
        if power in missed:
            seat.misses += 1
            table.tell([seat], remark("news_you_missed", phase=table.state.phase, nmr=table.house.nmr))
        elif power in table.turn.awaited and power not in table.unheard:
            seat.misses = 0


def _give_grace(table: Table, late: list[str]) -> None:
    start = table.office.now().replace(second=0, microsecond=0)
    clock.set_deadline(table, later(start, table.house.grace, table.house.clock))
    table.turn.graced = table.turn.reminded = True
    clock.reschedule(table)
    late = [power for power in late if power in table.turn.awaited]
    others = (member for member in table.audience if member.power not in late)
    table.tell(others, remark("news_grace", late=() if table.is_discreet else tuple(late)))
    notices.remind(table, late)


def _has_more_to_order(table: Table, power: str) -> bool:
    if power not in table.seats or (power in table.sheets and table.sheets[power].haste == "ready"):
        return False
    return any(duty.needed for duty in duties(table.rules, table.view(power).state, power, table.orders(power)))


def _pause_if_deserted(table: Table) -> None:
    playing = [seat for power, seat in table.seats.items() if table.state.is_alive(power)]
    if table.game.stage == "running" and all(seat.misses >= DESERTED for seat in playing):
        clock.pause(table, remark("news_deserted"))
        table.tell(table.masters, remark("news_deserted"))
