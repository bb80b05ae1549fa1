"""The checks of `doctor`. Each says what it found, or raises with the cure. None of them clicks."""

from __future__ import annotations

import tempfile

import cv2
import numpy as np

from bot.assist.overlay import Overlay
from bot.desktop import open_desktop, open_pointer
from bot.desktop.current import open_tk, this_system
from bot.errors import BotError, NoOverlay, load_failure
from vision.panel import load_ocr, texts_in
from vision.skins import data_folder


def display() -> str:
    this_system().ask_consent()
    with open_desktop() as desktop:
        screen = desktop.screen
        monitors = ", ".join(f"{box.width}x{box.height} at {box.x},{box.y}" for box in screen.monitors())
        return f"{this_system().name}; {monitors}; {screen.scale:g} pixels to a pointer unit."


def capture() -> str:
    with open_desktop() as desktop:
        picture = desktop.screen.grab(desktop.bounds)
    if not picture.any():
        return "It works, but the screen is all black. If yours is not, unlock it or leave full-screen video."
    return "The screen can be captured."


def pointer() -> str:
    with open_pointer() as mouse:
        if not mouse.can_move():
            raise BotError(
                "The pointer does not follow. Keep the mouse still and try again. "
                "In a virtual machine, switch off mouse integration."
            )
    return "The pointer can be moved" + (
        "; its buttons are swapped." if this_system().buttons_swapped() else "."
    )


def windows() -> str:
    open_tk().destroy()
    return "Tk can open the practice game."


def overlay() -> str:
    try:
        Overlay().close()
    except NoOverlay as error:
        return f"None here ({error}), so the dry run uses a side window."
    return "The dry run can draw on the game."


def ocr() -> str:
    without = "The bot plays without it, but reads no message, caption or mine total in plain text."
    try:
        load_ocr()
    except ModuleNotFoundError as error:
        raise BotError(
            f"{error.name} is not installed. {without} It comes with the bot under Python 3.11 to 3.14, "
            "except on Windows for ARM and on some Macs."
        ) from error
    except ImportError as error:
        raise BotError(f"{load_failure(error)} {without}") from error
    picture = np.full((64, 320, 3), 255, np.uint8)
    cv2.putText(picture, "New game", (20, 44), cv2.FONT_HERSHEY_SIMPLEX, 1.2, (0, 0, 0), 2, cv2.LINE_AA)
    if "game" not in (found := " ".join(text.words for text in texts_in(picture))):
        raise BotError(f'It read {found!r} for "New game". Install minesweeper-bot again.')
    return "Words can be read."


def user_folder() -> str:
    folder = data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BotError(
            f"{folder} cannot be written. Set MINESWEEPER_BOT_DATA to a folder that can."
        ) from error
    return f"Learned skins and bug reports go to {folder}"
