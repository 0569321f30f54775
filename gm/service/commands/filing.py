"""Files a request's orders, and says what became of each."""

from collections.abc import Sequence
from itertools import groupby

from gm.model.value import Refusal, remark
from gm.service.commands.request import Request
from gm.service.games import orders_on_file, unconfirmed
from gm.service.letters.addressing import page_for
from gm.text.commands.entries import Entry, OrderLines, Text, texts_in
from gm.text.commands.lines import keywords_close_to
from gm.text.commands.script import IN_A_BLOCK, TOO_MUCH
from gm.text.glosses import Glosses
from gm.text.mail_lines import OVER_THE_LIMIT
from gm.text.meaning import language_of
from gm.text.orders import Reading, Verdict

SHORT = 3  # words in a line that is more likely a faulty command than chat
MOST_RECORDED = 200  # orders from one stretch of a mail, in the audit


def without_glosses(request: Request, entries: Sequence[Entry]) -> Sequence[Entry]:
    def examples() -> list[tuple[str, str]]:
        return page_for(request.game, request.power).glosses

    if not (request.scope.power and request.game.is_live):
        return entries
    return Glosses(language_of(request.rules).syntax, examples).left_out_of(entries)


def file_orders(request: Request, entries: Sequence[OrderLines]) -> None:
    if not entries:
        return
    game, power, answer = request.game, request.power, request.answer
    reading = request.order_reader.read(entries, request.scope.phase)
    verdicts = reading.verdicts
    try:
        request.check_in_time()
    except Refusal as late:
        verdicts = tuple(
            one if one.chat or one.kept_for else Verdict(one.line, errors=(late.remark,)) for one in verdicts
        )
    else:
        if not reading.is_chat:
            orders_on_file.put(game, power, reading)
            unconfirmed.overtake(
                game, power, [*(order for one in verdicts for order in one.orders), *reading.withdrawn]
            )
        answer.replaced += (*reading.replaced, *reading.withdrawn)
        request.hold(reading.waiting)
        _record(request, reading)
    _keep(request, reading)
    note(request, entries, verdicts)
    if not reading.is_chat or any(verdict.notes for verdict in verdicts):
        request.show_orders()


def _record(request: Request, reading: Reading) -> None:
    filed = dict.fromkeys(order for verdict in reading.verdicts for order in verdict.orders)
    for order in list(filed)[:MOST_RECORDED]:
        request.record(str(order))
    for order in reading.withdrawn[:MOST_RECORDED]:
        request.record(f"CANCEL {order}")


def _keep(request: Request, reading: Reading) -> None:
    if dropped := orders_on_file.keep(request.game, request.power, reading.plans):
        request.answer.caution("", remark("desk_undone_orders_dropped", orders=dropped))
    for phase in reading.plans:
        lines = [line for entry in reading.kept.get(phase, ()) for line in entry.lines]
        request.record(f"PHASE {phase}: " + "; ".join(lines or ["CANCEL"]))
    if reading.kept and not reading.orders and not request.scope.phase and request.power in request.game.turn.awaited:
        request.answer.caution("", remark("desk_all_for_later", phase=request.present_phase))


def note(request: Request, entries: Sequence[OrderLines], verdicts: Sequence[Verdict]) -> None:
    """Lines in a row of which the same is to be said are told of together."""
    answer, texts = request.answer, {text.line: text for text in texts_in(entries)}
    for verdict in verdicts:
        if verdict.chat and not verdict.notes:
            pass_over(request, texts.get(verdict.line, Text(verdict.line)))
    told = (one for one in verdicts if one.errors or one.notes or one.asides)
    for (errors, notes, asides, waits), alike in groupby(
        told, lambda one: (one.errors, one.notes, one.asides, one.waits)
    ):
        lines = dict.fromkeys(verdict.line for verdict in alike)
        line = "; ".join(lines)
        if errors:
            (answer.hold if waits else answer.refuse)(line, *errors, lines=len(lines))
        if notes:
            answer.caution(line, *notes)
        for aside in asides:
            if aside.code == "left_out":
                request.say("desk_other_branch", lines=[line])
            elif aside.code != "withdrawn":  # that is among what is no longer in force
                answer.done.append(aside)


def pass_over(request: Request, text: Text) -> None:
    """Chat is no error. But a line that is very like a command may have been meant as one, and a GM's surely was."""
    is_short = len(text.line.split()) <= SHORT
    if text.resembles == IN_A_BLOCK:
        request.answer.refuse(text.line, remark("desk_command_under_if"))
    elif text.resembles in ("if", "else"):
        request.answer.refuse(text.line, remark("desk_form", verb=text.resembles))
    elif text.resembles == TOO_MUCH:
        request.answer.refuse(text.line, OVER_THE_LIMIT)
    elif text.resembles and (not request.caller.address or (is_short and request.caller.is_master)):
        request.answer.refuse(text.line, remark("desk_form", verb=text.resembles))
    elif text.resembles and is_short:
        request.answer.caution(text.line, remark("desk_taken_for_chat", verb=text.resembles))
    elif (meant := keywords_close_to(text.line)) or not request.caller.address:
        request.answer.refuse(text.line, remark("desk_no_command", meant=meant))
    elif request.caller.is_master and text.line.split()[0].isupper() and len(text.line.split()[0]) > SHORT:
        request.answer.refuse(text.line, remark("desk_no_command", meant=[]))
    else:
        request.answer.pass_over(text.line)
