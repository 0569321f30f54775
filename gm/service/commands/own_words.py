"""Takes the writer's words out of an answer that may go to a third party. What gm made of them stays."""

from dataclasses import replace
from typing import Any, get_args

from gm.model.value import Remark, remark
from gm.service.commands.answer import MOST_SHOWN, Answer, Query
from gm.service.commands.registry import COMMANDS
from gm.service.commands.request import Request
from gm.service.games import live_game
from gm.store.games import Role, Stage
from gm.text.commands.lines import read_line

_TERMS = frozenset({*get_args(Role), *get_args(Stage), "MASTER", ""})


def keep_only(request: Request, answer: Answer) -> None:
    unquote(request, answer)
    answer.done = [of_remark(request, one) for one in answer.done]
    answer.why_unsent = tuple(of_remark(request, one) for one in answer.why_unsent)
    answer.standings = [replace(standing, plans_by_mail={}) for standing in answer.standings]


def unquote(request: Request, answer: Answer) -> None:
    """The lines that were refused, queried or not used."""
    for queries in answer.problems, answer.waiting, answer.cautions:
        told = [
            Query(_keyword(query.line), tuple(of_remark(request, one) for one in query.remarks), lines=0)
            for query in queries[:MOST_SHOWN]
        ]
        lines = sum(query.lines for query in queries)
        queries[:] = [query for number, query in enumerate(told) if query not in told[:number]]
        queries[:1] = [first._replace(lines=lines) for first in queries[:1]]  # only their sum is told
    answer.unused, answer.skipped = [], []


def of_remark(request: Request, told: Remark) -> Remark:
    return told if _is_ours(request, told) else remark("policy_unquoted", about=told.code)


def _keyword(line: str) -> str:
    command = read_line(line)
    return f"{command.verb.upper().replace('_', ' ')}{' ...' * any(command.arguments)}" if command else ""


def _is_ours(request: Request, fact: Any) -> bool:
    """Of text, only the names of what gm knows. Other values are made by gm."""
    match fact:
        case Remark():
            return all(_is_ours(request, one) for one in fact.facts.values())
        case list() | tuple() | set() | frozenset():
            return all(_is_ours(request, one) for one in fact)
        case str():
            board = request.rules.board.definition
            is_known = fact in _TERMS or fact.lower() in COMMANDS or fact in board.powers or fact in board.provinces
            return is_known or live_game.find(request.work, fact) is not None
    return True
