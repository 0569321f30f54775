"""Locks between processes. The system drops one when its holder dies, so none is ever stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gm.errors import GmError


@contextmanager
def lock(database: Path, job: str, *, wait: bool = True) -> Iterator[bool]:
    """Be the only one doing `job` on this database. Without `wait`, yields False when another is doing it."""
    file = database.with_name(f".{database.name}.{job}.lock")
    try:
        descriptor = os.open(file, os.O_CREAT | os.O_RDWR, 0o600)
    except OSError as error:
        raise GmError(f"cannot create {file}: {error.strerror}") from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            held = True
        except BlockingIOError:
            held = False
        yield held
    finally:
        os.close(descriptor)
