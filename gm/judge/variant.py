"""The hooks through which a variant says all that it changes. Each default is the standard game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gm.model.board import Board
from gm.model.duties import Duty
from gm.model.events import Event
from gm.model.examples import Candidates
from gm.model.marks import Mark
from gm.model.orders import Extra, FieldOrder, Follow, Move, Order
from gm.model.phases import MOVEMENT, Year
from gm.model.pieces import Dislodgement, Piece
from gm.model.ring_changes import RingChanges
from gm.model.state import State
from gm.model.value import Remark
from gm.model.view import View

if TYPE_CHECKING:  # both hold variants, and the hooks need them only as annotations
    from gm.judge.rules import Rules
    from gm.judge.turn import Turn

Setting = bool | str


class Option(NamedTuple):
    """A house rule. The first choice is the default."""

    key: str
    choices: tuple[Setting, ...]


class Variant:
    name: ClassVar[str]
    title: ClassVar[str]
    rank: ClassVar[int] = 100  # variants are asked in the order of their ranks
    options: ClassVar[tuple[Option, ...]] = ()
    defaults: ClassVar[Mapping[str, Setting]] = {}  # other defaults for options that are not its own
    folder: ClassVar[Path | None] = None  # where NAME.lark, NAME.j2 and NAME.md are, for a variant from outside gm

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    # Its syntax

    edits: ClassVar[Mapping[str, str]] = {}  # the GM's overrides that its grammar adds: keyword, and an example
    phase_words: ClassVar[Mapping[str, str]] = {}  # words that head the orders for a phase of its own, with its letter
    form: ClassVar[str] = ""  # the macro that shows how its orders are written, for a line that could not be read
    form_phases: ClassVar[str] = MOVEMENT  # where that is shown even if the line has none of its keywords
    names_impassable: ClassVar[bool] = False  # its orders can name them, so they may be what a misspelling meant

    def phrases(self) -> Mapping[str, Callable[..., Any]]:
        """For each rule in its grammar, a function from the `Resolver` and the rule's parts to what they mean."""
        return {}

    # Its part of the state

    def begin(self, state: State, case: Mapping[str, Any]) -> State:
        """Sets up a game from its keys in a case, which is empty for the usual start."""
        return state

    def describe(self, state: State, events: Sequence[Event]) -> dict[str, Any]:
        """Its keys in the JSON form of a state."""
        return {}

    def recruited(self, turn: Turn, piece: Piece) -> Turn:
        """A unit has been built, or placed by the GM."""
        return turn

    def tidy(self, state: State) -> State:
        """Brings its slice in line with the pieces, after a phase, an override or the making of a view."""
        return state

    # What can be ordered

    def veto(self, state: State, power: str, order: Order, others: Sequence[Order]) -> None:
        """Raises `Refusal` if it forbids the order, given the power's other orders."""

    def veto_extra(self, state: State, order: FieldOrder, extra: Extra, others: Sequence[Order]) -> None:
        """Raises `Refusal` if the extra is to be dropped and the rest of the order kept."""

    def warnings(self, state: State, power: str, orders: Sequence[Order]) -> Iterable[Remark]:
        """Legal orders that are probably mistakes."""
        return ()

    def duties(self, state: State, power: str, orders: Sequence[Order]) -> Iterable[Duty]:
        """What else the power can still order. A phase in which anyone has a duty is not skipped."""
        return ()

    def choices(self, state: State, power: str, province: str) -> Iterable[Order]:
        """Its own orders for what is in the province, for MOVES. Those that are not legal are left out afterwards."""
        return ()

    def suggest(self, state: State, power: str, orders: Sequence[Order], random: Random) -> Sequence[Order]:
        """A built-in player's orders, changed and added to so that they use the variant."""
        return orders

    def examples(self, state: State, power: str) -> Iterable[Candidates]:
        """Its orders for a report to show as examples. The state's phase may be one that has not opened yet."""
        return ()

    # Movement

    def balks(self, state: State, move: Move) -> Remark | None:
        """Why the piece will hold instead of making a legal move."""
        return None

    def followers(self, state: State, orders: Mapping[int, FieldOrder]) -> Iterable[Follow]:
        """The pieces that travel with another, given each ordered piece's order by its id."""
        return ()

    def strength(self, state: State, piece: Piece, so_far: int) -> int:
        return so_far

    def impetus(self, turn: Turn) -> Mapping[str, int]:
        """Strength added to any piece that moves out of a province."""
        return {}

    def cuts_support(self, attacker: Piece) -> bool:
        return True

    def may_convoy(self, fleet: Piece, army: Piece) -> bool:
        return True

    # The year

    def year(self, year: Year) -> Year:
        return year

    def upkeep(self, state: State, power: str) -> int:
        """Centres that the power needs for things other than its units."""
        return 0

    def opening(self, turn: Turn) -> Turn:
        """`turn.state.phase` has just come up, and is not yet open for orders."""
        return turn

    def after_movement(self, turn: Turn) -> Turn:
        """The pieces have moved; retreats have not been worked out."""
        return turn

    def closing(self, turn: Turn) -> Turn:
        """The judge has finished a phase, skipped or not. This is also where a variant plays a phase of its own."""
        return turn

    # The map

    def marks(self, view: View) -> Iterable[Mark]:
        """What the reader's map shows of it."""
        return ()

    reshapes_map: ClassVar[bool] = False  # whether the provinces are redrawn by its `ring_changes`

    def ring_changes(self, before: Board, events: Sequence[Event]) -> Iterable[RingChanges]:
        """What these events did to the rings, in order."""
        return ()

    # Secrets

    def discreet(self, state: State) -> bool:
        """Whether skipping a phase, or naming a late power, could give away a secret."""
        return False

    def reprieves(self, state: State, group: Dislodgement) -> bool:
        """Whether pieces with no retreat stay until the retreats, because it is a secret that they have none.

        `state` is the position before the moves.
        """
        return False

    def conceal(self, view: View, present: State) -> View:
        """Takes out what `view.reader` may not know when the game has reached `present`."""
        return view
