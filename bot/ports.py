"""What the bot needs of a desktop. The real one and the one in memory both fit."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from vision.grid import Box, Picture

Point = tuple[int, int]


class Gesture(StrEnum):
    """The values are those of a skin's `flag` and `chord` habits."""

    OPEN = "left"
    RIGHT = "right"
    CTRL_CLICK = "ctrl+click"
    SHIFT_CLICK = "shift+click"
    MIDDLE = "middle"
    BOTH = "both"

    @property
    def key(self) -> str:
        """The key that is held during the click, or an empty text."""
        return self.rpartition("+")[0]


class Screen(Protocol):
    """Speaks in screen pixels, whose origin may be negative."""

    scale: float
    """Screen pixels to one pointer unit."""

    def monitors(self) -> list[Box]: ...

    def grab(self, box: Box) -> Picture: ...


class Pointer(Protocol):
    """Speaks in pointer units."""

    def position(self) -> Point: ...

    def move(self, point: Point) -> Point:
        """Returns where the pointer really is afterwards."""

    def click(self, gesture: Gesture, hold: float = 0.0) -> None:
        """Clicks where the last move ended, with the button down for `hold` seconds."""

    def scroll(self, down: int, right: int) -> None:
        """Turns the wheel by so many notches. One of the two is 0."""

    def press(self, keys: str) -> None:
        """Presses a key such as `f2` or `ctrl+r`."""

    def last_input(self) -> str | Point | None:
        """The last key, or the place of the last click, since the last call, if the system can say."""

    def interruption(self) -> str | None:
        """What the person has done to stop the bot since the last call, as a sentence."""


@dataclass(frozen=True)
class Window:
    """A top-level window. Two are equal only if it has neither moved nor changed its size between them."""

    id: int
    box: Box
    """Where the window lies, in pointer units."""
    owners: tuple[int, ...] = ()
    """The windows whose dialog it is."""
    browser: bool = False
    guessed: bool = False
    """The system names no windows, and this is a whole monitor. Anything may lie round the board."""
    hides_from_capture: bool = False
    """It has asked the system to keep it out of captures, as some games do against cheating."""


class WindowSystem(Protocol):
    """Says whom a click or a key would reach. It speaks in pointer units, and None is no window at all."""

    def window_at(self, point: Point) -> Window | None: ...

    def focused(self) -> Window | None: ...

    def refreshed(self, window: Window) -> Window | None:
        """The same window as it is now, or None once it is closed."""


class Clock(Protocol):
    """The `time` module is one."""

    def perf_counter(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


@dataclass(frozen=True)
class Desktop:
    """All that looking takes. The pointer is handed out apart, so that what only looks cannot click."""

    screen: Screen
    windows: WindowSystem
    clock: Clock

    @property
    def bounds(self) -> Box:
        """The box around all monitors."""
        boxes = self.screen.monitors()
        x, y = min(box.x for box in boxes), min(box.y for box in boxes)
        return Box(x, y, max(box.right for box in boxes) - x, max(box.bottom for box in boxes) - y)

    def point(self, pixel: Point) -> Point:
        """A screen pixel in pointer units."""
        return round(pixel[0] / self.screen.scale), round(pixel[1] / self.screen.scale)

    def pixels(self, window: Window) -> Box:
        """The part of the screen that a window takes up."""
        return Box(*(round(part * self.screen.scale) for part in window.box)).within(self.bounds)


def near(one: Point, other: Point) -> bool:
    """Whether two places of the pointer are one: scaling can round it, and a sensor can tremble."""
    return abs(one[0] - other[0]) <= 2 and abs(one[1] - other[1]) <= 2
