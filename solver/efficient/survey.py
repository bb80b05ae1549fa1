"""What the cells near a proven one are likely to show, and whether each will need a click of its own.

The board is a row of `SPOT` records, laid out row by row with two cells of wall on every side. A *doubt* is
a covered cell that is proven neither safe nor a mine.
"""

from __future__ import annotations

from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solver.board import Cell
from solver.engine.jit import Array, helper, inlined

Cells: TypeAlias = Annotated[NDArray[np.int8], Array(np.int8, 2)]
Risks: TypeAlias = Annotated[NDArray[np.float64], Array(np.float64, 2)]
Places: TypeAlias = Annotated[NDArray[np.int64], Array(np.int64, 1)]

OPEN, COVERED, FLAG = Cell.UNKNOWN_NUMBER.value, Cell.COVERED.value, Cell.FLAG.value
WALL = 16
REACH = 4
"""Cells are surveyed up to this `ring`."""
# A block of nine cells as bits, eight to a row, so that nearby blocks can be shifted over each other.
_SIDE_BITS = np.array([1 << 0, 1 << 1, 1 << 2, 1 << 8, 1 << 10, 1 << 16, 1 << 17, 1 << 18])
_CENTRED = 18  # the shift that leaves room for blocks up to two cells away
_BLOCK = 0x070707 << _CENTRED
_INDEPENDENCE = 0.6  # zeros come in clumps, so the chances of neighbours being one overlap

SPOT = np.dtype(
    [
        ("look", "i1"),  # as in a `Board`, or WALL
        ("ring", "i1"),  # 1 for a safe covered cell, 2 for its neighbours, and so on; 0 if out of reach
        ("barred", "?"),  # no chord may be made here
        ("on_frontier", "?"),
        ("doubts", "i1"),  # among the neighbours
        ("lacks", "i1"),  # of a number: the mines among its doubts
        ("doubt_bits", "i4"),  # of a number: its doubts, as a block
        ("news", "i1"),  # the doubts of which its number would tell something new
        ("risk", "f8"),
        ("telling", "f8"),  # one over its news: how much its number says of each
        ("told", "f8"),  # the sum of that over its safe neighbours
        ("spread", "f8"),  # the variance of its number
        ("all_clear", "f8"),  # the chance that none of its doubts is a mine
        ("news_clear", "f8"),  # the same for its news
        ("news_mined", "f8"),  # and that all its news are mines
        ("zero", "f8"),  # the chance that it is covered and starts an opening
        ("need", "f8"),  # the chance that it is safe and that no opening will uncover it
        ("worth", "f8"),  # the clicks that it is likely to save a chord beside it; a flag costs one
        # See chords.py
        ("chord", "f8"),
        ("missed", "f8"),
        ("gain", "f8"),
    ],
    align=True,
)
Spots: TypeAlias = Annotated[Any, Array(SPOT, 1)]


@helper
def lay_out(spots: Spots, cells: Cells, risks: Risks, around: Places) -> None:
    """Fills in a board, and `around` with the steps from a cell to its eight neighbours."""
    height, width = cells.shape
    stride = width + 2
    for side, step in enumerate((-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1)):
        around[side] = step
    for place in range(len(spots)):
        spot = spots[place]
        spot.look, spot.ring, spot.barred, spot.on_frontier = WALL, 0, False, False
        spot.told = spot.risk = spot.zero = spot.need = spot.worth = spot.chord = 0.0
        spot.missed, spot.doubt_bits = 1.0, 0
    for row in range(height):
        for column in range(width):
            place = (row + 2) * stride + column + 2
            spot = spots[place]
            spot.look = cells[row, column]
            spot.risk = risks[row, column] if spot.look > OPEN else 0.0
            spot.barred |= spot.look == 0 or spot.look == OPEN or spot.risk == 1
            # A chord trusts the marks beside it, so one that is not a proven flag forbids it.
            if spot.look > FLAG or (spot.look == FLAG and spot.risk < 1):
                for step in around:
                    spots[place + step].barred = True
    for place in range(len(spots)):
        if 0 < spots[place].look < OPEN:
            _note_doubts(spots, place, around)


