"""The one place where secrets are taken out."""

from gm.judge.rules import Rules
from gm.model.state import Result, State
from gm.model.view import MASTER, PUBLIC, View

__all__ = ["MASTER", "PUBLIC", "View", "view_of"]


def view_of(rules: Rules, subject: State | Result, reader: str, present: State | None = None) -> View:
    """What a power, the PUBLIC or the MASTER may know of a position or an adjudication.

    For an earlier phase, give the `present` position too: secrets come out with time. When a game has a winner there
    are none; for a game that ended in another way, ask for the MASTER's view.
    """
    result = subject if isinstance(subject, Result) else Result(subject, (), subject)
    present = present or result.state
    whole = view = View(reader, result.before, result.events, result.state)
    if reader != MASTER and not present.winner:
        for variant in rules.variants:
            view = variant.conceal(view, present)
    return view if view is whole else view.but(before=rules.tidy(view.before), state=rules.tidy(view.state))
