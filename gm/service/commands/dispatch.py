"""Carries out a request's lines. Mail and `gm admin` both come this way."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from gm.model.phases import Phase
from gm.model.value import Refusal, remark
from gm.service.commands import filing, handlers, meanings, setting_up, standing_by  # noqa: F401 (importing handlers declares them)
from gm.service.commands.answer import echo
from gm.service.commands.registry import COMMANDS, Who
from gm.service.commands.request import NeedsConfirming, Request, refusing
from gm.service.games import live_game
from gm.service.play.transaction import dry_run
from gm.service.policy import effort
from gm.store.games import LIVE, Stage
from gm.text.commands.entries import Argument, Command, Conditional, Entry, OrderLines, Text, is_command
from gm.text.commands.names import looked_up
from gm.text.edits import apply_edit
from gm.text.names import names_on
from gm.text.orders import is_order

_BAD_ARGUMENTS = frozenset(
    {"desk_because", "desk_bad_address", "desk_short_password", "desk_empty_press", "desk_no_game", "desk_time_past"}
    | {"desk_not_played", "desk_not_a_phase", "desk_not_yet", "unknown_power", "unknown_province", "which_province"}
)
"""The refusals after which the command's form is shown."""


class Dispatcher:
    def __init__(self, request: Request, is_rehearsal: bool = False) -> None:
        self.request, self._is_rehearsal = request, is_rehearsal
        self.given: Counter[str] = Counter()  # how often each command has been
        self._orders: list[OrderLines] = []  # not yet filed: a mail's orders are read together

    def run(self, entries: Sequence[Entry]) -> list[Entry]:
        """Gives back the entries that need more proof than the caller has."""
        unproven: list[Entry] = []
        entries = meanings.with_lone_question(self.request, filing.without_glosses(self.request, entries))
        for at, (entry, below) in enumerate(pairwise((*entries, None))):
            assert entry
            entry = meanings.as_meant(self.request, _as_edit(self.request, entry))
            if not _is_proven(self.request, entry):
                unproven.append(entry)
            elif is_command(entry, "rejudge") and self._would_fail(entries[at:]):
                break
            elif isinstance(entry, Command):
                for command in meanings.for_each_province(self.request, entry):
                    self._command(command, below)
            else:
                self._order_lines(entry)
        self._file_orders()
        _hold_readiness(self.request)
        return unproven

    def _would_fail(self, entries: Sequence[Entry]) -> bool:
        """A correction is published at once, so it is made whole or not at all. If not, the answer says why."""
        request = self.request
        if self._is_rehearsal or not (request.caller.is_master and request.scope.game):
            return False
        self._file_orders()
        with dry_run(request.work) as work:
            work.spent = work.spent.copy()
            game = live_game.load(work, request.game.row)
            trial = Request(work, request.caller, request.arrived_at, is_preview=True)
            trial.scope = dataclasses.replace(request.scope, game=game)
            Dispatcher(trial, is_rehearsal=True).run(entries)
        if faults := [*trial.answer.problems, *trial.answer.waiting]:
            line = entries[0].line
            own = [reason for fault in faults if fault.line == echo(line) for reason in fault.remarks]
            request.answer.problems += (fault for fault in faults if fault.line != echo(line))
            request.answer.refuse(line, *own, remark("desk_not_rejudged"))
        return bool(faults)

    def _command(self, command: Command, below: Entry | None) -> None:
        request, declared = self.request, COMMANDS[command.verb]
        request.read_at = command.read_at or request.work.now()
        if declared.follows_orders:
            self._file_orders()
        try:
            if not command.is_well_formed and (declared.who != "master" or request.caller.is_master):
                raise Refusal("desk_form", verb=command.verb)
            _authorize(request, declared.who, declared.stages, command.verb)
            self.given[command.verb] += 1
            if command.verb == "try" and not request.caller.may_quote:
                raise Refusal("policy_needs_key")
            if command.verb in effort.QUESTIONS and not request.caller.is_answered:
                return
            effort.begin_command(request.work, command.verb, declared.per_mail)
            if declared.is_final and request.scope.power and request.game.is_live:
                _check_words_around(request, below)
            meanings.check_whole(request, command, below)
            phase, arguments = request.present_phase, [_resolved(request, one) for one in command.arguments]
            declared.handler(request, *arguments, *([command.block] if command.block else ()))
        except NeedsConfirming as refusal:
            _hold(request, command, refusal)
        except Refusal as refusal:
            _refuse(request, command, refusal)
        else:
            if declared.changes:
                line = command.line or command.verb.upper()  # a bare reply has none
                request.record(line, phase, for_power=declared.who in ("player", "member"))

    def _order_lines(self, entry: OrderLines) -> None:
        request = self.request
        try:
            if not (setting_up.is_open(request) or standing_by.power_of(request)):
                _authorize(request, "player", LIVE)
        except Refusal as refusal:
            if isinstance(entry, Conditional) or is_order(request.rules, entry.line):
                request.answer.refuse(entry.line, refusal.remark)
            else:
                filing.pass_over(request, entry)
            return
        if isinstance(entry, Conditional) and not entry.is_closed:
            request.answer.caution(entry.line, remark("desk_unclosed_if"))
        self._orders.append(entry)

    def _file_orders(self) -> None:
        if self._orders and setting_up.is_open(self.request):
            setting_up.take_position(self.request, self._orders)
        elif self._orders and (power := standing_by.power_of(self.request)):
            standing_by.file_orders(self.request, power, self._orders)
        else:
            filing.file_orders(self.request, self._orders)
        self._orders = []


