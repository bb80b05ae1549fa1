"""Plays games with injected faults through the real loop.

python -m tests.benchmarks.faults [GAMES [FIRST_SEED]]
"""

import sys
from collections import Counter

from tests.bot.faults import FATAL, trial


def main(games=2000, first_seed=40_000):
    tally = Counter()
    for seed in range(first_seed, first_seed + games):
        result = trial(seed)
        kind = "fatal" if result.faults & set(FATAL) else "recoverable"
        tally[kind] += 1
        tally[f"{kind}, ended as it should"] += result.finished
        tally["with an offence"] += bool(result.offences)
        if result.offences or not result.finished:
            print(seed, sorted(result.faults), result.offences[:2], result.outcomes[-1].reason, flush=True)
    for name, count in sorted(tally.items()):
        print(f"{name}: {count}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
