"""Rates the plausible guesses by counting the position after each number that they may show."""

from __future__ import annotations

import math

from solver.engine.deduce import tally
from solver.engine.fifties import find_chain, weigh_fifties
from solver.engine.jit import helper, kernel
from solver.engine.outlook import INFORMATION, SURVIVES, Features, add_outcome, add_place
from solver.engine.space import COVERED, FEATURES, MAX_RATED, MAX_STATES, Space, Work
from solver.engine.sweep import POSSIBLE, PROBE_SHIFT
from solver.engine.weigh import end_weight, find_risks, sweep

_FEW_OUTSIDE = 30  # up to this many cells off the frontier are all candidates


@helper
def _keep_position(w: Work) -> None:
    """Saves what is needed of the last count, which imagined positions are about to overwrite."""
    for cell in range(w.end):
        w.risk[cell] = w.group_risk[w.group_of[cell]]
        w.on_frontier[cell] = w.group_of[cell] != 0
        w.in_fifty[cell] = w.against_fifty[cell] = 0.0
        w.colour[cell] = w.region_size[cell] = 0


@helper
def _measure_region(w: Work, first: int) -> None:
    """Sizes the region of `first`: the covered cells that are joined by touching or by a number."""
    w.queue[0], w.region_size[first] = first, 1
    done, size, covered = 0, 1, 0
    while done < size:
        cell = w.queue[done]
        done += 1
        is_covered = w.cells[cell] == COVERED
        covered += is_covered
        for side in range(8):
            other = cell + w.around[side]
            if not w.region_size[other] and (w.cells[other] == COVERED or (is_covered and w.unmet[other])):
                w.queue[size], w.region_size[other] = other, 1
                size += 1
    for index in range(size):
        w.region_size[w.queue[index]] = covered


@helper
def _is_plausible(w: Work, cell: int) -> bool:
    """Off the frontier, only a cell beside it or with few neighbours may prove much."""
    neighbours = 0
    for side in range(8):
        other = cell + w.around[side]
        if w.on_frontier[other]:
            return True
        neighbours += w.cells[other] == COVERED
    return neighbours <= 4


@helper
def _list_candidates(w: Work, outside: int) -> int:
    count = w.outpost_count = 0
    for cell in range(w.end):
        if w.cells[cell] == COVERED and (
            w.on_frontier[cell] or outside <= _FEW_OUTSIDE or _is_plausible(w, cell)
        ):
            w.candidates[count] = cell
            # The last term only orders equally safe cells, in case the budget runs out among them.
            promise = 1 - w.risk[cell] + w.in_fifty[cell] + w.against_fifty[cell]
            w.promise[count] = promise - 1e-7 * tally(w, cell)[0]
            count += 1
            w.outposts[w.outpost_count] = cell
            w.outpost_count += not w.on_frontier[cell]
    return count


@helper
def score(w: Work, rank: int, weights: Features) -> float:
    total = 0.0
    for feature in range(FEATURES):
        total += weights[feature] * w.features[rank, feature]
    return total


@helper
def rate(w: Work, cell: int, weights: Features, outside_risk: float) -> bool:
    """Adds a guess to `rated`, scored by its outcomes alone. False if it is dead, or too tangled to count."""
    rank, mines = w.rated_count, tally(w, cell)[1]
    features = w.features[rank]
    for feature in range(FEATURES):
        features[feature] = 0.0
    for number in range(9):
        w.chances[rank, number] = w.shares[rank, number] = 0.0
    w.cells[cell], w.unmet[cell] = 0, True
    w.covered -= 1
    outcomes, so_far = 0, 0.0
    if sweep(w, cell, MAX_STATES, False) == POSSIBLE:
        for end in range(w.first_state[w.groups], w.first_state[w.groups + 1]):
            weight = end_weight(w, end)
            if weight:
                outcomes += 1
                find_risks(w, end)
                number = mines + (w.key[end] >> PROBE_SHIFT & 15)
                chance = math.exp(min(max(math.log(weight) + w.log_scale - w.log_layouts, -600), 0))
                add_outcome(w, features, chance, outside_risk)
                w.chances[rank, number], w.shares[rank, number] = chance, score(w, rank, weights) - so_far
                so_far += w.shares[rank, number]
    w.cells[cell], w.unmet[cell] = COVERED, False
    w.covered += 1
    if outcomes < 2:
        return False
    features[INFORMATION] += features[SURVIVES] * math.log(features[SURVIVES])
    w.rated[rank], w.scores[rank] = cell, score(w, rank, weights)
    w.rated_count += 1
    return True


@helper
def most_promising(w: Work, count: int) -> int:
    best = 0
    for index in range(count):
        if w.promise[index] > w.promise[best]:
            best = index
    w.work += count // 8
    return best


@kernel
def rate_guesses(space: Space, weights: Features, reach: float, budget: int) -> int:
    """Returns a cell of a 50/50 to play at once. Failing that, returns 0 and fills `rated` and `scores`.

    Live cells are rated from the most promising down to `reach` times as promising, within `budget` steps.
    """
    w = space[0]
    start, outside, outside_risk = w.work, w.covered - w.member_count, w.group_risk[0]
    w.rated_count = 0
    _keep_position(w)
    forced = find_chain(w) or weigh_fifties(w, start + budget // 3)
    if forced:
        return forced
    count = _list_candidates(w, outside)
    least = 0.0
    while w.rated_count < MAX_RATED and w.work < start + budget:
        best = most_promising(w, count)
        if count == 0 or w.promise[best] <= least:
            break
        rank, cell, promise = w.rated_count, w.candidates[best], w.promise[best]
        w.promise[best] = 0.0
        if rate(w, cell, weights, outside_risk):
            least = max(least, reach * promise)
            if not w.region_size[cell]:
                _measure_region(w, cell)
            add_place(w, w.features[rank], cell)
            w.scores[rank] = score(w, rank, weights)
    return 0
