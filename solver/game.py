"""The rules of the game, as a simulator."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from solver.board import Board, BoardError, Cell, Position, Start, State, cell_name
from solver.levels import Level, check_level

Layout = NDArray[np.bool_]
"""True where a mine lies."""


def block(cell: Position) -> tuple[slice, slice]:
    """A cell and its neighbours, as an index."""
    return slice(max(cell[0] - 1, 0), cell[0] + 2), slice(max(cell[1] - 1, 0), cell[1] + 2)


def count_around(mask: NDArray[np.bool_]) -> NDArray[np.int8]:
    """How many of each cell's neighbours the mask selects."""
    padded = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), np.int8)
    padded[1:-1, 1:-1] = mask
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - mask


def uncover(layout: Layout) -> NDArray[np.int8]:
    """What every cell would show."""
    cells = count_around(layout)
    cells[layout] = Cell.MINE.value
    return cells


def check_on_board(level: Level, cell: Position) -> None:
    if not (0 <= cell[0] < level.height and 0 <= cell[1] < level.width):
        raise BoardError(f"There is no {cell_name(cell)} on a board of {level.width}x{level.height}.")


def deal(level: Level, start: Start, first_click: Position, random: np.random.Generator) -> Layout:
    """A layout drawn evenly from those that keep the promise of `start`.

    Where the mines leave no room for an opening, the first click is only safe.
    """
    allowed = np.ones((level.height, level.width), bool)
    if start == Start.OPENING and allowed.size - allowed[block(first_click)].size >= level.mines:
        allowed[block(first_click)] = False
    elif start != Start.UNPROTECTED:
        allowed[first_click] = False
    layout = np.zeros(allowed.size, bool)
    layout[random.permutation(np.flatnonzero(allowed))[: level.mines]] = True
    return layout.reshape(allowed.shape)


class Game:
    """One game. Unless a `layout` is given, the mines are dealt at the first click."""

    def __init__(
        self, level: Level, start: Start = Start.SAFE, seed: int | None = None, layout: Layout | None = None
    ) -> None:
        check_level(level)
        if layout is not None:
            layout = np.array(layout, bool)
            if layout.shape != (level.height, level.width) or layout.sum() != level.mines:
                raise BoardError(f"The layout is not one of {level}.")
        self.level = level
        self.start = start
        self.layout = layout
        self.state = State.FRESH
        self._random = np.random.default_rng(seed)
        self._cells = np.full((level.height, level.width), Cell.COVERED, np.int8)
        self._shown: list[list[int]] = []
        self._safe_left = level.width * level.height - level.mines

    @property
    def board(self) -> Board:
        """What the player sees. The mines are shown once the game is lost."""
        return Board(self._cells.copy(), self.level.mines)

    def open(self, cell: Position) -> None:
        """Clicks a cell. On an open cell, or once the game is over, nothing happens."""
        check_on_board(self.level, cell)
        cell = (cell[0], cell[1])
        if self.state in (State.WON, State.LOST):
            return
        if self.layout is None:
            self.layout = deal(self.level, self.start, cell, self._random)
        if self.layout[cell]:
            self._cells[self.layout] = Cell.MINE
            self.state = State.LOST
            return
        self._shown = self._shown or uncover(self.layout).tolist()
        self._flood(cell)
        self.state = State.PLAYING if self._safe_left else State.WON

    def _flood(self, cell: Position) -> None:
        view, covered = Board(self._cells), Cell.COVERED.value
        waiting = [cell]
        while waiting:
            cell = waiting.pop()
            if self._cells[cell] == covered:
                self._cells[cell] = number = self._shown[cell[0]][cell[1]]
                self._safe_left -= 1
                if number == 0:
                    waiting.extend(view.neighbours(cell))
