"""Evidence from template matching: a glyph's outline against the drawn symbols."""

from __future__ import annotations

import numpy as np

from vision.cells.masks import COVERED, FLAG, UNKNOWN_NUMBER, UNREADABLE, Mask
from vision.cells.measure import Features
from vision.cells.outline import Floats
from vision.evidence.scores import BARE, SYMBOLS, Scores, no_scores
from vision.thresholds import FAIR_OUTLINE

MOST_SAY = 2.0
"""For a symbol or against it. An outline is easily spoiled by a tile's texture or a pale stroke."""
NO_INK = 5.0
"""The log-odds that a cell with no ink is bare. The cell model can take its gloss for a picture."""


def is_clear(features: Features) -> Mask:
    """The bare tiles, and the glyphs that match one symbol closely and no other."""
    runner_up, best = np.sort(features.likeness, axis=1)[:, -2:].T
    return np.asarray(features.plain | ((best > FAIR_OUTLINE + 0.03) & (best - runner_up > 0.025)))


def template_scores(features: Features) -> tuple[Scores, Floats]:
    """The scores, and each cell's log-odds of being a bare tile."""
    scores = no_scores(len(features))
    best = features.likeness.max(axis=1, keepdims=True)
    clear = np.clip((best - FAIR_OUTLINE) / 0.05 + 0.5, 0, 1)
    scores[:, SYMBOLS] = MOST_SAY * clear * np.maximum(1 - (best - features.likeness) / 0.03, -1)
    scores[:, [COVERED, UNKNOWN_NUMBER]] = -MOST_SAY * clear
    scores[features.plain] = -MOST_SAY
    scores[features.plain, FLAG:UNREADABLE] = -3 * MOST_SAY  # a digit may be faint, but no mark is
    scores[np.flatnonzero(features.plain)[:, None], BARE] = 0
    return scores, np.where(features.plain, NO_INK, -MOST_SAY * clear[:, 0] - 0.1).astype(np.float32)
