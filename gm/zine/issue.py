"""All that a report needs besides the reader's view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from gm.model.orders import Order
from gm.model.phases import Phase
from gm.model.value import Remark
from gm.zine.centre_history import Year
from gm.zine.hindsight import Hindsight


@dataclass(frozen=True)
class Press:
    text: str
    dateline: str = ""
    power: str | None = None  # None: it is printed unsigned


@dataclass(frozen=True)
class Ending:
    """A game that ended without a winner on the board: drawn between several powers, conceded to one, or stopped."""

    powers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Issue:
    """Whatever is left out is not printed."""

    game: str = ""
    number: int | None = None
    zine: str = ""  # its name; the templates have one
    deadline: datetime | None = None  # the next one, in the zone that it is to be printed in
    editorial: str = ""
    press: tuple[Press, ...] = ()
    notices: tuple[Remark | str, ...] = ()  # from the GM: a new player, a rollback, a vote
    on_file: tuple[Order, ...] = ()  # the reader's orders for the next phase, sent ahead
    riders: tuple[Phase, ...] = ()  # in a two-season game, the phases whose orders are due with the next ones
    ending: Ending | None = None
    players: Mapping[str, str] = field(default_factory=dict)  # who plays each power, if that may be told
    years: Sequence[Year] = ()  # the whole game's centre chart, in the last issue
    hindsight: Sequence[Hindsight] = ()  # what the reader was not told of provinces that have come back into sight
    seed_hash: str = ""  # in the first issue
    seed: str = ""  # in the last
    has_map: bool = True
    is_archived: bool = False  # so its reader cannot answer it
    overlaid: bool = False  # its map keeps the printed shapes though borders have moved, so they are listed
    scoring: str = ""  # the system's name
    scores: Mapping[str, float] = field(default_factory=dict)  # by power, in the last issue
    standby_for: str | None = None  # the power that the reader is called to order for, in case its player does not
