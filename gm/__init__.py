"""A gamesmaster for Diplomacy by email. `Game` is the judge as a library; docs/api.md describes it."""

from typing import TYPE_CHECKING

from gm.errors import GmError

if TYPE_CHECKING:
    from gm.api import Game

__all__ = ["Game", "GmError"]


def __getattr__(name: str) -> "type[Game]":
    """The judge is imported on first use, so that `gm --help` need not wait for it."""
    if name != "Game":
        raise AttributeError(f"module 'gm' has no attribute {name!r}")
    from gm.api import Game

    return Game
