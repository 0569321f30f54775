"""Answers WHY, TRY, MAP, HISTORY and SUMMARY. None changes anything, and each sees only its reader's views."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gm.mail.letter import Attachment, Picture
from gm.model.phases import MOVEMENT
from gm.model.powers import POWERS
from gm.model.state import Result
from gm.model.value import Refusal
from gm.model.view import View
from gm.service.game.table import Table
from gm.text.names import province_named
from gm.zine import answers
from gm.zine.chapters import phases
from gm.zine.issue import Ending, Issue
from gm.zine.pictures import NoMap, map_of
from gm.zine.whatif import what_if

LONGEST_TRY = 200  # lines

_PHASE = re.compile(r"\b[SFW][0-9]{4}[A-Z]?\b", re.IGNORECASE)
_BEFORE_PROVINCE = re.compile(r"^((did|my|the|in|P?[AF]|P|army|fleet|potential)\b[\s(]*)+", re.IGNORECASE)
_AFTER_PROVINCE = re.compile(r"\s*[-–—>)]|\s+(to|in|H|S|C|R|fail\w*|bounce\w*)\b", re.IGNORECASE)


class Answer(NamedTuple):
    text: str
    pictures: tuple[Picture, ...] = ()
    attachments: tuple[Attachment, ...] = ()


class Question(NamedTuple):
    table: Table
    reader: str
    argument: str
    lines: Sequence[str]

    def views(self, when: str = "") -> list[View]:
        """Every adjudication, or those of one year, season (S1901) or phase (S1901M)."""
        played = self.played()
        views = [self.view(result) for result in played if when.upper() in str(result.before.phase)]
        if not views:  # a phase with nothing to order is told with the one before it
            views = [view for view in map(self.view, played) if any(when.upper() in str(one) for one in phases(view))]
        if not views:
            first, last = played[0].before.phase, played[-1].before.phase
            raise Refusal("query_not_played", asked=when.upper(), first=first, last=last)
        return views

    def since_the_moves(self) -> list[View]:
        """The last movement phase, and every phase played after it."""
        played = self.played()
        moves = max((index for index, result in enumerate(played) if result.before.phase.kind == MOVEMENT), default=0)
        return [self.view(result) for result in played[moves:]]

    def played(self) -> list[Result]:
        if played := list(self.table.results()):
            return played
        raise Refusal("query_nothing_played")

    def view(self, result: Result | None = None) -> View:
        return self.table.view(self.reader, result)


def answer(table: Table, reader: str, verb: str, argument: str = "", lines: Sequence[str] = ()) -> Answer:
    """Raises `Refusal` for a question that cannot be answered."""
    return _VERBS[verb](Question(table, reader, argument.strip(" \t?.!"), lines))


def _why(question: Question) -> Answer:
    table, when = question.table, _PHASE.search(question.argument)
    province = _province_in(_PHASE.sub("", question.argument).strip(" ,?"))
    views = question.views(when[0]) if when else question.since_the_moves()
    return Answer(answers.why(table.office.words, table.rules, views, province))


def _province_in(text: str) -> str:
    """People name the unit, or the whole order, as often as the province."""
    if not (text := _BEFORE_PROVINCE.sub("", text)):
        raise Refusal("query_why_form")
    try:
        return province_named(text)
    except Refusal:
        return province_named(_AFTER_PROVINCE.split(text)[0])


def _try(question: Question) -> Answer:
    table, reader = question.table, question.reader
    lines = [line for line in (question.argument, *question.lines) if line.strip()]
    if not table.is_live:
        raise Refusal("query_try_after_the_end")
    if len(lines) > LONGEST_TRY:
        raise Refusal("query_try_too_long", limit=LONGEST_TRY)
    on_file = table.orders(reader) if reader in POWERS else ()
    if not lines and not on_file:
        raise Refusal("query_try_form")
    return Answer(what_if(table.office.words, table.rules, question.view(), lines, on_file))


def _map(question: Question) -> Answer:
    table, words = question.table, question.table.office.words
    if question.argument and not _PHASE.fullmatch(question.argument):
        raise Refusal("query_map_form")
    view = question.views(question.argument)[0] if question.argument else question.view()
    try:
        pictures: tuple[Picture, ...] = (map_of(words, table.rules, view),)
    except NoMap:
        pictures = ()
    return Answer(answers.position(words, table.rules, view, _issue(table), drawn=bool(pictures)), pictures)


def _history(question: Question) -> Answer:
    table, words, asked = question.table, question.table.office.words, question.argument
    if not asked:
        return Answer(answers.history(words, table.rules, question.views()))
    if asked.upper() == "ALL":
        views, name = question.views(), f"{table.name}-history.txt"
        file = Attachment(name, "text/plain", answers.results(words, table.rules, views).encode())
        return Answer(words.render("queries/attached.txt", count=len(views), name=name), attachments=(file,))
    if not (_PHASE.fullmatch(asked) or re.fullmatch("[0-9]{4}", asked)):
        raise Refusal("query_history_form")
    return Answer(answers.results(words, table.rules, question.views(asked)))


def _summary(question: Question) -> Answer:
    table = question.table
    if question.argument and question.argument.lower() != table.name:
        raise Refusal("query_summary_form")
    views = [question.view(result) for result in table.results()]
    return Answer(answers.summary(table.office.words, table.rules, views, question.view(), _issue(table)))


def _issue(table: Table) -> Issue:
    ending = None if table.is_live else Ending(tuple(table.game.victors))
    return Issue(table.name, ending=ending)


_VERBS: dict[str, Callable[[Question], Answer]] = {
    "why": _why,
    "try": _try,
    "map": _map,
    "history": _history,
    "summary": _summary,
}
