"""The board: each province's rings of borders, and everything that follows from them (rulings G4 and Q11)."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

from gm.model.atlas import CENTRES, IMPASSABLE, RINGS, SEAS, Ring, Rings
from gm.model.coasts import Coast, coasts_of
from gm.model.pieces import Piece
from gm.model.value import Value

Reach = Mapping[str, tuple[str, ...]]
"""The provinces one step away, each with the coasts that the step can end on; "" stands for no named coast."""


class Board(Value, frozen=True, dict=True, gc=True):
    """Stored as its differences from the board of 1901."""

    redrawn: tuple[tuple[str, Rings], ...] = ()
    destroyed: tuple[str, ...] = ()

    @cached_property
    def _survey(self) -> "_Survey":
        return _survey(self.redrawn, self.destroyed)

    @property
    def rings(self) -> Mapping[str, Rings]:
        return self._survey.rings

    @property
    def neighbours(self) -> Mapping[str, frozenset[str]]:
        return self._survey.neighbours

    @property
    def coasts(self) -> Mapping[str, tuple[Coast, ...]]:
        return self._survey.coasts

    @property
    def passable(self) -> frozenset[str]:
        return self._survey.passable

    @property
    def centres(self) -> frozenset[str]:
        return self._survey.centres

    def reach(self, piece: Piece) -> Reach:
        """Where a piece can go without a convoy. Nowhere, for a fleet in a province that has no coast."""
        return self._survey.reach.get((piece.kind, piece.province, piece.coast), {})

    def distances(self, sources: Iterable[str]) -> dict[str, int]:
        """Steps from the nearest source, over land and sea alike, for each province that there is a way to."""
        steps = dict.fromkeys(sources, 0)
        queue = list(steps)
        for province in queue:
            for neighbour in (self.neighbours[province] & self.passable).difference(steps):
                steps[neighbour] = steps[province] + 1
                queue.append(neighbour)
        return steps

    def with_rings(self, rings: Mapping[str, Rings]) -> "Board":
        changed = {**self.rings, **{name: _in_order(name, own) for name, own in rings.items()}}
        return self.but(redrawn=tuple((name, own) for name, own in sorted(changed.items()) if own != RINGS[name]))


def _in_order(province: str, rings: Rings) -> Rings:
    """One way to write the same rings: the longest first, each starting as nearly as it can where it did in 1901."""
    (usual,) = RINGS[province]

    def rank(ring: Ring) -> list[tuple[int, str]]:
        return [(usual.index(name) if name in usual else len(usual), name) for name in ring]

    turned = (min((ring[at:] + ring[:at] for at in range(len(ring))), key=rank) for ring in rings)
    return tuple(sorted(turned, key=lambda ring: (-len(ring), ring)))


class _Survey:
    def __init__(self, redrawn: tuple[tuple[str, Rings], ...], destroyed: tuple[str, ...]) -> None:
        self.rings = RINGS | dict(redrawn)
        self.passable = frozenset(RINGS).difference(IMPASSABLE, destroyed)
        self.centres = CENTRES & self.passable
        self.neighbours = {name: frozenset().union(*rings) for name, rings in self.rings.items()}
        self.coasts = {name: coasts_of(name, rings) for name, rings in self.rings.items()}
        self.reach: dict[tuple[str, str, str], Reach] = {}
        for name in sorted(self.passable):
            around = sorted(self.neighbours[name] & self.passable)
            if name in SEAS:
                self.reach["F", name, ""] = {other: self._shores(other, name) for other in around}
            else:
                self.reach["A", name, ""] = {other: ("",) for other in around if other not in SEAS}
                for coast in self.coasts[name]:
                    self.reach["F", name, coast.name] = self._from_coast(name, coast)

    def _shores(self, province: str, sea: str) -> tuple[str, ...]:
        return ("",) if province in SEAS else tuple(c.name for c in self.coasts[province] if sea in c.seas)

    def _from_coast(self, province: str, coast: Coast) -> Reach:
        """A fleet puts out to sea, or rounds a corner at either end of its coast onto the next land's coast."""
        reach: dict[str, set[str]] = {sea: {""} for sea in coast.seas}
        for before, sea, after in coast.borders:
            for other in self.coasts[before]:
                if any((border.across, border.after) == (sea, province) for border in other.borders):
                    reach.setdefault(before, set()).add(other.name)
            for other in self.coasts[after]:
                if any((border.before, border.across) == (province, sea) for border in other.borders):
                    reach.setdefault(after, set()).add(other.name)
        return {name: tuple(sorted(reach[name])) for name in sorted(reach) if name in self.passable}


_survey = lru_cache(maxsize=64)(_Survey)
