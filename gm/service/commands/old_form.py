"""A button that is used twice gives the same form twice, and the second may undo what was changed in the first."""

from collections.abc import Sequence

from gm.model.orders import Order
from gm.model.value import remark
from gm.service.commands import standing_by
from gm.service.commands.request import Request
from gm.service.games import order_forms, orders_on_file
from gm.zine.issue import Issue
from gm.zine.page import Page


def on_file_before(request: Request, subject: str) -> Sequence[Order]:
    """The orders that the mail's form did not know of: none, unless it has one that is out of date."""
    if not ((stamp := order_forms.stamp_in(subject)) and (power := _power_of(request))):
        return ()
    on_file = _on_file(request, power)
    return on_file if order_forms.stamp(on_file) != stamp else ()


def query(request: Request, subject: str, before: Sequence[Order]) -> None:
    """Points out the changes that are undone. In a blank form a retyped line is meant, but for a lost extra."""
    if not (before and (power := _power_of(request))):
        return
    game, now = request.game, _on_file(request, power)
    blank = Page(game.words, game.rules, game.view(request.reader), Issue(standby_for=power)).form
    was_blank = order_forms.stamp_in(subject) == order_forms.stamp(())
    retyped = {order.slot for order in now if was_blank and order.slot and str(order) not in blank}
    gone = (order for order in before if order not in now and str(order) not in blank)
    if undone := tuple(order for order in gone if order.slot not in retyped or getattr(order, "extras", None)):
        request.answer.caution("", remark("form_out_of_date", orders=undone))


def _power_of(request: Request) -> str | None:
    is_live = request.scope.game and request.game.is_live
    return (request.scope.power or standing_by.power_of(request)) if is_live else None


def _on_file(request: Request, power: str) -> Sequence[Order]:
    if request.scope.power:
        return orders_on_file.orders(request.game, power)
    return standing_by.sheet(request, power).orders
