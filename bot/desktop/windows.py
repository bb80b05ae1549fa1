"""Windows."""

from __future__ import annotations

import contextlib
import ctypes
import importlib
import string
from collections.abc import Iterator
from ctypes import wintypes
from ctypes.wintypes import (
    BOOL,
    DWORD,
    HANDLE,
    HWND,
    INT,
    LONG,
    LPCWSTR,
    LPDWORD,
    LPPOINT,
    LPRECT,
    LPVOID,
    LPWSTR,
    SHORT,
    UINT,
)
from typing import TYPE_CHECKING, Any

from bot.desktop.base import BROWSERS, RESTART_KEYS, SECOND_BOT, System
from bot.desktop.native import Call, Library
from bot.errors import BotError, NoDisplay, NoOverlay
from bot.ports import Point, Window
from vision.grid import Box

if TYPE_CHECKING:
    import tkinter

PER_MONITOR_AWARE_V2 = -4
PROCESS_PER_MONITOR_DPI_AWARE = 2
SM_SWAPBUTTON = 23
VK_LBUTTON, VK_RBUTTON, VK_ESCAPE = 0x01, 0x02, 0x1B
VIRTUAL_KEYS = dict(zip(RESTART_KEYS, (*range(0x41, 0x5B), *range(0x70, 0x7C), 0x20, 0x0D), strict=True))
MODIFIERS = {"ctrl+": 0x11, "alt+": 0x12, "shift+": 0x10}
KEY_IS_DOWN = 0x8000
GA_ROOT = 2
GW_OWNER = 4
LONGEST_CLASS_NAME = 256
WDA_NONE = 0
WAIT_TIMEOUT = 0x102
GWL_EXSTYLE = -20
WS_EX_TRANSPARENT = 0x20
WS_EX_TOOLWINDOW = 0x80
WS_EX_LAYERED = 0x80000
WS_EX_NOACTIVATE = 0x8000000


def _needs_the_desktop(result: int, *_: object) -> int:
    if not result:
        raise NoDisplay("Windows shows its lock screen or a security prompt. Answer that, and start again.")
    return result


def _needs_the_mutex(handle: int | None, *_: object) -> int:
    if not handle:  # one that a bot run as administrator has made cannot even be opened
        raise BotError(SECOND_BOT)
    return handle


# A window can close between any two calls, so a null or a zero about one is an answer and no failure.
CALLS = {
    "user32": {
        "GetAncestor": Call((HWND, UINT), HWND),
        "GetAsyncKeyState": Call((INT,), SHORT),
        "GetClassNameW": Call((HWND, LPWSTR, INT), INT),
        "GetCursorPos": Call((LPPOINT,), BOOL, _needs_the_desktop),
        "GetForegroundWindow": Call((), HWND),
        "GetSystemMetrics": Call((INT,), INT),
        "GetWindow": Call((HWND, UINT), HWND),
        "GetWindowDisplayAffinity": Call((HWND, LPDWORD), BOOL),
        "GetWindowLongW": Call((HWND, INT), LONG),
        "GetWindowRect": Call((HWND, LPRECT), BOOL),
        "SetProcessDpiAwarenessContext": Call((HANDLE,), BOOL),  # false once it has been set
        "SetWindowLongW": Call((HWND, INT, LONG), LONG),  # the old value, so the style is read back
        "WindowFromPoint": Call((wintypes.POINT,), HWND),
    },
    "kernel32": {
        "CloseHandle": Call((HANDLE,), BOOL),
        "CreateMutexW": Call((LPVOID, BOOL, LPCWSTR), HANDLE, _needs_the_mutex),
        "ReleaseMutex": Call((HANDLE,), BOOL),  # false if another bot holds it
        "WaitForSingleObject": Call((HANDLE, DWORD), DWORD),
    },
    "shcore": {"SetProcessDpiAwareness": Call((INT,), LONG)},
}


