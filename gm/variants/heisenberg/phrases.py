"""What the rules of grammars/heisenberg.lark mean."""

from collections.abc import Callable
from typing import Any

from gm.judge.legality import check_footing
from gm.judge.turn import Turn
from gm.model.orders import Order
from gm.model.value import Refusal, remark
from gm.text.edits import Edit, piece_meant
from gm.text.writer import Mention, Place, Writer
from gm.variants.heisenberg.becoming import Promote, Swap, promoting, swapping
from gm.variants.heisenberg.families import actuals, branching, can_branch


def potential(writer: Writer, kind: str, rank: int | None, place: Place) -> Mention:
    return Mention(place, kind, actual=False, rank=rank or 0)


def potential_kind(writer: Writer, kind: str | None) -> str:
    return kind or ""


def swap(writer: Writer, one: Mention, other: Mention) -> Order:
    """Either piece may be named first."""
    first, second = sorted(
        (writer.own_senior(named.place.province) for named in (one, other)), key=lambda p: p.seniority
    )
    if first.family != second.family or not first.actual or second.actual:
        raise Refusal("heisenberg_not_a_pair", one=first.province, other=second.province)
    return Swap(first.family, second.province, first.province)


def promote(writer: Writer, named: Place | Mention) -> Order:
    province = (named.place if isinstance(named, Mention) else named).province
    return Promote(writer.own_senior(province).family, province)


def promote_unit(writer: Writer, kind: str, place: Place) -> Order:
    return promote(writer, place)


def branch_edit(writer: Writer, named: Mention, place: Place) -> Edit:
    def edit(turn: Turn) -> Turn:
        kin = piece_meant(writer, named)
        there = turn.state.occupants.get(place.province)
        if not can_branch(kin.but(actual=True)):
            raise Refusal("heisenberg_no_family", piece=kin)
        if there and there[0].family != kin.family:
            raise Refusal("occupied", province=place.province)
        coast = there[0].coast if there else writer.coast(place) if kin.kind == "F" else ""
        check_footing(turn.state, kin.kind, place.province, coast)
        turn = turn.then(turn.state.closed_to_retreats(place.province))
        return branching(turn, [kin.at(place.province, coast)], remark("by_the_gm"))

    return edit


def promote_edit(writer: Writer, named: Mention) -> Edit:
    def edit(turn: Turn) -> Turn:
        piece = piece_meant(writer, named._replace(actual=False))
        actual = actuals(turn.state).get(piece.family)
        if any(one and one not in turn.state.pieces for one in (piece, actual)):
            raise Refusal("heisenberg_in_retreat")
        return swapping(turn, actual, piece) if actual else promoting(turn, piece)

    return edit


PHRASES: dict[str, Callable[..., Any]] = {
    phrase.__name__: phrase
    for phrase in (potential, potential_kind, swap, promote, promote_unit, branch_edit, promote_edit)
}
