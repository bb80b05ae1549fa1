"""Board sizes."""

from __future__ import annotations

import re
from typing import NamedTuple

from solver.board import BoardError

MAX_CELLS = 250_000


class Level(NamedTuple):
    width: int
    height: int
    mines: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}x{self.mines}"


LEVELS = {"beginner": Level(9, 9, 10), "intermediate": Level(16, 16, 40), "expert": Level(30, 16, 99)}


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise BoardError("A board needs at least one row and one column.")
    if width * height > MAX_CELLS:
        raise BoardError(f"A board of {width}x{height} is too large: the limit is {MAX_CELLS:,} cells.")


def check_level(level: Level) -> None:
    """Raises BoardError unless a game can be played at this level."""
    check_size(level.width, level.height)
    most = level.width * level.height - 1
    if not 0 <= level.mines <= most:
        raise BoardError(
            f"A board of {level.width}x{level.height} holds 0 to {most} mines, not {level.mines}."
        )


def parse_level(text: str) -> Level:
    """Reads `beginner`, `intermediate`, `expert` or WIDTHxHEIGHTxMINES."""
    name = text.strip().lower()
    if name in LEVELS:
        return LEVELS[name]
    match = re.fullmatch(r"([0-9]{1,9})x([0-9]{1,9})[x/]([0-9]{1,9})", name)
    if not match:
        raise BoardError(
            f"{text!r} is not a level. Give {', '.join(LEVELS)}, or WIDTHxHEIGHTxMINES such as 30x16x99."
        )
    level = Level(*map(int, match.groups()))
    check_level(level)
    return level
