"""What the rules of grammars/orders.lark mean. Each function takes the `Resolver` and the rule's parts."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from gm.judge.duties import open_duties
from gm.judge.legality import check_extras
from gm.model.orders import Build, Convoy, Disband, Extra, FieldOrder, Hold, Move, Order, Remove, Retreat, Support
from gm.model.phases import RETREATS
from gm.model.pieces import Piece
from gm.model.value import Refusal
from gm.text.adjustments import ADJUSTING
from gm.text.resolver import Mention, Place, Resolver, Several, by_name
from gm.text.retreats import RETREATING
from gm.text.withdrawals import WITHDRAWING

Deed = Callable[[Mention], Order | Extra | tuple[Order | Extra, ...]]
"""What a piece is told to do. An order that is not the piece's own is filed as a separate one."""

Helped = tuple[str | None, Mention]
"""A piece that is supported or convoyed, with its power if that is named."""

Aid = tuple[str | None, Mention]
"""A helper, after "support" or "convoy" if it is the first of a list."""

_ACTIONS = (FieldOrder, Retreat, Disband, Build, Remove)


def spoken(resolver: Resolver, speaker: str, orders: Order | Sequence[Order]) -> Order | Sequence[Order]:
    if speaker != resolver.power:
        raise Refusal("not_your_power", power=speaker)
    return orders


def field(resolver: Resolver, mention: Mention, deed: Deed, *more: Deed) -> Order | Sequence[Order]:
    first = deed(mention)
    if not more and isinstance(first, Order) and not resolver.lone_extras:
        return first
    done = (first, *(deed(mention) for deed in more))
    meant = [one for part in done for one in (part if isinstance(part, tuple) else (part,))]
    extras = tuple(one for one in meant if isinstance(one, Extra))
    actions: list[Order] = [one for one in meant if isinstance(one, _ACTIONS)]
    separate = [one for one in meant if isinstance(one, Order) and one not in actions]
    check_extras(resolver.own(mention), extras)
    if any(isinstance(action, Support | Convoy) for action in actions):
        actions = [action for action in actions if not isinstance(action, Hold)]  # "holds and supports"
    if len(set(actions)) > 1:
        holds = any(isinstance(action, Hold) for action in actions)
        raise Refusal("two_orders", piece=resolver.own(mention), holds=holds)
    if extras or (actions and isinstance(actions[0], FieldOrder)):
        actions = [_with_extras(resolver, resolver.own(mention), actions[0] if actions else None, extras)]
    return (*actions[:1], *separate)


def _with_extras(resolver: Resolver, piece: Piece, action: Order | None, extras: tuple[Extra, ...]) -> Order:
    """In one mail, an order and an extra by itself merge, whichever comes first. With no order the piece holds."""
    earlier = resolver.filing.get(piece.id)
    had = earlier.extras if isinstance(earlier, FieldOrder) else ()
    if action is None:
        resolver.lone_extras[piece.id] = (*resolver.lone_extras.get(piece.id, ()), *extras)
        action = earlier if isinstance(earlier, FieldOrder) else Hold(piece)
    else:
        had = () if resolver.corrects else tuple(one for one in had if one in resolver.lone_extras.get(piece.id, ()))
    rivalries = {extra.rivalry for extra in extras} - {""}
    had = tuple(one for one in had if one.rivalry not in rivalries and one not in extras)
    return action.but(extras=had + extras) if isinstance(action, FieldOrder) else action


def hold(resolver: Resolver) -> Deed:
    return lambda mention: Hold(resolver.own(mention))


def move(resolver: Resolver, *parts: Any) -> Deed:
    *seas, to, convoyed = parts
    if seas:
        by_convoy(resolver, *seas)

    def deed(mention: Mention) -> Order:
        piece = resolver.own(mention)
        if resolver.state.phase.kind == RETREATS and not seas:
            return Retreat(piece, to.province, resolver.landing(piece, to))
        if seas and piece.kind == "F":
            raise Refusal("one_step")
        return Move(piece, to.province, resolver.landing(piece, to), bool(seas or convoyed))

    return deed


def move_by_convoy(resolver: Resolver, to: Place) -> Deed:
    return move(resolver, to, True)


def by_convoy(resolver: Resolver, *seas: Place) -> bool:
    if any(sea.province not in resolver.board.convoy_waters for sea in seas):
        raise Refusal("one_step")
    return True


def support(resolver: Resolver, whom: Helped, *parts: Any) -> Deed:
    """The parts are its destination, if it has one, and before that any power that is named after the piece."""
    power, helped = whom
    power, to = parts[0] if parts[1:] else power, parts[-1] if parts else None

    def deed(mention: Mention) -> Order:
        piece, (name, other) = resolver.own(mention), _other(resolver, power, helped)
        if to is None:
            is_attacked = (
                other and other.power != resolver.power and any(other.province == end for _, end in resolver.moves)
            )
            if other and is_attacked and not helped.kind:
                resolver.note("helps_the_defender", piece=other, province=other.province)
            return Support(piece, name, helped.place.province)
        if other and not _might_reach(resolver, other, to.province):
            resolver.note("cannot_get_there", piece=other, province=to.province)
        coast = resolver.coast(to) if to.coast and (other.kind if other else helped.kind) != "A" else ""
        return Support(piece, name, helped.place.province, to.province, coast)

    return deed


def support_into(resolver: Resolver, to: Place, whom: Helped) -> Deed:
    return support(resolver, whom, to)


