"""Plays a year on a public mailbox, in peace or among spam, forged sign-ups and hostile watchers."""

import random
import re
from contextlib import closing
from datetime import UTC, datetime

from gm import config
from gm.mail.transport import Arrival
from gm.service.context import App
from gm.service.play.transaction import transaction
from gm.service.runner import fetch
from tests.club import address, words
from tests.postal import PostalClub
from tests.standard import POWERS

CAP = 450
CONFIG = f"""address = "gm@example.org"
masters = ["boss@example.org"]
maps = false
confirm_signups = true
[backups]
keep = 0
[outbox]
kind = "maildir"
daily_cap = {CAP}
"""
WORDS = "cheap-pills"  # in every mail of a stranger's
SPAM = f"Dear friend,\n\nOur {WORDS} are the best. See https://{WORDS}.example/today\n\nUnsubscribe\n"
FORGED = [f"JOIN demo\nSET NAME {WORDS}", f"WATCH demo\n{WORDS}", f"PRACTICE {WORDS}", f"JOIN {WORDS}", f"HELP {WORDS}"]
HOSTILE = [f"PRESS TO GM\n{WORDS}\nENDPRESS\n" * 30, "SET ADDRESS victim@elsewhere.example", f"BROADCAST: {WORDS}"]
WATCHERS = "mallory", "trudy"
ORDERS = {"S1901M": "A Mar - Spa\nPRESS TO Italy\nPeace?\nENDPRESS", "F1901M": "A Par H", "W1901A": "Build A Mar"}
_CHANCE = re.compile(r"(?:#|%23)\w{10}|\w+day \d+ \w+ \d{4}, \d\d:\d\d")


def play_a_year(folder, mails=0, seed=1):
    """Gives the club, and for each round what the players got. `mails` others arrive meanwhile."""
    (folder / "config.toml").write_text(CONFIG)
    chance, rounds = random.Random(seed), []
    with closing(App(config.load(folder / "config.toml"), datetime.now(UTC).replace(microsecond=0))) as app:
        club = PostalClub(app)

        def run_round(count, **later):
            _arrive(club, chance, count)
            letters = club.tick(**later)
            rounds.append(sorted(_without_chance(one) for power in POWERS for one in letters.to(power)))

        club.begin(rules={"moves": "1 day", "builds": "1 day", "reminder": "none"})
        for text in "WATCH demo", "CONFIRM":
            for watcher in WATCHERS if mails else ():
                club.deliver(watcher, text)
            run_round(0)
        for phase, orders in ORDERS.items():
            assert club.phase == phase
            for power in POWERS:
                club.deliver(power, orders if power == "FRANCE" else "STATUS")
            run_round(mails // 6 + (mails % 6 if phase == "S1901M" else 0), hours=1)
            club.app.fixed_now = club.deadline
            run_round(mails // 6)
        assert club.phase == "S1902M"
    return club, rounds


def _arrive(club, chance, count):
    """They are stored as fetching would store them, and ahead of the players' mail."""
    raws = []
    for _ in range(count):
        kind, forged = chance.random(), f"victim{chance.randrange(2000)}@elsewhere.example"
        if kind < 0.003:
            watcher = chance.choice(WATCHERS)
            # On a slow machine a receipt with an older key can be sent after the report.
            latest = (club.letters.to(watcher, "report") or club.letters.to(watcher))[-1]
            raws.append(club.write(watcher, chance.choice(HOSTILE), f"Re: {latest.subject}"))
        else:
            text = chance.choice(FORGED) if kind < 0.015 else SPAM
            raws.append(f"From: {forged}\nSubject: {WORDS} {chance.getrandbits(48)}\n\n{text}".encode())
    with transaction(club.app) as work:
        fetch.store(work, [Arrival(raw, club.now, len(raw)) for raw in raws])


def _without_chance(letter):
    """Keys and dates differ from run to run."""
    return letter.recipient, letter.kind, letter.phase, _CHANCE.sub("", words(f"{letter.subject} {letter.text}"))


def third_parties(club):
    known = set(map(address, (*POWERS, *WATCHERS, "boss")))
    return [letter for letter in club.letters if letter.recipient not in known]
