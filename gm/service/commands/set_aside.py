"""What a mail holds besides its new text. It is not obeyed, and not dropped in silence either."""

from collections import defaultdict

from gm.mail.reading import NewText
from gm.model.phases import Phase
from gm.model.value import remark
from gm.service.commands.answer import echo
from gm.service.commands.request import Request
from gm.service.games import orders_on_file
from gm.text.ahead import under
from gm.text.commands.entries import Entry, Text
from gm.text.commands.lines import read_line

LONGEST = 200  # characters of a line that are looked at
ENDS = 200  # lines that are looked through at each end of what was set aside


def query(request: Request, text: NewText, sent_press: bool, may_hold: bool) -> None:
    """`may_hold`: nothing else waits for CONFIRM, so orders in a signature or a quotation can."""
    caller, scope = request.caller, request.scope
    request.answer.skipped += map(echo, text.skipped_attachments)
    aside = [line.strip().lstrip("> ")[:LONGEST] for line in (*text.set_aside[:ENDS], *text.set_aside[ENDS:][-ENDS:])]
    if aside and scope.power and request.game.is_live:
        _query_orders(request, aside, may_hold and caller.proof == "full" and not caller.is_master and not scope.phase)
    for line in aside:
        if (command := read_line(line)) and command.is_well_formed and command.is_emphatic:
            request.answer.caution(line, remark("desk_set_aside", is_held=False))
    if aside and sent_press:
        request.say("desk_quotes_not_relayed")


def _query_orders(request: Request, aside: list[str], may_hold: bool) -> None:
    on_file = orders_on_file.orders(request.game, request.power)
    reading = orders_on_file.reader(request.game, request.power).glance(aside)
    plans = orders_on_file.plans(request.game, request.power) if reading.kept else {}
    planned = {phase: orders_on_file.lines_of(mails) for phase, mails in plans.items()}
    held: dict[Phase, list[Entry]] = defaultdict(list)
    for verdict in reading.verdicts:
        new = [Text(str(order)) for order in verdict.orders if order not in on_file]
        held[request.game.turn.phase] += new
        is_new = bool(new or (verdict.kept_for and verdict.line not in planned.get(verdict.kept_for, ())))
        if is_new and verdict.kept_for:
            held[verdict.kept_for] = list(reading.kept[verdict.kept_for])
        if is_new or verdict.errors:
            request.answer.caution(verdict.line, *verdict.errors, remark("desk_set_aside", is_held=may_hold and is_new))
            request.show_orders()
    if may_hold:
        request.answer.held += (entry for phase, entries in held.items() if entries for entry in under(phase, entries))
