"""The clouds: where they lie, for how long, and who was last known to own what is under them (ruling N8)."""

from collections.abc import Iterable, Mapping

from gm.judge.rules import Rules
from gm.judge.turn import Turn
from gm.model.events import Event
from gm.model.phases import MOVEMENT, Phase
from gm.model.state import State
from gm.model.value import Value

YEARS = 2


class Cloud(Value, frozen=True):
    """Over one province. An owner of "" is nobody."""

    since: Phase  # the first phase that it hides
    until: Phase  # the first that it does not
    first_owner: str  # when it fell, as everyone knows
    owner: str
    told: dict[str, str] = {}  # a later owner, for each power that took or lost the centre

    def owner_known_to(self, reader: str) -> str:
        return self.told.get(reader, self.first_owner)

    def has_hidden_a_count(self, now: Phase) -> bool:
        return _next_count(now) > _next_count(self.since)


def _next_count(phase: Phase) -> int:
    """The year of the first Fall count that is still to come when the phase opens."""
    return phase.year + (phase.season == "W")


class Fallout(Value, frozen=True):
    clouds: dict[str, Cloud] = {}  # one stays for its full time, even if the land under it is destroyed


class CloudFell(Event, frozen=True):
    public = True
    provinces: tuple[str, ...]
    until: Phase


class CloudLifted(Event, frozen=True):
    public = True
    provinces: tuple[str, ...]


def clouds(state: State) -> Mapping[str, Cloud]:
    return state.slice(Fallout).clouds


def dark(state: State) -> list[str]:
    return sorted(clouds(state).keys() & state.board.passable)


def hidden(rules: Rules, present: State, phase: Phase) -> frozenset[str]:
    """The provinces whose part in a phase is still a secret when the game has reached `present`."""
    then = phase.position(rules.year)
    return frozenset(name for name, cloud in clouds(present).items() if cloud.since.position(rules.year) <= then)


def years_after(phase: Phase, years: int) -> Phase:
    """When the same season begins again. Winter goes with the Fall before it."""
    return Phase("S" if phase.season == "S" else "F", phase.year + years, MOVEMENT)


def clouded(state: State, provinces: Iterable[str], since: Phase, until: Phase) -> State:
    """A cloud that is there already only gets the new date."""
    changed = dict(clouds(state))
    for province in provinces:
        owner = state.centres.get(province, "")
        changed[province] = changed.get(province, Cloud(since, until, owner, owner)).but(until=until)
    return state.with_slice(Fallout(dict(sorted(changed.items()))))


def darkening(turn: Turn, provinces: set[str], years: int) -> Turn:
    """Where clouds overlap, the later date stands. The phase of the blast itself is public."""
    state, year = turn.state, turn.rules.year
    until = years_after(state.phase, years)
    longer = {name for name, cloud in clouds(state).items() if cloud.until.position(year) >= until.position(year)}
    if fresh := tuple(sorted((provinces & state.board.passable) - longer)):
        return turn.then(clouded(state, fresh, state.phase.following(year), until), CloudFell(fresh, until))
    return turn


def lifting(turn: Turn, provinces: Iterable[str]) -> Turn:
    state = turn.state
    if not (cleared := sorted(provinces)):
        return turn
    left = {name: cloud for name, cloud in clouds(state).items() if name not in cleared}
    turn = turn.then(state.with_slice(Fallout(left)))
    seen = tuple(province for province in cleared if province in state.board.passable)
    return turn.noting(CloudLifted(seen)) if seen else turn


def with_owners_noted(state: State) -> State:
    """When a centre changes hands in the dark, only its old and its new owner know."""
    changed = {
        province: cloud.but(owner=owner, told=cloud.told | {power: owner for power in (cloud.owner, owner) if power})
        for province, cloud in clouds(state).items()
        if (owner := state.centres.get(province, "")) != cloud.owner
    }
    return state.with_slice(Fallout({**clouds(state), **changed})) if changed else state
