"""The few things that differ between Windows, X11, Wayland and macOS."""

from __future__ import annotations

import contextlib
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bot.ports import Point, Screen, Window

if TYPE_CHECKING:
    import tkinter

ESCAPE_POLL = 0.005
WINDOWS_NOTCH = 120
BROWSERS = re.compile(
    r"chrom|firefox|mozilla|navigator|safari|edge|ieframe|brave|opera|vivaldi|epiphany|falkon|konqueror"
    r"|librewolf|waterfox|browser|\b(arc|zen)\b",
    re.IGNORECASE,
)
"""Matches the window class or program name of a browser, whose dialogs get no key."""
RESTART_KEYS = (*"abcdefghijklmnopqrstuvwxyz", *(f"f{number}" for number in range(1, 13)), "space", "enter")
SECOND_BOT = "Another bot is playing on this screen. Stop it, or wait until it is done."


class System:
    """It is the `WindowSystem` of the ports too."""

    name = ""
    has_overlay = False
    asks_consent = False
    has_keys = True
    """Whether the bot can press and hear keys. Without them it has no use for PyAutoGUI."""
    _last_input: str | Point | None = None

    def prepare_window(self) -> None:
        """Runs before Tk loads. A window needs no right to capture the screen."""

    def ask_consent(self) -> None:
        """Where the person is asked, asks for screen and pointer in one go. Raises if they refuse."""

    def shared_screen(self) -> Screen | None:
        """The screen, where mss cannot capture it."""
        return None

    def prepare_screen(self) -> None:
        """Runs before mss loads. Raises if the screen cannot be captured."""

    def prepare_pointer(self) -> None:
        """Runs before PyAutoGUI loads. Raises if the pointer cannot be moved."""

    def prepare_keys(self, gui: Any) -> None:
        """Runs once PyAutoGUI has loaded."""

    def claim_screen(self) -> contextlib.AbstractContextManager[None]:
        """Keeps other bots off this screen, or raises if one is there. The claim dies with the process."""
        raise NotImplementedError

    def window_at(self, point: Point) -> Window | None:
        raise NotImplementedError

    def focused(self) -> Window | None:
        raise NotImplementedError

    def refreshed(self, window: Window) -> Window | None:
        raise NotImplementedError

    def connected(self) -> contextlib.AbstractContextManager[None]:
        """Turns the loss of the display within it into NoDisplay."""
        return contextlib.nullcontext()

    def buttons_swapped(self) -> bool:
        return False

    def position(self, gui: Any) -> Point:
        x, y = gui.position()
        return int(x), int(y)

    def move(self, gui: Any, point: Point) -> Point:
        """Moves the pointer, by default through PyAutoGUI, and returns where it is then."""
        gui.moveTo(*point)
        return self.position(gui)

    def click(self, gui: Any, place: Point, *buttons: str, hold: float = 0.0) -> None:
        """Clicks `left`, `middle` or `right` where the pointer is. Several are all down before one is up."""
        if len(buttons) == 1 and not hold:
            gui.click(*place, button=buttons[0])
            return
        for button in buttons:
            gui.mouseDown(*place, button=button)
        time.sleep(hold)
        for button in buttons:
            gui.mouseUp(*place, button=button)

    def finish_click(self, gui: Any) -> None:
        """Waits for the last click to arrive, where `click` does not. A key must not overtake it."""

    def scroll(self, gui: Any, down: int, right: int) -> None:
        """Turns the wheel by so many notches. PyAutoGUI's own sideways scroll goes up and down on Windows."""
        notch = WINDOWS_NOTCH if sys.platform == "win32" else 1
        with gui.hold(["shift"]) if right else contextlib.nullcontext():
            gui.scroll(-notch * (right or down))

    def escape_down(self) -> bool:
        raise NotImplementedError

    def input_down(self) -> str | Point | None:
        """The key that is down now, such as `ctrl+n`, or else the place of the pointer if its button is."""
        return None

    def last_input(self) -> str | Point | None:
        """The last key or click since the last call. Only that one is held, to learn a game's restart."""
        found, self._last_input = self._last_input, None
        return found

    @contextlib.contextmanager
    def listening(self, on_escape: Callable[[], None], on_motion: Callable[[Point], None]) -> Iterator[None]:
        """Reports Esc from a thread, so that a tap counts while the bot is thinking."""
        done = threading.Event()

        def poll() -> None:
            while not done.wait(ESCAPE_POLL):
                if self.escape_down():
                    on_escape()
                self._last_input = self.input_down() or self._last_input

        threading.Thread(target=poll, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def make_click_through(self, window: tkinter.Tk, clear_colour: str) -> None:
        """Turns a hidden window into an overlay, in which `clear_colour` shows what lies below."""
        raise NotImplementedError

    def cast_no_shadow(self, window: tkinter.Misc) -> None:
        """A compositor's shadow of the marks or the caption would darken the board."""

    def shape_overlay(self, window: tkinter.Tk, drawn: NDArray[np.bool_]) -> None:
        """Cuts the overlay down to its drawn pixels, where a clear colour does not do that."""