def _check_words_around(request: Request, below: Entry | None) -> None:
    if words := request.order_reader.outline.doubt:
        raise NeedsConfirming("desk_under_a_heading", words=words)
    if isinstance(below, Text) and request.order_reader.outline.qualifies(below.line):
        raise NeedsConfirming("desk_above_a_doubt", words=echo(below.line))


def _hold_readiness(request: Request) -> None:
    """READY waits with the mail's orders, or the phase could be judged before their writer can confirm them."""
    answer, power, said = request.answer, request.scope.power, remark("desk_ready")
    if not (power and answer.waiting and said in answer.done) or request.caller.is_master:
        return
    if (sheet := request.game.turn.sheets.get(power)) and sheet.readiness == "ready":  # not if it has been taken back
        sheet.readiness = None
        answer.done[:] = [one for one in answer.done if one != said]
        answer.hold("READY", remark("desk_ready_waits"))
        answer.held.append(Command("READY", "ready"))


def _as_edit(request: Request, entry: Entry) -> Entry:
    """The keywords of edits depend on the game's variants. Some of them begin orders too."""
    if not isinstance(entry, Text) or (first := entry.line.split(None, 1)[0]).upper() not in request.rules.edits:
        return entry
    if request.scope.power and not _is_only_an_edit(request, entry.line):
        return entry
    return Command(entry.line, "edit", (entry.line,), is_emphatic=first.isupper())


def _is_only_an_edit(request: Request, line: str) -> bool:
    """A power's line that is neither is taken for a faulty order."""
    game = request.game
    if not game.has_started or is_order(game.rules, line):
        return False
    try:
        apply_edit(game.rules, game.view(request.reader).state, line)
    except Refusal as refusal:
        return refusal.remark.code != "bad_edit"
    return True


def _is_proven(request: Request, entry: Entry) -> bool:
    """A "sign-up" needs none unless the configuration says so, or it is in a GM's name. Nor does what goes with it."""
    needed = COMMANDS[entry.verb].proof if isinstance(entry, Command) else "full"
    if needed == "sign-up":
        config = request.work.config
        needed = "full" if config.confirm_signups or request.caller.address in config.masters else "none"
    is_newcomer = needed == "newcomer" and request.signed_up is not None
    return request.caller.proof in ("full", needed) or needed == "none" or is_newcomer


def _authorize(request: Request, who: Who, stages: tuple[Stage, ...] | None, verb: str = "") -> None:
    """Raises `Refusal` unless this caller may do that in this game now."""
    scope, is_master = request.scope, request.caller.is_master
    if who == "master" and not is_master:
        raise Refusal("desk_masters_only")
    if scope.power_was_refused and who in ("player", "member"):
        raise Refusal("desk_nobodys")
    if scope.phase_was_refused and who == "player" and verb != "phase":
        raise Refusal("desk_no_phase")
    if stages is None or (verb == "status" and (is_master or request.caller.has_several_places) and not scope.game):
        return
    if scope.game is None or not (scope.member or is_master):
        raise Refusal("desk_no_game_named" if is_master else "desk_stranger")
    if scope.game.row.stage not in stages:
        raise Refusal("desk_wrong_stage", stage=scope.game.row.stage)
    if who == "player" and not scope.power:
        raise Refusal("desk_become_first" if is_master else "desk_players_only")


def _resolved(request: Request, argument: Argument) -> object:
    """An argument as its handler takes it. Raises `Refusal` if the game has no such power, province or phase."""
    if isinstance(argument, Phase):
        with refusing():
            argument.position(request.rules.year)
    return looked_up(names_on(request.rules.board), argument)


def _hold(request: Request, command: Command, refusal: Refusal) -> None:
    request.answer.refuse(command.line, refusal.remark)
    request.hold([replace(command, block=command.block and replace(command.block, is_closed=True))])


def _refuse(request: Request, command: Command, refusal: Refusal) -> None:
    caller, block = request.caller, command.block if command.lines[1:] else None
    is_chat = not command.is_emphatic and len(command.line.split()) > filing.SHORT + 1 and not block
    if is_chat and caller.address and not caller.is_master:
        request.answer.pass_over(command.line)
        return
    is_a_phrase = not command.is_emphatic and len(command.line.split()) > 2 and not COMMANDS[command.verb].changes
    if is_a_phrase and refusal.remark.code == "unknown_province":  # a question about no place: "Why so glum"
        filing.pass_over(request, Text(command.line, resembles=command.verb))
        return
    shows_form = refusal.remark.code in _BAD_ARGUMENTS and command.verb != "edit"
    more = [remark("desk_form", verb=command.verb)] if shows_form else []
    more += [remark("desk_unclosed_block")] if block and not block.is_closed else []
    request.answer.refuse(command.line, refusal.remark, *more)
    # The lines below must not reach another phase, power or game than the one meant.
    request.scope.phase_was_refused |= command.verb == "phase"
    request.scope.power_was_refused |= command.verb == "become" and (command.is_emphatic or caller.is_master)
    if command.verb == "create" and caller.is_master:
        request.enter(None, None)
