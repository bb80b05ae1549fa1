"""What the bot holds to be true of the board. One frame can lie: it may be torn, stale or mid-click."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell
from solver.rules import obeys_rules

Mask = NDArray[np.bool_]
Cells = NDArray[np.int8]

# Plain integers, since comparing an array with an enum member is several times slower.
UNKNOWN_NUMBER, COVERED, FLAG = Cell.UNKNOWN_NUMBER.value, Cell.COVERED.value, Cell.FLAG.value
QUESTION, UNREADABLE = Cell.QUESTION.value, Cell.UNREADABLE.value


_RING = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)
_SIDES = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], np.uint8)


def beside(mask: Mask, diagonals: bool = True) -> Mask:
    """The cells with a neighbour in the mask."""
    kernel = _RING if diagonals else _SIDES
    return cv2.dilate(mask.view(np.uint8), kernel, borderType=cv2.BORDER_CONSTANT, borderValue=[0]) > 0


def spread(seeds: Mask, through: Mask) -> Mask:
    """The connected patches of `through` that hold a seed."""
    patches = cv2.connectedComponents(through.view(np.uint8))[1]
    return np.isin(patches, patches[seeds & through])


def shows_mines(cells: Cells) -> Mask:
    return np.asarray((cells == Cell.MINE.value) | (cells == Cell.CROSSED_FLAG.value))


class Belief:
    def __init__(self, shape: tuple[int, int]) -> None:
        self.cells: Cells = np.full(shape, COVERED, np.int8)
        self.doubted: Mask = np.zeros(shape, bool)
        """Blank, but perhaps only pressed or fading. They count as covered, and are not clicked."""
        self.impossible = False
        """Whether the last frames broke the rules, and were therefore not believed."""
        self._last: Cells = np.full(shape, -1, np.int8)
        self._weighed: tuple[bytes, ...] | None = None
        self.steady = False
        """Whether the last two frames read the same."""

    @property
    def board(self) -> Board:
        return Board(self.cells)

    @property
    def opened(self) -> Mask:
        return self.cells <= UNKNOWN_NUMBER

    def surprises(self, seen: Cells) -> Mask:
        """Cells that cannot be read, or are no longer what they were. An open cell never changes."""
        numbered = self.cells < UNKNOWN_NUMBER
        lapsed = (numbered & (seen != self.cells)) | (self.opened & (seen >= COVERED) & (seen <= QUESTION))
        return np.asarray(lapsed | ((seen == UNREADABLE) & (self.cells != UNREADABLE) & ~self.opened))

    def update(self, seen: Cells, proven: Mask, trusted: Mask) -> None:
        """Takes in what two frames in a row agree on. Blanks in `trusted` have stood long enough."""
        agreed = (seen == self._last) & (seen <= QUESTION) & (self.cells >= UNKNOWN_NUMBER)
        self.steady, self._last = np.array_equal(seen, self._last), seen
        cells = np.where(agreed, seen, self.cells)
        if self._weighed == (weighed := (cells.tobytes(), trusted.tobytes(), proven.tobytes())):
            return
        self._weighed = weighed
        blanks = (cells == 0) & (self.cells != 0) & ~trusted
        self.doubted = _doubtful(cells, blanks, proven) if blanks.any() else blanks
        cells[self.doubted] = COVERED
        self.impossible = not np.array_equal(cells, self.cells) and not obeys_rules(Board(cells))
        if not self.impossible:
            self.cells = cells

    def overrule(self, mask: Mask, values: Cells | int) -> None:
        self.cells = np.where(mask, values, self.cells).astype(np.int8)
        self._weighed = None


def _doubtful(cells: Cells, blanks: Mask, proven: Mask) -> Mask:
    """A real opening is ringed by numbers, so a patch of blanks that touches a covered cell must wait.

    So must a lone blank that nothing proves safe: it may be a pressed mine among open cells.
    """
    lone = blanks & ~proven & ~beside(cells == 0)
    return lone | spread(beside(cells > UNKNOWN_NUMBER), through=blanks)
