"""A desktop in memory that shows the practice game: its own screen, window, pointer and clock."""

from __future__ import annotations

import numpy as np

from bot.ports import Desktop, Gesture, Point, Window
from bot.practice.game import PracticeGame
from bot.practice.painter import Painter
from solver.levels import Level
from vision.grid import Box, Picture

WALLPAPER = (120, 96, 48)
MARGIN = 24
ACTION_SECONDS = 0.002


class MemoryDesktop:
    """Time passes only as the bot acts and sleeps, so a game runs the same way each time."""

    scale = 1.0

    def __init__(
        self,
        level: Level,
        pitch: int = 24,
        no_guess: bool = False,
        reveal_delay: float = 0.0,
        seed: int | None = None,
    ) -> None:
        self.time = 0.0
        self.game = PracticeGame(level, self.perf_counter, no_guess, reveal_delay, seed)
        self.painter = Painter(level, pitch)
        self.origin = (MARGIN, MARGIN)
        self.displays = [Box(0, 0, self.painter.width + 2 * MARGIN, self.painter.height + 2 * MARGIN)]
        self.place = (MARGIN // 2, MARGIN // 2)

    @property
    def desktop(self) -> Desktop:
        return Desktop(self, self, self)

    def perf_counter(self) -> float:
        return self.time

    def sleep(self, seconds: float, /) -> None:
        self.time += seconds
        self.game.tick()

    def monitors(self) -> list[Box]:
        return self.displays

    def grab(self, box: Box) -> Picture:
        self.sleep(ACTION_SECONDS)
        picture = np.empty((box.height, box.width, 3), np.uint8)
        picture[:] = np.tile(np.array(WALLPAPER, np.uint8), (box.width, 1))
        paste(picture, self.picture(), self.origin[0] - box.x, self.origin[1] - box.y)
        return picture

    def picture(self) -> Picture:
        return self.painter.paint(self.game)

    @property
    def window(self) -> Window:
        return Window(1, Box(*self.origin, self.painter.width, self.painter.height))

    def window_at(self, point: Point) -> Window | None:
        return self.window if self.window.box.holds(*point) else None

    def focused(self) -> Window | None:
        return self.window

    def refreshed(self, window: Window) -> Window | None:
        return self.window

    def position(self) -> Point:
        return self.place

    def move(self, point: Point) -> Point:
        self.place = point
        return point

    def click(self, gesture: Gesture, hold: float = 0.0) -> None:
        self.deliver(self.in_window(self.place), gesture)
        self.sleep(ACTION_SECONDS + hold)

    def scroll(self, down: int, right: int) -> None:
        """The whole board is in view."""

    def in_window(self, point: Point) -> Point:
        return round(point[0] * self.scale) - self.origin[0], round(point[1] * self.scale) - self.origin[1]

    def deliver(self, point: Point, gesture: Gesture) -> None:
        if cell := self.painter.cell_at(*point):
            (self.game.mark if gesture is Gesture.RIGHT else self.game.click)(cell)
        elif self.painter.face.holds(*point) and gesture is Gesture.OPEN:
            self.game.restart()

    def press(self, keys: str) -> None:
        if keys == "f2":
            self.game.restart()

    def last_input(self) -> str | Point | None:
        return None

    def interruption(self) -> str | None:
        return None


def paste(picture: Picture, part: Picture, x: int, y: int) -> None:
    """Draws as much of `part` as falls inside `picture`."""
    box = Box(x, y, part.shape[1], part.shape[0]).within(Box(0, 0, picture.shape[1], picture.shape[0]))
    if box.width and box.height:
        picture[box.slices] = part[box.shifted(-x, -y).slices]
