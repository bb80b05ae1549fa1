"""Where a game keeps its mine counter, and how it draws it: a skin's `[look.counter]` table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from vision.errors import VisionError
from vision.grid import Box, Grid

Colour = tuple[int, int, int]
"""Red, green and blue."""

_CHOICES = {
    "style": ("segments", "number", "fraction"),
    "place": ("above", "above-left", "above-right", "below", "below-left", "below-right", "left", "right"),
    "light": ("red", "green", "blue"),
}


@dataclass(frozen=True)
class CounterSpec:
    """`segments` and `number` count down; `fraction` is flags/total.

    A bare number could be the timer, so `place`, `ground`, `icon` and `label` must single it out.
    """

    style: str
    place: str
    reach: float = 4  # how far from the grid it can lie, in cells
    light: str = "red"  # of lit segments
    ground: Colour | None = None  # behind the digits
    icon: Colour | None = None  # just left of the digits
    label: str | None = None  # the words just left of the digits
    otherwise: CounterSpec | None = None  # tried when this finds nothing

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> CounterSpec:
        """Raises VisionError naming the key that is wrong."""
        if not isinstance(table, Mapping) or not {"style", "place"} <= table.keys():
            raise VisionError("A counter is a table with at least `style` and `place`.")
        return cls(**{key: _checked(key, value) for key, value in table.items()})

    def to_table(self) -> dict[str, Any]:
        table = {field.name: getattr(self, field.name) for field in fields(self)}
        table["otherwise"] = self.otherwise and self.otherwise.to_table()
        return {key: value for key, value in table.items() if value is not None}

    def area(self, grid: Grid) -> Box:
        """The part of the picture to search. It may reach outside the picture."""
        board = grid.box
        around = board.grown(round(self.reach * grid.pitch))
        left, top, right, bottom = around.x, around.y, around.right, around.bottom
        side, _, half = self.place.partition("-")
        if side == "above":
            bottom = board.y
        elif side == "below":
            top = board.bottom
        elif side == "left":
            right = board.x
        else:
            left = board.right
        middle, margin = board.x + board.width // 2, round(grid.pitch)
        if half == "left":
            left, right = board.x - margin, middle
        elif half == "right":
            left, right = middle, board.right + margin
        return Box(left, top, right - left, bottom - top)


def _checked(key: str, value: Any) -> Any:
    if key == "otherwise":
        return CounterSpec.from_table(value)
    if key in _CHOICES:
        good, expected = value in _CHOICES[key], "one of " + ", ".join(_CHOICES[key])
    elif key == "reach":
        good, expected = isinstance(value, int | float) and 0 < value <= 100, "a number of cells up to 100"
    elif key == "label":
        good = isinstance(value, str) and value.isascii() and value.isprintable() and bool(value.strip())
        expected = "ASCII text"
    elif key in ("ground", "icon"):
        value = tuple(value) if isinstance(value, list | tuple) else ()
        good = len(value) == 3 and all(isinstance(part, int) and 0 <= part <= 255 for part in value)
        expected = "[red, green, blue]"
    else:
        raise VisionError(f"A counter has no key `{key}`.")
    if not good:
        raise VisionError(f"The counter's `{key}` must be {expected}.")
    return value
