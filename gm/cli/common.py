"""What the commands share. Nothing heavy is imported until a command runs."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gm.config import Config
    from gm.service.post.office import Office


@dataclass
class Options:
    """What was given for every command."""

    config: Path | None = None


options = Options()


def load_config() -> "Config":
    from gm import config

    return config.load(options.config)


@contextmanager
def open_office() -> Iterator["Office"]:
    from gm.service.post.office import Office

    with closing(Office(load_config())) as office:
        yield office


@contextmanager
def logging_to_the_terminal() -> Iterator[None]:
    """What goes well is logged to standard output and the rest to standard error, so cron can mail only the rest."""
    import logging
    import time

    form = logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%SZ")
    form.converter = time.gmtime
    logging.raiseExceptions = False  # a log on a full disk must not bury the real error under its own
    well, ill = logging.StreamHandler(sys.stdout), logging.StreamHandler(sys.stderr)
    well.addFilter(lambda record: record.levelno < logging.WARNING)
    ill.setLevel(logging.WARNING)
    log = logging.getLogger("gm")
    log.setLevel(logging.INFO)
    for handler in well, ill:
        handler.setFormatter(form)
        log.addHandler(handler)
    try:
        yield
    finally:
        log.setLevel(logging.NOTSET)
        for handler in well, ill:
            log.removeHandler(handler)
