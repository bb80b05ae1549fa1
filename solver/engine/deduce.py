"""Loading a position, and the cheap deductions from one number or two.

`shown` says what a cell shows once it is proven safe. For advice that is CLEAR everywhere. In a
simulated game it is the hidden board, and `_open` is the only place that reads it.
"""

from __future__ import annotations

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from solver.engine.jit import Array, helper, kernel
from solver.engine.space import CLEAR, COVERED, MINE, WALL, Space, Work

Cells = Annotated[NDArray[np.int8], Array(np.int8, 2)]
Risks = Annotated[NDArray[np.float64], Array(np.float64, 2)]
Shown = Annotated[NDArray[np.int8], Array(np.int8, 1)]

# A 3x3 block of cells as bits, eight to a row, so that nearby blocks can be shifted over each other.
BLOCK_BITS = np.array([1 << 0, 1 << 1, 1 << 2, 1 << 8, 1 << 10, 1 << 16, 1 << 17, 1 << 18])
CENTRED = 18  # the shift that leaves room for blocks up to two cells away


@helper
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@helper
def tally(w: Work, cell: int) -> tuple[int, int]:
    """The covered cells and the proven mines around a cell."""
    covered = mines = 0
    for side in range(8):
        value = w.cells[cell + w.around[side]]
        covered += value == COVERED
        mines += value == MINE
    return covered, mines


@helper
def _enqueue(w: Work, cell: int) -> None:
    if w.cells[cell] < CLEAR and not w.queued[cell]:
        w.queued[cell] = True
        w.queue[w.queue_size] = cell
        w.queue_size += 1


@helper
def _settle(w: Work, cell: int, value: int) -> None:
    w.cells[cell] = value
    w.covered -= 1
    _enqueue(w, cell)
    for side in range(8):
        if w.unmet[cell + w.around[side]]:
            _enqueue(w, cell + w.around[side])


@helper
def _flag(w: Work, cell: int) -> None:
    w.mines_left -= 1
    _settle(w, cell, MINE)


@helper
def _open(w: Work, cell: int, shown: Shown) -> None:
    w.blunder |= shown[cell] == MINE
    _settle(w, cell, min(shown[cell], CLEAR))


@kernel
def load(space: Space, board: Cells, mines: int) -> None:
    """Takes in the cells of a `Board`. `mines` is the total, or -1."""
    w = space[0]
    height, width = board.shape
    stride = w.stride = width + 2
    w.end = (height + 4) * stride + 2
    w.use_total = mines >= 0
    w.mines_left = max(mines, 0)
    w.covered = w.queue_size = w.work = 0
    w.blunder = False
    for side in range(8):
        place = side + (side >= 4)
        w.around[side] = (place // 3 - 1) * stride + place % 3 - 1
    for cell in range(w.end):
        w.cells[cell] = WALL
        w.queued[cell] = w.unmet[cell] = False
    for row in range(height):
        for column in range(width):
            cell = (row + 2) * stride + column + 2
            value = board[row, column]
            if value == MINE:
                w.mines_left -= 1
            elif value > CLEAR:
                value = COVERED
                w.covered += 1
            w.cells[cell] = value
            _enqueue(w, cell)


@kernel
def follow_numbers(space: Space, shown: Shown, click: int) -> bool:
    """Opens `click`, unless it is 0, then settles all that single numbers prove. False on a conflict."""
    w = space[0]
    if click:
        _open(w, click, shown)
    while w.queue_size:
        w.queue_size -= 1
        number = w.queue[w.queue_size]
        w.queued[number] = False
        covered, mines = tally(w, number)
        need = w.cells[number] - mines
        if need < 0 or need > covered:
            return False
        w.unmet[number] = 0 < need < covered
        if covered and not w.unmet[number]:
            for side in range(8):
                cell = number + w.around[side]
                if w.cells[cell] == COVERED:
                    if need:
                        _flag(w, cell)
                    else:
                        _open(w, cell, shown)
    count = 0
    for cell in range(w.end):
        w.numbers[count] = cell
        count += w.unmet[cell]
    w.number_count = count
    return True


@helper
def _covered_block(w: Work, cell: int) -> int:
    bits = 0
    for side in range(8):
        if w.cells[cell + w.around[side]] == COVERED:
            bits |= BLOCK_BITS[side]
    return bits


@kernel
def follow_pairs(space: Space, shown: Shown) -> bool:
    """Settles what two numbers prove together, and says whether there was anything.

    If one needs as many more mines than the other as it has cells of its own, those cells are all
    mines, and the other's own cells are all safe.
    """
    w = space[0]
    covered = w.covered
    for index in range(w.number_count):
        one = w.numbers[index]
        for place in range(25):
            other = one + (place // 5 - 2) * w.stride + place % 5 - 2
            if other == one or not w.unmet[other]:
                continue
            ours = _covered_block(w, one) << CENTRED
            theirs = _covered_block(w, other) << (place // 5 * 8 + place % 5)
            excess = w.cells[one] - tally(w, one)[1] - w.cells[other] + tally(w, other)[1]
            if ours & theirs and excess == count_bits(ours & ~theirs):
                for bit in range(56):
                    if (ours ^ theirs) >> bit & 1:
                        cell = one + (bit // 8 - 3) * w.stride + bit % 8 - 3
                        if ours >> bit & 1:
                            _flag(w, cell)
                        else:
                            _open(w, cell, shown)
    return w.covered < covered


@kernel
def follow_count(space: Space, shown: Shown) -> bool:
    """Settles the cells that the last count left in no doubt, and says whether there were any."""
    w = space[0]
    covered = w.covered
    everywhere = covered > w.member_count and not 0 < w.group_risk[0] < 1
    for index in range(w.end if everywhere else w.member_count):
        cell = index if everywhere else w.members[index]
        if w.cells[cell] == COVERED:
            risk = w.group_risk[w.group_of[cell]]
            if risk == 0:
                _open(w, cell, shown)
            elif risk == 1:
                _flag(w, cell)
    return w.covered < covered


@kernel
def export_risks(space: Space, board: Cells, risks: Risks) -> None:
    """Writes each cell's chance of being a mine, and nan where `board` is open."""
    w = space[0]
    for row in range(board.shape[0]):
        for column in range(board.shape[1]):
            cell = (row + 2) * w.stride + column + 2
            if board[row, column] <= CLEAR:
                risks[row, column] = np.nan
            elif w.cells[cell] == COVERED:
                risks[row, column] = w.group_risk[w.group_of[cell]]
            else:
                risks[row, column] = w.cells[cell] == MINE
