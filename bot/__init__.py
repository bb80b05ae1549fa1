"""Plays and follows Minesweeper on the screen. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bot.errors import BotError

if TYPE_CHECKING:
    from bot.api import autoplay, follow
    from bot.events import Clicked, Event, Found, Outcome, Result, Said, Saw, Stop
    from bot.watch.view import GameView, Phase

__version__ = "0.1.0"

__all__ = [
    "BotError",
    "Clicked",
    "Event",
    "Found",
    "GameView",
    "Outcome",
    "Phase",
    "Result",
    "Said",
    "Saw",
    "Stop",
    "autoplay",
    "follow",
]

# These are imported on first use, so that `--help` does not load OpenCV.
_HOMES = {
    **dict.fromkeys(("Clicked", "Event", "Found", "Outcome", "Result", "Said", "Saw", "Stop"), "events"),
    "GameView": "watch.view",
    "Phase": "watch.view",
    "autoplay": "api",
    "follow": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bot' has no attribute {name!r}")
    return getattr(import_module(f"bot.{_HOMES[name]}"), name)
