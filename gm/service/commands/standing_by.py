"""A called standby's orders. They are kept apart from the player's, and neither sees the other's."""

from collections.abc import Sequence
from functools import partial

from gm.judge.duties import duties
from gm.model.value import Refusal, remark
from gm.model.view import PUBLIC
from gm.service.commands import filing
from gm.service.commands.request import Request
from gm.service.games import orders_on_file, standbys
from gm.store.games import StandbySheet
from gm.text.commands.entries import OrderLines
from gm.text.orders import OrderReader


def power_of(request: Request) -> str | None:
    """That the sender may order for as a standby."""
    member = request.scope.member
    is_waiting = member is not None and member.role == "standby" and not request.scope.phase_was_refused
    return standbys.called_for(request.game, member) if member and is_waiting else None


def file_orders(request: Request, power: str, entries: Sequence[OrderLines]) -> None:
    game, standby, earlier = request.game, request.seat, sheet(request, power)
    last_moves = partial(orders_on_file.last_moves, game, PUBLIC)
    state, plans = game.view(PUBLIC).state, standbys.plans_of(earlier)
    reading = OrderReader(game.rules, state, power, earlier.orders, last_moves, plans).read(entries)
    try:
        if not reading.is_chat:
            request.check_in_time()
    except Refusal as late:
        request.answer.refuse("", late.remark)
        return
    filing.note(request, entries, reading.verdicts)
    request.answer.held += reading.waiting
    for order in (order for order in reading.orders if order.announced):
        request.answer.refuse(str(order), remark("desk_players_only"))
    if reading.orders or reading.plans or reading.withdrawn:
        orders = [order for order in reading.orders if not order.announced]
        standbys.put(game, standby, power, orders, {**plans, **reading.plans})
        request.changes.any = True
    if not reading.is_chat:
        show(request, power)


def show(request: Request, power: str) -> None:
    own = sheet(request, power)
    left = duties(request.rules, request.game.view(PUBLIC).state, power, own.orders)
    request.show("standby_orders", power=power, orders=own.orders, later=own.later or (), duties=left)


def sheet(request: Request, power: str) -> StandbySheet:
    """An empty one, if the standby has sent nothing for that power."""
    found = standbys.sheet_of(request.game, request.seat)
    return found if found and found.power == power else StandbySheet(orders=())
