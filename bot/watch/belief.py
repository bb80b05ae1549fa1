"""What the bot holds to be true of the board. One frame can lie: it may be torn, stale or mid-click.

A cell is believed once two frames in a row agree on it and the board obeys the rules. Blanks need
more, since a pressed cell, a fading one and a plain window all look blank. A real opening is ringed
by numbers, so a patch of blanks that touches a covered cell is doubted until it has stood a while.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from bot.watch.masks import (
    COVERED,
    MINE,
    QUESTION,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Cells,
    Mask,
    beside,
    numbers,
    patches,
    spread,
)
from solver.board import Board
from solver.rules import obeys_rules


class Belief:
    def __init__(self, first: Cells, known: Cells, whole: Callable[[Cells], Cells]) -> None:
        """`first` is the reading with which the board was found. It is one frame, and not yet believed.

        `known` was believed of these cells before, and `whole` gives the board of which they are a part.
        """
        self.first, self.cells, self._whole = first, known, whole
        self.doubted: Mask = np.zeros(first.shape, bool)
        """Blank, but perhaps only pressed or fading. They count as covered, and are not clicked."""
        self.impossible = False
        """Whether the last frames broke the rules, and were therefore not believed."""
        self.steady = False
        """Whether the last two frames read the same."""
        self._last: Cells = np.full(first.shape, -1, np.int8)
        self._weighed: tuple[bytes, ...] | None = None
        self._four_way = False
        """Whether an opening has left a cell covered at a blank's corner, as in react-minesweeper."""

    @property
    def opened(self) -> Mask:
        return self.cells <= UNKNOWN_NUMBER

    def surprises(self, seen: Cells) -> Mask:
        """Cells that cannot be read, or are no longer what they were. An open cell never changes."""
        numbered, opened = self.cells < UNKNOWN_NUMBER, self.opened
        lapsed = (numbered & (seen != self.cells)) | (opened & (seen >= COVERED) & (seen <= QUESTION))
        return np.asarray(lapsed | ((seen == UNREADABLE) & (self.cells != UNREADABLE) & ~opened))

    def update(self, seen: Cells, proven: Mask, trusted: Mask) -> None:
        """Takes in a frame. `proven` cells are safe, and blanks in `trusted` have stood long enough."""
        agreed = (seen == self._last) & (seen <= QUESTION) & (self.cells >= UNKNOWN_NUMBER)
        agreed &= self.cells != MINE
        self.steady, self._last = np.array_equal(seen, self._last), seen
        cells = np.where(agreed, seen, self.cells)
        if self._weighed == (weighed := (cells.tobytes(), trusted.tobytes(), proven.tobytes())):
            return
        self._weighed = weighed
        blanks = (cells == 0) & (self.cells != 0) & ~trusted
        self.doubted = _doubtful(cells, blanks, proven) if blanks.any() else blanks
        cells[self.doubted] = COVERED
        self.impossible = not np.array_equal(cells, self.cells) and not obeys_rules(Board(self._whole(cells)))
        if not self.impossible:
            self.cells = cells

    def overrule(self, cells: Mask, meaning: int) -> None:
        if cells.any():
            self.cells, self._weighed = np.where(cells, meaning, self.cells).astype(np.int8), None

    def lasting_blanks(self, seen: Cells, clicked: Mask, outlasted_a_press: bool) -> Mask:
        """The blanks to trust in a picture that has come to rest.

        A slow game keeps clicked cells pressed, so a patch must have opened a cell that was not
        clicked, unless it has outlasted any press.
        """
        blanks, believed, covered = seen == 0, self.cells == 0, seen == COVERED
        self._four_way |= bool((beside(believed) & covered).any())
        uncovered = (seen < UNKNOWN_NUMBER) & ~clicked & (self.first > UNKNOWN_NUMBER) & ~beside(believed)
        ringed = blanks & ~beside(covered, diagonals=False)
        seeds = (blanks & ~clicked & beside(blanks)) | (ringed & (beside(uncovered) | self._four_way))
        trusted = np.zeros_like(blanks)
        for patch in patches(blanks if outlasted_a_press else spread(seeds, through=blanks)):
            border = seen[beside(patch, diagonals=False) & ~patch]
            if (border <= UNKNOWN_NUMBER).sum() > (border == COVERED).sum():  # or else it is a plain window
                trusted |= patch
        return trusted


def _doubtful(cells: Cells, blanks: Mask, proven: Mask) -> Mask:
    """The blanks that touch a covered cell, and lone unproven ones: each may be a pressed mine."""
    if not (numbers(cells) | (cells == UNKNOWN_NUMBER)).any():
        return blanks  # a flat colour is no board
    lone = blanks & ~proven & ~beside(cells == 0)
    return lone | spread(beside(cells > UNKNOWN_NUMBER), through=blanks)
