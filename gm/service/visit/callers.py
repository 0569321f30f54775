"""Who is writing: by the key in the subject, by a password, or only by the address, which anyone can forge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from gm.model.value import Remark, remark
from gm.service import keys, limits
from gm.service.game.table import Table
from gm.service.post.office import Office
from gm.service.visit import passwords
from gm.store.games import Game, Key, Member, Turn
from gm.text.commands.lines import Command
from gm.text.commands.script import Entry

Proof = Literal["none", "press", "full"]

SELF_CONTAINED = frozenset({"create", "join", "watch", "practice"})  # these name or make their own game
MASTERS_VERBS = frozenset(
    {"set", "set_deadline", "extend", "start", "pause", "resume", "process", "predict", "rollback"}
    | {"become", "replace", "eject", "audit", "editorial", "end_game"}
)
FAULTY_HEADINGS = ("desk_form", "desk_no_game", "desk_signon_failed")
MOST_GAMES = 20  # looked at for a mail that does not say which it is about


@dataclass
class Caller:
    address: str  # where the answer goes; empty at the command line
    proof: Proof = "none"
    is_master: bool = False
    table: Table | None = None
    member: Member | None = None
    key: Key | None = None
    doubt: Remark | None = None  # why the mail does not simply act for a seat
    passwords: Sequence[str] = ()  # any that the mail holds, to be kept out of its press


@dataclass(frozen=True)
class Door:
    """What is known of a mail before it is obeyed."""

    office: Office
    session: Session
    sender: str
    subject: str
    arrived_at: datetime

    def is_heading(self, command: Command) -> bool:
        """Whether a SIGNON or GAME is meant as one. "Game on!" must not cut a player's orders off from their seat."""
        is_signon = command.verb == "signon"
        if (command.emphatic and is_signon) or self.sender in self.office.config.masters:
            return True
        name = command.argument[is_signon:]
        return command.well_formed and (command.line.startswith("GAME") or self.table(name) is not None)

    def caller(self, heading: Command | None, entries: Sequence[Entry]) -> Caller:
        """The writer of the lines under a SIGNON, under a GAME, or under neither.

        A player's lines under a faulty heading are not lost: they wait for CONFIRM, for the seat that is likely meant.
        """
        keyed = self._by_key()
        if heading is None:
            named = next((entry.argument for entry in _commands(entries) if entry.verb == "leave"), "")
            return keyed or self._by_address(self.table(named), entries)
        caller = self._by_heading(heading, keyed, entries)
        if caller.member is None and caller.doubt and caller.doubt.code in FAULTY_HEADINGS:
            likely = keyed or self._by_address(None, entries)
            if likely.member and likely.member.power:
                return self._as(likely.table, likely.member, doubt=caller.doubt)
        return caller

    def _by_heading(self, heading: Command, keyed: Caller | None, entries: Sequence[Entry]) -> Caller:
        if not heading.well_formed:
            return self._as(None, doubt=remark("desk_form", verb=heading.verb))
        if heading.verb == "signon":
            return self._by_password(heading, keyed)
        table = self.table(heading.argument)
        if table is None:
            return self._as(None, doubt=remark("desk_no_game", name=heading.argument))
        if keyed and keyed.table and keyed.table.game is table.game:
            return keyed
        if keyed and keyed.is_master and keyed.proof == "full":
            return self._as(table, table.master(self.sender), "full", key=keyed.key)
        return self._by_address(table, entries)

    def _as(
        self,
        table: Table | None,
        member: Member | None = None,
        proof: Proof = "none",
        key: Key | None = None,
        doubt: Remark | None = None,
    ) -> Caller:
        address = member.address if member else self.sender
        is_master = address in self.office.config.masters and (member is None or member.role == "master")
        return Caller(address, proof, is_master, table if member else None, member, key, doubt)

    def table(self, name: str) -> Table | None:
        return Table.find(self.office, self.session, name) if name else None

    def _by_key(self) -> Caller | None:
        key = keys.key_in(self.session, self.subject, self.sender)
        if key is None:
            return None
        if key.member_id is None:
            is_fresh = self.office.now() - key.issued_at <= keys.GAMELESS_LIFE
            return self._as(None, proof="full", key=key) if is_fresh else None
        member = self.session.get_one(Member, key.member_id)
        table = Table(self.office, self.session, self.session.get_one(Game, member.game_id))
        if not self._still_sits(member) or member.address != self.sender:
            return self._as(None, doubt=remark("desk_no_longer", game=table.name))
        if key.turn_id != table.game.turn_id:
            was_for = self.session.get_one(Turn, key.turn_id).phase if key.turn_id else None
            return self._as(table, member, doubt=remark("desk_old_key", was_for=was_for))
        if key.scope == "press":
            return self._as(table, member, "press", doubt=remark("desk_press_key"))
        return self._as(table, member, "full", key)

    def _still_sits(self, member: Member) -> bool:
        return not member.departure and (member.role != "master" or member.address in self.office.config.masters)

    def _by_password(self, signon: Command, keyed: Caller | None) -> Caller:
        """Whatever is wrong, a stranger gets the same answer. Guesses from elsewhere cannot lock the owner out."""
        initial, table = signon.argument[0].upper(), self.table(signon.argument[1:])
        members = [
            member
            for member in (table.members if table else ())
            if member.initial == initial and self._still_sits(member)
        ]
        own = next((member for member in members if member.address == self.sender), None)
        if keyed and keyed.proof == "full" and own and keyed.member is own:
            return keyed
        member, now = own or next((member for member in members if member.password), None), self.office.now()
        guesser = f"{member.id if member else self.sender} {'home' if own else 'away'}"
        if limits.WRONG_PASSWORDS.is_reached(self.session, guesser, now):
            return self._as(table, own, doubt=remark("desk_guessing" if own else "desk_signon_failed"))
        if table and member and member.password and passwords.matches("".join(signon.arguments[1:]), member.password):
            if table.has_started and self.arrived_at < table.turn.opened_at.replace(microsecond=0):
                return self._as(table, member, doubt=remark("desk_crossed"))
            return self._as(table, member, "full")
        limits.WRONG_PASSWORDS.count(self.session, guesser, now)
        return self._as(table, own, doubt=remark("desk_signon_failed"))

    def _by_address(self, table: Table | None, entries: Sequence[Entry]) -> Caller:
        verbs = {command.verb for command in _commands(entries)}
        if table is None and verbs & SELF_CONTAINED:
            return self._as(None)
        as_master = self.sender in self.office.config.masters and bool(verbs & MASTERS_VERBS)
        games = [table.game] if table else self._games_meant(as_master)
        if len(games) != 1:
            return self._as(None, doubt=remark("desk_which_game", games=[g.name for g in games]) if games else None)
        table = table or Table(self.office, self.session, games[0])
        own = [member for member in table.audience if member.address == self.sender]
        if as_master or (self.sender in self.office.config.masters and not own):
            own = [table.master(self.sender)]
        if len(own) != 1:
            return self._as(None, doubt=remark("desk_which_seat" if own else "desk_not_in", game=table.name))
        return self._as(table, own[0], doubt=remark("desk_no_key"))

    def _games_meant(self, as_master: bool) -> list[Game]:
        """The sender's game that the subject names, else those that they play in, else all that they follow."""
        games = select(Game).limit(MOST_GAMES)
        own = select(Member.game_id).filter_by(address=self.sender, departure=None)
        if self.sender not in self.office.config.masters:
            games = games.where(Game.id.in_(own))
        words = re.findall(r"[a-z0-9_-]+", self.subject[:500].lower())
        named = self.session.scalars(games.where(Game.name.in_(words))).all()
        live = games.where(Game.stage.in_(("forming", "running", "paused")))
        played = live if as_master else live.where(Game.id.in_(own.filter_by(role="player")))
        return list(named or self.session.scalars(played).all() or self.session.scalars(live))


def _commands(entries: Sequence[Entry]) -> list[Command]:
    return [entry for entry in entries if isinstance(entry, Command) and entry.well_formed]
