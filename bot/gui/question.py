"""Asks in the window whether a grid is the person's game."""

from __future__ import annotations

import queue
from collections.abc import Callable

from bot.assist.outline import Outline
from bot.desktop import open_desktop
from bot.events import Event, Found, Outcome
from bot.gui.messages import Question, Shown
from vision.grid import Grid


class WindowQuestion:
    """The `confirm` of `autoplay`. It never blocks, since the person may answer by opening a cell."""

    def __init__(self, send: Callable[[object], None], answers: queue.SimpleQueue[bool]) -> None:
        self._send, self._answers, self._outline = send, answers, Outline()
        self._asked: Grid | None = None

    def __call__(self, grid: Grid) -> bool | None:
        if not grid.lies_on(self._asked):
            self._asked = grid
            while not self._answers.empty():  # Earlier answers were about another grid.
                self._answers.get()
            with open_desktop() as desktop:
                self._send(Shown(desktop.screen.grab(grid.box)))
            self._send(Question(f"Is this grid of {grid.shape[1]}x{grid.shape[0]} cells your game?"))
        self._outline.show(grid)
        if self._answers.empty():
            return None
        self._close()
        return self._answers.get()

    def hear(self, event: Event) -> None:
        if self._asked and isinstance(event, Found | Outcome):
            self._close()

    def _close(self) -> None:
        self._asked = None
        self._outline.close()
        self._send(Question(""))
