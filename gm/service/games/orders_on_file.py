"""Orders on file: for the present phase, and the plans for later ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import bindparam, delete, func, select

from gm.judge.duties import duties
from gm.judge.filing import Filing
from gm.judge.warnings import warnings_about
from gm.model.duties import Duty
from gm.model.events import Event
from gm.model.orders import Order
from gm.model.phases import MOVEMENT, Phase
from gm.model.value import Remark, remark
from gm.service.games import history
from gm.service.games.live_game import LiveGame
from gm.store.games import Plan, Sheet
from gm.text.commands.entries import Command, Entry
from gm.text.filer import Unconfirmed
from gm.text.orders import OrderReader, Reading, Verdict
from gm.text.verdicts import Plans

_NOT_NEEDED = ("not_dislodged", "no_builds", "no_removals", "nothing_to_cancel")
_FROM_THIS_YEAR = select(Plan).where(Plan.game_id == bindparam("game"), func.substr(Plan.phase, 2) >= bindparam("year"))
_OF_A_POWER = _FROM_THIS_YEAR.where(Plan.power == bindparam("power"))


@dataclass(frozen=True)
class OnFile:
    """All that one power has on file, and what it leaves open. Templates get it as `standing`."""

    power: str
    phase: Phase
    orders: Sequence[Order]
    duties: Sequence[Duty]
    warnings: Sequence[Remark]
    haste: str | None  # "ready" or "wait"
    vote: str | None
    riders: Sequence[Phase]  # in a two-season game, the phases that are due with these moves and have no orders yet
    plans_by_mail: dict[Phase, list[list[str]]]

    @property
    def plans(self) -> dict[str, list[str]]:
        return {str(phase): [line for mail in mails for line in mail] for phase, mails in self.plans_by_mail.items()}

    @property
    def needs_riders(self) -> bool:
        return bool(self.riders)


def summary(game: LiveGame, power: str) -> OnFile:
    state, filed, own = game.view(power).state, orders(game, power), game.turn.sheets.get(power)
    ahead = {phase: [lines_of([mail]) for mail in mails] for phase, mails in plans(game, power).items()}
    return OnFile(
        power,
        state.phase,
        filed,
        duties(game.rules, state, power, filed),
        _warnings(game, power, filed),
        own.readiness if own else None,
        seat.vote if (seat := game.people.seats.get(power)) else None,
        [phase for phase in riders(game) if phase not in ahead],
        ahead,
    )


def _warnings(game: LiveGame, power: str, filed: Sequence[Order]) -> tuple[Remark, ...]:
    """What another power has announced in this phase is known to all, and may put one of them to rest."""
    state = game.view(power).state
    if not any(warnings_about(game.rules, state, power, filed)):
        return ()
    announced = (order for own in game.turn.sheets.values() for order in own.orders or () if order.announced)
    return tuple(warnings_about(game.rules, state, power, (*filed, *announced)))


def riders(game: LiveGame) -> tuple[Phase, ...]:
    """The phases that have no deadline of their own, so that their orders are due with the present ones."""
    return game.turn.phase.until_moves(game.rules.year) if game.house.two_season else ()


def sheet(game: LiveGame, power: str) -> Sheet:
    """For changing; it is made if the power has none yet."""
    if power not in game.turn.sheets:
        game.turn.sheets[power] = Sheet(power=power)
    return game.turn.sheets[power]


def orders(game: LiveGame, power: str) -> tuple[Order, ...]:
    """What is on file, less any order that the GM's edits have made impossible."""
    own = game.turn.sheets.get(power)
    if not (own and own.orders):
        return ()
    if game.turn.edited or game.turn.reopened:
        return Filing(game.rules, game.view(power).state, power).with_earlier(own.orders)
    return own.orders


def reader(game: LiveGame, power: str, unconfirmed: Unconfirmed = tuple) -> OrderReader:
    """For one mail. It changes nothing: see `put` and `keep`."""
    state, moves = game.view(power).state, partial(last_moves, game, power)
    return OrderReader(game.rules, state, power, orders(game, power), moves, plans(game, power), unconfirmed)


def last_moves(game: LiveGame, power: str) -> Sequence[Event]:
    moves = history.last_result(game, MOVEMENT)
    return game.view(power, moves).events if moves else ()


