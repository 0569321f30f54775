"""Coming and going, and a player's own settings."""

import re
from datetime import timedelta

from sqlalchemy import delete, func, select

from gm.mail.addresses import is_address
from gm.model.powers import POWERS
from gm.model.value import Refusal, remark
from gm.service import limits
from gm.service.game import clock, founding, seats
from gm.service.game.table import Table
from gm.service.visit import passwords
from gm.service.visit.visit import Visit, refusing
from gm.store.games import Absence, Game, Member
from gm.text.commands.lines import Command
from gm.text.commands.powers import powers_named
from gm.text.commands.times import read_period
from gm.text.names import power_named

LONGEST_NAME = 60


def join(visit: Visit, command: Command) -> None:
    """JOIN and WATCH. Whoever joins a game that has begun is a standby."""
    table, address = _open_game(visit, command.argument), visit.caller.address
    role = "watcher" if command.verb == "watch" else "standby" if table.has_started else "player"
    own = next((member for member in table.audience if member.address == address), None)
    if own and (own.role != "watcher" or role == "watcher"):
        raise Refusal("desk_already_in", game=table.name, role=own.role)
    sat = select(Member.id).filter_by(game_id=table.game.id, address=address).where(Member.first_phase.is_not(None))
    if role == "standby" and visit.session.scalar(sat.limit(1)):
        raise Refusal("desk_played_before", game=table.name)
    if not limits.SIGN_UPS.allows(visit.session, address, visit.now):
        raise Refusal("desk_enough_today")
    if own:
        seats.dismiss(table, own, "left")
    member = table.admit(Member(role=role, address=address))
    _arrive(visit, table, member)
    if role == "standby" and (vacant := seats.vacancies(table)):
        seats.seat(table, member, vacant[0])
    visit.say("desk_joined", game=table.name, role=member.role, power=member.power)


def _open_game(visit: Visit, name: str) -> Table:
    if not visit.caller.address:
        raise Refusal("desk_by_mail_only")
    table = Table.find(visit.office, visit.session, name)
    if table is None or table.game.practice:
        raise Refusal("desk_no_game", name=name)
    if table.game.stage == "over":
        raise Refusal("desk_wrong_stage", stage="over")
    return visit.touch(table)


def _arrive(visit: Visit, table: Table, member: Member) -> None:
    visit.joined = table, member
    if visit.member is None or visit.member.departure:
        visit.enter(table, member)


def practice(visit: Visit, command: Command) -> None:
    session, address, wanted, variants = visit.session, visit.caller.address, [], []
    if not address:
        raise Refusal("desk_by_mail_only")
    for word in command.arguments:
        try:
            wanted.append(power_named(word))
        except Refusal:
            variants += [] if word.lower() in ("as", "game") else [word]
    tries = (limits.PRACTICE_GAMES, address), (limits.ALL_PRACTICE_GAMES, "")
    if any(limit.is_reached(session, who, visit.now) for limit, who in tries):
        raise Refusal("desk_enough_today")
    number = (session.scalar(select(func.max(Game.id))) or 0) + 1
    while Table.find(visit.office, session, f"practice-{number}"):
        number += 1
    with refusing():
        table = visit.touch(founding.found(visit.office, session, f"practice-{number}", variants))
    for limit, who in tries:
        limit.count(session, who, visit.now)
    table.game.practice = True
    founding.set_rule(table, "nmr", "caretaker")
    member = table.admit(Member(role="player", address=address, preferences=wanted))
    founding.start(table)
    _arrive(visit, table, member)
    visit.say("desk_practice", game=table.name, power=member.power)


def leave(visit: Visit, command: Command) -> None:
    table = Table.find(visit.office, visit.session, command.argument) if command.argument else visit.game
    if table is None:
        raise Refusal("desk_no_game", name=command.argument) if command.argument else Refusal("desk_no_game_named")
    table = visit.touch(table)
    member = next((member for member in table.audience if member.address == visit.caller.address), None)
    if member is None:
        raise Refusal("desk_not_in", game=table.name)
    if member.power and table.is_live and table.view(member.power).state.is_alive(member.power):
        raise Refusal("desk_resign_instead", game=table.name)
    seats.dismiss(table, member, "left")
    _depart(visit, table, member)


