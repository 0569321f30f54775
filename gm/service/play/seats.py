"""Who plays which power: the draw for powers, standbys, and seats that change hands."""

from gm.model.value import remark
from gm.model.view import PUBLIC
from gm.service.games import deadlines, orders_on_file, standbys
from gm.service.games.live_game import LiveGame
from gm.service.letters import notices
from gm.service.play import endings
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
    """Their keys and password stop working. Their orders for this deadline stand until the next holder changes them."""
    member.departure = departure
    if departure not in ("left", "resigned"):
        game.tell([member], remark("news_unseated", power=member.power, departure=departure))
    if not (member.power and game.is_live):
        return
    member.last_phase = game.turn.phase
    if sheet := game.turn.sheets.get(member.power):
        sheet.readiness = None
    orders_on_file.drop_all_ahead(game, member.power, but=orders_on_file.riders(game))


def vacate(game: LiveGame, power: str, departure: Departure, successor: Member | None = None) -> None:
    """Without a `successor` the next standby takes over, if there is one."""
    successor = successor or standbys.next_for(game, power)
    dismiss(game, game.people.seats[power], departure)
    if successor and game.is_live and power in deadlines.survivors(game):
        seat(game, successor, power, is_quiet=departure == "dropped" and game.is_discreet)


def note_vacancy(game: LiveGame, power: str) -> None:
    """After a request's last line, as another may fill the seat or end the game. An empty seat has no vote."""
    endings.count_votes(game)
    if game.is_live and power in vacancies(game) and not game.row.practice:
        game.tell(game.people.readers, remark("news_vacant", power=power, game=game.name))


def seat(game: LiveGame, member: Member, power: str, is_quiet: bool = False) -> None:
    """`is_quiet`: the others are not told, as that would name a late power."""
    _give(game, member, power)
    if not game.is_live:
        return
    member.unannounced = is_quiet
    if not standbys.stand_in(game, power, member) and game.house.early == "complete":
        _wait_for_the_newcomer(game, power)
    _introduce(game, member)


def _give(game: LiveGame, member: Member, power: str) -> None:
    member.role, member.power = "player", power
    if game.is_live:
        member.first_phase = game.turn.phase


def _wait_for_the_newcomer(game: LiveGame, power: str) -> None:
    """Another's orders must not close the phase."""
    if orders_on_file.orders(game, power):
        orders_on_file.sheet(game, power).readiness = "wait"


def _introduce(game: LiveGame, member: Member) -> None:
    told = game.people.impartial_masters if member.unannounced else game.people.readers
    game.tell((other for other in told if other is not member), remark("news_seated", power=member.power))
    if not game.is_calling:
        deadlines.leave_time(game, remark("news_time_for_newcomer"))
    notices.welcome(game, member)


def vacancies(game: LiveGame) -> list[str]:
    return [power for power in deadlines.survivors(game) if power not in game.people.seats]


def hand_over(game: LiveGame, power: str, standby: Member, goes_on: bool) -> None:
    """To a standby whose orders were used. What was sent ahead is theirs, and so is the news of the adjudication."""
    player = game.people.seats[power]
    ahead, news = orders_on_file.plans(game, power), game.news.pop(player, [])
    dismiss(game, player, "dropped")
    orders_on_file.keep(game, power, ahead)
    _give(game, standby, power)
    standby.unannounced = game.is_discreet  # the secrets have begun since the standby was called
    if goes_on:
        _introduce(game, standby)
    game.news[standby] = news


def drop_absent(game: LiveGame, absent: list[str], called: dict[str, Member]) -> None:
    """Replace who has missed too many deadlines. A standby who was `called` for a power gets that one."""
    most = game.house.misses
    for power in sorted(absent, key=lambda power: power not in called):
        if most is not None and game.people.seats[power].misses >= most and game.people.with_role("standby"):
            vacate(game, power, "dropped", called.get(power))


def call_standbys(game: LiveGame, absent: list[str]) -> None:
    """After an adjudication: warn who is one miss short of losing the seat, and a standby or, with none, the GM."""
    for power in () if game.people.with_role("standby") else absent:
        if game.people.seats[power].misses == game.house.misses:
            news = remark("news_no_standby", power=power, misses=game.house.misses)
            game.tell_masters(news, remark("news_no_standby_unnamed"))
    for power, holder in game.people.seats.items():
        if holder.misses and standbys.is_last_chance(game, holder) and (power in absent or power in game.turn.awaited):
            game.tell([holder], remark("news_last_chance"))
    for power, standby in standbys.call(game).items():
        if power in absent or power in game.turn.awaited:
            game.tell([standby], remark("news_called", power=power))
        if power in game.turn.awaited:
            units = sorted(str(piece) for piece in game.view(PUBLIC).state.all_pieces if piece.power == power)
            game.tell([standby], remark("news_standby_may_order", power=power, units=units))