class Windows(System):
    name = "Windows"
    has_overlay = True

    def __init__(self, libraries: Any = None) -> None:
        # Not the shared `windll`, on which PyAutoGUI makes the same calls with no types.
        self._libraries = libraries or ctypes.LibraryLoader(vars(ctypes)["WinDLL"])
        self._user32, self._kernel32 = self._load("user32"), self._load("kernel32")

    def _load(self, name: str) -> Library:
        return Library(getattr(self._libraries, name), CALLS[name])

    def prepare_window(self) -> None:
        # A process sets its DPI awareness once. PyAutoGUI asks for a weaker kind on import, under
        # which captures and clicks disagree on a second monitor with another scaling.
        with contextlib.suppress(AttributeError, OSError):  # These calls are missing before Windows 10.
            if not self._user32.SetProcessDpiAwarenessContext(PER_MONITOR_AWARE_V2):
                self._load("shcore").SetProcessDpiAwareness(PROCESS_PER_MONITOR_DPI_AWARE)

    def prepare_screen(self) -> None:
        self.prepare_window()
        # With this flag each capture makes the cursor blink. Since Windows 8 it adds nothing to the picture.
        vars(importlib.import_module("mss.windows.gdi"))["CAPTUREBLT"] = 0

    def prepare_pointer(self) -> None:
        self.prepare_window()

    def prepare_keys(self, gui: Any) -> None:
        # PyAutoGUI asks the layout for each letter, and a Cyrillic or Greek one has none of them.
        gui.platformModule.keyboardMapping.update({key: ord(key.upper()) for key in string.ascii_lowercase})

    def position(self, gui: Any) -> Point:
        """PyAutoGUI would take a failure for the corner of the screen."""
        place = wintypes.POINT()
        self._user32.GetCursorPos(ctypes.pointer(place))
        return place.x, place.y

    @contextlib.contextmanager
    def claim_screen(self) -> Iterator[None]:
        """By holding a mutex whose name is local to this login."""
        kernel32 = self._kernel32
        mutex = kernel32.CreateMutexW(None, False, "Local\\minesweeper-bot-plays")
        try:
            if kernel32.WaitForSingleObject(mutex, 0) == WAIT_TIMEOUT:
                raise BotError(SECOND_BOT)
            yield
        finally:
            kernel32.ReleaseMutex(mutex)
            kernel32.CloseHandle(mutex)

    def window_at(self, point: Point) -> Window | None:
        return self._top_level(self._user32.WindowFromPoint(wintypes.POINT(*point)))

    def focused(self) -> Window | None:
        return self._top_level(self._user32.GetForegroundWindow())

    def refreshed(self, window: Window) -> Window | None:
        return self._describe(window.id)

    def _top_level(self, handle: int | None) -> Window | None:
        """A Store app's own window lies inside a frame, and either may be named as the foreground."""
        return self._describe(handle and self._user32.GetAncestor(handle, GA_ROOT))

    def _describe(self, handle: int | None) -> Window | None:
        user32, rect, name = self._user32, wintypes.RECT(), ctypes.create_unicode_buffer(LONGEST_CLASS_NAME)
        if not handle or not user32.GetWindowRect(handle, ctypes.pointer(rect)):
            return None
        user32.GetClassNameW(handle, name, LONGEST_CLASS_NAME)
        chain = [handle]
        while (owner := user32.GetWindow(chain[-1], GW_OWNER)) and owner not in chain:
            chain.append(owner)
        box = Box(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)
        affinity = DWORD(WDA_NONE)
        user32.GetWindowDisplayAffinity(handle, ctypes.pointer(affinity))
        browser, hides = bool(BROWSERS.search(name.value)), affinity.value != WDA_NONE
        return Window(handle, box, tuple(chain[1:]), browser, hides_from_capture=hides)

    def buttons_swapped(self) -> bool:
        return bool(self._user32.GetSystemMetrics(SM_SWAPBUTTON))

    def key_state(self, code: int) -> int:
        return int(self._user32.GetAsyncKeyState(code))

    def escape_down(self) -> bool:
        return bool(self.key_state(VK_ESCAPE) & KEY_IS_DOWN)

    def input_down(self) -> str | Point | None:
        def down(code: int) -> bool:
            return bool(self.key_state(code) & KEY_IS_DOWN)

        if key := next((key for key, code in VIRTUAL_KEYS.items() if down(code)), None):
            return "".join(name for name, code in MODIFIERS.items() if down(code)) + key
        # These are the physical buttons, so either may be the primary one.
        if down(VK_LBUTTON) or down(VK_RBUTTON):
            with contextlib.suppress(NoDisplay):  # the main thread finds that out too
                return self.position(None)
        return None

    def make_click_through(self, window: tkinter.Tk, clear_colour: str) -> None:
        window.attributes("-transparentcolor", clear_colour)
        window.update_idletasks()
        frame = int(window.frame(), 16)
        style = self._user32.GetWindowLongW(frame, GWL_EXSTYLE)
        style |= WS_EX_LAYERED | WS_EX_TRANSPARENT | WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE
        self._user32.SetWindowLongW(frame, GWL_EXSTYLE, style)
        if not self._user32.GetWindowLongW(frame, GWL_EXSTYLE) & WS_EX_TRANSPARENT:
            raise NoOverlay("Windows would not let clicks through it")
