"""Works out the theme of a board that no skin knows, from the shapes of its digits and the rules."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell
from solver.rules import obeys_rules
from vision.cells import Looks
from vision.classify import (
    FITS,
    OTHER_INK,
    TEMPLATE_MEANINGS,
    Values,
    classify,
    ink_misfit,
    tile_distances,
)
from vision.errors import NoBoard
from vision.examples import UNFAMILIAR, group_glyphs, group_tiles, tiles_of, with_examples
from vision.theme import Theme, Tile

Mask = NDArray[np.bool_]

LEARN_HINT = "If it is a Minesweeper, `learn` can teach the bot its look."
_FLAG, _QUESTION, _MINE = (
    TEMPLATE_MEANINGS.tolist().index(meaning) for meaning in (Cell.FLAG, Cell.QUESTION, Cell.MINE)
)


def around(mask: Mask, diagonals: bool = True) -> NDArray[np.uint8]:
    """How many neighbours of each cell the mask selects."""
    kernel = np.array([[diagonals, 1, diagonals], [1, 0, 1], [diagonals, 1, diagonals]], np.float32)
    return np.asarray(
        cv2.filter2D(mask.astype(np.uint8), -1, kernel, borderType=cv2.BORDER_CONSTANT), np.uint8
    )


def read_unfamiliar(looks: Looks, which: NDArray[np.intp]) -> Values:
    """The cells of a board with digits. Raises NoBoard if the grid shows no sign of being a game."""
    if looks.plain.all():
        raise NoBoard(f"The grid is empty and matches no skin, so it might be a spreadsheet. {LEARN_HINT}")
    cells = _without_texture(looks[which.ravel()])
    values = _sure_digits(cells)
    numbers = values <= 8
    if not (values[numbers] > 0).any():
        raise NoBoard(f"The grid matches no skin and shows no digits. {LEARN_HINT}")
    values = _plain_cells(cells, values.reshape(which.shape)).ravel()
    tiles = with_examples(UNFAMILIAR, cells[cells.plain], values[cells.plain]).tiles
    on_covered = tile_distances(cells, tiles, UNFAMILIAR.rim_slack)[:, Cell.COVERED] < 2
    if on_covered[numbers].mean() > 0.6:
        raise NoBoard(f"The grid's numbers stand on the same tiles as its empty cells. {LEARN_HINT}")
    values[numbers & on_covered] = Cell.UNREADABLE  # a flag can pass for a 1
    theme = with_examples(UNFAMILIAR, cells, values)
    theme = with_examples(theme, cells, _pictures(cells, theme, values))
    result = classify(cells, theme)
    _doubt_strangers(cells, result, theme)
    glyphs = result[~cells.plain]
    unknown = np.count_nonzero((glyphs == Cell.UNREADABLE) | (glyphs == Cell.UNKNOWN_NUMBER))
    if len(glyphs) - unknown < 2 or (unknown > 0.2 * len(glyphs) and not (result == Cell.MINE).any()):
        raise NoBoard(f"The grid matches no skin, and too few of its cells are digits. {LEARN_HINT}")
    if not obeys_rules(Board(result.reshape(which.shape))):
        raise NoBoard(f"The grid matches no skin, and its numbers break the rules. {LEARN_HINT}")
    return result.reshape(which.shape)


def _without_texture(cells: Looks) -> Looks:
    """Takes a pattern for plain tile where many cells have it and it is nothing that a cell can mean."""
    strange = np.flatnonzero(~cells.plain & (cells.likeness.max(axis=1) < 0.88))
    contrast = cells.contrast.copy()
    if len(strange) > 0.2 * len(cells) and cells.plain.mean() < 0.5:
        pattern = strange[group_glyphs(cells[strange])[0]]
        if len(pattern) > 0.2 * len(cells) and np.median(cells.size[pattern]) > 0.7:
            contrast[pattern] = 0
    return replace(cells, contrast=contrast)


def _sure_digits(cells: Looks) -> Values:
    """The digits that are beyond doubt: of one height, and each in one shape and colour."""
    values = classify(cells, UNFAMILIAR)
    values[(values > 8) | (cells.likeness.max(axis=1) < 0.915)] = Cell.UNREADABLE
    if (digits := values <= 8).any():
        height = np.median(cells.size[digits, 1])
        values[np.abs(cells.size[:, 1] - height) > 0.05 + 0.12 * height] = Cell.UNREADABLE
    for digit in np.unique(values[values <= 8]).tolist():
        members = np.flatnonzero(values == digit)
        same = cells[members]
        typical = int((same.shape @ same.shape.mean(axis=0)).argmax())
        alike = same.shape @ same.shape[typical] > 0.93
        alike &= ink_misfit(same, [same.ink[typical].tolist()]) < OTHER_INK
        values[members[~alike]] = Cell.UNREADABLE
    return values


def _plain_cells(cells: Looks, values: Values) -> Values:
    """Adds which plain cells are covered and which blank.

    A blank has no covered cell beside it, so a patch of plain cells is all one or all the other. It is
    covered if the numbers around it need its mines. Otherwise its look decides.
    """
    values, numbers = values.copy(), values <= 8
    plain = cells.plain.reshape(values.shape)
    count, labels = cv2.connectedComponents(plain.astype(np.uint8), connectivity=4)
    patches = [labels == label for label in range(1, count)]
    flags = (cells.likeness.argmax(axis=1) == _FLAG).reshape(values.shape) & ~numbers & ~plain
    to_open = _distance_to(cells, numbers).reshape(values.shape)
    zeros_are_drawn = (values == 0).any()
    # The patches most like the digits' tiles are tried as blanks first, which narrows the rest down.
    trial = values.copy() if obeys_rules(Board(values)) else np.full_like(values, Cell.UNREADABLE)
    undecided = []
    for patch in sorted(patches, key=lambda patch: float(np.median(to_open[patch]))):
        if zeros_are_drawn or _needed(values, patch) or not obeys_rules(Board(np.where(patch, 0, trial))):
            values[_even_part(cells, patch, numbers)] = Cell.COVERED
        else:
            undecided.append(patch)
            if np.median(to_open[patch]) < 1.5:
                trial[patch] = 0
    covered = values == Cell.COVERED
    to_covered = _distance_to(cells, covered if covered.any() else flags).reshape(values.shape)
    for patch in undecided:
        like_covered, like_open = float(np.median(to_covered[patch])), float(np.median(to_open[patch]))
        enclosed = not (patch & (around(flags, diagonals=False) > 0)).any()
        if like_covered < min(FITS, like_open - 0.7) or (not enclosed and like_open > 2):
            values[_even_part(cells, patch, numbers)] = Cell.COVERED
        elif like_open < min(FITS, like_covered - 0.7) or (like_covered > FITS and patch.sum() > 2):
            values[_even_part(cells, patch, numbers)] = 0
    return values


def _needed(values: Values, patch: Mask) -> bool:
    """Whether many of the numbers beside a patch have too few other cells for their mines."""
    numbers, touched = values <= 8, around(patch)
    beside = numbers & (touched > 0)
    short = around(~numbers & ~patch) < values
    return bool(np.count_nonzero(beside & short) > 0.25 * np.count_nonzero(beside))


def _distance_to(cells: Looks, chosen: Mask) -> NDArray[np.float32]:
    return tile_distances(cells, tiles_of(cells[chosen.ravel()]), UNFAMILIAR.rim_slack)[:, 0]


def _even_part(cells: Looks, patch: Mask, numbers: Mask) -> Mask:
    """The patch without the cells that stand out from it, as under a pointer or a dialog."""
    if np.count_nonzero(patch) < 3:
        return patch
    members = np.flatnonzero(patch)
    some = cells[members]
    groups = group_tiles(some)
    tiles = [Tile.measured(0, some[group]) for group in groups]
    steps = np.array([tile_distances(some, [tile], UNFAMILIAR.rim_slack)[:, 0] for tile in tiles])
    frontier = (around(numbers) > 0).ravel()[members]
    # Start where the numbers vouch for the patch, and follow gradual changes of lighting from there.
    counts = [np.count_nonzero(frontier[group]) for group in groups]
    kept = {index for index, count in enumerate(counts) if count >= 0.4 * max(counts)}
    for _ in groups:
        near = steps[sorted(kept)].min(axis=0) < FITS
        reached = {index for index, group in enumerate(groups) if near[group].mean() > 0.3}
        if reached <= kept:
            break
        kept |= reached
    even = np.zeros_like(patch)
    even.flat[members[np.concatenate([groups[index] for index in kept])]] = True
    return even


def _pictures(cells: Looks, theme: Theme, values: Values) -> Values:
    """Flags and question marks. A game has one flag, so a second picture on covered tiles is a query."""
    guess = classify(cells, theme)
    result = np.full(len(cells), Cell.UNREADABLE, np.int8)
    is_open = tile_distances(cells, theme.tiles, theme.rim_slack)[:, 0] < 1.5
    maybe = ~cells.plain & (values == Cell.UNREADABLE) & (guess > 8) & (~is_open | (guess == Cell.FLAG))
    members = np.flatnonzero(maybe)
    flag = None
    for group in (members[group] for group in group_glyphs(cells[members])):
        some = cells[group]
        likeness = np.median(some.likeness, axis=0)
        if likeness[_FLAG] < max(0.8, likeness[_QUESTION], likeness[_MINE] - 0.045):
            continue
        if flag is None:
            flag = some
            result[group] = Cell.FLAG
        elif np.median(ink_misfit(some, [np.median(flag.ink, axis=0).tolist()])) > 1.3 * OTHER_INK:
            result[group] = Cell.QUESTION
    return result


def _doubt_strangers(cells: Looks, values: Values, theme: Theme) -> None:
    """Makes unreadable what only resembles a symbol that this game draws otherwise."""
    for meaning in {glyph.meaning for glyph in theme.glyphs}:
        members = np.flatnonzero(values == meaning)
        if len(members):
            shapes = cells.shape[members]
            typical = shapes[(shapes @ shapes.mean(axis=0)).argmax()]
            values[members[shapes @ typical < 0.89]] = Cell.UNREADABLE
    # Some flags are round. A game that shows mines on covered tiles only shows the one that was hit too.
    mines = values == Cell.MINE
    on_covered = tile_distances(cells, theme.tiles, theme.rim_slack)[:, Cell.COVERED] < 2
    if on_covered[mines].all() and not theme.knows(Cell.FLAG):
        values[mines] = Cell.UNREADABLE
