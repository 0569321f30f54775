"""Who plays which power: the draw for powers, standbys, and seats that change hands."""

from gm.model.value import remark
from gm.model.view import PUBLIC
from gm.service.games import deadlines, orders_on_file, standbys
from gm.service.games.live_game import LiveGame
from gm.service.letters import notices
from gm.store.games import Departure, Member


def draw_powers(game: LiveGame, powers: list[str]) -> None:
    """Everyone's first choice is tried, then everyone's second. The seed settles ties and deals out the rest."""
    random = game.rules.random("seats")
    waiting = [member for member in game.people.with_role("player") if not member.power]
    free = [power for power in powers if power not in game.people.seats]
    for member in waiting[len(free) :]:  # the last to join
        member.role = "standby"
    del waiting[len(free) :]
    random.shuffle(waiting)
    random.shuffle(free)
    for rank in range(len(game.powers)):
        for member in waiting:
            if not member.power and rank < len(member.preferences) and member.preferences[rank] in free:
                member.power = free.pop(free.index(member.preferences[rank]))
    for member in waiting:
        member.power = member.power or free.pop()


def dismiss(game: LiveGame, member: Member, departure: Departure) -> None:
    """Their keys and password stop working. Their orders stand until the next holder changes them."""
    member.departure = departure
    if departure not in ("left", "resigned"):
        game.tell([member], remark("news_unseated", power=member.power, departure=departure))
    if not (member.power and game.is_live):
        return
    member.last_phase = game.turn.phase
    if sheet := game.turn.sheets.get(member.power):
        sheet.readiness = None
    orders_on_file.drop_plans(game, member.power)


def vacate(game: LiveGame, power: str, departure: Departure, successor: Member | None = None) -> None:
    """Without a `successor` the standby who is called for it takes over, or else the first, if there is one."""
    successor = successor or standbys.called(game).get(power)
    is_quiet = departure == "dropped" and game.is_discreet
    dismiss(game, game.people.seats[power], departure)
    if game.is_live and power in deadlines.survivors(game) and not game.row.practice:
        if waiting := game.people.with_role("standby"):
            seat(game, successor or waiting[0], power, is_quiet)
        else:
            game.tell([*game.people.audience, *game.people.masters], remark("news_vacant", power=power, game=game.name))


def seat(game: LiveGame, member: Member, power: str, is_quiet: bool = False) -> None:
    """`is_quiet`: the others are not told, as that would name a late power."""
    if member.role != "player":
        member.role, member.misses = "player", 0
    member.power = power
    if not game.is_live:
        return
    member.first_phase, member.unannounced = game.turn.phase, is_quiet
    if member.id:
        standbys.stand_in(game, power, member)
    others = [other for other in game.people.audience if other is not member and not is_quiet]
    game.tell([*others, *game.people.masters], remark("news_seated", power=power))
    deadlines.leave_time(game, remark("news_time_for_newcomer"))
    notices.welcome(game, member)


def vacancies(game: LiveGame) -> list[str]:
    return [power for power in deadlines.survivors(game) if power not in game.people.seats]


def call_standbys(game: LiveGame, missed: list[str], called: dict[str, Member], stood_in: list[str]) -> None:
    """After an adjudication: replace who has missed too many deadlines, and warn who is one short, and a standby.

    A standby who was `called` for a power gets that one.
    """
    most, seats = game.house.misses, game.people.seats
    absent = [power for power in seats if power in missed and game.state.is_alive(power)]
    for power in sorted(absent, key=lambda power: power not in called):
        if power in stood_in:
            _hand_over(game, power, called[power])
        elif most is not None and seats[power].misses >= most and game.people.with_role("standby"):
            vacate(game, power, "dropped", called.get(power))
        elif seats[power].misses == most:
            game.tell(game.people.masters, remark("news_no_standby", power=power, misses=most))
    for power, holder in game.people.seats.items():
        if holder.misses and standbys.is_last_chance(game, holder) and (power in absent or power in game.turn.awaited):
            game.tell([holder], remark("news_last_chance"))
    for power, standby in standbys.called(game).items():
        if power in absent or power in game.turn.awaited:
            game.tell([standby], remark("news_called", power=power))
        if power in game.turn.awaited:
            units = sorted(str(piece) for piece in game.view(PUBLIC).state.all_pieces if piece.power == power)
            game.tell([standby], remark("news_standby_may_order", power=power, units=units))


def _hand_over(game: LiveGame, power: str, standby: Member) -> None:
    """To a standby whose orders were used. What is kept for later phases is theirs, and so is the news of it."""
    ahead, news = orders_on_file.plans(game, power), game.news[game.people.seats[power]]
    game.news[standby] += [one for one in news if one.code in orders_on_file.PLAN_NEWS]
    news[:] = [one for one in news if one.code not in orders_on_file.PLAN_NEWS]
    vacate(game, power, "dropped", standby)
    orders_on_file.keep(game, power, ahead)
