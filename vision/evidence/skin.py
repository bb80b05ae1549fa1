"""Evidence from a skin: the tile that each meaning stands on, its ink, and examples of it."""

from __future__ import annotations

import numpy as np

from vision.cells.masks import COVERED, CROSSED_FLAG, MINE, UNKNOWN_NUMBER, UNREADABLE, Mask
from vision.cells.measure import Features
from vision.cells.outline import Floats
from vision.evidence.palette import Palette
from vision.evidence.scores import BARE, DIGITS, MARKS, MEANINGS, Scores, by_distance
from vision.thresholds import LEAST_SCORE, OTHER_INK, SAME_INK, UNKNOWN_TILE

SAME_AS_EXAMPLE = 15.0
"""Enough to overrule the model and the templates together: the game itself has shown what this means."""
OWN_TILE = 4.0
"""For a symbol on a tile that nothing else stands on, such as the red one of the mine that was hit."""
OTHER_TILE = -4.0
"""The most that its tile can cost a glyph. A clear digit stays readable under a shadow or a hover."""
INK = (1.5, -1.5)
OUTVOTED = -4.0


def skin_scores(features: Features, plain: Mask, palette: Palette, learned: bool) -> Scores:
    """A `learned` skin may not have met every tile yet, so it speaks for what it knows and little against."""
    tiles = palette.tile_distances(features)
    scores = _by_tile(tiles, plain, palette, OTHER_TILE / 2 if learned else LEAST_SCORE)
    inks = palette.ink_distances(features)
    scores += np.where(
        np.isfinite(inks) & ~features.plain[:, None], np.interp(inks, (SAME_INK, OTHER_INK), INK), 0
    )
    # A pointer on a digit can fool the model, but seldom both its outline and its ink.
    own_ink = inks[:, DIGITS] < SAME_INK
    agreed = (own_ink & (features.likeness.argmax(axis=1)[:, None] == np.arange(1, 9))).any(axis=1)
    scores[:, DIGITS] += OUTVOTED * (agreed[:, None] & ~own_ink & ~plain[:, None])
    # Some games can draw each number as a dot in its ink, and a dot passes for a mine.
    dots = (
        (inks[:, DIGITS].min(axis=1) < SAME_INK) & (inks[:, MINE] > OTHER_INK) & (tiles[:, 0] < UNKNOWN_TILE)
    )
    scores[dots & ~plain, MINE] += LEAST_SCORE
    scores[dots & ~plain, UNKNOWN_NUMBER] -= OTHER_TILE
    if not learned:  # no built-in game draws its zeros
        scores[~plain & ~features.plain, 0] += LEAST_SCORE / 2
    examples = _like_the_nearest(palette.glyph_distances(features)) * (~plain | ~features.plain)[:, None]
    scores += examples
    if not palette.theme.digits:  # so a new glyph on an open tile is a number, even if it looks like a mine
        scores[~plain & ~examples.any(axis=1) & (tiles[:, 0] < UNKNOWN_TILE), UNKNOWN_NUMBER] += (
            SAME_AS_EXAMPLE
        )
    return scores


def _by_tile(tiles: Floats, plain: Mask, palette: Palette, least: float) -> Scores:
    known = np.isfinite(tiles)
    fits = by_distance(np.where(known, tiles, UNKNOWN_TILE), least)
    scores = np.zeros_like(fits)
    scores[:, : UNKNOWN_NUMBER + 1] = np.maximum(fits[:, :1], OTHER_TILE)
    scores[:, MARKS] = np.maximum(fits[:, COVERED, None], OTHER_TILE)
    scores[:, MINE : CROSSED_FLAG + 1] = np.maximum(fits[:, BARE].max(axis=1, keepdims=True), OTHER_TILE / 2)
    scores[:, BARE] = fits[:, BARE]
    own = known & ~np.isin(np.arange(MEANINGS), BARE)
    scores = np.where(own, np.maximum(scores, by_distance(tiles) + OWN_TILE), scores)
    # Where the skin knows no glyph for a meaning, its bare tile is the symbol.
    drawn = np.isin(np.arange(MEANINGS), [*palette.ink_meanings, *palette.glyph_meanings])
    symbol = _like_the_nearest(tiles / UNKNOWN_TILE) * (own & ~drawn & plain[:, None])
    scores = np.where(symbol > 0, np.maximum(scores, symbol), scores)
    scores[:, UNREADABLE] = 0
    return scores.astype(np.float32)


def _like_the_nearest(distances: Floats) -> Scores:
    """Rewards each meaning within a distance of 1, and less for how much nearer another is."""
    within = np.minimum(distances, 9)
    behind = within - within.min(axis=1, keepdims=True)
    return SAME_AS_EXAMPLE * np.clip(3 * (1.2 - within), 0, 1) * np.clip(1 - 2 * behind, 0, 1)
