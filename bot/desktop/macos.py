"""macOS. It withholds captures and clicks without an error, so the permissions are asked for first."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import importlib
import sys
import tempfile
from collections.abc import Iterator
from ctypes import POINTER, c_bool, c_char_p, c_int32, c_uint16, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from bot.desktop.base import BROWSERS, SECOND_BOT, System
from bot.desktop.native import Call, Library
from bot.errors import BotError
from bot.ports import Point, Window
from vision.grid import Box

SERVICES = "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
HARDWARE_STATE = 1
ESCAPE_KEY = 53
UTF8 = 0x08000100
MODAL_PANEL_LAYER = 8
"""Menus and status items lie above this layer, and take no keys of their own."""


# Each of these reports a failure by a false, a null or an error code that its caller expects.
CALLS = {
    "AXIsProcessTrusted": Call((), c_bool),
    "AXUIElementCopyAttributeValue": Call((c_void_p, c_void_p, POINTER(c_void_p)), c_int32),
    "AXUIElementCreateSystemWide": Call((), c_void_p),
    "AXUIElementGetPid": Call((c_void_p, POINTER(c_int32)), c_int32),
    "CFRelease": Call((c_void_p,), None),
    "CFStringCreateWithCString": Call((c_void_p, c_char_p, c_uint32), c_void_p),
    "CGEventSourceKeyState": Call((c_int32, c_uint16), c_bool),
    "CGPreflightScreenCaptureAccess": Call((), c_bool),
    "CGRequestScreenCaptureAccess": Call((), c_bool),
}


class MacOS(System):
    name = "macOS"

    def __init__(self, services: Any = None) -> None:
        self._services = Library(services or ctypes.CDLL(SERVICES), CALLS)

    def prepare_screen(self) -> None:
        if not self._services.CGPreflightScreenCaptureAccess():
            self._services.CGRequestScreenCaptureAccess()  # puts the terminal on the list in the settings
            raise BotError(_how_to_allow("Screen Recording"))

    def prepare_pointer(self) -> None:
        if not self._services.AXIsProcessTrusted():
            raise BotError(_how_to_allow("Accessibility"))

    @contextlib.contextmanager
    def claim_screen(self) -> Iterator[None]:
        """By locking a file in the temporary folder, which is this user's own."""
        assert sys.platform != "win32"
        import fcntl

        with (Path(tempfile.gettempdir()) / "minesweeper-bot-plays").open("w") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BotError(SECOND_BOT) from None
            yield

    def window_at(self, point: Point) -> Window | None:
        # AppKit passes over windows that let clicks through, as a mouse does. It counts y upwards.
        height = self._quartz.CGDisplayBounds(self._quartz.CGMainDisplayID()).size.height
        hit = self._appkit.NSWindow.windowNumberAtPoint_belowWindowWithWindowNumber_
        return self._first_with("kCGWindowNumber", hit((point[0], height - point[1]), 0))

    def focused(self) -> Window | None:
        # Of a Chromium program, Accessibility gives no answer or a stale one. So the program with the
        # frontmost window has the focus, unless Accessibility names another, such as Spotlight.
        front = next(
            (each["kCGWindowOwnerPID"] for each in self._listed() if not each["kCGWindowLayer"]), None
        )
        if front is None or self._focused_process() not in (-1, front):
            return None
        return self._first_with("kCGWindowOwnerPID", front, MODAL_PANEL_LAYER)

    def refreshed(self, window: Window) -> Window | None:
        return self._first_with("kCGWindowNumber", window.id)

    def _first_with(self, key: str, value: int, top_layer: int = sys.maxsize) -> Window | None:
        """The frontmost such window. It is the dialog of its program's larger windows right behind it."""
        listed = self._listed()
        for index, entry in enumerate(listed):
            if entry[key] == value and entry["kCGWindowLayer"] <= top_layer:
                box = _box(entry)
                owners = tuple(
                    int(behind["kCGWindowNumber"])
                    for behind in listed[index + 1 :]
                    if behind["kCGWindowOwnerPID"] == entry["kCGWindowOwnerPID"]
                    and _box(behind).holds(box.x + box.width / 2, box.y + box.height / 2)
                    and _box(behind).height > box.height
                )
                browser = bool(BROWSERS.search(entry.get("kCGWindowOwnerName") or ""))
                return Window(int(entry["kCGWindowNumber"]), box, owners, browser)
        return None

    def _listed(self) -> list[Any]:
        """The windows on the screen, from front to back."""
        quartz = self._quartz
        return list(
            quartz.CGWindowListCopyWindowInfo(quartz.kCGWindowListOptionOnScreenOnly, quartz.kCGNullWindowID)
            or ()
        )

    def _focused_process(self) -> int:
        """The process that gets the keys, or -1. NSWorkspace would answer from before the last run loop."""
        services, program, process = self._services, c_void_p(), c_int32(-1)
        services.AXUIElementCopyAttributeValue(*self._focus_question, ctypes.pointer(program))
        if program:
            services.AXUIElementGetPid(program, ctypes.pointer(process))
            services.CFRelease(program)
        return process.value

    @functools.cached_property
    def _focus_question(self) -> tuple[int, int]:
        attribute = self._services.CFStringCreateWithCString(None, b"AXFocusedApplication", UTF8)
        return self._services.AXUIElementCreateSystemWide(), attribute

    @functools.cached_property
    def _quartz(self) -> Any:
        return importlib.import_module("Quartz")  # PyAutoGUI brings it, and AppKit

    @functools.cached_property
    def _appkit(self) -> Any:
        appkit = importlib.import_module("AppKit")
        # Only an application is connected to the window server. Tk crashes unless it makes that itself,
        # so a process that shows windows opens Tk before it asks about any.
        if appkit.NSApp() is None:
            appkit.NSApplication.sharedApplication()
        return appkit

    def escape_down(self) -> bool:
        return bool(self._services.CGEventSourceKeyState(HARDWARE_STATE, ESCAPE_KEY))


def _box(entry: Any) -> Box:
    return Box(*(round(entry["kCGWindowBounds"][key]) for key in ("X", "Y", "Width", "Height")))


def _how_to_allow(permission: str) -> str:
    return (
        f"The {permission} permission is missing. Allow your terminal under System Settings > "
        f"Privacy & Security > {permission}, then restart the terminal."
    )
