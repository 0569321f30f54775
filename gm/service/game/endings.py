"""The ways in which a game ends."""

from gm.model.powers import POWERS
from gm.model.state import Result
from gm.service.game.table import Table
from gm.service.letters import reports
from gm.store.games import Outcome

DRAW = "DRAW"
PRACTICE_MISSES = 2  # after which a practice game is taken to be given up


def outcome(table: Table) -> tuple[Outcome, list[str]] | None:
    """How the game has ended by its position, if it has, and who won."""
    state, last_year = table.state, table.house.last_year
    if state.winner:
        return "solo", [state.winner]
    if last_year is not None and state.phase.year > last_year:
        most = max(len(state.centres_of(power)) for power in POWERS)
        return "last_year", [power for power in POWERS if len(state.centres_of(power)) == most]
    if table.game.practice and not any(
        state.is_alive(power) and seat.misses < PRACTICE_MISSES for power, seat in table.seats.items()
    ):
        return "stopped", []
    return None


def count_votes(table: Table) -> None:
    """A draw needs every surviving player's vote; a concession, that of all but its winner."""
    survivors = [power for power in POWERS if table.state.is_alive(power)]
    votes = {power: table.sheet(power).vote for power in survivors if power in table.seats}
    if set(votes.values()) == {DRAW}:
        finish(table, "draw", survivors)
        return
    for winner in survivors:
        if {vote for power, vote in votes.items() if power != winner} == {winner}:
            finish(table, "concession", [winner])
            return


def finish(table: Table, ending: Outcome, victors: list[str], result: Result | None = None) -> None:
    game = table.game
    game.stage, game.ending, game.victors = "over", ending, victors
    game.deadline = game.wake_at = game.paused_at = game.fault = None
    if table.has_started:
        reports.publish(table, table.turn.issue + 1, result)
