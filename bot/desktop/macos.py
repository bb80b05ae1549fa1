"""macOS. It withholds captures and clicks without an error, so the permissions are asked for first."""

from __future__ import annotations

import ctypes
from typing import Any

from bot.desktop.system import System
from bot.errors import BotError

SERVICES = "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
HARDWARE_STATE = 1
ESCAPE_KEY = 53


class MacOS(System):
    name = "macOS"

    def __init__(self, services: Any = None) -> None:
        self._services = services or ctypes.CDLL(SERVICES)

    def prepare_screen(self) -> None:
        if not self._ask("CGPreflightScreenCaptureAccess"):
            self._ask("CGRequestScreenCaptureAccess")  # puts the terminal on the list in the settings
            raise BotError(_how_to_allow("Screen Recording"))

    def prepare_pointer(self) -> None:
        if not self._ask("AXIsProcessTrusted"):
            raise BotError(_how_to_allow("Accessibility"))

    def escape_down(self) -> bool:
        return self._ask("CGEventSourceKeyState", HARDWARE_STATE, ESCAPE_KEY)

    def _ask(self, name: str, *arguments: int) -> bool:
        function = getattr(self._services, name)
        function.restype = ctypes.c_bool
        return bool(function(*arguments))


def _how_to_allow(permission: str) -> str:
    return (
        f"The {permission} permission is missing. Allow your terminal under System Settings > "
        f"Privacy & Security > {permission}, then restart the terminal."
    )
