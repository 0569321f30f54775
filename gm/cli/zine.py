"""The command that publishes back issues."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from gm.cli.common import open_office

app = typer.Typer()


@app.command()
def archive(
    game: Annotated[str, typer.Argument(metavar="GAME")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is made if need be; other files in it are kept.")],
) -> None:
    """Write a game's public back issues as a static site."""
    from gm.service.game.table import Table
    from gm.service.queries.archive import archive

    with open_office() as office, office.reading() as session:
        issues, faults = archive(Table.named(office, session, game), folder)
    for fault in faults:
        print(f"gm: {fault}", file=sys.stderr)
    print(f"Wrote {issues} issue{'s' * (issues != 1)}. Open {folder / 'index.html'}")
