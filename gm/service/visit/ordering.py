"""Orders, and the commands that go with them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Literal

from gm.model.phases import MOVEMENT, Phase
from gm.model.value import Refusal, remark
from gm.service.game import clock, endings, sheets
from gm.service.game.conditions import Outlook
from gm.service.visit.visit import Visit, refusing
from gm.text.commands.lines import Command, keywords_close_to, rides_to
from gm.text.commands.phases import phase_named
from gm.text.commands.script import Conditional, Text, Writing, lines_of
from gm.text.names import power_named
from gm.text.orders import Verdict, is_order, read_orders
from gm.text.tokens import plain

SHORT = 3  # words in a line that is more likely a faulty command than chat

_HASTES: dict[str, Literal["ready", "wait"]] = {"ready": "ready", "wait": "wait"}


def file_pending(visit: Visit) -> None:
    """File the orders gathered so far, each for the phase that it is meant for."""
    writings, visit.pending = visit.pending, []
    batches: dict[Phase, list[Writing]] = defaultdict(list)
    for writing in writings:
        batches[_phase_of(visit, writing)].append(writing)
    for phase, batch in batches.items():
        (_file_now if phase == visit.table.state.phase else _file_ahead)(visit, phase, batch)


def pass_over(visit: Visit, text: Text) -> None:
    """Chat is no error. But a line that is very like a command may have been meant as one, and a GM's surely was."""
    is_short = len(text.line.split()) <= SHORT
    if text.resembles and (not visit.caller.address or (is_short and visit.caller.is_master)):
        visit.answer.refuse(text.line, remark("desk_form", verb=text.resembles))
    elif text.resembles and is_short:
        visit.answer.caution(text.line, remark("desk_taken_for_chat", verb=text.resembles))
    elif (meant := keywords_close_to(text.line)) or not visit.caller.address:
        visit.answer.refuse(text.line, remark("desk_no_command", meant=meant))
    elif visit.caller.is_master and text.line.split()[0].isupper() and len(text.line.split()[0]) > SHORT:
        visit.answer.refuse(text.line, remark("desk_no_command", meant=[]))
    else:
        visit.answer.pass_over(text.line)


def _phase_of(visit: Visit, writing: Writing) -> Phase:
    """In a two-season game, an order that is no move goes to the next phase in which it can be given."""
    table = visit.table
    phase = visit.phase or table.state.phase
    if not table.house.two_season or phase.kind != MOVEMENT:
        return phase
    first = next((text.line for text in _texts([writing]) if is_order(table.rules, text.line)), "")
    state = table.view(visit.own_power).state

    def verdicts(when: Phase) -> Sequence[Verdict]:
        return read_orders(table.rules, state.but(phase=when), visit.own_power, [first]).verdicts

    def fits(when: Phase) -> bool:
        return not any(error.code == "wrong_phase" for verdict in verdicts(when) for error in verdict.errors)

    kind = rides_to(first)
    if any(verdict.orders for verdict in verdicts(phase)) or (not kind and fits(phase)):
        return phase
    coming = accumulate(table.rules.year, lambda last, _: last.following(table.rules.year), initial=phase)
    fitting = [later for later in coming if fits(later)]
    return next((later for later in fitting if later.kind == kind), fitting[0] if fitting else phase)


def _texts(writings: Sequence[Writing]) -> Iterator[Text]:
    for writing in writings:
        if isinstance(writing, Text):
            yield writing
        else:
            yield from _texts((*writing.then, *writing.otherwise))


def _file_now(visit: Visit, phase: Phase, batch: list[Writing]) -> None:
    table, power, answer = visit.table, visit.own_power, visit.answer
    lines = list(Outlook(table, power).lines(batch, partial(_refuse_block, visit)))
    try:
        visit.check_in_time()
    except Refusal as late:
        verdicts = sheets.try_lines(table, power, lines).verdicts
        for verdict in verdicts:
            answer.pass_over(verdict.line) if verdict.chat else answer.refuse(verdict.line, late.remark)
        return
    reading = sheets.file_lines(table, power, lines)
    _note(visit, batch, reading.verdicts)
    used = set(lines)
    if passed := [text.line for text in _texts(batch) if text.line not in used and is_order(table.rules, text.line)]:
        visit.say("desk_other_branch", lines=passed)
    answer.replaced += reading.replaced
    for order in (order for verdict in reading.verdicts for order in verdict.orders):
        visit.record(str(order))
    if not all(verdict.chat for verdict in reading.verdicts):
        visit.show_orders()
        clock.reschedule(table)


