"""What a mail, a deadline and an idle round cost among many games and in an old one: python -m tests.bench.commands

The times are processor time, which other work on the machine stretches least.
"""

import gc
import sqlite3
import statistics
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from gm import config
from gm.cli import GC_THRESHOLD
from gm.service.context import App
from gm.service.runner import due, incoming
from gm.service.runner.tick import tick
from gm.service.views import overview as views
from tests.club import Club

CONFIG = 'address = "gm@example.org"\nmasters = ["boss@example.org"]\nmaps = false\n[limits]\nanswers_per_hour = 999\n'
GAMES, PHASES = 1000, 100
ORDERS = "Hello,\nA Par H\nA Mar S A Par\nF Bre H\nAnn"


def milliseconds(work, before=lambda: None, times=15):
    gc.set_threshold(GC_THRESHOLD)  # as in every gm command
    taken = []
    for _ in range(times):
        before()
        start = time.process_time()
        work()
        taken.append(1000 * (time.process_time() - start))
    return statistics.median(taken)


def mail(club, text=ORDERS, times=15):
    def deliver():
        club.tick(hours=3)
        club.deliver("france", text)

    club.admin("EXTEND 3 days")
    return milliseconds(lambda: incoming.handle_next(club.app), deliver, times)


def deadline(club):
    def arrive():
        club.mail("france", "READY")
        club.app.fixed_now = club.deadline

    game = club.look(lambda game: game.row.id)
    return milliseconds(lambda: due.run(club.app, game, club.now), arrive, 6)


def crowd(club):
    """The same seven people are in every game. None is due, and their welcomes count as sent."""
    for number in range(GAMES - 1):
        Club(club.app, f"game-{number}").found(rules={"moves": "366 days"})
    with closing(sqlite3.connect(club.app.config.database)) as database, database:
        database.execute("DELETE FROM outgoing WHERE game != ?", [club.game])


def overview(app):
    with app.reading() as work:
        views.overview(work)


def main():
    with TemporaryDirectory() as folder:
        file = Path(folder) / "config.toml"
        file.write_text(CONFIG)
        with closing(App(config.load(file), datetime(2030, 1, 1, tzinfo=UTC))) as app:
            club = Club(app)
            club.start(rules={"moves": "1 day"})
            alone = mail(club), deadline(club)
            short, long = (mail(club, f"{ORDERS}\n" * count, 3) for count in (100, 1000))
            for _ in range(PHASES):
                club.play(france="READY")
            old = mail(club), deadline(club)
            crowd(club)
            crowded = mail(club), deadline(club)
            tick(app)
            idle, status = milliseconds(lambda: tick(app)), milliseconds(lambda: overview(app), times=3)
    print(f"a usual mail: {alone[0]:.1f} ms (target 20)")
    print(
        f"  after {PHASES} phases: {old[0]:.1f} ms; and among {GAMES:,} games: {crowded[0]:.1f} ms (target: the same)"
    )
    print(f"a deadline, without maps: {alone[1]:.0f} ms")
    print(
        f"  after {PHASES} phases: {old[1]:.0f} ms; and among {GAMES:,} games: {crowded[1]:.0f} ms (target: the same)"
    )
    print(f"500 lines: {short:.0f} ms; 5,000 lines: {long:.0f} ms, {long / short:.1f} times as much (target: about 10)")
    print(f"a round with nothing to do among {GAMES:,} games: {idle:.1f} ms (target 50)")
    print(f"gm status for {GAMES:,} games: {status:.0f} ms")


if __name__ == "__main__":
    main()
