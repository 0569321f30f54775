"""The commands that set up an installation and look after it."""

from pathlib import Path
from typing import Annotated

import typer

from gm.cli.common import open_office

app = typer.Typer()


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="Where to write the copy.")]) -> None:
    """Copy the database, even while it is in use."""
    from gm.store.backup import copy

    with open_office() as office:
        copy(office.config.database, file)
    print(f"The database is copied to {file}.")
