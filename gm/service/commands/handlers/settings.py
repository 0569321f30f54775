"""A member's own settings."""

import re
from datetime import timedelta
from functools import partial

from gm.mail.addresses import canonical, is_address, mailbox
from gm.mail.letter import Letter
from gm.model.value import Refusal, remark
from gm.model.view import MASTER
from gm.service.auth import passwords, reply_keys
from gm.service.commands import signon
from gm.service.commands.registry import ALWAYS, command
from gm.service.commands.request import Request
from gm.service.games import deadlines
from gm.service.letters import addressing
from gm.service.outbox import queue, spellings
from gm.service.policy import ranks, rate_limits
from gm.store.games import LIVE, Absence, Member
from gm.store.mail import Rank
from gm.text.commands.dates import read_period
from gm.text.commands.entries import Password
from gm.text.commands.masking import LINK

LONGEST_NAME = 60

setting = partial(command, follows_orders=False)


@setting("SET NAME Ann Smith", "what the zine calls you", "member", ALWAYS, proof="newcomer")
def set_name(request: Request, name: str) -> None:
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise Refusal("desk_bad_name", most=LONGEST_NAME)
    if LINK.search(name):
        raise Refusal("policy_link_in_name")
    (request.signed_up or request.seat).name = name
    request.say("desk_named", name=name)


@setting("SET ADDRESS new@example.org", "move to another address", "member", ALWAYS)
def set_address(request: Request, text: str) -> None:
    """It takes effect with the first mail from there, unless a GM says it."""
    game, member, address = request.game, request.seat, read_address(request, text)
    if member.role == "master":
        raise Refusal("desk_masters_address")
    is_taken = game.people.is_anothers(address, member)
    is_secret = game.house.anonymous and not request.caller.is_master and address not in request.work.config.masters
    if is_taken and not is_secret:
        raise Refusal("policy_address_taken")
    if request.caller.is_master or address == member.address:
        if address != member.address:
            game.tell([member], remark("news_new_address", game=game.name))
        member.address, member.moving_to, member.bounced_at = address, None, None
        request.say("desk_moved", address=address)
        return
    limits = (rate_limits.MOVES_OF_ADDRESS, member.id), (rate_limits.INVITATIONS, mailbox(address))
    rate_limits.spend(request.work, *limits)
    member.moving_to = None if is_taken else address
    if not is_taken:  # in an anonymous game, a refusal would tell who plays
        _invite(request, member, address)
    request.say("policy_moving", address=address)


def _invite(request: Request, member: Member, address: str) -> None:
    work, game = request.work, request.game
    subject, text = addressing.compose(game.words, "moving", game=game.name, days=reply_keys.GAMELESS_LIFE.days)
    subject = addressing.keyed(work, subject, game.name, reply_keys.issue(work, address, member, "move"))
    rank = Rank.PLAYER if ranks.of_member(member) == Rank.PLAYER else Rank.STRANGER
    phase = str(game.turn.phase) if game.has_started else None
    queue.add(work, Letter(address, subject, text, "notice", game.name, phase), rank=rank)


def read_address(request: Request, text: str) -> str:
    """Also as mail clients write it: `Ann <ann@example.org>`, `ann@example.org<mailto:ann@example.org>`."""
    found = {canonical(word): word for word in re.split(r"(?i)[\s<>()\[\]]+|mailto:", text) if "@" in word}
    if len(found) != 1 or not is_address(address := min(found)) or address == request.work.config.address:
        raise Refusal("desk_bad_address", text=text)
    may_respell = request.caller.is_master or address == request.caller.address
    (spellings.given if may_respell else spellings.seen)(request.work, found[address])
    return address


@setting("SET PASSWORD secret", "one word, for SIGNON", "member", ALWAYS, per_mail=7)
def set_password(request: Request, password: Password) -> None:
    member = request.seat
    if len(password.secret) < passwords.SHORTEST:
        raise Refusal("desk_short_password", least=passwords.SHORTEST)
    member.password = password.secret if password.is_hashed else passwords.hashed(password.secret)
    request.say("desk_password", signon=signon.word_for(request.game, member))


@setting(
    "SET PREFERENCE France, England",
    "before the start: the powers you would like",
    "member",
    ALWAYS,
    proof="newcomer",
    help_for="player",
)
def set_preference(request: Request, powers: list[str]) -> None:
    member = request.signed_up or request.seat
    if member.game.turn:
        raise Refusal("desk_already_drawn")
    member.preferences = [power for power in powers if power != MASTER]
    request.say("desk_preferences", powers=member.preferences)


@setting("SET ABSENCE 5 March to 12 March", "no deadline falls on those days", "player", LIVE, per_mail=7)
def set_absence(request: Request, text: str) -> None:
    game, member = request.game, request.seat
    if text.lower() in ("none", "cancel", "off", "no"):
        _cancel_absences(request, member)
        return
    period = read_period(text, request.read_at, game.house.clock)
    if period is None:
        raise Refusal("desk_form", verb="set_absence")
    since, until, year = max(period[0], request.work.now()), period[1], game.turn.phase.year
    if until <= since:
        raise Refusal("period_past", until=until.astimezone(game.house.clock))
    taken = sum((one.until - one.since for one in member.absences if one.year == year), timedelta())
    left = (game.house.absence or timedelta()) - taken
    if until - since > left and not request.caller.is_master:
        raise Refusal("desk_absence_too_long", left=max(left, timedelta()))
    request.check_in_time()
    member.absences.append(Absence(game_id=game.row.id, year=year, since=since, until=until))
    if game.row.deadline and (clear := deadlines.avoid_absences(game, game.row.deadline)) != game.row.deadline:
        deadlines.move_deadline(game, clear, remark("news_absence"))
    request.say("desk_absent", since=since.astimezone(game.house.clock), until=until.astimezone(game.house.clock))


def _cancel_absences(request: Request, member: Member) -> None:
    """The days before the present deadline stay spent, or one could book and cancel to put it back without end."""
    now = request.work.now()
    edge = max(now, request.game.row.deadline or now) - timedelta(seconds=1)
    member.absences = [absence for absence in member.absences if absence.since <= edge]
    for absence in member.absences:
        absence.until = min(absence.until, edge)
    request.say("desk_present")
