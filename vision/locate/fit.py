"""From the model's maps to a grid: its lines, and how far it reaches."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from templates import screen_model as model
from vision.cells.masks import EDGES
from vision.grid import Grid, Picture
from vision.levels import is_usual
from vision.locate.dividers import Lines, snapped
from vision.locate.maps import Maps, Patch

FEWEST_CELLS = 4
"""Each way."""
USUAL_SIZE = 2.5
"""The log-odds in favour of a board that is square or of a usual size."""
DOUBT = 5.0
"""A grid whose log-odds trail the best by less is worth trying against the rules."""
MOST_VARIANTS = 12


@dataclass(frozen=True)
class Found:
    grid: Grid
    chances: Mapping[str, float]
    """For each side, the model's chance that it is open."""
    odds: float
    """The model's log-odds of just this extent."""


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


def fit_grids(picture: Picture, maps: Maps, patch: Patch) -> list[Found]:
    """The likeliest grid in a patch of board, and then others where the model is in doubt."""
    xs, ys = (_lines(maps, patch, axis) for axis in (0, 1))
    if min(len(xs), len(ys)) <= FEWEST_CELLS:
        return []
    board, beyond = (_by_cell(maps, maps.planes[kind], xs, ys) for kind in (model.BOARD, model.OPEN))
    rows = _best_run(_by_cell(maps, patch.mask.astype(np.float32), xs, ys).max(axis=1))
    for _ in range(2):
        columns = _best_run(board[rows].mean(axis=0))
        rows = _best_run(board[:, columns].mean(axis=1))
    if min(board[rows, columns].shape) < FEWEST_CELLS:
        return []
    xs, ys = snapped(picture, xs, ys, rows, columns)
    # A corner cell lies along two sides, and speaks for neither.
    chances = {side: float(beyond[rows, columns][edge][1:-1].mean()) for side, edge in EDGES.items()}
    odds = {}
    for (across, by_columns), (down, by_rows) in itertools.product(
        _runs_like(columns, board[rows].mean(axis=0)), _runs_like(rows, board[:, columns].mean(axis=1))
    ):
        shape = down[1] - down[0], across[1] - across[0]
        if min(shape) >= FEWEST_CELLS:
            odds[across, down] = by_columns + by_rows + USUAL_SIZE * is_usual(shape)
    likeliest = sorted(odds, key=lambda runs: -odds[runs])[:MOST_VARIANTS]
    return [
        Found(
            Grid(tuple(xs[left : right + 1].tolist()), tuple(ys[top : bottom + 1].tolist())),
            chances,
            odds[(left, right), (top, bottom)],
        )
        for (left, right), (top, bottom) in likeliest
        if odds[(left, right), (top, bottom)] > odds[likeliest[0]] - DOUBT
    ]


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
    """The run of lines whose chances exceed a half by the most in all. It can bridge a dialog."""
    sums = np.concatenate([[0], np.cumsum(chances - 0.5)])
    stop = int((sums - np.minimum.accumulate(sums))[1:].argmax()) + 1
    return slice(int(sums[:stop].argmin()), stop)


def _runs_like(run: slice, chances: NDArray[np.float32]) -> list[tuple[tuple[int, int], float]]:
    """The start and stop of each run with up to two lines more or less at an end, and its log-odds."""
    sums = np.concatenate([[0], np.cumsum(np.log((chances + 1e-3) / (1.001 - chances)))])
    starts, stops = (range(max(end - 2, 0), min(end + 3, len(sums))) for end in (run.start, run.stop))
    return [((start, stop), sums[stop] - sums[start]) for start in starts for stop in stops]
