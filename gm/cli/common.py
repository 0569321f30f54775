"""What the commands share. Nothing heavy is imported until a command runs."""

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
