"""Finds a board again that has only scrolled, by matching the picture of one of its own cells."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from bot.watch.board_map import LINES
from bot.watch.masks import UNREADABLE
from vision import BoardReader, Grid, Reading, Skin
from vision.grid import Box, Picture

SAME_CELL = 0.9
FEWEST_LINES = 4
UNREAD_LINE = 0.3


def read_scrolled(
    picture: Picture, view: Box, cell: Picture, size: Sequence[float], skins: Sequence[Skin]
) -> Reading | None:
    """The whole cells within `view`, in step with a match for `cell`. `size` is its exact width and height.

    It cannot tell where the board ends, so every side is open.
    """
    _, likeness, _, corner = cv2.minMaxLoc(
        cv2.matchTemplate(picture[view.slices], cell, cv2.TM_CCOEFF_NORMED)
    )
    columns, rows = (
        (start + np.arange(offset % pitch, length + 0.5, pitch)).tolist()
        for start, offset, length, pitch in zip(view[:2], corner, view[2:], size, strict=True)
    )
    if likeness <= SAME_CELL or min(len(columns), len(rows)) <= FEWEST_LINES:
        return None
    return BoardReader(Grid(tuple(columns), tuple(rows)), skins, frozenset(LINES)).read(picture)


def without_unread_lines(picture: Picture, reading: Reading) -> Reading:
    """Drops the outer lines that lie beyond the board's edge or are cut off, and leaves those sides open."""
    while min(reading.grid.shape) > FEWEST_LINES:
        unread = [(reading.board.cells[line] == UNREADABLE).mean() for line in LINES.values()]
        if max(unread) < UNREAD_LINE:
            break
        side, columns, rows = int(np.argmax(unread)), [*reading.grid.col_edges], [*reading.grid.row_edges]
        (rows, rows, columns, columns)[side].pop(-(side % 2))
        # Such a line passes for something in front, and spoils the blanks that touch it.
        grid, skins = Grid(tuple(columns), tuple(rows)), [reading.skin] if reading.skin else []
        reading = BoardReader(grid, skins, reading.open_sides | {[*LINES][side]}).read(picture)
    return reading
