"""Decides what each look means under a theme. Shape comes first; colours and the tile tip the balance."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from solver.board import SYMBOLS, Cell
from templates import draw_glyphs
from vision.cells import Looks, sketch_misfits
from vision.shapes import Floats, describe
from vision.theme import Glyph, Theme, Tile

Values = NDArray[np.int8]

FITS = 3.2
"""The greatest distance, in tolerances, at which a cell still has a tile."""
TWIN = 0.55
"""The sketch misfit below which two cells of one picture are the same."""
MOST_TWINS = 1000
SAME_INK, OTHER_INK = 0.17, 0.4
TEMPLATE_MEANINGS = np.array(
    [SYMBOLS.index(symbol) for symbol in draw_glyphs.SYMBOLS[:-1]] + [Cell.CROSSED_FLAG]
)
_DIGITS = TEMPLATE_MEANINGS <= 8
_MARKS = (TEMPLATE_MEANINGS == Cell.FLAG) | (TEMPLATE_MEANINGS == Cell.QUESTION)
_MINE = TEMPLATE_MEANINGS == Cell.MINE


def face_misfit(faces: Floats, expected: Floats) -> Floats:
    """`[face, expected]`, in tolerances. Colour profiles move strong colours most."""
    difference = faces[:, None] - expected
    rms = np.sqrt(np.einsum("fec,fec->fe", difference, difference) / 3)
    return np.asarray(rms / (4 + 0.05 * np.ptp(expected, axis=1)), np.float32)


def rim_misfit(rims: Floats, expected: Floats, slack: float = 1) -> Floats:
    """`[rim, expected]`, in tolerances. Strong edges vary most with blur and with where the lines fall."""
    bevel, border = np.abs(expected).T
    tolerance = slack * np.stack([4 + 0.2 * bevel + 0.35 * border, 4 + 0.14 * bevel + 0.25 * border], axis=1)
    return np.asarray(np.linalg.norm((rims[:, None] - expected) / tolerance, axis=2), np.float32)


def shades(tile: Tile) -> Floats:
    """A tile's colours, with steps filled in where its lighting runs from one to another."""
    stops = np.array(tile.faces, np.float32)
    steps = [np.linspace(a, b, 2 + int(np.abs(a - b).max()) // 6) for a, b in pairwise(stops)]
    return np.vstack([stops[:1], *steps], dtype=np.float32)


def tile_misfits(looks: Looks, tiles: Sequence[Tile], slack: float = 1) -> tuple[Floats, Floats]:
    """`[look, tile]`, for the face and for the rim."""
    colours = [shades(tile) for tile in tiles]
    starts = np.cumsum([0] + [len(each) for each in colours[:-1]])
    faces = np.minimum.reduceat(face_misfit(looks.face, np.vstack(colours)), starts, axis=1)
    rims = np.array([(tile.bevel, tile.border) for tile in tiles], np.float32)
    return faces, rim_misfit(looks.rim, rims, slack)


def tile_distances(looks: Looks, tiles: Sequence[Tile], slack: float = 1) -> Floats:
    """`[look, meaning]`: how far each look is from the nearest tile with each meaning."""
    distances = np.full((len(looks), len(SYMBOLS)), 99, np.float32)
    if tiles:
        for tile, distance in zip(tiles, np.hypot(*tile_misfits(looks, tiles, slack)).T, strict=True):
            distances[:, tile.meaning] = np.minimum(distances[:, tile.meaning], distance)
    return distances


def ink_misfit(looks: Looks, colours: Sequence[Sequence[float]], thinnest: float = 0.55) -> Floats:
    """How far each glyph is from the nearest of some inks, as a share of that ink's contrast.

    A thin stroke blends with its tile, so it may keep as little as `thinnest` of the contrast.
    """
    wanted = np.array(colours, np.float32) - looks.face[:, None]
    seen = (looks.ink - looks.face)[:, None]
    squared = (wanted**2).sum(axis=2) + 1
    share = np.clip((seen * wanted).sum(axis=2) / squared, thinnest, 1 + (1 - thinnest) / 2)
    error = np.linalg.norm(seen - share[..., None] * wanted, axis=2) / np.sqrt(squared)
    return np.asarray(error.min(axis=1), np.float32)


def classify(looks: Looks, theme: Theme, lost: bool = False) -> Values:
    """Each look's value. What is not clear is unreadable, or an unknown number if its tile is open."""
    tiles = [tile for tile in theme.tiles if lost or not tile.only_lost]
    distances = tile_distances(looks, tiles, theme.rim_slack)
    tile = _clear_tile(distances)
    if lost and (endings := [tile for tile in tiles if tile.only_lost]):
        ending = tile_distances(looks, endings, theme.rim_slack)
        tile = np.where(ending.min(axis=1) <= distances.min(axis=1) + 0.5, _clear_tile(ending), tile)
    values = np.where(looks.plain | (tile == Cell.CROSSED_FLAG), tile, _by_template(looks, theme, tile))
    values[looks.plain & (tile == Cell.UNREADABLE) & _hovered(looks, tiles, theme, distances)] = Cell.COVERED
    values[(values == Cell.UNREADABLE) & (tile == 0) & (looks.offset < 0.15)] = Cell.UNKNOWN_NUMBER
    if theme.glyphs:
        learned, close = _by_example(looks, theme.glyphs)
        # A mark that only resembles the flag may be a flag with a question mark on it.
        query = (values == Cell.QUESTION) & (learned == Cell.FLAG) & ~close
        values = np.where((learned == Cell.UNREADABLE) | query, values, learned)
    return values.astype(np.int8)


def odd_ones(looks: Looks, values: Values, theme: Theme) -> NDArray[np.bool_]:
    """The 1s in another colour than the theme's. Any stroke, such as a flying tile's edge, passes for one."""
    if 1 not in theme.inks:
        return np.zeros(len(looks), bool)
    return np.asarray((values == 1) & (ink_misfit(looks, theme.inks[1]) > OTHER_INK))


def _clear_tile(distances: Floats) -> NDArray[np.intp]:
    best, second = np.sort(distances, axis=1)[:, :2].T
    return np.where((best <= FITS) & (second**2 - best**2 >= 1), distances.argmin(axis=1), Cell.UNREADABLE)


def _hovered(looks: Looks, tiles: list[Tile], theme: Theme, distances: Floats) -> NDArray[np.bool_]:
    """A covered tile that the pointer has made lighter or darker."""
    covered = [tile for tile in tiles if tile.meaning == Cell.COVERED]
    if not covered:
        return np.zeros(len(looks), bool)
    faces, rims = tile_misfits(looks, covered, theme.rim_slack)
    others = np.delete(distances, Cell.COVERED, axis=1).min(axis=1)
    return np.asarray(((faces < 9) & (rims < FITS)).any(axis=1) & (1.3 * distances[:, Cell.COVERED] < others))


def template_scores(looks: Looks, theme: Theme, tile: NDArray[np.intp]) -> Floats:
    """`[look, symbol]`: the likeness of shape, raised or lowered by everything else that is known."""
    scores = looks.likeness.copy()
    for column, meaning in enumerate(TEMPLATE_MEANINGS.tolist()):
        if meaning in theme.inks:
            # Pictures vary more in shape than digits do, so their colour has more say.
            gain, loss = (0.025, -0.045) if meaning <= 8 else (0.07, -0.07)
            scores[:, column] += np.interp(
                ink_misfit(looks, theme.inks[meaning]), (SAME_INK, OTHER_INK), (gain, loss)
            )
        if meaning:
            scores[:, column] += 0.2 * (tile == meaning)
    if colours := [
        colour for digit in range(1, 9) for colour in theme.inks.get(digit, ()) if np.ptp(colour) > 60
    ]:
        # A round glyph in a number's own colour is that number, drawn as a dot.
        dots = (ink_misfit(looks, colours, 0.8) < SAME_INK) & (tile == 0)
        scores[np.ix_(dots, _MINE)] -= 0.15
    covered = (tile >= Cell.COVERED) & (tile <= Cell.QUESTION)
    unmistakable = scores[:, _DIGITS].max(axis=1) > 0.99  # both shape and colour
    scores[np.ix_(covered & ~unmistakable, _DIGITS)] -= 0.12
    scores[np.ix_(tile == 0, _MARKS)] -= 0.1
    scores[:, _DIGITS] -= np.interp(looks.variety, (0.05, 0.12), (0, 0.05))[:, None]
    if theme.digit_height:
        stray = np.abs(looks.size[:, 1] - theme.digit_height)
        scores[:, _DIGITS] -= np.interp(stray, (0.12, 0.2), (0, 0.15))[:, None]
    if theme.tiles and not any(glyph.meaning == 0 for glyph in theme.glyphs):
        scores[:, 0] -= 0.04
    if not theme.digits:
        scores[:, _DIGITS] = 0
        scores[tile != Cell.COVERED] = 0
    width, height = looks.size.T
    lopsided = (looks.offset > 0.11) | (np.minimum(width, height) < 0.3)
    scores[np.ix_(lopsided & (tile != Cell.MINE), _MINE)] = 0
    scores[(looks.offset > 0.25) | (height < 0.18)] = 0
    return scores


def _by_template(looks: Looks, theme: Theme, tile: NDArray[np.intp]) -> NDArray[np.intp]:
    scores = template_scores(looks, theme, tile)
    choice = scores.argmax(axis=1)
    second, best = np.sort(scores, axis=1)[:, -2:].T
    clear = (best >= np.where(_MARKS[choice], 0.87, 0.9)) & (best - second >= 0.012)
    clear &= ~_MARKS[choice] | (np.ptp(scores[:, _MARKS], axis=1) >= 0.02)
    return np.where(clear, TEMPLATE_MEANINGS[choice], Cell.UNREADABLE)


@lru_cache(maxsize=512)
def _described(glyph: Glyph) -> tuple[Floats, Floats]:
    mask = glyph.mask
    return describe(mask[None])[0], np.array([mask.max(axis=0).mean(), mask.max(axis=1).mean()])


def glyph_misfits(looks: Looks, glyphs: Sequence[Glyph]) -> Floats:
    """`[look, glyph]`: up to 1 for the same glyph at another zoom or after compression."""
    columns = []
    for glyph in glyphs:
        shape, size = _described(glyph)
        solid = np.interp(glyph.mask.sum() / (size.prod() * glyph.mask.size + 1), (0.4, 0.7), (0.65, 0.85))
        misfits = (
            (1 - looks.shape @ shape) / 0.05,
            ink_misfit(looks, [glyph.ink], float(solid)) / SAME_INK,
            np.abs(looks.size - size).max(axis=1) / 0.11,
            face_misfit(looks.face, np.array([glyph.face], np.float32))[:, 0] / 9,
        )
        columns.append(np.sum(np.array(misfits) ** 4, axis=0) ** 0.25)
    return np.stack(columns, axis=1)


def _by_example(looks: Looks, glyphs: Sequence[Glyph]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The meaning of the learned glyph that each look matches, and whether it matches closely."""
    meanings = np.array([glyph.meaning for glyph in glyphs])
    sketches = sketch_misfits(looks.sketch, np.array([glyph.sketch for glyph in glyphs]))
    # Blurred, one number looks much like another.
    misfits = np.minimum(glyph_misfits(looks, glyphs), sketches * np.where(meanings <= 8, 1.7, 1))
    choice, best = meanings[misfits.argmin(axis=1)], misfits.min(axis=1)
    rival = np.where(meanings == choice[:, None], np.inf, misfits).min(axis=1)
    return np.where((best <= 1) & (rival > 1.3 * best) & ~looks.plain, choice, Cell.UNREADABLE), best < 0.4


def with_twins(looks: Looks, values: Values) -> Values:
    """Gives a glyph that just missed being read the value of those that look the same."""
    unread = (values == Cell.UNREADABLE) | (values == Cell.UNKNOWN_NUMBER)
    doubtful, known = np.flatnonzero(unread & ~looks.plain)[:MOST_TWINS], np.flatnonzero(~unread)
    values = values.copy()
    if len(doubtful) and len(known):
        misfits = sketch_misfits(looks.sketch[doubtful], looks.sketch[known])
        choice, best = values[known][misfits.argmin(axis=1)], misfits.min(axis=1)
        rival = np.where(values[known] == choice[:, None], np.inf, misfits).min(axis=1)
        clear = (best < TWIN) & (rival > 1.5 * best)
        values[doubtful[clear]] = choice[clear]
    return values
