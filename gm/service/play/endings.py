"""The ways in which a game ends."""

from gm.model.state import Result
from gm.service.games import scoring, votes
from gm.service.games.live_game import LiveGame
from gm.service.letters import reports
from gm.store.games import Outcome

PRACTICE_MISSES = 2  # after which a practice game is taken to be given up


def outcome(game: LiveGame) -> tuple[Outcome, list[str]] | None:
    """How the game has ended by its position, if it has, and who won."""
    state, last_year = game.state, game.house.last_year
    if state.winner:
        return "solo", [state.winner]
    # The centres are counted before Winter, whose builds would never be used.
    if last_year is not None and state.phase.year + (state.phase.season == "W") > last_year:
        most = max(len(state.centres_of(power)) for power in game.powers)
        return "last_year", [power for power in game.powers if len(state.centres_of(power)) == most]
    if game.row.practice and not any(
        state.is_alive(power) and seat.misses < PRACTICE_MISSES for power, seat in game.people.seats.items()
    ):
        return "stopped", []
    return None


def count_votes(game: LiveGame) -> None:
    if game.is_live and (agreed := votes.outcome(game)):
        finish(game, *agreed)


def finish(
    game: LiveGame,
    ending: Outcome,
    victors: list[str],
    result: Result | None = None,
    is_declared: bool = False,
    is_corrected: bool = False,
) -> None:
    row = game.row
    row.stage, row.ending, row.victors, row.is_declared, row.proposals = "over", ending, victors, is_declared, []
    row.deadline = row.paused_at = row.fault = None
    if game.has_started:
        for member, record in scoring.records(game).items():
            member.score, member.deadlines, member.deadlines_met = record
        reports.publish(game, game.turn.issue + 1, result, is_corrected)
