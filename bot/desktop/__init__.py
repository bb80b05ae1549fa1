"""The real screen, pointer, keys and overlay. Importing this package touches no display."""

from bot.desktop.pointer import open_pointer
from bot.desktop.screen import open_screen

__all__ = ["open_pointer", "open_screen"]
