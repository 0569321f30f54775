"""Votes to end a game, and the proposals that keep them standing.

A vote is the power conceded to, DRAW for all survivors, or a draw that names who shares: "DRAW:ENGLAND,FRANCE".
"""

from collections.abc import Sequence

from gm.model.phases import MOVEMENT, Phase
from gm.model.value import Remark, remark
from gm.service.games import deadlines, history, orders_on_file
from gm.service.games.live_game import LiveGame
from gm.store.games import Outcome, Proposal

DRAW = "DRAW"
VANISHED_AFTER = 2  # deadlines missed in a row, if the house rule sets no number


def draw_of(powers: Sequence[str]) -> str:
    """With none it is the draw of all survivors."""
    return f"{DRAW}:{','.join(powers)}" if powers else DRAW


def named_in(draw: str) -> list[str]:
    return list(filter(None, draw.partition(":")[2].split(",")))


def proposal_of(game: LiveGame, vote: str | None) -> Proposal | None:
    """The open proposal that the vote is for. It is found from what everyone knows."""
    known = deadlines.survivors(game) if game.row.proposals else []
    sharers = _sharers(game, vote, known)
    return next((one for one in game.row.proposals if sharers and _sharers(game, one["draw"], known) == sharers), None)


def propose(game: LiveGame, draw: str, power: str) -> Proposal:
    """It stays open through the next movement phase, so that everyone has one whole deadline in which to vote."""
    until = game.turn.phase.following(game.rules.year)
    while until.kind != MOVEMENT:
        until = until.following(game.rules.year)
    proposal = Proposal(draw=draw, until=str(until), by=power)
    game.row.proposals = [*game.row.proposals, proposal]
    return proposal


def told(code: str, proposal: Proposal) -> Remark:
    """Never who made it."""
    return remark(code, powers=named_in(proposal["draw"]), until=Phase.parse(proposal["until"]))


def lapse(game: LiveGame) -> None:
    """When a phase opens. A vote lasts as long as its proposal and, without one, for the phase that it was cast in."""
    if game.row.proposals:
        year, known = game.rules.year, deadlines.survivors(game)
        earlier = game.row.proposals
        game.row.proposals = [
            one
            for one in earlier
            if game.turn.phase.position(year) <= Phase.parse(one["until"]).position(year)
            and set(named_in(one["draw"])) <= set(known)
        ]
        for one in earlier:
            if one not in game.row.proposals:
                game.tell(game.people.readers, told("news_proposal_lapsed", one))
    for seat in game.people.seats.values():
        if seat.vote and not proposal_of(game, seat.vote):
            seat.vote = None


def has_vanished(game: LiveGame, power: str) -> bool:
    """Its seat is empty, or its player has missed as many deadlines as would lose it and has not written since."""
    seat = game.people.seats.get(power)
    if seat is None or seat.vote or seat.misses < (game.house.misses or VANISHED_AFTER):
        return seat is None
    telling = (turn for turn in reversed(history.turns(game)) if power in turn.missed or power in turn.sheets)
    return (last := next(telling, None)) is None or power in last.missed


def note_return(game: LiveGame, power: str) -> None:
    """Its player has written, so no draw passes without their vote."""
    if has_vanished(game, power):
        orders_on_file.sheet(game, power)


def outcome(game: LiveGame) -> tuple[Outcome, list[str]] | None:
    """A draw needs the vote of every survivor, but for one that shares in it and has vanished.

    A concession needs that of every seated survivor but its winner.
    """
    if not any(seat.vote for seat in game.people.seats.values()):
        return None
    survivors = [power for power in game.powers if game.state.is_alive(power)]
    votes = {power: seat.vote for power, seat in game.people.seats.items() if power in survivors}
    vanished = {power for power in survivors if has_vanished(game, power)}
    draws = {_sharers(game, votes[power], survivors) for power in votes if power not in vanished}
    if len(draws) == 1 and len(sharers := draws.pop()) >= min(2, len(survivors)) and vanished <= set(sharers):
        return "draw", list(sharers)
    for winner in survivors:
        if {vote for power, vote in votes.items() if power != winner} == {winner}:
            return "concession", [winner]
    return None


def _sharers(game: LiveGame, vote: str | None, survivors: Sequence[str]) -> tuple[str, ...]:
    """None, if it is not a draw that the house rules allow."""
    named = named_in(vote) if vote and game.house.draws == "named" else []
    return tuple(power for power in survivors if vote == DRAW or power in named)
