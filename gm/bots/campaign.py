"""A movement phase: the best venture is chosen, then the best for the units that are left, and so on."""

from collections.abc import Iterator
from typing import NamedTuple

from gm.bots.outlook import Outlook
from gm.judge.routes import routes
from gm.model.atlas import SEAS
from gm.model.orders import Convoy, FieldOrder, Hold, Move, Order, Support
from gm.model.pieces import Piece

LANDING = 0.3  # an army is worth shipping even to a place no better than its own, since it can march on from there


class Venture(NamedTuple):
    """A move, with the convoys and supports that go with it."""

    gain: float
    orders: tuple[FieldOrder, ...]


def campaign(outlook: Outlook) -> list[Order]:
    return _Campaign(outlook).plan()


class _Campaign:
    def __init__(self, outlook: Outlook) -> None:
        self.outlook, self.state, self.board = outlook, outlook.state, outlook.state.board
        self.free = list(outlook.pieces)
        self.orders: list[FieldOrder] = []
        self.moves: dict[str, Move] = {}  # by origin
        self.options = {piece.id: list(self._options(piece)) for piece in self.free}

    def plan(self) -> list[Order]:
        while (best := max(self._ventures(), key=lambda venture: venture.gain, default=None)) and best.gain > 0:
            for order in best.orders:
                self.free.remove(order.piece)
                self.orders.append(order)
                if isinstance(order, Move):
                    self.moves[order.piece.province] = order
        return [*self.orders, *map(self._stand, self.free)]

    def _options(self, piece: Piece) -> Iterator[tuple[Move, tuple[Piece, ...]]]:
        """Each move that the piece would make, with the fleets that must carry it."""
        steps = (Move(piece, to, coast) for to, coasts in self.board.reach(piece).items() for coast in coasts)
        for move, fleets in (*((move, ()) for move in steps), *self._crossings(piece)):
            if not any(variant.balks(self.state, move) for variant in self.outlook.rules.variants):
                yield move, fleets

    def _crossings(self, army: Piece) -> Iterator[tuple[Move, tuple[Piece, ...]]]:
        if army.kind != "A":
            return
        fleets = {fleet.province: fleet for fleet in self.outlook.pieces if fleet.province in SEAS}
        shores = {shore for sea in fleets for shore in self.board.neighbours[sea]} & self.board.passable
        if army.province in shores:
            for shore in sorted(shores - SEAS - {army.province, *self.board.reach(army)}):
                if chain := min(routes(self.board, army.province, shore, fleets.keys()), key=len, default=None):
                    yield Move(army, shore), tuple(fleets[sea] for sea in chain)

    def _ventures(self) -> Iterator[Venture]:
        options = [
            (move, fleets)
            for piece in self.free
            for move, fleets in self.options[piece.id]
            if self._is_open(move) and all(fleet in self.free for fleet in fleets)
        ]
        alone = dict.fromkeys((piece.id for piece in self.free), 0.0)
        for move, fleets in options:
            if not fleets:
                gain = self._prospect(move) * self.outlook.odds(move.to, self.outlook.strength(move.piece))
                alone[move.piece.id] = max(alone[move.piece.id], gain)
        return (self._venture(move, fleets, alone) for move, fleets in options)

    def _is_open(self, move: Move) -> bool:
        """No unit of ours is bound for the same place, and any that is there now is leaving by another road."""
        if any(other.to == move.to for other in self.moves.values()):
            return False
        if not any(piece.power == self.outlook.power for piece in self.state.occupants.get(move.to, ())):
            return True
        return move.to in self.moves and self.moves[move.to].to != move.piece.province

    def _prospect(self, move: Move) -> float:
        return self.outlook.value(move.piece.kind, move.to, move.coast) - self.outlook.value_of(move.piece)

    def _venture(self, move: Move, fleets: tuple[Piece, ...], alone: dict[int, float]) -> Venture:
        """A unit helps when that adds more than it could gain `alone`."""
        outlook, piece = self.outlook, move.piece
        prospect = self._prospect(move) + LANDING * bool(fleets)
        strength = outlook.strength(piece)
        orders: list[FieldOrder] = [move, *(Convoy(fleet, str(piece), piece.province, move.to) for fleet in fleets)]
        cost = sum(alone[fleet.id] for fleet in fleets) / 2
        near = [other for other in self.free if move.to in self.board.reach(other) and other not in (piece, *fleets)]
        for helper in sorted(near, key=lambda helper: alone[helper.id]):
            stronger = strength + outlook.strength(helper)
            added = prospect * (outlook.odds(move.to, stronger) - outlook.odds(move.to, strength))
            if added > alone[helper.id] / 2 + 0.02:
                strength, cost = stronger, cost + alone[helper.id] / 2
                orders.append(Support(helper, str(piece), piece.province, move.to))
        return Venture(prospect * outlook.odds(move.to, strength) - cost, tuple(orders))

    def _stand(self, piece: Piece) -> Order:
        """A unit that is best where it is supports whichever neighbour is the most at risk."""
        outlook, needs = self.outlook, []
        for other in outlook.pieces:
            move = self.moves.get(other.province)
            target = move.to if move else other.province
            if target in self.board.reach(piece):
                rivals = outlook.threat(target) + (1 if move else -1) * (target in self.state.occupants)
                support = Support(piece, str(other), other.province, move.to if move else "")
                needs.append(((rivals + 0.5 * bool(outlook.threat(target))) * outlook.value_of(other), support))
        need, best = max(needs, key=lambda found: found[0], default=(0.0, None))
        return best if best and need > 0 else Hold(piece)