def convoy(resolver: Resolver, whom: Helped, to: Place) -> Deed:
    power, carried = whom
    return lambda mention: Convoy(
        resolver.own(mention), _other(resolver, power, carried)[0], carried.place.province, to.province
    )


def convoy_into(resolver: Resolver, to: Place, whom: Helped) -> Deed:
    return convoy(resolver, whom, to)


def _other(resolver: Resolver, power: str | None, mention: Mention) -> tuple[str, Piece | None]:
    """A support or convoy applies to whichever piece does what it names, so a wrong name is only noted."""
    try:
        piece, fits = resolver.seen(mention), True
    except Refusal:
        piece, fits = resolver.seen(Mention(mention.place)), False
    if piece is None:
        return f"{mention.kind} {mention.place.province}".strip(), None
    if not fits or (power and power != piece.power):
        resolver.note("misnamed", piece=piece)
    return str(piece), piece


def _might_reach(resolver: Resolver, piece: Piece, province: str) -> bool:
    board = resolver.board
    return province in board.reach(piece) or bool(
        piece.kind == "A" and board.coasts[piece.province] and board.coasts[province]
    )


def move_first(resolver: Resolver, mention: Mention, to: Place) -> Order | Sequence[Order]:
    return field(resolver, mention, move(resolver, to, None))


def move_backwards(resolver: Resolver, to: Place, mention: Mention) -> Order | Sequence[Order]:
    return move_first(resolver, mention, to)


# Several units in one order


def _each(resolver: Resolver, jobs: Iterable[tuple[Mention, Deed]]) -> list[Order]:
    """A unit that cannot take its part is left out, with a note."""
    orders: list[Order] = []
    for mention, deed in jobs:
        try:
            meant = field(resolver, mention, deed)
        except Refusal as refusal:
            resolver.notes.append(refusal.remark)
        else:
            orders += [meant] if isinstance(meant, Order) else meant
    return orders


def shared(resolver: Resolver, *parts: Any) -> Sequence[Order]:
    *named, deed = parts
    if orders := _each(resolver, ((mention, deed) for mention in named)):
        return Several(orders)
    raise Refusal(resolver.notes[0].code, **resolver.notes[0].facts)


def hold_first(resolver: Resolver, *named: Mention) -> Sequence[Order]:
    return shared(resolver, *named, hold(resolver))


def mutual_support(resolver: Resolver, one: Mention, other: Mention) -> Sequence[Order]:
    resolver.own(one)
    return Several(_each(resolver, ((one, support(resolver, (None, other))), (other, support(resolver, (None, one))))))


def helper_last(resolver: Resolver, deed: Deed, mention: Mention) -> Order | Sequence[Order]:
    return field(resolver, mention, deed)


def aided_move(resolver: Resolver, mention: Mention, to: Place, by_sea: bool | None, *aids: Aid) -> Sequence[Order]:
    by_sea = by_sea or any(aid[0] == "convoy" for aid in aids)
    return _aided(resolver, mention, move(resolver, to, by_sea), aids, to)


def aided_hold(resolver: Resolver, mention: Mention, *aids: Aid) -> Sequence[Order]:
    return _aided(resolver, mention, hold(resolver), aids)


def _aided(resolver: Resolver, mention: Mention, deed: Deed, aids: Sequence[Aid], *to: Place) -> Sequence[Order]:
    """A helper of another power's is only news."""
    jobs, verb = [], ""
    for how, helper in aids:
        verb = how if how in ("support", "convoy") else verb
        seen = resolver.seen(helper)
        if seen is None or seen.power == resolver.power:
            jobs.append((helper, (convoy if verb == "convoy" and to else support)(resolver, (None, mention), *to)))
    main = field(resolver, mention, deed)
    return [*([main] if isinstance(main, Order) else main), *_each(resolver, jobs)]


def late_all_hold(resolver: Resolver) -> Sequence[Order]:
    """As a correction it overrides the mail's other orders. Otherwise it is for the units that have none."""
    return _unordered_hold(resolver, () if resolver.corrects else resolver.filing.orders)


def late_others_hold(resolver: Resolver) -> Sequence[Order]:
    return _unordered_hold(resolver, resolver.filing.orders)


def _unordered_hold(resolver: Resolver, orders: Sequence[Order]) -> Sequence[Order]:
    duties = open_duties(resolver.rules, resolver.state, resolver.power, orders)
    return [Hold(duty.piece) for duty in duties if duty.what == "order" and duty.piece]


CONSTANTS: dict[str, Callable[..., Any]] = {
    "mention": lambda kind, place: Mention(place, kind),
    "mention_any": Mention,
    "army": lambda: "A",
    "fleet": lambda: "F",
    "by_land": lambda: False,
    "nowhere": lambda: None,
}
"""The rules that mean the same in every position, and so need no `Resolver`."""

PHRASES: dict[str, Callable[..., Any]] = {
    **ADJUSTING,
    **RETREATING,
    **WITHDRAWING,
    **by_name(spoken, field, hold, move, move_by_convoy, by_convoy, move_first, move_backwards),
    **by_name(support, support_into, convoy, convoy_into, shared, hold_first, mutual_support, helper_last),
    **by_name(aided_move, aided_hold, late_all_hold, late_others_hold),
    "helped": lambda resolver, power, mention: (power, mention),
    "open_support": support,
    "support_hold": support,
    "supporter": lambda resolver, whom: ("support", whom[1]),
    "convoyer": lambda resolver, whom: ("convoy", whom[1]),
}
