"""Orders on file: for the present phase, and the plans for later ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, func, select

from gm.judge.duties import duties
from gm.judge.slips import slips
from gm.model import codec
from gm.model.duties import Duty
from gm.model.orders import Order
from gm.model.phases import MOVEMENT, Phase
from gm.model.value import Refusal, Remark, remark
from gm.service.game.conditions import Outlook
from gm.service.game.table import Table
from gm.store.games import Plan
from gm.text.commands.lines import Command
from gm.text.commands.script import read_script
from gm.text.orders import Reading, read_orders

PLAN_LINES = 500  # for one phase
PLAN_YEARS = 3

_PLANS = select(Plan).where(
    Plan.game_id == bindparam("game"),
    Plan.power == bindparam("power"),
    func.substr(Plan.phase, 2, 4) >= bindparam("year"),
)


@dataclass(frozen=True)
class Standing:
    """All that one power has on file, and what it leaves open."""

    power: str
    phase: Phase
    orders: Sequence[Order]
    duties: Sequence[Duty]
    warnings: Sequence[Remark]
    haste: str | None
    vote: str | None
    plans: dict[str, list[str]]
    needs_riders: bool  # in a two-season game, it has sent no retreats or builds with its moves


def standing(table: Table, power: str) -> Standing:
    state, orders, sheet = table.view(power).state, table.orders(power), table.sheets.get(power)
    plans = {plan.phase: [line for mail in plan.mails for line in mail] for plan in _plans_ahead(table, power)}
    return Standing(
        power,
        state.phase,
        orders,
        duties(table.rules, state, power, orders),
        tuple(slips(table.rules, state, power, orders)),
        sheet.haste if sheet else None,
        sheet.vote if sheet else None,
        plans,
        table.house.two_season and not plans and state.phase.kind == MOVEMENT,
    )


def try_lines(table: Table, power: str, lines: Sequence[str]) -> Reading:
    return read_orders(table.rules, table.view(power).state, power, lines, table.orders(power))


def file_lines(table: Table, power: str, lines: Sequence[str]) -> Reading:
    reading = try_lines(table, power, lines)
    if not all(verdict.chat for verdict in reading.verdicts):
        before = table.orders(power)
        table.sheet(power).orders = codec.dumps(reading.orders)
        for order in reading.orders:
            if order.announced and order not in before:
                others = (member for member in table.audience if member.power != power)
                table.tell(others, remark("news_announced", power=power, order=order))
    return reading


def clear(table: Table, power: str) -> None:
    """What has been announced cannot be taken back."""
    announced = [order for order in table.orders(power) if order.announced]
    sheet = table.sheet(power)
    sheet.orders, sheet.haste = codec.dumps(announced) if announced else None, None


def plan(table: Table, power: str, phase: Phase, lines: list[str]) -> None:
    """Each mail's lines are kept apart, so that a later mail overrides an earlier one as it always does."""
    found = table.session.get(Plan, (table.game.id, str(phase), power))
    mails = [*(found.mails if found else ()), lines]
    if sum(map(len, mails)) > PLAN_LINES:
        raise Refusal("desk_plan_too_long", most=PLAN_LINES)
    table.session.merge(Plan(game_id=table.game.id, phase=str(phase), power=power, mails=mails))


def drop_plans(table: Table, power: str, phase: Phase | None = None) -> None:
    plans = delete(Plan).filter_by(game_id=table.game.id, power=power)
    table.session.execute(plans.filter_by(phase=str(phase)) if phase else plans)


def follow_plans(table: Table) -> None:
    """File what was sent ahead for the phase that has just opened, and tell each writer what came of it."""
    for found in table.session.scalars(select(Plan).filter_by(game_id=table.game.id, phase=table.turn.phase)).all():
        power, refused = found.power, []
        mails, found.filed = found.mails[found.filed if table.turn.reopened else 0 :], len(found.mails)
        if not mails:
            continue
        for mail in mails:
            writings = [entry for entry in read_script(mail) if not isinstance(entry, Command)]
            lines = list(Outlook(table, power).lines(writings, lambda line, refusal: None))
            refused += [verdict for verdict in file_lines(table, power, lines).verdicts if verdict.errors]
        if not (orders := table.orders(power)):
            table.sheet(power).orders = None
        if seat := table.seats.get(power):
            table.tell([seat], remark("news_plan", phase=table.state.phase, orders=orders))
            for verdict in refused:
                table.tell([seat], remark("news_plan_refused", line=verdict.line, errors=verdict.errors))


def _plans_ahead(table: Table, power: str) -> list[Plan]:
    year, now = table.rules.year, table.state.phase
    names = [f"{step[0]}{now.year + ahead}{step[1]}" for ahead in range(PLAN_YEARS + 1) for step in year]
    names = names[year.index(now.step) + 1 :]
    plans = table.session.scalars(_PLANS, {"game": table.game.id, "power": power, "year": str(now.year)})
    return sorted((found for found in plans if found.phase in names), key=lambda found: names.index(found.phase))
