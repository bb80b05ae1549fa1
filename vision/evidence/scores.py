"""The table that every source of evidence fills in."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vision.cells.groups import CellGroups, Indices
from vision.cells.masks import COVERED, CROSSED_FLAG, FLAG, MINE, QUESTION, UNKNOWN_NUMBER, UNREADABLE
from vision.cells.outline import Floats
from vision.thresholds import LEAST_SCORE

Scores = NDArray[np.float32]
"""`[cell or group, meaning]`, in nats. A meaning is a number from 0 to 8, or a `Cell`."""

MEANINGS = UNREADABLE + 1
DIGITS = slice(1, 9)
MARKS = slice(FLAG, QUESTION + 1)
BARE = [0, COVERED]
SYMBOLS = [*range(9), FLAG, QUESTION, MINE, CROSSED_FLAG]
"""The meanings that have a glyph, in the order of the templates and of the model's classes."""

UNKNOWN_PICTURE = np.full(MEANINGS, LEAST_SCORE, np.float32)
"""A game may draw a flag, a mine or a number as any picture, but only other evidence can say which."""
UNKNOWN_PICTURE[[UNREADABLE, FLAG, MINE, UNKNOWN_NUMBER]] = -2.5, -4.5, -6, -5.5


def no_scores(count: int) -> Scores:
    return np.zeros((count, MEANINGS), np.float32)


def by_distance(tolerances: Floats, least: float = LEAST_SCORE) -> Floats:
    """The score for lying this far from what is expected."""
    return np.maximum(-0.5 * tolerances**2, least)


def softmax(scores: Scores) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


def mean_by_group(by_image: Scores, shown: Indices, groups: CellGroups) -> Scores:
    """`shown` holds the image in each cell."""
    sums = [np.bincount(groups.index.ravel(), scores[shown.ravel()], len(groups)) for scores in by_image.T]
    return np.asarray(np.transpose(sums) / groups.count()[:, None], np.float32)
