"""Votes and proposals to end the game."""

from gm.model.phases import Phase
from gm.model.value import Refusal
from gm.service.commands.registry import command
from gm.service.commands.request import Request
from gm.service.games import deadlines, votes
from gm.service.play import endings
from gm.store.games import LIVE
from gm.text.commands import draws

MOST_PROPOSALS = 3  # that one power has open


@command(
    "DRAW [England, France]",
    "vote in secret for a draw; name who shares, if the rules allow",
    "player",
    LIVE,
    is_final=True,
)
def draw(request: Request, text: str | None = None) -> None:
    game, powers = request.game, _named(request, text, "DRAW")
    of_all = votes.proposal_of(game, votes.DRAW)
    proposed = next((votes.named_in(one["draw"]) for one in game.row.proposals if one != of_all), None)
    if proposed and draws.names_nobody(text) and game.house.draws == "named":
        raise Refusal("draw_which", proposed=proposed)
    _vote(request, votes.draw_of(powers))
    proposal = votes.proposal_of(game, request.seat.vote)
    if powers or proposal:
        request.say("draw_voted", powers=powers, until=proposal and Phase.parse(proposal["until"]))
    else:
        request.say("desk_draw", power=None)
    if powers and request.power not in powers:
        request.say("draw_leaves_you_out")


@command("PROPOSE DRAW [England, France]", "ask everyone, unsigned, to vote on it", "player", LIVE, is_final=True)
def propose_draw(request: Request, text: str | None) -> None:
    game, wanted = request.game, votes.draw_of(_named(request, text, "PROPOSE DRAW"))
    _check_alive(request)
    if proposal := votes.proposal_of(game, wanted):
        request.answer.done.append(votes.told("draw_already_proposed", proposal))
        return
    if sum(one["by"] == request.power for one in game.row.proposals) >= MOST_PROPOSALS:
        raise Refusal("draw_enough_proposals", most=MOST_PROPOSALS)
    proposal = votes.propose(game, wanted, request.power)
    game.tell(game.people.readers, votes.told("news_proposal", proposal))
    request.answer.done.append(votes.told("draw_proposed", proposal))


@command("CONCEDE France", "vote in secret to let a power win", "player", LIVE, is_final=True)
def concede(request: Request, power: str) -> None:
    _check_known_alive(request, [power])
    _vote(request, power)
    request.say("desk_concede", power=power)


@command("NODRAW", "take back your vote", "player", LIVE, follows_orders=False)
def nodraw(request: Request) -> None:
    _vote(request, None)
    request.say("desk_nodraw", power=None)


def _named(request: Request, text: str | None, verb: str) -> list[str]:
    """No power, for all survivors."""
    if not text or draws.means_everyone(text):
        return []
    if request.game.house.draws != "named":
        raise Refusal("draw_of_survivors_only", verb=verb)
    powers = draws.sharers(request.game.names, text, deadlines.survivors(request.game))
    if not powers[1:]:
        raise Refusal("draw_needs_two", instead="CONCEDE")
    _check_known_alive(request, powers)
    return powers


def _check_known_alive(request: Request, powers: list[str]) -> None:
    """While the board has secrets, who is out may be one."""
    game = request.game
    if not game.is_discreet and (out := [power for power in powers if not game.state.is_alive(power)]):
        raise Refusal("desk_is_out", power=out[0])


def _check_alive(request: Request) -> None:
    if not request.game.view(request.power).state.is_alive(request.power):
        raise Refusal("desk_eliminated")


def _vote(request: Request, vote: str | None) -> None:
    _check_alive(request)
    game = request.game
    votes.cast(game, request.seat, vote)
    votes.note_return(game, request.power)
    request.changes.defer(endings.count_votes, game)
