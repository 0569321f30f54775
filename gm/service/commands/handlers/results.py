"""The GM ends a game, and anyone in one asks for the standings."""

from gm.model.value import Refusal, remark
from gm.model.view import MASTER
from gm.service.commands.registry import command
from gm.service.commands.request import Request
from gm.service.play import endings
from gm.service.views import standings as views
from gm.store.games import LIVE, UNFINISHED, Outcome
from gm.text.commands import draws


@command("END GAME", "stop the game with no result, and send the last report", "master", UNFINISHED)
def end_game(request: Request) -> None:
    if not request.game.has_started:
        request.game.announce(remark("news_ended", ending="stopped"))
    endings.finish(request.game, "stopped", [])
    request.say("news_ended", ending="stopped")


@command("END GAME DRAW [Italy, Turkey]", "declare a draw, of those powers or of all survivors", "master", LIVE)
def end_game_draw(request: Request, text: str | None) -> None:
    """The house rule on draws binds the players' votes only."""
    game = request.game
    survivors = [power for power in game.powers if game.state.is_alive(power)]
    powers = draws.sharers(game.names, text, survivors) if text and not draws.means_everyone(text) else survivors
    if not powers[1:]:
        raise Refusal("draw_needs_two", instead="END GAME WIN")
    _declare(request, "draw", powers)


@command("END GAME WIN Italy", "declare a winner", "master", LIVE)
def end_game_win(request: Request, power: str) -> None:
    _declare(request, "win", [power])


def _declare(request: Request, ending: Outcome, powers: list[str]) -> None:
    if out := [power for power in powers if not request.game.state.is_alive(power)]:
        raise Refusal("desk_is_out", power=out[0])
    endings.finish(request.game, ending, powers, is_declared=True)
    request.say("news_declared", powers=powers)


@command(
    "STANDINGS",
    "the players' scores over the finished games",
    "member",
    per_mail=1,
    changes=False,
    follows_orders=False,
)
def standings(request: Request) -> None:
    """A player whose games are all over may ask too."""
    caller, totals = request.caller, views.standings(request.work)
    if not (caller.member or caller.is_master or any(one.address == caller.address for one in totals)):
        raise Refusal("desk_stranger")
    request.answer.pages.append(views.in_words(request.work, totals, caller.address, request.reader == MASTER))
