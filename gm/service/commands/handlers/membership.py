"""Joining and leaving games."""

from functools import partial
from itertools import count

from sqlalchemy import func, select

from gm.mail.addresses import mailbox
from gm.model.value import Refusal
from gm.service.commands.registry import command
from gm.service.commands.request import Request, refusing
from gm.service.games import boards, house_rules, live_game
from gm.service.games.live_game import LiveGame
from gm.service.play import create, seats
from gm.service.policy import rate_limits
from gm.store.games import UNFINISHED, Game, Member, Role
from gm.text.names import names_on


@command("JOIN game", "play, or stand by if it has begun", "anyone", proof="sign-up", own_game=True)
def join(request: Request, name: str) -> None:
    game = _open_game(request, name)
    _sign_up(request, game, "standby" if game.has_started else "player")
    request.changes.defer(create.start_if_full, game)
    request.changes.defer(partial(_ask_for_a_name, request, request.signed_up), game)


def _ask_for_a_name(request: Request, member: Member | None, game: LiveGame) -> None:
    if member and not member.name and not member.departure:
        request.say("policy_ask_name")


@command("WATCH game", "get its reports", "anyone", proof="sign-up", own_game=True)
def watch(request: Request, name: str) -> None:
    _sign_up(request, _open_game(request, name), "watcher")


def _open_game(request: Request, name: str) -> LiveGame:
    if not request.caller.address:
        raise Refusal("desk_by_mail_only")
    game = live_game.find(request.work, name)
    if game is None or game.row.practice:
        raise Refusal("desk_no_game", name=name)
    if game.row.stage == "over":
        raise Refusal("desk_wrong_stage", stage="over")
    return game


def _sign_up(request: Request, game: LiveGame, role: Role) -> None:
    address = request.caller.address
    own = next(iter(game.people.at(address)), None)
    if own and (own.role != "watcher" or role == "watcher"):
        raise Refusal("desk_already_in", game=game.name, role=own.role)
    if role == "standby" and any(one.address == address and one.first_phase for one in game.row.members):
        raise Refusal("desk_played_before", game=game.name)
    is_onlooker = role == "watcher" or (role == "standby" and not seats.vacancies(game))
    if (
        is_onlooker
        and not own
        and sum(one.role != "player" for one in game.people.audience) >= rate_limits.MOST_ONLOOKERS
    ):
        raise Refusal("policy_onlookers", game=game.name, most=rate_limits.MOST_ONLOOKERS)
    rate_limits.spend(request.work, (rate_limits.SIGN_UPS, mailbox(address)))
    if own:
        seats.dismiss(game, own, "left")
    member = game.people.admit(Member(role=role, address=address, is_proven=request.caller.may_quote))
    request.signed_up = member
    _note_arrival(request, game, member)
    if role == "standby" and (vacant := seats.vacancies(game)):
        seats.seat(game, member, vacant[0])
    request.say("desk_joined", game=game.name, role=member.role, power=member.power)


def _note_arrival(request: Request, game: LiveGame, member: Member) -> None:
    if request.scope.member is None or request.scope.member.departure:
        request.enter(game, member)


@command("LEAVE [game]", "stop watching, standing by or waiting to start", "anyone")
def leave(request: Request, name: str | None) -> None:
    game = live_game.find(request.work, name) if name else request.scope.game
    if game is None:
        raise Refusal("desk_no_game", name=name) if name else Refusal("desk_no_game_named")
    member = next(iter(game.people.at(request.caller.address)), None)
    if member is None:
        raise Refusal("desk_not_in", game=game.name)
    if member.power and game.is_live and game.view(member.power).state.is_alive(member.power):
        raise Refusal("desk_resign_instead", game=game.name)
    seats.dismiss(game, member, "left")
    _note_departure(request, game, member)


@command(
    "PRACTICE [power] [variants] [board]",
    "play the built-in players now",
    "anyone",
    proof="sign-up",
    per_mail=1,
    own_game=True,
)
def practice(request: Request, *words: str) -> None:
    work, address, wanted, variants = request.work, request.caller.address, [], []
    if not address:
        raise Refusal("desk_by_mail_only")
    with refusing():
        board, others = boards.among(work.config, words)
    for word in names_on(board).with_powers_as_words(" ".join(others)).split():
        try:
            wanted.append(names_on(board).power(word))
        except Refusal:
            variants += [] if word.lower() in ("as", "game") else [word]
    limits = (rate_limits.PRACTICE_GAMES, mailbox(address)), (rate_limits.ALL_PRACTICE_GAMES, "")
    rate_limits.check(work, *limits)
    names = (f"practice-{number}" for number in count((work.session.scalar(select(func.max(Game.id))) or 0) + 1))
    with refusing():
        name = next(name for name in names if not live_game.find(work, name))
        game = create.create_game(work, name, variants, board=board)
    if request.is_preview:
        request.say("policy_would_practise")
        return
    rate_limits.spend(work, *limits)
    game.row.practice = True
    house_rules.set_rule(game, "nmr", "caretaker")
    member = game.people.admit(
        Member(role="player", address=address, preferences=wanted, is_proven=request.caller.may_quote)
    )
    create.start(game)
    _note_arrival(request, game, member)
    request.say("desk_practice", game=game.name, power=member.power)


@command("RESIGN", "give up your seat", "member", UNFINISHED, is_final=True, help_for="player")
def resign(request: Request) -> None:
    game, member = request.game, request.seat
    if member.role == "master":
        raise Refusal("desk_become_first")
    if member.power and game.is_live:
        request.check_seats_may_change()
        seats.vacate(game, member.power, "ejected" if request.caller.is_master else "resigned")
        request.changes.defer(partial(seats.note_vacancy, power=member.power), game)
    else:
        seats.dismiss(game, member, "left")
    _note_departure(request, game, member)


def _note_departure(request: Request, game: LiveGame, member: Member) -> None:
    request.say("desk_left", game=game.name)
    if member is request.scope.member:
        request.shown.clear()
        request.enter(game, None)
