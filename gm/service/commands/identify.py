"""Who is writing: by the key in the subject, by a password, or only by the address, which anyone can forge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import select

from gm.model.value import Remark, remark
from gm.service.auth import moves, other_addresses, reply_keys
from gm.service.commands import signon
from gm.service.commands.registry import COMMANDS
from gm.service.commands.request import Caller, Proof
from gm.service.context import Work
from gm.service.games import live_game, press_log
from gm.service.games.live_game import LiveGame
from gm.service.games.roster import is_present
from gm.service.policy import rate_limits
from gm.store.games import UNFINISHED, Game, Key, Member
from gm.text.commands.entries import Command, Entry, Password

FAULTY_HEADINGS = ("desk_form", "desk_no_game", "desk_signon_failed")
NEWCOMERS = {"help", "list", "rules", "join", "watch", "practice", "set_name", "set_preference"}  # what they ask
MOST_GAMES = 20  # looked at for a mail that does not say which it is about


@dataclass(frozen=True)
class Origin:
    """What is known of a mail before its text is read."""

    sender: str
    subject: str
    arrived_at: datetime
    may_be_a_machines: bool = False  # such as an out-of-office note, which proves nothing by returning a key
    references: Sequence[str] = ()


def identify(work: Work, origin: Origin, heading: Command | None = None, entries: Sequence[Entry] = ()) -> Caller:
    """The writer of the lines under a SIGNON, under a GAME, or under neither.

    A player's lines under a faulty heading are not lost: they wait for CONFIRM, for the seat that is likely meant.
    """
    evidence = _Evidence(work, origin, [one for one in entries if isinstance(one, Command) and one.is_well_formed])
    keyed = evidence.by_key()
    if heading is None:
        if keyed and not evidence.only_proves_the_address(keyed):
            return keyed
        leaving = next((command.word for command in evidence.commands if command.verb == "leave"), "")
        likely = evidence.by_address(live_game.find(work, leaving))
        return keyed if keyed and not (likely.member or likely.doubt) else likely
    caller = evidence.by_heading(heading, keyed)
    if keyed and caller.address != keyed.address:
        work.answering = origin.sender
    if caller.member is None and caller.doubt and caller.doubt.code in FAULTY_HEADINGS:
        likely = keyed if keyed and keyed.member else evidence.by_address(None)
        if likely.member and likely.member.power:
            return evidence.caller(likely.member, doubt=caller.doubt)
    return caller


@dataclass(frozen=True)
class _Evidence:
    work: Work
    origin: Origin
    commands: Sequence[Command]

    @property
    def is_from_a_master(self) -> bool:
        return self.origin.sender in self.work.config.masters

    def caller(
        self, member: Member | None = None, proof: Proof = "none", key: Key | None = None, doubt: Remark | None = None
    ) -> Caller:
        if member is None:
            return Caller(self.origin.sender, proof, self.is_from_a_master, key=key, doubt=doubt)
        is_master = member.role == "master" and member.address in self.work.config.masters
        return Caller(member.address, proof, is_master, live_game.load(self.work, member.game), member, key, doubt)

    def by_key(self) -> Caller | None:
        if (key := moves.key_in(self.work, self.origin.subject, self.origin.sender)) and key.member:
            return self._moved(key.member, key)
        key = reply_keys.key_in(self.work, self.origin.subject, self.origin.sender)
        return self._with_key(key) if key else self._by_anothers_key()

    def only_proves_the_address(self, keyed: Caller) -> bool:
        """The key was sent to a stranger, who may have taken a place since."""
        return bool(keyed.key and not (keyed.member or keyed.is_master or keyed.key.held))

    def _moved(self, member: Member, key: Key) -> Caller | None:
        """The mail is from the address that the member asked to move to, and has its own key or the member's."""
        if self.origin.may_be_a_machines and not self.commands:
            return None
        if not self._move(member):
            return self.caller(doubt=remark("policy_address_taken"))
        is_current = key.turn_id == member.game.turn_id and key.scope != "press"
        caller = self.caller(member, "full") if is_current else self.caller(member, doubt=remark("desk_no_key"))
        return replace(caller, has_moved=True)

    def _move(self, member: Member) -> bool:
        address, member.moving_to = self.origin.sender, None
        if live_game.load(self.work, member.game).people.is_anothers(address, member):
            return False
        member.address, member.bounced_at = address, None
        return True

    def _by_anothers_key(self) -> Caller | None:
        """Unless the seat has allowed the address, its lines wait for the seat's CONFIRM. Only the seat is answered."""
        writer, verbs = self.origin.sender, {command.verb for command in self.commands}
        key, standing = other_addresses.key_in(self.work, self.origin.subject, writer) or (None, None)
        if not (key and key.member and is_present(self.work, key.member)):
            return None
        if standing == "unknown" and verbs and verbs <= NEWCOMERS:
            return None
        self.work.answering = key.address
        if standing == "alias":
            return self._with_key(key)
        if standing == "same mailbox" and key.scope == "confirm" and "confirm" in verbs:
            other_addresses.allow(key.member, writer)
            caller = self._with_key(key)
            return caller and replace(caller, doubt=caller.doubt or remark("desk_alias_added", writer=writer))
        doubt = remark("desk_other_address", writer=writer, is_same_mailbox=standing == "same mailbox")
        return self.caller(key.member, doubt=doubt)

    def _with_key(self, key: Key) -> Caller | None:
        if (member := key.member) is None:
            is_fresh = self.work.now() - key.issued_at <= reply_keys.GAMELESS_LIFE
            return self.caller(proof="full", key=key) if is_fresh else None
        if not is_present(self.work, member) or member.address != key.address:
            return self.caller(doubt=remark("desk_no_longer", game=member.game.name))
        if key.scope == "press":
            return self.caller(member, "press", doubt=remark("desk_press_key"))
        if key.turn_id != member.game.turn_id and key.scope != "leave":
            return self.caller(member, doubt=remark("desk_old_key", was_for=key.turn and key.turn.phase))
        return self.caller(member, "full", key)

    def by_heading(self, heading: Command, keyed: Caller | None) -> Caller:
        if not heading.is_well_formed:
            return self.caller(doubt=remark("desk_form", verb=heading.verb))
        if heading.verb == "signon":
            password = heading.arguments[1]
            return self._by_password(heading.word, password.secret if isinstance(password, Password) else "", keyed)
        game = live_game.find(self.work, heading.word)
        if game is None:
            return self.caller(doubt=remark("desk_no_game", name=heading.word))
        if keyed and keyed.game is game:
            return keyed
        if keyed and keyed.is_master and keyed.proof == "full":
            return self.caller(game.people.master(keyed.address), "full", keyed.key)
        return self.by_address(game)

    def _by_password(self, seat: str, password: str, keyed: Caller | None) -> Caller:
        """Whatever is wrong, a stranger gets the same answer. Guesses from elsewhere cannot lock the owner out."""
        members = [one for one in signon.members_meant(self.work, seat) if is_present(self.work, one)]
        at_home = [member for member in members if member.address == self.origin.sender]
        if keyed and keyed.proof == "full" and keyed.member in at_home:
            return keyed
        own = next(iter(at_home), None)
        member = own or next((member for member in members if member.password), None)
        guesser = f"{member.id if member else self.origin.sender} {'home' if own else 'away'}"
        if rate_limits.WRONG_PASSWORDS.is_reached(self.work, guesser):
            shut = remark("desk_guessing", most=rate_limits.WRONG_PASSWORDS.most)
            return self.caller(own, doubt=shut if own else remark("desk_signon_failed"))
        if member := signon.with_password(at_home or members, password):
            has_moved = moves.needs_no_key(member, self.origin.sender) and self._move(member)
            if member.game.turn and self.origin.arrived_at < member.game.turn.opened_at.replace(microsecond=0):
                return replace(self.caller(member, doubt=remark("desk_crossed")), has_moved=has_moved)
            return replace(self.caller(member, "full"), has_moved=has_moved)
        rate_limits.WRONG_PASSWORDS.count(self.work, guesser)
        return self.caller(None if at_home[1:] else own, doubt=remark("desk_signon_failed"))

    def by_address(self, game: LiveGame | None) -> Caller:
        declared = [COMMANDS[command.verb] for command in self.commands]
        if game is None and any(one.own_game for one in declared):
            return self.caller()
        as_master = self.is_from_a_master and any(one.who == "master" and not one.own_game for one in declared)
        if game is None:
            if len(rows := self._games_meant(as_master)) != 1:
                doubt = remark("desk_which_game", games=[row.name for row in rows]) if rows else None
                return replace(self.caller(doubt=doubt), has_several_places=bool(rows))
            game = live_game.load(self.work, rows[0])
        own = game.people.at(self.origin.sender)
        if as_master or (self.is_from_a_master and not own):
            own = [game.people.master(self.origin.sender)]
        if len(own) != 1:
            doubt = remark("desk_which_seat" if own else "desk_not_in", game=game.name)
            return replace(self.caller(doubt=doubt), has_several_places=bool(own))
        return self.caller(own[0], doubt=remark("desk_no_key"))

    def _games_meant(self, as_master: bool) -> list[Game]:
        """The sender's game that the subject or headers name, else those that they play in, else all they follow."""
        own = select(Member.game_id).filter_by(address=self.origin.sender, departure=None)
        games = (select(Game) if self.is_from_a_master else select(Game).where(Game.id.in_(own))).limit(MOST_GAMES)
        named = games.where(Game.name.in_(re.findall(r"[a-z0-9_-]+", self.origin.subject[:500].lower())))
        answered = games.where(Game.id.in_(press_log.game_answered(self.origin.references)), Game.id.in_(own))
        live = games.where(Game.stage.in_(UNFINISHED))
        played = live if as_master else live.where(Game.id.in_(own.filter_by(role="player")))
        queries = (named, answered, played, live) if self.origin.references else (named, played, live)
        return next(filter(None, (list(self.work.session.scalars(query)) for query in queries)), [])
