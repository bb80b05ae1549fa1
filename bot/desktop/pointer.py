"""Clicks and keys, and the signs that the person wants the mouse back."""

from __future__ import annotations

import contextlib
import sys
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

from bot.desktop.base import System
from bot.desktop.current import this_system
from bot.desktop.signals import handling_signals, unbroken
from bot.errors import BotError
from bot.ports import Gesture, Point, near

OWN_ESCAPE = 0.1
MOUSE_MOVED = "You moved the mouse."


class DesktopPointer:
    def __init__(self, gui: Any, system: System) -> None:
        self._gui, self._system = gui, system
        system.prepare_keys(gui)
        primary, secondary = ("right", "left") if system.buttons_swapped() else ("left", "right")
        self._buttons = {
            Gesture.OPEN: [primary],
            Gesture.CTRL_CLICK: [primary],
            Gesture.SHIFT_CLICK: [primary],
            Gesture.RIGHT: [secondary],
            Gesture.MIDDLE: ["middle"],
            Gesture.BOTH: [primary, secondary],
        }
        # The system may report the bot's own moves late, so it must know more than the last.
        self._aimed: deque[Point] = deque(maxlen=64)
        self._own_escape_until = 0.0
        self._interruption: str | None = None
        self._place = self.position()

    def position(self) -> Point:
        with self._unbroken():
            return self._system.position(self._gui)

    def move(self, point: Point) -> Point:
        self._aimed.append(point)
        with self._unbroken():
            # A pointer that did not follow is not one that the person has moved.
            self._place = self._system.move(self._gui, point)
        return self._place

    def click(self, gesture: Gesture, hold: float = 0.0) -> None:
        # On a Mac, Ctrl+click is a right click; games that flag with Ctrl take Command as well.
        key = "command" if gesture.key == "ctrl" and sys.platform == "darwin" else gesture.key
        with self._unbroken(), self._gui.hold([key]) if key else contextlib.nullcontext():
            self._system.click(self._gui, self._place, *self._buttons[gesture], hold=hold)
            if key:
                self._system.finish_click(self._gui)

    def scroll(self, down: int, right: int) -> None:
        with self._unbroken():
            self._system.scroll(self._gui, down, right)

    def press(self, keys: str) -> None:
        if keys == "esc":
            self._own_escape_until = float("inf")
        with self._unbroken():
            self._system.finish_click(self._gui)
            self._gui.hotkey(*keys.split("+"))
        if keys == "esc":
            self._own_escape_until = time.perf_counter() + OWN_ESCAPE

    def last_input(self) -> str | Point | None:
        return self._system.last_input()

    def can_move(self) -> bool:
        """Nudges the pointer and puts it back."""
        x, y = start = self.position()
        for target in ((x + 8, y + 8), (x - 8, y - 8), (x + 8, y - 8), (x - 8, y + 8)):
            self.move(target)
            time.sleep(0.05)
            if moved := near(self.position(), target):
                break
        self.move(start)
        return moved

    def interruption(self) -> str | None:
        place = self.position()
        if self._gui and place in self._gui.FAILSAFE_POINTS:
            self._interruption = "The mouse is in a corner of the screen."
        elif self._is_strange(place):
            self._interruption = MOUSE_MOVED
            self._place = place
        found, self._interruption = self._interruption, None
        return found

    def on_escape(self) -> None:
        if time.perf_counter() > self._own_escape_until:
            self._interruption = "You pressed Esc."

    def on_motion(self, place: Point) -> None:
        if self._is_strange(place):
            self._interruption = MOUSE_MOVED

    def _is_strange(self, place: Point) -> bool:
        aimed = tuple(self._aimed)  # the latest may be reported, and rounded, before its move has returned
        return place not in aimed and not any(near(place, known) for known in (self._place, *aimed[-1:]))

    @contextlib.contextmanager
    def _unbroken(self) -> Iterator[None]:
        with unbroken(), self._system.connected():
            yield


def _load_pyautogui() -> Any:
    # Its coordinate viewer ends the whole process on import if Tk is missing, and is never used here.
    sys.modules.setdefault("mouseinfo", None)  # type: ignore[arg-type]
    try:
        with contextlib.redirect_stdout(None):
            import pyautogui
    except Exception as error:  # it connects to the display on import, and fails in many ways
        raise BotError(f"PyAutoGUI does not load ({error}). Reinstall it, then run `doctor`.") from error
    pyautogui.PAUSE = 0
    # Its own check would raise between a press and its release. `interruption` watches the corners.
    pyautogui.FAILSAFE = False
    return pyautogui


@contextlib.contextmanager
def open_pointer() -> Iterator[DesktopPointer]:
    system = this_system()
    with contextlib.ExitStack() as stack:
        stack.enter_context(handling_signals())
        system.prepare_pointer()
        stack.enter_context(system.claim_screen())
        pointer = DesktopPointer(_load_pyautogui() if system.has_keys else None, system)
        stack.enter_context(system.listening(pointer.on_escape, pointer.on_motion))
        yield pointer
