"""After a restore: a game that is not as its players last saw it is paused, and its mail is parked for the GM."""

import logging
import re

from sqlalchemy import delete, select

from gm.mail.addresses import canonical
from gm.mail.heads import sender_of, subject_of
from gm.model.value import Remark, remark
from gm.service.auth import reply_keys
from gm.service.context import Work
from gm.service.games import deadlines, live_game
from gm.service.outbox import alerts
from gm.store.games import Game, Member
from gm.store.mail import Incoming, ServiceFlag, set_flag

log = logging.getLogger(__name__)

DIFFERS = "differs: "  # and a game's name: a flag for as long as the restore is being followed up
UNVERIFIED = "unverified: "  # and a game's name: a flag whose note is the id of the turn that was restored
PARKED = "it came after the backup, for a game that the restore could not bring up to date"

_NAME_AND_KEY = re.compile(r"\[([a-z0-9_-]{1,40}) #", re.IGNORECASE)


def note(work: Work, name: str, why: Remark) -> None:
    if work.session.get(ServiceFlag, DIFFERS + name):
        return
    set_flag(work.session, DIFFERS + name, work.now())
    _pause(work, name, why)


def differing(work: Work) -> set[str]:
    names = work.session.scalars(select(ServiceFlag.name).where(ServiceFlag.name.startswith(DIFFERS)))
    return {name.removeprefix(DIFFERS) for name in names}


def park(mail: Incoming) -> None:
    mail.status, mail.fault, mail.is_repeat = "parked", PARKED, True
    mail.sender = sender(mail)


def park_if_its_game_differs(work: Work, mail: Incoming) -> bool:
    if games_of(work, mail) & differing(work):
        park(mail)
    return mail.status == "parked"


def sender(mail: Incoming) -> str:
    return canonical(sender_of(mail.raw))


def games_of(work: Work, mail: Incoming) -> set[str]:
    """Those that the mail could act on."""
    if keyed := {key.member.game.name for key in reply_keys.keys_in(work, subject_of(mail.raw)) if key.member}:
        return keyed
    own = _games_of_sender(work, mail)
    return own.intersection(_words(subject_of(mail.raw))) or own


def games_with_unknown_key(work: Work, mail: Incoming) -> set[str]:
    """The games of which the mail answers a letter that this database knows nothing of."""
    subject = subject_of(mail.raw)
    if not reply_keys.tokens_in(subject) or reply_keys.keys_in(work, subject):
        return set()
    return _games_of_sender(work, mail).intersection(_words(subject))


def unknown_game(work: Work, mail: Incoming) -> str | None:
    """The game that stands with a key in the mail's subject, if this database has no game of that name."""
    found = _NAME_AND_KEY.search(subject := subject_of(mail.raw))
    name = found[1].lower() if found and reply_keys.tokens_in(subject) else None
    return None if name is None or work.session.scalar(select(Game.id).filter_by(name=name)) else name


_UNVERIFIED = select(ServiceFlag.name).where(ServiceFlag.name.between(UNVERIFIED, UNVERIFIED + "~"))


def any_is_unverified(work: Work) -> bool:
    return work.session.scalar(_UNVERIFIED) is not None


def shows_a_lost_letter(work: Work, mail: Incoming) -> bool:
    """Without a journal, the first sign that a game had gone further may come much later. If so, the mail is parked."""
    for name in games_with_unknown_key(work, mail):
        flag = work.session.get(ServiceFlag, UNVERIFIED + name)
        if flag and flag.note == str(live_game.named(work, name).row.turn_id):
            park(mail)
            _pause(work, name, remark("restore_unknown_key", number=mail.id, sender=mail.sender))
    return mail.status == "parked"


def _pause(work: Work, name: str, why: Remark) -> None:
    game, fault = live_game.find(work, name), work.words.say(why)
    log.error("%s differs after the restore: %s", name, fault)
    work.session.execute(delete(ServiceFlag).filter_by(name=UNVERIFIED + name))
    if game and game.row.stage == "running":
        deadlines.pause(game, remark("news_restored"))
    if game and game.is_live:
        game.row.fault = f"it differs from what was played before the restore. {fault}"
    phase = game.turn.phase if game and game.has_started else None
    notice = "post/restored.txt" if game else "post/restored_lost_game.txt"
    alerts.tell_masters(work, notice, name, fault=fault, phase=phase, is_paused=game and game.is_live)


def _games_of_sender(work: Work, mail: Incoming) -> set[str]:
    address = sender(mail)
    own = select(Game.name).join(Member).where(Member.address == address, Member.departure.is_(None))
    return set(work.session.scalars(select(Game.name) if address in work.config.masters else own))


def _words(subject: str) -> list[str]:
    return re.findall(r"[a-z0-9_-]+", subject.lower())
