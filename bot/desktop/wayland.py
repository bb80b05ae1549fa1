"""Wayland on GNOME and KDE, where the person shares one monitor with the bot.

A program there is told nothing of other windows or of the keys. So the bot presses no key, and the whole
monitor stands for the game's window, marked as a guess. The place of the pointer comes with the pictures.
"""

from __future__ import annotations

import atexit
import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np

from bot.announcer import ANNOUNCER
from bot.desktop.base import System
from bot.desktop.pipewire import Stream
from bot.desktop.portal import ENDED, Portal, desktop_name
from bot.errors import NoDisplay
from bot.ports import Point, Screen, Window, near
from vision.grid import Box, Picture

BUTTONS = {"left": 272, "right": 273, "middle": 274}  # Linux's input codes
FIRST_FRAME_LIMIT = 20.0
ARRIVAL_LIMIT = 2.0
DIALOG_FADE, FADE_LIMIT = 0.5, 3.0


class SharedMonitor:
    """The `Screen` of the ports, and the pointer on it. Pointer units are the desktop's logical ones."""

    def __init__(self, clicking: bool) -> None:
        self.on_motion: Callable[[Point], None] | None = None
        with contextlib.ExitStack() as opened:
            self.portal = opened.enter_context(contextlib.closing(Portal(clicking)))
            node, properties = self.portal.share(ANNOUNCER.say)
            stream = Stream(self.portal.open_pipewire(), node, self._on_cursor)
            self._stream = opened.enter_context(contextlib.closing(stream))
            if not self._wait(lambda: stream.frame is not None, FIRST_FRAME_LIMIT):
                raise NoDisplay("The screen is shared, but no picture comes. Check that PipeWire is running.")
            self._shape = self._frame.shape
            height, width = self._shape[:2]
            (x, y), logical = properties.get("position", (0, 0)), properties.get("size", (width, height))
            self.box = Box(x, y, *logical)
            self.scale = width / self.box.width
            self._pixels = Box(round(x * self.scale), round(y * self.scale), width, height)
            self._let_the_dialog_fade()
            if clicking:
                self._fetch_pointer()
            self.close = opened.pop_all().close
        atexit.register(self.close)  # PipeWire's thread must not call into a Python that is shutting down

    @property
    def ended(self) -> bool:
        """Whether the person or the lock screen has ended the sharing, or the monitor has changed."""
        return self._stream.ended or self._frame.shape != self._shape

    @property
    def cursor(self) -> Point:
        """Where the pointer was last reported."""
        x, y = self._stream.cursor
        return self.box.x + round(x / self.scale), self.box.y + round(y / self.scale)

    def monitors(self) -> list[Box]:
        return [self._pixels]

    def grab(self, box: Box) -> Picture:
        if self.ended:
            raise NoDisplay(ENDED)
        picture, shown = np.zeros((box.height, box.width, 3), np.uint8), box.within(self._pixels)
        if shown.width and shown.height:
            part = self._frame[shown.shifted(-self._pixels.x, -self._pixels.y).slices]
            picture[shown.shifted(-box.x, -box.y).slices] = cv2.cvtColor(part, cv2.COLOR_BGRA2BGR)
        return picture

    def move(self, point: Point) -> Point:
        """Returns once the desktop reports the pointer there, or anywhere new."""
        if self.scale != 1:
            self._fetch_pointer()
        before = self.cursor
        if self.scale == 1:
            self.portal.move_to(point[0] - self.box.x, point[1] - self.box.y)
        else:  # GNOME takes a place for pixels, and the portal lets none pass beyond the logical size
            self.portal.move_by(point[0] - before[0], point[1] - before[1])
        self._wait(lambda: near(self.cursor, point) or not near(self.cursor, before), ARRIVAL_LIMIT)
        return self.cursor

    @property
    def _frame(self) -> Picture:
        assert self._stream.frame is not None
        return self._stream.frame

    def _on_cursor(self) -> None:
        if listener := self.on_motion:
            listener(self.cursor)

    def _wait(self, condition: Callable[[], bool], seconds: float) -> bool:
        stream = self._stream
        with stream.news:
            met = stream.news.wait_for(lambda: stream.ended or condition(), seconds)
        if stream.ended:
            raise NoDisplay(ENDED)
        return met

    def _let_the_dialog_fade(self) -> None:
        """The first pictures still show the consent dialog, which may lie over the game."""
        deadline = time.perf_counter() + FADE_LIMIT
        while time.perf_counter() < min(self._stream.painted_at + DIALOG_FADE, deadline):
            time.sleep(0.05)

    def _fetch_pointer(self) -> None:
        """Brings it onto this monitor, unless it is known to be there."""
        if not self._stream.shows_cursor:
            listener, self.on_motion = self.on_motion, None  # this move is not the person's
            self.portal.move_to(self.box.width // 2, self.box.height // 2)
            if not self._wait(lambda: self._stream.shows_cursor, ARRIVAL_LIMIT):
                raise NoDisplay("The desktop does not say where the pointer is, so the bot cannot click.")
            self.on_motion = listener


class Wayland(System):
    asks_consent = True
    has_keys = False
    _monitor: SharedMonitor | None = None

    def __init__(self) -> None:
        self.name = f"Wayland ({desktop_name()})"

    def ask_consent(self) -> None:
        self._share(clicking=True)

    prepare_pointer = ask_consent

    def shared_screen(self) -> Screen:
        return self._share(clicking=False)

    def claim_screen(self) -> contextlib.AbstractContextManager[None]:
        return self._shared.portal.claim("local.MinesweeperBot.Playing")

    def window_at(self, point: Point) -> Window | None:
        return Window(0, self._shared.box, browser=True, guessed=True)

    def focused(self) -> Window | None:
        return None

    def refreshed(self, window: Window) -> Window | None:
        return window

    def position(self, gui: Any) -> Point:
        return self._shared.cursor

    def move(self, gui: Any, point: Point) -> Point:
        return self._shared.move(point)

    def click(self, gui: Any, place: Point, *buttons: str, hold: float = 0.0) -> None:
        # Should the sharing end between the two, the desktop itself lets go of the button.
        for down in (True, False):
            for button in buttons:
                self._shared.portal.button(BUTTONS[button], down)
            time.sleep(hold if down else 0)

    def scroll(self, gui: Any, down: int, right: int) -> None:
        self._shared.portal.scroll(sideways=bool(right), notches=right or down)

    @contextlib.contextmanager
    def listening(self, on_escape: Callable[[], None], on_motion: Callable[[Point], None]) -> Iterator[None]:
        monitor = self._shared
        monitor.on_motion = on_motion
        try:
            yield
        finally:
            monitor.on_motion = None

    @property
    def _shared(self) -> SharedMonitor:
        assert self._monitor, "the desktop or the pointer is opened first"
        return self._monitor

    def _share(self, clicking: bool) -> SharedMonitor:
        """One consent lasts for the process. What only looks does not ask for the pointer."""
        old = self._monitor
        if old is None or old.ended or (clicking and not old.portal.clicking):
            self._monitor = SharedMonitor(clicking)
            if old and old.ended:  # One that has not ended may still be in use.
                old.close()
        return self._shared
