"""The secret keys in subjects."""

import re
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gm.store.games import Game, Key, Member, Turn

ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
LENGTH = 10
TRIED = 3  # keys looked up for one subject, so that one mail is not a thousand guesses
GAMELESS_LIFE = timedelta(days=7)

_TOKEN = f"[{ALPHABET}]{{{LENGTH}}}"
_IN_SUBJECT = re.compile(rf"#\s?({_TOKEN})(?![a-z0-9])", re.IGNORECASE | re.ASCII)
_ANYWHERE = re.compile(rf"(?<![a-z0-9]){_TOKEN}(?![a-z0-9])", re.IGNORECASE | re.ASCII)
_ISSUED = select(Key.member_id, Key.address, Key.token).where(
    Key.member_id.in_(bindparam("members")),
    Key.turn_id.is_not_distinct_from(bindparam("turn")),
    Key.scope == bindparam("scope"),
)
_WITH_ITS_GAME = (
    select(Key, Member, Game, Turn)
    .outerjoin_from(Key, Member, Member.id == Key.member_id)
    .outerjoin(Game, Game.id == Member.game_id)
    .outerjoin(Turn, Turn.id == Key.turn_id)
    .where(Key.token == bindparam("token"), Key.address == bindparam("sender"))
)

Scope = Literal["seat", "press"]


def keys_for(session: Session, game: Game, members: Sequence[Member], scope: Scope, now: datetime) -> list[str]:
    """Each member's key for the present phase, made when it is first needed."""
    asked = {"members": [member.id for member in members], "turn": game.turn_id, "scope": scope}
    known = {(member, address): token for member, address, token in session.execute(_ISSUED, asked)}
    return [
        known.get((member.id, member.address))
        or _issue(session, Key(address=member.address, member_id=member.id, turn_id=game.turn_id, scope=scope), now)
        for member in members
    ]


def fresh_key(
    session: Session, held: list[str], address: str, game: Game | None, member: Member | None, now: datetime
) -> str:
    """A key for one mail alone. It holds the lines that wait for CONFIRM, so what is confirmed is what was shown."""
    key = Key(address=address, scope="confirm", held=held or None)
    if game and member:
        key.member_id, key.turn_id = member.id, game.turn_id
    return _issue(session, key, now)


def _issue(session: Session, key: Key, now: datetime) -> str:
    key.issued_at = now
    key.token = "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))
    session.add(key)
    return key.token


def key_in(session: Session, subject: str, sender: str) -> Key | None:
    """The key in a subject, if it was sent to that address. From any other it is no key at all."""
    for token in _IN_SUBJECT.findall(subject)[:TRIED]:
        if found := session.execute(_WITH_ITS_GAME, {"token": token.lower(), "sender": sender}).first():
            session.info["keyed"] = found  # held, the rest stays in the session and needs no query of its own
            key: Key = found[0]
            return key
    return None


def without_keys(session: Session, text: str, mask: str) -> str:
    """The text with every key masked, and whatever else is written as a key is: a guess learns nothing from it."""
    text = _IN_SUBJECT.sub(f"#{mask}", text)
    words = {word.lower() for word in _ANYWHERE.findall(text)}
    real = set(session.scalars(select(Key.token).where(Key.token.in_(words)))) if words else set()
    return _ANYWHERE.sub(lambda word: mask if word[0].lower() in real else word[0], text)
