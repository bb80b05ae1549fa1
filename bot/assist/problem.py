"""A screenshot or a text board that someone wants advice on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.practice.art import tile
from bot.watch.advisor import with_usual_total
from solver.advice import Advice, advise
from solver.board import Board, Cell, Start
from solver.reasons import simplest_move
from vision.grid import Grid, Picture
from vision.reader import Reading, read_board
from vision.skins import Skin


@dataclass(frozen=True)
class Problem:
    """A board, and the screenshot that it was read from, if any."""

    board: Board
    picture: Picture | None = None
    reading: Reading | None = None

    @classmethod
    def read(cls, picture: Picture, skins: Sequence[Skin], mines: int | None = None) -> Problem:
        reading = read_board(picture, skins, mines)
        board = with_usual_total(reading.board, reading.skin.habits) if reading.skin else reading.board
        return cls(board, picture, reading)

    @property
    def ending(self) -> str | None:
        return self.reading.state if self.reading and self.reading.state in ("won", "lost", "over") else None

    def advice(self, strategy: str = "best") -> Advice:
        if self.ending in ("lost", "over"):
            return Advice(self.board, (), (), (), np.full(self.board.cells.shape, np.nan), False, None)
        skin = self.reading and self.reading.skin
        advice = advise(self.board, strategy, skin.habits.first_click if skin else Start.SAFE)
        # With no total, a won game can have flags that nothing proves. They are not to be guessed at.
        return replace(advice, move=None) if self.ending else simplest_move(advice)

    def canvas(self) -> tuple[Picture, Grid]:
        """The screenshot, or else the text board drawn in the practice game's look."""
        if self.picture is not None and self.reading:
            return self.picture, self.reading.grid
        board = self.board
        pitch = 32 if max(board.cells.shape) <= 100 else 16
        tiles = np.array([tile(value, pitch) for value in range(max(Cell) + 1)])
        tiles[Cell.UNREADABLE] //= 2
        picture = tiles[board.cells].swapaxes(1, 2).reshape(board.height * pitch, board.width * pitch, 3)
        return picture, Grid.even((0, 0, picture.shape[1], picture.shape[0]), board.height, board.width)
