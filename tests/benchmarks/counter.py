"""How often the mine total is read from the counter, and whether it is ever wrong.

python -m tests.benchmarks.counter [--random N] [--seed N]
"""

import argparse
import random

from tests.vision.counters import random_change, total, unfinished

CHANGES = [
    {},
    *({"scale": scale} for scale in (0.8, 1.25, 1.5, 2)),
    {"quality": 80},
    *({"gamma": gamma} for gamma in (0.8, 1.25)),
]


def report(name, trials):
    right, missed, wrong = 0, set(), 0
    for path, label, change in trials:
        found = total(path, label, **change)
        if found is None:
            missed.add(path.stem)
        elif found == label["mines"]:
            right += 1
        else:
            wrong += 1
            print(f"WRONG {path.name} {change}: read {found}, labelled {label['mines']}")
    print(f"{name}: {right} of {len(trials)} right, {wrong} wrong. Not read: {' '.join(sorted(missed))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", type=int, default=0, help="only this many random changes of each picture")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.random:
        dice = random.Random(args.seed)
        report("random", [(*case, random_change(dice)) for case in unfinished() for _ in range(args.random)])
        return
    for change in CHANGES:
        report(change or "unchanged", [(*case, change) for case in unfinished()])


if __name__ == "__main__":
    main()
