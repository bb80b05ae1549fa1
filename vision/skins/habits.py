"""How a game behaves, as far as its skin knows. Play treats each habit as a first guess."""

from __future__ import annotations

import base64
import io
import re
from dataclasses import dataclass, field, replace
from typing import Annotated

from msgspec import Meta
from PIL import Image

from solver.board import Cell, Start


@dataclass(frozen=True)
class Key:
    """A key such as `f2` or `ctrl+r`."""

    keys: str

    def __str__(self) -> str:
        return self.keys


@dataclass(frozen=True)
class Face:
    """The smiley above the board."""

    def __str__(self) -> str:
        return "face"


@dataclass(frozen=True)
class Spot:
    """A button `right` and `down` cells from the middle of the first cell, on a board of this size.

    Another page may have anything there, so it only says which of the known controls to try first.
    """

    columns: int
    rows: int
    right: float
    down: float

    def __str__(self) -> str:
        return f"spot {self.columns} {self.rows} {self.right:.2f} {self.down:.2f}"


@dataclass(frozen=True)
class Button:
    """The picture of a control that the person has shown."""

    png: bytes

    def __str__(self) -> str:
        return f"button {base64.b64encode(self.png).decode()}"


Restart = Key | Face | Spot | Button
_Count = Annotated[int, Meta(ge=1, le=250_000)]
_Tally = Annotated[int, Meta(ge=0, le=3)]


def parse_restart(text: str) -> Restart | None:
    """The restart that a skin file names, or None for an empty text. Raises ValueError for a bad one."""
    if not text:
        return None
    if text == "face":
        return Face()
    if spot := re.fullmatch(r"spot +(\d+) +(\d+) +(-?\d+(?:\.\d*)?) +(-?\d+(?:\.\d*)?)", text):
        return Spot(int(spot[1]), int(spot[2]), float(spot[3]), float(spot[4]))
    if text.startswith("button "):
        png = base64.b64decode(text.removeprefix("button "))
        try:
            Image.open(io.BytesIO(png), formats=["PNG"]).load()
        except (OSError, SyntaxError, Image.DecompressionBombError):
            raise ValueError("the button must be a PNG, in base64") from None
        return Button(png)
    if re.fullmatch(r"\S+", text):
        return Key(text)
    raise ValueError('must be a key such as "ctrl+r", "face", or "button" and a PNG in base64')


@dataclass(frozen=True)
class Habits:
    """The `[habits]` table of a skin file. The defaults suit a game of which nothing is known."""

    levels: tuple[tuple[_Count, _Count, _Count], ...] = ()
    """Width, height and mines of each standard level."""
    first_click: Start = Start.SAFE
    first_clicks: tuple[_Tally, _Tally, _Tally] = (0, 0, 0)
    """How many first clicks were seen to open an area, a number and a mine. Each is counted up to three."""
    flag: Annotated[str, Meta(pattern=r"^(right|left|ctrl\+click|shift\+click|mode|none)$")] = "right"
    """With `left`, the right button opens. With `mode`, a button of the game turns clicks into flags."""
    hold: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """Seconds for which a button must stay down."""
    chord: Annotated[str, Meta(pattern=r"^(left|middle|both|none)$")] = "left"
    """The buttons that chord on a number."""
    win_needs_flags: bool = False
    pace: Annotated[float, Meta(ge=0, le=10)] = 0.0
    """Seconds between clicks to begin with."""
    animation: Annotated[float, Meta(ge=0, le=10)] = 0.0
    """Seconds for which a fade or flying debris can make a cell look like another."""
    restart: Restart | None = field(
        default=None, metadata={"read": lambda text: parse_restart(str(text)), "write": str}
    )
    dialog_keys: tuple[str, ...] = ()
    """Keys that close the dialogs which follow a game, in order."""
    new_game_gap: Annotated[float, Meta(ge=0, le=60)] = 0.0
    """Least seconds between first clicks, for games that seed their layout with the clock."""

    def after_first_click(self, shown: int) -> Habits:
        """These habits once a first click has `shown` a blank, a number or a mine."""
        kind = 2 if shown == Cell.MINE else int(shown != 0)
        areas, numbers, mines = (min(seen + (at == kind), 3) for at, seen in enumerate(self.first_clicks))
        start = self.first_click
        if mines:
            start = Start.UNPROTECTED
        elif start is not Start.UNPROTECTED and (numbers or areas == 3):
            # A corner opens three areas in a row by chance too. Away from it, the next clicks soon tell.
            start = Start.SAFE if numbers else Start.OPENING
        return replace(self, first_click=start, first_clicks=(areas, numbers, mines))
