"""What each reader last saw under a cloud, and when."""

from gm.judge.turn import Turn
from gm.model.events import Dislodged
from gm.model.phases import Phase
from gm.model.state import State
from gm.model.value import Value
from gm.model.view import PUBLIC
from gm.variants.nuclear.fallout import clouds, dark
from gm.variants.nuclear.missiles import CLOUD, missiles


class CloudSighting(Value, frozen=True):
    phase: Phase  # at whose end it was so
    things: tuple[tuple[str, str], ...]  # each piece or missile, after its owner


class CloudSightings(Value, frozen=True):
    """For each dark province: what the PUBLIC saw as the cloud fell, and what any power has seen there since."""

    is_only_a_record = True
    provinces: dict[str, dict[str, CloudSighting]] = {}

    def known_to(self, reader: str) -> dict[str, CloudSighting]:
        latest = ((province, by.get(reader) or by.get(PUBLIC)) for province, by in self.provinces.items())
        return {province: sighting for province, sighting in latest if sighting}


def noting_sightings(turn: Turn) -> Turn:
    """A power sees a province that it has a piece in, and the unit that drives it out of one."""
    state, phase, earlier = turn.state, turn.before.phase, turn.state.slice(CloudSightings).provinces
    seen = {province: dict(earlier.get(province, {})) for province in dark(state)}
    for province, by in seen.items():
        pieces = tuple((piece.power, str(piece)) for piece in state.occupants.get(province, ()))
        if province not in clouds(turn.before):
            there = (one for one in missiles(state) if one.province == province)
            stock = ((one.power, str(one.but(over=CLOUD) if one.over in clouds(turn.before) else one)) for one in there)
            seen[province] = {PUBLIC: CloudSighting(phase, (*pieces, *stock))}
        else:
            by |= {power: CloudSighting(phase, pieces) for power, _ in pieces[:1]}
    for event in turn.happened(Dislodged):
        if (province := event.piece.province) in seen and event.by and province in clouds(turn.before):
            seen[province][event.piece.power] = CloudSighting(phase, ((event.by.power, f"{event.by.kind} {province}"),))
    return _with(turn, {province: by for province, by in seen.items() if by})


def _with(turn: Turn, provinces: dict[str, dict[str, CloudSighting]]) -> Turn:
    now = CloudSightings(provinces)
    return turn if now == turn.state.slice(CloudSightings) else turn.then(turn.state.with_slice(now))


def with_own_sightings(state: State, reader: str) -> State:
    """Without the reader's own pieces and missiles, of which it always knows better."""
    known = {}
    for province, sighting in state.slice(CloudSightings).known_to(reader).items():
        if province in state.unseen:
            foreign = tuple((power, _unnumbered(thing)) for power, thing in sighting.things if power != reader)
            known[province] = {reader: sighting.but(things=foreign)}
    return state.with_slice(CloudSightings(known))


def _unnumbered(thing: str) -> str:
    """The number in a piece's label counts those that it lay with, which may have been in the dark."""
    label, _, place = thing.partition(" ")
    return f"{label.rstrip('0123456789')} {place}"
