"""Reads a board that no skin knows, from the shapes of its digits and the rules."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell
from solver.rules import obeys_rules
from vision.cells import Looks
from vision.classify import OTHER_INK, Values, classify, ink_misfit, tile_distances, with_twins
from vision.errors import NoBoard
from vision.examples import STRICT, UNFAMILIAR, distance_to, first_theme, group_glyphs, group_shades
from vision.marks import read_marks
from vision.masks import mask_of
from vision.patches import read_patches, without_backdrops
from vision.settle import possible_numbers

LEARN_HINT = "If it is a Minesweeper, `learn` can teach the bot its look."
FEW_DIGITS = 5
"""So few obey the rules by chance, and count only on a board that is otherwise all but untouched."""


def read_unfamiliar(looks: Looks, which: NDArray[np.intp]) -> Values:
    """The cells of a board with digits. Raises NoBoard if the grid shows no sign of being a game."""
    if looks.plain.all():
        raise NoBoard(f"The grid is empty and matches no skin, so it might be a spreadsheet. {LEARN_HINT}")
    cells = looks[which.ravel()]
    values = _without_misread(_sure_digits(cells).reshape(which.shape))
    if not ((values > 0) & (values <= 8)).any():
        raise NoBoard(f"The grid matches no skin and shows no digits. {LEARN_HINT}")
    cells = without_backdrops(cells, values)
    _check_variety(cells)
    values = read_patches(cells, values)
    _check_tiles(cells, values.ravel())
    if not obeys_rules(Board(values)):
        raise NoBoard(f"The grid matches no skin, and its numbers break the rules. {LEARN_HINT}")
    values = with_twins(cells, _with_doubtful_digits(cells, values).ravel())
    values = read_marks(cells, values.reshape(which.shape))
    values = _with_the_rest(cells, values.ravel()).reshape(which.shape)
    if not obeys_rules(Board(values)):  # a picture on an open tile need not be a number
        values[values == Cell.UNKNOWN_NUMBER] = Cell.UNREADABLE
    glyphs = values.ravel()[~cells.plain]
    unknown = np.count_nonzero((glyphs == Cell.UNREADABLE) | (glyphs == Cell.UNKNOWN_NUMBER))
    # Many digits that obey the rules are no accident, whatever else there is.
    allowed = 0.5 if np.count_nonzero(glyphs <= 8) > 25 else 0.2
    if len(glyphs) - unknown < 2 or (unknown > allowed * len(glyphs) and not (values == Cell.MINE).any()):
        raise NoBoard(f"The grid matches no skin, and too few of its cells are digits. {LEARN_HINT}")
    if not obeys_rules(Board(values)):
        raise NoBoard(f"The grid matches no skin, and its numbers break the rules. {LEARN_HINT}")
    return values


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


def _without_misread(values: Values) -> Values:
    """Drops a digit that alone breaks the rules, as where a font's 1 passes for a 7."""
    if np.count_nonzero(values <= 8) > 3 * FEW_DIGITS and not obeys_rules(Board(values)):
        digits, counts = np.unique(values[values <= 8], return_counts=True)
        for digit in digits[counts.argsort()][counts[counts.argsort()] < counts.sum() / 2]:
            without = np.where(values == digit, Cell.UNREADABLE, values).astype(np.int8)
            if obeys_rules(Board(without)):
                return without
    return values


def _check_variety(cells: Looks) -> None:
    """A game repeats a few symbols. Text that lies across a grid hardly ever repeats itself."""
    glyphs = np.count_nonzero(~cells.plain)
    repeated = sum(len(group) for group in group_glyphs(cells) if len(group) > 1)
    if glyphs - repeated > max(9, 0.35 * glyphs):
        raise NoBoard(f"The grid matches no skin, and too few of its cells are digits. {LEARN_HINT}")


def _check_tiles(cells: Looks, values: Values) -> None:
    """Refuses a sudoku and its like, and drops the odd digit on a covered tile: a flag can pass for a 1."""
    numbers = (values <= 8) & ~cells.plain
    if np.count_nonzero(numbers) < FEW_DIGITS:
        plain = cells[cells.plain]
        if not len(plain) or len(group_shades(plain)[0]) < 0.6 * len(cells):
            raise NoBoard(f"The grid matches no skin, and too few of its cells are digits. {LEARN_HINT}")
    on_covered = distance_to(cells, cells[values == Cell.COVERED], STRICT) < 2
    if on_covered[numbers].mean() <= 0.6:
        values[numbers & on_covered] = Cell.UNREADABLE
    elif not ((values == 0) & ~(cells.plain & on_covered)).any():
        raise NoBoard(f"The grid's numbers stand on the same tiles as its empty cells. {LEARN_HINT}")


def _with_doubtful_digits(cells: Looks, values: Values) -> Values:
    """Adds the glyphs that are roughly a digit, where the rules rule out the digits that come near it."""
    values, flat = values.copy(), values.ravel()
    digits = cells[(flat <= 8) & ~cells.plain]
    rough = (cells.likeness[:, :9].max(axis=1) > 0.83) & (cells.likeness.argmax(axis=1) <= 8)
    rough &= np.abs(cells.size[:, 1] - np.median(digits.size[:, 1])) < 0.12
    rough &= distance_to(cells, digits) < distance_to(cells, cells[flat == Cell.COVERED])
    members = np.flatnonzero(rough & ~cells.plain & (flat == Cell.UNREADABLE))
    for group in (members[group] for group in group_glyphs(cells[members], 12)):
        likeness, where = np.median(cells.likeness[group, :9], axis=0), mask_of(group, values.shape)
        near = [
            number
            for number in possible_numbers(values, [where])[0]
            if likeness[number] > likeness.max() - 0.04
        ]
        if len(near) == 1 and (len(group) > 2 or near[0] == likeness.argmax()):
            values[where] = near[0]
    return values


def _with_the_rest(cells: Looks, values: Values) -> Values:
    """Reads the cells that are left by their likeness to those that are settled."""
    theme, mines = first_theme(cells, values), values == Cell.MINE
    guess = classify(cells, theme)
    # The marks have been weighed against the whole board, so a lone resemblance adds no new kind.
    trusted = np.isin(guess, [*range(Cell.COVERED + 1), *np.unique(values)])
    # A plain cell that its patch left open must be far more like one tile than the other.
    nearer, further = np.sort(
        tile_distances(cells, theme.tiles, theme.rim_slack)[:, [0, Cell.COVERED]], axis=1
    ).T
    trusted &= ~cells.plain | (further > 2 * nearer + 1)
    values = np.where((values == Cell.UNREADABLE) & trusted, guess, values).astype(np.int8)
    for digit in range(9):
        members = np.flatnonzero((values == digit) & ~cells.plain)
        if len(members):
            shapes = cells.shape[members]
            typical = shapes[(shapes @ shapes.mean(axis=0)).argmax()]
            values[members[shapes @ typical < 0.89]] = Cell.UNREADABLE
    values = with_twins(cells, values)
    values[(values == Cell.MINE) & ~mines] = Cell.UNREADABLE  # a crossed-out flag can pass for one
    return values
