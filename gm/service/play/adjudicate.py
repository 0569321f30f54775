"""What happens when a game's time comes: a reminder, a period of grace, or the adjudication."""

from datetime import datetime

from gm.bots import choose_orders
from gm.judge.duties import duties
from gm.judge.year import adjudicate
from gm.model.orders import Order
from gm.model.phases import MOVEMENT
from gm.model.state import Result
from gm.model.value import remark
from gm.service.games import (
    corrections,
    deadlines,
    live_game,
    orders_on_file,
    standbys,
    turns,
    unconfirmed,
    unprinted,
    votes,
)
from gm.service.games.corrections import Correction
from gm.service.games.live_game import LiveGame
from gm.service.letters import notices, reports
from gm.service.play import endings, seats
from gm.service.play.transaction import dry_run
from gm.store.games import Member, Turn
from gm.text.commands.times import later

DESERTED = 10  # deadlines missed by every player, after which a game waits for its GM


def run_due(game: LiveGame, drained_at: datetime) -> str:
    """Do the one thing that is due, and say what it was."""
    if game.row.stage != "running" or game.row.deadline is None:
        return "nothing to do"
    has_passed = game.row.deadline <= drained_at
    if has_passed and (late := deadlines.grace_is_due(game)):
        _give_grace(game, late)
        return "grace given"
    if has_passed or deadlines.is_ready(game):
        phase = game.state.phase
        judge(game)
        return f"{phase} adjudicated"
    if (reminder := deadlines.reminder_time(game)) and reminder <= drained_at:
        game.turn.reminded = True
        notices.remind(game, [power for power in game.powers if _needs_reminding(game, power)])
        return "reminders sent"
    return "nothing to do"


def rejudge(game: LiveGame, correction: Correction) -> None:
    """Unless the GM's own lines have already judged the phase, or gone elsewhere."""
    if game.is_live and game.turn is correction.reopened:
        judge(game, correction)


def judge(game: LiveGame, correction: Correction | None = None) -> None:
    """Adjudicate the phase, and those after it that nobody is to wait for; then publish."""
    called = standbys.called(game)
    stood_in = _count_misses(game, _late(game, correction), called)
    due, voters, agreed = game.turn, votes.voters(game), votes.outcome_of_proposal(game)
    result = _play_until_a_deadline(game)
    for power in () if game.is_discreet else filter(due.has_heard, stood_in):
        game.announce(remark("news_standby_ordered", power=power, phase=due.phase))
    if not (outcome := endings.outcome(game)):
        deadlines.start_phase(game)
        if correction:
            corrections.carry_over(game, correction)
        unprinted.release(game, due.issue + 2)
    absent = [power for power in due.missed if power in game.people.seats and game.state.is_alive(power)]
    for power in filter(game.state.is_alive, stood_in):
        seats.hand_over(game, power, called[power], goes_on=not outcome)
    if not (outcome or correction):  # a correction costs nobody a seat, and nobody has voted on its position
        seats.drop_absent(game, absent, called)
        outcome = votes.outcome(game)  # whoever blocked a proposal may now be out, or have vanished
        if agreed and not outcome and votes.voters(game) == voters:  # this was the proposal's last deadline
            outcome = agreed
            game.take_back(game.people.readers, "news_proposal_lapsed")
    if outcome:
        endings.finish(game, *outcome, result=result, is_corrected=bool(correction))
    else:
        seats.call_standbys(game, absent)
        _pause_if_deserted(game)
        reports.publish(game, due.issue + 1, result, is_corrected=bool(correction))
    game.turn.issue = due.issue + 1


def forecast(game: LiveGame) -> Result:
    """What the orders now on file would lead to."""
    with dry_run(game.work) as work:
        return _play_until_a_deadline(live_game.load(work, game.row))


def _play_until_a_deadline(game: LiveGame) -> Result:
    due = game.turn
    result = _play(game, due)
    while _needs_no_deadline(game) and not endings.outcome(game):
        result = result.followed_by(_play(game, due))
    return result


