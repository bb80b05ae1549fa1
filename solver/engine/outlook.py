"""Describes a guess in numbers. Its score is their weighted sum, with weights fitted by self-play.

Every feature is an average over all layouts, in which those that lose at once count as 0.
"""

from __future__ import annotations

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from solver.engine.deduce import BLOCK_BITS, CENTRED
from solver.engine.jit import Array, helper
from solver.engine.space import COVERED, FEATURES, WALL, Work

Features = Annotated[NDArray[np.float64], Array(np.float64, 1)]

# fmt: off
(
    SURVIVES,
    NEXT_RISK, SECOND_RISK, THIRD_RISK,  # of the three safest live cells afterwards
    NEXT_RISK_SQUARED,
    LATER_RISK,  # of the safest live cell that is not proven, when others are
    ONE_SAFE, TWO_SAFE, THREE_SAFE, FIVE_SAFE,  # at least this many live cells are proven safe
    FOLLOW_UP,  # the rough chance that one of them settles all its neighbours
    NEXT_FOLLOW_UP,  # the same for the next guess, when none is safe
    BREAKS_OUT,  # a safe cell touches cells off the frontier
    TIDIES,  # mines and dead cells that are settled, up to four
    INFORMATION,  # the surprise of the number, in nats
    OUTSIDE_MINES,  # the change in the mines expected off the frontier
    IN_FIFTY, AGAINST_FIFTY,  # see fifties.py
    OFF_FRONTIER, NEIGHBOURS, NEW_NEIGHBOURS,  # where the cell lies
    ON_EDGE, IN_CORNER, NEAR_EDGE,
    ASIDE, ASIDE_RISK, ASIDE_SAFE,  # the share of the covered cells that lie in other regions, times ...
    POCKET,  # one over the size of the cell's region
    RISK_SQUARED,
) = range(FEATURES)
# fmt: on

_PLENTY = 5


@helper
def _doubtful_block(w: Work, centre: int) -> int:
    bits = 0
    for side in range(8):
        cell = centre + w.around[side]
        if w.cells[cell] == COVERED and 0 < w.group_risk[w.group_of[cell]] < 1:
            bits |= BLOCK_BITS[side]
    return bits


@helper
def prospects(w: Work, cell: int) -> tuple[float, bool]:
    """The rough chance that a cell's number settles all its neighbours, and whether one of those is off
    the frontier. The chance is -1 for a dead cell: one whose number follows from those that are known."""
    all_clear = all_mines = 1.0
    doubtful, outside = 0, False
    for side in range(8):
        neighbour = cell + w.around[side]
        if w.cells[neighbour] == COVERED:
            risk = w.group_risk[w.group_of[neighbour]]
            if 0 < risk < 1:
                all_clear *= 1 - risk
                all_mines *= risk
                doubtful |= BLOCK_BITS[side] << CENTRED
                outside |= w.group_of[neighbour] == 0
    for row in range(0 if outside or not doubtful else 5):
        for column in range(5):
            number = cell + (row - 2) * w.stride + column - 2
            if w.unmet[number]:
                known = _doubtful_block(w, number) << (8 * row + column) & ~(1 << CENTRED + 9)
                if not known & ~doubtful:
                    doubtful &= ~known
    return all_clear + all_mines if doubtful else -1.0, outside


@helper
def add_outcome(w: Work, features: Features, chance: float, outside_risk: float) -> None:
    """Adds one number that the guess may show, whose risks are in `group_risk`."""
    outside = w.covered - w.member_count
    first = second = third = 0.5  # the lowest risks of live cells that are not proven
    safe = settled = 0
    stuck, next_follow_up, breaks_out = 1.0, 0.0, False
    risk = w.group_risk[0]
    if outside and risk == 0:
        safe, stuck = outside, 0.5 ** float(outside)
    elif outside and risk < first:
        first, next_follow_up = risk, (1 - risk) ** 4
        second, third = risk if outside > 1 else second, risk if outside > 2 else third
    for group in range(1, w.groups + 1):
        risk = w.group_risk[group]
        if risk == 1:
            settled += w.first_member[group + 1] - w.first_member[group]
        for index in range(w.first_member[group], w.first_member[group + 1]):
            if risk >= third:
                break
            follow_up, touches_outside = prospects(w, w.members[index])
            if follow_up < 0:
                settled += risk == 0
            elif risk == 0:
                safe += 1
                stuck *= 1 - follow_up
                breaks_out |= touches_outside
            else:
                if risk <= first:
                    next_follow_up = max(follow_up, next_follow_up) if risk == first else follow_up
                first, second, third = min(first, risk), min(second, max(first, risk)), max(second, risk)
    if settled + safe == w.covered:  # nothing is in doubt, so the game is won
        safe, stuck = _PLENTY, 0.0
    if safe:
        features[LATER_RISK] += chance * first
        features[ONE_SAFE] += chance
        features[FOLLOW_UP] += chance * (1 - stuck)
        features[BREAKS_OUT] += chance * breaks_out
    else:
        features[NEXT_FOLLOW_UP] += chance * next_follow_up
    for _ in range(min(safe, 3)):
        first, second, third = 0.0, first, second
    features[SURVIVES] += chance
    features[NEXT_RISK] += chance * first
    features[SECOND_RISK] += chance * second
    features[THIRD_RISK] += chance * third
    features[NEXT_RISK_SQUARED] += chance * first * first
    features[TWO_SAFE] += chance * (safe >= 2)
    features[THREE_SAFE] += chance * (safe >= 3)
    features[FIVE_SAFE] += chance * (safe >= _PLENTY)
    features[TIDIES] += chance * min(settled, 4)
    features[INFORMATION] -= chance * math.log(chance)
    features[OUTSIDE_MINES] += chance * (w.group_risk[0] - outside_risk) * outside


@helper
def add_place(w: Work, features: Features, cell: int) -> None:
    """Adds what does not depend on the number shown, after all outcomes are in."""
    survives = features[SURVIVES]
    neighbours = new = walls = 0
    near_edge = False
    for side in range(8):
        neighbour = cell + w.around[side]
        neighbours += w.cells[neighbour] == COVERED
        new += w.cells[neighbour] == COVERED and not w.on_frontier[neighbour]
        walls += w.cells[neighbour] == WALL
        near_edge |= w.cells[neighbour + w.around[side]] == WALL
    aside = 1 - w.region_size[cell] / w.covered
    features[IN_FIFTY] = w.in_fifty[cell]
    features[AGAINST_FIFTY] = w.against_fifty[cell]
    features[OFF_FRONTIER] = survives * (not w.on_frontier[cell])
    features[NEIGHBOURS] = survives * neighbours
    features[NEW_NEIGHBOURS] = survives * new
    features[ON_EDGE] = survives * (walls > 0)
    features[IN_CORNER] = survives * (walls > 3)
    features[NEAR_EDGE] = survives * (near_edge and not walls)
    features[ASIDE] = survives * aside
    features[ASIDE_RISK] = (1 - survives) * aside
    features[ASIDE_SAFE] = features[ONE_SAFE] * aside
    features[POCKET] = survives / w.region_size[cell]
    features[RISK_SQUARED] = (1 - survives) ** 2
