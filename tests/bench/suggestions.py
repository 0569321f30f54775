"""Sends back every line that is suggested to any power in any phase: python -m tests.bench.suggestions [YEARS]"""

import sys
import time
from collections import Counter

from gm.judge.year import start
from gm.variants import rules_for
from tests.mixes import MIXES
from tests.selfplay import play
from tests.suggestions import Reader


def main():
    years, counts, faults = int(sys.argv[1]) if sys.argv[1:] else 3, Counter(), 0
    for number, mix in enumerate(MIXES):
        rules = rules_for(mix, seed="every suggestion", mailed=True)
        for turn, position in enumerate((start(rules), *play(rules, years))):
            for seat, power in enumerate(rules.board.powers):
                try:
                    Reader(rules, position, power, (number + seat) % 2, counts).check_all(is_welcomed=not turn)
                except AssertionError as fault:
                    faults += 1
                    print(mix, power, turn, fault, flush=True)
    print(f"{len(MIXES)} mixes for {years} years, in {time.process_time():.0f} s; {faults} faults:")
    for name, count in sorted(counts.items()):
        print(f"  {name}: {count:,}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
