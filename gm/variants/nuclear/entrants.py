"""Which powers may have something under the clouds, for all that the public knows (ruling N8).

It decides whether a phase is skipped, which everyone sees. So it is worked out from public facts alone.
"""

from gm.judge.turn import Turn
from gm.model.events import Void
from gm.model.orders import Move, Retreat
from gm.model.phases import ADJUSTMENTS, RETREATS
from gm.model.pieces import NEUTRAL
from gm.model.state import State
from gm.model.value import Value
from gm.variants.nuclear.fallout import clouds
from gm.variants.nuclear.missiles import missiles


class CloudEntrants(Value, frozen=True):
    is_only_a_record = True
    provinces: tuple[str, ...] = ()  # the clouds that it accounts for
    powers: tuple[str, ...] = ()


def entrants(state: State) -> set[str]:
    """Any power may be under a cloud that nobody saw fall, such as one that the game began with."""
    record = state.slice(CloudEntrants)
    return set(record.powers if clouds(state).keys() <= set(record.provinces) else state.board.powers)


def may_hide_a_duty(state: State) -> bool:
    """A retreat needs two powers to meet, but one alone can take a centre or build."""
    return len(entrants(state)) > (1 if state.phase.kind == RETREATS else 0)


def noting_entrants(turn: Turn) -> Turn:
    """Those that were there as a cloud fell, were ordered into one, or could have built under one.

    An order counts even if it failed or was void, since that is a secret.
    """
    old, state = clouds(turn.before), turn.state
    fresh = clouds(state).keys() - old.keys()
    powers = entrants(turn.before) if old else set()
    powers.update(piece.power for piece in state.all_pieces if piece.province in fresh)
    powers.update(missile.power for missile in missiles(state) if missile.province in fresh)
    orders = (*turn.ordered(Move), *turn.ordered(Retreat), *((void.power, void.order) for void in turn.happened(Void)))
    powers.update(power for power, order in orders if isinstance(order, Move | Retreat) and order.to in old)
    if turn.before.phase.kind == ADJUSTMENTS:
        powers.update(cloud.first_owner for cloud in old.values() if cloud.first_owner)
    now = CloudEntrants(tuple(clouds(state)), tuple(sorted(powers - {NEUTRAL})))
    return turn if now == state.slice(CloudEntrants) else turn.then(state.with_slice(now))
