"""Counts the paths of a sweep's graph, which gives every cell's exact risk.

Each state has a weight for every number of mines that can have been placed on the way to it: `before`
for the ways to get there, `after` for the ways to finish. A path with k mines ends in the ways to put
the other mines off the frontier. Without a total, one weight to a state is enough.

Every mine also weighs `odds`. With no total that is the prior. With one it cancels out, and only
keeps the weights that matter near each other. Weights are only added and multiplied, and `_rescale`
never lets one sink to zero, so a risk of 0 or 1 is a proof however large the board.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from solver.engine.jit import helper, kernel
from solver.engine.space import MAX_WEIGHTS, Space, Work
from solver.engine.sweep import IMPOSSIBLE, POSSIBLE, TANGLED, link, plan

TOO_WIDE = 3  # the graph fits, but not with a weight for every number of mines

_FLOOR = 1e-100
_TRUSTED = 1e-70  # in a sum below this, weights that were raised to the floor may matter
_SMALL = 100  # the weights of this many cells cannot leave the range of a float
_ALMOST_ONE = 1 - 2.0**-53


@helper
def _set_odds(w: Work, odds: float) -> None:
    w.odds = odds = min(max(odds, 0.05), 20.0)
    for size in range(9):
        w.ways[size, 0] = 1.0
        for mines in range(size):
            w.ways[size, mines + 1] = w.ways[size, mines] * odds * (size - mines) / (mines + 1)


@helper
def _rescale(weights: NDArray[np.float64], start: int, stop: int) -> float:
    """Divides by the largest weight, and returns its logarithm."""
    largest = 1e-300
    for index in range(start, stop):
        largest = max(largest, weights[index])
    for index in range(start, stop):
        if weights[index] > 0:
            weights[index] = max(weights[index] / largest, _FLOOR)
    return math.log(largest)


@helper
def _share(mined: float, clear: float) -> float:
    """A risk that is 0 or 1 only if it truly is."""
    if mined == 0 or clear == 0:
        return 1.0 if mined else 0.0
    return min(max(mined / (mined + clear), 1e-300), _ALMOST_ONE)


@helper
def _span(w: Work, step: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Where a step reads and writes, and how many weights. Unsigned, which spares Numba a sign test."""
    source, target = w.step_from[step], w.step_to[step]
    shift = (w.fewest[source] + w.step_mines[step] - w.fewest[target]) * w.use_total
    start = w.offset[source]
    return np.uint64(start), np.uint64(w.offset[target] + shift), np.uint64(w.offset[source + 1] - start)


@helper
def _weigh_forward(w: Work) -> bool:
    size = 0
    states = w.first_state[w.groups + 1]
    for state in range(states):
        w.offset[state] = size
        size += (w.most[state] - w.fewest[state]) * w.use_total + 1
        if size > MAX_WEIGHTS:
            return False
    w.offset[states] = size
    w.work += size // 4
    for index in range(size):
        w.before[index] = 0.0
    w.before[0] = 1.0
    w.log_scale = -w.mines_left * math.log(w.odds)
    for group in range(1, w.groups + 1):
        cells = w.first_member[group + 1] - w.first_member[group]
        for step in range(w.first_step[group], w.first_step[group + 1]):
            source, target, width = _span(w, step)
            ways = w.ways[cells, w.step_mines[step]]
            for k in range(width):
                w.before[target + k] += ways * w.before[source + k]
        if w.member_count > _SMALL and (w.groups - group) % 4 == 0:
            first, last = w.first_state[group], w.first_state[group + 1]
            w.log_scale += _rescale(w.before, w.offset[first], w.offset[last])
    return True


