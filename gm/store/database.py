"""The SQLite file: opening it safely, and transactions on it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar, Self

from sqlalchemy import URL, Connection, DateTime, Dialect, Engine, MetaData, TypeDecorator, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import DeclarativeBase, Session

from gm.errors import GmError
from gm.store import schema
from gm.store.locks import lock

BUSY_SECONDS = 30.0

_TROUBLES = {
    sqlite3.SQLITE_BUSY: "is locked by another program",
    sqlite3.SQLITE_LOCKED: "is locked by another program",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full or failing",
    sqlite3.SQLITE_CORRUPT: "is damaged: put a backup in its place with `gm restore`",
    sqlite3.SQLITE_NOTADB: "is damaged or is not a database: put a backup in its place with `gm restore`",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened",
    sqlite3.SQLITE_READONLY: "is read-only",
}


class StoreError(GmError):
    """The database itself is in trouble. No mail or game is to blame, so the work is simply tried again later."""

    is_damage = False

    @classmethod
    def of(cls, file: Path, code: int) -> Self:
        error = cls(f"the database {file} {_TROUBLES[code]}")
        error.is_damage = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        return error


class UtcTime(TypeDecorator[datetime]):
    """A moment, stored in UTC and read back with its offset."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError(f"{value} has no offset")
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {datetime: UtcTime}
    # SQLite can alter a constraint only by its name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "pk": "pk_%(table_name)s",
        }
    )


@contextmanager
def plain_errors(file: Path) -> Iterator[None]:
    """Turn the faults of the file or its disk into a StoreError. Faults of the program pass through."""
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if code not in _TROUBLES:
            raise
        raise StoreError.of(file, code) from error


def create_private(file: Path) -> None:
    """Make an empty file that only its owner can read, unless it is there. SQLite gives its journals the same mode."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))
        elif file.is_file() and file.stat().st_mode & 0o077 and file.stat().st_uid == os.getuid():
            file.chmod(0o600)
    except OSError as error:
        raise StoreError(f"cannot create {file}: {error.strerror}") from None


class Database:
    """Opens the file, creating it or bringing its format up to date. Several processes may share it."""

    def __init__(self, file: Path, backups: Path | None = None) -> None:
        self.file = file
        create_private(file)
        self.engine = _engine(file)
        self._reader = self.engine.execution_options(begin="BEGIN")
        with plain_errors(file):
            schema.bring_up_to_date(self._reader, file, backups or file.parent / "backups")

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """All of the block's changes or none. It holds the write lock throughout."""
        with self._session(self.engine) as session:
            with lock(self.file, "queue"):  # SQLite alone would let a busy writer go again and again before others
                session.connection()
            yield session

    def reading(self) -> AbstractContextManager[Session]:
        """One consistent view, which neither waits for a writer nor holds one up."""
        return self._session(self._reader)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _session(self, engine: Engine) -> Iterator[Session]:
        with plain_errors(self.file), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session


def _engine(file: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        hide_parameters=True,  # they would put keys and orders into error messages
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        for setting in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN IMMEDIATE"))

    return engine
