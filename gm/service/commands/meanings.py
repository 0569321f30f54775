"""Lines whose meaning depends on the game, or on who writes them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from gm.model.value import Refusal
from gm.service.commands.answer import echo
from gm.service.commands.request import NeedsConfirming, Request
from gm.text.commands import draws, questions
from gm.text.commands.entries import Command, Entry, PowerList, PowerName, ProvinceName, Text, is_command
from gm.text.commands.lines import ALSO_HEADINGS, IN_AN_ORDER, read_line
from gm.text.commands.names import leading_province
from gm.text.commands.talk import is_only_thanks
from gm.text.names import names_on
from gm.text.orders import is_order

DRAW_VERBS = ("draw", "propose_draw", "end_game_draw")


def as_meant(request: Request, entry: Entry) -> Entry:
    if is_command(entry, *DRAW_VERBS) and entry.word and not entry.is_emphatic:  # "Draw your own conclusions"
        is_meant = draws.is_mostly_powers(names_on(request.rules.board), entry.word)
        return replace(entry, is_emphatic=True) if is_meant else Text(entry.line, resembles=entry.verb)
    if isinstance(entry, Command) and _is_an_order(request, entry):
        return Text(entry.line)
    entry = _with_whole_powers(request, _as_a_question(request, entry))
    is_the_gms = request.caller.is_master and not (request.scope.power or request.scope.power_was_refused)
    if is_the_gms and is_command(entry, "set_absence") and entry.is_well_formed and "absence" in entry.line.lower():
        return replace(entry, verb="set", arguments=("absence", entry.word))
    return entry


def _as_a_question(request: Request, entry: Entry) -> Entry:
    """Only the board can tell "Moves for Portugal" from the heading "Moves for France"."""
    if not (request.scope.member and (command := _without_small_words(entry)) and command.arguments):
        return entry
    names, name = names_on(request.rules.board), command.arguments[0]
    assert isinstance(name, ProvinceName)
    is_a_power = name.words[0].lower() in names.power_words and not entry.line.endswith("?")
    if entry.line.endswith(":") or is_a_power or not (provinces := questions.provinces_in(names, name)):
        return entry
    if questions.may_be_an_order(command, provinces):
        faulty = Command(entry.line, command.verb, is_well_formed=False, is_emphatic=True)
        return entry if isinstance(entry, Text) else faulty
    return replace(command, line=entry.line, is_emphatic=True)


def may_be_a_question(entry: Entry) -> bool:
    """It may be no command as it stands, but `as_meant` may find it to be one."""
    return _without_small_words(entry) is not None


def _without_small_words(entry: Entry) -> Command | None:
    is_open = isinstance(entry, Text) or is_command(entry, *ALSO_HEADINGS)
    return questions.read_question(entry.line) if is_open else None


def with_lone_question(request: Request, entries: Sequence[Entry]) -> Sequence[Entry]:
    """MOVES with nothing else in the mail is no heading, but a question that lacks its province."""
    if not (request.scope.member and entries and isinstance(first := entries[0], Text)):
        return entries
    verb = first.line.strip(" .?!").lower()
    if verb in ALSO_HEADINGS and all(isinstance(one, Text) and is_only_thanks([one.line]) for one in entries[1:]):
        return [Command(first.line, verb, is_well_formed=False, is_emphatic=True), *entries[1:]]
    return entries


def for_each_province(request: Request, command: Command) -> Iterator[Command]:
    """MOVES Par, Mar is two questions. A word that is no province is asked about only if the line is a list."""
    yield command
    if not isinstance(name := next(iter(command.arguments), None), ProvinceName):
        return
    names = names_on(request.rules.board)
    is_a_list = re.search(r",|\band\b", command.line, re.IGNORECASE)
    with suppress(Refusal):
        while rest := leading_province(names, name)[1].split():
            name = ProvinceName(tuple(word for word in rest if word.lower() != "and"))
            if not name.words or not (is_a_list or leading_province(names, name)):
                return
            yield replace(command, arguments=(name, *command.arguments[1:]))


def _with_whole_powers(request: Request, entry: Entry) -> Entry:
    """The grammar of commands knows no board, and takes one word for a power."""
    names = names_on(request.rules.board)
    if not names.power_phrases or (line := names.with_powers_as_words(entry.line)) == entry.line:
        return entry
    read = read_line(line)
    if not (read and any(isinstance(one, PowerName | PowerList) for one in read.arguments)):
        return entry
    if isinstance(entry, Command):
        return replace(entry, arguments=read.arguments, is_well_formed=True) if read.verb == entry.verb else entry
    is_only_a_power = isinstance(entry, Text) and len(read.arguments) == 1 and not read.block
    return replace(read, line=entry.line) if is_only_a_power else entry


def _is_an_order(request: Request, command: Command) -> bool:
    """For a unit in a province that is coded like a keyword, such as MAP or END."""
    first = re.split(r"\W", command.line, maxsplit=1)[0].upper()
    if command.block or not request.scope.power or first not in request.rules.board.passable:
        return False
    return bool(IN_AN_ORDER.search(command.line)) and is_order(request.rules, command.line)


def check_whole(request: Request, command: Command, below: Entry | None) -> None:
    """A draw must not be taken for a smaller one because its list was wrapped, nor a result for none."""
    if command.verb in (*DRAW_VERBS, "concede") and "?" in command.line:
        raise Refusal("draw_is_a_question")
    if command.verb == "end_game" and below and below.line.lower().startswith(("draw", "win")):
        raise NeedsConfirming("draw_runs_on", words=echo(below.line))
    is_draw = command.verb in DRAW_VERBS and isinstance(below, Text)
    if is_draw and below and draws.runs_on(names_on(request.rules.board), command.line, below.line):
        raise NeedsConfirming("draw_runs_on", words=echo(below.line))
