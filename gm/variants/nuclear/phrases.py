"""What the orders in grammars/nuclear.lark mean."""

from collections.abc import Callable, Sequence
from typing import Any

from gm.model.orders import Extra, Order
from gm.model.phases import ADJUSTMENTS
from gm.model.value import Refusal
from gm.text.phrases import Deed
from gm.text.writer import Mention, Place, Writer
from gm.variants.nuclear.checks import not_hovering, stock
from gm.variants.nuclear.loads import ALL, Load, carry, laden_move, load
from gm.variants.nuclear.missiles import NUKE, SCUD, Warhead, held, restocked
from gm.variants.nuclear.orders import (
    BuildMissile,
    CallTalks,
    Cargo,
    DisarmVote,
    Fire,
    HoldFire,
    Protect,
    Recall,
    Scrap,
)

MissileDeed = Callable[[Load, str], Sequence[Order]]
"""What the missiles in a province are told to do."""


# With a unit's order


def launch(writer: Writer, named: Load, target: Place) -> Deed:
    """For a piece that can have no missiles, it is dropped as a cargo would be, and the rest of the order is kept."""

    def deed(mention: Mention) -> tuple[Order | Extra, ...]:
        piece = writer.own(mention)
        return tuple(fired_at(writer, target)(named, piece.province)) if piece.actual else (Cargo(named.kinds[0], 1),)

    return deed


def stray(writer: Writer, named: Load) -> Order:
    """As in "A Par - Bur (nuke)", where passing it over as chat would leave the missile behind unremarked."""
    raise Refusal("nuclear_stray", kind=named.kinds[0])


def also(writer: Writer, orders: Sequence[Order]) -> Deed:
    return lambda mention: tuple(orders)


# By themselves


def addressed(writer: Writer, named: Load, place: Place, deed: MissileDeed) -> Sequence[Order]:
    return deed(named, place.province)


def _for_each(writer: Writer, order: Callable[[Warhead, str], Order]) -> MissileDeed:
    def deed(named: Load, province: str) -> Sequence[Order]:
        kind = named.kind(writer, province)
        return [order(kind, province)] * named.out_of(len(held(writer.state, writer.power, kind, province)))

    return deed


def fired_at(writer: Writer, target: Place) -> MissileDeed:
    return _for_each(writer, lambda kind, province: Fire(kind, province, target.province))


def fired_from(writer: Writer, origin: Place) -> MissileDeed:
    return lambda named, target: fire(writer, named, origin, Place(target))


def missile_holds(writer: Writer) -> MissileDeed:
    return _for_each(writer, HoldFire)


def fire(writer: Writer, named: Load, origin: Place, target: Place) -> Sequence[Order]:
    return fired_at(writer, target)(named, origin.province)


def fire_at(writer: Writer, named: Load, target: Place, origin: Place | None) -> Sequence[Order]:
    """Where the missile starts may be left out if there is no doubt."""
    if origin is None:
        kind = named.kind(writer)
        silos = tuple(dict.fromkeys(one.province for one in held(writer.state, writer.power, kind)))
        if len(silos) != 1:
            raise Refusal("nuclear_which_silo", kind=kind, choices=silos, target=target.province)
        origin = Place(silos[0])
    return fire(writer, named, origin, target)


def _only_scuds(named: Load) -> None:
    if SCUD not in named.kinds:
        raise Refusal("nuclear_only_scuds")


def protects(writer: Writer, *wards: Place) -> MissileDeed:
    def deed(named: Load, province: str) -> Sequence[Order]:
        _only_scuds(named)
        several = len(held(writer.state, writer.power, SCUD, province)) > 1  # then a mail's lines add up
        earlier = (one for one in writer.filing.orders if isinstance(one, Protect) and one.province == province)
        named_before = [ward for one in earlier for ward in one.wards] if several else []
        return [Protect(province, tuple(dict.fromkeys([*named_before, *(ward.province for ward in wards)])))]

    return deed


