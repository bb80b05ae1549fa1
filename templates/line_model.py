"""What the line model takes and gives. Reading and training share this."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

MODEL = Path(__file__).with_name("line.onnx")
ROWS, DIGIT = 24, 14
"""The height of a line's picture, and that of a digit in its middle, in pixels."""
STRIDE = 2
"""Pixels of the picture to one column of the answer."""
CHARACTERS = "0123456789/-:.abcdefghijklmnopqrstuvwxyz #?"
"""A column holds the log-odds that a character has its middle there, and then a score for each of these.
A space has no middle. `#` is an icon or any other sign, and `?` is a character that is partly hidden."""
FAINT = 6
"""Grey levels added to a line's spread, so that noise on bare ground is not blown up into text."""


def prepared(lines: NDArray[np.uint8]) -> NDArray[np.float32]:
    """From `[line, y, x, channel]` to `[line, channel, y, x]`, each line centred and scaled by itself."""
    planes = np.ascontiguousarray(lines.transpose(0, 3, 1, 2), np.float32)
    planes -= planes.mean(axis=(2, 3), keepdims=True)
    return planes / (planes.std(axis=(1, 2, 3), keepdims=True) + FAINT)
