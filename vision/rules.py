"""How badly a reading fits the game. Unlike the solver's yes or no, this says how badly, and where."""

from __future__ import annotations

import numpy as np

from solver.board import Board
from vision.cells.masks import (
    COVERED,
    CROSSED_FLAG,
    FLAG,
    MINE,
    UNKNOWN_NUMBER,
    Cells,
    Mask,
    around,
    is_covered,
    without_edge_numbers,
)
from vision.thresholds import (
    BLANK_BESIDE_COVERED,
    BROKEN_NUMBER,
    FEWEST_NUMBERS,
    LONE_CROSS,
    MINE_LEFT_HIDDEN,
    ODD_FLAG,
)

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


def fits_numbers(mines: Mask, cells: Cells) -> bool:
    """Whether these mines give nearly every number its value, as those that a lost game shows do."""
    numbers = (cells > 0) & (cells < UNKNOWN_NUMBER)
    return bool(numbers.sum() >= FEWEST_NUMBERS and (around(mines) == cells)[numbers].mean() > 0.8)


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
