"""A game between the built-in players, by real mail files through the real service, on a clock that skips ahead."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from secrets import token_hex

from gm import config
from gm.bots import write_orders
from gm.demo.players import Player, deliver
from gm.demo.samples import write_samples
from gm.errors import GmError
from gm.model.powers import POWERS
from gm.model.view import PUBLIC
from gm.service.game.setup import Setup, set_up
from gm.service.game.table import Table
from gm.service.post.office import Office
from gm.service.post.round import tick
from gm.service.queries.archive import archive
from gm.variants import rules_for
from gm.zine.words import Words

GAME = "demo"
THINKING = timedelta(minutes=20)


def play(folder: Path | None, variants: Sequence[str], years: int, seed: str = "") -> Iterator[str]:
    """Yields what there is to tell, as it happens. The same seed gives the same game."""
    rules = rules_for(variants, seed=seed or token_hex(3))
    folder = _fresh(folder)
    settings = folder / "config.toml"
    settings.write_text(Words().render("demo/config.toml"), encoding="utf-8")
    players = [Player(power, folder) for power in POWERS]
    with closing(Office(config.load(settings), datetime.now(UTC))) as office:
        yield office.words.render("demo/opening.txt", rules=rules, folder=folder)
        seats = [(player.power, player.address) for player in players]
        with office.transaction() as session:
            set_up(office, session, Setup(GAME, rules.names, players=seats, seed=rules.seed))
        _run_round(office, office.now(), folder, players)
        yield from _play_years(office, years, folder, players)
        with office.reading() as session:
            table = Table.named(office, session, GAME)
            issues, faults = archive(table, folder / "archive")
            state = table.view(PUBLIC).state
        reader = max(players, key=lambda player: len(state.centres_of(player.power)))
        yield office.words.render(
            "demo/closing.txt",
            folder=folder,
            game=GAME,
            settings=shlex.quote(str(settings)),
            state=state,
            powers=POWERS,
            reader=reader,
            samples=write_samples(reader, folder / "samples"),
            mails=sum(len(player.mails) for player in players),
            issues=issues,
            faults=faults,
        )


def _fresh(folder: Path | None) -> Path:
    """Nothing that is already there is ever written over."""
    if folder is None:
        names = (Path(f"gm-demo-{number}" if number > 1 else "gm-demo") for number in count(1))
        folder = next(name for name in names if not name.exists())
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GmError(f"{folder} is already in use; give the demo a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _play_years(office: Office, years: int, folder: Path, players: Sequence[Player]) -> Iterator[str]:
    while True:
        with office.reading() as session:
            table = Table.named(office, session, GAME)
            phase, deadline, rules = table.state.phase, table.deadline, table.rules
            if not table.is_live or phase.year >= 1901 + years:
                return
            views = {player: table.view(player.power) for player in players}
        if deadline is None or deadline <= office.now():
            raise GmError(f"the demo's game has stopped in {phase}; `gm --config {folder}/config.toml status` says why")
        orders = {player: lines for player in players if (lines := write_orders(rules, views[player], player.power))}
        random = rules.random("demo", phase)
        columnist = random.choice(list(orders) or players)
        for player, lines in orders.items():
            facts = {"orders": lines, "view": views[player], "columnist": player is columnist, "pick": random.choice}
            text = office.words.render("demo/orders.txt", power=player.power, **facts)
            player.reply(str(phase), text, office.now() + THINKING)
        _run_round(office, office.now() + THINKING, folder, players)
        _run_round(office, deadline, folder, players)
        subject = max(orders or players, key=lambda player: len(player.mails)).last_call()["Subject"]
        yield office.words.render("demo/progress.txt", phase=phase, orders=orders, subject=subject)


def _run_round(office: Office, now: datetime, folder: Path, players: Sequence[Player]) -> None:
    office.fixed_now = now
    tick(office)
    deliver(folder / "out" / "new", players)
