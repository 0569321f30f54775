"""The GM's commands."""

from gm.judge.view import MASTER, view_of
from gm.model.phases import MOVEMENT
from gm.model.value import Refusal, remark
from gm.service.game import clock, endings, founding, judging, seats, turns
from gm.service.visit.joining import read_address
from gm.service.visit.ordering import read_phase
from gm.service.visit.visit import Visit, refusing
from gm.store.games import Member
from gm.text.commands.lines import Command
from gm.text.commands.times import is_repeated, later, read_length, read_moment
from gm.text.names import power_named
from gm.zine.report import Issue, render_text


def create(visit: Visit, command: Command) -> None:
    with refusing():
        table = founding.found(visit.office, visit.session, command.argument, command.arguments[1:])
    visit.enter(table, table.master(visit.caller.address) if visit.caller.address else None)
    visit.say("desk_created", game=table.name, variants=table.rules.variants)


def set_rule(visit: Visit, command: Command) -> None:
    _set_rule(visit, *command.arguments)


def _set_rule(visit: Visit, key: str, text: str) -> None:
    table = visit.table
    with refusing():
        name = founding.set_rule(table, key, text)
    if table.is_live:
        clock.reschedule(table)
    table.tell(table.audience, remark("news_rule", name=name, text=text))
    visit.say("desk_rule_set", name=name, text=text)


def set_deadline(visit: Visit, command: Command) -> None:
    """A time in every week becomes the rule for moves too."""
    table = visit.table
    if is_repeated(command.argument):
        _set_rule(visit, "moves", command.argument)
        if table.is_live and table.state.phase.kind == MOVEMENT:
            clock.start_phase(table)
            table.tell(table.audience, remark("news_deadline"))
            visit.say("desk_deadline", deadline=table.deadline)
        return
    usual = table.deadline.time() if table.deadline else None
    deadline = read_moment(command.argument, visit.now, table.house.clock, usual)
    if deadline is None:
        raise Refusal("desk_form", verb=command.verb)
    if deadline <= visit.now:
        raise Refusal("desk_time_past", time=table.local(deadline))
    if table.game.paused_at:
        table.game.paused_at = visit.now
    clock.move_deadline(table, deadline, remark("news_deadline"))
    visit.say("desk_deadline", deadline=table.deadline)


def extend(visit: Visit, command: Command) -> None:
    table, length = visit.table, read_length(command.argument)
    if length is None or table.game.deadline is None:
        raise Refusal("desk_form", verb=command.verb)
    start = table.game.deadline if table.game.paused_at else max(table.game.deadline, visit.now)
    clock.move_deadline(table, later(start, length, table.house.clock), remark("news_deadline"))
    visit.say("desk_deadline", deadline=table.deadline)


def start(visit: Visit, command: Command) -> None:
    table = visit.table
    if not any(member.role == "player" for member in table.members):
        raise Refusal("desk_no_players")
    founding.start(table)
    visit.say("desk_started", vacant=seats.vacancies(table), nmr=table.house.nmr)


def pause(visit: Visit, command: Command) -> None:
    if visit.table.game.stage == "running":
        clock.pause(visit.table, remark("news_paused"))
    visit.say("news_paused")


def resume(visit: Visit, command: Command) -> None:
    if visit.table.game.stage == "paused":
        clock.resume(visit.table)
    visit.say("desk_resumed", deadline=visit.table.deadline)


def process(visit: Visit, command: Command) -> None:
    table, phase = visit.table, read_phase(visit, command.argument)
    present, year = table.state.phase, table.rules.year
    if phase.position(year) < present.position(year):
        visit.say("desk_already_processed", phase=phase)
        return
    if not table.is_live:
        raise Refusal("desk_wrong_stage", stage=table.game.stage)
    if phase != present:
        raise Refusal("desk_not_yet", phase=phase, present=present)
    table.tell(table.audience, remark("news_processed"))
    judging.judge(table)
    visit.shown.clear()
    visit.phase = None
    visit.say("desk_processed", phase=phase)


def predict(visit: Visit, command: Command) -> None:
    table = visit.table
    view = view_of(table.rules, judging.forecast(table), MASTER)
    report = render_text(visit.office.words, table.rules, view, Issue(table.name, zine=table.house.zine))
    visit.show("prediction", report=report)


def rollback(visit: Visit, command: Command) -> None:
    phase = read_phase(visit, command.argument)
    edits = turns.roll_back(visit.table, phase)
    visit.phase = None
    visit.say("desk_already_open" if edits is None else "desk_rolled_back", phase=phase, edits=edits)


def become(visit: Visit, command: Command) -> None:
    is_self = command.argument.lower() in ("gm", "master", "m")
    visit.power = None if is_self else power_named(command.argument)
    visit.phase, visit.is_lost, visit.is_barred = None, False, False


def replace(visit: Visit, command: Command) -> None:
    table, power, address = visit.table, power_named(command.argument), read_address(visit, command.arguments[1])
    holder = table.seats.get(power)
    if holder is None or holder.address != address:
        if holder:
            seats.dismiss(table, holder, "replaced")
        waiting = (member for member in table.audience if member.address == address and not member.power)
        seats.seat(table, next(waiting, None) or table.admit(Member(role="player", address=address)), power)
    visit.say("desk_replaced", power=power, address=address)


def eject(visit: Visit, command: Command) -> None:
    """By its address, also someone who has no power: a watcher, a standby, or a player before the draw."""
    table = visit.table
    if "@" in command.argument:
        address = read_address(visit, command.argument)
        member = next((one for one in table.audience if one.address == address and not one.power), None)
        if member is None:
            raise Refusal("desk_no_onlooker", address=address)
        seats.dismiss(table, member, "ejected")
        visit.say("desk_shown_out", address=address)
        return
    power = power_named(command.argument)
    if power not in table.seats:
        raise Refusal("desk_no_seat", power=power)
    seats.vacate(table, power, "ejected")
    visit.say("desk_ejected", power=power, successor=table.seats[power].address if power in table.seats else None)


def end_game(visit: Visit, command: Command) -> None:
    table = visit.table
    if not table.has_started:
        table.tell(table.audience, remark("news_ended", ending="stopped"))
    endings.finish(table, "stopped", [])
    visit.say("news_ended", ending="stopped")


def edit(visit: Visit, command: Command) -> None:
    """PLACE, REMOVE, OWNER and each variant's like."""
    turns.edit(visit.table, command.line)
    visit.say("desk_edited", line=command.line)
