"""The dry run's two surfaces: marks drawn on the game itself, and a side window."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

import cv2
import numpy as np

from bot.desktop.current import open_tk, this_system
from bot.desktop.photo import PictureLabel
from bot.errors import NoOverlay
from vision.grid import Box, Picture

if TYPE_CHECKING:
    import tkinter

CLEAR = (3, 2, 1)  # blue, green, red: a colour that no mark uses
CLEAR_NAME = "#010203"
GAP = 48
SMALLEST_SIDE = 160


class Surface(Protocol):
    """Where the dry run shows its marks: on the game itself, or in a window beside it."""

    on_the_game: bool

    def show(self, area: Box, frame: Picture, marks: Picture) -> None:
        """`frame` is the part `area` of the screen. `marks` has its size and an alpha of 0 or 255."""

    def hide(self) -> None: ...

    def covers(self) -> Box | None:
        """The part of the screen that the surface's own window hides."""

    def is_open(self) -> bool:
        """Handles the window's events, and says whether the person has left it open."""


def laid_over(background: Picture, marks: Picture) -> Picture:
    return np.asarray(cv2.copyTo(cv2.cvtColor(marks, cv2.COLOR_BGRA2BGR), marks[:, :, 3].copy(), background))


def place_of(widget: tkinter.Misc, scale: float) -> Box | None:
    """Where the window lies, in screen pixels. It is None while the window is out of sight."""
    place = widget.winfo_rootx(), widget.winfo_rooty(), widget.winfo_width(), widget.winfo_height()
    return Box(*(round(part * scale) for part in place)) if widget.winfo_viewable() else None


class Overlay:
    """Always on top, and open to clicks. It goes with the process, however that ends."""

    on_the_game = True

    def __init__(self) -> None:
        self._system = this_system()
        if not self._system.has_overlay:
            raise NoOverlay(f"Tk cannot let clicks through on {self._system.name}")
        self.window = window = open_tk()
        window.overrideredirect(True)
        window.attributes("-topmost", True)
        self._label = PictureLabel(window)
        self._area: Box | None = None
        try:
            self._system.make_click_through(window, CLEAR_NAME)
        except NoOverlay:
            self.close()
            raise

    def show(self, area: Box, frame: Picture, marks: Picture) -> None:
        window = self.window
        clear = np.tile(np.array(CLEAR, np.uint8), (area.height, area.width, 1))
        self._label.show(laid_over(clear, marks))
        self._system.shape_overlay(window, marks[:, :, 3] > 0)
        if area != self._area:
            self._area = area
            window.geometry(f"{area.width}x{area.height}+{area.x}+{area.y}")
            window.deiconify()
        window.attributes("-topmost", True)
        window.update()

    def hide(self) -> None:
        """The window stays, with nothing in it. A compositor would fade it out, in the bot's next frames."""
        if area := self._area:
            blank = np.zeros((area.height, area.width, 4), np.uint8)
            self.show(area, blank[:, :, :3], blank)

    def covers(self) -> Box | None:
        return None

    def is_open(self) -> bool:
        self.window.update()
        return True

    def close(self) -> None:
        self.window.destroy()


class SideWindow:
    on_the_game = False

    def __init__(self, screen: Box, scale: float) -> None:
        self._screen, self._scale = screen, scale
        self.window = window = open_tk()
        window.title("Suggestions")
        window.resizable(False, False)
        window.attributes("-topmost", True)
        window.protocol("WM_DELETE_WINDOW", self._on_close)
        self._label = PictureLabel(window)
        self._area: Box | None = None
        self._zoom = 1.0
        self._open = True

    def show(self, area: Box, frame: Picture, marks: Picture) -> None:
        if area != self._area:
            self._area = area
            self._zoom, x, y = self._room_beside(area)
            self.window.geometry(f"+{round(x / self._scale)}+{round(y / self._scale)}")
        zoom = self._zoom / self._scale
        picture = cv2.resize(
            laid_over(frame.copy(), marks), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA
        )
        self._label.show(np.asarray(picture))
        if self.window.state() == "withdrawn":
            self.window.deiconify()
        self.window.update()

    def _room_beside(self, area: Box) -> tuple[float, int, int]:
        """The zoom and the place that show the board largest without hiding it."""
        screen, around = self._screen, area.grown(GAP)
        rooms = (
            Box(around.right, area.y, screen.right - around.right, screen.bottom - around.y - 2 * GAP),
            Box(screen.x, area.y, around.x - screen.x, screen.bottom - around.y - 2 * GAP),
            Box(area.x, around.bottom, screen.right - area.x, screen.bottom - around.bottom - 3 * GAP),
            Box(area.x, screen.y, screen.right - area.x, around.y - screen.y - 3 * GAP),
        )
        fits = [
            (min(room.width / area.width, room.height / area.height, 1.0), room.x, room.y) for room in rooms
        ]
        zoom, x, y = max(fits, key=lambda fit: fit[0])
        return max(zoom, min(SMALLEST_SIDE / area.width, 1.0)), x, y

    def hide(self) -> None:
        """The window stays where the person has put it, but shows nothing stale."""
        if self._area:
            zoom = self._zoom / self._scale
            size = round(self._area.height * zoom), round(self._area.width * zoom), 3
            self._label.show(np.full(size, 128, np.uint8))
            self.window.update()

    def covers(self) -> Box | None:
        return place_of(self._label.widget, self._scale)

    def is_open(self) -> bool:
        self.window.update()
        return self._open

    def _on_close(self) -> None:
        self._open = False

    def close(self) -> None:
        self.window.destroy()
