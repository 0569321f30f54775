"""Turns the names in one power's orders into pieces and coasts of the position."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, NamedTuple

from gm.judge.filing import Filing
from gm.model.orders import Extra, Order
from gm.model.phases import RETREATS
from gm.model.pieces import NEUTRAL, Piece, location
from gm.model.value import Refusal, Remark


def by_name(*phrases: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """Each function is the meaning of the grammar's rule with its name."""
    return {phrase.__name__: phrase for phrase in phrases}


class Place(NamedTuple):
    province: str
    coast: str = ""  # as it was written


class Mention(NamedTuple):
    """A piece as an order names it."""

    place: Place
    kind: str = ""
    actual: bool = True  # False passes over the actual piece
    rank: int = 0  # which of the others, counting from the oldest; 0 is the next that has no order


class Several(list[Order]):
    """Orders of which each stands or falls by itself. In any other list, the rest fall with the first."""


class Resolver:
    def __init__(self, filing: Filing) -> None:
        self.filing = filing
        self.rules, self.state, self.power = filing.rules, filing.state, filing.power
        self.board = self.state.board
        self.notes: list[Remark] = []
        self.corrects = False  # the order being read is marked as a correction
        self.moves: set[tuple[str, str]] = set()  # from and to, of each that the mail has written, filed or not
        self.unread: set[str] = (
            set()
        )  # the provinces whose unit has an order in the mail that could not be read or settled
        self.on_file: Sequence[Order] = ()  # from earlier mails
        self.lone_extras: dict[int, tuple[Extra, ...]] = {}  # by piece: those that were written with no order

    def trial(self) -> "Resolver":
        """One with notes of its own."""
        other = copy(self)
        other.notes = []
        return other

    def note(self, code: str, /, **facts: Any) -> None:
        """Tells the writer of a correction."""
        self.notes.append(Remark(code, facts))

    def own(self, mention: Mention) -> Piece:
        """The writer's piece that is to take the order."""
        province = mention.place.province
        if self.state.phase.kind == RETREATS:
            for group in self.state.dislodged:
                if group.piece.province == province and group.piece.power == self.power:
                    return self._retreating(group.piece, mention)
            raise Refusal("not_dislodged", power=self.power, province=province)
        senior = self.own_senior(province)
        if mention.actual and senior.actual:
            return self._checked(senior, mention)
        others = self._others(self.state.occupants[province], mention)
        free = [piece for piece in others if not self.filing.has(piece.id)]
        if not free and len(others) > 1:
            raise Refusal("which_piece", choices=tuple(others))
        return self._checked((free or others)[0], mention)

    def _retreating(self, leader: Piece, mention: Mention) -> Piece:
        """Pieces dislodged together take one order, and one for another piece does not replace the actual's."""
        if leader.actual and not mention.actual:
            if self.filing.has(leader.id):
                raise Refusal("retreat_as_one", piece=leader)
            self.note("misnamed", piece=leader)
        return self._checked(leader, mention)

    def own_senior(self, province: str) -> Piece:
        there = self.state.occupants.get(province)
        if there and there[0].power == NEUTRAL != self.power:
            raise Refusal("no_unit", power=self.power, province=province, neutral=there[0])
        if not there or there[0].power != self.power:
            raise Refusal("no_unit", power=self.power, province=province)
        return there[0]

    def seen(self, mention: Mention) -> Piece | None:
        """The piece of any power that is meant, if the writer can see one there."""
        there = self.state.occupants.get(mention.place.province)
        if not there:
            return None
        return self._checked(there[0] if mention.actual else self._others(there, mention)[0], mention)

    def _others(self, there: Sequence[Piece], mention: Mention) -> Sequence[Piece]:
        others = [piece for piece in there if not piece.actual]
        others = others[mention.rank - 1 : mention.rank] if mention.rank else others
        if not others:
            raise Refusal("no_such_piece", province=mention.place.province, choices=tuple(there))
        return others

    def _checked(self, piece: Piece, mention: Mention) -> Piece:
        named = mention.place.coast
        if not named and mention.kind == piece.kind:
            return piece
        wrong_coast = (
            named
            and piece.coast
            and not any(
                coast.name == piece.coast and named in (coast.name, *coast.seas)
                for coast in self.board.coasts[piece.province]
            )
        )
        if wrong_coast or (mention.kind and mention.kind != piece.kind):
            self.note("misnamed", piece=piece)
        return piece

    def coast(self, place: Place) -> str:
        """The board's name for a coast. A sole coast has none (ruling Q12)."""
        coasts = self.board.coasts[place.province]
        if not place.coast or len(coasts) < 2:
            return ""
        named = [coast.name for coast in coasts if place.coast in coast.seas]
        if place.coast in self.board.seas and len(named) > 1:
            choices = tuple(location(place.province, name) for name in named)
            raise Refusal("which_coast", province=place.province, coast="", choices=choices)
        return named[0] if named else place.coast

    def landing(self, piece: Piece, place: Place) -> str:
        """The coast that a move ends on: the one named or, failing that, the only one within reach."""
        if piece.kind == "A":
            return ""
        if place.coast and (named := self.coast(place)):
            return named
        coasts = self.board.reach(piece).get(place.province, ())
        return coasts[0] if len(coasts) == 1 else ""
