"""Carries out a caller's lines. Mail and `gm admin` both come this way."""

from collections.abc import Sequence

from gm.judge.rules import Rules
from gm.model.value import Refusal, remark
from gm.service.game import endings, founding, sheets
from gm.service.letters import notices
from gm.service.visit import ordering
from gm.service.visit.verbs import LIVE, VERBS, Verb
from gm.service.visit.visit import Visit
from gm.text.commands.lines import Command
from gm.text.commands.script import Conditional, Entry, Text, Writing
from gm.text.edits import apply_edit
from gm.text.orders import is_order
from gm.variants import rules_for

_ORDERS = Verb(lambda visit, command: None, "player", LIVE)


def obey(visit: Visit, entries: Sequence[Entry]) -> list[Entry]:
    """Gives back the entries that need more proof than the caller has."""
    unproven: list[Entry] = []
    for entry in entries:
        entry = _as_edit(visit, entry)
        if not _is_proven(visit, entry):
            unproven.append(entry)
        elif isinstance(entry, Command):
            _command(visit, entry)
        else:
            _writing(visit, entry)
    ordering.file_pending(visit)
    return unproven


def finish(visit: Visit) -> None:
    """What waits for the last line: votes are counted, a full game starts, and the news goes out."""
    show_standings(visit)
    for (table, power), lines in visit.acted_for.items():
        if power in table.seats:
            table.tell([table.seats[power]], remark("news_acted_for_you", lines=lines))
    for table in visit.tables:
        if visit.has_voted and table.is_live:
            endings.count_votes(table)
        if visit.has_changed:
            founding.start_if_full(table)
        notices.send_news(table)


def show_standings(visit: Visit) -> None:
    visit.answer.standings += [sheets.standing(table, power) for power, table in visit.shown.items() if table.is_live]


def _rules(visit: Visit) -> Rules:
    return visit.game.rules if visit.game else rules_for()


def _as_edit(visit: Visit, entry: Entry) -> Entry:
    """The keywords of edits depend on the game's variants. Some of them begin orders too."""
    if not isinstance(entry, Text):
        return entry
    first = entry.line.split()[0]
    if first.upper() not in _rules(visit).edits or (visit.power and not _is_only_an_edit(visit, entry.line)):
        return entry
    return Command("edit", (), entry.line, emphatic=first.isupper())


def _is_only_an_edit(visit: Visit, line: str) -> bool:
    """A power's line that is neither is taken for a faulty order."""
    table = visit.table
    if not table.has_started or is_order(table.rules, line):
        return False
    try:
        apply_edit(table.rules, table.view(visit.reader).state, line)
    except Refusal as refusal:
        return refusal.remark.code != "bad_edit"
    return True


def _is_proven(visit: Visit, entry: Entry) -> bool:
    needed = VERBS[entry.verb].proof if isinstance(entry, Command) else "full"
    return visit.caller.proof in ("full", needed) or needed == "none" or (needed == "newcomer" and bool(visit.joined))


def _command(visit: Visit, command: Command) -> None:
    verb = VERBS[command.verb]
    if not verb.apart:
        ordering.file_pending(visit)
    try:
        if not command.well_formed and (verb.who != "master" or visit.caller.is_master):
            raise Refusal("desk_form", verb=command.verb)
        _check(visit, verb, command.verb)
        visit.uses[command.verb] += 1
        if visit.uses[command.verb] > verb.most and visit.caller.address:
            raise Refusal("desk_too_often", most=verb.most)
        phase = visit.phase_now
        verb.act(visit, command)
    except Refusal as refusal:
        _refuse(visit, command, refusal)
    else:
        if verb.changes:
            visit.record(command.line, phase, for_power=verb.who in ("player", "member"))


def _refuse(visit: Visit, command: Command, refusal: Refusal) -> None:
    is_chat = not command.emphatic and len(command.line.split()) > ordering.SHORT + 1 and not command.body
    if is_chat and visit.caller.address and not visit.caller.is_master:
        visit.answer.pass_over(command.line)
        return
    shows_form = refusal.remark.code in _BAD_ARGUMENTS and command.verb != "edit"
    more = [remark("desk_form", verb=command.verb)] if shows_form else []
    more += [remark("desk_unclosed_block")] if command.body and not command.closed else []
    visit.answer.refuse(command.line, refusal.remark, *more)
    visit.is_lost |= command.verb == "phase"
    visit.is_barred |= command.verb == "become" and (command.emphatic or visit.caller.is_master)
    if command.verb == "create" and visit.caller.is_master:
        visit.enter(None, None)  # the lines after it must not reach another game


_BAD_ARGUMENTS = frozenset(
    {"desk_because", "desk_bad_address", "desk_short_password", "desk_empty_press", "desk_no_game", "desk_time_past"}
    | {"desk_not_played", "desk_not_yet", "unknown_power", "unknown_province", "which_province"}
)


def _check(visit: Visit, verb: Verb, name: str = "") -> None:
    """Raises `Refusal` unless this caller may do that in this game now."""
    if verb.who == "master" and not visit.caller.is_master:
        raise Refusal("desk_masters_only")
    if visit.is_barred and verb.who in ("player", "member"):
        raise Refusal("desk_nobodys")
    if visit.is_lost and verb.who == "player" and name != "phase":
        raise Refusal("desk_no_phase")
    if verb.stages is None or (name == "status" and visit.caller.is_master and not visit.game):
        return
    if visit.game is None or not (visit.member or visit.caller.is_master):
        raise Refusal("desk_no_game_named" if visit.caller.is_master else "desk_stranger")
    if visit.game.game.stage not in verb.stages:
        raise Refusal("desk_wrong_stage", stage=visit.game.game.stage)
    if verb.who == "player" and not visit.power:
        raise Refusal("desk_become_first" if visit.caller.is_master else "desk_players_only")


def _writing(visit: Visit, writing: Writing) -> None:
    try:
        _check(visit, _ORDERS)
    except Refusal as refusal:
        if isinstance(writing, Conditional) or is_order(_rules(visit), writing.line):
            visit.answer.refuse(writing.line, refusal.remark)
        else:
            ordering.pass_over(visit, writing)
        return
    if isinstance(writing, Conditional) and not writing.closed:
        visit.answer.caution(writing.line, remark("desk_unclosed_if"))
    visit.pending.append(writing)