@helper
def list_nearby(spots: Spots, around: Places, places: Places) -> int:
    """Lists the cells within reach of a safe covered one, ring by ring, less those that are done with."""
    count = 0
    for place in range(len(spots)):
        if spots[place].look == COVERED and spots[place].risk == 0:
            spots[place].ring, places[count] = 1, place
            count += 1
    done = 0
    while done < count and spots[places[done]].ring < REACH:
        for step in around:
            other = places[done] + step
            matters = spots[other].look == COVERED or (spots[other].look < OPEN and not spots[other].barred)
            if matters and not spots[other].ring:
                spots[other].ring, places[count] = spots[places[done]].ring + 1, other
                count += 1
        done += 1
    return count


@helper
def survey(spots: Spots, nearby: Places, around: Places) -> None:
    for place in nearby:
        _foresee_number(spots, place, around)
    for place in nearby:
        spot = spots[place]
        if spot.look == COVERED and spot.risk < 1:
            safety, no_zero, likeliest = 1 - spot.risk, 1.0, 0.0
            for step in around:
                zero = min(spots[place + step].zero / safety, 1.0)
                no_zero, likeliest = no_zero * (1 - zero), max(likeliest, zero)
            alone = _INDEPENDENCE * no_zero + (1 - _INDEPENDENCE) * (1 - likeliest)
            spot.need = spot.zero + (safety - spot.zero) * alone
        spot.telling = 1 / spot.news if spot.news else 0.0
        if spot.news:
            for step in around:
                spots[place + step].told += spot.telling
        if spot.look == COVERED:
            spot.worth = spot.need - spot.risk


@inlined
def _note_doubts(spots: Spots, number: int, around: Places) -> None:
    lacks, bits, finished = spots[number].look + 0, 0, True
    for side in range(8):
        other = spots[number + around[side]]
        other.on_frontier = True
        lacks -= other.risk == 1
        finished &= other.look != COVERED or other.risk == 1
        bits |= _SIDE_BITS[side] * (0 < other.risk < 1)
    spots[number].lacks, spots[number].doubt_bits = lacks, bits
    spots[number].barred |= finished


@inlined
def _foresee_number(spots: Spots, place: int, around: Places) -> None:
    spot = spots[place]
    doubts, all_clear, spread, beside_mine = 0, 1.0, 0.0, False
    for step in around:
        risk = spots[place + step].risk
        beside_mine |= risk == 1
        if 0 < risk < 1:
            doubts, all_clear, spread = doubts + 1, all_clear * (1 - risk), spread + risk * (1 - risk)
    spot.doubts, spot.spread, explained = doubts, spread, 0
    if spot.look == COVERED and doubts and (spot.risk == 0 or not beside_mine):
        factor, explained = _heed_numbers(spots, place, around)
        all_clear *= factor
    spot.all_clear = all_clear
    if spot.look == COVERED and not beside_mine:
        spot.zero = all_clear * (1 - spot.risk)
    spot.news, spot.news_clear, spot.news_mined = 0, 1.0, 1.0
    for side in range(8 if spot.ring == 1 else 0):
        risk = spots[place + around[side]].risk
        if 0 < risk < 1 and not explained >> _CENTRED & _SIDE_BITS[side]:
            spot.news += 1
            spot.news_clear *= 1 - risk
            spot.news_mined *= risk


@inlined
def _heed_numbers(spots: Spots, place: int, around: Places) -> tuple[float, int]:
    """What the numbers nearby say of a cell's block of nine, whose risks are not independent.

    Returns a factor for the chance that the block is clear, and as bits the cells whose sum is known.
    """
    factor, explained, stride = 1.0, 0, around[6]
    for row in range(5):
        for column in range(5):
            number = spots[place + (row - 2) * stride + column - 2]
            doubts = number.doubt_bits << 8 * row + column
            inside, outside = doubts & _BLOCK, doubts & ~_BLOCK
            if not inside:
                continue
            if not outside and not inside & explained:
                explained |= inside
            for _ in range(number.lacks - 1):
                outside &= outside - 1
            if not outside:  # too few to hold its mines
                factor = 0.0
            elif number.lacks == 1 and factor:
                factor = min(factor, _exclusion(spots, place, around, inside >> _CENTRED))
    return factor, explained


@inlined
def _exclusion(spots: Spots, place: int, around: Places, bits: int) -> float:
    """How much less likely some neighbours are to be all clear, given that they hold one mine at most."""
    exclusive = independent = 1.0
    for side in range(8):
        if bits & _SIDE_BITS[side]:
            risk = spots[place + around[side]].risk
            exclusive, independent = exclusive - risk, independent * (1 - risk)
    return max(exclusive, 0.0) / independent
