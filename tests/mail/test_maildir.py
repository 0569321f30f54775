import mailbox
import os
from datetime import UTC, datetime, timedelta

import pytest

from gm.mail.fingerprint import fingerprint
from gm.mail.maildir import MaildirReader, MaildirWriter
from gm.mail.transport import Arrival, MailError

NOW = datetime.now(UTC)
SINCE = NOW - timedelta(hours=1)


def fetch(path, position=None):
    batches = list(MaildirReader(path).fetch(SINCE, position))
    return [arrival.raw for batch in batches for arrival in batch.arrivals], batches[-1].position


def test_mail_is_taken_once_in_the_order_of_delivery_and_kept(tmp_path):
    box = mailbox.Maildir(tmp_path / "in")
    mails = [b"%d" % number for number in range(120)]
    for raw in mails:
        box.add(raw)
    taken, position = fetch(tmp_path / "in")
    assert taken == mails
    assert fetch(tmp_path / "in", position) == ([], position)
    assert len(box.get_folder("Taken")) == len(mails)


def test_mail_stays_until_the_caller_has_stored_it(tmp_path):
    mailbox.Maildir(tmp_path / "in").add(b"one")
    next(batch for batch in MaildirReader(tmp_path / "in").fetch(SINCE, "") if batch.arrivals)
    assert fetch(tmp_path / "in", "")[0] == [b"one"]


def test_a_caller_that_has_gone_back_in_time_gets_the_mail_again(tmp_path):
    _, earlier = fetch(tmp_path / "in")
    mailbox.Maildir(tmp_path / "in").add(b"one")
    fetch(tmp_path / "in", earlier)
    assert fetch(tmp_path / "in", earlier)[0] == [b"one"]


def test_mail_that_the_owner_reads_meanwhile_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr("gm.mail.transport.BATCH_MAILS", 1)
    inbox = tmp_path / "in"
    _, second = (mailbox.Maildir(inbox).add(raw) for raw in (b"one", b"two"))
    batches = (batch for batch in MaildirReader(inbox).fetch(SINCE, "") if batch.arrivals)
    assert next(batches).arrivals[0].raw == b"one"
    (inbox / "new" / second).rename(inbox / "cur" / f"{second}:2,S")
    assert [batch.arrivals[0].raw for batch in batches] == [b"two"]


def test_old_mail_is_left_on_first_use_but_an_old_file_that_is_put_in_later_is_taken(tmp_path):
    inbox, position, taken = tmp_path / "in", None, []
    for raw in (b"from years ago", b"moved in by hand"):
        os.utime(inbox / "new" / mailbox.Maildir(inbox).add(raw), (0, 0))
        found, position = fetch(inbox, position)
        taken += found
    assert taken == [b"moved in by hand"]
    assert [file.read_bytes() for file in (inbox / "cur").iterdir()] == [b"from years ago"]


def test_a_mail_written_again_makes_one_file(tmp_path):
    for _ in range(2):
        MaildirWriter(tmp_path / "out").send("france@example.org", "<1@example.org>", b"report")
    assert [file.read_bytes() for file in (tmp_path / "out/new").iterdir()] == [b"report"]


def test_a_file_in_the_place_of_a_maildir_is_named(tmp_path):
    (tmp_path / "box").touch()
    with pytest.raises(MailError, match=r"cannot read the Maildir .*box: a file is in the way"):
        fetch(tmp_path / "box")
    with pytest.raises(MailError, match="cannot write to the Maildir"):
        MaildirWriter(tmp_path / "box").probe()


MAIL = b"From: france@example.org\nMessage-ID: <1@example.org>\nSubject: orders\n\nA Par - Bur\n"
BARE = MAIL.replace(b"Message-ID: <1@example.org>\n", b"")


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (MAIL, b"Received: by another way\r\n" + MAIL.replace(b"\n", b"\r\n"), True),
        (MAIL, MAIL.replace(b"<1@", b"<2@"), False),
        (MAIL, MAIL.replace(b"Bur", b"Pic"), False),
        (MAIL, MAIL.replace(b"france", b"italy"), False),
        (BARE, BARE, False),
    ],
)
def test_a_second_copy_is_told_from_a_second_mail(first, second, same):
    later = NOW + timedelta(minutes=1)
    assert (fingerprint(Arrival(first, NOW, 0)) == fingerprint(Arrival(second, later, 0))) is same
