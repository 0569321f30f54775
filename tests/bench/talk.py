"""What it costs to pass on a reply to press: python -m tests.bench.talk

The times are processor time, from the stored mail to its letters in the outbox, with the commit.
"""

from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from gm import config
from gm.service.context import App
from gm.service.runner import incoming
from tests.bench.commands import CONFIG, mail, milliseconds
from tests.club import Club
from tests.replies import SHAPES, deliver_reply, press

# Each line differs from mail to mail, since lines that have been read before cost less.
TEXT = "Agreed, as in letter {0}: nobody goes to the Channel.\nCan you keep Germany out of Belgium until 19{0}?\n\nAnn"
NUMBERS = count()


def replies(club, letters, opening, shape):
    """England and France answer each other in one thread, which grows."""

    def deliver():
        letters[:] = club.tick(hours=3).of("press") or letters
        letter = next(one for one in letters if one.recipient.startswith(("england", "france")))
        deliver_reply(club, letter, opening + TEXT.format(next(NUMBERS)), shape)

    before = len(club.letters)
    taken = milliseconds(lambda: incoming.handle_next(club.app), deliver)
    letters[:] = club.collect()
    assert len(club.letters[before:]) >= 15 and {one.kind for one in club.letters[before:]} == {"press"}
    return taken


def main():
    with TemporaryDirectory() as folder:
        file = Path(folder) / "config.toml"
        file.write_text(CONFIG)
        with closing(App(config.load(file), datetime(2030, 1, 1, tzinfo=UTC))) as app:
            club = Club(app)
            club.start(rules={"moves": "300 days"})
            letters = press(club, "france", "PRESS TO England")
            for shape in SHAPES:
                print(f"a reply, quoted as by {shape.__name__}: {replies(club, letters, '', shape):.1f} ms (target 25)")
            letters = press(club, "france", "BROADCAST")
            taken = replies(club, letters, "REPLY ALL\n", SHAPES[0])
            print(f"REPLY ALL to a broadcast, for seven readers: {taken:.1f} ms")
            print(f"a usual order mail, for the machine's pace: {mail(club):.1f} ms")


if __name__ == "__main__":
    main()
