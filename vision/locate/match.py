"""The fast path: finds a known game at one of the usual sizes, with no model.

A skin gives the colours of its tiles, but not their size, which follows the zoom. So squares of those colours
are picked out first, and then a template of each size of board is matched against them.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial, reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.cells.masks import COVERED
from vision.grid import Box, Grid, Picture
from vision.levels import USUAL_SHAPES
from vision.locate.dividers import snapped
from vision.skins import Skin, Theme

ROW_STEP = 11
"""Covered tiles are sought along every so many rows of pixels."""
SAME_COLOUR, FAINTEST_DIVIDER = 2, 5
SMALLEST_FACE, FEWEST_RUNS = 7, 10
LINE_SHARE = 0.1
"""Of its cells that must show a tile, for a line to be the board's. Large glyphs break some tiles up."""
Range = tuple[tuple[float, ...], tuple[float, ...]]
Places = NDArray[np.intp]
"""`[tile, axis]`, in pixels."""


def match_tiles(picture: Picture, skins: Sequence[Skin]) -> tuple[Grid, list[Skin]] | None:
    """The one board that has a skin's colours, and all the skins that have them."""
    rows = np.ascontiguousarray(picture[::ROW_STEP])
    themes = [(skin, theme) for skin in skins for theme in skin.look.themes if _colours(theme, COVERED)]
    sample = np.ascontiguousarray(rows[:, ::SMALLEST_FACE])  # Most colours are ruled out by so little.
    themes = [each for each in themes if _count(sample, _colours(each[1], COVERED)[0]) >= FEWEST_RUNS]
    runs_of = cache(partial(_runs, rows))  # Several skins share a grey.
    seen = [(skin, theme, runs_of(_colours(theme, COVERED)[0])) for skin, theme in themes]
    seen = [each for each in seen if len(each[2][1]) >= FEWEST_RUNS]
    # A wide range of colours takes in other games' tiles too, so of two that find as many the narrower leads.
    seen.sort(
        key=lambda each: np.ptp(_colours(each[1], COVERED)[0], axis=0).sum() / 100 - np.log(len(each[2][1]))
    )
    for skin, theme, (face, places) in seen[:2]:
        shapes = [(height, width) for width, height, _ in skin.habits.levels] or USUAL_SHAPES
        if grid := _grid(picture, theme, face, places[len(places) // 2], shapes):
            # Tiles elsewhere may be a second board, which is left to the model.
            box, runs = grid.box, np.vstack([runs for _, _, (_, runs) in seen])
            strays = np.count_nonzero(((runs < box[:2]) | (runs > (box.right, box.bottom))).any(axis=1))
            fitting = {skin.name: skin for skin, _, _ in seen}
            return (grid, list(fitting.values())) if strays < FEWEST_RUNS else None
    return None


@cache
def _colours(theme: Theme, meaning: int | None) -> list[Range]:
    """The least and the most of blue, green and red, on each tile with this meaning, or on all."""
    faces = [np.array(tile.face)[:, ::-1] for tile in theme.tiles if meaning in (None, tile.meaning)]
    ranges = ((tuple(face.min(0) - SAME_COLOUR), tuple(face.max(0) + SAME_COLOUR)) for face in faces)
    return list(dict.fromkeys(ranges))


def _count(picture: Picture, colours: Range) -> int:
    return cv2.countNonZero(cv2.inRange(picture, *colours))


def _mask(picture: Picture, theme: Theme) -> Picture:
    masks = (cv2.inRange(picture, *colours) for colours in _colours(theme, None))
    return np.asarray(reduce(cv2.bitwise_or, masks), np.uint8)


def _faces(picture: Picture, theme: Theme) -> Picture:
    """The mask of the tiles. Where a theme's open ones have no border, a faint step parts them."""
    if all(tile.border for tile in theme.tiles if tile.meaning == 0):
        return _mask(picture, theme)
    steps = cv2.morphologyEx(cv2.extractChannel(picture, 1), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return _mask(picture, theme) * (steps < FAINTEST_DIVIDER)


def _runs(rows: Picture, colours: Range) -> tuple[int, Places]:
    """The width of the covered tile's face, and the middle of each run that long which another follows."""
    mask = cv2.inRange(rows, *colours).ravel()
    mask[0] = mask[-1] = 0
    starts, ends = np.flatnonzero(mask[1:] != mask[:-1]).reshape(-1, 2).T
    starts, lengths = (each[ends - starts >= SMALLEST_FACE] for each in (starts, ends - starts))
    paired = np.flatnonzero((np.abs(np.diff(lengths)) <= 1) & (np.diff(starts) < 1.7 * lengths[1:]))
    face = int(np.bincount(lengths[paired], minlength=1).argmax())
    y, x = np.divmod(starts[paired[lengths[paired] == face]] + face // 2, rows.shape[1])
    return face, np.c_[x, y * ROW_STEP]


def _area(picture: Picture, theme: Theme, face: int, place: Places) -> Box:
    """All of the theme's colours that hangs together with this place, and could be the same board."""
    step = max(face // 3, 1)
    near = Box(int(place[0]), int(place[1]), 0, 0).grown(45 * face).within(Box.of(picture))
    coarse = _mask(np.ascontiguousarray(picture[near.slices][::step, ::step]), theme)
    joined = cv2.dilate(coarse, np.ones((5, 5), np.uint8))
    blot = cv2.floodFill(joined, None, ((place - near[:2]) // step).tolist(), (0,))[3]
    return Box(*(step * side for side in blot)).shifted(near.x, near.y).within(near)


def _grid(
    picture: Picture, theme: Theme, face: int, place: Places, shapes: list[tuple[int, int]]
) -> Grid | None:
    area = _area(picture, theme, face, place)
    patches = cv2.connectedComponentsWithStats(_faces(picture[area.slices], theme), connectivity=4)[2][1:]
    squares = patches[((patches[:, 2:4] > 0.65 * face) & (patches[:, 2:4] < 1.5 * face)).all(axis=1)]
    if len(squares) < FEWEST_RUNS:
        return None
    middles = squares[:, :2] + squares[:, 2:4] / 2 + area[:2]
    pitch, first = np.transpose([_spacing(places, face) for places in middles.T])
    columns, rows = np.round((middles - first) / pitch).astype(int).T + 1
    tiles = np.zeros((rows.max() + 2, columns.max() + 2), np.float32)
    tiles[rows, columns] = 1
    for height, width in shapes:
        if height + 2 <= len(tiles) and width + 2 <= tiles.shape[1]:
            template = np.pad(np.ones((height, width), np.float32), 1)
            x, y = cv2.minMaxLoc(cv2.matchTemplate(tiles, template, cv2.TM_SQDIFF))[2]
            board = tiles[y + 1 : y + height + 1, x + 1 : x + width + 1]
            # A few squares may lie outside, such as the smiley's button, but never a further line.
            if min(*board.mean(axis=0), *board.mean(axis=1)) > LINE_SHARE and tiles.sum() - board.sum() < 4:
                xs = first[0] + pitch[0] * (np.arange(width + 1) + x - 0.5)
                ys = first[1] + pitch[1] * (np.arange(height + 1) + y - 0.5)
                return snapped(picture, xs, ys)
    return None


def _spacing(middles: NDArray[np.float64], face: int) -> tuple[float, float]:
    """The pitch that these places keep to, and the first place on it."""
    places, counts = np.unique(middles, return_counts=True)
    pitches = face * np.linspace(1, 1.7, 500)
    waves = np.exp(2j * np.pi * (places - places[0]) / pitches[:, None], dtype=np.complex64) @ counts
    best = np.abs(waves).argmax()
    return pitches[best], places[0] + np.angle(waves[best]) / (2 * np.pi) * pitches[best]
