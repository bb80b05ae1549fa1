"""Gives each group of like cells the meaning that best suits both its scores and the rules.

Every group starts with its best score. Then one group at a time takes another meaning, for as long as
that gains more in the rules' cost than it loses in score.
"""

from __future__ import annotations

import numpy as np

from vision.cells.groups import CellGroups
from vision.cells.masks import UNREADABLE, Cells, Mask
from vision.cells.outline import Floats
from vision.evidence.scores import Scores
from vision.rules import cost_of
from vision.thresholds import CLEAR_LEAD

MOST_TRIALS = 400
"""Keeps the time down on a grid that is no game, where nothing fits."""
FURTHEST = 12.0
"""The rules cannot make a meaning of what trails by more than this."""


def assign(scores: Scores, groups: CellGroups, hidden: Mask) -> tuple[Cells, Floats]:
    """Each group's meaning, and its lead over the runner-up in nats."""
    index, sides = groups.index, groups.open_sides
    meanings = scores.argmax(axis=1).astype(np.int8)
    counts = np.bincount(index.ravel(), minlength=len(scores))
    # Like cells share their errors, so many of them are not much better evidence than a few.
    weights = np.minimum(np.sqrt(counts), 4)

    def cost_with(meanings: Cells) -> float:
        return cost_of(np.where(hidden, np.int8(UNREADABLE), meanings[index]), groups.plain[index], sides)

    cost, trials = cost_with(meanings), 0
    leads = np.zeros(len(scores), np.float32)
    changed = True
    while changed:
        changed = False
        behind = scores[np.arange(len(scores)), meanings, None] - scores
        behind[np.arange(len(scores)), meanings] = np.inf
        leads[:] = behind.min(axis=1)
        # No change can gain more than the whole cost, so on a clean board only close calls are tried.
        reach = np.minimum(cost / weights + CLEAR_LEAD, FURTHEST)
        doubtful = np.flatnonzero(leads < reach)
        for group in doubtful[np.argsort(leads[doubtful] - weights[doubtful], kind="stable")].tolist():
            rivals, losses = np.flatnonzero(behind[group] < reach[group]), behind[group].copy()
            costs = {}
            for rival in rivals.tolist() if trials < MOST_TRIALS else ():
                trial = meanings.copy()
                trial[group] = rival
                costs[rival] = cost_with(trial)
                losses[rival] += (costs[rival] - cost) / weights[group]
                trials += 1
            leads[group] = losses.min()
            if (best := int(losses.argmin())) in costs and losses[best] < -1e-3:
                meanings[group], cost, changed = best, costs[best], True
    return meanings, np.maximum(leads, 0)
