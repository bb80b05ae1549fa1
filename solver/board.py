"""What a player can see of a game: the cells and the mine total."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum

import numpy as np
from numpy.typing import NDArray

Position = tuple[int, int]
"""(row, column), from 0."""

SIDES = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
"""The steps from a cell to its neighbours, in reading order."""


class Cell(IntEnum):
    """Every look of a cell but a number. An open cell with a number is that number, 0 to 8."""

    UNKNOWN_NUMBER = 9  # open, so no mine, but it says nothing about its neighbours
    COVERED = 10
    FLAG = 11
    QUESTION = 12
    MINE = 13
    CROSSED_FLAG = 14
    UNREADABLE = 15


# Indexed by cell value. Text does not tell an unknown number from an unreadable cell.
SYMBOLS = "012345678#.F?*X#"


class State(StrEnum):
    FRESH = "fresh"
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"
    OVER = "over"  # ended, but the picture does not tell how


class Start(StrEnum):
    """What a game promises of the first click."""

    SAFE = "safe"
    OPENING = "opening"
    UNPROTECTED = "unprotected"


class Source(StrEnum):
    """Where a mine total came from. An assumed one proves nothing."""

    GIVEN = "given"
    READ = "read"
    ASSUMED = "assumed"
    NONE = "none"


class BoardError(ValueError):
    """A board that cannot be used. The message is meant for the person who supplied it."""


class ImpossibleBoard(BoardError):
    """No layout of mines fits. `cells` are the numbers in conflict; none if only the total is."""

    def __init__(self, message: str, cells: Iterable[Position] = ()) -> None:
        super().__init__(message)
        self.cells = tuple(cells)


def cell_name(cell: Position) -> str:
    """A cell as people are told it, counting from 1."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def positions(mask: NDArray[np.bool_]) -> list[Position]:
    """The cells that a mask selects, in reading order."""
    rows, columns = np.nonzero(mask)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def block(cell: Position) -> tuple[slice, slice]:
    """A cell and its neighbours, as an index."""
    return slice(max(cell[0] - 1, 0), cell[0] + 2), slice(max(cell[1] - 1, 0), cell[1] + 2)


def count_around(mask: NDArray[np.bool_]) -> NDArray[np.int8]:
    """How many of each cell's neighbours the mask selects."""
    padded = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), np.int8)
    padded[1:-1, 1:-1] = mask
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - mask


@dataclass(frozen=True, eq=False)
class Board:
    """`cells[row, column]` is a number or a `Cell`. `mines` is the total, flagged ones included."""

    cells: NDArray[np.int8]
    mines: int | None = None
    source: Source = Source.GIVEN

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", np.ascontiguousarray(self.cells, dtype=np.int8))
        if self.mines is None:
            object.__setattr__(self, "source", Source.NONE)

    @classmethod
    def from_rows(cls, rows: Sequence[str], mines: int | None = None) -> Board:
        """Builds a board from rows of `0`-`8`, `.`, `F`, `?`, `*`, `X` and `#`."""
        if not rows or not rows[0]:
            raise BoardError("The board has no cells.")
        cells = np.empty((len(rows), len(rows[0])), np.int8)
        for index, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise BoardError(f"Row {index + 1} has {len(row)} cells, but row 1 has {len(rows[0])}.")
            cells[index] = values = [SYMBOLS.rfind(symbol) for symbol in row]
            if -1 in values:
                column = values.index(-1)
                raise BoardError(f"{row[column]!r} at {cell_name((index, column))} is not a cell.")
        return cls(cells, mines)

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def rows(self) -> list[str]:
        return ["".join(SYMBOLS[value] for value in row) for row in self.cells.tolist()]

    @property
    def opened(self) -> NDArray[np.bool_]:
        return self.cells <= Cell.UNKNOWN_NUMBER.value

    @property
    def covered(self) -> NDArray[np.bool_]:
        """Flags and question marks are a person's opinion, so those cells count as covered."""
        return (self.cells >= Cell.COVERED.value) & (self.cells <= Cell.QUESTION.value)

    def with_total(self, mines: int | None, source: Source = Source.GIVEN) -> Board:
        return replace(self, mines=mines, source=source)

    def neighbours(self, cell: Position) -> Iterator[Position]:
        height, width = self.cells.shape
        for down, right in SIDES:
            if 0 <= cell[0] + down < height and 0 <= cell[1] + right < width:
                yield cell[0] + down, cell[1] + right
