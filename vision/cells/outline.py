"""Describes the shape of a glyph, and matches it against the drawn templates."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from templates.draw_glyphs import OUTLINES, SYMBOLS

Floats = NDArray[np.float32]

UPRIGHT = 24
"""The side of the square that a glyph is brought to."""
ZONES = 6
DIRECTIONS = 8
DESCRIPTION = ZONES * ZONES * DIRECTIONS


def _moments(masks: Floats) -> tuple[Floats, Floats]:
    """The centre and the standard deviation of each mask's ink, as x and y."""
    place = np.arange(masks.shape[1], dtype=np.float32)
    profiles = np.stack([masks.sum(axis=1), masks.sum(axis=2)], axis=1) + np.float32(1e-6)
    profiles /= profiles.sum(axis=2, keepdims=True)
    centres = profiles @ place
    return centres, np.sqrt(np.maximum(profiles @ place**2 - centres**2, 0.25))


def describe(masks: Floats) -> Floats:
    """Unit vectors that say which way the outline runs in each zone of a glyph, whatever its size."""
    if not len(masks):
        return np.zeros((0, DESCRIPTION), np.float32)
    upright = _normalised(masks)
    padded = np.pad(upright, ((0, 0), (1, 1), (1, 1)))
    across = padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2]
    down = padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1]
    # Each gradient is shared between the nearest straight direction and the nearest diagonal.
    right, left, below, above = (np.maximum(part, 0) for part in (across, -across, down, -down))
    sideways = np.abs(across) - np.abs(down)
    straight = [np.maximum(right - np.abs(down), 0), np.maximum(left - np.abs(down), 0)]
    straight += [
        np.where(down > 0, np.maximum(-sideways, 0), 0),
        np.where(down < 0, np.maximum(-sideways, 0), 0),
    ]
    diagonal = [np.minimum(x, y) * np.float32(1.41) for x in (right, left) for y in (below, above)]
    zones = _zone_weights()
    pooled = np.stack([zones @ plane @ zones.T for plane in straight + diagonal], axis=1)
    vectors = pooled.reshape(len(masks), -1) ** np.float32(0.6)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6), np.float32)


def _normalised(masks: Floats) -> Floats:
    """Centres and scales by moments, which a stray pixel upsets less than it does a bounding box."""
    centres, deviations = _moments(masks)
    # A narrow glyph is widened only part of the way, so that a bare 1 stays a bar.
    deviations[:, 0] = deviations[:, 0] ** 0.6 * (0.75 * deviations[:, 1]) ** 0.4
    steps = np.linspace(-2.3, 2.3, UPRIGHT, dtype=np.float32)
    wanted = centres[:, :, None] + deviations[:, :, None] * steps
    distance = np.abs(wanted[..., None] - np.arange(-1, masks.shape[1] + 1, dtype=np.float32))
    weights = np.maximum(1 - distance / np.float32(1.4), 0)
    # Weights that did not add up to 1 would put ripples on solid ink.
    weights = (weights / (weights.sum(axis=3, keepdims=True) + np.float32(1e-6)))[..., 1:-1]
    return np.asarray(weights[:, 1] @ masks @ weights[:, 0].transpose(0, 2, 1), np.float32)


@cache
def _zone_weights() -> Floats:
    middles = np.linspace(3, UPRIGHT - 4, ZONES)
    return np.exp(-0.5 * ((np.arange(UPRIGHT) - middles[:, None]) / 1.7) ** 2).astype(np.float32)


@cache
def _templates() -> tuple[Floats, NDArray[np.intp]]:
    """Every template's description, and where each symbol's templates start."""
    table = np.load(OUTLINES).astype(np.float32)
    return table[:, 1:].copy(), np.searchsorted(table[:, 0], range(len(SYMBOLS)))


def likeness(descriptions: Floats) -> Floats:
    """`[glyph, symbol]`: 1 for a perfect match with one of the symbol's templates."""
    templates, starts = _templates()
    return np.maximum.reduceat(descriptions @ templates.T, starts, axis=1)
