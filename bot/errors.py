"""Failures that a person can mend."""

import sys
import traceback


class BotError(Exception):
    """The message says what happened and what to do. The exit status is 1."""


class UsageError(BotError):
    """Options that do not go together. The exit status is 2."""


class NoOverlay(BotError):
    """This desktop cannot show a click-through window."""


class NoDisplay(BotError):
    """There is no screen that the bot can capture, or it has gone."""


class Refused(NoDisplay):
    """The person has not shared the screen with the bot."""


def load_failure(error: ImportError) -> str:
    """Says which library does not load, and what may cure it."""
    cure = "Install minesweeper-bot again."
    if sys.platform == "win32" and "DLL" in str(error):
        cure = (
            "Either Windows lacks something, or Smart App Control has blocked the file. Install the latest "
            "Visual C++ redistributable, and on Windows N the Media Feature Pack. "
            "Windows Security shows what it has blocked."
        )
    elif ".so" in str(error):
        cure = "On Debian or Ubuntu: apt install libgl1 libglib2.0-0"
    return f"The library {_library(error)} does not load ({error}). {cure}"


def _library(error: ImportError) -> str:
    """The package that was being imported. Of a DLL's failure, Python names only an inner module."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    packages = (module.partition(".")[0] for module in modules)
    others = (name for name in packages if name not in ("bot", "solver", "vision", *sys.stdlib_module_names))
    return next(others, error.name or "that it needs")
