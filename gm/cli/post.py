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


mail = typer.Typer(no_args_is_help=True, help="See to mail that is parked or has not gone.")
app.add_typer(mail, name="mail")


@mail.command("list")
def list_stuck() -> None:
    """List parked mails and unsent letters."""
    from gm.service.post import stuck

    with open_office() as office, office.reading() as session:
        print("\n".join(stuck.describe(session)) or "No mail is parked and every letter has gone.")


@mail.command()
def show(number: int) -> None:
    """Print a mail as it came, by its number in the log."""
    from gm.service.post import stuck

    with open_office() as office, office.reading() as session:
        raw = stuck.raw_mail(session, number)
    sys.stdout.buffer.write(raw.replace(b"\x1b", b"^[") if sys.stdout.isatty() else raw)


@mail.command()
def retry() -> None:
    """Have the next round take up parked mails and unsent letters again."""
    from gm.service.post import stuck

    with open_office() as office:
        mails, letters = stuck.retry(office)
    print(f"The next round handles {mails} parked mail(s) and sends {letters} letter(s) again.")


@mail.command()
def dismiss(number: int) -> None:
    """Let a parked mail go unhandled."""
    from gm.service.post import stuck

    with open_office() as office, office.transaction() as session:
        stuck.dismiss(session, number)
    print(f"Mail {number} is no longer parked.")
