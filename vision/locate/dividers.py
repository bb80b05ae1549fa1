"""Moves the model's lines to where the picture shows the dividers, to a fraction of a pixel.

Everything here looks for upright lines. Level ones are found by passing the picture transposed.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.grid import Grid, Picture

Lines = NDArray[np.float64]
Strengths = NDArray[np.float32]
WORKING_PITCH = 16
"""Larger cells are halved, as long as they stay this large."""
FAINTEST = 0.4
"""The root of the step in grey levels by which dividers must stand out, on average along them."""


def snapped(picture: Picture, xs: Lines, ys: Lines) -> Grid:
    """Where no divider shows, the lines stay as they are."""
    left, top = (max(int(lines[0] - 2), 0) for lines in (xs, ys))
    part, scale = picture[top : round(ys[-1]) + 2, left : round(xs[-1]) + 2], 1
    while min(xs[1] - xs[0], ys[1] - ys[0]) / scale >= 2 * WORKING_PITCH:
        part, scale = np.asarray(cv2.resize(part, None, fx=0.5, fy=0.5), np.uint8), 2 * scale
    xs, ys = (xs - left) / scale, (ys - top) / scale
    columns, rows = _snapped(part, xs, ys), _snapped(np.asarray(cv2.transpose(part), np.uint8), ys, xs)
    return Grid(tuple((scale * columns).tolist()), tuple((scale * rows).tolist())).shifted(left, top)


def _snapped(picture: Picture, lines: Lines, across: Lines) -> Lines:
    pitch, middles = lines[1] - lines[0], (across[1:] + across[:-1]) / 2
    # These edges are too long to be part of a glyph.
    edges = upright_edges(picture, middles[:: -(-len(middles) // 16)], 0.8 * (across[1] - across[0]), parts=7)
    profile = np.sqrt(edges).mean(axis=0)
    half = max(round(0.3 * pitch), 2)
    pattern = _around(profile, lines[1:-1], np.arange(-half, half + 1)).mean(axis=0)
    if np.ptp(pattern) < FAINTEST:
        return lines
    pattern -= pattern.mean()
    fit = np.correlate(np.pad(profile, half, mode="edge"), pattern, "valid")
    weakest = 0.25 * float(pattern @ pattern)
    peaks = np.array([_peak(fit, line, max(0.15 * pitch, 1.5), weakest) for line in lines.tolist()])
    moved = centred(edges, straighten(peaks))
    return moved if np.abs(moved - lines).mean() < 0.13 * pitch else lines


def upright_edges(picture: Picture, middles: Lines, length: float, parts: int = 3) -> Strengths:
    """`[band, x]`: the colour step at x that runs straight through a band `length` pixels high.

    Colour is averaged along the line before it is compared, which lifts a faint chequer out of noise.
    All parts of the band must agree, which text and photographs seldom do.
    """
    each = max(round(length / parts), 1)
    offsets = (np.arange(parts * each) - (parts * each - 1) / 2) * length / (parts * each)
    rows = np.clip(np.floor(middles[:, None] + offsets).astype(int), 0, len(picture) - 1)
    bands = picture[rows].reshape(len(middles), parts, each, -1, 3)
    padded = np.empty((len(middles), parts, picture.shape[1] + 3, 3), np.int16)
    sums = padded[:, :, 2:-1]
    sums[:] = bands[:, :, 0]
    for row in range(1, each):  # several times faster than `sum` across an inner axis
        sums += bands[:, :, row]
    padded[:, :, :2], padded[:, :, -1:] = sums[:, :, :1], sums[:, :, -1:]
    # A step over three pixels survives blurring; one over a single pixel keeps hairlines sharp.
    agreed = np.zeros(padded[:, 0, 3:].shape, np.int16)
    for steps in (padded[:, :, 2:-1] - padded[:, :, 1:-2], padded[:, :, 3:] - padded[:, :, :-3]):
        agreed += np.maximum(np.maximum(steps.min(axis=1), -steps.max(axis=1)), 0)
    strongest = np.maximum(np.maximum(agreed[..., 0], agreed[..., 1]), agreed[..., 2])
    return np.divide(strongest, 2 * each, dtype=np.float32)


def _around(profile: NDArray[np.floating], lines: Lines, offsets: NDArray[np.floating | np.integer]) -> Lines:
    return np.interp(lines[:, None] + offsets, np.arange(len(profile)), profile)


def _peak(fit: NDArray[np.floating], expected: float, slack: float, weakest: float) -> float:
    """The top of `fit` near `expected`, to a fraction of a pixel; `expected` if there is none."""
    low, high = round(expected - slack), round(expected + slack) + 1
    if low < 1 or high >= len(fit):
        return expected
    best = low + int(fit[low:high].argmax())
    before, top, after = fit[best - 1 : best + 2].tolist()
    if top <= weakest or top < max(before, after) or before + after == 2 * top:
        return expected
    return best + (after - before) / (2 * (2 * top - before - after))


def straighten(lines: Lines) -> Lines:
    """Evens the lines out. Some toolkits give spare pixels to the first cells, so one bend is allowed."""
    index = np.arange(len(lines), dtype=float)
    straight = np.stack([np.ones_like(index), index], axis=1)
    (error,), (even,) = _fits(straight[None], lines)
    if error < 0.2 or len(lines) < 8:
        return even
    bends = np.maximum(index - index[2:-2, None], 0)
    # Where open cells give way to covered ones, the lines can jump to the divider's other edge.
    terms = np.vstack([bends, bends > 0])
    errors, fits = _fits(np.dstack([np.tile(straight, (len(terms), 1, 1)), terms]), lines)
    best = int(errors.argmin())
    first, last = np.diff(fits[best])[[0, -1]]
    if errors[best] >= 0.5 * error:
        return even
    if best >= len(bends):
        return first * index + np.median(lines - first * index)
    return fits[best] if 0 < first - last < 0.075 * last else even


def _fits(designs: NDArray[np.float64], lines: Lines) -> tuple[Lines, Lines]:
    """The mean error and the fitted lines of each least-squares design `[design, line, term]`."""
    # The outer lines are a frame's as much as a cell's, so they are placed by the inner ones.
    inner = slice(1, -1) if len(lines) > 4 else slice(None)
    terms = designs[:, inner]
    trust = np.ones(terms.shape[:2])
    for _ in range(3):  # a line that was misplaced loses its say
        weighted = terms.transpose(0, 2, 1) * trust[:, None]
        fits = (designs @ np.linalg.solve(weighted @ terms, weighted @ lines[inner, None]))[..., 0]
        errors = np.abs(fits - lines)[:, inner]
        trust = 1 / np.maximum(errors, 0.25)
    return errors.mean(axis=1), fits


def centred(edges: Strengths, lines: Lines) -> Lines:
    """Shifts the lines to the middle of the gap, bevel or rule that parts the cells."""
    pitch = float(lines[-1] - lines[0]) / (len(lines) - 1)
    offsets = np.linspace(-0.25, 0.25, 25) * pitch
    profile = np.sqrt(edges).mean(axis=0)
    for _ in range(2):
        folded = _around(profile, lines[1:-1], offsets).mean(axis=0)
        weights = np.clip(folded - folded.min() - 0.3 * np.ptp(folded), 0, 0.35 * np.ptp(folded))
        if weights.sum() > 0:
            lines = lines + float(weights @ offsets / weights.sum())
    return lines
