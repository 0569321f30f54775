"""The press that has been passed on in a game: its threads, and who gets an answer."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Select, bindparam, func, or_, select
from sqlalchemy.orm import joinedload

from gm.model.view import MASTER
from gm.service.auth import reply_keys
from gm.service.context import Work
from gm.service.games.live_game import LiveGame
from gm.service.games.roster import is_present
from gm.store.games import Member
from gm.store.press import PressCopy, PressItem

_COPIES = (
    select(PressCopy)
    .options(joinedload(PressCopy.item).joinedload(PressItem.first))
    .filter_by(member_id=bindparam("member"))
)
_WITH_KEY = _COPIES.where(PressCopy.token.in_(bindparam("named")))
_WITH_ID = _COPIES.where(PressCopy.message_id.in_(bindparam("named")), PressCopy.token.is_not(None))
_THREAD = select(PressItem.id).where(or_(PressItem.id == bindparam("first"), PressItem.first_id == bindparam("first")))
_OWN_COPIES = (
    select(PressCopy.item_id, PressCopy.message_id)
    .join(PressItem)
    .where(PressCopy.member_id == bindparam("member"), PressCopy.item_id.in_(_THREAD.correlate(None)))
)
_UP_TO = _OWN_COPIES.where(PressItem.id <= bindparam("last")).order_by(PressCopy.id.desc()).limit(bindparam("most"))
_UNSIGNED = _OWN_COPIES.where(~PressItem.signed).limit(1)
_SAID = select(func.count()).where(
    PressItem.first_id == bindparam("first"),
    PressItem.member_id == bindparam("member"),
    PressItem.text.in_(bindparam("forms")),
    PressItem.at > bindparam("since"),
)


def answered(work: Work, member: Member, subject: str, references: Sequence[str]) -> PressCopy | None:
    """The member's letter of press that a mail answers. The subject's key decides; without one, the headers do."""
    if reply_keys.tokens_in(subject):
        copies, named = _WITH_KEY, [key.token for key in reply_keys.keys_in(work, subject) if key.scope == "press"]
    else:
        copies, named = _WITH_ID, _parent_in(references)
    return work.session.scalar(copies, {"member": member.id, "named": named}) if named else None


def game_answered(references: Sequence[str]) -> Select[int]:
    """The id of the game whose letter of press the headers name last, for a reply that has lost its subject."""
    return select(PressItem.game_id).join(PressCopy).where(PressCopy.message_id.in_(_parent_in(references)))


def _parent_in(references: Sequence[str]) -> list[str]:
    """The last of them, if it could be one of ours."""
    return [one for one in references[-1:] if one.isascii()]


def message_ids(game: LiveGame, item: PressItem, member: Member, most: int) -> list[tuple[int, str | None]]:
    """The member's last copies in the thread, up to that item, oldest first: each item's id and its Message-ID."""
    which = {"member": member.id, "first": item.thread_id, "last": item.id, "most": most}
    return [(number, message_id) for number, message_id in game.work.session.execute(_UP_TO, which)][::-1]


def has_unsigned(game: LiveGame, copy: PressCopy) -> bool:
    """Whether any that its reader has of the thread is."""
    which = {"member": copy.member_id, "first": copy.item.thread_id}
    return not copy.item.signed or game.work.session.scalar(_UNSIGNED, which) is not None


def times_said(game: LiveGame, copy: PressCopy, forms: Sequence[str], since: datetime) -> int:
    """By its reader, in that thread, in any of those forms."""
    which = {"member": copy.member_id, "first": copy.item.thread_id, "forms": forms, "since": since}
    return game.work.session.scalar(_SAID, which) or 0


def writers(game: LiveGame, item: PressItem) -> list[Member]:
    """Who answers for an item now. Signed press is the power's; unsigned press stays its writer's alone."""
    if item.signed and item.writer in game.powers:
        return [seat for power, seat in game.people.seats.items() if power == item.writer]
    if item.writer == MASTER:
        return [one for one in game.people.masters if one is item.member] or game.people.masters
    return [item.member] if item.member and not item.member.departure else []


def readers(game: LiveGame, item: PressItem) -> list[Member]:
    """Those who got it. A seat's next holder stands in, but not for an unsigned thread's writer: that would tell."""
    first, seats = item.first or item, game.people.seats
    unnamed = None if first.signed else first.member
    had = (copy.member for copy in item.copies if copy.token)
    now = (seats.get(one.power or "", one) if one is not unnamed else one for one in had)
    return [member for member in now if is_present(game.work, member)]


def of(game: LiveGame, member: Member, most: int) -> list[PressItem]:
    """The latest that the member wrote or got, oldest first."""
    own = select(PressItem).where(PressItem.id.in_(select(PressCopy.item_id).filter_by(member=member)))
    return list(game.work.session.scalars(own.where(PressItem.text != "").order_by(PressItem.id.desc()).limit(most)))[
        ::-1
    ]


def writer_shown(game: LiveGame, item: PressItem, reader: Member) -> str | None:
    """None if the reader may not know. Only a GM who does not play sees through unsigned press."""
    sees_all = reader.role == "master" and reader in game.people.impartial_masters
    return item.writer if item.signed or sees_all or item.member is reader else None
