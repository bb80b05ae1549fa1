"""What a game looks like: the `[look]` table of a skin file."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta, convert
from PIL import Image

from solver.board import Cell
from templates.cell_model import SIDE

MEANINGS: dict[str, int] = {
    "open": 0,
    **{str(number): number for number in range(1, 9)},
    "flooded": Cell.UNKNOWN_NUMBER,
    "covered": Cell.COVERED,
    "flag": Cell.FLAG,
    "question": Cell.QUESTION,
    "mine": Cell.MINE,
    "crossed": Cell.CROSSED_FLAG,
}
NAMES = {value: name for name, value in MEANINGS.items()}
SHADES = " .:-=+*#%@"


def _meaning(name: object) -> int:
    if not isinstance(name, str) or name not in MEANINGS:
        raise ValueError("must be one of " + ", ".join(f'"{name}"' for name in MEANINGS))
    return MEANINGS[name]


def _colours(colours: object) -> Colours:
    """One colour may stand for a list of one."""
    is_one = isinstance(colours, list) and colours and not isinstance(colours[0], list)
    return convert([colours] if is_one else colours, Colours, strict=False)


def _inks(inks: object) -> dict[int, Colours]:
    return {_meaning(name): _colours(colours) for name, colours in convert(inks, dict).items()}


def _named_inks(inks: dict[int, Colours]) -> dict[str, Colours]:
    return {NAMES[meaning]: colours for meaning, colours in inks.items()}


def _unpacked(text: object) -> bytes:
    try:
        image = Image.open(io.BytesIO(base64.b64decode(str(text))), formats=["PNG"])
        if image.size == (SIDE, SIDE):
            return image.convert("RGB").tobytes()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        pass
    raise ValueError(f"must be a PNG of {SIDE} by {SIDE} pixels, in base64")


def _packed(pixels: bytes) -> str:
    data = io.BytesIO()
    Image.frombytes("RGB", (SIDE, SIDE), pixels).save(data, "PNG")
    return base64.b64encode(data.getvalue()).decode()


_MEANING = {"key": "is", "read": _meaning, "write": NAMES.get}
_Level = Annotated[float, Meta(ge=0, le=255)]
Colour = tuple[_Level, _Level, _Level]
"""Red, green and blue."""
Colours = Annotated[tuple[Colour, ...], Meta(min_length=1)]
_Edge = Annotated[float, Meta(ge=-255, le=255)]
_Factor = Annotated[float, Meta(ge=0.1, le=4)]


@dataclass(frozen=True)
class Tile:
    """What a cell looks like apart from its glyph. An `open` tile with no glyph is a 0."""

    meaning: int = field(metadata=_MEANING)
    face: Colours = field(metadata={"read": _colours})
    """One colour, or several between which the lighting runs."""
    bevel: _Edge = 0
    border: _Edge = 0
    only_lost: bool = False


@dataclass(frozen=True)
class Example:
    """A cell as the game drew it."""

    meaning: int = field(metadata=_MEANING)
    pixels: bytes = field(repr=False, metadata={"read": _unpacked, "write": _packed})
    """Rows, columns, then red, green and blue."""


_Row = Annotated[str, Meta(pattern=f"^[ .:=+*#%@-]{{{SIDE}}}$")]
_Colours = Annotated[str, Meta(pattern="^[0-9a-fA-F]{6}( [0-9a-fA-F]{6}){7}$")]


@dataclass(frozen=True)
class Glyph:
    """What format 1 kept of a learned glyph, in place of its pixels."""

    meaning: int = field(metadata=_MEANING)
    face: Colour
    ink: Colour
    drawing: Annotated[tuple[_Row, ...], Meta(min_length=SIDE, max_length=SIDE)] = field(repr=False)
    """The ink, in `SHADES`."""
    thumbnail: Annotated[tuple[_Colours, ...], Meta(min_length=8, max_length=8)] = field(repr=False)
    """The cell's sketch."""


@dataclass(frozen=True)
class Theme:
    """One colour scheme of a game. A built-in one describes tiles and inks; a learned one has examples."""

    name: str = ""
    tiles: tuple[Tile, ...] = ()
    inks: dict[int, Colours] = field(
        default_factory=dict, hash=False, metadata={"read": _inks, "write": _named_inks}
    )
    examples: tuple[Example, ...] = ()
    glyphs: tuple[Glyph, ...] = ()
    digits: bool = True
    """False where the numbers are dots, colours or pictures."""
    digit_height: Annotated[float, Meta(ge=0, le=1)] = 0
    """As a share of the cell's; 0 if it is not known."""
    rim_slack: Annotated[float, Meta(ge=0.1, le=10)] = 1
    """Scales how far bevels and borders may stray."""
    brightness: tuple[_Factor, _Factor] = (1, 1)
    """The least and the most, where the player can dim the game."""
    edges: tuple[_Factor, _Factor] = (1, 1)
    """The least and the most by which bevels and borders scale, where gaps keep their width as cells grow."""

    def __post_init__(self) -> None:
        if not self.tiles and not self.examples:
            raise ValueError("needs at least one entry in `tiles` or `examples`")

    def knows(self, meaning: int) -> bool:
        parts: tuple[Tile | Example | Glyph, ...] = (*self.tiles, *self.examples, *self.glyphs)
        return any(part.meaning == meaning for part in parts)


@dataclass(frozen=True)
class CounterSpec:
    """Where a game keeps its mine counter. `segments` and `number` count down; `fraction` is flags/total.

    A bare number could be the timer, so `place`, `ground`, `icon` and `label` must single it out.
    """

    style: Literal["segments", "number", "fraction"]
    place: Literal[
        "above", "above-left", "above-right", "below", "below-left", "below-right", "left", "right"
    ]
    reach: Annotated[float, Meta(gt=0, le=100)] = 4  # how far from the grid it can lie, in cells
    light: Literal["red", "green", "blue"] = "red"  # of lit segments
    ground: Colour | None = None  # behind the digits
    icon: Colour | None = None  # just left of the digits
    label: Annotated[str, Meta(pattern="^[ -~]*[!-~][ -~]*$")] | None = None  # ASCII words just left of them
    otherwise: CounterSpec | None = None  # tried when this finds nothing


@dataclass(frozen=True)
class Look:
    themes: tuple[Theme, ...]
    counter: CounterSpec | None = None
    red_panel: bool | None = None
    """Whether red lights stand above the cells, where that tells this game from its clones."""

    def __post_init__(self) -> None:
        if not self.themes:
            raise ValueError("needs at least one entry in `themes`")
