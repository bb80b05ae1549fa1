"""Gets the kernels ready before they are needed."""

from __future__ import annotations

from collections.abc import Callable

from numba.core import event

from solver.advice import advise
from solver.board import Board

# Between them, these reach every kernel.
_SAMPLES = (
    ("best", ["1.......", "........", "........", "........"], 8),
    ("best", ["1..", "..."], 2),
    ("rules", ["1."], 1),
)


class _FirstCompile(event.Listener):
    def __init__(self, notify: Callable[[str], None] | None) -> None:
        self._notify = notify

    def on_start(self, event: event.Event) -> None:
        if self._notify:
            self._notify("Compiling the solver for this computer. It takes about half a minute, once.")
        self._notify = None

    def on_end(self, event: event.Event) -> None:
        pass


def warm_up(notify: Callable[[str], None] | None = None) -> None:
    """Loads the kernels from disk, or compiles them. Only then is `notify` called, once, with a sentence."""
    with event.install_listener("numba:compile", _FirstCompile(notify)):
        for strategy, rows, mines in _SAMPLES:
            advise(Board.from_rows(rows, mines), strategy)
