"""Reviews people's replay files, holds each against ms_toollib's own figures, and times the expert games.

python -m tests.benchmarks.replays FOLDER
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bot.review.sources import games_at
from solver.warm_up import warm_up
from tests.needs import ROOT

# In a process of its own, since it aborts on a file that it cannot read.
ASK_MS_TOOLLIB = """
import json, sys, ms_toollib
video = getattr(ms_toollib, sys.argv[1][-3:].title() + "Video")(sys.argv[1])
video.parse(); video.analyse(); video.current_time = 1e8
figures = video.bbbv, video.is_completed, video.rtime, round(video.bbbv_s, 6)
print(json.dumps([*figures, (video.column, video.row, video.mine_num) == (30, 16, 99)]))
"""


def answer(*words):
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([sys.executable, *words], capture_output=True, cwd=folder)
    return json.loads(done.stdout or "null")


def timed_review(path):
    """The JSON line, and the seconds on the clock and of the processor, from launch to the saved page."""
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    start = time.perf_counter()
    record = answer(ROOT / "run_bot.py", "review", path, "--json", "--out", "review.html")
    seconds = time.perf_counter() - start
    return record, seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def figures(record):
    return [record["3bv"], record["result"] == "won", record["seconds"], round(record["3bv_s"] or 0, 6)]


def main(folder):
    warm_up(print)
    files, agreed, expert_times = Counter(), Counter(), []
    for path in games_at(Path(folder).resolve()):
        theirs, (ours, *seconds) = answer("-c", ASK_MS_TOOLLIB, path), timed_review(path)
        files[path.suffix] += 1
        if theirs and "error" not in ours and theirs[:4] == figures(ours):
            agreed[path.suffix] += 1
            expert_times += [seconds] * theirs[4]
        else:
            print(f"{path.name}: ms_toollib {theirs}; review {ours.get('error') or figures(ours)}")
    print(
        "Same 3BV, result, time and 3BV/s:",
        ", ".join(f"{kind} {agreed[kind]} of {files[kind]}" for kind in files),
    )
    for name, times in zip(("clock", "processor"), zip(*expert_times, strict=True), strict=False):
        middle = statistics.median(times)
        print(f"{len(times)} expert games, {name}: median {middle:.2f} s, most {max(times):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
