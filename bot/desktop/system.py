"""The few things that differ between Windows, X11 and macOS."""

from __future__ import annotations

import contextlib
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bot.desktop.seam import Point
from bot.errors import BotError

if TYPE_CHECKING:
    import tkinter

ESCAPE_POLL = 0.005


class NoDisplay(BotError):
    """There is no screen that the bot can capture."""


class System:
    name = ""
    has_overlay = False

    def prepare_screen(self) -> None:
        """Runs before mss, Tk or PyAutoGUI loads. Raises if the screen cannot be captured."""

    def prepare_pointer(self) -> None:
        """Runs before PyAutoGUI loads. Raises if the pointer cannot be moved."""

    def buttons_swapped(self) -> bool:
        return False

    def click_delivered(self) -> bool:
        """False while the system still holds back the last click."""
        return True

    def escape_down(self) -> bool:
        raise NotImplementedError

    @contextlib.contextmanager
    def listening(self, on_escape: Callable[[], None], on_motion: Callable[[Point], None]) -> Iterator[None]:
        """Reports Esc from a thread, so that a tap counts while the bot is thinking."""
        done = threading.Event()

        def poll() -> None:
            while not done.wait(ESCAPE_POLL):
                if self.escape_down():
                    on_escape()

        threading.Thread(target=poll, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def make_click_through(self, window: tkinter.Tk, clear_colour: str) -> None:
        """Turns a hidden window into an overlay, in which `clear_colour` shows what lies below."""
        raise NotImplementedError

    def shape_overlay(self, window: tkinter.Tk, drawn: NDArray[np.bool_]) -> None:
        """Cuts the overlay down to its drawn pixels, where a clear colour does not do that."""


@functools.cache
def this_system() -> System:
    if sys.platform == "win32":
        from bot.desktop.windows import Windows

        return Windows()
    if sys.platform == "darwin":
        from bot.desktop.macos import MacOS

        return MacOS()
    from bot.desktop.x11 import X11

    return X11()


def open_tk() -> tkinter.Tk:
    """A hidden Tk window that is measured in the same pixels as the captures."""
    this_system().prepare_screen()
    try:
        import tkinter
    except ImportError as error:
        raise BotError(
            "This Python has no Tk. Install it: `apt install python3-tk` on Debian or Ubuntu, "
            "`brew install python-tk` on macOS, or the tcl/tk option of the Windows installer."
        ) from error
    try:
        window = tkinter.Tk()
    except tkinter.TclError as error:
        raise NoDisplay(f"No window can be opened ({error}). Run this inside a desktop session.") from error
    window.withdraw()
    return window
