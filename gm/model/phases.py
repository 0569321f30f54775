"""Phases, and the year as a list of them."""

import re

from gm.errors import GmError
from gm.model.value import Value

MOVEMENT, RETREATS, ADJUSTMENTS = "M", "R", "A"

Year = tuple[str, ...]
"""Each phase of a year in turn, as its season's letter and its kind's."""

STANDARD_YEAR: Year = ("SM", "SR", "FM", "FR", "WA")


class Phase(Value, frozen=True):
    season: str
    year: int
    kind: str

    def __str__(self) -> str:
        return f"{self.season}{self.year:04}{self.kind}"

    @classmethod
    def parse(cls, text: str) -> "Phase":
        found = re.fullmatch(r"([SFW])([0-9]{4})([A-Z])", text.strip().upper())
        if not found:
            raise GmError(f"{text!r} is not a phase; phases are written like S1901M, F1901R and W1901A")
        return cls(found[1], int(found[2]), found[3])

    @property
    def step(self) -> str:
        return self.season + self.kind

    def position(self, year: Year) -> tuple[int, int]:
        """Sorts phases in the order of play."""
        if self.step not in year:
            phases = ", ".join(f"{season}{self.year:04}{kind}" for season, kind in map(tuple, year))
            raise GmError(f"this game has no phase {self}; its year is {phases}")
        return self.year, year.index(self.step)

    def following(self, year: Year) -> "Phase":
        later, index = divmod(year.index(self.step) + 1, len(year))
        return Phase(year[index][0], self.year + later, year[index][1])

    def next_moves(self, year: Year) -> "Phase":
        following = self.following(year)
        return following if following.kind == MOVEMENT else following.next_moves(year)

    def until_moves(self, year: Year) -> tuple["Phase", ...]:
        """The phases between this one and the next moves."""
        following = self.following(year)
        return () if following.kind == MOVEMENT else (following, *following.until_moves(year))
