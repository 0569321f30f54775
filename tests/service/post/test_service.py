"""The loop of `gm run`, in this process."""

import logging
import os
import signal
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest

from gm.mail.smtp import Smtp
from gm.service.post import service
from gm.store.mailroom import Outgoing
from tests.postal import NO_MAPS, PostalClub
from tests.servers import silent_server, wait_until


@contextmanager
def serving(office):
    bell = service.Bell()
    thread = threading.Thread(target=service.serve, args=(office, bell))
    thread.start()
    try:
        yield
    finally:
        bell.stop()
        thread.join()


def test_it_outlasts_both_servers_and_a_locked_database_and_logs_each_once(install, mailbox, smtp, caplog, monkeypatch):
    monkeypatch.setattr("gm.store.database.BUSY_SECONDS", 0.05)
    caplog.set_level(logging.INFO, "gm")
    club = PostalClub(install(NO_MAPS + mailbox.settings(poll_seconds=0.05) + smtp.settings()), mailbox, smtp).begin()
    mailbox.server.stop()
    smtp.stop()
    club.deliver("france", "A Par - Bur")
    with serving(club.office):
        wait_until(lambda: "the SMTP server" in caplog.text)
        mailbox.server.start()
        wait_until(lambda: club.orders("france"))
        smtp.start()
        wait_until(lambda: club.collect().to("france", "receipt"))
        with closing(sqlite3.connect(club.office.config.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            wait_until(lambda: "is locked" in caplog.text)
            club.deliver("italy", "A Ven - Tyr")
        wait_until(lambda: club.collect().to("italy", "receipt"))
    assert (caplog.text.count("the SMTP server"), caplog.text.count("is locked")) == (1, 1)
    assert "the inbox works again" in caplog.text
    assert len(club.letters.to("boss", "notice")) == 1


def test_a_hanging_server_does_not_hold_up_a_stop(install, monkeypatch):
    monkeypatch.setattr(service, "GRACE_SECONDS", 1)
    with silent_server() as port:
        office = install(f'[outbox]\nkind = "smtp"\nhost = "127.0.0.1"\nport = {port}\ntimeout_seconds = 600\n')
        PostalClub(office).deliver("newcomer", "HELP")
        connect = Smtp._connect
        monkeypatch.setattr(Smtp, "_connect", lambda carrier: os.kill(os.getpid(), signal.SIGTERM) or connect(carrier))
        with pytest.raises(SystemExit) as stop, service.stopped_by_signals() as bell:
            service.serve(office, bell)
    assert (stop.value.code, PostalClub(office).count(Outgoing, Outgoing.progress == "waiting")) == (0, 1)
