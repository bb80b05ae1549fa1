"""Clicks that the picture has not answered yet, and how long to wait for them."""

from __future__ import annotations

import numpy as np

from bot.play.belief import UNKNOWN_NUMBER, Cells, Mask
from solver.board import Position

LEAST_PATIENCE = 0.3
MOST_PATIENCE = 4.0  # some games take 2.5 s to reveal a cell


class Lag:
    """How slowly a game answers, learned from its clicks and kept from one game to the next."""

    def __init__(self) -> None:
        self.known = False
        self.slowest = 0.0

    @property
    def patience(self) -> float:
        return LEAST_PATIENCE + 1.5 * self.slowest if self.known else MOST_PATIENCE

    def note(self, seconds: float) -> None:
        # One hiccup is forgotten over a few dozen answers.
        self.known, self.slowest = True, max(seconds, 0.95 * self.slowest)


class Waiting:
    def __init__(self, shape: tuple[int, int], lag: Lag) -> None:
        self._lag = lag
        self.opens: Mask = np.zeros(shape, bool)
        self.marks: Mask = np.zeros(shape, bool)
        self.tries = np.zeros(shape, np.int8)
        """Clicks on each cell since it last answered."""
        self._since = np.zeros(shape)
        self._before = np.zeros(shape, np.int8)
        self._careful: Mask = np.zeros(shape, bool)

    def __bool__(self) -> bool:
        return bool(self.opens.any() or self.marks.any())

    def add(self, cell: Position, look: int, now: float, mark: bool, careful: bool) -> None:
        """`careful` says that a second click could do harm if the first is only late."""
        (self.marks if mark else self.opens)[cell] = True
        self.tries[cell] += 1
        self._since[cell], self._before[cell], self._careful[cell] = now, look, careful

    def take_answered(self, cells: Cells, last_change: float) -> Mask:
        answered = (self.opens & (cells <= UNKNOWN_NUMBER)) | (self.marks & (cells != self._before))
        if answered.any():
            self._lag.note(last_change - self._since[answered].min())
            self.tries[answered] = 0
            self.forget(answered)
        return answered

    def overdue(self, now: float, last_change: float) -> Mask:
        """A game that is still repainting is still working through its clicks."""
        patience = np.minimum(self._lag.patience * 2.0 ** (self.tries - 1), MOST_PATIENCE)
        patience[self._careful] = MOST_PATIENCE
        return np.asarray((self.opens | self.marks) & (now - np.maximum(self._since, last_change) > patience))

    def forget(self, cells: Mask) -> None:
        self.opens, self.marks = self.opens & ~cells, self.marks & ~cells
