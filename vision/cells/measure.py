"""Measures a cell's image: its tile, and the glyph on it if there is one.

Skins describe their tiles and inks in these terms, so a change here changes what their files mean.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from templates.cell_model import SIDE
from templates.draw_glyphs import SYMBOLS
from vision.cells.cut import Images
from vision.cells.outline import DESCRIPTION, Floats, describe, likeness

FAINTEST_GLYPH = 20
BATCH = 512

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
# Brightness counts for more than hue, which JPEG and video smear.
_PERCEIVED = np.array([LUMA, (np.eye(3)[0] - LUMA) * 0.4, (np.eye(3)[2] - LUMA) * 0.35], np.float32)
_BLUR = np.exp(-0.5 * ((np.arange(SIDE) - np.arange(SIDE)[:, None]) / 3) ** 2).astype(np.float32)
SKETCH = 8
_SKETCH = np.exp(-0.5 * ((np.arange(SIDE) - np.linspace(6, 25, SKETCH)[:, None]) / 1.7) ** 2)
_SKETCH = (_SKETCH / _SKETCH.sum(axis=1, keepdims=True)).astype(np.float32)
_MARK = np.repeat(np.array([0, -1, 0, 1, 0, -1, 0], np.float32) / 6, [7, 3, 3, 6, 3, 3, 7])
_FACE_SPOTS = np.array(
    [
        (a, b)
        for inset in (2, 4, 6)
        for a in (inset, 16, 31 - inset)
        for b in (inset, 16, 31 - inset)
        if (a, b) != (16, 16)
    ]
)


@dataclass(frozen=True)
class Features:
    """Measurements of some cell images. Every array has one entry for each."""

    sketch: Floats
    """The middle of the cell, small and blurred. It is steady where a picture has no clear outline."""
    face: Floats
    """The colour of the tile."""
    rim: Floats
    """The bevel (how much the top and left edges outshine the others, halved) and the border (how much
    lighter than the face the edges are on average)."""
    contrast: Floats
    """Of the glyph against the face; 0 for a plain tile."""
    ink: Floats
    """The glyph's mean colour."""
    spread: Floats
    """The most by which one colour channel varies over the whole cell."""
    mark: Floats
    """From top to bottom, how much lighter the middle is than its flanks. It shows a dot or an underscore."""
    outline: Floats
    """Which way the glyph's edge runs in each of its zones."""
    likeness: Floats
    """To the templates of each symbol."""
    size: Floats
    """The glyph's width and height, as shares of the cell's."""

    def __len__(self) -> int:
        return len(self.face)

    def __getitem__(self, chosen: NDArray[np.intp] | NDArray[np.bool_] | list[int]) -> Features:
        return Features(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def plain(self) -> NDArray[np.bool_]:
        return self.contrast == 0

    @property
    def uneven(self) -> Floats:
        """The most by which one colour channel varies over the sketch."""
        return np.asarray(np.ptp(self.sketch.reshape(len(self), -1, 3), axis=1).max(axis=1))

    def with_bare_tiles(self, bare: NDArray[np.bool_]) -> Features:
        """Takes the middle's colour for the face of these cells, where a wide bevel passed for it."""
        middle = self.sketch.reshape(len(self), SKETCH, SKETCH, 3)[:, 1:-1, 1:-1].mean(axis=(1, 2))
        face = np.where((bare & (np.abs(middle - self.face).max(axis=1) > 12))[:, None], middle, self.face)
        rim = self.rim + np.outer((self.face - face) @ LUMA, np.array([0, 1], np.float32))
        return replace(self, face=face, rim=rim)

    @classmethod
    def joined(cls, parts: Sequence[Features]) -> Features:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def measure(images: Images) -> Features:
    if len(images) > BATCH:
        return Features.joined(
            [measure(images[start : start + BATCH]) for start in range(0, len(images), BATCH)]
        )
    faces, rivalled = _faces(images.astype(np.float32))
    features = _measure_on(images, faces[:, 0])
    # Where two colours could be the tile's, the right one leaves a shape that we know, or nothing.
    doubtful = np.flatnonzero(rivalled & ~features.plain & (features.likeness.max(axis=1) < 0.94))
    if len(doubtful):
        other = _measure_on(images[doubtful], faces[doubtful, 1])
        better = np.where(other.plain, 0.87, other.likeness.max(axis=1)) > features.likeness[doubtful].max(
            axis=1
        )
        for field in fields(Features):
            getattr(features, field.name)[doubtful[better]] = getattr(other, field.name)[better]
    return features


def _measure_on(images: Images, face: Floats) -> Features:
    count = len(images)
    colours = np.ascontiguousarray(images.reshape(count, -1, 3).transpose(0, 2, 1), np.float32)
    away = (_PERCEIVED @ (colours - face[:, :, None])).reshape(count, 3, SIDE, SIDE)
    mask, contrast = _glyphs(away)
    shape = np.zeros((count, DESCRIPTION), np.float32)
    shape[contrast > 0] = describe(mask[contrast > 0])
    matches = likeness(shape)
    _tell_flag_from_question_mark(mask, matches)
    # A faint mark that is nothing we know is gloss or texture.
    known = (matches.max(axis=1) > 0.91) & (matches.argmax(axis=1) < SYMBOLS.index("*"))
    drawn = (contrast >= 2 * FAINTEST_GLYPH) | known
    for measurement in (mask, contrast, shape, matches):
        measurement[~drawn] = 0
    weights = (mask * mask).reshape(count, -1, 1)
    weights /= weights.sum(axis=1, keepdims=True) + np.float32(1e-6)
    return Features(
        sketch=(_SKETCH @ colours.reshape(count, 3, SIDE, SIDE) @ _SKETCH.T)
        .transpose(0, 2, 3, 1)
        .reshape(count, -1),
        face=face.copy(),
        rim=_rims(away[:, 0]),
        contrast=contrast,
        ink=(colours @ weights)[..., 0],
        spread=np.ptp(colours, axis=2).max(axis=1),
        mark=(away[:, 0] @ _MARK).reshape(count, -1, 2).mean(axis=2),
        outline=shape,
        likeness=matches,
        size=np.stack([mask.max(axis=1).mean(axis=1), mask.max(axis=2).mean(axis=1)], axis=1),
    )


def _tell_flag_from_question_mark(masks: Floats, matches: Floats) -> None:
    """GNOME Mines' question mark is a flag with a small one beside it. It differs little in outline,
    but is in two pieces.
    """
    flag, question = SYMBOLS.index("F"), SYMBOLS.index("?")
    for cell in np.flatnonzero(matches[:, [flag, question]].min(axis=1) > 0.88):
        _, _, stats, centres = cv2.connectedComponentsWithStats((masks[cell] > 0.3).view(np.uint8))
        apart = (stats[1:, 4] > 3) & (stats[1:, 4] < stats[1:, 4].max()) & (centres[1:] > 16).all(axis=1)
        matches[cell, flag if apart.any() else question] -= 0.035


def _faces(colours: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """The two colours likeliest to be each tile's, and whether the second has any chance.

    A face fills a band inside the edge and also shows further in. The band alone would choose a wide
    gap between tiles; the middle alone would choose a fat digit.
    """
    cells = np.arange(len(colours))
    spots = colours[:, _FACE_SPOTS[:, 0], _FACE_SPOTS[:, 1]]
    coarse = colours[:, 2:30:3, 2:30:3].reshape(len(colours), -1, 3)
    steps = np.abs(np.arange(2, 30, 3) - 15.5)
    outwards = np.maximum(steps[:, None], steps).ravel()
    squares = (spots**2).sum(axis=2)[:, :, None] + (coarse**2).sum(axis=2)[:, None]
    alike = np.maximum(1 - (squares - 2 * spots @ coarse.transpose(0, 2, 1)) / np.float32(40**2), 0)
    outer, band, core = (
        alike @ (ring / ring.sum()).astype(np.float32)
        for ring in (outwards > 11, outwards == 10.5, outwards < 9)
    )
    score = (0.7 * outer + 0.55 * band + 0.2 * core) * np.minimum((band + core) / 0.36, 1)
    score *= 0.5 + np.minimum(core / 0.2, 0.5)
    first = score.argmax(axis=1)
    rivals = score * (np.linalg.norm(spots - spots[cells, first, None], axis=2) > 35)
    chosen = np.stack([first, rivals.argmax(axis=1)], axis=1)
    weights = alike[cells[:, None], chosen] ** 2 * np.where(outwards < 11, 1, 0.1).astype(np.float32)
    faces = weights @ coarse / (weights.sum(axis=2, keepdims=True) + np.float32(1e-6))
    # A colour that no sampled pixel shares is taken as it stands.
    faces = np.where(weights.any(axis=2, keepdims=True), faces, spots[cells[:, None], chosen])
    return faces, rivals.max(axis=1) > 0.45 * score.max(axis=1)


def _length(planes: Floats) -> Floats:
    return np.sqrt(np.einsum("ncyx,ncyx->nyx", planes, planes))


def _strongest(values: Floats) -> Floats:
    """For each cell, nearly the largest value: a few stray pixels do not count."""
    return np.partition(values.reshape(len(values), -1), -9, axis=1)[:, -9]


def _shading(away: Floats) -> Floats:
    """The slow changes of colour across a glossy or shaded tile, carried on under its glyph."""
    distance = _length(away)
    limit = np.maximum(0.4 * _strongest(distance[:, 8:24, 8:24]), FAINTEST_GLYPH)
    tile = (distance < limit[:, None, None]).astype(np.float32)[:, None]
    return np.asarray(_BLUR @ (away * tile) @ _BLUR / (_BLUR @ tile @ _BLUR + np.float32(2)), np.float32)


def _rims(lighter: Floats) -> Floats:
    """Sums across each edge, which blurring leaves as they are, and takes the middle value along it."""
    weights = np.array([0.15, 0.3, 0.3, 0.2, 0.05], np.float32)
    sides = (lighter, lighter.transpose(0, 2, 1), lighter[:, ::-1], lighter.transpose(0, 2, 1)[:, ::-1])
    along = np.stack([weights @ side[:, :5, 5:27] for side in sides], axis=1)
    top, left, bottom, right = np.sort(along, axis=2)[:, :, 7:15].mean(axis=2).T
    return np.stack([top + left - bottom - right, top + left + bottom + right], axis=1) / 4


def _glyphs(away: Floats) -> tuple[Floats, Floats]:
    """Each cell's ink, from 0 to 1, and its contrast. `away` is from the colour of the face."""
    mask, contrasts = np.zeros_like(away[:, 0]), np.zeros(len(away), np.float32)
    marked = np.flatnonzero(_strongest(_length(away[:, :, 8:24, 8:24])) >= FAINTEST_GLYPH)
    if len(marked):
        distance = _length(away[marked] - _shading(away[marked]))
        contrast = np.maximum(_strongest(distance[:, 8:24, 8:24]), 1)
        mask[marked] = _without_edges(np.clip((distance / contrast[:, None, None] - 0.25) / 0.45, 0, 1))
        contrasts[marked] = contrast * (contrast >= FAINTEST_GLYPH) * (mask[marked].sum(axis=(1, 2)) >= 6)
    return mask, contrasts


def _without_edges(ink: Floats) -> Floats:
    """Wipes grid lines, bevels and rounded corners."""
    for lines in (ink, ink[:, ::-1], ink.transpose(0, 2, 1), ink.transpose(0, 2, 1)[:, ::-1]):
        ruled = (lines[:, :6, 3:29] > 0.1).mean(axis=2) > 0.93
        ruled[:, :2] = True
        lines[:, :6][np.logical_or.accumulate(ruled[:, ::-1], axis=1)[:, ::-1]] = 0
    column = ink.reshape(-1, SIDE)
    _, labels, stats, centres = cv2.connectedComponentsWithStats(
        (column > 0.15).view(np.uint8), connectivity=4
    )
    x, y = centres[:, 0] - 15.5, centres[:, 1] % SIDE - 15.5
    hollow = (stats[:, 2:4].max(axis=1) >= 24) & (stats[:, 4] < 0.2 * stats[:, 2] * stats[:, 3])
    keep = (np.abs(x) < 10) & (np.abs(y) < 11.5) & (np.hypot(x, y) < 12.5) & ~hollow
    keep[0] = False
    return np.asarray(column * keep[labels], np.float32).reshape(ink.shape)