def recalled(writer: Writer, other: Place | None) -> MissileDeed:
    return lambda named, province: recall(writer, named, Place(province), other)


def recall(writer: Writer, named: Load, one: Place, other: Place | None) -> Sequence[Order]:
    """A scud is named by where it hovers, by its base, or by both in either order."""
    _only_scuds(named)
    fired = [Recall(scud.province, scud.over) for scud in held(writer.state, writer.power, SCUD) if scud.over]
    first, second = one.province, other.province if other else None
    fits = [order for order in fired if order.over == first and second in (None, order.province)]
    fits = fits or [order for order in fired if order.province == first and second in (None, order.over)]
    if not fits:
        raise not_hovering(writer.state, writer.power, first)
    wanted = named.out_of(len(fits))
    if wanted < len(fits) and len(set(fits)) > 1:
        raise Refusal("nuclear_which_scud", choices=tuple(dict.fromkeys(fits)))
    return fits[:wanted]


# Winter


def build_missile(writer: Writer, named: Load, place: Place) -> Sequence[Order]:
    if len(named.kinds) > 1:
        raise Refusal("nuclear_which_kind")
    return [BuildMissile(place.province, named.kinds[0])] * named.out_of(1)


def missile_built(writer: Writer) -> MissileDeed:
    return lambda named, province: build_missile(writer, named, Place(province))


def bare_missile(writer: Writer, named: Load, place: Place) -> Sequence[Order]:
    """In Winter a missile's name is enough for a build, and for the rest of a list of disbandments."""
    if writer.state.phase.kind != ADJUSTMENTS:
        raise Refusal("nuclear_no_action", kind=named.kinds[0], province=place.province)
    if any(isinstance(order, Scrap) for order in writer.filing.orders[-1:]):
        return scrap(writer, named, place, None)
    return build_missile(writer, named, place)


def scrapped(writer: Writer) -> MissileDeed:
    return lambda named, province: scrap(writer, named, Place(province), None)


def scrap(writer: Writer, named: Load, place: Place, over: Place | None) -> Sequence[Order]:
    """Unless the order says otherwise, a scud on the ground goes before a fired one."""
    kind = named.kind(writer, place.province)
    there = stock(writer.state, writer.power, kind, place.province)
    if over:
        return [Scrap(there[0].but(over=over.province))] * named.out_of(1)
    taken = [order.missile for order in writer.filing.orders if isinstance(order, Scrap)]
    free = held(restocked(writer.state, taken), writer.power, kind, place.province)
    return [Scrap(missile) for missile in (*free, there[0])[: named.out_of(len(free))]]


def in_favour(writer: Writer, amount: int | None, *places: Place) -> Order:
    return DisarmVote(min(amount or len(places) or 1, ALL), tuple(place.province for place in places))


_CONSTANTS: dict[str, Callable[..., Any]] = {
    "nuke": lambda writer: Load((NUKE,)),
    "scud": lambda writer: Load((SCUD,)),
    "nukes": lambda writer: Load((NUKE,), ALL),
    "scuds": lambda writer: Load((SCUD,), ALL),
    "any_missile": lambda writer: Load((NUKE, SCUD)),
    "any_missiles": lambda writer: Load((NUKE, SCUD), ALL),
    "just_one": lambda writer: 1,
    "all_there_are": lambda writer: ALL,
    "call_talks": lambda writer: CallTalks(),
    "disarm_vote": lambda writer, vote: vote,
    "vote_for": lambda writer: DisarmVote(1),
    "opposed": lambda writer: DisarmVote(0),
}

PHRASES = _CONSTANTS | {
    phrase.__name__: phrase
    for phrase in (
        *(load, carry, laden_move, launch, stray, also, addressed, fired_at, fired_from, missile_holds, fire, fire_at),
        *(protects, recalled, recall, build_missile, missile_built, bare_missile, scrapped, scrap, in_favour),
    )
}
