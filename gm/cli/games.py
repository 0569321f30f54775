"""The commands that create, run and show games."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gm.cli.boards import board_file
from gm.cli.common import open_app, reading_game
from gm.errors import GmError

if TYPE_CHECKING:
    from gm.service.context import App

commands = typer.Typer()

GameName = Annotated[str, typer.Argument(metavar="GAME", help="The game's name.")]


@commands.command()
def new(
    game: GameName,
    variant: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A variant to play; repeat to mix.")] = None,
    rule: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="A house rule; may repeat.")] = None,
    player: Annotated[list[str] | None, typer.Option(metavar="POWER=ADDRESS", help="A seat; may repeat.")] = None,
    deadline: Annotated[str | None, typer.Option(metavar="TIME", help="The first deadline.")] = None,
    case: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Start from a position in plain text, or a case.")
    ] = None,
    board: Annotated[str, typer.Option(metavar="NAME|FILE", help="Else the standard one. See `gm boards`.")] = "",
    hold: Annotated[bool, typer.Option("--hold", help="Write to no player until the game is given START.")] = False,
    seed: Annotated[str, typer.Option(metavar="TEXT", help="Fix all chance, for a rehearsal. Else it is random.")] = "",
) -> None:
    """Create a game. With all its seats taken it starts at once."""
    from gm.charsets import read_file
    from gm.service.play.new_game import NewGame, create_from
    from gm.service.play.transaction import transaction

    options = NewGame(
        game,
        variant or [],
        _pairs(rule, "--rule", "press=grey"),
        _pairs(player, "--player", "France=ann@example.org"),
        deadline,
        read_file(case) if case else None,
        seed,
        board,
        board_file(board) if board else None,
        hold,
    )
    with open_app() as app, transaction(app) as work:
        said = create_from(work, options)
    print(said)


@commands.command()
def admin(
    game: GameName,
    lines: Annotated[list[str], typer.Argument(metavar="COMMAND...", help="The lines of a GM's mail, one each.")],
) -> None:
    """Give any GM's command and print the answer. Letters go out with the next round."""
    from gm.service.commands import from_cli
    from gm.service.play.transaction import transaction
    from gm.text.commands.script import read_script

    entries = read_script([line for argument in lines for line in argument.splitlines() or [""]])
    with open_app() as app:
        if from_cli.adjudicates(entries) or _is_just_restored(app):
            _catch_up(app)
        with transaction(app) as work:
            answer = from_cli.admin(work, game, entries)
    if answer.text.strip():
        print(answer.text, end="", file=sys.stderr if answer.problems else sys.stdout)
    if answer.pictures or answer.attachments:
        print("Nothing can be attached here. For the attachments, send the same by mail.", file=sys.stderr)
    if answer.problems:
        raise typer.Exit(1)


@commands.command()
def status(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="One game; else all of them.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="For programs.")] = False,
) -> None:
    """Show which games need attention, or one game with every order on file."""
    if game is None:
        from gm.service.views.overview import overview, summaries

        with open_app() as app, app.reading() as work:
            text = json.dumps({"games": [one.as_json() for one in summaries(work)]}) if as_json else overview(work)
    else:
        from gm.service.views import status as views

        with reading_game(game) as found:
            text = json.dumps(views.status(found)) if as_json else views.in_words(found)
    print(text.rstrip("\n"))


@commands.command()
def export(game: GameName) -> None:
    """Print a game as a case: its start, its seed and every step. It holds all the game's secrets."""
    from gm.service.views import status as views

    with reading_game(game) as found:
        case, is_exact = views.export(found)
    print(json.dumps(case))
    if not is_exact:
        print("gm: a rule was changed during this game and the case has its present value", file=sys.stderr)


@commands.command()
def archive(
    game: Annotated[str, typer.Argument(metavar="[GAME]", help="The game's name, unless --all is given.")] = "",
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="It is made if need be; other files in it are kept.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every game, under an index with the standings.")] = False,
) -> None:
    """Write a game's public back issues, or those of all games, as a static site."""
    from gm.service.views import archive as views

    if everything and game and not folder:
        with open_app() as app, app.reading() as work:
            (count, faults), what = views.archive_all(work, folder := Path(game)), "game"
    elif folder and not everything:
        with reading_game(game) as found:
            (count, faults), what = views.archive(found, folder), "issue"
    else:
        raise GmError("it is written `gm archive GAME DIR` or `gm archive --all DIR`")
    for fault in faults:
        print(f"gm: {fault}", file=sys.stderr)
    print(f"Wrote {count} {what}{'s' * (count != 1)}. Open {folder / 'index.html'}")


def _is_just_restored(app: "App") -> bool:
    from gm.service.runner import recovery

    return recovery.is_pending(app)


def _catch_up(app: "App") -> None:
    """Orders that have reached the mailbox count. But a dead server must not stop a GM."""
    from gm.mail.transport import MailError
    from gm.service.runner.tick import catch_up

    try:
        catch_up(app)
    except MailError as error:
        print(f"gm: any orders that wait in the inbox are left out: {error}", file=sys.stderr)


def _pairs(given: list[str] | None, option: str, example: str) -> list[tuple[str, str]]:
    pairs = [text.partition("=") for text in given or ()]
    for key, equals, _ in pairs:
        if not equals:
            raise GmError(f"{option} is written like {option} {example}, not {key!r}")
    return [(key.strip(), value.strip()) for key, _, value in pairs]
