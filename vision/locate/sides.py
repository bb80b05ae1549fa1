"""Which sides of a grid are open. Part of a board taken for the whole makes mines look safe, so the
model's word is checked against the pixels just beyond each side.
"""

from __future__ import annotations

from collections.abc import Mapping

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.grid import Box, Grid, Picture
from vision.levels import is_usual

SIDES = ("top", "right", "bottom", "left")
"""In the order in which `np.rot90` brings them to the top."""
CELL, MARGIN = 16, 8
"""The size at which cells are compared, and how much is seen beyond them."""
STRIP = slice(2, 5)
"""The rows of a cell that show even where most of it is cut off, and that lie beyond a frame's thin line."""
SURE = 0.9
FAINTEST_DIVIDER, SAME_MARGIN = 5, 4
"""Grey levels."""

Pixels = NDArray[np.float32]


def open_sides(picture: Picture, grid: Grid, chances: Mapping[str, float]) -> frozenset[str]:
    """`chances` are the model's. A square board or one of a usual size is seldom what a cut leaves."""
    usual = is_usual(grid.shape)
    board = _with_margins(picture, grid)
    turned = [np.rot90(board, turns) for turns in range(4)]
    return frozenset(
        side
        for at, side in enumerate(SIDES)
        if _cells_go_on(turned[at])
        or (not usual and (chances[side] > SURE or _lacks_margin(turned[at:] + turned[:at])))
    )


def _with_margins(picture: Picture, grid: Grid) -> Pixels:
    """The board with cells of one size. What lies beyond the picture's edge is not a number."""
    near = grid.box.grown(round(max(grid.cell_size))).within(Box.of(picture))
    x, y = (
        np.interp(
            (np.arange(-MARGIN, CELL * (len(edges) - 1) + MARGIN) + 0.5) / CELL,
            np.arange(-1, len(edges) + 1),
            np.pad(edges, 1, "reflect", reflect_type="odd") - near[axis] - 0.5,
        )
        for axis, edges in enumerate((grid.col_edges, grid.row_edges))
    )
    part = cv2.blur(picture[near.slices], [max(round(side / CELL), 1) | 1 for side in grid.cell_size])
    across, down = np.meshgrid(x.astype(np.float32), y.astype(np.float32))
    board = cv2.remap(part, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(
        np.float32
    )
    board[(y < 0) | (y > near.height - 1)] = board[:, (x < 0) | (x > near.width - 1)] = np.nan
    return board


def _cells_go_on(board: Pixels) -> bool:
    """Whether what lies above the top matches cells below it, for a quarter of the columns.

    Each piece straddles a divider, which neither a frame nor a ruler's numbers imitate.
    """
    rows = [
        top - row - 1
        for top in range(MARGIN, min(len(board), 8 * CELL), CELL)
        for row in range(STRIP.start, STRIP.stop)
    ]
    strips = board[rows, MARGIN + CELL // 2 : -MARGIN - CELL // 2].reshape(
        -1, STRIP.stop - STRIP.start, (board.shape[1] - 2 * MARGIN) // CELL - 1, CELL, 3
    )
    pieces = strips.mean(axis=1)[:, :, 3:-3]
    beyond, inside = pieces[0], pieces[1:].reshape(-1, *pieces.shape[2:])
    relief = np.ptp(beyond[:, 2:-2], axis=1).max(axis=1)  # At the divider, and clear of any glyph.
    misfit = np.abs(beyond[:, None] - inside).mean(axis=(2, 3)).min(axis=1)
    return bool(np.mean((relief > FAINTEST_DIVIDER) & (misfit < 0.1 * relief)) > 0.25)


def _lacks_margin(turned: list[Pixels]) -> bool:
    """Whether the first side was cut between two cells. Either it meets the picture's edge, while other sides
    share a margin, or it meets a flat colour that runs on past its corners and that no other side has.
    """
    strips = [board[MARGIN - STRIP.start - 1] for board in turned]
    own, *others = (np.median(strip[CELL:-CELL], axis=0) for strip in strips)
    lacking = [np.isnan(board[:MARGIN, CELL, 0]).sum() for board in turned[::2]]
    if min(lacking) and np.ptp(lacking) <= 1:  # The game is as wide or as tall as its picture.
        return False
    if np.isnan(own).any() or np.isnan(others).any():
        return bool(np.abs(np.array(others[::2]) - others[1]).max(axis=1).min() < 3 * SAME_MARGIN)
    corners = strips[0][[MARGIN - STRIP.start - 1, STRIP.start - MARGIN]]
    deeper, opposite = (np.median(board[1, CELL:-CELL], axis=0) for board in turned[::2])
    unlike = np.nanmin(np.abs(np.array([*others, opposite]) - own).max(axis=1))
    return bool(unlike > SAME_MARGIN > np.abs(np.vstack([corners, deeper]) - own).max())
