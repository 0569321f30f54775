"""Mail that the server lists and does not hand over. It is waited for during a few rounds, then parked."""

import logging
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import exists, select
from sqlalchemy.dialects.sqlite import insert

from gm.mail.addresses import canonical, is_address, is_same_mailbox
from gm.mail.fingerprint import fingerprint
from gm.mail.transport import Arrival, Inbox, Withheld
from gm.service.context import App, Work
from gm.service.play import player_time
from gm.service.play.transaction import transaction
from gm.service.runner import parking
from gm.store.games import Game, Member
from gm.store.mail import Incoming

log = logging.getLogger(__name__)

ROUNDS = 3  # in which it is asked for, the first included
FAULT = "the server lists it but does not hand it over"

_WITHHELD = select(Incoming.id, Incoming.location).filter_by(status="withheld")


def note(work: Work, mails: Sequence[Withheld], earliest: datetime | None) -> None:
    for mail in mails:
        at = min(max(filter(None, (mail.at, earliest)), default=work.now()), work.now())
        sender = canonical(mail.sender) if is_address(mail.sender) else ""
        row = {"fingerprint": f"withheld {mail.location}", "arrived_at": at, "size": 0, "raw": b"", "attempts": 1}
        row |= {"fate": "withheld", "location": mail.location, "sender": sender}
        work.session.connection().execute(insert(Incoming).on_conflict_do_nothing(), row)


def ask_again(app: App, inbox: Inbox) -> None:
    with app.reading() as work:
        mails = work.session.execute(_WITHHELD).all()
    for number, location in mails:
        arrival = inbox.fetch_again(location or "")
        with transaction(app) as work:
            mail = work.session.get_one(Incoming, number)
            mail.attempts += 1
            if arrival:
                _take(work, mail, arrival)
            elif mail.attempts >= ROUNDS:
                log.error("mail %d is parked: %s", number, FAULT)
                is_member = work.session.scalar(select(exists().where(Member.address == mail.sender)))
                parking.park(work, mail, FAULT, "post/withheld.txt", may_answer=bool(is_member))
                player_time.allow_resending(work, _games_played_by(work, mail.sender), mail.arrived_at)


def _games_played_by(work: Work, sender: str | None) -> list[int] | None:
    """None if the server did not say who wrote, so that it may be anyone."""
    if not sender:
        return None
    players = (
        select(Member).join(Game).where(Game.stage == "running", Member.role == "player", Member.departure.is_(None))
    )
    return [
        player.game_id
        for player in work.session.scalars(players)
        if sender in (player.address, *player.aliases) or is_same_mailbox(sender, player.address)
    ]


def _take(work: Work, mail: Incoming, arrival: Arrival) -> None:
    if work.session.scalar(select(exists().where(Incoming.fingerprint == fingerprint(arrival)))):
        mail.status = "forgotten"  # it has come by another way
    else:
        mail.status, mail.location = "waiting", None
        mail.fingerprint, mail.size, mail.raw = fingerprint(arrival), arrival.size, arrival.raw
