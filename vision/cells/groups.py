"""Cells that look alike mean the same, so they are weighed together and decoded as one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.cells.distances import sketch_distances, tile_distances
from vision.cells.masks import COVERED, UNREADABLE, Mask, around
from vision.cells.measure import Features
from vision.cells.outline import Floats
from vision.rules import cost_of
from vision.thresholds import BROKEN_NUMBER, CROWDED, NEIGHBOURING_TILE, SAME_GLYPH, SAME_TILE, SEAMLESS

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
    distances = np.where(
        plain[new, None],
        np.maximum(tiles / SAME_TILE, sketches / 2),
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


def backdrops(groups: CellGroups, likeliest: Indices) -> Mask:
    """The groups with a picture that fills whole areas. No flag or mine does, so it is the tile itself.

    `likeliest` is each group's meaning by its glyph.
    """
    found, pictures = np.zeros(len(groups), bool), ~groups.plain & (likeliest > COVERED)
    if (rings := ~groups.plain & (likeliest == 0)).any():
        pictures |= rings & _rings_are_covers(groups, likeliest, rings)
    # Groups that pass for one symbol are one picture, and so are those that look alike.
    kinds = np.where(likeliest == UNREADABLE, -1 - np.arange(len(groups)), likeliest)
    counts = groups.count()
    twins = sketch_distances(groups.features.sketch, groups.features.sketch[pictures]) < 2 * SAME_GLYPH
    for at, group in enumerate(np.flatnonzero(pictures).tolist()):
        if found[group] or counts[group] <= 3:
            continue
        alike = pictures & ((kinds == kinds[group]) | twins[:, at])
        cells = alike[groups.index]
        if cells.sum() > 11 and around(cells, diagonals=False)[cells].mean() > CROWDED:
            found |= alike
    return found


def _rings_are_covers(groups: CellGroups, likeliest: Indices, rings: Mask) -> bool:
    """A ring on a covered tile may pass for a 0. The bare cells are then the blanks, as the rules show."""

    def cost(ring: int, bare: int) -> float:
        cells = np.where(rings, ring, np.where(groups.plain, bare, likeliest)).astype(np.int8)[groups.index]
        return cost_of(cells, cells == 0, groups.open_sides)

    return bool(rings.all()) or cost(COVERED, 0) + BROKEN_NUMBER < cost(0, COVERED)
