"""The turns that a game has played."""

from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, or_, select

from gm.model.phases import MOVEMENT, Phase
from gm.model.state import Result
from gm.service.games.live_game import LiveGame
from gm.store.games import Turn


def turns(game: LiveGame) -> list[Turn]:
    """Those that no rollback has undone, in order, the present one last."""
    return list(game.work.session.scalars(select(Turn).filter_by(game_id=game.row.id, undone=False).order_by(Turn.id)))


def results(game: LiveGame) -> Iterator[Result]:
    return (turn.result for turn in turns(game) if turn.result)


def judged(game: LiveGame, *where: ColumnElement[bool]) -> list[tuple[int, Phase]]:
    """The id and phase of each adjudication, in order. No result is read."""
    found = select(Turn.id, Turn.phase).where(*_is_judged(game), *where).order_by(Turn.id)
    return [(number, phase) for number, phase in game.work.session.execute(found)]


def in_years(game: LiveGame, *years: int) -> list[tuple[int, Phase]]:
    return judged(game, or_(*(Turn.phase.like(f"_{year:04}_") for year in years)))


def since_the_moves(game: LiveGame) -> list[int]:
    """The last movement phase, and every phase played after it."""
    moves = select(Turn.id).where(*_is_judged(game), Turn.phase.like(f"%{MOVEMENT}")).order_by(Turn.id.desc())
    return [number for number, _ in judged(game, Turn.id >= (game.work.session.scalar(moves.limit(1)) or 0))]


def yearly(game: LiveGame) -> list[int]:
    """The first adjudication, and each year's last up to the Fall retreats, after which its centres were counted."""
    played = judged(game)
    counted = {phase.year: number for number, phase in played if _is_before_the_count(game, phase)}
    return sorted({*(number for number, _ in played[:1]), *counted.values()})


def read(game: LiveGame, numbers: Sequence[int]) -> list[Result]:
    found = select(Turn.result).where(Turn.id.in_(numbers)).order_by(Turn.id)
    return list(filter(None, game.work.session.scalars(found)))


def latest_first(game: LiveGame, before: Phase) -> Iterator[Result]:
    """Each is read only when it is asked for."""
    for number, phase in reversed(judged(game)):
        if phase.position(game.rules.year) < before.position(game.rules.year):
            yield from read(game, [number])


def _is_before_the_count(game: LiveGame, phase: Phase) -> bool:
    return game.rules.year.index(phase.step) <= game.rules.year.index("FR")


def _is_judged(game: LiveGame) -> tuple[ColumnElement[bool], ...]:
    return Turn.game_id == game.row.id, ~Turn.undone, Turn.judged_at.is_not(None)


def last_result(game: LiveGame, kind: str = "") -> Result | None:
    """Of any phase, or of one of that kind."""
    found = select(Turn.result).where(*_is_judged(game), Turn.phase.like(f"%{kind}"))
    return game.work.session.scalar(found.order_by(Turn.id.desc()).limit(1))


def last_playing(game: LiveGame, phase: Phase, undone: bool) -> Turn | None:
    playings = select(Turn).filter_by(game_id=game.row.id, phase=phase, undone=undone)
    return game.work.session.scalar(playings.order_by(Turn.id.desc()).limit(1))


def undone_ahead(game: LiveGame) -> list[Phase]:
    """The later phases that were open before a rollback."""
    year, undone = game.rules.year, select(Turn.phase).filter_by(game_id=game.row.id, undone=True)
    return [one for one in game.work.session.scalars(undone) if one.position(year) > game.turn.phase.position(year)]
