"""The practice game's Tk window."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from bot.desktop.current import open_tk
from bot.desktop.photo import PictureLabel
from bot.errors import BotError
from bot.practice.game import PracticeGame
from bot.practice.painter import Painter
from solver.board import Position
from solver.levels import Level
from vision.grid import Box, Picture

if TYPE_CHECKING:
    import tkinter
    from multiprocessing.synchronize import Event

TICK_MS = 8
SMALLEST_PITCH = 12


def practise(level: Level, on_screen: Event) -> None:
    """Runs a game in the screen's top left corner until it is closed, and says when it shows."""
    practice = PracticeWindow(PracticeGame(level, time.perf_counter))
    practice.window.geometry("+10+40")
    practice.window.bind("<Expose>", lambda _: on_screen.set())
    practice.run(lambda: None)


class PracticeWindow:
    def __init__(self, game: PracticeGame) -> None:
        self.game = game
        self.window = window = open_tk()
        self._painter = Painter(game.level, self._pitch())
        self._label = PictureLabel(window)
        self._shown: Picture | None = None
        self._pressed: Position | None = None
        self._failure: BaseException | None = None
        window.title("Minesweeper practice")
        window.resizable(False, False)
        window.report_callback_exception = self._fail
        window.bind("<ButtonPress-1>", self._press)
        window.bind("<B1-Motion>", self._press)
        window.bind("<ButtonRelease-1>", self._release)
        for button in ("<ButtonPress-2>", "<ButtonPress-3>"):  # a Mac's right button is the second
            window.bind(button, self._mark)
        window.bind("<F2>", lambda _: game.restart())

    @property
    def box(self) -> Box:
        """Where the window's content lies, in pointer units."""
        widget = self._label.widget
        return Box(widget.winfo_rootx(), widget.winfo_rooty(), self._painter.width, self._painter.height)

    def run(self, on_tick: Callable[[], None]) -> None:
        """Shows the game until its window is closed."""

        def tick() -> None:
            self.window.after(TICK_MS, tick)
            self.game.tick()
            picture = self._painter.paint(self.game, self._pressed)
            if picture is not self._shown:
                self._shown = picture
                self._label.show(picture)
            on_tick()

        tick()
        self.window.deiconify()
        self.window.mainloop()
        if self._failure:
            raise self._failure

    def _pitch(self) -> int:
        level, window = self.game.level, self.window
        wanted = 24 if sys.platform == "darwin" else max(round(window.winfo_fpixels("1i") / 96), 1) * 24
        fits = min(
            window.winfo_screenwidth() // (level.width + 2),
            (window.winfo_screenheight() - 60) // (level.height + 5),
        )
        if fits < SMALLEST_PITCH:
            raise BotError(
                f"A {level.width}x{level.height} board does not fit this screen. Choose a smaller one."
            )
        return min(wanted, fits)

    def _press(self, event: tkinter.Event) -> None:
        self._pressed = self._painter.cell_at(event.x, event.y)

    def _release(self, event: tkinter.Event) -> None:
        self._pressed = None
        if self._painter.face.holds(event.x, event.y):
            self.game.restart()
        elif cell := self._painter.cell_at(event.x, event.y):
            self.game.click(cell)

    def _mark(self, event: tkinter.Event) -> None:
        if cell := self._painter.cell_at(event.x, event.y):
            self.game.mark(cell)

    def _fail(self, _kind: object, error: BaseException, _trace: object) -> None:
        """Tk would print a traceback and go on."""
        self._failure = error
        self.window.quit()
