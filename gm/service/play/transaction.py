"""Begins and commits a unit of work. On commit, each game that it loaded is rescheduled and its news is sent."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import msgspec
from sqlalchemy import insert

from gm.errors import location_of
from gm.service.context import App, Work
from gm.service.games import deadlines, records
from gm.service.letters import notices
from gm.service.outbox import queue
from gm.store.files import StoreError, plain_errors
from gm.store.journal import Step, Timed
from gm.store.mail import NewStep

log = logging.getLogger(__name__)

_NEW_STEP = insert(NewStep)


@contextmanager
def transaction(app: App) -> Iterator[Work]:
    """All of the block's changes and letters, or none."""
    with app.database.transaction() as session:
        yield (work := Work(app, session))
        _finish(work)
        _record(work)


@contextmanager
def repeating(work: Work, step: Step) -> Iterator[Work]:
    """For a step of the journal, which is done as it was before and is not recorded again."""
    yield (part := Work(work.app, work.session, step=step))
    _finish(part)


@contextmanager
def isolated(work: Work, task: str) -> Iterator[Work]:
    """For work on one game in the midst of work for all. If it fails, only it is undone, and the log says so."""
    try:
        with plain_errors(work.config.database), work.session.begin_nested():
            yield (part := replace(work, games={}, pages={}))
            _settle(part)
    except StoreError:
        raise
    except Exception as error:
        log.error("could not %s: %s", task, location_of(error))


@contextmanager
def dry_run(work: Work) -> Iterator[Work]:
    """Whatever the block does is undone after it."""
    savepoint = work.session.begin_nested()
    yield replace(work, games={}, withheld_press=[], pages={})
    savepoint.rollback()
    work.session.expire_all()


def _settle(work: Work) -> None:
    for game in work.games.values():
        if (wake_at := deadlines.next_event(game)) != game.row.wake_at:
            game.row.wake_at = wake_at
        notices.send_news(game)


def _finish(work: Work) -> None:
    _settle(work)
    for receipt, member in work.receipts:  # after the news, so that Reply finds a receipt's key
        queue.add(work, receipt, member=member)


def _record(work: Work) -> None:
    if work.timed:
        work.begin_step(Timed())
    if step := work.step:
        step.games = {row.name: records.times_of(row) for row in work.timed}
        step.games |= {game.name: records.record_of(game) for game in work.games.values()}
        work.session.connection().execute(_NEW_STEP, {"seed": step.seed, "record": msgspec.json.encode(step)})
