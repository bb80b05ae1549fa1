"""The one mask of cells that lie under something: a window, a banner, a tooltip, a held button."""

from __future__ import annotations

import cv2
import numpy as np

from vision.cells.groups import CellGroups
from vision.cells.masks import (
    COVERED,
    MINE,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Cells,
    Mask,
    around,
    without_edge_numbers,
)
from vision.grid import Box
from vision.rules import deduce
from vision.thresholds import BLEMISH, FEWEST_NUMBERS

MOST_GAPS = 8
"""In the ring of numbers round an opening. A wrong flag that was taken off again leaves up to four."""


def hidden_cells(cells: Cells, covered_over: Mask, groups: CellGroups) -> Mask:
    """`covered_over` are the cells that fit no meaning by their own look. The rest follows from them."""
    hidden = _filled_out(covered_over, groups)
    # A letter can pass for a mark, a mine or a 0, but real ones do not lie only amid what is hidden.
    symbols = (cells > COVERED) & (cells < UNREADABLE)
    if hidden.any():
        hidden |= symbols & (2 * around(hidden) > around(np.ones_like(hidden)))
        hidden |= (cells == 0) & ~groups.plain[groups.index] & (around(hidden) > 1)
    in_sight = np.where(hidden, UNREADABLE, cells).astype(np.int8)
    return hidden | _false_openings(in_sight, groups.plain[groups.index])


def blemished(cells: Cells, groups: CellGroups) -> Mask:
    """Bare cells that are uneven where their fellows are not: something lies over part of them."""
    colours = groups.features.sketch.reshape(len(groups), -1, 3)
    uneven = np.ptp(colours, axis=1).max(axis=1)[groups.index]
    found = np.zeros(cells.shape, bool)
    for meaning in (0, COVERED):
        fellows = (cells == meaning) & groups.plain[groups.index]
        if len(usual := np.sort(uneven[fellows])) > 5:
            found |= fellows & (uneven > BLEMISH + 2 * usual[len(usual) * 4 // 5])
    return found


def blanked_out(cells: Cells, groups: CellGroups) -> Mask:
    """Covered cells with nothing between them are a flat window, unless the game draws all of them so.

    Then numbers border them wherever the board is open. A window would cut through blanks too.
    """
    covered, flat = cells == COVERED, groups.seamless & (cells >= COVERED)
    beside = around(covered, diagonals=False) > 0
    ringed = (
        np.count_nonzero(beside & (cells < UNKNOWN_NUMBER)) > FEWEST_NUMBERS
        and not (beside & (cells == 0)).any()
    )
    inner = around(covered) == 8
    return flat & ~covered if ringed and flat[inner].all() and (cells == 0).any() else flat


def _filled_out(unread: Mask, groups: CellGroups) -> Mask:
    """A block of such cells is a window. It hides all within it, and part of each cell along its edge."""
    hidden = unread.copy()
    if np.count_nonzero(unread) >= 4:
        _, blocks, sizes, _ = cv2.connectedComponentsWithStats(unread.view(np.uint8), connectivity=4)
        for number, (x, y, width, height, count) in enumerate(sizes[1:].tolist(), 1):
            block = blocks == number
            # Like tiles with lines between them are the game's own, such as flags in a new look.
            kinds = groups.index[block]
            tiles = np.ptp(kinds) == 0 and groups.plain[kinds[0]] and not groups.seamless[block].any()
            if min(width, height) > 1 and count >= max(4, 0.6 * width * height) and not tiles:
                hidden[Box(x, y, width, height).grown(1).slices] = True
    return hidden


def _false_openings(cells: Cells, plain: Mask) -> Mask:
    """A real opening is bordered by numbers. Blanks that border covered cells are pressed, or a window."""
    zeros = cells == 0
    # A game writes all its zeros or none, so a few among many blanks are noise on a tile.
    blanks = zeros & (plain | (2 * np.count_nonzero(zeros & plain) > np.count_nonzero(zeros)))
    count, patches = cv2.connectedComponents(blanks.view(np.uint8), connectivity=4)
    others, numbers = (
        np.bincount(patches.ravel(), around(kind, diagonals=False).ravel(), count)
        for kind in ((cells == COVERED) | (cells == UNREADABLE), (cells <= UNKNOWN_NUMBER) & ~blanks)
    )
    return blanks & ((others > np.minimum(2 * numbers, MOST_GAPS)) | (numbers == 0))[patches]


def in_conflict(cells: Cells, open_sides: frozenset[str]) -> tuple[Mask, Mask]:
    """The blanks and mines beside numbers that cannot hold, and the numbers that cannot even without them."""
    cells = without_edge_numbers(cells, open_sides)
    broken = deduce(cells)[2]
    if not broken.any():
        return broken, broken
    suspects = (around(broken) > 0) & ((cells == 0) | (cells == MINE))
    return suspects, deduce(np.where(suspects, UNREADABLE, cells).astype(np.int8))[2]
