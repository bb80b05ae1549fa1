"""How well and how fast pictures are read.

python -m tests.benchmarks.reading [PART...]      the parts below; by default all
python -m tests.benchmarks.reading OTHER_CHECKOUT  CPU time against that checkout's

All but `invented` need the reference corpus.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

from tests.needs import ROOT
from tests.vision.corpus import comparison_of, labelled, totals_read
from tests.vision.invented import read_invented
from tests.vision.variants import POOR_COPIES, VARIANTS, on_desktop
from vision.evidence.scores import no_scores
from vision.labels import CheckResult

TIMING = """
import json, sys, time, cv2, vision
def seconds(picture):
    started = time.process_time()
    vision.read_board(picture)
    return time.process_time() - started
print(json.dumps([min(seconds(picture) for _ in range(4)) for picture in map(cv2.imread, sys.argv[1:])]))
"""


def report(title, comparisons):
    counts = Counter()
    for name, comparison in comparisons:
        counts[comparison.result] += 1
        if comparison.result != CheckResult.PASS:
            print(f"  {comparison.result} {name}: {'; '.join(comparison.faults[:3])}", flush=True)
    print(f"{title}: {counts[CheckResult.PASS]} of {counts.total()} pass, {counts[CheckResult.WRONG]} wrong")


def judged(samples, skins=None):
    return ((each.name, comparison_of(each.picture, each.label, skins)) for each in samples)


def altered(samples, changes):
    return (
        (f"{each.name} {name}", comparison_of(change(each.picture), each.label))
        for each in samples
        for name, change in changes.items()
    )


def corpus():
    for folder in ("known", "unfamiliar", "wild", "hard", "resaved"):
        report(folder, judged(labelled(folder)))


def variants():
    report("variants of known", altered(labelled("known"), VARIANTS))


def poor():
    playing = [each for folder in ("known", "unfamiliar", "wild") for each in labelled(folder, "playing")]
    report("poor copies", altered(playing, POOR_COPIES))


def totals():
    print("totals that are shown:", dict(totals_read()))


def model():
    """With no skins, and then with no cell model either."""
    playing = [each for folder in ("known", "unfamiliar", "wild") for each in labelled(folder, "playing")]
    report("no skins", judged(playing, []))

    def nothing(images):
        return no_scores(len(images)), np.zeros(len(images), np.float32)

    with mock.patch("vision.evidence.network.network_scores", nothing):
        report("no skins and no model", judged(playing, []))


def invented():
    report("invented looks", map(read_invented, range(20_000, 20_200)))


def speed(other):
    with tempfile.TemporaryDirectory() as folder:
        for each in labelled("known", "playing"):
            if "expert" in each.name or "30x16" in each.name:
                height, width = each.picture.shape[:2]
                plain = np.pad(each.picture, ((0, 1080 - height), (0, 1920 - width), (0, 0)))
                cv2.imwrite(f"{folder}/{each.name}-plain.png", plain)
                cv2.imwrite(f"{folder}/{each.name}-cluttered.png", on_desktop(each.picture, 1920, 1080))
        command = [sys.executable, "-c", TIMING, *sorted(map(str, Path(folder).iterdir()))]
        turns = [
            json.loads(subprocess.check_output(command, cwd=checkout))
            for _ in range(3)
            for checkout in (ROOT, other)
        ]
    ours, theirs = np.min(turns[::2], axis=0), np.min(turns[1::2], axis=0)
    print(f"{len(ours)} pictures of 1080p: median {statistics.median(ours):.3f} s of CPU time;", end=" ")
    print(f"{ours.sum() / theirs.sum():.2f} of the other's in all, and {max(ours / theirs):.2f} at worst")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (corpus, variants, poor, totals, model, invented)}
    for name in sys.argv[1:] or parts:
        parts[name]() if name in parts else speed(Path(name))
