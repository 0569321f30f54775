"""Votes to end a game, and the proposals that keep them standing.

A vote is the power conceded to, DRAW for all survivors, or a draw that names who shares: "DRAW:ENGLAND,FRANCE".
"""

from collections.abc import Sequence
from itertools import product

from gm.model.phases import Phase
from gm.model.value import Remark, remark
from gm.service.games import deadlines, history, orders_on_file
from gm.service.games.live_game import LiveGame
from gm.store.games import Lapsed, Member, Outcome, Proposal, Turn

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


def cast(game: LiveGame, seat: Member, vote: str | None) -> None:
    """It replaces one that has lapsed too, so a correction brings back only a player's last word."""
    seat.vote, own = vote, str(seat.id)
    game.row.lapsed = [
        {**one, "votes": {voter: old for voter, old in one["votes"].items() if voter != own}} for one in game.row.lapsed
    ]


def propose(game: LiveGame, draw: str, power: str) -> Proposal:
    """It stays open through the next movement phase, so that everyone has one whole deadline in which to vote."""
    proposal = Proposal(draw=draw, until=str(game.turn.phase.next_moves(game.rules.year)), by=power)
    game.row.proposals = [*game.row.proposals, proposal]
    return proposal


def told(code: str, proposal: Proposal) -> Remark:
    """Never who made it."""
    return remark(code, powers=named_in(proposal["draw"]), until=Phase.parse(proposal["until"]))


def lapse(game: LiveGame, judged: Phase | None) -> None:
    """When a phase opens. A vote lasts as long as its proposal and, without one, for the phase that it was cast in.

    `judged` is the phase before it, unless this one is the first or is reopened.
    """
    ended = [one for one in game.row.proposals if not _is_open(game, one)]
    for one in ended:
        game.row.proposals = [other for other in game.row.proposals if other != one]
        game.tell(game.people.readers, told("news_proposal_lapsed", one))
    cast_by: dict[str, str] = {}
    for seat in game.people.seats.values():
        if seat.vote and not proposal_of(game, seat.vote):
            cast_by[str(seat.id)], seat.vote = seat.vote, None
    if judged and (ended or cast_by):
        game.row.lapsed = [*game.row.lapsed, Lapsed(after=str(judged), proposals=ended, votes=cast_by)]


def restore(game: LiveGame, earlier: Turn, with_votes: bool = True) -> list[Proposal]:
    """After a correction: what lapsed in the phases undone is back, if it belongs to this one. Gives the proposals.

    `earlier` is the turn that was open before it. Nobody who wrote in that one has vanished.
    """
    for power in earlier.sheets:
        note_return(game, power)
    phase, year, back = game.turn.phase, game.rules.year, list[Proposal]()
    undone = [one for one in game.row.lapsed if Phase.parse(one["after"]).position(year) >= phase.position(year)]
    game.row.lapsed = [one for one in game.row.lapsed if one not in undone]
    for one in (proposal for lapsed in undone for proposal in lapsed["proposals"]):
        is_later = Phase.parse(one["until"]).position(year) > phase.next_moves(year).position(year)
        if _is_open(game, one) and not is_later and not proposal_of(game, one["draw"]):
            game.row.proposals = [*game.row.proposals, one]
            back.append(one)
    for lapsed, seat in product(undone if with_votes else (), game.people.seats.values()):
        vote = lapsed["votes"].get(str(seat.id))
        if vote and (lapsed["after"] == str(phase) or proposal_of(game, vote)):
            seat.vote = vote
            game.tell([seat], remark("news_vote_back"))
    return back


def _is_open(game: LiveGame, proposal: Proposal) -> bool:
    year, until = game.rules.year, Phase.parse(proposal["until"])
    is_in_time = game.turn.phase.position(year) <= until.position(year)
    return is_in_time and set(named_in(proposal["draw"])) <= set(deadlines.survivors(game))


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


def voters(game: LiveGame) -> dict[str, Member | None]:
    """Each survivor's player."""
    return {power: game.people.seats.get(power) for power in game.powers if game.state.is_alive(power)}


def outcome_of_proposal(game: LiveGame) -> tuple[Outcome, list[str]] | None:
    return outcome(game) if any(proposal_of(game, seat.vote) for seat in game.people.seats.values()) else None


def outcome(game: LiveGame) -> tuple[Outcome, list[str]] | None:
    """A draw needs the vote of every survivor, but for one that shares in it and has vanished.

    A concession needs that of every seated survivor but its winner.
    """
    if not any(seat.vote for seat in game.people.seats.values()):
        return None
    survivors = list(seats := voters(game))
    votes = {power: seat.vote for power, seat in seats.items() if seat}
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
