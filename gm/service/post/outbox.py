"""Letters are queued in the transaction that gives cause for them, and sent later."""

import hashlib
import logging
import secrets
import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import timedelta

from sqlalchemy import Connection, bindparam, func, insert, select
from sqlalchemy.orm import Session

from gm.mail.letter import Letter, Picture
from gm.service.post.office import Office
from gm.store.mailroom import Drawing, Enclosure, Outgoing, Writer

log = logging.getLogger(__name__)

SAME_ANSWERS_PER_DAY = 10
FULL_HOURS_PER_DAY = 4

_ANSWERS_GIVEN = select(
    func.count().filter(Outgoing.queued_at > bindparam("hour_ago")),
    func.count(),
    func.count().filter(Outgoing.text == bindparam("text")),
    func.count().filter(Outgoing.text == bindparam("last_word"), Outgoing.queued_at > bindparam("hour_ago")),
).where(
    Outgoing.recipient == bindparam("to"),
    Outgoing.queued_at > bindparam("day_ago"),
    Outgoing.answers == bindparam("writer"),
)
_NEW_LETTER, _NEW_ENCLOSURE = insert(Outgoing), insert(Enclosure)
_TEXTS = select(Outgoing.text, Outgoing.html).where(Outgoing.recipient == bindparam("to"))
_PARENT = _TEXTS.where(Outgoing.message_id == bindparam("parent"), Outgoing.text != "")
_LATEST = _TEXTS.order_by(Outgoing.queued_at.desc(), Outgoing.id.desc()).limit(bindparam("count"))


def queue(office: Office, session: Session, letter: Letter) -> None:
    """Add a letter to the outbox. It gets its Message-ID now, so that sending it twice makes one mail."""
    letter = replace(letter, to=letter.to.lower())
    writer: Writer = "signed" if letter.signed else "unsigned"
    if letter.kind not in ("receipt", "notice") or letter.to != session.info.get("answering"):
        _store(office, session, letter, None)
    elif answer := _within_the_cap(office, session, letter, writer):
        _store(office, session, answer, writer)


def answering(session: Session, address: str | None) -> None:
    """Say whose mail this transaction handles. Receipts and notices to that address count against its cap."""
    session.info["answering"] = address and address.lower()


def tell(
    office: Office, session: Session, to: str, template: str, /, game: str | None = None, **values: object
) -> None:
    """Queue a notice. The template's first line is the subject."""
    subject, _, text = office.words.render(template, game=game, **values).strip().partition("\n")
    queue(office, session, Letter(to, subject, text.strip() + "\n", "notice", game))


def tell_masters(office: Office, session: Session, template: str, /, game: str | None = None, **values: object) -> None:
    for master in office.config.masters:
        tell(office, session, master, template, game, **values)


def last_texts(session: Session, address: str, references: Sequence[str] = (), count: int = 10) -> list[str]:
    """The text and HTML that a reply is likely to quote: of the letter that it answers, else of the last few."""
    connection, to = session.connection(), {"to": address.lower()}
    found = connection.execute(_PARENT, to | {"parent": _storable(references[-1])}).all() if references else None
    found = found or connection.execute(_LATEST, to | {"count": count}).all()
    return [part for letter in found for part in letter if part]


def _within_the_cap(office: Office, session: Session, letter: Letter, writer: Writer) -> Letter | None:
    """Two machines can answer each other for ever, so the answers stop. The mail itself is still obeyed."""
    now, limits = office.now(), office.config.limits
    last_word = office.words.render("post/capped.txt")
    asked = {"to": letter.to, "text": letter.text, "last_word": last_word, "writer": writer}
    window = {"hour_ago": now - timedelta(hours=1), "day_ago": now - timedelta(days=1)}
    this_hour, today, alike, warned = session.connection().execute(_ANSWERS_GIVEN, asked | window).one()
    cap = limits.answers_per_hour if letter.signed else limits.unsigned_answers_per_hour
    if this_hour < cap and today < cap * FULL_HOURS_PER_DAY and alike < SAME_ANSWERS_PER_DAY:
        return letter
    log.warning("too many answers to %s: this one is not sent", letter.to)
    if warned or today > cap * FULL_HOURS_PER_DAY:
        return None
    return replace(letter, text=last_word, kind="notice", html=None, pictures=(), attachments=())


def _store(office: Office, session: Session, letter: Letter, answers: Writer | None) -> None:
    connection = session.connection()
    row = {
        "message_id": f"<{secrets.token_hex(12)}@{office.config.address.partition('@')[2]}>",
        "recipient": letter.to,
        "kind": letter.kind,
        "game": letter.game or None,
        "phase": letter.phase or None,
        "in_reply_to": letter.in_reply_to and _storable(letter.in_reply_to),
        "references": _storable(" ".join(letter.references)),
        "answers": answers,
        "queued_at": office.now(),
        "subject": _storable(letter.subject),
        "text": _storable(letter.text),
        "html": letter.html and _storable(letter.html),
    }
    number = connection.execute(_NEW_LETTER, row).lastrowid
    for picture in letter.pictures:
        drawn = {"name": picture.name, "media_type": "image/png", "digest": _keep(connection, picture)}
        connection.execute(_NEW_ENCLOSURE, {"outgoing_id": number, **drawn})
    for file in letter.attachments:
        connection.execute(_NEW_ENCLOSURE, {"outgoing_id": number, **asdict(file)})


def _keep(connection: Connection, picture: Picture) -> str:
    svg = picture.svg.encode(errors="replace")
    digest = hashlib.sha256(svg).hexdigest()
    if not connection.scalar(select(Drawing.digest).where(Drawing.digest == digest)):
        connection.execute(insert(Drawing), {"digest": digest, "packed_svg": zlib.compress(svg, 1)})
    return digest


def _storable(text: str) -> str:
    """Badly encoded mail leaves halves of characters in what is quoted back."""
    return text.encode(errors="replace").decode().replace("\0", "")
