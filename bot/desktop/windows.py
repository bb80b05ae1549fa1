"""Windows."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

from bot.desktop.system import System

if TYPE_CHECKING:
    import tkinter

PER_MONITOR_AWARE_V2 = -4
PROCESS_PER_MONITOR_DPI_AWARE = 2
SM_SWAPBUTTON = 23
VK_ESCAPE = 0x1B
KEY_IS_DOWN = 0x8000
GWL_EXSTYLE = -20
WS_EX_TRANSPARENT = 0x20
WS_EX_TOOLWINDOW = 0x80
WS_EX_LAYERED = 0x80000
WS_EX_NOACTIVATE = 0x8000000


class Windows(System):
    name = "Windows"
    has_overlay = True

    def __init__(self, libraries: Any = None) -> None:
        self._libraries = libraries or vars(ctypes)["windll"]  # the name exists only on Windows
        self._user32 = self._libraries.user32

    def prepare_screen(self) -> None:
        # A process sets its DPI awareness once. PyAutoGUI asks for a weaker kind on import, under
        # which captures and clicks disagree on a second monitor with another scaling.
        try:
            if not self._user32.SetProcessDpiAwarenessContext(ctypes.c_void_p(PER_MONITOR_AWARE_V2)):
                self._libraries.shcore.SetProcessDpiAwareness(PROCESS_PER_MONITOR_DPI_AWARE)
        except (AttributeError, OSError):  # before Windows 10; mss falls back in the same way
            pass

    def prepare_pointer(self) -> None:
        self.prepare_screen()

    def buttons_swapped(self) -> bool:
        return bool(self._user32.GetSystemMetrics(SM_SWAPBUTTON))

    def escape_down(self) -> bool:
        return bool(self._user32.GetAsyncKeyState(VK_ESCAPE) & KEY_IS_DOWN)

    def make_click_through(self, window: tkinter.Tk, clear_colour: str) -> None:
        window.attributes("-transparentcolor", clear_colour)
        window.update_idletasks()
        frame = ctypes.c_void_p(int(window.frame(), 16))
        style = self._user32.GetWindowLongW(frame, GWL_EXSTYLE)
        style |= WS_EX_LAYERED | WS_EX_TRANSPARENT | WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE
        self._user32.SetWindowLongW(frame, GWL_EXSTYLE, style)