def resign(visit: Visit, command: Command) -> None:
    table, member = visit.table, visit.seat
    if member.role == "master":
        raise Refusal("desk_become_first")
    if member.power and table.is_live:
        seats.vacate(table, member.power, "ejected" if visit.caller.is_master else "resigned")
    else:
        seats.dismiss(table, member, "left")
    _depart(visit, table, member)


def _depart(visit: Visit, table: Table, member: Member) -> None:
    visit.say("desk_left", game=table.name)
    if member is visit.member:
        visit.shown.clear()
        visit.enter(table, None)


def _newcomer_or_seat(visit: Visit) -> tuple[Table, Member]:
    return visit.joined or (visit.table, visit.seat)


def set_preference(visit: Visit, command: Command) -> None:
    table, member = _newcomer_or_seat(visit)
    if table.has_started:
        raise Refusal("desk_already_drawn")
    member.preferences = [power for power in powers_named(command.arguments) if power in POWERS]
    visit.say("desk_preferences", powers=member.preferences)


def set_name(visit: Visit, command: Command) -> None:
    if len(command.argument) > LONGEST_NAME or not command.argument.isprintable():
        raise Refusal("desk_bad_name", most=LONGEST_NAME)
    _newcomer_or_seat(visit)[1].name = command.argument
    visit.say("desk_named", name=command.argument)


def set_password(visit: Visit, command: Command) -> None:
    member = visit.seat
    if len(command.argument) < passwords.SHORTEST:
        raise Refusal("desk_short_password", least=passwords.SHORTEST)
    member.password = command.argument if visit.is_confirmed else passwords.hashed(command.argument)
    visit.say("desk_password", signon=member.initial + visit.table.name)


def read_address(visit: Visit, text: str) -> str:
    """Also as mail clients dress it up: `Ann <ann@example.org>`, `ann@example.org<mailto:ann@example.org>`."""
    found = {word.lower().removeprefix("mailto:") for word in re.split(r"[\s<>()\[\]]+", text) if "@" in word}
    if len(found) != 1 or not is_address(address := found.pop()) or address == visit.office.config.address:
        raise Refusal("desk_bad_address", text=text)
    return address


def set_address(visit: Visit, command: Command) -> None:
    member, address = visit.seat, read_address(visit, command.argument)
    if member.role == "master":
        raise Refusal("desk_masters_address")
    if not limits.MOVES_OF_ADDRESS.allows(visit.session, member.id, visit.now):
        raise Refusal("desk_enough_today")
    member.address, member.bounced_at = address, None
    visit.table.tell([member], remark("news_new_address", game=visit.table.name))
    visit.say("desk_moved", address=address)


def set_absence(visit: Visit, command: Command) -> None:
    table, member, session = visit.table, visit.seat, visit.session
    if command.argument.lower() in ("none", "cancel", "off", "no"):
        _cancel_absences(visit, member)
        return
    period = read_period(command.argument, visit.now, table.house.clock)
    if period is None:
        raise Refusal("desk_form", verb=command.verb)
    (since, until), year = period, table.state.phase.year
    taken = session.scalars(select(Absence).filter_by(game_id=table.game.id, member_id=member.id, year=year))
    left = (table.house.absence or timedelta()) - sum((one.until - one.since for one in taken), timedelta())
    if until - since > left and not visit.caller.is_master:
        raise Refusal("desk_absence_too_long", left=max(left, timedelta()))
    visit.check_in_time()
    session.add(Absence(game_id=table.game.id, member_id=member.id, year=year, since=since, until=until))
    if table.game.deadline and (clear := clock.clear_of_absences(table, table.game.deadline)) != table.game.deadline:
        clock.move_deadline(table, clear, remark("news_absence"))
    visit.say("desk_absent", since=table.local(since), until=table.local(until))


def _cancel_absences(visit: Visit, member: Member) -> None:
    """The days before the present deadline stay spent, or one could book and cancel to put it back without end."""
    session, edge = visit.session, max(visit.now, visit.table.game.deadline or visit.now) - timedelta(seconds=1)
    session.execute(delete(Absence).filter_by(member_id=member.id).where(Absence.since > edge))
    for absence in session.scalars(select(Absence).filter_by(member_id=member.id).where(Absence.until > edge)):
        absence.until = edge
    visit.say("desk_present")
