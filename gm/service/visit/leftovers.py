"""What a mail holds besides its new text. It is not obeyed, and not dropped in silence either."""

from gm.mail.reading import NewText
from gm.model.value import remark
from gm.service.game import sheets
from gm.service.visit.answer import echo
from gm.service.visit.visit import Visit
from gm.text.commands.lines import read_line
from gm.text.commands.script import PRESS_VERBS, Text

ENDS = 200  # lines that are looked through at each end of what was set aside


def query(visit: Visit, text: NewText, may_hold: bool) -> None:
    """`may_hold`: nothing else waits for CONFIRM, so orders in a signature or a quotation can."""
    visit.answer.skipped += map(echo, text.skipped_attachments)
    aside = [line.strip().lstrip("> ") for line in (*text.set_aside[:ENDS], *text.set_aside[ENDS:][-ENDS:])]
    if aside and visit.power and visit.table.is_live:
        _query_orders(visit, aside, may_hold and visit.caller.proof == "full" and not visit.caller.is_master)
    for line in aside:
        if (command := read_line(line)) and command.well_formed and command.emphatic:
            visit.answer.caution(line, remark("desk_set_aside", is_held=False))
    if aside and any(visit.uses[verb] for verb in PRESS_VERBS):
        visit.say("desk_quotes_not_relayed")


def _query_orders(visit: Visit, aside: list[str], may_hold: bool) -> None:
    on_file = visit.table.orders(visit.own_power)
    for verdict in sheets.try_lines(visit.table, visit.own_power, aside).verdicts:
        is_new = any(order not in on_file for order in verdict.orders)
        if is_new or verdict.errors:
            visit.answer.caution(verdict.line, *verdict.errors, remark("desk_set_aside", is_held=may_hold and is_new))
            visit.show_orders()
        if is_new and may_hold:
            visit.held.append(Text(verdict.line))
