"""Rates the clicks that might follow in an imagined position, for the deeper lookahead."""

from __future__ import annotations

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from solver.engine.jit import Array, helper, kernel
from solver.engine.lookahead import most_promising, rate
from solver.engine.outlook import Features, prospects
from solver.engine.space import COVERED, MAX_STATES, Space, Work
from solver.engine.sweep import POSSIBLE
from solver.engine.weigh import end_weight, find_risks, sweep

Line = Annotated[NDArray[np.int64], Array(np.int64, 2)]

_FOLLOW_UP = 0.15  # what a sure follow-up adds to a cell's promise
_REACH = 0.91  # how much less promising than the best a reply may be
# How many replies are rated, by the number of safe cells. Among many it hardly matters which goes first.
_REPLIES = np.array([5, 3, 3, 3, 1])


@helper
def _list_replies(w: Work) -> tuple[int, int]:
    """Lists the live cells that may be the next click. Returns how many, and how many are proven safe."""
    count = safe = 0
    top = 0.0
    for index in range(w.member_count + w.outpost_count):
        on_frontier = index < w.member_count
        cell = w.members[index] if on_frontier else w.outposts[index - w.member_count]
        if not on_frontier and (w.group_of[cell] or w.cells[cell] != COVERED):
            continue
        risk = w.group_risk[w.group_of[cell]]
        if risk and (1 - risk) * (1 + _FOLLOW_UP) <= _REACH * top:
            continue
        follow_up, _ = prospects(w, cell)
        if follow_up >= 0:
            # A safe cell costs nothing, so it goes before any guess.
            promise = (1 - risk) * (1 + _FOLLOW_UP * follow_up) + (risk == 0)
            w.candidates[count], w.promise[count] = cell, promise
            top = max(top, promise)
            count += 1
            safe += risk == 0
    return count, safe


@helper
def _rate_best(w: Work, weights: Features, until: int) -> None:
    count, safe = _list_replies(w)
    outside_risk = w.group_risk[0]
    least = last = 0.0
    most = _REPLIES[min(safe, len(_REPLIES) - 1)]
    while count and w.rated_count < most and w.work <= until:
        best = most_promising(w, count)
        promise, w.promise[best] = w.promise[best], 0.0
        if promise <= least:
            break
        is_mirror_image = abs(promise - last) < 1e-12
        if not is_mirror_image and rate(w, w.candidates[best], weights, outside_risk):
            least, last = max(least, _REACH * promise), promise


@kernel
def rate_replies(space: Space, line: Line, weights: Features, until: int) -> float:
    """Imagines each (cell, number) of `line` open, and fills `rated` with the likeliest next clicks.

    Returns the best score, or -1 if no click tells anything. It must follow `rate_guesses`, and breaks off
    once `work` passes `until`.
    """
    w = space[0]
    log_layouts, w.rated_count = w.log_layouts, 0
    for step in range(len(line)):
        cell = w.numbers[w.number_count + step] = line[step, 0]
        w.cells[cell], w.unmet[cell] = line[step, 1], True
    w.number_count += len(line)
    w.covered -= len(line)
    if sweep(w, 0, MAX_STATES, False) == POSSIBLE:
        end = w.first_state[w.groups]
        w.log_layouts = math.log(end_weight(w, end)) + w.log_scale
        find_risks(w, end)
        _rate_best(w, weights, until)
    for step in range(len(line)):
        w.cells[line[step, 0]], w.unmet[line[step, 0]] = COVERED, False
    w.number_count -= len(line)
    w.covered += len(line)
    w.log_layouts = log_layouts
    best = -1.0
    for rank in range(w.rated_count):
        best = max(best, w.scores[rank])
    return best
