"""What waits for a report when a phase is reopened. Press may tell of orders that are still secret."""

from collections.abc import Sequence

from sqlalchemy import select

from gm.model.value import Remark
from gm.service.games.live_game import LiveGame
from gm.store.games import Article


def articles(game: LiveGame) -> list[Article]:
    waiting = select(Article).filter_by(game_id=game.row.id).where(Article.issue > game.turn.issue)
    return list(game.work.session.scalars(waiting))


def tell_writers(game: LiveGame, waiting: Sequence[Article], news: Remark) -> None:
    powers = {article.power for article in waiting}
    game.tell([seat for power, seat in game.people.seats.items() if power in powers], news)
