"""What the rules of grammars/orders.lark that add or take away a unit mean."""

from collections.abc import Callable, Sequence

from gm.judge.winter import allowance
from gm.model.orders import Build, Disband, Order, Remove, Spending, Waive
from gm.model.phases import ADJUSTMENTS, RETREATS
from gm.model.pieces import Kind
from gm.model.value import Refusal
from gm.text.resolver import Mention, Place, Resolver, Several, by_name


def disband(resolver: Resolver) -> Callable[[Mention], Order]:
    """Among the moves, "A Bur disbands" is for the retreats."""
    return lambda mention: (_removed if resolver.state.phase.kind == ADJUSTMENTS else disbanded)(resolver, mention)


def disbanded(resolver: Resolver, mention: Mention) -> Order:
    piece = resolver.own(mention)
    if piece.actual and not mention.actual:
        raise Refusal("retreat_as_one", piece=piece)
    return Disband(piece)


def removed(resolver: Resolver) -> Callable[[Mention], Order]:
    return lambda mention: _removed(resolver, mention)


def _removed(resolver: Resolver, mention: Mention) -> Order:
    return disbanded(resolver, mention) if resolver.state.phase.kind == RETREATS else Remove(resolver.own(mention))


def remove(resolver: Resolver, *named: Mention) -> Order | Sequence[Order]:
    """Of a list, a unit that is not there is passed over."""
    orders, refusals = Several(), []
    for mention in named:
        try:
            orders.append(_removed(resolver, mention))
        except Refusal as refusal:
            refusals.append(refusal)
    if not orders:
        raise refusals[0]
    resolver.notes += [refusal.remark for refusal in refusals]
    return orders if named[1:] else orders[0]


def open_remove(resolver: Resolver, mention: Mention) -> Order:
    """The classic judges' "R A Par", where R is no retreat."""
    if resolver.state.phase.kind != ADJUSTMENTS:
        raise Refusal("unfinished", wants_place=True)
    return _removed(resolver, mention)


def built(resolver: Resolver) -> Callable[[Mention], Order]:
    return lambda mention: (
        build(resolver, "F" if mention.kind == "F" else "A", mention.place)
        if mention.kind
        else build_any(resolver, mention.place)
    )


def build(resolver: Resolver, kind: Kind, place: Place) -> Order:
    return Build(place.province, kind, resolver.coast(place) if kind == "F" else "")


def build_place_first(resolver: Resolver, place: Place, kind: Kind) -> Order:
    return build(resolver, kind, place)


def build_any(resolver: Resolver, place: Place) -> Order:
    if not place.coast and resolver.board.coasts[place.province]:
        raise Refusal("army_or_fleet", province=place.province)
    return build(resolver, "F" if place.coast else "A", place)


def build_several(resolver: Resolver, count: int | None, kind: Kind, *places: Place) -> Sequence[Order]:
    return Several(build(resolver, kind, place) for place in places)


def bare_unit(resolver: Resolver, kind: Kind, place: Place) -> Order:
    """In Winter a unit's name is enough for a build. It is never enough for a removal."""
    if resolver.state.phase.kind == ADJUSTMENTS and allowance(resolver.rules, resolver.state, resolver.power) > 0:
        return build(resolver, kind, place)
    raise Refusal("no_action", name=f"{kind} {place.province}", phase=resolver.state.phase)


def waive(resolver: Resolver, count: int | None = None) -> Sequence[Order]:
    if count == 0:
        raise Refusal("waives_none")
    return [Waive()] * min(count or 1, len(resolver.board.centres))


def late_waive_all(resolver: Resolver) -> Sequence[Order]:
    return _waive_all_but(resolver, resolver.filing.orders)


def late_waive_rest(resolver: Resolver) -> Sequence[Order]:
    """In a mail with no builds of its own, the rest is what earlier mails have left."""
    has_own = any(isinstance(order, Spending) for order in resolver.filing.orders)
    earlier = [order for order in resolver.on_file if not isinstance(order, Waive)]
    return _waive_all_but(resolver, resolver.filing.orders if has_own else earlier)


def _waive_all_but(resolver: Resolver, orders: Sequence[Order]) -> Sequence[Order]:
    spent = sum(isinstance(order, Spending) for order in orders)
    return waive(resolver, max(allowance(resolver.rules, resolver.state, resolver.power) - spent, 1))


ADJUSTING = by_name(
    *(disband, removed, remove, open_remove, built, build, build_any, build_several, bare_unit),
    *(build_place_first, waive, late_waive_all, late_waive_rest),
)
