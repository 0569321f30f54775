"""A position: all that the judge needs to know about a game between two phases."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeVar, cast

from gm.model.board import Board
from gm.model.events import Event
from gm.model.phases import Phase
from gm.model.pieces import Dislodgement, Kind, Piece
from gm.model.value import Value

Slice = TypeVar("Slice", bound=Value)


class State(Value, frozen=True, dict=True, gc=True):
    phase: Phase  # the one that waits for orders
    board: Board
    pieces: tuple[Piece, ...]  # without the dislodged ones
    centres: dict[str, str]  # the owner of each centre that has one
    next_id: int
    dislodged: tuple[Dislodgement, ...] = ()
    winner: str | None = None
    slices: dict[str, Value] = {}  # what the variants keep, by class name
    unseen: tuple[str, ...] = ()  # only in a reader's view: provinces that may hold pieces which are not shown
    owner_known: tuple[str, ...] = ()  # those of them that cannot have changed hands since they were in sight

    @cached_property
    def occupants(self) -> Mapping[str, list[Piece]]:
        """The pieces in each occupied province, by seniority."""
        found: dict[str, list[Piece]] = {}
        for piece in self.pieces:
            found.setdefault(piece.province, []).append(piece)
        if len(found) < len(self.pieces):
            for together in found.values():
                together.sort(key=lambda piece: piece.seniority)
        return found

    @cached_property
    def family_heads(self) -> Mapping[int, Piece]:
        """The piece under which each family is listed: its actual, or else its first piece by province."""
        ranked = sorted(self.all_pieces, key=lambda piece: (not piece.actual, piece.province, piece.id))
        return {piece.family: piece for piece in reversed(ranked)}

    @cached_property
    def unit_counts(self) -> Counter[str]:
        """How many units each power has on the board. A family counts as one."""
        return Counter({piece.family: piece.power for piece in self.pieces}.values())

    @cached_property
    def centre_counts(self) -> Counter[str]:
        return Counter(self.centres.values())

    @property
    def all_pieces(self) -> tuple[Piece, ...]:
        return self.pieces + tuple(piece for group in self.dislodged for piece in group.pieces)

    @property
    def to_win(self) -> int:
        return self.board.to_win

    def pieces_of(self, power: str) -> list[Piece]:
        return [piece for piece in self.pieces if piece.power == power]

    def centres_of(self, power: str) -> list[str]:
        return sorted(centre for centre, owner in self.centres.items() if owner == power)

    def is_alive(self, power: str) -> bool:
        return power in self.centres.values() or any(piece.power == power for piece in self.all_pieces)

    def slice(self, kind: type[Slice]) -> Slice:
        """A variant's own part of the state; its defaults, until one is put in."""
        return cast(Slice, self.slices.get(kind.__name__) or kind())

    def with_slice(self, value: Value) -> "State":
        return self.but(slices={**self.slices, type(value).__name__: value})

    def with_new(self, power: str, kind: Kind, province: str, coast: str = "") -> "State":
        """Adds a unit, a family by itself, as the last of the pieces."""
        piece = Piece(self.next_id, power, kind, province, coast, family=self.next_id)
        return self.but(pieces=(*self.pieces, piece), next_id=self.next_id + 1)

    def with_changed(self, pieces: Iterable[Piece]) -> "State":
        """Puts each piece in the place of the one on the board that has its id."""
        changed = {piece.id: piece for piece in pieces}
        if not changed:
            return self
        standing = [changed.get(piece.id, piece) for piece in self.pieces]
        return self.but(pieces=tuple(standing))

    def closed_to_retreats(self, province: str) -> "State":
        groups = (
            group.but(retreats=tuple(to for to in group.retreats if to.partition("/")[0] != province))
            for group in self.dislodged
        )
        return self.but(dislodged=tuple(groups))

    def without(self, pieces: Iterable[Piece]) -> "State":
        """Takes pieces off the board, dislodged or not."""
        gone = {piece.id for piece in pieces}
        if not gone:
            return self
        standing = [piece for piece in self.pieces if piece.id not in gone]
        groups = [group.but(pieces=tuple(p for p in group.pieces if p.id not in gone)) for group in self.dislodged]
        return self.but(pieces=tuple(standing), dislodged=tuple(group for group in groups if group.pieces))


class Result(Value, frozen=True):
    """One adjudication: a phase, and the empty ones that were passed after it."""

    before: State
    events: tuple[Event, ...]
    state: State

    def followed_by(self, later: "Result") -> "Result":
        return Result(self.before, self.events + later.events, later.state)
