"""What waits for a report when a phase is reopened. Press may tell of orders that are still secret."""

from collections.abc import Sequence

from sqlalchemy import select

from gm.model.value import Remark
from gm.service.games.live_game import LiveGame
from gm.store.games import Article, Member


def articles(game: LiveGame) -> list[Article]:
    waiting = select(Article).filter_by(game_id=game.row.id).where(Article.issue > game.turn.issue)
    return list(game.work.session.scalars(waiting))


def is_by(article: Article, seat: Member) -> bool:
    return article.power == seat.power and article.member_id in (None, seat.id)


def tell_writers(game: LiveGame, waiting: Sequence[Article], news: Remark) -> None:
    game.tell([seat for seat in game.people.seats.values() if any(is_by(one, seat) for one in waiting)], news)


def hold_back(game: LiveGame) -> list[Article]:
    """The players' press, until the present phase is open again."""
    held = [one for one in articles(game) if one.column == "zine" and game.is_live]
    for article in held:
        article.issue, article.waits_for = None, game.turn.phase
    return held


def release(game: LiveGame, issue: int) -> None:
    """When a phase has opened, whose report will be that issue."""
    held, year = select(Article).filter_by(game_id=game.row.id, issue=None, column="zine"), game.rules.year
    for article in game.work.session.scalars(held):
        if article.waits_for and article.waits_for.position(year) <= game.turn.phase.position(year):
            article.issue, article.waits_for = issue, None
