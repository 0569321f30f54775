"""The commands that move the mail."""

import sys

import typer

from gm.cli.common import logging_to_the_terminal, open_office
from gm.errors import GmError

app = typer.Typer()


class TryLater(GmError):
    exit_code = 75  # EX_TEMPFAIL: a mail server keeps the mail and offers it again


@app.command()
def run() -> None:
    """Poll, adjudicate, remind and send until stopped."""
    from gm.service.post.service import serve, stopped_by_signals

    with stopped_by_signals() as bell, logging_to_the_terminal(), open_office() as office:
        office.fixed_now = None
        serve(office, bell)


@app.command()
def tick() -> None:
    """Do one round: handle all mail, run what is due, send."""
    from gm.service.post import round
    from gm.service.post.service import stopped_by_signals

    with stopped_by_signals() as bell, logging_to_the_terminal(), open_office() as office:
        round.tick(office, bell.stopping)


@app.command()
def receive() -> None:
    """Store and handle one mail from standard input."""
    from gm.service.post import pipe

    try:
        with logging_to_the_terminal(), open_office() as office:
            pipe.receive(office, sys.stdin.buffer)
    except (GmError, OSError) as error:
        raise TryLater(str(error)) from None
