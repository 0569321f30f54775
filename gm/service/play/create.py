"""Creates a game and starts it. Whatever is wrong raises GmError before anything changes."""

import re
from collections.abc import Sequence

from gm.errors import GmError
from gm.model.board import Board
from gm.model.boards import no_such_board
from gm.model.value import remark
from gm.service.context import Work
from gm.service.games import boards, deadlines, live_game, turns
from gm.service.games.live_game import LiveGame
from gm.service.letters import notices
from gm.service.play import seats
from gm.service.play.opening import opening
from gm.spelling import close_to
from gm.store.games import Game
from gm.store.house_rules import HouseRules
from gm.variants import names as variant_names
from gm.variants import rules_for, variant_named

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")


def create_game(
    work: Work, name: str, variants: Sequence[str] = (), seed: str = "", board: Board | None = None
) -> LiveGame:
    """With no `board`, one of the `variants` may be the name of one."""
    if not _NAME.fullmatch(name.lower()):
        raise GmError(f"{name!r} cannot be a game's name: use up to 32 letters, digits, - and _")
    if live_game.find(work, name):
        raise GmError(f"there is already a game called {name.lower()}")
    if board is None:
        board, variants = boards.among(work.config, variants)
    row = Game(
        name=name.lower(),
        created_at=work.now(),
        variants=list(rules_for(_variants_named(work, variants), board=board).names),
        options={},
        house=HouseRules(work.config.zine, work.config.timezone),
        seed=seed or work.secret("game").hex()[:32],
    )
    boards.keep(row, board)
    work.session.add(row)
    work.session.flush()
    return live_game.load(work, row)


def _variants_named(work: Work, words: Sequence[str]) -> list[str]:
    """A word that names none may have been meant for a board."""
    names = _whole_titles(words)
    for name in names:
        try:
            rules_for([name])
        except GmError as error:
            known = boards.names(work.config)
            if close_to(name.lower(), variant_names()):
                raise
            if close_to(name.lower(), known):
                raise no_such_board(name, known) from None
            raise GmError(f"{error}; the boards are {', '.join(known)}") from None
    return names


def _whole_titles(words: Sequence[str]) -> list[str]:
    """`Shell Shock` is one variant."""
    names: list[str] = []
    for word in words:
        try:
            names[-1] = variant_named(f"{names[-1]} {word}").name
        except (GmError, IndexError):
            names.append(word)
    return [name for name in names if name.lower() not in ("and", "with", "+", "on", "board")]


def powers_in_play(game: LiveGame) -> list[str]:
    return list(filter(opening(game).is_alive, game.powers))


def seats_left(game: LiveGame) -> int:
    unplaced = sum(not member.power for member in game.people.with_role("player"))
    return sum(power not in game.people.seats for power in powers_in_play(game)) - unplaced


def start_if_full(game: LiveGame) -> None:
    if game.row.stage != "forming" or (left := seats_left(game)) > 0:
        return
    if not game.row.waits_for:
        start(game)
    elif left == 0:
        game.tell(game.people.masters, remark("news_full", game=game.name))


def start(game: LiveGame) -> None:
    first_deadline = game.row.deadline
    seats.draw_powers(game, powers_in_play(game))
    game.row.stage, game.row.deadline, game.row.waits_for = "running", None, None
    turns.open_turn(game, opening(game), issue=0)
    if first_deadline and first_deadline > game.work.now():
        deadlines.set_deadline(game, first_deadline)
    else:
        deadlines.start_phase(game)
    for member in game.people.seats.values():
        member.first_phase = game.turn.phase
    for member in game.people.readers:
        notices.welcome(game, member)