def _needs_no_deadline(game: LiveGame) -> bool:
    """Its orders came with the moves, or nobody has a choice and that is no secret."""
    if game.state.phase.kind == MOVEMENT:
        return False
    choosing = (power for power in game.powers if deadlines.has_a_choice(game, power))
    return game.house.two_season or not (game.is_discreet or any(choosing))


def _play(game: LiveGame, due: Turn) -> Result:
    turn, orders = game.turn, _orders(game, due)
    result = adjudicate(game.rules, game.state, orders)
    turn.judged_at, turn.options = game.work.now(), dict(game.row.options)
    turn.orders, turn.result = orders, result
    turns.open_turn(game, result.state, due.issue)
    return result


def _orders(game: LiveGame, due: Turn) -> dict[str, tuple[Order, ...]]:
    """`due` is the turn whose deadline it is. Whoever met that has not missed the phases that are played with it."""
    orders = {power: orders_on_file.orders(game, power) for power in game.powers}
    if game.house.nmr == "caretaker":
        for power in game.powers:
            is_late = power in game.turn.unheard and not due.has_heard(power)
            if not orders[power] and (is_late or power not in game.people.seats):
                orders[power] = tuple(choose_orders(game.rules, game.view(power), power))
    return {power: own for power, own in orders.items() if own or power in game.turn.sheets or power in due.sheets}


def _late(game: LiveGame, correction: Correction | None) -> list[str]:
    """Only a deadline can be missed: nobody is late for a phase that the GM judges early."""
    row = game.row
    if correction:
        return [power for power in correction.played.missed if power in game.turn.unheard]
    is_early = row.deadline is not None and (row.held_since or game.work.now()) < row.deadline
    late = [] if is_early or deadlines.hides_lateness(game) else game.turn.unheard
    return [power for power in late if power in game.people.seats]


def _count_misses(game: LiveGame, missed: list[str], called: dict[str, Member]) -> list[str]:
    """A called standby's orders take the place of those that did not come. Gives the powers for which they do."""
    phase, unheard = game.turn.phase, game.turn.unheard
    game.turn.missed, stood_in = missed, []
    for power, seat in game.people.seats.items():
        if power in missed and power in called and standbys.stand_in(game, power, called[power]):
            seat.misses += 1
            stood_in.append(power)
        elif power in missed and not game.came_after(seat, phase):
            seat.misses += 1
            game.tell([seat], remark("news_you_missed", phase=phase, nmr=game.house.nmr))
        elif power in game.turn.awaited and power not in unheard:
            seat.misses = 0
    return stood_in


def _give_grace(game: LiveGame, late: list[str]) -> None:
    start = game.work.now().replace(second=0, microsecond=0)
    deadlines.call_for_orders(game, later(start, game.house.grace, game.house.clock))
    game.turn.graced = game.turn.reminded = True
    late = [power for power in late if power in game.turn.awaited]
    others = (member for member in game.people.audience if member.power not in late)
    game.tell(others, remark("news_grace", late=() if game.is_discreet else tuple(late)))
    notices.remind(game, late)


def _needs_reminding(game: LiveGame, power: str) -> bool:
    return power in game.people.seats and (_has_more_to_order(game, power) or bool(unconfirmed.of(game, power).lines))


def _has_more_to_order(game: LiveGame, power: str) -> bool:
    if power not in game.turn.awaited or (power in game.turn.sheets and game.turn.sheets[power].readiness == "ready"):
        return False
    return any(
        duty.needed for duty in duties(game.rules, game.view(power).state, power, orders_on_file.orders(game, power))
    )


def _pause_if_deserted(game: LiveGame) -> None:
    playing = [seat for power, seat in game.people.seats.items() if game.state.is_alive(power)]
    if game.row.stage == "running" and all(seat.misses >= DESERTED for seat in playing):
        deadlines.pause(game, remark("news_deserted"))
        game.tell(game.people.masters, remark("news_deserted"))
