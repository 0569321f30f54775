"""What the round and the command line ask of the games. Each call is part of the caller's transaction."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gm.mail.letter import Letter
from gm.mail.reading import Message, Unreadable
from gm.model.value import remark
from gm.service.game import clock, judging
from gm.service.game.table import Table
from gm.service.letters import notices
from gm.service.letters.mailing import addressed, compose, keys_of
from gm.service.post import outbox, troubles
from gm.service.post.office import Office
from gm.service.visit import mail, obeying, receipts
from gm.service.visit.answer import Answer
from gm.service.visit.callers import Caller, Door
from gm.service.visit.visit import Visit
from gm.store.games import Game, Member
from gm.text.commands.lines import Command, passwords_in
from gm.text.commands.script import Entry, Text, read_script

QUOTABLE = 3  # of our last letters to an address, that a reply may be quoting


class Handled(NamedTuple):
    summary: str  # for the log: it holds nothing secret
    had_password: bool = False


def handle(office: Office, session: Session, message: Message, arrived_at: datetime) -> Handled:
    """Obey and answer a person's mail."""
    text = message.new_text(outbox.last_texts(session, message.sender, message.references, QUOTABLE))
    visits = mail.handle(Door(office, session, message.sender, message.subject, arrived_at), message, text)
    had_password = any(passwords_in(line) for line in (*text.lines, *text.set_aside))
    return Handled("; ".join(map(_summary, visits)), had_password)


def _summary(visit: Visit) -> str:
    outcome = "held for CONFIRM" if visit.held else "obeyed" if visit.has_changed else "nothing changed"
    return f"{visit.game.name if visit.game else 'no game'}: {outcome}"


def admin(office: Office, session: Session, game: str | None, lines: Sequence[str]) -> Answer:
    """Obey a GM at the command line, who needs no proof."""
    entries = [_headless(entry) for entry in read_script(lines)]
    creates = any(isinstance(entry, Command) and entry.verb == "create" for entry in entries[:1])
    table = Table.named(office, session, game) if game is not None and not creates else None
    visit = Visit(office, session, Caller("", "full", is_master=True, table=table), office.now())
    obeying.obey(visit, entries)
    obeying.finish(visit)
    return receipts.in_words(visit)


def judges(lines: Sequence[str]) -> bool:
    """Whether a GM's lines would adjudicate the orders on file."""
    return any(isinstance(entry, Command) and entry.verb in ("process", "predict") for entry in read_script(lines))


def _headless(entry: Entry) -> Entry:
    """The lines that say who is writing have no meaning there."""
    return Text(entry.line) if isinstance(entry, Command) and entry.verb in ("signon", "signoff", "game") else entry


def refuse(office: Office, session: Session, unreadable: Unreadable) -> None:
    """Tell the sender why a mail was not read."""
    subject, text = compose(office, "unreadable", reason=str(unreadable))
    caller = Door(office, session, unreadable.sender, unreadable.subject, office.now()).caller(None, [])
    key = keys_of(caller.table, [caller.member])[0] if caller.table and caller.member else None
    letter = Letter(caller.address, subject, text, "notice", signed=caller.proof != "none")
    outbox.queue(office, session, addressed(office, letter, caller.table, key))


def bounced(office: Office, session: Session, address: str, reason: str) -> None:
    """A letter of ours failed for good. The masters hear of it once, until that player next writes."""
    seats = select(Member, Game).join(Game).where(Member.address == address.lower(), Member.departure.is_(None))
    for member, game in session.execute(seats.where(Member.bounced_at.is_(None), Game.stage != "over")).all():
        member.bounced_at = office.now()
        if member.role != "master" and not game.practice:
            table = Table(office, session, game)
            table.tell(table.masters, remark("news_bounced", address=member.address, power=member.power, reason=reason))
            notices.send_news(table)


def due(session: Session, by: datetime) -> list[int]:
    """The games that need the clock's attention, the longest waiting first."""
    return list(session.scalars(select(Game.id).where(Game.wake_at <= by).order_by(Game.wake_at)))


def attend(office: Office, session: Session, game_id: int, drained_at: datetime) -> str:
    """Remind or adjudicate, once at most. Every mail that arrived up to `drained_at` must have been handled."""
    table = Table(office, session, session.get_one(Game, game_id))
    done = judging.attend(table, drained_at)
    notices.send_news(table)
    return f"{table.name}: {done}"


def fail(office: Office, session: Session, game_id: int, fault: str) -> None:
    """Attending to the game went wrong: pause it and tell everyone."""
    table = Table(office, session, session.get_one(Game, game_id))
    table.game.fault = fault
    clock.pause(table, remark("news_stalled"))
    try:
        with session.begin_nested():
            table.tell(table.masters, remark("news_fault", fault=fault))
            notices.send_news(table)
    except Exception:  # the usual notice reads the game, which may be too damaged for that
        outbox.tell_masters(office, session, "post/failing_game.txt", table.name, fault=fault)


def outage(office: Office, session: Session, since: datetime, until: datetime) -> None:
    """Mail did not flow between these times: give time to order in each game whose deadline has come or is near."""
    for game in session.scalars(select(Game).where(Game.stage == "running", Game.deadline < until + clock.DAY)).all():
        with troubles.contained(office, session, f"give {game.name} time"):  # it is paused when its turn comes
            table = Table(office, session, game)
            clock.allow_for_outage(table, until - since)
            notices.send_news(table)
