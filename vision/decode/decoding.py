"""The one step from scores to cells."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from solver.board import Board, Position, State, positions
from vision.cells.distances import tile_distances
from vision.cells.groups import CellGroups
from vision.cells.masks import (
    COVERED,
    CROSSED_FLAG,
    MINE,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Cells,
    Mask,
    around,
    is_covered,
)
from vision.cells.outline import Floats
from vision.decode.assign import assign
from vision.decode.ending import ending_by_mines, state_of
from vision.decode.numbers import name_numbers
from vision.evidence.scores import Scores
from vision.rules import deduce, false_openings, in_conflict
from vision.thresholds import BLEMISH, CLEAR_LEAD, FEW_HIDDEN, FEWEST_NUMBERS, MOST_BROKEN

LEARN_HINT = "If it is a Minesweeper, `learn` can teach the bot its look."
BREAKS_THE_RULES = "The numbers break the rules, so part of the board is hidden or changing."
MAY_BE_ANYTHING = "The grid is empty, and nothing says that it is Minesweeper: it might be a spreadsheet."


@dataclass(frozen=True)
class Decoded:
    cells: Cells
    confidence: Floats
    hidden: Mask
    state: State
    doubt: str | None
    """Why this may be no whole game, if it may not."""
    start: Position | None


def decode(groups: CellGroups, scores: Scores, hidden: Mask, has_skin: bool) -> Decoded:
    """`hidden` are the cells that are seen to lie under something. The rules may add to them."""
    meanings, leads = assign(scores, groups, hidden)
    hidden = hidden | (meanings == UNREADABLE)[groups.index] | _unlike_a_tile(meanings[groups.index], groups)
    hidden |= false_openings(np.where(hidden, UNREADABLE, meanings[groups.index]), groups.plain[groups.index])
    meanings[leads < CLEAR_LEAD] = UNREADABLE
    cells = np.where(hidden, UNREADABLE, meanings[groups.index]).astype(np.int8)
    suspects, broken = in_conflict(cells, groups.open_sides)
    hidden |= suspects | broken
    cells[hidden] = UNREADABLE
    if not groups.open_sides:
        cells = name_numbers(cells, groups.index)
    if start := _start_cell(cells):
        cells[start] = COVERED
    confidence = np.where(cells == UNREADABLE, 0, 1 / (1 + np.exp(-leads))[groups.index]).astype(np.float32)
    # The pointer may rest on a mine of a won board. With no skin, that may be the one that was hit.
    pointed_at = hidden & deduce(cells)[0] if has_skin and hidden.sum() == 1 else False
    state = ending_by_mines(cells, groups) or state_of(Board(np.where(pointed_at, COVERED, cells)))
    untouched = 0 < np.count_nonzero(cells == COVERED) == np.count_nonzero(~hidden)
    # A card or a pointer hides a patch or two. Scattered cells may be numbers that are too faint to read.
    if (
        state is State.PLAYING
        and untouched
        and cv2.connectedComponents(hidden.view(np.uint8))[0] <= 1 + FEW_HIDDEN
    ):
        state = State.FRESH
    if groups.open_sides and state is State.WON:  # the cells out of view may still be covered
        state = State.PLAYING
    doubt = _not_whole(cells, broken) or (None if has_skin else _not_a_game(cells, hidden, groups, meanings))
    return Decoded(cells, confidence, hidden, state, doubt, start)


def _unlike_a_tile(cells: Cells, groups: CellGroups) -> Mask:
    """Bare cells that the model may miss: flat ones where tiles have lines, and uneven ones among even."""
    covered, seamless = cells == COVERED, groups.seamless
    lined = np.count_nonzero(covered & ~seamless & (around(covered) == 8)) > FEW_HIDDEN
    found = seamless.all() | (around(seamless & covered & lined) > 0)
    uneven = np.ptp(groups.features.sketch.reshape(len(groups), -1, 3), axis=1).max(axis=1)[groups.index]
    for fellows in (groups.plain[groups.index] & (cells == meaning) for meaning in (0, COVERED)):
        if len(usual := np.sort(uneven[fellows])) > 5:
            found |= fellows & (uneven > BLEMISH + 2 * usual[len(usual) * 4 // 5])
    return found


def _start_cell(cells: Cells) -> Position | None:
    """A cross on an otherwise untouched board marks where to begin. A loss would show a mine too."""
    others = positions(cells != COVERED)
    return others[0] if len(others) == 1 and cells[others[0]] == CROSSED_FLAG else None


def _not_whole(cells: Cells, broken: Mask) -> str | None:
    unread = cells == UNREADABLE
    if unread.mean() > 0.5 or (cells == MINE).mean() > 0.7:
        return "Too little of the grid looks like a game of Minesweeper."
    # Numbers on the edge that want more mines are the sign of a board that goes on.
    if broken.sum() > min(MOST_BROKEN, int(broken[1:-1, 1:-1].sum())):
        return BREAKS_THE_RULES
    if any(side.mean() > 0.7 for side in (unread[0], unread[-1], unread[:, 0], unread[:, -1])):
        return "One side of the board is hidden. Bring all of it into view."
    return None


def _not_a_game(cells: Cells, hidden: Mask, groups: CellGroups, meanings: Cells) -> str | None:
    """With no skin, only digits that obey the rules tell a game from a calendar or a chessboard."""
    plain = groups.plain[groups.index]
    glyphs = cells[~plain]
    digits = np.count_nonzero((glyphs > 0) & (glyphs < UNKNOWN_NUMBER))
    if not digits:
        untouched = is_covered(cells)[~hidden].mean() > 0.9 and hidden.mean() < 0.25  # A card may lie on it.
        return MAY_BE_ANYTHING if untouched else f"The grid matches no skin and shows no digits. {LEARN_HINT}"
    # A grid that is out of step with a table has one of its lines in every cell of a column or a row.
    ones = cells == 1
    if any(np.count_nonzero(ones & ones.all(axis, keepdims=True)) > 0.8 * digits for axis in (0, 1)):
        return "The grid's only digits are lines that run right across it."
    if digits > 2 * FEWEST_NUMBERS and (glyphs == 1).any() and ((cells == 0) & plain).any():
        glyphs = cells[~plain & ~hidden]  # an opening shows a game, even under a banner
    unknown = np.count_nonzero((glyphs >= CROSSED_FLAG) | (glyphs == UNKNOWN_NUMBER))
    # Many digits that obey the rules are no accident, whatever else there is.
    allowed = 0.6 if digits > 5 * FEWEST_NUMBERS and (glyphs == 1).any() else 0.25
    if unknown > max(allowed * len(glyphs), 1) or (
        digits < FEWEST_NUMBERS and is_covered(cells).mean() < 0.6
    ):
        return f"The grid matches no skin, and too few of its cells are digits. {LEARN_HINT}"
    # A sudoku or a table has nothing in its other cells. A terminal game has a character in each.
    bare = (meanings == COVERED) & groups.features.plain
    numbers, covered = groups.features[meanings < UNKNOWN_NUMBER], groups.features[bare]
    both = len(numbers) and len(covered)
    on_covered = both and np.median(tile_distances(numbers, covered).min(axis=1)) < 1.5
    if on_covered and not (cells == 0).any():
        return f"The grid's numbers stand on the same tiles as its empty cells. {LEARN_HINT}"
    return None
