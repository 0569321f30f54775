"""A player who is one miss from losing the seat, and the standby who is called to order in case."""

from collections.abc import Sequence

from gm.model.orders import Order
from gm.model.phases import Phase
from gm.service.games import orders_on_file
from gm.service.games.live_game import LiveGame
from gm.store.games import Member, StandbySheet, Turn
from gm.text.ahead import under
from gm.text.commands.entries import Entry, is_command
from gm.text.verdicts import Plans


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
    sent = sheets(game, game.turn) if powers else ()
    pairs = {sheet.power: standby for standby, sheet in sent if sheet.power in powers}
    free = [standby for standby in waiting if standby not in pairs.values()]
    return pairs | dict(zip([power for power in powers if power not in pairs], free, strict=False))


def call(game: LiveGame) -> dict[str, Member]:
    """As `called`. Each gets a sheet, which keeps them to that power for this turn whoever else comes or goes."""
    for power, standby in (pairs := called(game)).items():
        if (sheet := sheet_of(game, standby)) is None or sheet.power != power:
            put(game, standby, power, (), {})
    return pairs


def next_for(game: LiveGame, power: str) -> Member | None:
    """The one who is called for it, or else the first who is called for no other, or else the first."""
    pairs, waiting = called(game), game.people.with_role("standby")
    return pairs.get(power) or min(waiting, key=lambda one: one in pairs.values(), default=None)


def called_for(game: LiveGame, member: Member) -> str | None:
    return next((power for power, standby in called(game).items() if standby is member), None)


def sheet_of(game: LiveGame, standby: Member) -> StandbySheet | None:
    return game.work.session.get(StandbySheet, (game.turn.id, standby.id))


def sheets(game: LiveGame, turn: Turn) -> list[tuple[Member, StandbySheet]]:
    found = ((one, game.work.session.get(StandbySheet, (turn.id, one.id))) for one in game.people.with_role("standby"))
    return [(standby, sheet) for standby, sheet in found if sheet]


def put(game: LiveGame, standby: Member, power: str, orders: Sequence[Order], plans: Plans) -> None:
    later = [entry for phase, mails in plans.items() for mail in mails for entry in under(phase, mail)]
    own = {"turn_id": game.turn.id, "member_id": standby.id, "power": power}
    game.work.session.merge(StandbySheet(**own, orders=tuple(orders), later=later or None))


def plans_of(sheet: StandbySheet) -> Plans:
    """Each mail's lines for a phase stand under a PHASE of their own."""
    plans: dict[Phase, list[list[Entry]]] = {}
    mail: list[Entry] = []
    for entry in sheet.later or ():
        if is_command(entry, "phase"):
            plans.setdefault(Phase.parse(str(entry.arguments[0])), []).append(mail := [])
        else:
            mail.append(entry)
    return plans


def stand_in(game: LiveGame, power: str, standby: Member) -> bool:
    """Put the standby's orders, those for later phases too, in place of the power's. False if there are none."""
    sheet = sheet_of(game, standby)
    if sheet is None or sheet.power != power or not (sheet.orders or sheet.later):
        return False
    if sheet.orders:
        announced = (order for order in orders_on_file.orders(game, power) if order.announced)
        orders_on_file.sheet(game, power).orders = (*announced, *sheet.orders)
    orders_on_file.drop_all_ahead(game, power)
    orders_on_file.keep(game, power, plans_of(sheet))
    return True
