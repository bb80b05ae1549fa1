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
FALSE_LINES = 3
"""A view may take so many lines of the frame round a board for cells."""
LEAST_OVERLAP = 3
"""So many numbers must agree before a view counts as placed."""


class BoardMap:
    """A cell that was never seen is covered. For a board that is wholly in view, the map is that view."""

    def __init__(self, grid: Grid, open_sides: frozenset[str], likely_edges: frozenset[str]) -> None:
        """`grid` is in screen pixels."""
        shape = grid.shape
        self.cells: Cells = np.full(shape, COVERED, np.int8)
        self.open_sides = open_sides | likely_edges
        """The sides of the map on which the board's edge has not been seen."""
        self.view_box = grid.box
        """All of the screen in which cells have been seen."""
        self._likely_edges = set(likely_edges)
        """Open sides that look like the edge. Just where the view ends, a cut between two cells does too."""
        self.origin, self._shape = (0, 0), shape
        """The cell of the map at the top left of the view."""
        self.is_larger_than_view = bool(self.open_sides)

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

    def move_to(self, grid: Grid, cells: Cells, open_sides: frozenset[str]) -> Grid | None:
        """Places a new view by its overlap, or else by its edges. None unless it fits in just one place.

        Returns the grid, less any lines that lie beyond the board's edge and were taken for cells.
        """
        (rows, columns), (height, width) = cells.shape, self.cells.shape
        room = {side: cells.shape[side in ("left", "right")] - 1 for side in self.open_sides}
        top, bottom, left, right = (room.get(side, FALSE_LINES) for side in LINES)
        padded = np.pad(self.cells, ((top, bottom), (left, right)), constant_values=COVERED)
        if rows > padded.shape[0] or columns > padded.shape[1]:
            return None
        agree, disagree = _overlaps(padded, cells)
        fits = disagree <= agree // 20
        best = positions(fits & (agree >= LEAST_OVERLAP) & (2 * agree > agree[fits].max(initial=0)))
        if len(best) != 1:
            # A side that shows the edge lies on the map's edge, or beyond an open side of the map.
            for side, spare in zip(LINES, (top, bottom, left, right), strict=True):
                places = np.rot90(fits, TURNS_TO_TOP[side])
                places[: spare * (side not in self.open_sides)] = False
                places[spare + 1 :] &= side in open_sides
            if len(best := positions(fits)) != 1:
                return None
        ((row, column),) = best
        y, end_y = _span(row, rows, top, height, "top" in room, "bottom" in room)
        x, end_x = _span(column, columns, left, width, "left" in room, "right" in room)
        grid = Grid(
            grid.col_edges[x - column : end_x - column + 1], grid.row_edges[y - row : end_y - row + 1]
        )
        self.cells = padded[min(y, top) : max(end_y, top + height), min(x, left) : max(end_x, left + width)]
        self.origin, self._shape = (max(y - top, 0), max(x - left, 0)), grid.shape
        self.view_box, self._likely_edges = self.view_box.joined(grid.box), set()
        for side in filter(self._reaches, self.open_sides):
            spare_cells = abs(_side_places(grid.box)[side] - _side_places(self.view_box)[side]) / grid.pitch
            self._likely_edges |= {side} if side not in open_sides or spare_cells >= 1 else set()
            if side not in open_sides and spare_cells > 2:
                self.close(side)
        self.is_larger_than_view |= self.cells.shape != grid.shape
        return grid

    @property
    def sides_open_in_view(self) -> frozenset[str]:
        return frozenset(side for side in LINES if side in self.open_sides or not self._reaches(side))

    def close(self, side: str, whole_axis: bool = False) -> None:
        """Takes a side for the board's edge, if it looks like one and the numbers along it agree.

        `whole_axis` says that the page scrolls, but not this way, so that all of this way is in view.
        """
        was_open, self.open_sides = self.open_sides, self.open_sides - {side}
        if not ((whole_axis or side in self._likely_edges) and obeys_rules(Board(self.whole(self.in_view)))):
            self.open_sides = was_open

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


def _span(
    start: int, length: int, known: int, size: int, open_before: bool, open_after: bool
) -> tuple[int, int]:
    """Where a view begins and ends on one axis, within the known edges of a map that starts at `known`."""
    end = start + length
    return start if open_before else max(start, known), end if open_after else min(end, known + size)


def _side_places(box: Box) -> dict[str, int]:
    return {"top": box.y, "bottom": box.bottom, "left": box.x, "right": box.right}


def _overlaps(known: Cells, view: Cells) -> tuple[np.ndarray, np.ndarray]:
    """For each place of the view, how many numbers agree with the map, and how many cells disagree."""

    def both(on_map: Mask, in_view: Mask) -> np.ndarray:
        return np.rint(cv2.matchTemplate(on_map.view(np.uint8), in_view.view(np.uint8), cv2.TM_CCORR))

    blanks, *others = (both(known == number, view == number) for number in range(UNKNOWN_NUMBER))
    agree = np.sum(others, axis=0)
    return agree, both(known < UNKNOWN_NUMBER, (view < UNKNOWN_NUMBER) | (view == COVERED)) - agree - blanks
