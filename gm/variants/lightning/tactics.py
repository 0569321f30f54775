"""How the built-in players use lightning."""

from collections.abc import Sequence
from random import Random

from gm.model.orders import FieldOrder, Move, Order, Support
from gm.model.state import State
from gm.variants.lightning.storm import Chain, Charge, Earth, EarthLink, Strike


def with_charges(state: State, power: str, orders: Sequence[Order], random: Random) -> list[Order]:
    """A unit that faces an enemy strikes or earths; one behind it joins the chain."""
    neighbours = state.board.neighbours
    standing = [o for o in orders if isinstance(o, FieldOrder) and not isinstance(o, Move) and o.piece.actual]
    entering = {order.to for order in orders if isinstance(order, Move | Support)}
    enemies = {piece.province for piece in state.pieces if piece.power != power}
    charges: dict[str, Charge] = {}
    for order in standing:
        if near := neighbours[order.piece.province] & enemies:
            targets = sorted(near - entering)
            strikes = targets and random.random() < 0.45
            charges[order.piece.province] = Strike(random.choice(targets)) if strikes else Earth()
    for order in standing:
        province = order.piece.province
        if province not in charges and (ahead := sorted(neighbours[province] & charges.keys())):
            to = random.choice(ahead)
            charges[province] = Chain(to) if isinstance(charges[to], Strike | Chain) else EarthLink(to)
    return [
        order.but(extras=(*order.extras, charges[order.piece.province]))
        if isinstance(order, FieldOrder) and order in standing and order.piece.province in charges
        else order
        for order in orders
    ]
