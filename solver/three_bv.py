"""3BV, the players' measure of a board: the fewest clicks that clear it without a chord."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from solver.board import SIDES, count_around, positions
from solver.game import Layout


def three_bv(layout: Layout, opened: NDArray[np.bool_] | None = None) -> int:
    """One for each opening, and one for each number that touches none.

    With `opened`, only the part that has been solved counts, as is usual for a lost game.
    """
    zeros = ~layout & (count_around(layout) == 0)
    lone_numbers = ~layout & ~zeros & (count_around(zeros) == 0)
    if opened is not None:
        zeros, lone_numbers = zeros & opened, lone_numbers & opened
    return _count_areas(zeros) + int(lone_numbers.sum())


def _count_areas(mask: NDArray[np.bool_]) -> int:
    unvisited, areas = set(positions(mask)), 0
    while unvisited:
        areas += 1
        waiting = [unvisited.pop()]
        while waiting:
            row, column = waiting.pop()
            touching = unvisited.intersection((row + down, column + right) for down, right in SIDES)
            unvisited -= touching
            waiting += touching
    return areas
