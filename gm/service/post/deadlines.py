"""Lets the desk attend to a game whose time has come. One that fails is paused, and the others go on."""

import logging
from datetime import datetime

from sqlalchemy.orm import Session

from gm.service import desk
from gm.service.post import sending, troubles
from gm.service.post.office import Office
from gm.service.post.sorting import handled_up_to
from gm.store.database import StoreError
from gm.store.games import Game

log = logging.getLogger(__name__)


def due(office: Office, drained_at: datetime) -> list[int]:
    with office.reading() as session:
        unaware = _games_without_their_report(session)
        games = desk.due(session, handled_up_to(session, drained_at))
        return [game for game in games if not unaware or session.get_one(Game, game).name not in unaware]


def attend(office: Office, game: int, drained_at: datetime) -> None:
    try:
        with office.transaction() as session:
            done = desk.attend(office, session, game, handled_up_to(session, drained_at))
    except StoreError:
        raise
    except Exception as error:
        with office.transaction() as session:
            name = session.get_one(Game, game).name
            log.error("game %s failed and is paused: %s", name, troubles.whereabouts(error))
            desk.fail(office, session, game, troubles.in_full(error))
    else:
        if done:
            log.info("%s", done)


def _games_without_their_report(session: Session) -> set[str | None]:
    """Players cannot be late for a phase that they have not been told of."""
    if troubles.since(session, "outbox") is None:
        return set()
    return {game for game, _ in sending.unsent_calls_for_orders(session)}
