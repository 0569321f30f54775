"""Moves the steps that have been committed into the journal. No letter goes before the step that wrote it is there."""

from sqlalchemy import delete, select

from gm.service.context import App, Work
from gm.service.play.transaction import transaction
from gm.store.journal import Journal
from gm.store.mail import NewStep, ServiceFlag

LAST_WRITTEN = (
    "journal"  # the flag whose note is the seed of the last step that is in both the journal and the database
)
_NEW = select(NewStep).order_by(NewStep.id)


def write_out(app: App) -> None:
    with app.reading() as work:
        if not (steps := work.session.scalars(_NEW).all()):
            return
        after = last_written(work).note
    Journal(app.config.database).append(after or "", [(step.seed, step.record) for step in steps])
    with transaction(app) as work:
        last_written(work).note = steps[-1].seed
        work.session.execute(delete(NewStep).where(NewStep.id <= steps[-1].id))


def are_missing(work: Work) -> bool:
    """Whether the journal has steps that the database lacks."""
    journal, written = Journal(work.config.database), last_written(work).note or ""
    if (last := journal.last_seed()) in (None, written) or last in work.session.scalars(select(NewStep.seed)):
        return False
    return bool(journal.after(written).steps)


def last_written(work: Work) -> ServiceFlag:
    return work.session.get_one(ServiceFlag, LAST_WRITTEN)
