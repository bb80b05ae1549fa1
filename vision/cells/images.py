"""Keeps every different image that the cells of one grid have shown, so that each is measured once."""

from __future__ import annotations

from itertools import pairwise

import cv2
import numpy as np

from solver.board import Position, positions
from vision.cells.cut import Images, cut_cells
from vision.cells.groups import Indices
from vision.grid import Box, Grid, Picture


class CellImages:
    def __init__(self, grid: Grid, shape: tuple[int, ...]) -> None:
        """All frames must have this `shape`."""
        self._grid, self.shape = grid, shape
        bounds = Box(0, 0, shape[1], shape[0])
        self._xs = np.clip(np.round(grid.col_edges).astype(int), 0, bounds.width).tolist()
        self._ys = np.clip(np.round(grid.row_edges).astype(int), 0, bounds.height).tolist()
        self._board: Picture | None = None
        self._numbers: dict[bytes, int] = {}
        self.index: Indices = np.zeros(grid.shape, np.intp)
        """The number of the image that each cell showed in the last frame."""

    def __len__(self) -> int:
        return len(self._numbers)

    def take(self, frame: Picture) -> Images:
        """Updates `index`, and returns the images that are new, in the order of their numbers."""
        xs, ys, new = self._xs, self._ys, []
        for row, column in self._changed(frame):
            count = len(self._numbers)
            pixels = frame[ys[row] : ys[row + 1], xs[column] : xs[column + 1]].tobytes()
            self.index[row, column] = self._numbers.setdefault(pixels, count)
            if len(self._numbers) > count:
                new.append((row, column))
        return cut_cells(frame, self._grid, new)

    def _changed(self, frame: Picture) -> list[Position]:
        left, top = self._xs[0], self._ys[0]
        before, self._board = self._board, frame[top : self._ys[-1], left : self._xs[-1]].copy()
        if before is None:
            return positions(np.ones(self._grid.shape, bool))
        difference = cv2.absdiff(self._board, before).reshape(len(before), -1)
        bands = [
            difference[start - top : end - top].max(axis=0, initial=0) for start, end in pairwise(self._ys)
        ]
        starts = np.minimum(3 * (np.array(self._xs[:-1]) - left), difference.shape[1] - 1)
        return positions(np.maximum.reduceat(np.array(bands), starts, axis=1) > 0)
