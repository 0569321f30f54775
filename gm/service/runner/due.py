"""Runs what is due in each game: a reminder or the adjudication. A game that fails is paused, and the others go on."""

import logging
from datetime import datetime

from sqlalchemy import bindparam, func, select

from gm.errors import location_of, summary_of
from gm.service.context import App, Work
from gm.service.games import live_game
from gm.service.play import adjudicate, interruptions, player_time
from gm.service.play.transaction import transaction
from gm.service.runner.incoming import handled_up_to
from gm.store.files import StoreError
from gm.store.games import Game
from gm.store.journal import RanDue

log = logging.getLogger(__name__)

_DUE = select(Game).where(Game.wake_at <= bindparam("moment")).order_by(Game.wake_at)


def games_due(app: App, drained_at: datetime) -> list[int]:
    """The longest waiting first."""
    with app.reading() as work:
        return [row.id for row in waiting_since(work, handled_up_to(work, drained_at))]


def waiting_since(work: Work, moment: datetime) -> list[Game]:
    return player_time.running(work, work.session.scalars(_DUE, {"moment": moment}).all())


def next_due(app: App, after: datetime) -> datetime | None:
    with app.reading() as work:
        return work.session.scalar(select(func.min(Game.wake_at)).where(Game.wake_at > after))


def run(app: App, game_id: int, drained_at: datetime) -> None:
    try:
        with transaction(app) as work:
            game = live_game.load(work, work.session.get_one(Game, game_id))
            work.begin_step(step := RanDue(game.name, handled_up_to(work, drained_at)))
            done = adjudicate.run_due(game, step.read_up_to)
    except StoreError:
        raise
    except Exception as error:
        with transaction(app) as work:
            row = work.session.get_one(Game, game_id)
            log.error("game %s failed and is paused: %s", row.name, location_of(error))
            interruptions.pause_for_fault(work, row, summary_of(error))
    else:
        log.info("%s: %s", game.name, done)
