"""The rules of the game, as a simulator."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from solver.board import Board, BoardError, Cell, Position, Start, State, block, cell_name, count_around
from solver.levels import Level, check_level

Layout = NDArray[np.bool_]
"""True where a mine lies."""

MARKS = (Cell.COVERED, Cell.FLAG, Cell.QUESTION)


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
    """One game. Unless a `layout` is given, the mines are dealt at the first click.

    `clicks` counts every open, mark and chord until the game is over, those that did nothing included.
    `marks` holds `Cell.FLAG` or `Cell.QUESTION` where one was put, and `hit` is the mine that lost the game.
    """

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
        self.clicks = 0
        self.marks = np.full((level.height, level.width), Cell.COVERED, np.int8)
        self.hit: Position | None = None
        self._random = np.random.default_rng(seed)
        self._cells = np.full((level.height, level.width), Cell.COVERED, np.int8)
        self._shown: list[list[int]] = []
        self._safe_left = level.width * level.height - level.mines

    @property
    def board(self) -> Board:
        """What the player sees. The mines are shown once the game is lost."""
        return Board(np.where(self._cells == Cell.COVERED.value, self.marks, self._cells), self.level.mines)

    def open(self, cell: Position) -> None:
        """Clicks a cell. On an open or a flagged cell, or once the game is over, nothing happens."""
        if self._count_click(cell) and self.marks[cell[0], cell[1]] != Cell.FLAG.value:
            self._open((cell[0], cell[1]))

    def flag(self, cell: Position) -> None:
        """Flags a covered cell, or takes its flag off."""
        check_on_board(self.level, cell)
        self.mark(cell, Cell.COVERED if self.marks[cell[0], cell[1]] == Cell.FLAG.value else Cell.FLAG)

    def mark(self, cell: Position, mark: Cell) -> None:
        """Makes a covered cell show one of `MARKS`."""
        if mark not in MARKS:
            raise BoardError("A cell can only be marked as covered, with a flag or with a question mark.")
        if self._count_click(cell) and self._cells[cell[0], cell[1]] == Cell.COVERED.value:
            self.marks[cell[0], cell[1]] = mark

    def chord(self, cell: Position) -> None:
        """Opens the `chord_targets` in one click. With a wrong flag, one of them is a mine."""
        if self._count_click(cell):
            for target in self.chord_targets(cell):
                if self.state is State.PLAYING:
                    self._open(target)

    def chord_targets(self, cell: Position) -> list[Position]:
        """The unflagged covered neighbours of a number that has as many flags around it. Else none."""
        check_on_board(self.level, cell)
        around = Board(self._cells).neighbours(cell)
        covered = [near for near in around if self._cells[near] == Cell.COVERED.value]
        targets = [near for near in covered if self.marks[near] != Cell.FLAG.value]
        return targets if len(covered) - len(targets) == self._cells[cell[0], cell[1]] else []

    def _count_click(self, cell: Position) -> bool:
        """Whether the game still takes clicks."""
        check_on_board(self.level, cell)
        playing = self.state in (State.FRESH, State.PLAYING)
        self.clicks += playing
        return playing

    def _open(self, cell: Position) -> None:
        if self.layout is None:
            self.layout = deal(self.level, self.start, cell, self._random)
        if self.layout[cell]:
            self._cells[self.layout] = Cell.MINE
            self.state, self.hit = State.LOST, cell
            return
        self._shown = self._shown or uncover(self.layout).tolist()
        self._flood(cell)
        self.state = State.PLAYING if self._safe_left else State.WON

    def _flood(self, cell: Position) -> None:
        """An opening goes through marks, and takes them off."""
        view, covered = Board(self._cells), Cell.COVERED.value
        waiting = [cell]
        while waiting:
            cell = waiting.pop()
            if self._cells[cell] == covered:
                self._cells[cell] = number = self._shown[cell[0]][cell[1]]
                self.marks[cell] = covered
                self._safe_left -= 1
                if number == 0:
                    waiting.extend(view.neighbours(cell))
