"""What the side model takes and gives. Reading and training share this.

The model sees each side of a grid turned to the top, with a few lines of cells within and beyond it. It is
told how well they match the board's own cells, since a small network is slow to learn to compare.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

MODEL = Path(__file__).with_name("sides.onnx")
SIDES = ("top", "right", "bottom", "left")
"""In the order in which `np.rot90` brings them to the top."""
SHIFTS = (-2, -1, 0, 1, 2)
"""The lines by which a side may have to move outwards; the first and the last stand for any more too. The
model gives a score for each, and then the log-odds that the side is open."""
CELL, BLOCK = 12, 4
"""In the model's pixels: a cell, and one of its nine parts."""
DEPTH, LENGTH, EXAMPLES = 3, 12, 40
"""In cells: what the model sees each way across a side and along it, and what all those are matched with."""
Floats = NDArray[np.float32]
Image = NDArray[np.uint8]
Pixels = NDArray[np.uint32]
"""Each packs blue, green, red, and a fourth byte that is 0 beyond the picture. They are quick to turn."""


def measures(picture: Image, xs: Sequence[float], ys: Sequence[float]) -> Floats:
    """`[measure, y, x]` for each block. The four sides lie one above another, each with its two corners."""
    board = _evened(picture, xs, ys)
    turned = [np.rot90(board, turns) for turns in range(4)]
    strips = _colours(np.vstack([each[: 2 * DEPTH * CELL, _along(each.shape[1])] for each in turned]))
    cells = strips[:3].reshape(3, -1, CELL, LENGTH + 2, CELL)
    contrast = cells - _mean_across(cells.mean(axis=2, keepdims=True), CELL)
    sides = np.split(cells, 4, axis=1)
    misfits = np.hstack([_misfits(side, _examples(each)) for side, each in zip(sides, turned, strict=True)])
    # A margin is flat, and much the same on every side.
    rows = _mean_across(strips, BLOCK).reshape(4, 4, 2 * DEPTH * CELL, -1)
    margins = np.median(rows[..., 4:-4:3], axis=3, keepdims=True)
    unlike = np.array([np.abs(rows - np.roll(margins, turns, 1)).sum(0) for turns in range(4)])
    by_pixel = (contrast / np.sqrt(np.abs(contrast) + 2) / 4).reshape(3, strips.shape[1], -1, BLOCK)
    seen = rows[3].reshape(by_pixel.shape[1:3]) / 255
    by_row = seen * np.vstack(
        [
            by_pixel.transpose(0, 3, 1, 2).reshape(-1, *seen.shape),
            np.log1p(unlike / 6).reshape(-1, *seen.shape) / 2,
            np.log1p(misfits / 2).repeat(CELL // BLOCK, axis=-1) / 2,
            [np.ones_like(seen)],
        ]
    )
    planes = np.vstack(by_row.reshape(len(by_row), -1, BLOCK, seen.shape[1]).swapaxes(1, 2))
    which_side = np.eye(4, dtype=np.float32).repeat(planes[0].size // 4, axis=1).reshape(4, *planes.shape[1:])
    return np.vstack([planes, which_side])


def _evened(picture: Image, xs: Sequence[float], ys: Sequence[float]) -> Pixels:
    """The grid with cells of one size, and `DEPTH` more lines all round."""
    x, y = (
        np.interp(
            (np.arange(CELL * (len(edges) + 2 * DEPTH - 1)) + 0.5) / CELL,
            np.arange(len(edges) + 2 * DEPTH),
            np.pad(edges, DEPTH, "reflect", reflect_type="odd") - 0.5,
        ).astype(np.float32)
        for edges in (xs, ys)
    )
    left, top = max(int(x[0]), 0), max(int(y[0]), 0)
    near = picture[top : int(y[-1]) + 2, left : int(x[-1]) + 2]
    part = cv2.blur(near, [round(places[1] - places[0]) | 1 for places in (x, y)])
    across, down = np.meshgrid(x - left, y - top)
    image = cv2.remap(part, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    image = cv2.cvtColor(image, cv2.COLOR_BGR2BGRA)
    image[(y < -0.5) | (y > len(picture) - 0.5), :, 3] = 0
    image[:, (x < -0.5) | (x > picture.shape[1] - 0.5), 3] = 0
    return image.view(np.uint32)[..., 0]


def _colours(pixels: Pixels) -> Floats:
    """`[channel, ...]`."""
    return np.ascontiguousarray(pixels.ravel().view(np.uint8).reshape(-1, 4).T, np.float32).reshape(
        4, *pixels.shape
    )


def _mean_across(values: Floats, width: int) -> Floats:
    """Of each run of so many along the last axis. NumPy's own mean is slow on short runs."""
    return (values.reshape(-1, width) @ np.full(width, 1 / width, np.float32)).reshape(*values.shape[:-1], -1)


def _along(width: int) -> NDArray[np.intp]:
    """The pixels of columns that are spread evenly along a side, between the two beyond its ends."""
    last = width // CELL - DEPTH - 1
    columns = np.r_[DEPTH - 1, np.linspace(DEPTH, last, LENGTH).round(), last + 1]
    return (CELL * columns[:, None] + np.arange(CELL)).astype(int).ravel()


def _examples(board: Pixels) -> Floats:
    """`[channel, cell, y, x]`: some of the inner cells, since the outer lines are in question."""
    inner = np.s_[DEPTH + 1 : -DEPTH - 1]
    cells = board.reshape(len(board) // CELL, CELL, -1, CELL).swapaxes(1, 2)[inner, inner]
    places = np.linspace(0, cells.shape[0] * cells.shape[1] - 1, EXAMPLES).round().astype(int)
    return _colours(cells[np.divmod(places, cells.shape[1])])[:3]


def _misfits(cells: Floats, examples: Floats) -> Floats:
    """`[measure, y, column]`, in grey levels, for each row of pixels in a side's cells: how uneven it is, how
    far from the likest example's, and the same of the row with all those below it in its cell.
    """
    own = cells.transpose(2, 0, 4, 1, 3).reshape(CELL, 3 * CELL, -1)
    others = examples.transpose(2, 1, 0, 3).reshape(CELL, EXAMPLES, -1)
    squares = (own**2).sum(1, keepdims=True) + (others**2).sum(2, keepdims=True) - 2 * others @ own
    lower = np.triu(np.ones((CELL, CELL), np.float32))
    below = np.tensordot(lower / lower.sum(axis=1, keepdims=True), squares, 1)
    uneven = own.reshape(CELL, 3, CELL, -1).var(axis=2).mean(axis=1)
    found = np.array([uneven, squares.min(1) / (3 * CELL), below.min(1) / (3 * CELL)])
    return np.sqrt(found.clip(0)).reshape(3, CELL, 2 * DEPTH, -1).swapaxes(1, 2).reshape(3, -1, LENGTH + 2)
