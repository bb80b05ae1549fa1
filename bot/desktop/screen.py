"""Screen capture through mss."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from bot.desktop.current import this_system
from bot.desktop.own import WithoutOwnWindow
from bot.errors import NoDisplay
from bot.ports import Desktop
from vision.grid import Box, Picture

PROBE = 16


class DesktopScreen:
    """mss takes pointer units, and on a Retina display it may answer with more pixels than that."""

    def __init__(self, capture: Any) -> None:
        self._capture = capture
        first = capture.monitors[1]
        probe = capture.grab({"left": first["left"], "top": first["top"], "width": PROBE, "height": PROBE})
        self.scale = float(max(round(probe.height / PROBE), 1))

    def monitors(self) -> list[Box]:
        return [
            Box(*(round(monitor[key] * self.scale) for key in ("left", "top", "width", "height")))
            for monitor in self._capture.monitors[1:]
        ]

    def grab(self, box: Box) -> Picture:
        from mss import ScreenShotError

        left, top = math.floor(box.x / self.scale), math.floor(box.y / self.scale)
        width, height = math.ceil(box.right / self.scale) - left, math.ceil(box.bottom / self.scale) - top
        try:
            shot = self._capture.grab({"left": left, "top": top, "width": width, "height": height})
        except ScreenShotError as error:
            raise NoDisplay(
                f"The screen cannot be captured ({error}). Unlock it, or start again if its size changed."
            ) from error
        except AssertionError as error:  # mss raises this if the X server dies before its reply.
            raise NoDisplay("The connection to the X server was lost.") from error
        picture = cv2.cvtColor(np.asarray(shot), cv2.COLOR_BGRA2BGR)
        size = round(width * self.scale), round(height * self.scale)
        if picture.shape[1::-1] != size:  # This monitor has another density than the first.
            picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        return np.asarray(picture[box.shifted(-round(left * self.scale), -round(top * self.scale)).slices])


@contextlib.contextmanager
def open_desktop() -> Iterator[Desktop]:
    with contextlib.ExitStack() as stack:
        screen = this_system().shared_screen() or stack.enter_context(_open_screen())
        yield Desktop(WithoutOwnWindow(screen), this_system(), time)


@contextlib.contextmanager
def _open_screen() -> Iterator[DesktopScreen]:
    this_system().prepare_screen()
    import mss

    try:
        capture = mss.MSS()
    except (mss.ScreenShotError, OSError) as error:
        raise NoDisplay(
            f"The display cannot be opened ({error}). "
            "Run this inside a desktop session, as the user who is logged in."
        ) from error
    try:
        try:
            screen = DesktopScreen(capture)
        except mss.ScreenShotError as error:
            raise NoDisplay(f"The screen cannot be captured ({error}). Unlock it and try again.") from error
        yield screen
    finally:
        with contextlib.suppress(mss.ScreenShotError):  # the display may have gone
            capture.close()
