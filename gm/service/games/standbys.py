"""A player who is one miss from losing the seat, and the standby who is called to order in case."""

from gm.service.games import orders_on_file
from gm.service.games.live_game import LiveGame
from gm.store.games import Member, StandbySheet


def is_last_chance(game: LiveGame, seat: Member) -> bool:
    most = game.house.misses
    return most is not None and seat.misses + 1 >= most and not game.row.practice


def called(game: LiveGame) -> dict[str, Member]:
    """By power. While the board has secrets nobody is, as that would name a late power."""
    waiting = game.people.with_role("standby")
    if not (waiting and game.is_live) or game.is_discreet:
        return {}
    seats = game.people.seats
    powers = [
        one for one in seats if seats[one].misses and is_last_chance(game, seats[one]) and game.state.is_alive(one)
    ]
    sheets = ((sheet_of(game, standby), standby) for standby in waiting) if powers else ()
    pairs = {sheet.power: standby for sheet, standby in sheets if sheet and sheet.power in powers}
    free = [standby for standby in waiting if standby not in pairs.values()]
    return pairs | dict(zip([power for power in powers if power not in pairs], free, strict=False))


def called_for(game: LiveGame, member: Member) -> str | None:
    return next((power for power, standby in called(game).items() if standby is member), None)


def sheet_of(game: LiveGame, standby: Member) -> StandbySheet | None:
    return game.work.session.get(StandbySheet, (game.turn.id, standby.id))


def stand_in(game: LiveGame, power: str, standby: Member) -> bool:
    """Put the standby's orders, those for later phases too, in place of the power's. False if there are none."""
    sheet = sheet_of(game, standby)
    if sheet is None or sheet.power != power:
        return False
    orders_on_file.sheet(game, power).orders = sheet.orders
    orders_on_file.drop_plans(game, power)
    orders_on_file.keep(game, power, orders_on_file.reader(game, power).obey(sheet.later or ()).plans)
    return True
