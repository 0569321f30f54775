"""Whose fault it is that a letter did not arrive. That follows from who else got mail, and nothing is changed here.

The server's words settle it only when they name gm's own account, or when there is no other mail to compare with.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import load_only

from gm.mail import refusals
from gm.mail.refusals import Blame
from gm.service.context import Work
from gm.service.lengths import DAY
from gm.store.games import Game, Member
from gm.store.mail import Outgoing

BOUNCES_ALONE = 3  # for gm's own limit, that are believed though nobody else's letters have any

_IS_SENT = Outgoing.progress == "sent"
_IS_UNTRIED = (Outgoing.progress == "waiting") & Outgoing.fault.is_(None)
_HAS_FAILED = Outgoing.progress.in_(("waiting", "failed")) & Outgoing.fault.is_not(None)
_ANY_UNCLEAR = select(exists().where(_HAS_FAILED, Outgoing.blame == "unclear"))
_FACTS = (
    "recipient",
    "game",
    "turn_id",
    "answers",
    "queued_at",
    "progress",
    "attempts",
    "settled_at",
    "fault",
    "blame",
)


def verdicts(work: Work) -> dict[Outgoing, Blame]:
    """For each letter that has failed since the last verdict, and each recent one that proves part of an outage."""
    if not work.session.scalar(_ANY_UNCLEAR):
        return {}
    is_open = Outgoing.blame.in_(("unclear", "sender")) | Outgoing.queued_at.between(work.now() - DAY, work.now())
    failures = _letters(work, _HAS_FAILED, is_open)
    evidence = _Evidence(work, failures)
    found = {letter: evidence.blame_for(letter) for letter in failures if letter.blame != "sender"}
    return {letter: blame for letter, blame in found.items() if letter.blame == "unclear" or blame == "sender"}


def limit_bounce_is_credible(work: Work, letter: Outgoing) -> bool:
    """A player can write one too. But a limit on gm's account would meet other people's letters as well."""
    lately = (Outgoing.progress == "waiting") | (Outgoing.settled_at > (letter.settled_at or work.now()) - DAY)
    others = Outgoing.progress.in_(("waiting", "sent")), Outgoing.recipient != letter.recipient
    return letter.attempts < BOUNCES_ALONE or _any(work, lately, *others, Outgoing.blame == "sender")


def is_recent(work: Work, letter: Outgoing, at: datetime) -> bool:
    """A wrong clock may have dated the letter too early, but has then had its game's deadline set again."""
    set_at = work.session.scalar(select(Game.deadline_set_at).filter_by(name=letter.game or ""))
    return at - DAY < max(filter(None, (letter.settled_at, letter.queued_at, set_at)))


class _Evidence:
    def __init__(self, work: Work, failures: Sequence[Outgoing]) -> None:
        self.work = work
        self.known_bad = set(work.session.scalars(select(Member.address).where(Member.bounced_at.is_not(None))))
        telling = [one for one in failures if one.answers != "unsigned"]  # anyone can cause a letter to a stranger
        self.newly_failing = {one.recipient for one in telling} - self.known_bad
        self.met_by_a_master = {
            words
            for master in work.config.masters
            if (words := self._stopped_at(master))
            and any(one.recipient != master and _gist(one) == words for one in telling)
        }

    def blame_for(self, letter: Outgoing) -> Blame:
        named = refusals.blame_for(letter.fault or "")
        if letter.answers == "unsigned":
            return "recipient"
        if _gist(letter) in self.met_by_a_master:
            return "sender"
        if (call := self._rest_of_call(letter)) is not None and self._any(call):
            return "recipient" if self._any(call, _IS_SENT) else "unclear" if self._any(call, _IS_UNTRIED) else "sender"
        # A master's mailbox is often on gm's own server, and gets mail when nobody else does.
        others = Outgoing.recipient.not_in((letter.recipient, *self.work.config.masters))
        if letter.recipient in self.known_bad or self._has_gone_since(letter, others):
            return "recipient"
        if self._any(_IS_UNTRIED, others):
            return "unclear"
        if named == "sender" or self.newly_failing - {letter.recipient}:
            return "sender"
        if call is None or named == "recipient" or letter.progress == "failed":
            return "recipient"
        return "recipient" if self._has_gone_since(letter, Outgoing.recipient != letter.recipient) else "unclear"

    def _rest_of_call(self, letter: Outgoing) -> ColumnElement[bool] | None:
        """The letters that call on the game's other players, with this one or after it. None if it is no call now."""
        game = select(Game.id).filter_by(name=letter.game, turn_id=letter.turn_id)
        if letter.turn_id is None or (game_id := self.work.session.scalar(game)) is None:
            return None
        players = select(Member.address).where(Member.game_id == game_id, Member.address != letter.recipient)
        same_call = (Outgoing.game == letter.game) & (Outgoing.turn_id == letter.turn_id)
        no_earlier = (Outgoing.queued_at >= letter.queued_at) | (Outgoing.id > letter.id)
        return Outgoing.recipient.in_(players) & same_call & no_earlier

    def _has_gone_since(self, letter: Outgoing, to: ColumnElement[bool]) -> bool:
        since = Outgoing.settled_at.between(letter.queued_at, self.work.now()), Outgoing.id > letter.id
        return any(self._any(_IS_SENT, to, one) for one in since)

    def _stopped_at(self, master: str) -> str | None:
        """The gist of the refusal, if mail to the master has begun to fail and no later letter has gone to anyone."""
        to_master = Outgoing.recipient == master
        last_sent = self.work.session.scalar(select(func.max(Outgoing.id)).where(to_master, _IS_SENT)) or 0
        failed = _letters(self.work, to_master, _HAS_FAILED, Outgoing.id > last_sent)
        return _gist(failed[-1]) if failed and not self._any(_IS_SENT, Outgoing.id > failed[0].id) else None

    def _any(self, *where: ColumnElement[bool]) -> bool:
        return _any(self.work, *where)


def _gist(letter: Outgoing) -> str:
    return refusals.gist(letter.fault or "")


def _any(work: Work, *where: ColumnElement[bool]) -> bool:
    return bool(work.session.scalar(select(exists().where(*where))))


def _letters(work: Work, *where: ColumnElement[bool]) -> Sequence[Outgoing]:
    facts: list[Any] = [getattr(Outgoing, name) for name in _FACTS]
    return work.session.scalars(select(Outgoing).where(*where).options(load_only(*facts)).order_by(Outgoing.id)).all()