@helper
def _weigh_rest(w: Work) -> None:
    """For each number of mines on the frontier, the weight of the cells off it."""
    outside = w.covered - w.member_count
    if not w.use_total:
        w.log_scale += outside * math.log(1 + w.odds)
        return
    fewest, most = w.member_count, 0
    for state in range(w.first_state[w.groups], w.first_state[w.groups + 1]):
        fewest, most = min(fewest, w.fewest[state]), max(most, w.most[state])
    w.rest_from = fewest
    largest, log_odds = -1e300, math.log(w.odds)
    for mines in range(fewest, most + 1):
        left = w.mines_left - mines
        weight = -np.inf
        if 0 <= left <= outside:
            weight = left * log_odds - w.log_factorial[left] - w.log_factorial[outside - left]
        w.rest[mines - fewest] = weight
        largest = max(largest, weight)
    for index in range(most - fewest + 1):
        if w.rest[index] > -np.inf:
            w.rest[index] = max(math.exp(w.rest[index] - largest), _FLOOR)
        else:
            w.rest[index] = 0.0
    w.log_scale += largest + w.log_factorial[outside]


@helper
def rest_weight(w: Work, end: int, k: int) -> float:
    return w.rest[w.fewest[end] + k - w.rest_from] if w.use_total else 1.0


@helper
def end_weight(w: Work, end: int) -> float:
    """The layouts that finish in the state `end`, in units of exp(log_scale)."""
    total = 0.0
    for k in range(w.offset[end + 1] - w.offset[end]):
        total += w.before[w.offset[end] + k] * rest_weight(w, end, k)
    return total


@helper
def sweep(w: Work, probe: int, budget: int, relax: bool) -> int:
    """Builds the graph of the position and weighs it as far as its ends."""
    if not plan(w, probe):
        return IMPOSSIBLE
    w.work += 4 * w.member_count
    status = link(w, budget, relax)
    if status != POSSIBLE:
        return status
    if not _weigh_forward(w):
        return TOO_WIDE
    _weigh_rest(w)
    return POSSIBLE


@helper
def find_risks(w: Work, end: int) -> None:
    """Fills `group_risk` from the layouts that finish in the state `end`."""
    states = w.first_state[w.groups + 1]
    for index in range(w.offset[states]):
        w.after[index] = 0.0
    for state in range(states):
        w.alive[state] = state == end
    w.work += (w.first_step[w.groups + 1] + w.offset[states] // 2) // 2
    outside = w.covered - w.member_count
    mined = clear = 0.0
    for k in range(w.offset[end + 1] - w.offset[end]):
        index = w.offset[end] + k
        w.after[index] = rest_weight(w, end, k)
        left = w.mines_left - w.fewest[end] - k
        mined += w.before[index] * w.after[index] * left
        clear += w.before[index] * w.after[index] * (outside - left)
    w.group_risk[0] = _share(mined, clear) if w.use_total else _share(w.odds, 1.0)
    for group in range(w.groups, 0, -1):
        cells = w.first_member[group + 1] - w.first_member[group]
        mined = clear = 0.0
        for step in range(w.first_step[group], w.first_step[group + 1]):
            if w.alive[w.step_to[step]]:
                w.alive[w.step_from[step]] = True
                source, target, width = _span(w, step)
                mines = w.step_mines[step]
                ways, through = w.ways[cells, mines], 0.0
                for k in range(width):
                    onward = ways * w.after[target + k]
                    w.after[source + k] += onward
                    through += w.before[source + k] * onward
                mined += through * mines
                clear += through * (cells - mines)
        w.group_risk[group] = _share(mined, clear)
        if w.member_count > _SMALL and group % 4 == 0:
            _rescale(w.after, w.offset[w.first_state[group - 1]], w.offset[w.first_state[group]])


@kernel
def count(space: Space, odds: float, budget: int, relax: bool) -> int:
    """Finds the risk of every group and the number of layouts, or says why not."""
    w = space[0]
    _set_odds(w, odds)
    status = sweep(w, 0, budget, relax)
    if status != POSSIBLE:
        return status
    end = w.first_state[w.groups]
    weight = end_weight(w, end)
    if weight == 0:
        return IMPOSSIBLE
    if weight < _TRUSTED and w.member_count > _SMALL:
        if not relax:
            return TANGLED
        w.relaxed = True
    w.log_layouts = math.log(weight) + w.log_scale
    find_risks(w, end)
    return POSSIBLE
