"""What the play loop needs of a desktop. The real one and the in-memory one both fit."""

from __future__ import annotations

from enum import StrEnum
from typing import Protocol

from vision.grid import Box, Picture

Point = tuple[int, int]


class Gesture(StrEnum):
    """The values of the flag gestures are those of a skin's `flag` habit."""

    OPEN = "left"
    RIGHT = "right"
    CTRL_CLICK = "ctrl+click"


class Screen(Protocol):
    """Speaks in screen pixels, whose origin may be negative."""

    scale: float
    """Screen pixels to one pointer unit."""

    def monitors(self) -> list[Box]: ...

    def grab(self, box: Box) -> Picture: ...


class Pointer(Protocol):
    """Speaks in pointer units."""

    def position(self) -> Point: ...

    def move(self, point: Point) -> None: ...

    def click(self, point: Point, gesture: Gesture) -> None: ...

    def press(self, keys: str) -> None:
        """Presses a key such as `f2` or `ctrl+r`."""

    def interruption(self) -> str | None:
        """What the person has done to stop the bot since the last call, as a sentence."""


class View(Protocol):
    """Where the dry run shows its marks: on the game itself, or in a window beside it."""

    on_the_game: bool

    def show(self, area: Box, frame: Picture, marks: Picture) -> None:
        """`frame` is the part `area` of the screen. `marks` has its size and an alpha of 0 or 255."""

    def hide(self) -> None: ...

    def covers(self) -> Box | None:
        """The part of the screen that the view's own window hides."""

    def is_open(self) -> bool:
        """Handles the window's events, and says whether the person has left it open."""


class Clock(Protocol):
    """The `time` module is one."""

    def perf_counter(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


def bounds(screen: Screen) -> Box:
    """The box around all monitors."""
    monitors = screen.monitors()
    x, y = min(box.x for box in monitors), min(box.y for box in monitors)
    return Box(x, y, max(box.right for box in monitors) - x, max(box.bottom for box in monitors) - y)
