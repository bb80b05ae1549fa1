"""Sets of cells on a board."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def around(mask: Mask, diagonals: bool = True) -> NDArray[np.uint8]:
    """How many neighbours of each cell the mask selects."""
    kernel = np.array([[diagonals, 1, diagonals], [1, 0, 1], [diagonals, 1, diagonals]], np.float32)
    return np.asarray(
        cv2.filter2D(mask.astype(np.uint8), -1, kernel, borderType=cv2.BORDER_CONSTANT), np.uint8
    )


def mask_of(members: NDArray[np.intp], shape: tuple[int, ...]) -> Mask:
    """The cells with these places in reading order."""
    mask = np.zeros(shape, bool)
    mask.flat[members] = True
    return mask
