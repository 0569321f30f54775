"""Whose mail is read and answered, and whether the answer may quote it.

Anyone can put any address in From. So an answer to a mail without proof may be a letter to a third party.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from gm.mail.addresses import mailbox
from gm.service.context import Work
from gm.service.lengths import DAY, HOUR
from gm.service.policy import ranks, rate_limits
from gm.service.policy.rate_limits import Limit
from gm.store.games import Member
from gm.store.mail import Outgoing, Rank

SAME_ANSWERS_PER_DAY = 10
FULL_HOURS_PER_DAY = 4

_IS_RECENT, _IS_ALIKE = Outgoing.queued_at > bindparam("hour_ago"), Outgoing.text == bindparam("text")
_COUNTS = select(
    func.count(), *(func.count().filter(which) for which in (_IS_RECENT, _IS_ALIKE, _IS_RECENT & _IS_ALIKE))
).where(
    Outgoing.recipient == bindparam("address"),
    Outgoing.answers == bindparam("proof"),
    Outgoing.queued_at > bindparam("day_ago"),
    Outgoing.queued_at < bindparam("hour_on"),
)


@dataclass(frozen=True)
class Writer:
    address: str  # that an answer would go to
    member: Member | None
    has_proof: bool  # a password, or any key that was sent to the address, however old
    failed_dmarc: bool
    asks: Callable[[], bool]  # whether the mail asks for anything; it takes time to find out


class Admission(NamedTuple):
    may_quote: bool  # else the answer has gm's own words alone
    is_spam: bool = False  # it is answered, but not worth keeping
    last_of: int = 0  # the limit, if this answer is the last that it allows


def admit(work: Work, writer: Writer) -> Admission | None:
    """None if the mail is to be dropped, in which case nothing has been counted. A player's or a GM's never is."""
    member = writer.member or ranks.best_place(work, writer.address)
    limits = _limits(work, writer, member)
    if limits is None:
        return None
    for limit, who in limits:
        limit.count(work, who)
    is_spam = member is None and bool(limits) and not writer.asks()
    if not limits or writer.has_proof:
        is_trusted = writer.address in work.config.masters or bool(member and member.is_proven)
        return Admission(may_quote=(writer.has_proof or is_trusted) and not is_spam)
    own, who = limits[-1]
    return Admission(False, is_spam, own.most if own.is_reached(work, who) else 0)


def would_admit(work: Work, writer: Writer) -> bool:
    return _limits(work, writer, writer.member or ranks.best_place(work, writer.address)) is not None


def _limits(work: Work, writer: Writer, member: Member | None) -> list[tuple[Limit, str]] | None:
    """Those that an answer counts against, each with whom it is for. None if there can be no answer."""
    if ranks.of_reader(work, writer.address, member) <= Rank.MASTER:
        return []
    own = mailbox(writer.address)
    if writer.has_proof:
        limits = [] if member or writer.asks() else [(rate_limits.IDLE_STRANGER, own)]
    elif writer.failed_dmarc:
        return None
    else:
        everyone = None if member and member.is_proven else rate_limits.strangers_answers(work)
        idle = [(rate_limits.idle_strangers(work), ""), (rate_limits.IDLE_STRANGER, own)]
        limits = idle if not writer.asks() else [(everyone, "")] if everyone else []
        limits.append((rate_limits.keyless_answers(work), own))
    return None if any(limit.is_reached(work, who) for limit, who in limits) else limits


def has_room(work: Work, address: str, is_signed: bool, text: str = "") -> bool:
    """Two auto-responders can answer each other for ever, so the answers stop. The mail itself is still obeyed."""
    today, this_hour, alike, _ = _count(work, address, is_signed, text)
    cap = _hourly(work, is_signed)
    return this_hour < cap and today < cap * FULL_HOURS_PER_DAY and (not text or alike < SAME_ANSWERS_PER_DAY)


def is_to_be_warned(work: Work, address: str, is_signed: bool, warning: str) -> bool:
    """That the answers stop: once in an hour, and no more when the day's are used up."""
    today, _, _, warned = _count(work, address, is_signed, warning)
    return not warned and today <= _hourly(work, is_signed) * FULL_HOURS_PER_DAY


def caps(work: Work, is_signed: bool) -> dict[str, int]:
    """For the warning."""
    hourly = _hourly(work, is_signed)
    return {"hourly": hourly, "daily": hourly * FULL_HOURS_PER_DAY, "alike": SAME_ANSWERS_PER_DAY}


def _hourly(work: Work, is_signed: bool) -> int:
    return work.config.limits.answers_per_hour if is_signed else work.config.limits.unsigned_answers_per_hour


def _count(work: Work, address: str, is_signed: bool, text: str) -> tuple[int, ...]:
    """The answers of the last day and of the last hour, and those of each with that text."""
    now, proof = work.now(), "signed" if is_signed else "unsigned"
    times = {"day_ago": now - DAY, "hour_ago": now - HOUR, "hour_on": now + HOUR}
    return tuple(work.session.execute(_COUNTS, {"address": address, "proof": proof, "text": text, **times}).one())
