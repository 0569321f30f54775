"""A game's back issues, as the public may see them now."""

from dataclasses import replace
from functools import reduce
from itertools import groupby
from pathlib import Path

from sqlalchemy import select

from gm.errors import GmError
from gm.model.state import Result
from gm.model.view import PUBLIC
from gm.service.game.table import Table
from gm.service.letters.reports import issue_of
from gm.store.games import Turn
from gm.zine.archive import write_archive


def archive(table: Table, folder: Path) -> tuple[int, list[str]]:
    """The number of issues written, and what had to be left out of them. Who played is never published."""
    if not table.has_started:
        raise GmError(f"the game {table.name} has not started, so it has no back issues")
    printed = _printed(table)
    issues = [
        (replace(issue_of(table, number, is_latest=number == printed[-1][0]), players={}), table.view(PUBLIC, result))
        for number, result in printed
    ]
    return len(issues), write_archive(table.office.words, table.rules, issues, folder)


def _printed(table: Table) -> list[tuple[int, Result]]:
    """Each issue's number, with what it reported. The first reports nothing, nor does one that ends a game by vote."""
    standing = select(Turn.issue, Turn.result).filter_by(game_id=table.game.id, undone=False)
    judged = table.session.execute(standing.where(Turn.judged_at.is_not(None)).order_by(Turn.id))
    printed = []
    for called_in, turns in groupby(judged, key=lambda turn: turn.issue):
        results = [table.read_result(turn.result) for turn in turns]
        printed.append((called_in + 1, reduce(Result.followed_by, results)))
    start = printed[0][1].before if printed else table.state
    printed.insert(0, (0, Result(start, (), start)))
    if not table.is_live and table.game.ending not in ("solo", "last_year"):
        printed.append((table.turn.issue + 1, Result(table.state, (), table.state)))
    return printed
