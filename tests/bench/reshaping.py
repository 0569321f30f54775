"""Seismic's map through seeded games with islands and releases: python -m tests.bench.reshaping [GAMES [PHASES]]"""

import resource
import sys
import time
from contextlib import suppress
from statistics import mean, quantiles
from typing import NamedTuple

from gm.model import codec
from gm.model.board import Board
from gm.service.runner.render_worker import reshape
from gm.zine.map.geometry import Geometry
from tests.variants.seismic.random_quakes import random_history
from tests.zine.map.judging import assert_drawn_as, assert_things_stand_in_their_provinces, fleets_astray

SLOW = 1.7  # seconds. Such a phase is timed again at the end, to tell its cost from a slow spell of the machine


class Phase(NamedTuple):
    number: int
    seconds: float
    slow: tuple | None  # what it was worked out from
    megabytes: float
    stored: int
    quakes: int
    releases: int
    islands: int
    fault: str
    astray: int


def timed(stored, changes):
    began = time.process_time()
    return reshape("standard", stored, codec.dumps(changes)), time.process_time() - began


def game(phases, seed):
    """As a render worker does it, from stored bytes to stored bytes. What passes is judged again from outside."""
    stored, found = reshape("standard", None, codec.dumps(None)), []
    for number, changes in enumerate(random_history(seed, phases), 1):
        before, (stored, seconds) = stored, timed(stored, changes)
        slow = (before, changes) if seconds > SLOW else None
        assert isinstance(stored, bytes), f"game {seed}, phase {number}: {stored}"
        geometry, board, astray = Geometry.from_bytes(stored), Board(changes.redrawn), 0
        if shapes := geometry.usable():
            assert_drawn_as(shapes, board)
            assert_things_stand_in_their_provinces(shapes, board)
            astray = len(fleets_astray(shapes, board))
        else:
            print(f"game {seed}, phase {number}: {geometry.fault}", flush=True)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        quakes, islands = len(changes.joins + changes.partings), sum(s.before == s.after for s in changes.partings)
        releases = len(changes.joins)
        found.append(
            Phase(number, seconds, slow, megabytes, len(stored), quakes, releases, islands, geometry.fault, astray)
        )
    return found


def main(games=100, phases=20):
    """Ctrl-C gives the figures of the games that have finished."""
    every = []
    with suppress(KeyboardInterrupt):
        for seed in range(games):
            every += game(phases, seed)
            print(f"{seed + 1} games", file=sys.stderr, flush=True)
    quakes, releases, islands = (sum(getattr(one, what) for one in every) for what in ("quakes", "releases", "islands"))
    print(f"{len(every)} phases with {quakes} quakes, of which {islands} made an island and {releases} released one")
    failed = sum(bool(one.fault) for one in every)
    print(f"the overlay was needed in {failed} (target: fewer than {len(every) / 200:g})")
    print(f"coasts on which a fleet would be astray: {mean(one.astray for one in every):.2f} a map")
    seconds = [one.seconds for one in every]
    usual = quantiles(seconds, n=100)[-1]
    print(
        f"a phase: {mean(seconds):.2f} s, 99 in 100 under {usual:.2f} s, the slowest {max(seconds):.2f} s (target: 2)"
    )
    slowest = max(min(one.seconds, timed(*one.slow)[1]) if one.slow else one.seconds for one in every)
    print(f"over 2 s: {sum(one > 2 for one in seconds)}; the slowest, at the better of two tries: {slowest:.2f} s")
    for name, numbers in ("1902", (3, 4)), ("the last year", (phases - 1, phases)):
        some = [one for one in every if one.number in numbers]
        print(f"in {name}: {mean(one.seconds for one in some):.2f} s, {mean(one.stored for one in some) / 1000:.0f} kB")
    print(f"memory: {max(one.megabytes for one in every):.0f} MB (target: 250)")
    if failed * 200 >= len(every):
        sys.exit("the overlay was needed too often")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
