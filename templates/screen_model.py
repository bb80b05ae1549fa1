"""What the screen model and the panel model take and give. Reading and training share this."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

MODEL = Path(__file__).with_name("screen.onnx")
STRIDE = 4
"""Pixels of the picture to one of a map."""
BLOCK = 32
"""The sides of the model's input are multiples of this."""
BEYOND = 4
"""The least padding on each side."""
PITCH = 11
"""The size of cell, in pixels, at which the model sees best. It notices boards from a quarter of that."""

BOARD, REGION, HEXAGONS, TRIANGLES = range(4)
"""Maps of log-odds: the whole cells of a board, the game's own part of the picture, and other shapes."""
SIZE = slice(4, 6)
"""The logarithm of a cell's width and of its height, as multiples of `PITCH`."""
PHASE = slice(6, 10)
"""The cosine and sine of the place within the cell, across and then down. A line between cells is at 0."""
MAPS = 10

PANEL_MODEL = MODEL.with_name("panel.onnx")
ICONS, COUNTERS, BUTTONS = PARTS = range(3)
"""The panel model's maps of log-odds: the boxes of small pictures, of a panel's numbers, and of buttons."""
TEXT = slice(3, 5)
"""Its map of the lines of text. Small lines lie close, so it has the upper and the lower half of each row."""
INSET, TEXT_INSET = 0.12, 0.2
"""Of its height, what a box lacks on each side, and a line above and below, so that neighbours stay apart."""
TEXT_REACH = 0.3
"""Of its height, how far a line reaches beyond each end, so that a label and its number run together."""


def prepared(picture: NDArray[np.uint8]) -> NDArray[np.float32]:
    """`[plane, y, x]`: each colour's local contrast, with faint lines lifted, and then a plane of ones.

    Padding is zero in every plane, so the last tells the model where the picture ends.
    """
    colours = picture.astype(np.float32)
    contrast = (colours - cv2.blur(colours, (13, 13))).transpose(2, 0, 1)
    planes = np.ones((4, *picture.shape[:2]), np.float32)
    planes[:3] = contrast / (np.sqrt(np.abs(contrast) + 2) * 4)
    return planes
