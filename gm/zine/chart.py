"""The table of supply centres, as far as its reader can see them."""

from typing import NamedTuple

from gm.judge.duties import duties
from gm.judge.rules import Rules
from gm.judge.winter import allowance
from gm.model.events import Captured
from gm.model.phases import ADJUSTMENTS
from gm.model.view import View


class Holding(NamedTuple):
    """One power's line in the chart."""

    power: str
    kept: list[str]
    gained: list[str]
    lost: list[str]
    doubtful: list[str]  # last known to be its own, and out of sight since
    exact: bool  # False: it may own centres that the reader cannot see
    builds: int  # below zero, removals; 0 also where the reader cannot know
    spare: int  # builds that no vacant home centre can take

    @property
    def total(self) -> int:
        return len(self.kept) + len(self.gained)


def chart(rules: Rules, view: View) -> list[Holding]:
    """The powers that have a centre, have just lost one, or may have one out of sight."""
    holdings = (_holding(rules, view, power) for power in rules.board.powers)
    return [one for one in holdings if one.total or one.lost or one.doubtful or view.state.is_alive(one.power)]


def uncertain(view: View) -> list[str]:
    """The centres that may have changed hands without the reader's knowing."""
    known = {event.province for event in view.events if isinstance(event, Captured)}
    known.update(view.state.centres_of(view.reader), view.state.owner_known)
    return sorted(view.state.board.centres.intersection(view.state.unseen) - known)


def _holding(rules: Rules, view: View, power: str) -> Holding:
    state = view.state
    is_whole = power == view.reader or not state.unseen
    captures = [event for event in view.events if isinstance(event, Captured)]
    hidden = [] if is_whole else uncertain(view)
    owned = state.centres_of(power)
    taken = {capture.province for capture in captures if capture.power == power != capture.loser}
    lost = {capture.province for capture in captures if capture.loser == power}
    lost.update(set(view.before.centres_of(power)) - state.board.centres)
    adjusting = state.phase.kind == ADJUSTMENTS and is_whole and not state.winner
    due = {duty.what: duty.count for duty in duties(rules, state, power)} if adjusting else {}
    return Holding(
        power,
        kept=[centre for centre in owned if centre not in taken and centre not in hidden],
        gained=[centre for centre in owned if centre in taken],
        lost=sorted(lost.difference(owned)),
        doubtful=[centre for centre in owned if centre in hidden],
        exact=not hidden,
        builds=due.get("build", 0) - due.get("remove", 0),
        spare=max(0, allowance(rules, state, power) - due.get("build", 0)) if adjusting else 0,
    )
