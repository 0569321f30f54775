"""Spells in which a part of the service does not work. The masters hear of each spell once."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from gm.service.post.office import Office
from gm.service.post.outbox import tell_masters
from gm.store.database import StoreError, plain_errors
from gm.store.mailroom import Mark, mark, marked, unmark

log = logging.getLogger(__name__)

Part = Literal["inbox", "outbox", "cap", "drawing", "backup", "clock"]

QUIET_TIME = timedelta(hours=1)  # a server that comes and goes earns one notice, not one for each fall


def begin(office: Office, session: Session, part: Part, fault: str) -> None:
    """Note that the part is failing, or still failing."""
    now = office.now()
    start = since(session, part) or now
    mark(session, f"failing: {part}", start, fault)
    told = marked(session, f"told: {part}")
    if part != "outbox" and (told is None or (told < start and now - told >= QUIET_TIME)):
        mark(session, f"told: {part}", max(now, start))
        tell_masters(office, session, f"post/failing_{part}.txt", fault=fault)


def end(session: Session, part: Part) -> None:
    unmark(session, f"failing: {part}")


def since(session: Session, part: Part) -> datetime | None:
    return marked(session, f"failing: {part}")


def present(session: Session) -> list[Mark]:
    return list(session.scalars(select(Mark).where(Mark.name.startswith("failing: ")).order_by(Mark.at)))


@contextmanager
def contained(office: Office, session: Session, task: str) -> Iterator[None]:
    """For work on one game in the midst of work for all. If it fails, only it is undone."""
    try:
        with plain_errors(office.config.database), session.begin_nested():
            yield
    except StoreError:
        raise
    except Exception as error:
        log.error("could not %s: %s", task, whereabouts(error))


def whereabouts(error: BaseException) -> str:
    """An error's kind and place. Its words may quote a mail, so they stay out of the log."""
    frames = traceback.extract_tb(error.__traceback__)
    package = Path(__file__).parents[2]
    own = [frame for frame in frames if package in Path(frame.filename).parents]
    places = [f"{Path(frame.filename).relative_to(package.parent)}:{frame.lineno}" for frame in reversed(own[-3:])]
    return f"{type(error).__name__} at {' < '.join(places)}" if places else type(error).__name__


def in_full(error: BaseException) -> str:
    return f"{whereabouts(error)}: {' '.join(str(error).split())[:300]}"
