"""The practice game with other games' ways of ending, and with the effects that spoil its picture."""

import functools

import cv2
import numpy as np

from bot.practice import art
from bot.practice.game import PracticeGame
from bot.practice.memory import paste
from solver.board import Cell, State, positions
from solver.game import MARKS

EFFECT_SECONDS, FRAME_SECONDS = 0.2, 1 / 60
EFFECTS = ("fade", "debris", "hover", "lit", "lit_dark", "cursor", "odd_flags", "no_counter")
ORANGE, YELLOW = (0, 140, 255), (60, 230, 250)
FLAT_LOOKS = {
    "blue": ((214, 141, 91), (232, 232, 232), (90, 70, 70)),
    "zeros": ((150, 150, 150), (225, 225, 225), (60, 60, 60)),
    "dark": ((110, 100, 96), (44, 40, 38), (16, 16, 16)),
}
"""The colours of a covered tile, an open one and the lines between."""
INKS = ((255, 110, 30), (40, 160, 40), (50, 50, 230), (200, 60, 160), (0, 130, 230), (160, 160, 0))


@functools.cache
def flat_tile(look, value, pitch):
    covered, opened, lines = FLAT_LOOKS[look]
    tile = np.full((96, 96, 3), covered if Cell.COVERED <= value <= Cell.QUESTION else opened, np.uint8)
    if (look != "zeros") <= value < Cell.UNKNOWN_NUMBER or value == Cell.QUESTION:
        symbol, ink = (
            ("?", (255, 255, 255)) if value == Cell.QUESTION else (str(value), INKS[(value - 1) % 6])
        )
        (width, height), _ = cv2.getTextSize(symbol, cv2.FONT_HERSHEY_SIMPLEX, 2.4, 8)
        cv2.putText(tile, symbol, (48 - width // 2, 48 + height // 2), cv2.FONT_HERSHEY_SIMPLEX, 2.4, ink, 8)
    elif value > Cell.COVERED:
        mark = art.tile(value, 96)[14:-14, 14:-14]
        np.copyto(tile[14:-14, 14:-14], mark, where=(mark != art.GREY).any(axis=2, keepdims=True))
    tile = cv2.resize(tile, (pitch, pitch), interpolation=cv2.INTER_AREA)
    tile[0] = tile[:, 0] = lines
    return tile


class Variant(PracticeGame):
    def __init__(self, level, now, faults, **options):
        self.faults = faults
        super().__init__(level, now, **options)

    def restart(self):
        super().restart()
        self.spent = None
        """The mine that has cost a life."""
        self.unshown = np.full(self.marks.shape, "no_openings" in self.faults)
        """The cells that stay covered until they are clicked themselves."""

    @property
    def result(self):
        """How the game really stands."""
        state = self.rules.state
        if state is State.WON and (self.unshown & ~self.rules.layout).any():
            return State.PLAYING
        if state is State.WON and "needs_flags" in self.faults:
            return state if (self.marks == Cell.FLAG)[self.rules.layout].all() else State.PLAYING
        return state

    @property
    def state(self):
        """How it shows itself to stand."""
        return State.PLAYING if self.result is State.WON and "quiet_win" in self.faults else self.result

    @property
    def over(self):
        return self.result in (State.WON, State.LOST)

    def mark(self, cell):
        if self.rules.state is State.WON and not self.over and self.rules.layout[cell]:
            self.marks[cell] = MARKS[(MARKS.index(self.marks[cell]) + 1) % len(MARKS)]  # it waits for flags
        else:
            super().mark(cell)

    @property
    def cells(self):
        cells = super().cells
        if self.hit and "shows_one_mine" in self.faults:
            cells[self.rules.layout] = Cell.COVERED
            cells[self.hit] = Cell.MINE
        cells[self.unshown & (cells < Cell.UNKNOWN_NUMBER)] = Cell.COVERED
        if self.spent:
            cells[self.spent] = Cell.MINE
        if self.state is State.WON and "shows_mines" in self.faults:
            cells[self.rules.layout] = Cell.MINE
        return cells


class Effects:
    def __init__(self, faults, chance, struck, look):
        self._faults, self._chance, self._struck, self._look = faults, chance, struck, look
        self._redrawn = None, None
        self._opening, self._was = [], None
        self.last_clicked = None

    def applied(self, painted, game, painter, now, pointer):
        """The window as it looks at this moment. `pointer` is in its pixels."""
        if self._look in FLAT_LOOKS:
            painted = self._in_flat_tiles(painted, painter)
        if self._faults.isdisjoint(EFFECTS):
            return painted
        grid, picture = painter.grid, painted.copy()
        if "no_counter" in self._faults:
            picture[: grid.box.y - 6, : painter.face.x] = 192
            picture[: grid.box.y - 6, painter.face.right :] = 192
            self._struck.add("no_counter")
        if "odd_flags" in self._faults:
            for cell in positions(game.cells == Cell.FLAG):
                picture[grid.cell_box(cell).grown(-1).slices] = ORANGE
                self._struck.add("odd_flags")
        self._open_slowly(picture, painted, game.rules.board.opened, grid, now)
        if cell := painter.cell_at(*pointer):
            part = picture[grid.cell_box(cell).slices]
            if "hover" in self._faults:
                part[:] = cv2.add(part, (14, 14, 14, 0))
            if "lit" in self._faults:
                part[:] = 0.4 * part + 0.6 * np.array(YELLOW)
            if "lit_dark" in self._faults and game.rules.board.opened[cell]:
                part[:] = art.tile(Cell.MINE, painter.pitch)
                self._struck.add("lit_dark")
            self._struck |= self._faults & {"hover", "lit"}
        if "cursor" in self._faults and self.last_clicked:
            part = picture[grid.cell_box(self.last_clicked).slices]
            part[:] = ORANGE
            self._struck.add("cursor")
        return picture

    def _in_flat_tiles(self, painted, painter):
        if self._redrawn[0] is not painted:
            picture, pitch = painted.copy(), painter.pitch
            tiles = np.array([flat_tile(self._look, value, pitch) for value in range(Cell.UNREADABLE)])
            board = picture[painter.grid.box.slices]
            board[:] = tiles[painter.cells].swapaxes(1, 2).reshape(board.shape)
            self._redrawn = painted, picture
        return self._redrawn[1]

    def _open_slowly(self, picture, painted, opened, grid, now):
        if self._was and self._was[1].shape == painted.shape:
            for cell in positions(opened & ~self._was[0]):
                box = grid.cell_box(cell)
                self._opening.append((now, box, self._was[1][box.slices], self._chance.uniform(-1, 1)))
        else:
            self._opening = []
        self._was = opened, painted
        self._opening = [each for each in self._opening if each[0] > now - EFFECT_SECONDS and opened.any()]
        for since, box, before, drift in self._opening:
            done = (now // FRAME_SECONDS - since // FRAME_SECONDS) * FRAME_SECONDS / EFFECT_SECONDS
            if "fade" in self._faults:
                picture[box.slices] = cv2.addWeighted(painted[box.slices], done, before, 1 - done, 0)
            if "debris" in self._faults and abs(drift) > 0.6:
                paste(picture, before, round(box.x + 60 * drift * done), round(box.y + 70 * done**2))
            self._struck |= self._faults & {"fade", "debris"}
