"""What each rule of grammars/orders.lark means. Each function takes the `Writer` and the rule's parts."""

from collections.abc import Callable, Sequence
from typing import Any

from gm.judge.duties import open_duties
from gm.judge.legality import check_extras
from gm.judge.winter import allowance
from gm.model.atlas import SEAS
from gm.model.orders import (
    Build,
    Convoy,
    Disband,
    Extra,
    FieldOrder,
    Hold,
    Move,
    Order,
    Remove,
    Retreat,
    Spending,
    Support,
    Waive,
)
from gm.model.phases import ADJUSTMENTS, RETREATS
from gm.model.pieces import Kind, Piece
from gm.model.value import Refusal
from gm.text.writer import Mention, Place, Writer

Deed = Callable[[Mention], Order | Extra]
"""What a piece is told to do. An order that is not the piece's own rides along as one more."""

_ACTIONS = (FieldOrder, Retreat, Disband, Build, Remove)


def spoken(writer: Writer, speaker: str, orders: Order | Sequence[Order]) -> Order | Sequence[Order]:
    if speaker != writer.power:
        raise Refusal("not_your_power", power=speaker)
    return orders


def field(writer: Writer, mention: Mention, deed: Deed, *more: Deed) -> Order | Sequence[Order]:
    first = deed(mention)
    if not more and isinstance(first, Order):
        return first
    meant = [first, *(deed(mention) for deed in more)]
    extras = tuple(one for one in meant if isinstance(one, Extra))
    actions: list[Order] = [one for one in meant if isinstance(one, _ACTIONS)]
    riders = [one for one in meant if isinstance(one, Order) and one not in actions]
    check_extras(writer.own(mention), extras)
    if len(set(actions)) > 1:
        raise Refusal("two_orders", piece=writer.own(mention))
    if extras:
        action = actions[0] if actions else _standing(writer, writer.own(mention))
        actions = [action.but(extras=extras) if isinstance(action, FieldOrder) else action]
    return (*actions[:1], *riders)


def _standing(writer: Writer, piece: Piece) -> Order:
    """An extra by itself joins the support or convoy that this mail gave the piece. Otherwise the piece holds."""
    earlier = writer.filing.get(piece.id)
    return earlier if isinstance(earlier, Support | Convoy) else Hold(piece)


def hold(writer: Writer) -> Deed:
    return lambda mention: Hold(writer.own(mention))


def move(writer: Writer, *parts: Any) -> Deed:
    *seas, to, convoyed = parts
    if seas:
        by_convoy(writer, *seas)

    def deed(mention: Mention) -> Order:
        piece = writer.own(mention)
        if writer.state.phase.kind == RETREATS and not seas:
            return Retreat(piece, to.province, writer.landing(piece, to))
        if seas and piece.kind == "F":
            raise Refusal("one_step")
        return Move(piece, to.province, writer.landing(piece, to), bool(seas or convoyed))

    return deed


def move_by_convoy(writer: Writer, to: Place) -> Deed:
    return move(writer, to, True)


def by_convoy(writer: Writer, *seas: Place) -> bool:
    if any(sea.province not in SEAS for sea in seas):
        raise Refusal("one_step")
    return True


def support(writer: Writer, power: str | None, helped: Mention, to: Place | None) -> Deed:
    def deed(mention: Mention) -> Order:
        piece, (name, other) = writer.own(mention), _other(writer, power, helped)
        if to is None:
            return Support(piece, name, helped.place.province)
        if other and not _might_reach(writer, other, to.province):
            writer.note("cannot_get_there", piece=other, province=to.province)
        coast = writer.coast(to) if to.coast and (other.kind if other else helped.kind) != "A" else ""
        return Support(piece, name, helped.place.province, to.province, coast)

    return deed


def convoy(writer: Writer, power: str | None, carried: Mention, to: Place) -> Deed:
    return lambda mention: Convoy(
        writer.own(mention), _other(writer, power, carried)[0], carried.place.province, to.province
    )


def _other(writer: Writer, power: str | None, mention: Mention) -> tuple[str, Piece | None]:
    """Help goes to whichever piece does what it names, so a name that fits none of those there does not spoil it."""
    try:
        piece, fits = writer.seen(mention), True
    except Refusal:
        piece, fits = writer.seen(Mention(mention.place)), False
    if piece is None:
        return f"{mention.kind} {mention.place.province}".strip(), None
    if not fits or (power and power != piece.power):
        writer.note("misnamed", piece=piece)
    return str(piece), piece


def _might_reach(writer: Writer, piece: Piece, province: str) -> bool:
    board = writer.state.board
    return province in board.reach(piece) or bool(
        piece.kind == "A" and board.coasts[piece.province] and board.coasts[province]
    )


def retreat(writer: Writer, to: Place) -> Deed:
    def deed(mention: Mention) -> Order:
        piece = writer.own(mention)
        return Retreat(piece, to.province, writer.landing(piece, to))

    return deed


def disband(writer: Writer) -> Deed:
    return lambda mention: remove(writer, mention)


def remove(writer: Writer, mention: Mention) -> Order:
    piece = writer.own(mention)
    if writer.state.phase.kind != RETREATS:
        return Remove(piece)
    if piece.actual and not mention.actual:
        raise Refusal("retreat_as_one", piece=piece)
    return Disband(piece)


def hold_first(writer: Writer, mention: Mention) -> Order:
    return Hold(writer.own(mention))


def all_hold(writer: Writer) -> Sequence[Order]:
    duties = open_duties(writer.rules, writer.state, writer.power, writer.filing.orders)
    unordered = [duty.piece for duty in duties if duty.what == "order" and duty.piece]
    return [Hold(piece) for piece in unordered]


def built(writer: Writer) -> Deed:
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


CONSTANTS: dict[str, Callable[..., Any]] = {
    "mention": lambda kind, place: Mention(place, kind),
    "mention_any": Mention,
    "army": lambda: "A",
    "fleet": lambda: "F",
}
"""The rules that mean the same in every position, and so need no `Writer`."""

PHRASES: dict[str, Callable[..., Any]] = {
    phrase.__name__: phrase
    for phrase in (
        *(
            spoken,
            field,
            hold,
            move,
            move_by_convoy,
            by_convoy,
            support,
            convoy,
            retreat,
            disband,
            hold_first,
            all_hold,
        ),
        *(built, build, build_any, bare, remove, waive, waive_all),
    )
}
