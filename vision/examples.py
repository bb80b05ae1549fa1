"""Builds a theme from cells whose meaning is known."""

from __future__ import annotations

from dataclasses import replace
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from solver.board import Cell
from templates.draw_glyphs import SYMBOLS
from vision.cells import Looks, sketch_misfits
from vision.classify import FITS, TWIN, Values, glyph_misfits, tile_distances
from vision.shapes import Floats
from vision.theme import Glyph, Theme, Tile

UNFAMILIAR = Theme(rim_slack=1.3, edges=(0.6, 1.6))
"""A theme of which nothing is known yet."""
STRICT = 0.55
SAME_TILE = 1.5
MOST_TILES = 40
MOST_GLYPHS = 6
"""For each meaning. Gradients and translucent tiles need several."""

Indices = NDArray[np.intp]


def group_glyphs(looks: Looks, most: int = 60) -> list[Indices]:
    """Looks with the same glyph in the same colours, the largest group first. Stops at `most` groups."""
    groups: list[Indices] = []
    left = np.flatnonzero(~looks.plain)
    while len(left) and len(groups) < most:
        rest = looks[left]
        members = np.arange(len(left)) == 0
        for _ in range(2):  # the second time round, from the middle of the group
            members = glyph_misfits(rest, [Glyph.measured(0, rest[members])])[:, 0] <= 0.9
            members[0] |= not members.any()
        members |= sketch_misfits(rest.sketch, rest.sketch[members][:30]).min(axis=1) < TWIN
        groups.append(left[members])
        left = left[~members]
    return sorted(groups, key=len, reverse=True)


def group_tiles(
    looks: Looks, within: float = SAME_TILE, most: int = MOST_TILES, slack: float = UNFAMILIAR.rim_slack
) -> list[Indices]:
    """Looks with the same tile, the largest group first. Stops at `most` groups."""
    groups: list[Indices] = []
    left = np.arange(len(looks))
    while len(left) and len(groups) < most:
        rest = looks[left]
        members = np.arange(len(left)) == 0
        for _ in range(2):
            tile = Tile.measured(0, rest[members])
            members = tile_distances(rest, [tile], slack)[:, 0] <= within
            members[0] |= not members.any()
        groups.append(left[members])
        left = left[~members]
    return sorted(groups, key=len, reverse=True)


def distance_to(cells: Looks, examples: Looks, slack: float = UNFAMILIAR.rim_slack) -> Floats:
    """How far each cell's tile is from the nearest of the examples', in tolerances."""
    tiles = [Tile.measured(0, examples[group]) for group in group_tiles(examples, slack=slack)]
    return tile_distances(cells, tiles, slack)[:, 0]


def first_theme(cells: Looks, values: Values) -> Theme:
    """The theme of a board that has been read: strict, if only a slight bevel marks covered cells."""
    covered, opened = cells[cells.plain & (values == Cell.COVERED)], cells[values <= 8]
    slight = len(opened) > 0 and np.median(distance_to(opened, covered)) < FITS
    return with_examples(replace(UNFAMILIAR, rim_slack=STRICT) if slight else UNFAMILIAR, cells, values)


def group_shades(looks: Looks) -> list[Indices]:
    """Like `group_tiles`, but tiles that shade into one another, as under a gradient, are one group."""
    groups = group_tiles(looks)
    near = [
        tile_distances(looks, [Tile.measured(0, looks[group])], UNFAMILIAR.rim_slack)[:, 0] < 2.4
        for group in groups
    ]
    family = np.arange(len(groups))
    for one, other in permutations(range(len(groups)), 2):
        if near[one][groups[other]].mean() > 0.2:
            family[family == family[other]] = family[one]
    merged = [
        np.concatenate([groups[index] for index in np.flatnonzero(family == each)])
        for each in np.unique(family)
    ]
    return sorted(merged, key=len, reverse=True)


def with_examples(theme: Theme, looks: Looks, values: Values) -> Theme:
    """The theme, with whatever is new among these looks. Unreadable ones are passed over."""
    for meaning in np.unique(values[looks.plain & (values != Cell.UNREADABLE)]).tolist():
        theme = _with_tiles(theme, looks[looks.plain & (values == meaning)], meaning)
    numbers = ~looks.plain & (values <= Cell.UNKNOWN_NUMBER)
    if numbers.any():
        # Where numbers stand on the covered tile itself, that tile says nothing of them.
        opened = tile_distances(looks, theme.tiles, theme.rim_slack)[:, Cell.COVERED] > 2
        theme = _with_tiles(theme, looks[numbers & opened], 0)
    for meaning in np.unique(values[~looks.plain]).tolist():
        if meaning not in (Cell.UNKNOWN_NUMBER, Cell.UNREADABLE):
            theme = _with_glyphs(theme, looks[~looks.plain & (values == meaning)], meaning)
    if theme.glyphs and not theme.tiles:  # a new game whose covered tile bears a picture
        theme = replace(theme, tiles=(Tile.measured(Cell.COVERED, looks),))
    return theme


def _with_tiles(theme: Theme, looks: Looks, meaning: int) -> Theme:
    new = looks[tile_distances(looks, theme.tiles, theme.rim_slack)[:, meaning] > SAME_TILE]
    room = MOST_TILES - sum(tile.meaning == meaning for tile in theme.tiles)
    tiles = tuple(
        Tile.measured(meaning, new[group]) for group in group_tiles(new, most=room, slack=theme.rim_slack)
    )
    return replace(theme, tiles=theme.tiles + tiles) if tiles else theme


def _with_glyphs(theme: Theme, looks: Looks, meaning: int) -> Theme:
    known = [glyph for glyph in theme.glyphs if glyph.meaning == meaning]
    new = looks[glyph_misfits(looks, known).min(axis=1) > 1] if known else looks
    glyphs = tuple(
        Glyph.measured(meaning, new[group]) for group in group_glyphs(new)[: MOST_GLYPHS - len(known)]
    )
    if not glyphs:
        return theme
    inks = {**theme.inks, meaning: (*theme.inks.get(meaning, ()), *(glyph.ink for glyph in glyphs))}
    theme = replace(theme, glyphs=theme.glyphs + glyphs, inks=inks)
    if 1 <= meaning <= 8 and not theme.digit_height:
        is_digit = bool(np.median(looks.likeness[:, SYMBOLS.index(str(meaning))]) > 0.88)
        height = round(float(np.median(looks.size[:, 1])), 2)
        theme = replace(theme, digits=is_digit, digit_height=height)
    return theme
