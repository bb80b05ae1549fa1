"""Where a board's cells lie in a picture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.board import Position

Picture = NDArray[np.uint8]
"""Rows, columns, then blue, green and red."""


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def of(cls, picture: NDArray[np.generic]) -> Box:
        """All of a picture."""
        return cls(0, 0, picture.shape[1], picture.shape[0])

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(max(self.y, 0), max(self.bottom, 0)), slice(max(self.x, 0), max(self.right, 0))

    def shifted(self, x: int, y: int) -> Box:
        return Box(self.x + x, self.y + y, self.width, self.height)

    def grown(self, margin: int) -> Box:
        return Box(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def within(self, other: Box) -> Box:
        """The part that both boxes share; it has no width or no height if there is none."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(x, y, max(right - x, 0), max(bottom - y, 0))

    def joined(self, other: Box) -> Box:
        """The least box that holds both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Box(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)

    @property
    def middle(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def gap_to(self, other: Box) -> int:
        """Across and down together; 0 if the boxes touch."""
        return max(self.x - other.right, other.x - self.right, 0) + max(
            self.y - other.bottom, other.y - self.bottom, 0
        )

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom


@dataclass(frozen=True)
class Grid:
    """Each line keeps its own position, since some games spread spare pixels unevenly."""

    col_edges: tuple[float, ...]
    row_edges: tuple[float, ...]

    @classmethod
    def even(cls, box: tuple[float, float, float, float], rows: int, columns: int) -> Grid:
        x, y, width, height = box
        return cls(
            tuple(np.linspace(x, x + width, columns + 1).tolist()),
            tuple(np.linspace(y, y + height, rows + 1).tolist()),
        )

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return len(self.row_edges) - 1, len(self.col_edges) - 1

    @property
    def pitch(self) -> float:
        return (self.col_edges[-1] - self.col_edges[0]) / self.shape[1]

    @property
    def cell_size(self) -> tuple[float, float]:
        """Width and height."""
        return self.pitch, (self.row_edges[-1] - self.row_edges[0]) / self.shape[0]

    @property
    def box(self) -> Box:
        x, y = round(self.col_edges[0]), round(self.row_edges[0])
        return Box(x, y, round(self.col_edges[-1]) - x, round(self.row_edges[-1]) - y)

    def cell_box(self, cell: Position) -> Box:
        row, column = cell
        x, y = round(self.col_edges[column]), round(self.row_edges[row])
        return Box(x, y, round(self.col_edges[column + 1]) - x, round(self.row_edges[row + 1]) - y)

    def centre(self, cell: Position) -> tuple[int, int]:
        """The x and y of a cell's middle pixel."""
        box = self.cell_box(cell)
        return box.x + box.width // 2, box.y + box.height // 2

    def lies_on(self, other: Grid | None) -> bool:
        """Whether it has the same cells. Two searches may place a line a pixel apart."""
        if other is None or self.shape != other.shape:
            return False
        return bool(np.abs(np.subtract(self.box, other.box)).max() < self.pitch / 4)

    def shifted(self, x: float, y: float) -> Grid:
        return Grid(tuple(edge + x for edge in self.col_edges), tuple(edge + y for edge in self.row_edges))
