"""A club whose mail really travels: through Maildirs or servers, and the whole round."""

import email
import email.headerregistry
import email.policy
import mailbox
import os
import subprocess
import sys
from datetime import timedelta
from email.utils import make_msgid
from functools import lru_cache
from types import SimpleNamespace

from sqlalchemy import func, select

from gm.service.runner import tick as rounds
from tests.club import Club, Letters, address

NO_MAPS = "maps = false\n"
TRIO = ("FRANCE", "GERMANY", "ITALY")  # players enough for most tests, at half the cost of seven
POLICY = email.policy.default.clone(header_factory=lru_cache(email.headerregistry.HeaderRegistry()))


class PostalClub(Club):
    """Its letters are what has arrived; each also has `mail`, the parsed message, and `id`, its Message-ID."""

    def __init__(self, app, account=None, smtp=None, game="demo"):
        super().__init__(app, game)
        self.account, self.smtp = account, smtp
        self.folder = app.config.database.parent
        self._seen = set()

    def write(self, who, text, subject=None, **headers):
        subject = f"Re: {self.subjects.get(address(who), '')}" if subject is None else subject
        usual = {"From": address(who), "Subject": subject, "Message_ID": make_msgid(domain="example.org")}
        head = "".join(f"{name.replace('_', '-')}: {value}\n" for name, value in (usual | headers).items())
        return f"{head}Content-Type: text/plain; charset=utf-8\n\n{text}\n".encode()

    def put(self, raw, at=None):
        if self.account:
            return self.account.deliver(raw, at)
        name = mailbox.Maildir(self.folder / "in").add(raw)
        return at and os.utime(self.folder / "in/new" / name, (at.timestamp(), at.timestamp()))

    def deliver(self, who, text, subject=None, at=None, **headers):
        self.put(raw := self.write(who, text, subject, **headers), at)
        return raw

    def begin(self, *variants, **settings):
        """Start the game and send its welcomes."""
        self.start(*variants, **settings)
        if "powers" in settings:
            self.admin("START")
        self.tick()
        return self

    def tick(self, **later):
        self.app.fixed_now += timedelta(**later or {"minutes": 1})
        rounds.tick(self.app)
        return self.collect()

    def collect(self):
        letters = Letters(map(as_letter, self._arrived()))
        self.letters += letters
        self.subjects |= {letter.recipient: letter.subject for letter in letters if letter.kind != "press"}
        return letters

    def count(self, table, *where):
        with self.app.reading() as work:
            return work.session.scalar(select(func.count()).select_from(table).where(*where))

    def command(self, *arguments, **options):
        """`gm` in a process of its own, at the club's time."""
        settings = {"GM_CONFIG": str(self.folder / "config.toml"), "GM_NOW": self.now.isoformat()}
        program = [sys.executable, "-c", "from gm.cli import main; main()", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(program, env=os.environ | settings, **pipes | options)

    def _arrived(self):
        if self.smtp:
            return self.smtp.received[len(self.letters) :]
        files = sorted(set(self.folder.glob("out/new/*")) - self._seen, key=lambda file: file.stat().st_mtime_ns)
        self._seen.update(files)
        return [file.read_bytes() for file in files]


def as_letter(raw):
    mail = email.message_from_bytes(raw, policy=POLICY)
    names = {"id": "Message-ID", "recipient": "To", "subject": "Subject"}
    names |= {"kind": "X-GM-Kind", "game": "X-GM-Game", "phase": "X-GM-Phase"}
    headers = {name: str(mail[header]) for name, header in names.items()}
    return SimpleNamespace(mail=mail, text=mail.get_body(("plain",)).get_content(), **headers)


def bounce(letter, words):
    """It names no address."""
    head = f"From: postmaster@example.net\nMessage-ID: {make_msgid(domain='example.net')}"
    returned = f"Received: by example.net\nMessage-ID: {letter.id}"
    return f"{head}\nSubject: Undeliverable: {letter.subject}\n\n{words}\n\n{returned}\n".encode()


def limit_bounce(letter):
    """As Gmail answers a mail that it has accepted and not sent: it names no recipient."""
    return (
        f"From: mailer-daemon@googlemail.com\nMessage-ID: {make_msgid(domain='example.org')}\n"
        f"In-Reply-To: {letter.id}\nReferences: {letter.mail.get('References', '')} {letter.id}\n"
        f"Subject: Re: {letter.subject}\n\nYou have reached a limit for sending mail. Your message was not sent.\n"
    ).encode()
