"""Cuts cells out of a picture, all to one size."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from solver.board import Position
from templates.cell_model import SIDE
from vision.grid import Box, Grid, Picture

Images = NDArray[np.uint8]
"""`[cell, y, x, channel]`, in red, green and blue like the colours of a skin."""
TINY = 0.26
"""Of a cell's height."""


def cut_cells(picture: Picture, grid: Grid, cells: Iterable[Position]) -> Images:
    images = []
    for row, column in cells:
        left, right = grid.col_edges[column : column + 2]
        top, bottom = grid.row_edges[row : row + 2]
        images.append(_cut(picture, left, top, right - left, bottom - top))
    return np.ascontiguousarray(np.array(images, np.uint8).reshape(-1, SIDE, SIDE, 3)[..., ::-1])


def _cut(picture: Picture, left: float, top: float, width: float, height: float) -> NDArray[np.generic]:
    # A large cell is cut at a multiple of the size and then averaged down, which keeps its thin lines.
    side = SIDE * max(round(width / SIDE + 0.2), 1)
    across, down = width / side, height / side
    to_picture = np.array([[across, 0, left + across / 2 - 0.5], [0, down, top + down / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    image = cv2.warpAffine(picture, to_picture, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    if side == SIDE:
        return image
    _enlarge_tiny_digit(image)
    return cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _enlarge_tiny_digit(image: NDArray[np.integer | np.floating]) -> None:
    """Some games keep their text small however large the cell, and shrinking would wipe it out."""
    side = len(image)
    face = image[side // 6 : -side // 6, side // 6 : -side // 6]
    grey = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
    x, y, width, height = cv2.boundingRect(
        cv2.bitwise_not(cv2.inRange(grey, int(grey[0, 0]) - 30, int(grey[0, 0]) + 30))
    )
    mark = Box(x + width // 2, y + height // 2, 0, 0).grown(round(0.7 * height))
    if max(width, side / 10) < height < TINY * side and mark.within(Box.of(face)) == mark:
        face[:] = cv2.resize(face[mark.slices], face.shape[:2], interpolation=cv2.INTER_CUBIC)
