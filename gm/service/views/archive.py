"""A game's back issues, as the public may see them now."""

from dataclasses import replace
from functools import reduce
from itertools import groupby
from pathlib import Path

from sqlalchemy import select

from gm.errors import GmError
from gm.judge.ring_history import changes_in
from gm.model.state import Result
from gm.model.view import PUBLIC
from gm.service.context import Work
from gm.service.games import history, layouts
from gm.service.games.live_game import LiveGame
from gm.service.letters.reports import issue_of
from gm.service.views.standings import standings
from gm.store.games import Game
from gm.store.layouts import Layout, LayoutStep
from gm.zine.archive import GameEntry, write_archive, write_index
from gm.zine.map.history import geometry_after
from gm.zine.map.shapes import Shapes


def archive_all(work: Work, folder: Path) -> tuple[int, list[str]]:
    """The number of games written, and what had to be left out. Practice games have no place in it."""
    entries, faults = [], list[str]()
    started = select(Game).where(Game.turn_id.is_not(None), ~Game.practice).order_by(Game.id.desc())
    for row in work.session.scalars(started).all():
        if not (row.house.listed or row.stage == "over"):
            faults.append(f"{row.name} is not listed, so it is left out until it is over")
            continue
        game = LiveGame(work, row)
        faults += (f"{row.name}: {fault}" for fault in archive(game, folder / row.name, is_one_of_many=True)[1])
        variants = [variant.title for variant in game.rules.variants]
        phase = history.judged(game)[-1][1] if _ended_on_the_board(game) else game.turn.phase
        entries.append(GameEntry(row.name, variants, phase, row.stage == "over", row.victors))
    write_index(work.words, work.config.zine, entries, standings(work), folder)
    return len(entries), faults


def archive(game: LiveGame, folder: Path, is_one_of_many: bool = False) -> tuple[int, list[str]]:
    """The number of issues written, and what had to be left out of them. Who played is never published."""
    if not game.has_started:
        raise GmError(f"the game {game.name} has not started, so it has no back issues")
    printed = _printed(game)
    issues = [
        (replace(issue_of(game, number, is_latest=number == printed[-1][0]), players={}), game.view(PUBLIC, result))
        for number, result, _ in printed
    ]
    shapes = [_shapes(game, steps) if steps else None for _, _, steps in printed]
    return len(issues), write_archive(game.words, game.rules, issues, folder, shapes, is_one_of_many)


def _shapes(game: LiveGame, steps: list[LayoutStep]) -> Shapes | None:
    """A layout that no letter has needed, or that is damaged, is worked out here, and not kept."""

    def stored(length: int) -> bytes | None:
        return game.work.session.scalar(select(Layout.geometry).filter_by(digest=steps[length].digest))

    return geometry_after(steps[0].board, [step.changes for step in steps if step.changes], stored).usable()


def _printed(game: LiveGame) -> list[tuple[int, Result, list[LayoutStep] | None]]:
    """Each issue's number, what it reported, and the history of its map.

    The first reports nothing, nor does one that ends a game by vote.
    """
    printed, every = [], history.turns(game)
    for called_in, turns in groupby(every, key=lambda turn: turn.issue):
        if played := [(turn, turn.result) for turn in turns if turn.result]:
            last, result = played[-1]
            steps = layouts.history_of(game, last, changes_in(game.rules, result))
            printed.append((called_in + 1, reduce(Result.followed_by, (result for _, result in played)), steps))
    start = printed[0][1].before if printed else game.state
    printed.insert(0, (0, Result(start, (), start), layouts.history_of(game, every[0])))
    if not game.is_live and not _ended_on_the_board(game):
        printed.append((game.turn.issue + 1, Result(game.state, (), game.state), layouts.history_of(game, game.turn)))
    return printed


def _ended_on_the_board(game: LiveGame) -> bool:
    """So its last turn was opened but never played."""
    return game.row.ending in ("solo", "last_year")
