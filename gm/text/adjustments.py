"""What the rules of grammars/orders.lark that add or take away a unit mean."""

from collections.abc import Callable, Sequence
from typing import Any

from gm.judge.winter import allowance
from gm.model.orders import (
    Build,
    Disband,
    Order,
    Remove,
    Spending,
    Waive,
)
from gm.model.phases import ADJUSTMENTS, RETREATS
from gm.model.pieces import Kind
from gm.model.value import Refusal
from gm.text.writer import Mention, Place, Writer


def disband(writer: Writer) -> Callable[[Mention], Order]:
    return lambda mention: remove(writer, mention)


def remove(writer: Writer, mention: Mention) -> Order:
    piece = writer.own(mention)
    if writer.state.phase.kind != RETREATS:
        return Remove(piece)
    if piece.actual and not mention.actual:
        raise Refusal("retreat_as_one", piece=piece)
    return Disband(piece)


def built(writer: Writer) -> Callable[[Mention], Order]:
    return lambda mention: (
        build(writer, "F" if mention.kind == "F" else "A", mention.place)
        if mention.kind
        else build_any(writer, mention.place)
    )


def build(writer: Writer, kind: Kind, place: Place) -> Order:
    return Build(place.province, kind, writer.coast(place) if kind == "F" else "")


def build_any(writer: Writer, place: Place) -> Order:
    if not place.coast and writer.state.board.coasts[place.province]:
        raise Refusal("army_or_fleet", province=place.province)
    return build(writer, "F" if place.coast else "A", place)


def bare(writer: Writer, kind: Kind, place: Place) -> Order:
    """In Winter a unit's name is enough for a build, and for the rest of a list of removals."""
    if writer.state.phase.kind == ADJUSTMENTS:
        if allowance(writer.rules, writer.state, writer.power) > 0:
            return build(writer, kind, place)
        if any(isinstance(order, Remove) for order in writer.filing.orders):
            return remove(writer, Mention(place, kind))
    raise Refusal("no_action", name=f"{kind} {place.province}", phase=writer.state.phase)


def waive(writer: Writer, count: int | None) -> Sequence[Order]:
    return [Waive()] * min(count or 1, len(writer.state.board.centres))


def waive_all(writer: Writer) -> Sequence[Order]:
    spent = sum(isinstance(order, Spending) for order in writer.filing.orders)
    return waive(writer, max(allowance(writer.rules, writer.state, writer.power) - spent, 1))


ADJUSTING: dict[str, Callable[..., Any]] = {
    phrase.__name__: phrase for phrase in (disband, remove, built, build, build_any, bare, waive, waive_all)
}
