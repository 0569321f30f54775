"""Letters are queued in the transaction that causes them, and sent later."""

import hashlib
import logging
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from sqlalchemy import bindparam, select

from gm.mail.addresses import canonical
from gm.mail.letter import Letter, Picture
from gm.service.context import Work
from gm.service.policy import answers, effort, ranks
from gm.store.games import Member
from gm.store.layouts import LayoutStep, keep_layout
from gm.store.mail import Drawing, Enclosure, Outgoing, Page, Proof, Rank
from gm.store.packing import unpack

log = logging.getLogger(__name__)

_SENT_TO = (
    select(Outgoing.text, Outgoing.packed_html, Page.html)
    .outerjoin(Outgoing.page)
    .where(Outgoing.recipient == bindparam("address"))
)
_PARENT = _SENT_TO.where(Outgoing.message_id == bindparam("parent"), Outgoing.text != "")
_LATEST = _SENT_TO.order_by(Outgoing.queued_at.desc(), Outgoing.id.desc()).limit(bindparam("count"))


@dataclass(frozen=True)
class PendingPicture(Picture):
    """A map that is drawn once its layout has been worked out. Its `svg` is only a note of what to draw."""

    steps: tuple[LayoutStep, ...]  # to its layout; a dry run may have undone those that were stored
    fallback_text: str | None = None  # for its letter, if the layout fails
    fallback_html: str | None = None


def add(
    work: Work, letter: Letter, calls_for: int | None = None, member: Member | None = None, rank: Rank | None = None
) -> None:
    """The letter gets its Message-ID now, so that sending it twice makes one mail.

    `calls_for` is a turn's id, and `member` the reader's place in the game. Without a `rank` it gets its usual one.
    """
    letter = replace(letter, to=canonical(letter.to))
    is_answer = not calls_for and letter.kind in ("receipt", "notice") and letter.to == work.answering
    if rank is None:
        rank = ranks.of_letter(work, letter, member, is_call=bool(calls_for), is_answer=is_answer)
    if letter.kind == "press" and work.is_repeat:
        work.withheld_press.append(letter)
    elif not is_answer:
        _store(work, letter, rank, None, calls_for)
    elif answer := _within_the_cap(work, letter):
        _store(work, answer, rank, "signed" if letter.signed else "unsigned")


def add_notice(
    work: Work, to: str, template: str, /, game: str | None = None, rank: Rank | None = None, **values: object
) -> None:
    """The template's first line is the subject."""
    subject, _, text = work.words.render(template, game=game, **values).strip().partition("\n")
    add(work, Letter(to, subject, text.strip() + "\n", "notice", game), rank=rank)


def last_texts(work: Work, address: str, references: Sequence[str] = (), count: int = 10) -> list[str]:
    """The text and HTML that a reply is likely to quote: of the letter that it answers, else of the last few."""
    which = {"address": canonical(address), "parent": _storable("".join(references[-1:])), "count": count}
    execute = work.session.execute
    found = (execute(_PARENT, which).all() if references else ()) or execute(_LATEST, which).all()
    return [part for text, html, page in found for part in (text, html and unpack(html, page or "")) if part]


def _within_the_cap(work: Work, letter: Letter) -> Letter | None:
    """The answer, or a warning that the answers stop, or nothing."""
    if answers.has_room(work, letter.to, letter.signed, _storable(letter.text)):
        return letter
    log.warning("too many answers to %s: this one is not sent", letter.to)
    warning = work.words.render("post/capped.txt", **answers.caps(work, letter.signed))
    if not answers.is_to_be_warned(work, letter.to, letter.signed, warning):
        return None
    return replace(letter, text=warning, kind="notice", html=None, pictures=(), attachments=())


def new_message_id(work: Work, purpose: str) -> str:
    return f"<{work.secret(purpose).hex()[:24]}@{work.config.address.partition('@')[2]}>"


def _store(work: Work, letter: Letter, rank: Rank, proof: Proof | None, calls_for: int | None = None) -> None:
    pictures = [_enclosed(work, picture) for picture in letter.pictures]
    message_id = new_message_id(work, f"letter {letter.kind} {letter.to} {letter.game}")
    row = Outgoing(
        message_id=letter.message_id or message_id,
        recipient=letter.to,
        kind=letter.kind,
        game=letter.game or None,
        phase=letter.phase or None,
        in_reply_to=letter.in_reply_to and _storable(letter.in_reply_to),
        references=_storable(" ".join(letter.references)),
        answers=proof,
        rank=rank,
        unsubscribe=letter.unsubscribe,
        turn_id=calls_for,
        queued_at=work.now(),
        subject=_storable(letter.subject),
        text=_storable(letter.text),
        enclosures=[*pictures, *(Enclosure(**asdict(file)) for file in letter.attachments)],
    )
    if letter.html:
        html = _storable(letter.html)
        row.page = work.pages.setdefault((letter.game, letter.phase), Page(html=html))
        row.html = html
    work.session.add(row)
    effort.note_letter(work, letter)


def _enclosed(work: Work, picture: Picture) -> Enclosure:
    enclosure = Enclosure(name=picture.name, media_type="image/png", drawing=(drawing := drawing_of(work, picture)))
    if isinstance(picture, PendingPicture) and not drawing.drawn:
        drawing.layout = [keep_layout(work.session, step, played=False) for step in picture.steps][-1].digest
        enclosure.fallback_text = picture.fallback_text and _storable(picture.fallback_text)
        enclosure.fallback_html = picture.fallback_html and _storable(picture.fallback_html)
    return enclosure


def drawing_of(work: Work, picture: Picture) -> Drawing:
    svg = picture.svg.encode(errors="replace")
    digest = hashlib.sha256(svg).hexdigest()
    if (drawing := work.session.get(Drawing, digest)) is None:
        work.session.add(drawing := Drawing(digest=digest, packed_svg=zlib.compress(svg, 1)))
    return drawing


def _storable(text: str) -> str:
    """Badly encoded mail leaves halves of characters in what is quoted back."""
    return text.encode(errors="replace").decode().replace("\0", "")
