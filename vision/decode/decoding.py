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
    FLAG,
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
from vision.thresholds import BLEMISH, CLEAR_LEAD, FEW_HIDDEN, LIKELY_GAME, MOST_BROKEN

NO_GAME = (
    "The grid matches no skin, and its cells do not read as a game. "
    "If it is a Minesweeper, `learn` can teach the bot its look."
)
BREAKS_THE_RULES = "The numbers break the rules, so part of the board is hidden or changing."
MAY_BE_ANYTHING = "The grid is empty, and nothing says that it is Minesweeper: it might be a spreadsheet."


@dataclass(frozen=True)
class Decoded:
    cells: Cells
    confidence: Floats
    hidden: Mask
    state: State
    doubt: str | None
    """Why this is no whole board, if it is not."""
    start: Position | None


def decode(groups: CellGroups, scores: Scores, hidden: Mask, has_skin: bool) -> Decoded:
    """`hidden` are the cells that are seen to lie under something. The rules may add to them."""
    meanings, leads = assign(scores, groups, hidden)
    hidden = hidden | (meanings == UNREADABLE)[groups.index] | _flat(meanings[groups.index], groups.seamless)
    if has_skin:
        hidden |= _blemished(meanings[groups.index], groups)
    else:  # A colour that only one cell has may be the pointer's light.
        leads[groups.plain & (groups.count() == 1) & (meanings == FLAG)] = 0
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
    return Decoded(cells, confidence, hidden, state, _not_whole(cells, broken), start)


def _flat(cells: Cells, seamless: Mask) -> Mask:
    """A flat colour is no board, and no covered cell either where the others have lines. Neither is ever
    clicked, whatever the model says.
    """
    covered = cells == COVERED
    lined = np.count_nonzero(covered & ~seamless & (around(covered) == 8)) > FEW_HIDDEN
    return np.asarray(seamless.all() | (around(seamless & covered & lined) > 0))


def _blemished(cells: Cells, groups: CellGroups) -> Mask:
    """Bare cells that are uneven among even ones, as under a tile that flies off."""
    uneven = groups.features.uneven[groups.index]
    found = np.zeros(cells.shape, bool)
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


def not_a_game(decoded: Decoded, groups: CellGroups, odds: float) -> str | None:
    """Why a grid with no skin may be something else. `odds` are the board model's, which needs some play."""
    cells, hidden = decoded.cells, decoded.hidden
    digits = (cells > 0) & (cells < UNKNOWN_NUMBER)
    if not digits.any() and is_covered(cells)[~hidden].mean() > 0.9 and hidden.mean() < 0.25:
        return MAY_BE_ANYTHING  # A card may lie on it.
    # With no blank, and no tile of their own, a game's numbers cannot be told from a table's.
    bare = (cells == COVERED) & groups.features.plain[groups.index]
    if digits.any() and bare.any() and not (cells == 0).any():
        numbers, covers = (groups.features[np.unique(groups.index[each])] for each in (digits, bare))
        if np.median(tile_distances(numbers, covers).min(axis=1)) < 1.5:
            return NO_GAME
    return None if odds > LIKELY_GAME and (digits | (cells == MINE)).any() else NO_GAME
