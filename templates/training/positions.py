"""Random positions, as people leave them: fresh, begun, nearly done, won or lost."""

from __future__ import annotations

from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from templates.training.tiles import noise
from vision.cells.masks import Mask, around

COVERED, FLAG, QUESTION, MINE, CROSSED, HIT = range(9, 15)
"""What a cell shows, after the numbers from 0 to 8. `HIT` is the mine that lost the game."""


def random_position(dice: Random, rows: int, columns: int) -> NDArray[np.intp]:
    random = np.random.default_rng(dice.getrandbits(32))

    def some(*shares: float) -> Mask:
        return random.random((rows, columns)) < dice.choice(shares)

    mines = some(dice.uniform(0.07, dice.choice((0.21, 0.21, 0.21, 0.45))))
    numbers = around(mines)
    field = cv2.resize(noise(dice, dice.randint(2, 4))[..., 0], (columns, rows))
    share = dice.choice((0, 0, 0.01, 0.01, 0.04, 0.1, 0.15, 0.3, 0.5, 0.7, 0.9, 1.1, 1.1, 1.1, 1.1))
    reached = np.argsort(np.argsort(field, axis=None)).reshape(rows, columns) < share * mines.size
    clicked = (reached & some(0.3, 1, 1 + share)) | (some(0, 0, 0.03) & (share > 0))
    zeros, diagonals = (numbers == 0) & ~mines, dice.random() < 0.9
    openings = cv2.connectedComponents(zeros.view(np.uint8), connectivity=8 if diagonals else 4)[1]
    opens_areas = dice.random() < 0.93
    blanks = np.isin(openings, openings[clicked]) & zeros & opens_areas
    opened = (clicked | blanks | (around(blanks, diagonals) > 0)) & ~mines
    cells = np.where(opened, numbers, COVERED).astype(np.intp)
    noticed = around(opened) > dice.choice((0, 1, 2))
    cells[mines & (noticed | reached) & some(0, 0, 0.3, 0.7, 1, 1)] = FLAG
    cells[~opened & noticed & some(0, 0, 0, 0, 0, 0.08)] = QUESTION
    cells[~opened & some(0, 0, 0, 0, 0.02)] = FLAG
    if opened.any() and mines.any() and dice.random() < (0.5 if share > 1 else 0.28):
        _end(dice, cells, mines, numbers, shown=some(1, 1, 1, 1, 1, 1, 0.7))
    return cells


def has_lone_zeros(cells: NDArray[np.intp]) -> bool:
    """Whether the game opens no areas. Such games write their zeros."""
    return bool(around(cells == COVERED, diagonals=False)[cells == 0].any())


def _end(dice: Random, cells: NDArray[np.intp], mines: Mask, numbers: NDArray[np.uint8], shown: Mask) -> None:
    """Shows what a lost game shows: the mine that was hit, as a rule all others, and at times every cell."""
    way = dice.random()
    if way < 0.25:
        cells[~mines] = numbers[~mines]
    elif way < 0.6:
        cells[(cells == FLAG) & ~mines] = CROSSED
    if way < 0.85:
        cells[mines & shown & ((cells != FLAG) | (dice.random() < 0.4))] = MINE
    cells.flat[dice.choice(np.flatnonzero(mines).tolist())] = HIT
