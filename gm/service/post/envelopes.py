"""Letters read back from the outbox, with their pictures and their place in a thread."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session, aliased

from gm.config import Config
from gm.mail.compose import compose
from gm.mail.letter import Attachment, Letter
from gm.store.mailroom import Drawing, Enclosure, Outgoing

_earlier = aliased(Outgoing)
_FIRST_OF_THE_GAME = (
    select(_earlier.message_id)
    .where(_earlier.recipient == Outgoing.recipient, _earlier.game == Outgoing.game, _earlier.id < Outgoing.id)
    .order_by(_earlier.id)
    .limit(1)
    .scalar_subquery()
)
_LETTERS = select(Outgoing.__table__, _FIRST_OF_THE_GAME.label("thread")).where(
    Outgoing.id.in_(bindparam("numbers", expanding=True))
)
_ENCLOSURES = (
    select(Enclosure.outgoing_id, Enclosure.name, Enclosure.media_type, Enclosure.digest)
    .add_columns(func.coalesce(Enclosure.content, Drawing.png).label("content"))
    .outerjoin(Drawing)
    .where(Enclosure.outgoing_id.in_(bindparam("numbers", expanding=True)))
    .order_by(Enclosure.id)
)


@dataclass(frozen=True)
class Envelope:
    number: int
    message_id: str
    date: datetime
    sender: tuple[str, str]
    letter: Letter
    pngs: dict[str, bytes | None]

    def sealed(self) -> bytes:
        return compose(self.letter, self.sender, self.message_id, self.date, self.pngs)

    def __str__(self) -> str:
        """For the log, so without the subject, which holds a key."""
        about = " ".join(filter(None, (self.letter.game, self.letter.phase, self.letter.kind)))
        return f"letter {self.number} ({about}) to {self.letter.to}"


def envelopes(config: Config, session: Session, numbers: Sequence[int]) -> list[Envelope]:
    """Each letter refers to the first that its recipient had from the game, so that a game's mails make one thread."""
    connection = session.connection()
    pngs: defaultdict[int, dict[str, bytes | None]] = defaultdict(dict)
    files = defaultdict(list)
    for enclosure in connection.execute(_ENCLOSURES, {"numbers": numbers}):
        if enclosure.digest:
            pngs[enclosure.outgoing_id][enclosure.name] = enclosure.content
        else:
            files[enclosure.outgoing_id].append(Attachment(enclosure.name, enclosure.media_type, enclosure.content))
    found = {}
    for row in connection.execute(_LETTERS, {"numbers": numbers}):
        letter = Letter(
            to=row.recipient,
            subject=row.subject,
            text=row.text,
            kind=row.kind,
            game=row.game,
            phase=row.phase,
            html=row.html,
            attachments=tuple(files[row.id]),
            in_reply_to=row.in_reply_to,
            references=tuple(filter(None, (row.thread, *row.references.split(), row.in_reply_to))),
        )
        sender = (config.zine, config.address)
        found[row.id] = Envelope(row.id, row.message_id, row.queued_at, sender, letter, pngs[row.id])
    return [found[number] for number in numbers]
