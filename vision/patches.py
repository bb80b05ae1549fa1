"""Tells covered cells from blanks in a look that no skin knows."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell
from solver.rules import obeys_rules
from vision.cells import Looks, sketch_misfits
from vision.classify import FITS, TEMPLATE_MEANINGS, Values, face_misfit, tile_distances
from vision.examples import UNFAMILIAR, distance_to, group_glyphs, group_tiles
from vision.masks import Mask, around, mask_of
from vision.theme import Tile

_FLAG = TEMPLATE_MEANINGS.tolist().index(Cell.FLAG)


def without_backdrops(cells: Looks, values: Values) -> Looks:
    """Takes a pattern for plain tile where it fills whole areas, which no flag or mine does."""
    strange = np.flatnonzero(~cells.plain & (values.ravel() > 8))
    backdrop = np.zeros(len(cells), bool)
    everywhere = around(np.ones(values.shape, bool))
    for group in (strange[group] for group in group_glyphs(cells[strange])):
        like = np.zeros(len(cells), bool)
        like[group] = True
        like |= (sketch_misfits(cells.sketch, cells.sketch[group[:30]]).min(axis=1) < 0.8) & (
            values.ravel() > 8
        )
        kind = like.reshape(values.shape)
        solid = np.count_nonzero(kind & (around(kind) == everywhere) & (everywhere > 3))
        faint = 2 * np.count_nonzero(like & cells.plain) > np.count_nonzero(like)
        # Late in a game no area is left, but such a tile still lies where there is no mine.
        common = kind.mean() > 0.1 and cells.likeness[group].max(axis=1).mean() < 0.89
        if faint or solid > 1 or (common and _is_only_cover(cells, kind, values)):
            backdrop |= like
    mean = cells.sketch.reshape(len(cells), -1, 3).mean(axis=1)
    return (
        replace(
            cells,
            contrast=np.where(backdrop, 0, cells.contrast),
            face=np.where(backdrop[:, None], mean, cells.face),
            rim=np.where(backdrop[:, None], np.median(cells.rim[backdrop], axis=0), cells.rim),
        )
        if backdrop.any()
        else cells
    )


def _is_only_cover(cells: Looks, kind: Mask, values: Values) -> bool:
    plain = cells.plain.reshape(values.shape)
    blanks = np.where(plain, 0, values).astype(np.int8)
    return obeys_rules(Board(blanks)) and not obeys_rules(Board(np.where(kind, Cell.MINE, blanks)))


def read_patches(cells: Looks, values: Values) -> Values:
    """Adds which plain cells are covered and which blank.

    A blank has no covered cell beside it, so a patch of plain cells is all one or all the other. It is
    covered if the numbers around it need its mines. Otherwise its look decides.
    """
    values, numbers = values.copy(), values <= 8
    plain = cells.plain.reshape(values.shape)
    count, labels = cv2.connectedComponents(plain.astype(np.uint8), connectivity=4)
    patches = [labels == label for label in range(1, count)]
    flags = (cells.likeness.argmax(axis=1) == _FLAG).reshape(values.shape) & ~numbers & ~plain
    to_open = _distance_to(cells, numbers).reshape(values.shape)
    zeros_are_drawn = (values == 0).any()
    # The patches most like the digits' tiles are tried as blanks first, which narrows the rest down.
    trial = values.copy() if obeys_rules(Board(values)) else np.full_like(values, Cell.UNREADABLE)
    undecided = []
    for patch in sorted(patches, key=lambda patch: float(np.median(to_open[patch]))):
        if zeros_are_drawn or _needed(values, patch) or not obeys_rules(Board(np.where(patch, 0, trial))):
            values[_even_part(cells, patch, numbers)] = Cell.COVERED
        else:
            undecided.append(patch)
            if np.median(to_open[patch]) < 1.5:
                trial[patch] = 0
    covered = values == Cell.COVERED
    to_covered = _distance_to(cells, covered if covered.any() else flags).reshape(values.shape)
    for patch in undecided:
        like_covered, like_open = float(np.median(to_covered[patch])), float(np.median(to_open[patch]))
        enclosed = not (patch & (around(flags, diagonals=False) > 0)).any()
        if like_covered < min(FITS, like_open - 0.7) or (not enclosed and like_open > 2):
            values[_even_part(cells, patch, numbers)] = Cell.COVERED
        elif like_open < min(FITS, like_covered - 0.7) or (like_covered > FITS and patch.sum() > 2):
            values[_even_part(cells, patch, numbers)] = 0
    return values


def _needed(values: Values, patch: Mask) -> bool:
    """Whether many of the numbers beside a patch have too few other cells for their mines."""
    numbers, touched = values <= 8, around(patch)
    beside = numbers & (touched > 0)
    short = around(~numbers & ~patch) < values
    return bool(np.count_nonzero(beside & short) > 0.25 * np.count_nonzero(beside))


def _distance_to(cells: Looks, chosen: Mask) -> NDArray[np.float32]:
    return distance_to(cells, cells[chosen.ravel()])


def _even_part(cells: Looks, patch: Mask, numbers: Mask) -> Mask:
    """The patch without the cells that stand out from it, as under a pointer or a dialog."""
    if np.count_nonzero(patch) < 3:
        return patch
    members = np.flatnonzero(patch)
    some = cells[members]
    groups = group_tiles(some)
    tiles = [Tile.measured(0, some[group]) for group in groups]
    steps = np.array([tile_distances(some, [tile], UNFAMILIAR.rim_slack)[:, 0] for tile in tiles])
    frontier = (around(numbers) > 0).ravel()[members]
    # Start where the numbers vouch for the patch, and follow gradual changes of lighting from there.
    counts = [np.count_nonzero(frontier[group]) for group in groups]
    kept = {index for index, count in enumerate(counts) if count >= 0.4 * max(counts)}
    for _ in groups:
        near = steps[sorted(kept)].min(axis=0) < FITS
        reached = {index for index, group in enumerate(groups) if near[group].mean() > 0.3}
        if reached <= kept:
            break
        kept |= reached
    even = mask_of(np.concatenate([groups[index] for index in kept]), (len(members),))
    # Rims vary with the way a zoomed grid falls on the pixels.
    same_face = face_misfit(some.face, some.face[even][:: len(some) // 200 + 1]).min(axis=1) < 1
    even |= same_face & (steps[sorted(kept)].min(axis=0) < distance_to(some, cells[numbers.ravel()]))
    return mask_of(members[even], patch.shape)
