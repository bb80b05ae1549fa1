"""Lays out the practice game's window as one picture, and says what lies under a point."""

from __future__ import annotations

import numpy as np

from bot.practice import art
from bot.practice.game import PracticeGame
from solver.board import Cell, Position, positions
from solver.levels import Level
from vision.grid import Box, Grid, Picture

PANEL_COLUMNS = 8  # the counters and the face need this much room


class Painter:
    def __init__(self, level: Level, pitch: int) -> None:
        self.pitch = pitch
        border, top = self._units(12), self._units(55)
        self.width = max(level.width, PANEL_COLUMNS) * pitch + 2 * border
        self.height = top + level.height * pitch + border
        field = Box((self.width - level.width * pitch) // 2, top, level.width * pitch, level.height * pitch)
        self.grid = Grid.even(field, level.height, level.width)
        side = self._units(24)
        self.face = Box((self.width - side) // 2, self._units(15), side, side)

        self._picture = np.full((self.height, self.width, 3), art.GREY, np.uint8)
        panel = Box(border, self._units(11), self.width - 2 * border, self._units(33))
        art.bevel(self._picture, self._units(3), art.WHITE, art.SHADOW)
        for box, rim in ((panel, self._units(2)), (field, self._units(3))):
            art.bevel(self._picture[box.grown(rim).slices], rim, art.SHADOW, art.WHITE)
        self.cells = np.full((level.height, level.width), -1, np.int8)
        self._panel: object = None

    def cell_at(self, x: int, y: int) -> Position | None:
        box = self.grid.box
        return ((y - box.y) // self.pitch, (x - box.x) // self.pitch) if box.holds(x, y) else None

    def paint(self, game: PracticeGame, pressed: Position | None = None) -> Picture:
        """Returns the same array for as long as nothing on show has changed."""
        cells = game.cells
        if pressed is not None and cells[pressed] == Cell.COVERED and not game.over:
            cells[pressed] = 0
        panel = game.mines_left, game.seconds, game.state
        changed = positions(cells != self.cells)
        if changed or panel != self._panel:
            self._picture = self._picture.copy()
            for cell in changed:
                tile = art.tile(int(cells[cell]), self.pitch, cell == game.hit)
                self._picture[self.grid.cell_box(cell).slices] = tile
            inset, timer = self._units(17), art.counter(game.seconds, self.pitch)
            self._paste(art.counter(game.mines_left, self.pitch), inset, self._units(16))
            self._paste(timer, self.width - inset - timer.shape[1], self._units(16))
            self._paste(art.face(game.state, self.pitch), self.face.x, self.face.y)
            self.cells, self._panel = cells, panel
        return self._picture

    def _paste(self, part: Picture, x: int, y: int) -> None:
        self._picture[y : y + part.shape[0], x : x + part.shape[1]] = part

    def _units(self, count: int) -> int:
        return round(count * self.pitch / 16)
