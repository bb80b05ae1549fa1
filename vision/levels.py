"""The sizes that most games offer."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

_TOTALS = {(8, 8): 10, (9, 9): 10, (8, 10): 10, (16, 16): 40, (14, 18): 40, (16, 30): 99, (20, 24): 99}
USUAL_SHAPES = sorted({*_TOTALS, *(shape[::-1] for shape in _TOTALS)})


def usual_total(shape: tuple[int, ...]) -> int | None:
    """The mines on a board of this size, either way up, if the size is a usual one."""
    return _TOTALS.get((min(shape), max(shape)))


def is_usual(rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each of these sizes is square, or one of the usual levels."""
    return np.asarray((rows == columns) | (np.c_[rows, columns][:, None] == USUAL_SHAPES).all(2).any(1))


def is_short(rows: int, columns: int) -> NDArray[np.bool_]:
    """Whether more rows would make this size a usual level, and whether more columns would."""
    lacking = np.subtract(USUAL_SHAPES, (rows, columns))
    return np.asarray(((lacking > 0) & (lacking[:, ::-1] == 0)).any(axis=0))
