"""One colour scheme of a game: what its tiles and glyphs look like. It is a table of a skin file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from solver.board import Cell
from vision.cells import SIDE, SKETCH, Looks
from vision.shapes import Floats
from vision.tables import Colour, Table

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
_SHADES = " .:-=+*#%@"


def _colour(values: Floats) -> Colour:
    red, green, blue = (round(value) for value in np.clip(values, 0, 255).tolist())
    return red, green, blue


@dataclass(frozen=True)
class Tile:
    """What a cell looks like apart from its glyph. An `open` tile with no glyph is a 0."""

    meaning: int
    faces: tuple[Colour, ...]
    """One colour, or several between which the lighting runs."""
    bevel: float = 0
    border: float = 0
    only_lost: bool = False

    @classmethod
    def measured(cls, meaning: int, looks: Looks) -> Tile:
        bevel, border = np.median(looks.rim, axis=0).tolist()
        return cls(meaning, (_colour(np.median(looks.face, axis=0)),), round(bevel), round(border))

    @classmethod
    def from_table(cls, table: Table) -> Tile:
        table.allow("is", "face", "bevel", "border", "only_lost")
        return cls(
            table.choice("is", MEANINGS),
            table.colours("face"),
            table.number("bevel", -255, 255, 0),
            table.number("border", -255, 255, 0),
            table.switch("only_lost", False),
        )

    def to_table(self) -> dict[str, Any]:
        table = {"is": NAMES[self.meaning], "face": self.faces, "bevel": self.bevel, "border": self.border}
        return table | ({"only_lost": True} if self.only_lost else {})


@dataclass(frozen=True)
class Glyph:
    """A glyph that was learned from the game itself."""

    meaning: int
    face: Colour
    ink: Colour
    drawing: tuple[str, ...]
    """The ink, in shades from " " to "@"."""
    thumbnail: bytes
    """The sketch of the cell, as red, green and blue."""

    @classmethod
    def measured(cls, meaning: int, looks: Looks) -> Glyph:
        """The most typical of some cells that look alike."""
        typical = int((looks.shape @ looks.shape.mean(axis=0)).argmax())
        shades = np.round(looks.mask[typical] * (len(_SHADES) - 1)).astype(int).tolist()
        drawing = tuple("".join(_SHADES[shade] for shade in row) for row in shades)
        thumbnail = np.round(looks.sketch[typical]).astype(np.uint8).tobytes()
        return cls(
            meaning, _colour(looks.face[typical]), _colour(np.median(looks.ink, axis=0)), drawing, thumbnail
        )

    @property
    def sketch(self) -> Floats:
        return np.frombuffer(self.thumbnail, np.uint8).astype(np.float32)

    @cached_property
    def mask(self) -> Floats:
        shades = [[_SHADES.index(shade) for shade in row] for row in self.drawing]
        return (np.array(shades) / (len(_SHADES) - 1)).astype(np.float32)

    @classmethod
    def from_table(cls, table: Table) -> Glyph:
        table.allow("is", "face", "ink", "drawing", "thumbnail")
        drawing, rows = table.words("drawing"), table.words("thumbnail")
        if len(drawing) != SIDE or any(len(row) != SIDE or set(row) - set(_SHADES) for row in drawing):
            raise table.error("drawing", f"{SIDE} rows of {SIDE} characters out of {_SHADES!r}")
        if len(rows) != SKETCH or not all(
            re.fullmatch(" ".join(["[0-9a-fA-F]{6}"] * SKETCH), row) for row in rows
        ):
            raise table.error("thumbnail", f"{SKETCH} rows of {SKETCH} colours such as ff8000")
        face, ink = table.colours("face")[0], table.colours("ink")[0]
        return cls(table.choice("is", MEANINGS), face, ink, drawing, bytes.fromhex("".join(rows)))

    def to_table(self) -> dict[str, Any]:
        rows = [
            row.tobytes().hex(" ", 3) for row in np.frombuffer(self.thumbnail, np.uint8).reshape(SKETCH, -1)
        ]
        table = {"is": NAMES[self.meaning], "face": self.face, "ink": self.ink}
        return table | {"drawing": self.drawing, "thumbnail": rows}


@dataclass(frozen=True)
class Theme:
    name: str = ""
    tiles: tuple[Tile, ...] = ()
    inks: Mapping[int, tuple[Colour, ...]] = field(default_factory=dict)
    """The mean colour of each symbol, as far as it is known."""
    glyphs: tuple[Glyph, ...] = ()
    digits: bool = True
    """False where the numbers are dots, colours or pictures."""
    digit_height: float = 0
    """As a share of the cell's; 0 if it is not known."""
    rim_slack: float = 1
    """Scales how far bevels and borders may stray."""
    brightness: tuple[float, ...] = (1, 1)
    """The least and the most, where the player can dim the game."""
    edges: tuple[float, ...] = (1, 1)
    """The least and the most by which bevels and borders scale, where gaps keep their width as cells grow."""

    def toned(self, gamma: float, gain: float, edge: float) -> Theme:
        """The theme as a display with another response would show it, and with its edges scaled."""

        def tone(colour: Colour) -> Colour:
            return _colour((255 * (np.array(colour) * gain / 255) ** gamma).astype(np.float32))

        tiles = tuple(
            replace(
                tile, faces=tuple(map(tone, tile.faces)), bevel=tile.bevel * edge, border=tile.border * edge
            )
            for tile in self.tiles
        )
        inks = {meaning: tuple(map(tone, colours)) for meaning, colours in self.inks.items()}
        shades = (
            np.clip(255 * (np.arange(256) * gain / 255) ** gamma, 0, 255).round().astype(np.uint8).tobytes()
        )
        glyphs = tuple(
            replace(
                glyph, face=tone(glyph.face), ink=tone(glyph.ink), thumbnail=glyph.thumbnail.translate(shades)
            )
            for glyph in self.glyphs
        )
        return replace(self, tiles=tiles, inks=inks, glyphs=glyphs)

    def knows(self, meaning: int) -> bool:
        return any(part.meaning == meaning for part in (*self.tiles, *self.glyphs))  # type: ignore[attr-defined]

    @classmethod
    def from_table(cls, table: Table) -> Theme:
        table.allow(
            "name", "tiles", "inks", "glyphs", "digits", "digit_height", "rim_slack", "brightness", "edges"
        )
        inks = table.table("inks")
        inks.allow(*MEANINGS)
        theme = cls(
            table.word("name", ""),
            tuple(map(Tile.from_table, table.tables("tiles"))),
            {MEANINGS[name]: inks.colours(name) for name in inks.values},
            tuple(map(Glyph.from_table, table.tables("glyphs"))),
            table.switch("digits", True),
            table.number("digit_height", 0, 1, 0),
            table.number("rim_slack", 0.1, 10, 1),
            table.numbers("brightness", 2, 0.1, 4, (1, 1)),
            table.numbers("edges", 2, 0.1, 4, (1, 1)),
        )
        if not theme.tiles:
            raise table.error("tiles", "a list of at least one tile")
        return theme

    def to_table(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "digits": self.digits,
            "digit_height": self.digit_height,
            "rim_slack": self.rim_slack,
            "brightness": self.brightness,
            "edges": self.edges,
            "inks": {NAMES[meaning]: colours for meaning, colours in sorted(self.inks.items())},
            "tiles": [tile.to_table() for tile in self.tiles],
            "glyphs": [glyph.to_table() for glyph in self.glyphs],
        }
