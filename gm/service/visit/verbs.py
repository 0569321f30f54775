"""Every command: what it does, who may give it, when, and with what proof."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gm.model.value import Refusal
from gm.service.visit import asking, joining, ordering, running, talking
from gm.service.visit.visit import Visit
from gm.store.games import Stage
from gm.text.commands.lines import Command

ALWAYS: tuple[Stage, ...] = ("forming", "running", "paused", "over")
UNFINISHED, LIVE, STARTED = ALWAYS[:3], ALWAYS[1:3], ALWAYS[1:]


@dataclass(frozen=True)
class Verb:
    act: Callable[[Visit, Command], None]
    who: Literal["anyone", "member", "player", "master"]
    stages: tuple[Stage, ...] | None  # None: it needs no game
    proof: Literal["none", "press", "newcomer", "full"] = "full"  # "newcomer": none, in the mail that signs up
    changes: bool = True
    most: int = 50  # in one mail
    apart: bool = False  # it has no bearing on orders, so those before and after it are filed together


def _stray(visit: Visit, command: Command) -> None:
    raise Refusal("desk_stray", verb=command.verb)


def _confirm(visit: Visit, command: Command) -> None:
    """The held lines have been carried out by now, if there were any."""
    if not visit.uses["held"]:
        raise Refusal("desk_nothing_held")


VERBS = {
    "help": Verb(asking.help_, "anyone", None, "none", changes=False, most=3, apart=True),
    "rules": Verb(asking.rules, "anyone", None, "none", changes=False, most=6, apart=True),
    "list": Verb(asking.list_, "anyone", None, "none", changes=False, most=1, apart=True),
    "confirm": Verb(_confirm, "anyone", None, "none", changes=False, apart=True),
    **dict.fromkeys(("if", "else", "end", "endpress"), Verb(_stray, "anyone", None, "none", apart=True)),
    **dict.fromkeys(("join", "watch"), Verb(joining.join, "anyone", None, "none")),
    "practice": Verb(joining.practice, "anyone", None, "none", most=1),
    "leave": Verb(joining.leave, "anyone", None),
    "status": Verb(asking.status, "member", ALWAYS, changes=False, most=8),
    **dict.fromkeys(("map", "history", "summary"), Verb(asking.query, "member", STARTED, changes=False, most=3)),
    "why": Verb(asking.query, "member", STARTED, changes=False, most=20, apart=True),
    "try": Verb(asking.query, "member", LIVE, changes=False, most=5),
    "set_preference": Verb(joining.set_preference, "member", ALWAYS, "newcomer", apart=True),
    "set_name": Verb(joining.set_name, "member", ALWAYS, "newcomer", apart=True),
    "set_password": Verb(joining.set_password, "member", ALWAYS, most=7, apart=True),
    "set_address": Verb(joining.set_address, "member", ALWAYS, apart=True),
    "resign": Verb(joining.resign, "member", UNFINISHED),
    **dict.fromkeys(("press", "broadcast"), Verb(talking.press, "member", ALWAYS, "press", apart=True)),
    "zine": Verb(talking.article, "member", STARTED, "press", most=10, apart=True),
    "statement": Verb(talking.article, "player", STARTED, "press", most=7, apart=True),
    "phase": Verb(ordering.phase, "player", LIVE, changes=False),
    "clear": Verb(ordering.clear, "player", LIVE),
    **dict.fromkeys(("ready", "wait", "nowait"), Verb(ordering.haste, "player", LIVE, apart=True)),
    **dict.fromkeys(("draw", "nodraw", "concede"), Verb(ordering.vote, "player", LIVE, apart=True)),
    "set_absence": Verb(joining.set_absence, "player", LIVE, most=7, apart=True),
    "create": Verb(running.create, "master", None),
    "set": Verb(running.set_rule, "master", UNFINISHED),
    "set_deadline": Verb(running.set_deadline, "master", UNFINISHED),
    "extend": Verb(running.extend, "master", LIVE),
    "start": Verb(running.start, "master", ("forming",)),
    "pause": Verb(running.pause, "master", LIVE),
    "resume": Verb(running.resume, "master", LIVE),
    "process": Verb(running.process, "master", STARTED, most=20),
    "predict": Verb(running.predict, "master", LIVE, most=5),
    "rollback": Verb(running.rollback, "master", STARTED, most=5),
    "become": Verb(running.become, "master", STARTED, changes=False, most=200),
    "replace": Verb(running.replace, "master", UNFINISHED),
    "eject": Verb(running.eject, "master", UNFINISHED),
    "edit": Verb(running.edit, "master", LIVE, most=200),
    "editorial": Verb(talking.article, "master", UNFINISHED, most=10),
    "audit": Verb(asking.audit, "master", ALWAYS, changes=False, most=1),
    "end_game": Verb(running.end_game, "master", UNFINISHED),
}
