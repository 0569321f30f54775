"""One installation: its configuration, its database, its words and its clock."""

import os
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from gm.config import Config
from gm.errors import GmError
from gm.store.database import Database

if TYPE_CHECKING:
    from gm.zine.words import Words


class Office:
    def __init__(self, config: Config, now: datetime | None = None) -> None:
        """The clock stands still at `now`, else at GM_NOW; with neither it is the real one."""
        self.config = config
        self.fixed_now = now or rehearsal_time()
        self.database = Database(config.database, config.backups.path)

    @cached_property
    def words(self) -> "Words":
        from gm.zine.words import Words

        return Words(self.config.templates)

    def now(self) -> datetime:
        return (self.fixed_now or datetime.now(UTC)).astimezone(UTC)

    def transaction(self) -> AbstractContextManager[Session]:
        return self.database.transaction()

    def reading(self) -> AbstractContextManager[Session]:
        return self.database.reading()

    def close(self) -> None:
        self.database.close()


def rehearsal_time() -> datetime | None:
    if not (text := os.environ.get("GM_NOW")):
        return None
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        time = None
    if time is None or time.tzinfo is None:
        raise GmError(f"GM_NOW is {text!r}, which is not an ISO 8601 time with an offset, such as 2030-01-31T18:00Z")
    return time
