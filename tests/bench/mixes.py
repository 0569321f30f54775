"""Self-play of all 32 mixes, checked at every phase: python -m tests.bench.mixes [SEEDS [YEARS]]"""

import sys
import time
import traceback
from collections import Counter

from tests import mixes

COUNTED = {
    "Struck": "lightning strikes",
    "Swapped": "swaps",
    "Promoted": "promotions",
    "MissileBuilt": "missiles built",
    "NukeFlew": "nukes fired",
    "Blast": "blasts",
    "CloudLifted": "clouds lifted",
    "Disarmed": "powers disarmed",
    "Rebelled": "rebellions",
    "Tremor": "quakes",
    "Won": "wins",
}


def main(seeds=20, years=30):
    counts, faults, began = Counter(), 0, time.process_time()
    for mix in mixes.MIXES:
        for seed in range(seeds):
            try:
                counts += mixes.play(mix, seed, years)
            except Exception:
                faults += 1
                print(f"{'+'.join(mix) or 'standard'}, seed {seed}:", traceback.format_exc(), flush=True)
    games = len(mixes.MIXES) * seeds
    print(
        f"{games} games ({len(mixes.MIXES)} mixes, {seeds} seeds) of up to {years} years: {faults} faults (target: 0)"
    )
    print(f"{counts['phases']:,} phases, {counts['lines']:,} lines of orders, {counts['refusals']:,} refusals")
    print(", ".join(f"{counts[kind]:,} {name}" for kind, name in COUNTED.items()))
    print(f"{time.process_time() - began:.0f} s of CPU")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
