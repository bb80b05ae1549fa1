"""Which look is which number, where the shapes do not say. The rules of the game decide."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from vision.cells.groups import Indices
from vision.cells.masks import COVERED, UNKNOWN_NUMBER, Cells, around
from vision.rules import is_possible

MOST_TRIALS = 4000


def name_numbers(cells: Cells, index: Indices) -> Cells:
    """The board, with each group of unknown numbers named where the rules leave only one number for it."""
    groups = [
        (index == group) & (cells == UNKNOWN_NUMBER) for group in np.unique(index[cells == UNKNOWN_NUMBER])
    ]
    taken = set(cells[cells < UNKNOWN_NUMBER].tolist())
    if not groups or len(groups) + len(taken) > 9:  # not every group can be a number of its own
        return cells
    cells = cells.copy()
    for group, numbers in zip(groups, possible_numbers(cells, groups, taken), strict=True):
        if len(numbers) == 1:
            cells[group] = numbers[0]
    return cells


def possible_numbers(
    cells: Cells, groups: Sequence[NDArray[np.bool_]], taken: Collection[int] = (), mines: int | None = None
) -> list[list[int]]:
    """For each group of cells that look alike, the numbers that it can be. All lists are empty if none fit.

    No two groups are the same number, and none is one of `taken`.
    """
    cells = cells.copy()
    for group in groups:
        cells[group] = UNKNOWN_NUMBER
    room = around(cells > UNKNOWN_NUMBER)
    beside_covered = around(cells == COVERED, diagonals=False) > 0
    trials = 0

    def fits(group: NDArray[np.bool_], number: int) -> bool:
        nonlocal trials
        trials += 1
        cells[group] = number
        return is_possible(cells, mines)

    alone = []
    for group in groups:
        least = int(beside_covered[group].mean() > 0.2)  # a blank opens its neighbours
        candidates = (number for number in range(least, int(room[group].min()) + 1) if number not in taken)
        alone.append([number for number in candidates if fits(group, number)])
        cells[group] = UNKNOWN_NUMBER

    def complete(chosen: dict[int, int]) -> dict[int, int] | None:
        """Extends the choice to every group. Once the budget is spent, anything counts as possible."""
        left = [index for index in range(len(groups)) if index not in chosen]
        if not left or trials > MOST_TRIALS:
            return chosen
        index = min(left, key=lambda index: len(set(alone[index]) - set(chosen.values())))
        found = None
        for number in alone[index]:
            if found is None and number not in chosen.values() and fits(groups[index], number):
                found = complete({**chosen, index: number})
        cells[groups[index]] = UNKNOWN_NUMBER
        return found

    possible: list[set[int]] = [set() for _ in groups]
    for index, group in enumerate(groups):
        for number in alone[index]:
            if number not in possible[index] and fits(group, number):
                for other, its_number in (complete({index: number}) or {}).items():
                    possible[other].add(its_number)
        cells[group] = UNKNOWN_NUMBER
    return [sorted(numbers) if all(possible) else [] for numbers in possible]
