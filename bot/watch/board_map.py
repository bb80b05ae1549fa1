"""One map of a board that is larger than the view, on which each view is placed."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from bot.watch.masks import COVERED, UNKNOWN_NUMBER, Cells, Mask, numbers
from bot.watch.proofs import Proofs
from solver.board import Board, Position, positions
from solver.moves import Advice
from solver.rules import obeys_rules
from vision import Grid
from vision.grid import Box

LINES = {"top": np.s_[:1, :], "bottom": np.s_[-1:, :], "left": np.s_[:, :1], "right": np.s_[:, -1:]}
BEYOND = {"top": (-1, 0), "bottom": (1, 0), "left": (0, -1), "right": (0, 1)}
TURNS_TO_TOP = {"top": 0, "right": 1, "bottom": 2, "left": 3}
LEAST_OVERLAP = 3
"""So many numbers must agree before a view counts as placed."""


class BoardMap:
    """A cell that was never seen is covered. For a board that is wholly in view, the map is that view."""

    def __init__(self, grid: Grid, open_sides: frozenset[str]) -> None:
        """`grid` is in screen pixels."""
        shape = grid.shape
        self.cells: Cells = np.full(shape, COVERED, np.int8)
        self.open_sides = open_sides
        """The sides of the map on which the board's edge has not been seen."""
        self.view_box = grid.box
        """All of the screen in which cells have been seen."""
        self._likely_edges: set[str] = set()
        """Open sides that look like the edge. Just where the view ends, a cut between two cells does too."""
        self.origin, self._shape = (0, 0), shape
        """The cell of the map at the top left of the view."""
        self.is_larger_than_view = bool(open_sides)

    @property
    def _view(self) -> tuple[slice, slice]:
        (row, column), (rows, columns) = self.origin, self._shape
        return np.s_[row : row + rows, column : column + columns]

    @property
    def in_view(self) -> Cells:
        return self.cells[self._view].copy()

    def note(self, in_view: Cells) -> None:
        self.cells[self._view] = in_view

    def whole(self, in_view: Cells) -> Cells:
        """The board for the solver. A number on an open side may count unseen mines, so it proves nothing."""
        cells = self.cells.copy()
        cells[self._view] = in_view
        for side in self.open_sides:
            line = cells[LINES[side]]
            line[numbers(line)] = UNKNOWN_NUMBER
        return cells

    def move_to(self, grid: Grid, cells: Cells, open_sides: frozenset[str]) -> bool:
        """Places a new view by its edges and its overlap. False if it fits nowhere, or in several places."""
        rows, columns = cells.shape
        room = {side: (rows if side in ("top", "bottom") else columns) - 1 for side in self.open_sides}
        top, bottom, left, right = (room.get(side, 0) for side in LINES)
        padded = np.pad(self.cells, ((top, bottom), (left, right)), constant_values=COVERED)
        if rows > padded.shape[0] or columns > padded.shape[1]:
            return False
        agree, disagree = _overlaps(padded, cells)
        fits = disagree <= agree // 20
        best = positions(fits & (agree >= LEAST_OVERLAP) & (2 * agree > agree[fits].max(initial=0)))
        # A side that shows the edge lies on the map's edge, or beyond an open side of the map.
        for side, spare in zip(LINES, (top, bottom, left, right), strict=True):
            if side not in open_sides:
                np.rot90(fits, TURNS_TO_TOP[side])[spare + 1 :] = False
        if len(best := best if len(best) == 1 else positions(fits)) != 1:
            return False
        (row, column), (height, width) = best[0], self.cells.shape
        first = min(row, top), min(column, left)
        last = max(row + rows, top + height), max(column + columns, left + width)
        self.cells = padded[first[0] : last[0], first[1] : last[1]]
        self.origin, self._shape = (row - first[0], column - first[1]), (rows, columns)
        self.view_box, self._likely_edges = self.view_box.joined(grid.box), set()
        for side in filter(self._reaches, self.open_sides):
            spare_cells = abs(_side_places(grid.box)[side] - _side_places(self.view_box)[side]) / grid.pitch
            self._likely_edges |= {side} if side not in open_sides or spare_cells >= 1 else set()
            if side not in open_sides and spare_cells > 2:
                self.close(side)
        self.is_larger_than_view |= self.cells.shape != cells.shape
        return True

    @property
    def sides_open_in_view(self) -> frozenset[str]:
        return frozenset(side for side in LINES if side in self.open_sides or not self._reaches(side))

    def close(self, side: str) -> bool:
        """Takes a side for the board's edge, if it looks like one and the numbers along it agree."""
        was_open, self.open_sides = self.open_sides, self.open_sides - {side}
        if side not in self._likely_edges or not obeys_rules(Board(self.whole(self.in_view))):
            self.open_sides = was_open
        return side not in self.open_sides

    def in_view_of(self, advice: Advice, in_view: Cells) -> Proofs:
        """The part of the advice that lies in view. It has no move if the next one lies elsewhere."""
        if not self.is_larger_than_view:
            return Proofs(advice)
        safe, mines, wrong = (
            tuple(filter(None, map(self._cell_in_view, cells)))
            for cells in (advice.safe, advice.certain_mines, advice.wrong_flags)
        )
        cell = safe[0] if safe else advice.move and self._cell_in_view(advice.move.cell)
        move = replace(advice.move, cell=cell) if advice.move and cell else None
        risks = advice.probabilities[self._view]
        left = Proofs(advice).left
        is_all = not self.open_sides and left.sum() == left[self._view].sum()
        return Proofs(
            Advice(Board(in_view), safe, mines, wrong, risks, advice.exact, move), self._work(advice), is_all
        )

    def _work(self, advice: Advice) -> Position | None:
        """The nearest cell out of view that needs a look or a click, counted from the corner of the view."""
        work = list(advice.safe)
        for side in self.open_sides:
            on_side = np.zeros(self.cells.shape, bool)
            on_side[LINES[side]] = advice.board.opened[LINES[side]] | (advice.move is None)
            work += [(row + BEYOND[side][0], column + BEYOND[side][1]) for row, column in positions(on_side)]
        work = work or ([advice.move.cell] if advice.move else [])
        (top, left), (rows, columns) = self.origin, self._shape
        work = [(row - top, column - left) for row, column in work if not self._cell_in_view((row, column))]
        return min(
            work, key=lambda at: max(abs(at[0] / rows - 0.5), abs(at[1] / columns - 0.5)), default=None
        )

    def _reaches(self, side: str) -> bool:
        """Whether the view takes in the map's outermost cells on this side."""
        in_view = np.zeros(self.cells.shape, bool)
        in_view[self._view] = True
        return bool(in_view[LINES[side]].any())

    def _cell_in_view(self, cell: Position) -> Position | None:
        row, column = cell[0] - self.origin[0], cell[1] - self.origin[1]
        return (row, column) if 0 <= row < self._shape[0] and 0 <= column < self._shape[1] else None


def _side_places(box: Box) -> dict[str, int]:
    return {"top": box.y, "bottom": box.bottom, "left": box.x, "right": box.right}


def _overlaps(known: Cells, view: Cells) -> tuple[np.ndarray, np.ndarray]:
    """For each place of the view, how many numbers agree with the map, and how many cells disagree."""

    def both(on_map: Mask, in_view: Mask) -> np.ndarray:
        return np.rint(cv2.matchTemplate(on_map.view(np.uint8), in_view.view(np.uint8), cv2.TM_CCORR))

    blanks, *others = (both(known == number, view == number) for number in range(UNKNOWN_NUMBER))
    agree = np.sum(others, axis=0)
    return agree, both(known < UNKNOWN_NUMBER, (view < UNKNOWN_NUMBER) | (view == COVERED)) - agree - blanks
