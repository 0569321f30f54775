"""Plays a seismic phase."""

from collections.abc import Iterable

from gm.judge.turn import Turn
from gm.model.events import Event
from gm.model.value import Refusal
from gm.variants.seismic.contest import Cause, outcome
from gm.variants.seismic.faults import Fault, Release
from gm.variants.seismic.fitting import fault_of
from gm.variants.seismic.fleets import settle_fleets
from gm.variants.seismic.ground import Ground
from gm.variants.seismic.orders import Quake, SeismicOrder


class Tremor(Event, frozen=True):
    """One event, as each of its `powers` worded it; the GM's has no powers. It is always public (ruling C5).

    With no `cause` it took effect, beating any `rivals`; otherwise they stopped it. `against` is their best strength.
    """

    public = True
    orders: tuple[Quake, ...]
    powers: tuple[str, ...] = ()
    cause: Cause = ""
    rivals: tuple[Quake, ...] = ()
    against: int = 0
    between: str = ""  # the province that a release crosses


def play_quakes(turn: Turn) -> Turn:
    board = turn.state.board
    backers: dict[Fault, dict[str, Quake]] = {}
    for power, order in dict(turn.ordered(SeismicOrder)).items():
        if isinstance(order, Quake):
            backers.setdefault(fault_of(board, order), {})[power] = order
    strengths = {fault: len(powers) for fault, powers in backers.items()}
    orders = {fault: tuple(powers.values()) for fault, powers in backers.items()}
    outcomes = {fault: outcome(board, fault, strengths) for fault in backers}
    tremors = (
        Tremor(
            orders[fault],
            tuple(backers[fault]),
            cause,
            tuple(orders[rival][0] for rival in rivals),
            max((strengths[rival] for rival in rivals), default=0),
            _between(fault),
        )
        for fault, (cause, rivals) in outcomes.items()
    )
    return _shake(turn.noting(*tremors), (fault for fault in outcomes if not outcomes[fault].cause))


def decree(turn: Turn, quake: Quake) -> Turn:
    """The GM's own event, which takes effect at once."""
    fault = fault_of(turn.state.board, quake)
    if turn.state.dislodged:
        raise Refusal("seismic_in_retreat")
    return _shake(turn.noting(Tremor((quake,), between=_between(fault))), [fault])


def _shake(turn: Turn, faults: Iterable[Fault]) -> Turn:
    ground = Ground(turn.state.board, faults)
    return settle_fleets(turn.then(turn.state.but(board=ground.board)), ground)


def _between(fault: Fault) -> str:
    return fault.between if isinstance(fault, Release) else ""