def plans(game: LiveGame, power: str) -> Plans:
    return {plan.phase: plan.mails for plan in plans_ahead(game, power)}


def plans_ahead(game: LiveGame, power: str | None = None) -> list[Plan]:
    """Of one power or of all, the earliest first."""
    year, now = game.rules.year, game.turn.phase
    which = {"game": game.row.id, "year": f"{now.year:04}", "power": power}
    found = game.work.session.scalars(_OF_A_POWER if power else _FROM_THIS_YEAR, which)
    ahead = (plan for plan in found if plan.phase.position(year) > now.position(year))
    return sorted(ahead, key=lambda plan: plan.phase.position(year))


def put(game: LiveGame, power: str, reading: Reading) -> None:
    """A power that has only sent orders for later phases may still be late for this one."""
    before, own = orders(game, power), sheet(game, power)
    if any(not (verdict.chat or verdict.kept_for) for verdict in reading.verdicts):
        own.orders = reading.orders
    for order in reading.orders:
        if order.announced and order not in before:
            others = [member for member in game.people.audience if member.power != power]
            game.tell(others, remark("news_announced", power=power, order=order))
            if order.answered_by:
                players = (member for member in others if member.power)
                game.tell(players, remark(order.answered_by, phase=game.turn.phase))


def clear(game: LiveGame, power: str) -> None:
    """What has been announced cannot be taken back."""
    announced = tuple(order for order in orders(game, power) if order.announced)
    own = sheet(game, power)
    own.orders, own.readiness = announced or None, None


def keep(game: LiveGame, power: str, changed: Plans) -> list[Order]:
    """Each mail's lines are kept apart, so that a later mail overrides an earlier one as it always does.

    Gives the orders from before a rollback that will not stand again, as lines behind them have been taken back.
    """
    dropped: list[Order] = []
    for phase, given in changed.items():
        mails, plan = list(map(list, given)), game.work.session.get(Plan, (game.row.id, phase, power))
        if not mails or (plan and plan.mails[: plan.filed] != mails[: plan.filed]):
            dropped += drop_plans(game, power, phase)
        if mails:
            game.work.session.merge(Plan(game_id=game.row.id, phase=phase, power=power, mails=mails))
    return dropped


def drop_plans(game: LiveGame, power: str, phase: Phase) -> Sequence[Order]:
    """With what was on file for that phase before a rollback, which would otherwise stand again. Gives those orders."""
    game.work.session.execute(delete(Plan).filter_by(game_id=game.row.id, power=power, phase=phase))
    undone = history.last_playing(game, phase, undone=True)
    own = undone.sheets.pop(power, None) if undone else None
    return (own and own.orders) or ()


def drop_all_ahead(game: LiveGame, power: str, but: Sequence[Phase] = ()) -> None:
    for phase in {*plans(game, power), *history.undone_ahead(game)}.difference(but):
        drop_plans(game, power, phase)


def follow_plans(game: LiveGame) -> None:
    """File what was sent ahead for the phase that has just opened, and tell each writer what came of it."""
    for plan in game.work.session.scalars(select(Plan).filter_by(game_id=game.row.id, phase=game.turn.phase)).all():
        power, refused = plan.power, list[Verdict]()
        mails, plan.filed = plan.mails[plan.filed if game.turn.reopened else 0 :], len(plan.mails)
        if not mails:
            continue
        for mail in mails:
            reading = reader(game, power).read([entry for entry in mail if not isinstance(entry, Command)])
            put(game, power, reading)
            refused += filter(_is_worth_telling, reading.verdicts)
            keep(game, power, reading.plans)
        if not (filed := orders(game, power)):
            sheet(game, power).orders = None
        if (seat := game.people.seats.get(power)) and (filed or refused or power in game.turn.awaited):
            game.tell([seat], remark("news_plan", phase=plan.phase, orders=filed))
            for verdict in refused:
                game.tell([seat], remark("news_plan_refused", line=verdict.line, errors=verdict.errors))


def _is_worth_telling(verdict: Verdict) -> bool:
    """A retreat, build or removal sent in case it was needed is not refused when it is not."""
    return any(error.code not in _NOT_NEEDED for error in verdict.errors)


def lines_of(mails: Sequence[Sequence[Entry]]) -> list[str]:
    return [line for mail in mails for entry in mail for line in entry.lines]
