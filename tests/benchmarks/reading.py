"""How well and how fast pictures are read: python -m tests.benchmarks.reading [PART...]

The parts are known, variants, skinless, unfamiliar, invented and speed; by default all. All but `invented`
need the reference corpus.
"""

import statistics
import sys
import time
import tracemalloc
from collections import Counter

import cv2

from tests.vision.corpus import labelled, verdict_on
from tests.vision.invented import read_invented
from tests.vision.variants import VARIANTS, on_desktop
from vision import read_board
from vision.labels import Outcome


def report(title, verdicts):
    counts = Counter()
    for name, verdict in verdicts:
        counts[verdict.outcome] += 1
        if verdict.outcome != Outcome.PASS:
            print(f"  {verdict.outcome} {name}: {'; '.join(verdict.faults[:3])}", flush=True)
    print(f"{title}: {counts[Outcome.PASS]} of {counts.total()} pass, {counts[Outcome.WRONG]} wrong")


def known():
    report("known", ((each.name, verdict_on(each.picture, each.label)) for each in labelled("known")))


def variants():
    verdicts = (
        (f"{each.name} {name}", verdict_on(change(each.picture), each.label))
        for each in labelled("known")
        for name, change in VARIANTS.items()
    )
    report("variants of known", verdicts)


def skinless():
    samples = labelled("known", "playing")
    report("known, no skins", ((each.name, verdict_on(each.picture, each.label, [])) for each in samples))


def unfamiliar():
    for state in ("playing", "won", "lost"):
        verdicts = (
            (each.name, verdict_on(each.picture, each.label)) for each in labelled("unfamiliar", state)
        )
        report(f"unfamiliar, {state}", verdicts)


def invented():
    report("invented looks", map(read_invented, range(20_000, 20_500)))


def cost(picture):
    """Median seconds, and peak megabytes."""
    times = []
    for _ in range(5):
        started = time.perf_counter()
        read_board(picture)
        times.append(time.perf_counter() - started)
    tracemalloc.start()
    read_board(picture)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return statistics.median(times), peak / 1e6


def speed():
    for each in labelled("known", "playing"):
        if "expert" in each.name or "30x16" in each.name:
            height, width = each.picture.shape[:2]
            plain = cv2.copyMakeBorder(each.picture, 0, 1080 - height, 0, 1920 - width, cv2.BORDER_CONSTANT)
            compare_sizes(f"{each.name}, plain desktop", plain)
            compare_sizes(f"{each.name}, cluttered", on_desktop(each.picture, 1920, 1080))


def compare_sizes(name, picture):
    large = cv2.resize(picture, None, fx=3, fy=3, interpolation=cv2.INTER_NEAREST)
    (seconds, memory), (more_seconds, more_memory) = cost(picture), cost(large)
    print(
        f"{name}: {seconds:.3f} s and {memory:.0f} MB at 1080p; nine times the pixels cost "
        f"{more_seconds / seconds:.1f} times the time and {more_memory / memory:.1f} times the memory"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (known, variants, skinless, unfamiliar, invented, speed)}
    for name in sys.argv[1:] or parts:
        parts[name]()
