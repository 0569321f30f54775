"""What the players had sent before a phase was judged again is carried over to the corrected game."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy import select

from gm.judge.view import view_of
from gm.model.events import Event
from gm.model.orders import Order
from gm.model.phases import MOVEMENT, Phase
from gm.model.value import remark
from gm.model.view import PUBLIC
from gm.service.games import deadlines, history, orders_on_file, standbys, turns, unprinted, votes
from gm.service.games.live_game import LiveGame
from gm.store.games import Article, Member, Plan, Turn
from gm.text.commands.entries import Command, Text
from gm.text.orders import OrderReader


class Correction(NamedTuple):
    """What a game had before a phase was reopened to be judged again."""

    played: Turn  # that phase, as it was judged
    reopened: Turn
    present: Turn
    deadline: datetime | None
    votes: dict[Member, str]
    edits: list[str]  # that are undone
    press: list[Article]  # written for the report of the present turn
    survivors: list[str]  # as the players knew them


def begin(game: LiveGame, played: Turn) -> Correction:
    present, deadline = game.turn, game.row.deadline if game.row.stage == "running" else None
    cast = {seat: seat.vote for seat in game.people.seats.values() if seat.vote and game.is_live}
    press = unprinted.hold_back(game)
    survivors = deadlines.survivors(game)
    edits = turns.roll_back(game, played.phase) or []
    return Correction(played, game.turn, present, deadline, cast, edits, press, survivors)


def carry_over(game: LiveGame, correction: Correction) -> None:
    """When the next phase has opened. No deadline is brought forward, and no order is dropped in silence."""
    earlier, now = correction.present, game.turn
    undone = history.last_playing(game, now.phase, undone=True)
    if undone and undone.id > correction.played.id:
        _keep_what_is_valid(game, undone)
    is_put_off = earlier.phase.position(game.rules.year) > now.phase.position(game.rules.year)
    kept = remark("news_press_kept", phase=earlier.phase if is_put_off else now.phase)
    unprinted.tell_writers(game, correction.press, kept)
    _carry_votes(game, correction)
    _carry_readiness(game, earlier)
    if earlier.phase == now.phase:
        if correction.deadline and game.row.deadline:
            deadlines.set_deadline(game, max(game.row.deadline, correction.deadline))
        return
    for power, sheet in list(earlier.sheets.items()):
        if sheet.orders and (seat := game.people.seats.get(power)):
            code = "news_orders_put_off" if is_put_off else "news_these_orders_dropped"
            game.tell([seat], remark(code, phase=earlier.phase, orders=sheet.orders))
        if is_put_off:
            _keep_for_later(game, earlier, power)
    for standby, sent in standbys.sheets(game, earlier):
        _tell(game, standby, earlier.phase, sent.orders, ())


def _keep_what_is_valid(game: LiveGame, undone: Turn) -> None:
    """What was sent ahead has been read again on the corrected position, and what came after it still overrides it."""
    is_restored, game.turn.reopened = game.turn.reopened, True  # complete orders must not close the phase at once
    for power, sheet in () if is_restored else undone.sheets.items():
        planned, had = _planned(game, undone, power), sheet.orders or ()
        if not (settled := {order.topic for order in {*planned} ^ {*had}}):
            continue
        sent = [order for order in had if order not in planned]
        ahead = [order for order in orders_on_file.orders(game, power) if order.topic not in settled]
        kept = _still_valid(game, power, power, [*ahead, *sent])
        orders_on_file.sheet(game, power).orders = kept or None
        if seat := game.people.seats.get(power):
            _tell(game, seat, undone.phase, sent, kept)
            game.take_back([seat], "news_plan")  # it would list orders that have since been changed
    for standby, earlier in standbys.sheets(game, undone):
        kept = _still_valid(game, PUBLIC, earlier.power, earlier.orders)
        standbys.put(game, standby, earlier.power, kept, standbys.plans_of(earlier))
        _tell(game, standby, undone.phase, earlier.orders, kept)


def _still_valid(game: LiveGame, reader: str, power: str, orders: Sequence[Order]) -> tuple[Order, ...]:
    """They are read again from their words, as another piece may now stand where one names a unit."""
    lines = list(map(str, orders))
    reading = OrderReader(game.rules, game.view(reader).state, power).read(list(map(Text, lines)))
    return tuple(order for order in reading.orders if str(order) in lines)


def _planned(game: LiveGame, undone: Turn, power: str) -> tuple[Order, ...]:
    """What the lines sent ahead came to when that turn opened."""
    plan = game.work.session.get(Plan, (game.row.id, undone.phase, power))
    state, moves = (
        view_of(game.rules, undone.positions[0].state, power).state,
        partial(_moves_before, game, undone, power),
    )
    orders: tuple[Order, ...] = ()
    for mail in plan.mails if plan else ():
        lines = [entry for entry in mail if not isinstance(entry, Command)]
        orders = OrderReader(game.rules, state, power, orders, moves).read(lines).orders
    return orders


def _moves_before(game: LiveGame, undone: Turn, power: str) -> Sequence[Event]:
    """The last movement phase as it had been judged when that turn opened."""
    earlier = Turn.game_id == game.row.id, Turn.id < undone.id, Turn.phase.like(f"%{MOVEMENT}")
    judged = select(Turn.result).where(*earlier, Turn.judged_at.is_not(None))
    moves = game.work.session.scalar(judged.order_by(Turn.id.desc()).limit(1))
    return game.view(power, moves).events if moves else ()


def _keep_for_later(game: LiveGame, undone: Turn, power: str) -> None:
    """The sheet becomes orders sent ahead. Lines that were sent ahead stay too, unless any has since been withdrawn."""
    planned, on_file = _planned(game, undone, power), undone.sheets[power].orders or ()
    mails = list(orders_on_file.plans(game, power).get(undone.phase, ()))
    if not {order.topic for order in planned} <= {order.topic for order in on_file}:
        planned, mails = (), []
    lines = [Text(str(order)) for order in on_file if order not in planned]
    orders_on_file.drop_plans(game, power, undone.phase)  # with the sheet, and the count of those that were filed
    orders_on_file.keep(game, power, {undone.phase: [*mails, lines] if lines else mails})


def _tell(game: LiveGame, member: Member, phase: Phase, sent: Sequence[Order], kept: Sequence[Order]) -> None:
    lines = set(map(str, kept))
    if dropped := tuple(order for order in sent if str(order) not in lines):
        game.tell([member], remark("news_these_orders_dropped", phase=phase, orders=dropped))
    if kept:
        game.tell([member], remark("news_orders_kept", phase=phase, orders=tuple(kept)))


def _carry_readiness(game: LiveGame, earlier: Turn) -> None:
    """WAIT still holds in its own phase. READY was said of another position."""
    for power, sheet in earlier.sheets.items():
        if sheet.readiness == "wait" and earlier.phase == game.turn.phase:
            orders_on_file.sheet(game, power).readiness = "wait"
        elif sheet.readiness and (seat := game.people.seats.get(power)):
            game.tell([seat], remark("news_ready_dropped", word=sheet.readiness))


def _carry_votes(game: LiveGame, correction: Correction) -> None:
    """With other survivors, a vote would be for another ending."""
    has_same_survivors = deadlines.survivors(game) == correction.survivors
    for seat, vote in correction.votes.items():
        if seat.vote and not has_same_survivors:
            seat.vote = None
            game.tell([seat], remark("news_vote_dropped"))
        elif has_same_survivors and correction.present.phase == game.turn.phase and not (seat.vote or seat.departure):
            seat.vote = vote
            game.take_back([seat], "news_vote_dropped")
            game.tell([seat], remark("news_vote_kept"))
    votes.restore(game, correction.present, with_votes=has_same_survivors)  # the report repeats the proposals
