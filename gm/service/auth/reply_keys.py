"""The secret keys in subjects."""

import re
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, select
from sqlalchemy.orm import joinedload

from gm.service.context import Work
from gm.store.games import Game, Key, KeyScope, Member, Turn
from gm.text.commands.entries import Entry

ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
LENGTH = 10
TRIED = 3  # keys looked up for one subject, so that one mail is not a thousand guesses
GAMELESS_LIFE = timedelta(days=7)  # and of the key that moves a place to a new address

_TOKEN = f"[{ALPHABET}]{{{LENGTH}}}"
_IN_SUBJECT = re.compile(rf"#\s?({_TOKEN})(?![a-z0-9])", re.IGNORECASE | re.ASCII)
_ANYWHERE = re.compile(rf"(?<![a-z0-9]){_TOKEN}(?![a-z0-9])", re.IGNORECASE | re.ASCII)
_OF_SEATS = select(Key.member_id, Key.address, Key.token).where(
    Key.member_id.in_(bindparam("members")), Key.turn_id.is_not_distinct_from(bindparam("turn")), Key.scope == "seat"
)
_WITH_ITS_GAME = (
    select(Key)
    .filter_by(token=bindparam("token"))
    .options(joinedload(Key.member).joinedload(Member.game).joinedload(Game.turn).joinedload(Turn.positions))
)


def key_for(work: Work, member: Member) -> str:
    """The member's key for the present phase, made when it is first needed."""
    return keys_for(work, member.game, [member])[member]


def keys_for(work: Work, game: Game, members: Sequence[Member]) -> dict[Member, str]:
    found = work.session.execute(_OF_SEATS, {"members": [member.id for member in members], "turn": game.turn_id})
    issued = {(number, address): token for number, address, token in found}
    return {one: issued.get((one.id, one.address)) or issue(work, one.address, one, "seat") for one in members}


def lasting_key(work: Work, member: Member, scope: KeyScope) -> str:
    """One that outlives its phase, and is the same in every letter."""
    issued = select(Key.token).filter_by(member=member, address=member.address, scope=scope).limit(1)
    return work.session.scalar(issued) or issue(work, member.address, member, scope)


def issue(work: Work, address: str, member: Member | None, scope: KeyScope, held: list[Entry] | None = None) -> str:
    """A "confirm" key is for one mail alone. It holds what waits, so what is confirmed is what was shown."""
    number = int.from_bytes(work.secret(f"key {scope} {address} {member and member.game.name}"))
    token = "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(LENGTH))
    turn = member.game.turn if member else None
    work.session.add(
        Key(token=token, address=address, member=member, turn=turn, scope=scope, issued_at=work.now(), held=held)
    )
    return token


def key_in(work: Work, subject: str, sender: str) -> Key | None:
    """The key in a subject, if it was sent to that address. From any other it is no key at all."""
    return next((key for key in keys_in(work, subject) if key.address == sender), None)


def keys_in(work: Work, subject: str) -> list[Key]:
    """Whoever they were sent to."""
    session = work.session
    held = {key.token: key for key in session.info.get("keys", ()) if key in session}
    found = (
        held.get(one) or session.scalars(_WITH_ITS_GAME, {"token": one}).unique().first() for one in tokens_in(subject)
    )
    session.info["keys"] = keys = list(filter(None, found))  # a mail asks several times
    return keys


def tokens_in(subject: str) -> list[str]:
    """Whatever is written as a key is."""
    return [token.lower() for token in _IN_SUBJECT.findall(subject)[:TRIED]]


def without_keys(work: Work, text: str, mask: str) -> str:
    """The text with every key masked, and whatever else is written as a key is, so that a guess learns nothing."""
    text = _IN_SUBJECT.sub(f"#{mask}", text)
    words = {word.lower() for word in _ANYWHERE.findall(text)}
    real = set(work.session.scalars(select(Key.token).where(Key.token.in_(words)))) if words else set()
    return _ANYWHERE.sub(lambda word: mask if word[0].lower() in real else word[0], text)
