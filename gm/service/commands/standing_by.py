"""A called standby's orders. They are kept apart from the player's, and neither sees the other's."""

from collections.abc import Sequence
from functools import partial

from gm.judge.duties import duties
from gm.model.value import Refusal
from gm.model.view import PUBLIC
from gm.service.commands import filing
from gm.service.commands.request import Request
from gm.service.games import orders_on_file, standbys
from gm.store.games import StandbySheet
from gm.text.ahead import under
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
    reading = OrderReader(game.rules, game.view(PUBLIC).state, power, earlier.orders, last_moves).read(entries)
    try:
        if not reading.is_chat:
            request.check_in_time()
    except Refusal as late:
        request.answer.refuse("", late.remark)
        return
    filing.note(request, entries, reading.verdicts)
    request.answer.held += reading.waiting
    if reading.orders or reading.kept or reading.withdrawn:
        later = [entry for phase, kept in reading.kept.items() for entry in under(phase, list(kept))] or earlier.later
        orders = tuple(order for order in reading.orders if not order.announced)
        filed = StandbySheet(turn_id=game.turn.id, member_id=standby.id, power=power, orders=orders, later=later)
        game.work.session.merge(filed)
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
