"""How badly a reading fits the game. Unlike the solver's yes or no, this says how badly, and where."""

from __future__ import annotations

import cv2
import numpy as np

from solver.board import Board
from vision.cells.masks import (
    COVERED,
    CROSSED_FLAG,
    FLAG,
    MINE,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Cells,
    Mask,
    around,
    is_covered,
    without_edge_numbers,
)
from vision.thresholds import (
    BLANK_BESIDE_COVERED,
    BROKEN_NUMBER,
    LONE_CROSS,
    MINE_LEFT_HIDDEN,
    ODD_FLAG,
)

MOST_GAPS = 8
"""In the ring of numbers round an opening. A wrong flag that was taken off again leaves up to four."""
ROUNDS = 2
"""Of deduction. More would find more conflicts, but spread the blame for each further from its cause."""


def deduce(cells: Cells) -> tuple[Mask, Mask, Mask]:
    """The mines and the safe cells that single numbers prove, and the numbers that cannot hold."""
    numbers = cells < UNKNOWN_NUMBER
    mines = cells == MINE
    unknown = (cells > UNKNOWN_NUMBER) & ~mines  # a cross marks the mine that was hit in some games
    safe, broken = np.zeros_like(mines), np.zeros_like(mines)
    for step in range(ROUNDS + 1):
        least = around(mines)
        most = least + around(unknown)
        broken |= numbers & ((cells < least) | (cells > most))
        if step < ROUNDS:
            full, empty = (unknown & (around(numbers & ~broken & (cells == n)) > 0) for n in (most, least))
            mines, safe, unknown = mines | full, safe | (empty & ~full), unknown & ~full & ~empty
    return mines, safe, broken


def in_conflict(cells: Cells, open_sides: frozenset[str]) -> tuple[Mask, Mask]:
    """The blanks and mines beside numbers that cannot hold, and the numbers that cannot even without them."""
    cells = without_edge_numbers(cells, open_sides)
    if not (broken := deduce(cells)[2]).any():
        return broken, broken
    suspects = (around(broken) > 0) & ((cells == 0) | (cells == MINE))
    broken = deduce(np.where(suspects, np.int8(UNREADABLE), cells))[2]
    # So many suspects cannot be blamed on something that lies over them.
    return suspects, broken | (suspects & (suspects.mean() > 0.1))


def false_openings(cells: Cells, plain: Mask) -> Mask:
    """A real opening is bordered by numbers. Blanks that border covered cells are pressed, or a window."""
    blanks = (cells == 0) & plain
    count, patches = cv2.connectedComponents(blanks.view(np.uint8), connectivity=4)
    others, numbers = (
        np.bincount(patches.ravel(), around(kind, diagonals=False).ravel(), count)
        for kind in (cells == COVERED, (cells <= UNKNOWN_NUMBER) & ~blanks)
    )
    return blanks & ((others > np.minimum(2 * numbers, MOST_GAPS)) | (numbers == 0))[patches]


def cost_of(cells: Cells, plain: Mask, open_sides: frozenset[str]) -> float:
    """In nats; 0 for a board on which nothing is odd. `plain` are the cells with no glyph."""
    mines, safe, broken = deduce(without_edge_numbers(cells, open_sides))
    cost = BROKEN_NUMBER * np.count_nonzero(broken)
    blanks, covered = (cells == 0) & plain, is_covered(cells)
    cost += BLANK_BESIDE_COVERED * int(around(covered, diagonals=False)[blanks].sum())
    if (flags := cells == FLAG).any():
        cost += ODD_FLAG * np.count_nonzero(flags & (safe | (around(cells <= UNKNOWN_NUMBER) == 0)))
    shown = np.count_nonzero(cells == MINE)
    if not shown and (cells == CROSSED_FLAG).any():
        cost += LONE_CROSS
    if shown > 1:
        cost += MINE_LEFT_HIDDEN * np.count_nonzero(mines & (cells == COVERED))
    return float(cost)


def is_possible(cells: Cells, mines: int | None = None) -> bool:
    """Whether some layout of mines fits exactly."""
    from solver.rules import obeys_rules  # loads Numba, which a fresh board does not need

    return obeys_rules(Board(cells, mines))
