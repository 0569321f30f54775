"""Press: to some, to all, or for the zine."""

from dataclasses import replace

from gm.model.value import Refusal, remark
from gm.model.view import MASTER
from gm.service import keys, limits
from gm.service.game import sheets
from gm.service.letters.mailing import write
from gm.service.visit.visit import Visit
from gm.store.games import Article, Column, Member
from gm.text.commands.lines import MASK, Command, censored, masked, read_line
from gm.text.commands.powers import powers_named
from gm.text.commands.script import read_script
from gm.text.orders import is_order

LONGEST = 20_000  # characters in one piece of press
LONGEST_DATELINE = 60


def press(visit: Visit, command: Command) -> None:
    """PRESS and BROADCAST."""
    table, named = visit.table, powers_named(command.arguments) if command.verb == "press" else []
    if command.verb == "press" and not named:
        raise Refusal("desk_form", verb="press")
    if named != [MASTER]:
        _check_allowed(visit)
    if empty := [power for power in named if power != MASTER and power not in table.seats]:
        raise Refusal("desk_no_seat", power=empty[0])
    if (text := _text(visit, command)) is None:
        return
    readers = [table.seats[power] for power in named if power != MASTER] if named else table.audience
    readers = [*readers, *(table.masters if MASTER in named else ())]
    _relay(visit, [member for member in readers if named or member is not visit.member], named, text)
    visit.say("desk_press_sent", to=named)


def article(visit: Visit, command: Command) -> None:
    """ZINE, EDITORIAL and STATEMENT. A statement waits for the last report; after that it goes straight out."""
    table, columns = visit.table, dict[str, Column](zine="zine", editorial="editorial", statement="statement")
    column = columns[command.verb]
    if column == "zine":
        _check_allowed(visit)
    if (text := _text(visit, command)) is None:
        return
    if table.game.stage == "over":
        _relay(visit, [member for member in table.audience if member is not visit.member], [], text)
        visit.say("desk_press_sent", to=[])
        return
    visit.session.add(
        Article(
            game_id=table.game.id,
            issue=None if column == "statement" else table.turn.issue + 1 if table.has_started else 1,
            column=column,
            power=visit.power,
            signed=column == "statement" or table.house.press == "white",
            dateline=_without_secrets(visit, command.argument.strip(": "))[:LONGEST_DATELINE],
            text=text,
        )
    )
    visit.say("desk_article", column=column)


def _check_allowed(visit: Visit) -> None:
    if visit.reader == MASTER or visit.table.game.stage == "over":
        return
    if not visit.power:
        raise Refusal("desk_players_only")
    if visit.table.house.press == "none":
        raise Refusal("desk_no_press")


def _relay(visit: Visit, readers: list[Member], named: list[str], text: str) -> None:
    table = visit.table
    is_grey = table.house.press == "grey" and table.game.stage != "over" and visit.reader != MASTER
    for member in readers:
        writer = None if is_grey and member.role != "master" else visit.reader
        write(table, member, "press", writer=writer, to=named, text=text)


def _text(visit: Visit, command: Command) -> str | None:
    """What is to be passed on, or None if it is held for CONFIRM."""
    text = "\n".join([command.lead, *command.body]).strip("\n")
    if not text.strip():
        raise Refusal("desk_empty_press")
    if len(text) > LONGEST:
        raise Refusal("desk_long_press", most=LONGEST)
    if not command.closed and (orders := _orders_in(visit, command)):
        visit.answer.refuse(command.line, remark("desk_press_held", lines=orders))
        visit.held += read_script([f"BECOME {visit.reader}"]) if visit.caller.is_master else []
        visit.held.append(replace(command, closed=True))
        return None
    if visit.member and not limits.PRESS.allows(visit.session, visit.member.id, visit.now):
        raise Refusal("desk_enough_today")
    return _without_secrets(visit, text)


def _orders_in(visit: Visit, command: Command) -> list[str]:
    """The lines of a block that look like the writer's own orders or commands."""
    found = [line for line in command.body if (inner := read_line(line)) and inner.well_formed and inner.emphatic]
    if visit.power and visit.table.is_live:
        for verdict in sheets.try_lines(visit.table, visit.power, command.body).verdicts:
            is_anothers = any(error.code in ("no_unit", "not_your_power") for error in verdict.errors)
            if verdict.orders or (not is_anothers and is_order(visit.table.rules, verdict.line)):
                found.append(verdict.line)
    return [masked(line.strip()) for line in found]


def _without_secrets(visit: Visit, text: str) -> str:
    """No key, no password and no address of anyone in the game, though it be in a signature or a quotation."""
    text = keys.without_keys(visit.session, text, MASK)
    return censored(text, [*visit.caller.passwords, *(member.address for member in visit.table.audience)])
