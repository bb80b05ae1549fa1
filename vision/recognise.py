"""Which skin a board has, if any."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from solver.board import Cell
from vision.cells import Looks, sketch_misfits
from vision.classify import (
    FITS,
    OTHER_INK,
    classify,
    face_misfit,
    ink_misfit,
    rim_misfit,
    shades,
    tile_distances,
)
from vision.grid import Box, Grid, Picture
from vision.shapes import Floats
from vision.skins import Skin
from vision.theme import Theme

GAMMAS = np.exp(np.linspace(-0.36, 0.36, 13))
SAMPLE = 61
WORST_FIT = 1.6
WORST_FRESH_FIT = 1.15
"""With no glyph to vouch for it, a grid must be closer to the skin."""


@dataclass(frozen=True)
class Match:
    skin: Skin
    theme: Theme
    """In the picture's own tones."""
    misfit: float


def recognise(
    picture: Picture, grid: Grid, looks: Looks, which: NDArray[np.intp], skins: Iterable[Skin]
) -> list[Match]:
    """The skins that fit, the best first. A learned skin beats a built-in one that fits as well."""
    panel = has_red_panel(picture, grid)
    matches = []
    for skin in skins:
        wrong_panel = None not in (panel, skin.look.red_panel) and panel != skin.look.red_panel
        for theme in skin.look.themes:
            toned, misfit = fit_tones(theme, looks, which, WORST_FIT)
            misfit += 0.6 * wrong_panel
            if misfit > (WORST_FRESH_FIT if looks.plain.all() else WORST_FIT):
                continue
            misfit += _glyph_misfit(toned, looks, which)
            if misfit <= WORST_FIT:
                matches.append(Match(skin, toned, misfit))
    return sorted(matches, key=lambda match: match.misfit - 0.3 * match.skin.learned)


def best_theme(skin: Skin, looks: Looks, which: NDArray[np.intp]) -> Theme:
    """The skin's theme that suits a board best, in the picture's own tones."""
    fits = [fit_tones(theme, looks, which) for theme in skin.look.themes]
    return min(fits, key=lambda fit: fit[1] + _glyph_misfit(fit[0], looks, which))[0]


def fit_tones(
    theme: Theme, looks: Looks, which: NDArray[np.intp], worst: float = np.inf
) -> tuple[Theme, float]:
    """The theme at the gamma and brightness that suit the tiles best, and how far off they still are.

    It gives up early if the colours alone are further off than `worst`.
    """
    cells = which.ravel()
    chosen, sample = np.unique(cells[np.linspace(0, len(cells) - 1, SAMPLE).astype(int)], return_inverse=True)
    looks = looks[chosen]
    colours = [shades(tile) for tile in theme.tiles]
    rims = np.array([(tile.bevel, tile.border) for tile in theme.tiles], np.float32)
    rims = np.repeat(rims, [len(each) for each in colours], axis=0)
    least, most = theme.brightness
    tones = [(gamma, 1.0) for gamma in GAMMAS.tolist()]
    if least < most:
        tones += [(1.0, gain) for gain in np.geomspace(least, most, 16).tolist()]
    gammas, gains = np.array(tones, np.float32).T[:, :, None, None]
    faces = 255 * (np.vstack(colours) * gains / 255) ** gammas
    least, most = theme.edges
    edges = np.geomspace(least, most, 9 if least < most else 1, dtype=np.float32)
    by_face = face_misfit(looks.face, faces.reshape(-1, 3)).reshape(len(looks), 1, len(tones), -1)
    if not theme.glyphs and _usual(by_face.min(axis=3)[sample]).min() > worst:
        return theme, np.inf
    scaled = (rims * gains * edges[:, None, None, None]).reshape(-1, 2)
    by_rim = rim_misfit(looks.rim, scaled, theme.rim_slack).reshape(len(looks), len(edges), len(tones), -1)
    # No board is mostly mines, so their tiles count for less.
    rare = np.repeat(
        [1.5 * (tile.meaning >= Cell.MINE) for tile in theme.tiles], [len(each) for each in colours]
    )
    nearest = np.sqrt((by_face**2 + by_rim**2 + rare.astype(np.float32) ** 2).min(axis=3))
    if theme.glyphs:  # a picture may hide its tile
        drawn = sketch_misfits(looks.sketch, np.array([glyph.sketch for glyph in theme.glyphs])).min(axis=1)
        nearest = np.minimum(nearest, np.where((drawn <= 1) & ~looks.plain, drawn, np.inf)[:, None, None])
    misfits = _usual(nearest[sample])
    misfits += 1.2 * np.abs(np.log(gammas.ravel())) + 0.25 * np.abs(np.log(edges))[:, None]
    edge, tone = np.unravel_index(misfits.argmin(), misfits.shape)
    gamma, gain = tones[tone]
    return theme.toned(gamma, gain, gain * float(edges[edge])), float(misfits[edge, tone])


def _usual(misfits: Floats) -> Floats:
    """The mean over cells, less the worst fifth: mines, a dialog or tiles that the skin has not met."""
    return np.sort(np.minimum(misfits, 2 * FITS), axis=0)[: SAMPLE * 4 // 5].mean(axis=0)


def _glyph_misfit(theme: Theme, looks: Looks, which: NDArray[np.intp]) -> float:
    """How far the glyphs speak against a theme whose tiles fit."""
    counts = np.bincount(which.ravel(), minlength=len(looks))[~looks.plain]
    drawn = looks[~looks.plain]
    if not len(drawn):
        return 0
    values = classify(drawn, theme)
    unknown = counts[(values == Cell.UNREADABLE) | (values == Cell.UNKNOWN_NUMBER)].sum()
    misfit = 3 * max(unknown - 3, 0) / counts.sum() * (unknown > 0.25 * counts.sum())
    if not theme.digits:
        return float(misfit)
    by_shape = np.where(drawn.likeness.max(axis=1) > 0.93, drawn.likeness.argmax(axis=1), -1)
    digits = (by_shape >= 1) & (by_shape <= 8) & (values != Cell.FLAG)
    if counts[digits].sum() > 3:  # numbers stand on open tiles
        tiles = tile_distances(drawn[digits], theme.tiles, theme.rim_slack)
        misfit += 2 * np.average(tiles[:, Cell.COVERED] < 0.7 * tiles[:, 0], weights=counts[digits])
    if digits.any() and theme.digit_height:
        stray = abs(float(np.median(drawn.size[digits, 1])) - theme.digit_height)
        misfit += np.interp(stray, (0, 0.05, 0.14), (0, 0.1, 1.6))
    for digit in set(by_shape[digits].tolist()) & set(theme.inks):
        same = digits & (by_shape == digit)
        stray = float(np.median(ink_misfit(drawn[same], theme.inks[digit])))
        misfit += np.interp(
            stray, (0.7 * OTHER_INK, 1.2 * OTHER_INK), (0, 0.6 if counts[same].sum() < 3 else 1.3)
        )
    return float(misfit)


def has_red_panel(picture: Picture, grid: Grid) -> bool | None:
    """Whether red lights on a dark ground stand above the cells; None if that place is out of view."""
    box, pitch = grid.box, grid.pitch
    if box.y < 1.6 * pitch:
        return None
    above = picture[Box(box.x, round(box.y - 3.5 * pitch), box.width, round(3.3 * pitch)).slices]
    blue, green, red = above.astype(np.int16).transpose(2, 0, 1)
    return bool(np.count_nonzero((red > 45) & (red > 2 * np.maximum(blue, green) + 20)) > 0.25 * pitch**2)
