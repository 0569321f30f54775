"""Orders. `str` gives the standard notation, which reads back as the same order."""

from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar

from gm.model.phases import ADJUSTMENTS, MOVEMENT, RETREATS
from gm.model.pieces import Kind, Piece, location
from gm.model.value import Value


class Order(Value, frozen=True):
    phases: ClassVar[str] = MOVEMENT  # the kinds of phase in which it can be given
    first_stands: ClassVar[bool] = (
        False  # one mail's orders of this kind are a list of preferences, so the first counts
    )
    irreversible: ClassVar[bool] = False  # it is not filed among words that were not understood
    announced: ClassVar[bool] = False  # it is made public as soon as it is given
    answered_by: ClassVar[str] = ""  # for an announced order, the macro(phase) that tells the others how to answer it
    public: ClassVar[bool] = False  # the report prints it for everyone, even if it names an unseen province

    @property
    def slot(self) -> Hashable:
        """A power has at most one order for each slot. None: any number of such orders can stand together."""
        return None

    @property
    def topic(self) -> Hashable:
        """A mail with an order on this topic withdraws all that earlier mails said about it."""
        return self.slot or type(self)

    @property
    def provinces(self) -> tuple[str, ...]:
        """Where it is given, so that CANCEL finds it. By default that is its `piece`'s province, or its `province`."""
        province = getattr(getattr(self, "piece", self), "province", None)
        return (province,) if province else ()


Orders = Mapping[str, Sequence[Order]]
"""Each power's orders."""


class Extra(Value, frozen=True):
    """Something that a piece does besides its order."""

    rivalry: ClassVar[str] = ""  # extras with the same one exclude each other; it is the code of the refusal
    stands_alone: ClassVar[bool] = False  # if the rest of its order is refused, it is filed with a hold


class PieceOrder(Order, frozen=True):
    piece: Piece

    @property
    def slot(self) -> Hashable:
        return self.piece.id

    @property
    def topic(self) -> Hashable:
        return self.piece.province, self.piece.actual


class FieldOrder(PieceOrder, frozen=True, kw_only=True):
    """A piece's order in a movement phase."""

    extras: tuple[Extra, ...] = ()

    def __str__(self) -> str:
        return " / ".join([f"{self.piece} {self.action}", *map(str, self.extras)])

    @property
    def action(self) -> str:
        raise NotImplementedError


class Hold(FieldOrder, frozen=True):
    @property
    def action(self) -> str:
        return "H"


class Move(FieldOrder, frozen=True):
    to: str
    coast: str = ""
    via_convoy: bool = False

    @property
    def action(self) -> str:
        return f"- {location(self.to, self.coast)}" + (" VIA CONVOY" if self.via_convoy else "")


class Support(FieldOrder, frozen=True):
    """It goes to whichever piece in `origin` does what it names: moves to `to` or, without one, stands."""

    name: str  # the supported piece as it is printed
    origin: str
    to: str = ""
    coast: str = ""

    @property
    def action(self) -> str:
        return f"S {self.name}" + (f" - {location(self.to, self.coast)}" if self.to else "")


class Convoy(FieldOrder, frozen=True):
    name: str
    origin: str
    to: str

    @property
    def action(self) -> str:
        return f"C {self.name} - {self.to}"


class Follow(FieldOrder, frozen=True):
    """The piece goes wherever its leader goes. If the leader cannot set out, it tries `alone`."""

    leader: Piece
    alone: Move | None = None

    @property
    def action(self) -> str:
        return f"WITH {self.leader}"


class Retreat(PieceOrder, frozen=True):
    phases = RETREATS
    first_stands = True
    to: str
    coast: str = ""

    def __str__(self) -> str:
        return f"{self.piece} R {location(self.to, self.coast)}"


class Disband(PieceOrder, frozen=True):
    phases = RETREATS
    first_stands = irreversible = True

    def __str__(self) -> str:
        return f"{self.piece} DISBAND"


class Spending(Order, frozen=True):
    """An order that uses up one of a power's builds."""

    phases = ADJUSTMENTS
    first_stands = True


class Waive(Spending, frozen=True):
    def __str__(self) -> str:
        return "WAIVE"


class Construction(Spending, frozen=True):
    """Makes something in a home centre, which can make one thing each Winter."""

    province: str

    @property
    def slot(self) -> Hashable:
        return "build", self.province


class Build(Construction, frozen=True):
    kind: Kind
    coast: str = ""

    def __str__(self) -> str:
        return f"BUILD {self.kind} {location(self.province, self.coast)}"


class Remove(Order, frozen=True):
    phases = ADJUSTMENTS
    first_stands = irreversible = True
    piece: Piece

    def __str__(self) -> str:
        return f"REMOVE {self.piece}"

    @property
    def slot(self) -> Hashable:
        return "remove", self.piece.family
