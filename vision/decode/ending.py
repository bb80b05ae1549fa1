"""Whether a board's cells show that the game has ended, and how."""

from __future__ import annotations

import numpy as np

from solver.board import Board, Source, State
from vision.cells.distances import sketch_distances
from vision.cells.groups import CellGroups
from vision.cells.masks import (
    COVERED,
    CROSSED_FLAG,
    FLAG,
    MINE,
    QUESTION,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Cells,
    around,
    is_covered,
)
from vision.rules import deduce
from vision.thresholds import FEW_HIDDEN

OTHER_MINE = 1.0
"""The sketch distance from all other mines at which one stands out as the mine that was hit."""


def ending_by_mines(cells: Cells, groups: CellGroups) -> State | None:
    """None if no mine shows. Some games show their mines on a win too, so a loss needs more than that."""
    shown, crossed = cells == MINE, cells == CROSSED_FLAG
    if np.count_nonzero(shown | crossed) <= FEW_HIDDEN:  # a scrap of a window can pass for one
        in_the_clear = around(around(cells == UNREADABLE) > 1) == 0
        shown, crossed = shown & in_the_clear, crossed & in_the_clear
    if crossed.any() or np.count_nonzero(shown) == 1:
        return State.LOST
    if not shown.any():
        return None
    # A game that shows its mines leaves only safe cells covered, unless it is still uncovering them.
    if (((cells == COVERED) | (cells == QUESTION)) & ~deduce(cells)[0]).any():
        return State.LOST
    kinds, counts = np.unique(groups.index[shown], return_counts=True)
    apart = sketch_distances(groups.features.sketch[kinds], groups.features.sketch[kinds])
    np.fill_diagonal(apart, np.inf)
    stand_out = (counts == 1) & (apart.min(axis=1) > OTHER_MINE)
    return State.LOST if np.count_nonzero(stand_out) == 1 else State.OVER


def state_of(board: Board) -> State:
    """Of a board that shows no mine. A game is won once every cell left covered must be a mine."""
    cells = board.cells
    covered, numbers = is_covered(cells), cells < UNKNOWN_NUMBER
    if covered.all():
        return State.FRESH
    if (cells == UNREADABLE).any() or not covered.any() or (around(covered) != cells)[numbers].any():
        return State.PLAYING
    if board.mines is not None and board.source != Source.ASSUMED:
        return State.WON if np.count_nonzero(covered) == board.mines else State.PLAYING
    # With no total, a cell that no number touches counts as a mine only if it is flagged.
    unsettled = covered & (around(numbers) == 0) & (cells != FLAG)
    return State.PLAYING if unsettled.any() else State.WON
