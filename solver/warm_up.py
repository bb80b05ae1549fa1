"""Gets the kernels ready before they are needed."""

from __future__ import annotations

import contextlib
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from solver.efficient import features, rating
from solver.engine.kernels import GUESSING, PROVING, Steps
from solver.moves import Style

_CHORDING: Steps = {"flags and chords": [features.describe_clicks, rating.rate_clicks]}

_IN_BACKGROUND = """
import sys
sys.path.insert(0, sys.argv[1])
from solver.warm_up import warm_up
warm_up(None, *sys.argv[2:])
"""
_compilers: list[subprocess.Popen[bytes]] = []


def warm_up(
    notify: Callable[[str], None] | None = None, strategy: str = "best", style: str = Style.FAST
) -> None:
    """Loads the kernels that a strategy and a style need from disk, or compiles them.

    `notify` is given a sentence at each step that has to compile. What is compiling in the background is
    waited for.
    """
    steps = _steps(strategy, style)
    for number, (topic, kernels) in enumerate(steps.items(), 1):
        if notify and not all(kernel.is_compiled for kernel in kernels):
            notify(f"Compiling the solver for this computer, once. Step {number} of {len(steps)}: {topic}.")
        for kernel in kernels:
            while any(compiler.poll() is None for compiler in _compilers) and not kernel.is_compiled:
                time.sleep(0.05)
            kernel.load()


@contextlib.contextmanager
def compiling_in_background(strategy: str = "best", style: str = Style.FAST) -> Iterator[None]:
    """On a first run, compiles in another process, so that this one is free to look for the board.

    Leaving ends that process at once. The kernels that it has finished are kept.
    """
    if all(kernel.is_compiled for kernels in _steps(strategy, style).values() for kernel in kernels):
        yield
        return
    command = [sys.executable, "-P", "-c", _IN_BACKGROUND, str(Path(__file__).parents[1]), strategy, style]
    # If it fails, `warm_up` compiles in this process, and the error shows there.
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent) as compiler:
        _compilers.append(compiler)
        try:
            yield
        finally:
            compiler.kill()
            _compilers.remove(compiler)


def _steps(strategy: str, style: str) -> Steps:
    return (
        PROVING | (GUESSING if strategy == "best" else {}) | (_CHORDING if style == Style.EFFICIENT else {})
    )