def _refuse_block(visit: Visit, line: str, refusal: Refusal) -> None:
    visit.answer.refuse(line, refusal.remark, remark("desk_block_unused"))


def _note(visit: Visit, batch: list[Writing], verdicts: Sequence[Verdict]) -> None:
    texts = {text.line: text for text in _texts(batch)}
    for verdict in verdicts:
        if verdict.chat:
            pass_over(visit, texts.get(verdict.line, Text(verdict.line)))
        if verdict.errors:
            visit.answer.refuse(verdict.line, *verdict.errors)
        if verdict.notes:
            visit.answer.caution(verdict.line, *verdict.notes)


def _file_ahead(visit: Visit, phase: Phase, batch: list[Writing]) -> None:
    kept = _sound(visit, batch, Outlook(visit.table, visit.own_power))
    if not kept:
        return
    try:
        sheets.plan(visit.table, visit.own_power, phase, lines_of(kept))
    except Refusal as refusal:
        visit.answer.refuse(kept[0].line, refusal.remark)
        return
    visit.record(f"PHASE {phase}: " + "; ".join(lines_of(kept)))
    visit.show_orders()


def _sound(visit: Visit, writings: Sequence[Writing], outlook: Outlook) -> tuple[Writing, ...]:
    """Without what has not the form of an order. Whether an order is legal is not known until its phase comes."""
    texts: list[Writing] = [writing for writing in writings if isinstance(writing, Text)]
    verdicts = sheets.try_lines(visit.table, visit.own_power, [text.line for text in texts]).verdicts
    faulty = [verdict for verdict in verdicts if not is_order(visit.table.rules, verdict.line)]
    _note(visit, texts, faulty)
    dropped = {plain(verdict.line) for verdict in faulty}
    kept: list[Writing] = []
    for writing in writings:
        if isinstance(writing, Text):
            kept += [] if plain(writing.line) in dropped else [writing]
            continue
        try:
            condition = outlook.checked(writing)
        except Refusal as refusal:
            _refuse_block(visit, writing.line, refusal)
        else:
            then, otherwise = (_sound(visit, part, outlook) for part in (writing.then, writing.otherwise))
            kept.append(Conditional(condition, then, otherwise, writing.line, closed=True))
    return tuple(kept) if len(faulty) < len(verdicts) or len(texts) < len(writings) else ()


def read_phase(visit: Visit, text: str) -> Phase:
    with refusing():
        phase = phase_named(text)
        phase.position(visit.table.rules.year)
    return phase


def phase(visit: Visit, command: Command) -> None:
    named, present, year = read_phase(visit, command.argument), visit.table.state.phase, visit.table.rules.year
    if named.position(year) < present.position(year):
        raise Refusal("desk_phase_over", phase=named, present=present)
    if named.year > present.year + sheets.PLAN_YEARS:
        raise Refusal("desk_phase_too_far", years=sheets.PLAN_YEARS)
    visit.phase, visit.is_lost = named, False


def clear(visit: Visit, command: Command) -> None:
    table = visit.table
    if visit.phase and visit.phase != table.state.phase:
        sheets.drop_plans(table, visit.own_power, visit.phase)
    else:
        visit.check_in_time()
        sheets.clear(table, visit.own_power)
        clock.reschedule(table)
    visit.say("desk_cleared", phase=visit.phase or table.state.phase)
    visit.show_orders()


def haste(visit: Visit, command: Command) -> None:
    """READY, WAIT and NOWAIT."""
    table = visit.table
    if command.verb == "ready" and table.house.early == "never":
        raise Refusal("desk_never_early")
    table.sheet(visit.own_power).haste = _HASTES.get(command.verb)
    clock.reschedule(table)
    visit.say(f"desk_{command.verb}")
    visit.show_orders()


def vote(visit: Visit, command: Command) -> None:
    """DRAW, NODRAW and CONCEDE."""
    table, power = visit.table, visit.own_power
    choice = power_named(command.argument) if command.verb == "concede" else None
    if not table.view(power).state.is_alive(power):
        raise Refusal("desk_eliminated")
    if choice and not table.is_discreet and not table.state.is_alive(choice):
        raise Refusal("desk_is_out", power=choice)
    table.sheet(power).vote = endings.DRAW if command.verb == "draw" else choice
    visit.say(f"desk_{command.verb}", power=choice)
    visit.has_voted = True
