"""Who sits where: the draw for powers, standbys, and seats that change hands."""

from gm.model.powers import POWERS
from gm.model.value import remark
from gm.service.game import clock, sheets
from gm.service.game.table import Table
from gm.service.letters import notices
from gm.store.games import Departure, Member


def draw_powers(table: Table, powers: list[str]) -> None:
    """Everyone's first choice is tried, then everyone's second. The seed settles ties and deals out the rest."""
    random = table.rules.random("seats")
    waiting = [member for member in table.members if member.role == "player" and not member.power]
    free = [power for power in powers if power not in table.seats]
    random.shuffle(waiting)
    random.shuffle(free)
    for rank in range(len(POWERS)):
        for member in waiting:
            if not member.power and rank < len(member.preferences) and member.preferences[rank] in free:
                member.power = free.pop(free.index(member.preferences[rank]))
    for member in waiting:
        if not member.power and free:
            member.power = free.pop()
        elif not member.power:
            member.role = "standby"


def dismiss(table: Table, member: Member, departure: Departure) -> None:
    """Their keys and password stop working. Their orders stand until the next holder changes them."""
    table.members.remove(member)
    member.departure = departure
    if departure not in ("left", "resigned"):
        table.tell([member], remark("news_unseated", power=member.power, departure=departure))
    if not (member.power and table.is_live):
        return
    member.last_phase = table.turn.phase
    sheet = table.sheet(member.power)
    sheet.haste = sheet.vote = None
    sheets.drop_plans(table, member.power)


def vacate(table: Table, power: str, departure: Departure) -> None:
    """The first standby takes over, if there is one."""
    is_quiet = departure == "dropped" and table.is_discreet
    dismiss(table, table.seats[power], departure)
    if table.is_live and power in clock.survivors(table) and not table.game.practice:
        if waiting := standbys(table):
            seat(table, waiting[0], power, is_quiet)
        else:
            table.tell([*table.audience, *table.masters], remark("news_vacant", power=power, game=table.name))
    clock.reschedule(table)


def seat(table: Table, member: Member, power: str, is_quiet: bool = False) -> None:
    """`is_quiet`: the others are not told, as that would name a late power."""
    if member.role != "player":
        member.role, member.misses = "player", 0
    member.power = power
    if not table.is_live:
        return
    member.first_phase = table.turn.phase
    others = [other for other in table.audience if other is not member and not is_quiet]
    table.tell([*others, *table.masters], remark("news_seated", power=power))
    clock.leave_time(table, remark("news_time_for_newcomer"))
    clock.reschedule(table)
    notices.welcome(table, member)


def vacancies(table: Table) -> list[str]:
    return [power for power in clock.survivors(table) if power not in table.seats]


def standbys(table: Table) -> list[Member]:
    return [member for member in table.members if member.role == "standby"]


def call_standbys(table: Table, missed: list[str]) -> None:
    """After an adjudication: replace who has missed too many deadlines, and warn a standby when it is one short."""
    most = table.house.misses
    absent = [(power, seat) for power, seat in table.seats.items() if power in missed and table.state.is_alive(power)]
    for power, holder in absent:
        if most is not None and holder.misses >= most and standbys(table):
            vacate(table, power, "dropped")
        elif holder.misses == most:
            table.tell(table.masters, remark("news_no_standby", power=power, misses=most))
    nearly = [power for power, holder in absent if holder.misses + 1 == most and not table.is_discreet]
    for power, standby in zip(nearly, standbys(table), strict=False):
        table.tell([standby], remark("news_called", power=power))
