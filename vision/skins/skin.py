"""A skin, and its text in a file."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass, field
from typing import Literal

import tomli_w

from solver.board import Cell
from vision.errors import VisionError
from vision.skins.habits import Habits
from vision.skins.look import Look, Theme
from vision.skins.tables import from_table, to_table

FORMAT = 3
"""Format 2 lacks some habits, and format 1 `examples` too."""
_WANTED = {
    Cell.COVERED: "a covered cell",
    0: "a blank",
    **{number: str(number) for number in range(1, 9)},
    Cell.FLAG: "flag",
    Cell.MINE: "a lost game",
}


@dataclass(frozen=True)
class Skin:
    name: str
    look: Look
    habits: Habits
    learned: bool = False
    about: str = ""

    def unknown(self) -> list[str]:
        """What a learned skin has no example of, in a player's words."""
        return unknown_to(self.look.themes[0]) if self.learned else []


def unknown_to(theme: Theme | None) -> list[str]:
    return [name for meaning, name in _WANTED.items() if not (theme and theme.knows(meaning))]


@dataclass(frozen=True, kw_only=True)
class _File:
    format: Literal[1, 2, 3]
    about: str = ""
    habits: Habits = field(default_factory=Habits)
    look: Look


def from_toml(name: str, text: str, learned: bool) -> Skin:
    """Raises VisionError, naming the first key that is wrong."""
    try:
        table = tomllib.loads(text)
        if isinstance(version := table.get("format"), int) and version > FORMAT:
            raise VisionError(f"It has format {version}, which needs a newer minesweeper-bot.")
        file = from_table(_File, table)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise VisionError(f"It is not valid TOML ({error}).") from error
    return Skin(name, file.look, file.habits, learned, file.about)


def to_toml(skin: Skin) -> str:
    file = _File(format=3, about=skin.about, habits=skin.habits, look=skin.look)
    return tomli_w.dumps(to_table(file))
