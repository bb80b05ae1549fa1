"""Plays beginner games with injected faults through the real loop, and prints each that goes wrong.

python -m tests.benchmarks.faults [GAMES [FIRST_SEED [JOBS [STYLE]]]]
"""

import os
import sys
import tempfile
from collections import Counter

from joblib import Parallel, delayed

from tests.bot.simulator.scenario import FATAL, LEVELS, draw
from tests.bot.simulator.trial import trial


def judged(seed, style):
    scenario = draw(seed, style, LEVELS[:1])
    try:
        result = trial(scenario)
    except AssertionError as hang:
        return scenario, False, [str(hang)], ""
    return scenario, result.finished, result.desktop.offences, result.outcomes[-1].reason


def main(games=2000, first_seed=8_000_000, jobs=1, style="fast"):
    tally = Counter({"with an offence": 0})
    seeds = range(first_seed, first_seed + games)
    for scenario, finished, offences, reason in Parallel(jobs, return_as="generator")(
        delayed(judged)(seed, style) for seed in seeds
    ):
        kind = "recoverable" if FATAL.keys().isdisjoint(scenario.faults) else "fatal"
        tally[kind] += 1
        tally[f"{kind}, ended as it should"] += finished
        tally["with an offence"] += bool(offences)
        if offences or not finished:
            print(scenario.deal, scenario.faults, offences[:2], reason, f"\n    {scenario}", flush=True)
    for name, count in sorted(tally.items()):
        print(f"{name}: {count}")


if __name__ == "__main__":
    # What the bot learns of these games must not reach the user's skins.
    with tempfile.TemporaryDirectory() as os.environ["MINESWEEPER_BOT_DATA"]:
        main(*map(int, sys.argv[1:4]), *sys.argv[4:])
