"""Sets of cells on a board."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from solver.board import Cell

Mask = NDArray[np.bool_]
Cells = NDArray[np.int8]
"""A number or a `Cell` for each cell of a board, or for each group."""

# Plain integers, since comparing an array with an enum member is several times slower.
UNKNOWN_NUMBER, COVERED, FLAG, QUESTION, MINE, CROSSED_FLAG, UNREADABLE = map(int, Cell)

EDGES: dict[str, Any] = {
    "top": np.s_[0, :],
    "bottom": np.s_[-1, :],
    "left": np.s_[:, 0],
    "right": np.s_[:, -1],
}
"""The line of cells along each side of a board."""

_RING = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.float32)
_SIDES = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], np.float32)


def around(mask: Mask, diagonals: bool = True) -> NDArray[np.uint8]:
    """How many neighbours of each cell the mask selects."""
    kernel = _RING if diagonals else _SIDES
    return np.asarray(cv2.filter2D(mask.view(np.uint8), -1, kernel, borderType=cv2.BORDER_CONSTANT), np.uint8)


def is_number(cells: Cells) -> Mask:
    return cells < UNKNOWN_NUMBER


def without_edge_numbers(cells: Cells, sides: Iterable[str]) -> Cells:
    """The cells as the rules may judge them: a number along an open side may count mines out of view."""
    cells = cells.copy()
    for side in sides:
        line = cells[EDGES[side]]
        line[is_number(line)] = UNKNOWN_NUMBER
    return cells


def is_covered(cells: Cells) -> Mask:
    """Marked or not."""
    return (cells >= COVERED) & (cells <= QUESTION)
