"""What the rules of grammars/seismic.lark mean."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn, cast

from gm.model.atlas import SEAS
from gm.model.orders import Order
from gm.model.value import Refusal
from gm.text.edits import Edit
from gm.text.writer import Mention, Place, Writer
from gm.variants.seismic.fitting import misfit
from gm.variants.seismic.orders import QUAKES, NoQuake, Pair, Placement, Quake, Site
from gm.variants.seismic.tremors import decree


def site(writer: Writer, place: Place, after: Place | None) -> Site:
    return Site(place.province, after.province if after else "")


def pair(writer: Writer, one: Place, after: Place | None, other: Site) -> Pair:
    return site(writer, one, after), other


def portugal(writer: Writer) -> Place:
    return Place("POR")


def separation(writer: Writer, separate: Pair, connect: Pair) -> Quake:
    return Quake(connect, separate)


def connection_first(writer: Writer, connect: Pair, separate: Pair) -> Quake:
    return Quake(connect, separate)


def half_connection(writer: Writer, connect: Pair) -> Quake:
    """By itself, it is a release."""
    return Quake(connect)


def half_separation(writer: Writer, separate: Pair) -> NoReturn:
    raise misfit(writer.state.board, separate[0].province, separate[1].province)


def joint_quake(writer: Writer, *parts: Any) -> Quake:
    """It counts for its writer alone."""
    *allies, quake = parts
    if writer.power not in allies:
        raise Refusal("not_your_power", power=allies[0])
    return cast(Quake, quake)


def no_quake(writer: Writer) -> Order:
    return NoQuake()


def placement(writer: Writer, fleet: Mention, *parts: Site | Pair | Quake) -> Sequence[Order]:
    """A quake may follow the wishes on the same line. `PLACE Bre/ENG` is a wish for that sea."""
    if writer.state.phase.kind != QUAKES:
        raise Refusal("wrong_phase", phase=writer.state.phase)
    province, coast = fleet.place
    wishes = [Site(coast)] if coast in SEAS else []
    for part in parts:
        wishes += [part] if isinstance(part, Site) else [] if isinstance(part, Quake) else part
    piece = writer.own_senior(province)
    for wish in wishes:
        if wish.province in SEAS - writer.state.board.neighbours[province]:
            writer.note("seismic_distant_sea", sea=wish.province, fleet=piece)
    return Placement(piece, tuple(wishes)), *(part for part in parts if isinstance(part, Quake))


def quake_edit(writer: Writer, quake: Quake) -> Edit:
    return lambda turn: decree(turn, quake)


PHRASES: dict[str, Callable[..., Any]] = {
    phrase.__name__: phrase
    for phrase in (
        *(site, pair, portugal, separation, connection_first, half_connection, half_separation),
        *(joint_quake, no_quake, placement, quake_edit),
    )
}
