"""From the model's maps to a grid: its lines, and how far it reaches."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from templates import screen_model as model
from vision.grid import Grid, Picture
from vision.locate.dividers import Lines, snapped
from vision.locate.maps import Maps, Patch

FEWEST_CELLS = 4
"""Each way."""


def _lines(maps: Maps, patch: Patch, axis: int) -> Lines:
    """The lines between columns (axis 0) or rows (axis 1), right across the maps.

    The phase turns once in each cell, so its strongest frequency gives the pitch, and its angle the offset.
    """
    cosine, sine = maps.planes[model.PHASE][2 * axis : 2 * axis + 2]
    wave, places = ((cosine + 1j * sine) * patch.mask).sum(axis=axis), maps.places(axis)
    length = 64 * len(wave)
    spectrum = np.fft.fft(wave, length)
    peak = length // 8 + int(np.abs(spectrum[length // 8 : length * 3 // 4]).argmax())
    pitch = maps.step[axis] * length / peak
    first = places[0] - np.angle(spectrum[peak]) / (2 * np.pi) * pitch
    start, end = maps.box[axis] - 0.3 * pitch, maps.box[axis] + maps.box[axis + 2] + 0.3 * pitch
    return np.arange(start + (first - start) % pitch, end, pitch)


def fit_grid(picture: Picture, maps: Maps, patch: Patch) -> Grid | None:
    xs, ys = (_lines(maps, patch, axis) for axis in (0, 1))
    if min(len(xs), len(ys)) <= FEWEST_CELLS:
        return None
    board = _by_cell(maps, maps.planes[model.BOARD], xs, ys)
    rows = _best_run(_by_cell(maps, patch.mask.astype(np.float32), xs, ys).max(axis=1))
    for _ in range(2):
        columns = _best_run(board[rows].mean(axis=0))
        rows = _best_run(board[:, columns].mean(axis=1))
    if min(board[rows, columns].shape) < FEWEST_CELLS:
        return None
    return snapped(picture, xs[columns.start : columns.stop + 1], ys[rows.start : rows.stop + 1])


def _by_cell(maps: Maps, plane: NDArray[np.float32], xs: Lines, ys: Lines) -> NDArray[np.float32]:
    """`[row, column]`: a map's value in the middle of each cell."""
    x, y = (
        ((lines[1:] + lines[:-1]) / 2 - maps.box[axis]) / maps.step[axis] - 0.5
        for axis, lines in enumerate((xs, ys))
    )
    at = np.dstack(np.meshgrid(x, y)).astype(np.float32)
    return np.asarray(
        cv2.remap(plane, at[..., 0], at[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), "f"
    )


def _best_run(chances: NDArray[np.float32]) -> slice:
    """The run of lines whose chances exceed a half by the most in all. It can bridge a banner."""
    sums = np.concatenate([[0], np.cumsum(chances - 0.5)])
    stop = int((sums - np.minimum.accumulate(sums))[1:].argmax()) + 1
    return slice(int(sums[:stop].argmin()), stop)
