"""Finds lines of small text, and scales them to the size of the counter's templates."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.grid import Box
from vision.panel.glyphs import HEIGHT, MARGIN, ROWS

_LEAST_CONTRAST = 70
_SOFTEN = 0.7  # columns of blur, which hides how a font was hinted
_SIDE = 3  # digit heights of a strip on either side of its line


@dataclass(frozen=True)
class Line:
    """Marks of one height, side by side."""

    box: Box
    light: bool  # on a darker ground


@dataclass(frozen=True)
class Strip:
    ink: NDArray
    x: float  # where it starts in the picture
    scale: float  # pixels of the picture to one column
    blur: float  # that makes templates as soft as this text


def find_lines(grey: NDArray, pitch: float) -> Iterator[Line]:
    for light in (True, False):
        rows: dict[int, list[Box]] = {}  # lines by their top
        for mark in sorted(_marks(_ink(grey, light, max(round(pitch / 4), 9)))):
            _join(rows, mark)
        for box in (box for row in rows.values() for box in row):
            # The gaps between dark letters are light marks too, but they have the colour of the ground.
            ground = _level(grey[box.grown(box.height // 2).slices], 0.5)
            darkest, lightest = cv2.minMaxLoc(grey[box.slices])[:2]
            above, below = lightest - ground, ground - darkest
            if (above > below) == light and max(above, below) > _LEAST_CONTRAST:
                yield Line(box, light)


def cut_strip(grey: NDArray, line: Line, top: float, bottom: float) -> Strip:
    """The line and its surroundings, with digits taken to stand between `top` and `bottom`."""
    box = line.box
    scale, y_scale = box.height / HEIGHT, (bottom - top) / HEIGHT
    side = _SIDE * box.height
    around = Box(box.x - side, box.y - box.height // 2, box.width + 2 * side, 2 * box.height)
    seen = around.within(Box.of(grey))
    inner = box.shifted(-seen.x, -seen.y)
    patch = _ink(grey[seen.slices], line.light, round(0.6 * box.height)).astype(np.float32)
    noise = _level(patch[inner.grown(2).slices], 0.3)
    soft = cv2.GaussianBlur(np.maximum(patch - noise, 0), (0, 0), _SOFTEN * scale)
    x, y = around.x - seen.x + scale / 2 - 0.5, top - seen.y + (0.5 - MARGIN) * y_scale - 0.5
    ink = cv2.warpAffine(
        soft / max(soft[inner.slices].max(), 1),
        np.array([[scale, 0, x], [0, y_scale, y]]),
        (round(around.width / scale), ROWS),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(1,),  # beyond the edge counts as ink, since a digit may be cut off there
    )
    return Strip(ink, around.x, scale, round(math.hypot(_SOFTEN, 0.4 / scale) * 5) / 5)


def _level(values: NDArray, share: float) -> float:
    """The value that this share of them lies below. `np.quantile` takes ten times as long."""
    rank = int(share * (values.size - 1))
    return float(np.partition(values, rank, axis=None)[rank])


def _ink(grey: NDArray, light: bool, widest: int) -> NDArray:
    """How far each pixel stands out from its ground, for strokes up to a width."""
    brush = np.ones((widest | 1, widest | 1), np.uint8)
    return cv2.morphologyEx(grey, cv2.MORPH_TOPHAT if light else cv2.MORPH_BLACKHAT, brush)


def _marks(ink: NDArray) -> Iterator[Box]:
    """Blots that could be a character, or a few that touch."""
    nearby = cv2.dilate(ink, np.ones((5, 5), np.uint8))
    strong = ink > np.maximum(cv2.convertScaleAbs(nearby, alpha=0.4), 30)
    outlines, family = cv2.findContours(strong.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index, outline in enumerate(outlines):
        _, _, width, height = box = cv2.boundingRect(outline)
        if 6 <= height <= 120 and 0.1 * height < width < 6 * height and family[0, index, 3] < 0:
            yield Box(*box)


def _join(rows: dict[int, list[Box]], mark: Box) -> None:
    """Adds a mark to the line that ends just left of it, or starts a line with it."""
    slack = max(mark.height // 10, 1)
    for top in range(mark.y - slack, mark.y + slack + 1):
        for index, line in enumerate(rows.get(top, [])):
            if abs(line.bottom - mark.bottom) <= slack and mark.x - line.right < 2 * mark.height:
                rows[top][index] = line._replace(width=max(mark.right, line.right) - line.x)
                return
    rows.setdefault(mark.y, []).append(mark)
