"""What a reader may know of a position or an adjudication (rulings N8 and N9)."""

from collections.abc import Iterator, Sequence, Set

from gm.judge.rules import Rules
from gm.model.events import Began, Event, Ordered
from gm.model.phases import Phase
from gm.model.pieces import NEUTRAL, Dislodgement, location
from gm.model.state import State
from gm.model.view import View
from gm.variants.nuclear.censor import Censor, without_lateness
from gm.variants.nuclear.fallout import Cloud, Fallout, clouds, hidden
from gm.variants.nuclear.missiles import CLOUD, Arsenal, missiles
from gm.variants.nuclear.orders import DisarmVote
from gm.variants.nuclear.sightings import with_own_sightings
from gm.variants.nuclear.talks import Talks, are_open


def concealed(rules: Rules, view: View, present: State) -> View:
    view = _without_others_votes(view)
    if not clouds(present):
        return view
    reader = view.reader
    before = _seen(view.before, reader, hidden(rules, present, view.before.phase))
    state = before if view.state is view.before else _seen(view.state, reader, hidden(rules, present, view.state.phase))
    events: list[Event] = []
    for phase, told in _by_phase(view):
        if dark := hidden(rules, present, phase):
            told = Censor(reader, view.before.board, dark, told).passed()
        events += without_lateness(told, reader) if dark or state.unseen else told
    return View(reader, before, tuple(events), state)


def may_have_a_hidden_retreat(rules: Rules, state: State, group: Dislodgement) -> bool:
    """Whether the dark might hold a retreat. Onlookers are not even told where the attack came from."""
    ways = state.board.reach(group.piece).keys() & clouds(state).keys()
    return group.piece.power != NEUTRAL and bool(ways if rules.mailed else ways - {group.origin})


def _by_phase(view: View) -> Iterator[tuple[Phase, Sequence[Event]]]:
    phase, start = view.before.phase, 0
    for at, event in enumerate(view.events):
        if isinstance(event, Began):
            yield phase, view.events[start:at]
            phase, start = event.phase, at
    yield phase, view.events[start:]


def _without_others_votes(view: View) -> View:
    """A vote holds a number that is not yet to be published, and hints that its writer has nukes."""

    def is_secret(event: Event) -> bool:
        return isinstance(event, Ordered) and isinstance(event.order, DisarmVote) and event.power != view.reader

    def with_own_vote(state: State) -> State:
        talks = state.slice(Talks)
        own = {power: vote for power, vote in talks.votes.items() if power == view.reader}
        seen = talks.but(votes=own, sealed=are_open(state))
        return state if seen == talks else state.with_slice(seen)

    events = tuple(event for event in view.events if not is_secret(event))
    before, state = with_own_vote(view.before), with_own_vote(view.state)
    if before is view.before and state is view.state and len(events) == len(view.events):
        return view
    return View(view.reader, before, events, state)


def _seen(state: State, reader: str, secret: Set[str]) -> State:
    """Even the order of the pieces, and the number for the next, would reveal the hidden ones."""
    dark = secret & clouds(state).keys() & state.board.passable
    if not clouds(state):
        return state
    pieces = [piece for piece in state.pieces if piece.power == reader or piece.province not in dark]
    own = {piece.province for piece in pieces if piece.power == reader}
    groups = [
        _offered(state, group, dark, own | {group.origin} if group.piece.power == reader else set())
        for group in state.dislodged
        if group.piece.power == reader or group.piece.province not in dark
    ]
    stock = (
        missile.but(over=CLOUD) if missile.over in dark and missile.power != reader else missile
        for missile in missiles(state)
        if missile.power == reader or missile.province not in dark
    )
    owners = state.centres | {province: clouds(state)[province].owner_known_to(reader) for province in dark}
    covered = {
        province: Cloud(cloud.since, cloud.until, owners.get(province, ""), owners.get(province, ""))
        for province, cloud in clouds(state).items()
    }
    state = state.but(
        pieces=tuple(sorted(pieces, key=lambda piece: (piece.province, piece.seniority))),
        dislodged=tuple(groups),
        centres={centre: owner for centre, owner in sorted(owners.items()) if owner},
        unseen=tuple(sorted(dark)),
        owner_known=tuple(name for name in sorted(dark) if not clouds(state)[name].has_hidden_a_count(state.phase)),
    )
    state = state.but(next_id=max((max(piece.id, piece.family) for piece in state.all_pieces), default=0) + 1)
    return with_own_sightings(state, reader).with_slice(Arsenal(tuple(sorted(stock)))).with_slice(Fallout(covered))


def _offered(state: State, group: Dislodgement, dark: Set[str], known_closed: Set[str]) -> Dislodgement:
    """Every retreat into the dark is offered, except those that the reader knows to be closed."""
    retreats = tuple(
        location(province, coast)
        for province, coasts in state.board.reach(group.piece).items()
        for coast in coasts
        if (province not in known_closed if province in dark else location(province, coast) in group.retreats)
    )
    is_secret = group.origin in dark and group.origin not in known_closed
    return group.but(retreats=retreats, origin="" if is_secret else group.origin)
