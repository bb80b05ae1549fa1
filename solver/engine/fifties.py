"""50/50s: two arrangements of some cells that no number and no total can ever tell apart.

One that is certain is best played at once: it must be played some time, and what it shows may spare
another guess. One that only looms makes its cells cheaper to guess than their risk suggests.
"""

from __future__ import annotations

import math

from solver.engine.deduce import tally
from solver.engine.jit import helper
from solver.engine.space import CLEAR, COVERED, MAX_STATES, MINE, WALL, Work
from solver.engine.sweep import POSSIBLE
from solver.engine.weigh import end_weight, sweep

_NEGLIGIBLE = 0.002  # a pattern that seems less likely than this is not counted


@helper
def _is_link(w: Work, number: int) -> bool:
    """Whether a number has one mine in two cells."""
    return w.unmet[number] != 0 and tally(w, number)[0] == 2


@helper
def _colour_chain(w: Work, first: int) -> int:
    """Lists the cells linked to `first` in `queue`, coloured 1 or -1 by the arrangement they belong to."""
    w.queue[0], w.colour[first] = first, 1
    done, size = 0, 1
    while done < size:
        cell = w.queue[done]
        done += 1
        for side in range(8):
            number = cell + w.around[side]
            for other in range(8 if _is_link(w, number) else 0):
                linked = number + w.around[other]
                if w.cells[linked] == COVERED and not w.colour[linked]:
                    w.colour[linked] = -w.colour[cell]
                    w.queue[size] = linked
                    size += 1
    return size


@helper
def _is_balanced(w: Work, size: int) -> bool:
    """Whether the total, and every cell beside the chain, is the same in both arrangements."""
    total = 0
    for index in range(size):
        total += w.colour[w.queue[index]]
        for side in range(8):
            witness = w.queue[index] + w.around[side]
            if w.cells[witness] < MINE and abs(w.colour[witness]) != 1:
                difference = 0
                for other in range(8):
                    colour = w.colour[witness + w.around[other]]
                    difference += colour if abs(colour) == 1 else 0
                if difference:
                    return False
    return total == 0


@helper
def find_chain(w: Work) -> int:
    """A cell of a certain 50/50 whose cells are tied together by numbers, or 0."""
    for index in range(w.member_count):
        cell = w.members[index]
        if not w.colour[cell] and abs(w.risk[cell] - 0.5) < 1e-9:
            size = _colour_chain(w, cell)
            if _is_balanced(w, size):
                return cell
            for place in range(size):
                w.colour[w.queue[place]] = 2
    return 0


@helper
def _set_pattern(w: Work, cell: int, shape: int) -> tuple[int, int]:
    """Lists in `pattern` the cells of a 50/50, mine and clear in turn, then the cells that must be mines
    for it to arise. Shapes 0 and 1 are pairs across and down, and 2 is a square. Returns both ends."""
    along, across = (w.stride, 1) if shape == 1 else (1, w.stride)
    w.pattern[0], w.pattern[1] = cell, cell + along
    if shape == 2:
        w.pattern[2], w.pattern[3] = cell + along + across, cell + across
        for corner in range(4):
            w.pattern[4 + corner] = cell + (corner % 2 * 3 - 1) * along + (corner // 2 * 3 - 1) * across
        return 4, 8
    for place in range(6):
        w.pattern[2 + place] = cell + (place % 2 * 3 - 1) * along + (place // 2 - 1) * across
    return 2, 8


@helper
def _rough_chance(w: Work, inner: int, size: int) -> float:
    chance = 0.5
    for place in range(size):
        value = w.cells[w.pattern[place]]
        if value != COVERED and (place < inner or (value != MINE and value != WALL)):
            return 0.0
        if value == COVERED and (place >= inner or place % 2 == 0):
            chance *= w.risk[w.pattern[place]]
    return chance


@helper
def _chance(w: Work, inner: int, size: int) -> float:
    """The exact chance of the pattern, in one of its two arrangements."""
    covered, mines_left, changed = w.covered, w.mines_left, 0
    for place in range(size):
        if w.cells[w.pattern[place]] == COVERED:
            mine = place >= inner or place % 2 == 0
            w.cells[w.pattern[place]] = MINE if mine else CLEAR
            w.mines_left -= mine
            w.covered -= 1
            changed |= 1 << place
    chance = 0.0
    if sweep(w, 0, MAX_STATES, False) == POSSIBLE:
        weight = end_weight(w, w.first_state[w.groups])
        chance = math.exp(math.log(weight) + w.log_scale - w.log_layouts) if weight else 0.0
    for place in range(size):
        if changed >> place & 1:
            w.cells[w.pattern[place]] = COVERED
    w.covered, w.mines_left = covered, mines_left
    return chance


@helper
def weigh_fifties(w: Work, until: int) -> int:
    """Adds the chance of each looming 50/50 to `in_fifty` for its cells, and to `against_fifty` for the
    cells that would rule it out by being safe. Returns a cell that is safe or else in a 50/50, or 0."""
    for cell in range(w.end):
        for shape in range(3 if w.cells[cell] == COVERED and w.work < until else 0):
            inner, size = _set_pattern(w, cell, shape)
            if _rough_chance(w, inner, size) < _NEGLIGIBLE:
                continue
            chance = _chance(w, inner, size)
            for place in range(size):
                member = w.pattern[place]
                if place >= inner:
                    w.against_fifty[member] += chance
                elif chance > w.risk[member] * (1 - 1e-9):
                    return member
                else:
                    w.in_fifty[member] += chance
    return 0
