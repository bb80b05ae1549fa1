"""Cells that look alike mean the same, so they are weighed together and decoded as one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.cells.distances import sketch_distances, tile_distances
from vision.cells.masks import Mask
from vision.cells.measure import Features
from vision.cells.outline import Floats
from vision.thresholds import NEIGHBOURING_TILE, SAME_GLYPH, SAME_MARK, SAME_TILE, SEAMLESS

Indices = NDArray[np.intp]
PART = 512
"""Only so many images are compared with each other at a time, so that the work grows in step with them."""


@dataclass(frozen=True)
class CellGroups:
    """The groups of like cells in one frame."""

    features: Features
    """Of each group's first member."""
    plain: Mask
    """The groups that are a bare tile, with no glyph."""
    index: Indices
    """`[row, column]`: each cell's group."""
    seamless: Mask
    """`[row, column]`: the cells that nothing parts from a neighbour. Few games draw covered cells so."""
    open_sides: frozenset[str] = frozenset()
    """The sides beyond which the board may go on."""

    def __len__(self) -> int:
        return len(self.plain)

    def count(self, cells: NDArray[np.generic] | None = None) -> NDArray[np.float64]:
        """For each group, its cells, or how many of them lie in a mask."""
        weights = None if cells is None else cells.ravel()
        return np.bincount(self.index.ravel(), weights, len(self)).astype(float)


def find_leaders(features: Features, plain: Mask, chances: Floats, leaders: Indices) -> Indices:
    """For every image, the first that looks like it, which leads its group.

    `leaders` holds the answer for the earlier images, and stays as it is. `chances` are each image's
    chances of each meaning: images that are clearly read differently stay apart, however alike they are.
    """
    while len(leaders) < len(features):
        leaders = np.concatenate([leaders, _next_leaders(features, plain, chances, leaders)])
    return leaders


def _next_leaders(features: Features, plain: Mask, chances: Floats, leaders: Indices) -> Indices:
    known = np.flatnonzero(leaders == np.arange(len(leaders)))
    new = np.arange(len(leaders), min(len(leaders) + PART, len(features)))
    candidates = np.concatenate([known, new])
    images, others = features[new], features[candidates]
    tiles, sketches = tile_distances(images, others), sketch_distances(images.sketch, others.sketch)
    varies = np.ptp(others.mark * plain[candidates, None], axis=0) > SAME_MARK  # As a rule no row does.
    marks = np.abs(images.mark.T[varies, :, None] - others.mark.T[varies, None]).max(axis=0, initial=0)
    distances = np.where(
        plain[new, None],
        np.max([tiles / SAME_TILE, sketches / 2, marks / SAME_MARK], axis=0),
        np.maximum(tiles / NEIGHBOURING_TILE, sketches / SAME_GLYPH),
    )
    agree = np.sqrt(chances[new]) @ np.sqrt(chances[candidates]).T > 0.3
    distances[~agree | (plain[new, None] != plain[candidates])] = np.inf
    leads = np.arange(len(candidates)) < len(known)
    found = new.copy()
    for at, row in enumerate(distances):
        nearest = int(np.where(leads, row, np.inf).argmin())
        if leads[nearest] and row[nearest] < 1:
            found[at] = candidates[nearest]
        else:
            leads[len(known) + at] = True
    return found


def group_cells(features: Features, plain: Mask, leaders: Indices, shown: Indices) -> CellGroups:
    """`shown` holds the image in each cell. The other arguments have an entry for each image."""
    present, index = np.unique(leaders[shown], return_inverse=True)
    faces, flat = features.face[shown], features.spread[shown] < SEAMLESS
    seamless = np.zeros_like(flat)
    for one, other in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        joined = flat[one] & flat[other] & (np.abs(faces[one] - faces[other]).max(axis=2) < SEAMLESS / 2)
        seamless[one] |= joined
        seamless[other] |= joined
    return CellGroups(features[present], plain[present], index.reshape(shown.shape), seamless)
