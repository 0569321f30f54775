"""Sends back every line that is suggested in seeded games of all mixes: python -m tests.bench.suggestions [YEARS]

Every power is visited in every phase of the first YEARS, and then one power in each phase, to the end of 1904.
"""

import gc
import sys
import time
from collections import Counter

from gm.cli import GC_THRESHOLD
from gm.judge.year import start
from gm.variants import rules_for
from tests.mixes import MIXES
from tests.selfplay import play
from tests.suggestions import Reader

PLAYED = 4  # years


def main():
    gc.set_threshold(GC_THRESHOLD)
    years, counts, faults = int(sys.argv[1]) if sys.argv[1:] else 2, Counter(), 0
    for number, mix in enumerate(MIXES):
        rules = rules_for(mix, seed="every suggestion", mailed=True)
        opening, powers = start(rules), rules.board.powers
        for turn, position in enumerate((opening, *play(rules, max(years, PLAYED)))):
            is_early = not turn or position.state.phase.year < opening.phase.year + years
            for power in powers if is_early else [powers[(number + turn) % len(powers)]]:
                is_two_season = (number + powers.index(power)) % 2
                try:
                    Reader(rules, position, power, is_two_season, counts).check_all(is_welcomed=not turn)
                except AssertionError as fault:
                    faults += 1
                    print(mix, power, turn, fault, flush=True)
    print(f"{len(MIXES)} mixes in {time.process_time():.0f} s, with {faults} faults (target 0):")
    for name, count in sorted(counts.items()):
        print(f"  {name}: {count:,}")
    if faults:
        sys.exit(1)


if __name__ == "__main__":
    main()
