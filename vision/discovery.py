"""What a frame of live play can teach about a game whose skin is learned or missing."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from solver.board import Board, Cell
from solver.rules import obeys_rules
from vision.cells import Looks
from vision.classify import FITS, Values, classify, glyph_misfits, tile_distances
from vision.examples import Indices, group_glyphs, group_tiles, with_examples
from vision.masks import around
from vision.settle import possible_numbers
from vision.theme import Theme

SURE_SHAPE = 0.915
MOST_NEW_NUMBERS = 9


def known_numbers(theme: Theme) -> set[int]:
    return {number for number in range(9) if theme.knows(number)}


def has_news(theme: Theme, values: Values) -> bool:
    """Whether the board shows anything that the theme has no example of."""
    return any(not theme.knows(value) or value == Cell.UNKNOWN_NUMBER for value in np.unique(values).tolist())


def discover(theme: Theme, cells: Looks, shape: tuple[int, int]) -> Theme:
    """The theme, with every new look that its shape or the rules settle. `cells` are a whole board's."""
    for step in (_by_shape, _blanks, _beside_blanks, _by_rules):
        values = classify(cells, theme)
        if has_news(theme, values):
            theme = step(theme, cells, values.reshape(shape))
    return theme


def _without_pressed(values: Values) -> Values:
    """A cell held down by the mouse looks blank, but no blank has a covered cell beside it."""
    pressed = (values == 0) & (around(values == Cell.COVERED, diagonals=False) > 0)
    return np.where(pressed, Cell.UNREADABLE, values).astype(np.int8)


def _by_shape(theme: Theme, cells: Looks, values: Values) -> Theme:
    flat = values.ravel()
    new = ~cells.plain & (cells.likeness.max(axis=1) >= SURE_SHAPE) & (flat != Cell.UNKNOWN_NUMBER)
    examples = {glyph.meaning for glyph in theme.glyphs}
    new &= ~np.isin(flat, [*examples, Cell.UNREADABLE])
    if not (theme.digit_height or (flat[new] <= 8).any()):
        new &= flat != Cell.MINE  # until digits have been seen, a round glyph may be a number
    if not new.any() or not obeys_rules(Board(_without_pressed(values))):
        return theme
    return with_examples(theme, cells[new], flat[new])


def _blanks(theme: Theme, cells: Looks, values: Values) -> Theme:
    """A new plain tile is blank if it lies among open cells only and the numbers around it agree."""
    strange = np.flatnonzero(cells.plain & (values.ravel() == Cell.UNREADABLE))
    if not len(strange) or any(glyph.meaning == 0 for glyph in theme.glyphs):
        return theme
    group = np.zeros(values.shape, bool)
    group.flat[strange[group_tiles(cells[strange], FITS)[0]]] = True
    shut = (values >= Cell.COVERED) & (values <= Cell.QUESTION)
    beside = values[(around(group, diagonals=False) > 0) & ~group]
    # Once digits are known they must ring the blanks, which rules out a dialog.
    ringed = (beside <= 8).all() if theme.digit_height else not theme.knows(0)
    trial = np.where(group, 0, _without_pressed(_trusted(theme, values))).astype(np.int8)
    if (
        not len(beside)
        or not ringed
        or around(shut, diagonals=False)[group].any()
        or not obeys_rules(Board(trial))
    ):
        return theme
    return with_examples(theme, cells[group.ravel()], trial[group])


def _trusted(theme: Theme, values: Values) -> Values:
    doubtful = (values == Cell.MINE) & (not theme.digit_height and not theme.knows(Cell.MINE))
    return np.where(doubtful, Cell.UNREADABLE, values).astype(np.int8)


def _beside_blanks(theme: Theme, cells: Looks, values: Values) -> Theme:
    """Whatever stands beside a blank is a number, so a game with no digits shows its numbers there."""
    if theme.digits and theme.digit_height:
        return theme
    beside = around(_without_pressed(values) == 0, diagonals=False) > 0
    strange = beside & ((values == Cell.UNREADABLE) | (values == Cell.MINE) | (values == Cell.UNKNOWN_NUMBER))
    if not strange.any() or (
        (values[beside] <= 8)[values[beside] > 0].mean() > 0.5 and not theme.digit_height
    ):
        return theme
    unknown = np.full(np.count_nonzero(strange), Cell.UNKNOWN_NUMBER, np.int8)
    return with_examples(replace(theme, digits=False), cells[strange.ravel()], unknown)


def unknown_numbers(cells: Looks, theme: Theme) -> list[Indices]:
    """The open cells whose number the theme cannot tell, in groups that look alike."""
    members = np.flatnonzero(classify(cells, theme) == Cell.UNKNOWN_NUMBER)
    some = cells[members]
    plain = np.flatnonzero(some.plain)
    groups = [members[group] for group in group_glyphs(some)]
    groups += [members[plain[group]] for group in group_tiles(some[plain])]
    return groups if len(groups) <= MOST_NEW_NUMBERS else []


def _by_rules(theme: Theme, cells: Looks, values: Values) -> Theme:
    if not (values == Cell.UNKNOWN_NUMBER).any():
        return theme
    groups = unknown_numbers(cells, theme)
    masks = [np.isin(np.arange(values.size), group).reshape(values.shape) for group in groups]
    possible = possible_numbers(_without_pressed(values), masks, known_numbers(theme))
    for group, numbers in zip(groups, possible, strict=True):
        if len(numbers) == 1:
            theme = teach(theme, cells[group], numbers[0])
    return theme


def teach(theme: Theme, looks: Looks, meaning: int) -> Theme:
    """The theme, with this meaning for these looks in place of any other that it gave them."""
    if looks.plain.all():
        tiles = tuple(
            tile
            for tile in theme.tiles
            if tile.meaning in (meaning, Cell.COVERED)
            or tile_distances(looks, [tile], theme.rim_slack).min() > 1.5
        )
        theme = replace(theme, tiles=tiles)
    elif theme.glyphs:
        misfits = glyph_misfits(looks, theme.glyphs).min(axis=0)
        kept = [
            g for g, misfit in zip(theme.glyphs, misfits, strict=True) if g.meaning == meaning or misfit > 0.7
        ]
        lost = {glyph.meaning for glyph in theme.glyphs} - {glyph.meaning for glyph in kept}
        inks = {symbol: colours for symbol, colours in theme.inks.items() if symbol not in lost}
        theme = replace(theme, glyphs=tuple(kept), inks=inks)
    return with_examples(theme, looks, np.full(len(looks), meaning, np.int8))


def still_unknown(theme: Theme) -> list[str]:
    """What the theme has no example of, in a player's words."""
    wanted = {Cell.COVERED: "a covered cell", 0: "a blank"} | {number: str(number) for number in range(1, 9)}
    wanted |= {Cell.FLAG: "flag", Cell.MINE: "a lost game"}
    return [name for meaning, name in wanted.items() if not theme.knows(meaning)]
