"""From a picture to a board."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell, ImpossibleBoard, Source, State
from solver.rules import check_rules, obeys_rules
from vision.cells import Looks, measure_board
from vision.classify import FITS, Values, classify, face_misfit, tile_distances, with_twins
from vision.counter import Counter, read_counter, total_from
from vision.errors import NoBoard
from vision.examples import STRICT, distance_to
from vision.grid import Box, Grid, Picture
from vision.locate import find_grids
from vision.masks import Mask, around
from vision.recognise import Match, recognise
from vision.shapes import Floats
from vision.skins import Skin, load_skins
from vision.theme import Theme
from vision.unfamiliar import read_unfamiliar
from vision.whole import check_whole

MOST_GRIDS = 16
MOST_DOUBTS = 3
CLOSE_FIT = 1.2
"""A skin that fits worse than this is checked against a reading without it."""


@dataclass(frozen=True)
class Reading:
    grid: Grid
    board: Board
    state: State
    skin: Skin | None = None
    """None for an unfamiliar look."""
    notes: tuple[str, ...] = ()
    """Sentences that the person should see."""
    counter: Counter | None = None


def read_board(picture: Picture, skins: Sequence[Skin] | None = None, mines: int | None = None) -> Reading:
    """Finds the board in a picture and reads it. Raises NoBoard, with the reason, if there is none.

    `skins` are those to try, by default all. `mines` is the total, if the caller knows it.
    """
    skins = load_skins() if skins is None else skins
    readings: list[Reading] = []
    refusals = []
    for grid in find_grids(picture)[:MOST_GRIDS]:
        if any(_overlap(grid, reading.grid) for reading in readings):
            continue
        try:
            reading = read_grid(picture, grid, skins, mines)
        except NoBoard as refusal:
            refusals.append(_cut_off(picture, grid, None) or refusal)
        else:
            if cut_off := _cut_off(picture, grid, reading.skin):
                refusals.insert(0, cut_off)  # it says more than the refusal of some other grid
            else:
                readings.append(reading)
    if not readings:
        raise refusals[0] if refusals else NoBoard("There is no grid of cells in the picture.")
    best = max(readings, key=lambda reading: (reading.board.cells.size, reading.grid.pitch))
    if len(readings) > 1:
        size = f"{best.board.width}x{best.board.height}"
        note = f"There are {len(readings)} boards in view. This is the larger one, {size}."
        best = replace(best, notes=(note, *best.notes))
    return best


def read_grid(
    picture: Picture, grid: Grid, skins: Sequence[Skin] | None = None, mines: int | None = None
) -> Reading:
    """Reads a grid whose place is known. Raises NoBoard if it is no Minesweeper board."""
    looks, which = measure_board(picture, grid)
    matches = recognise(picture, grid, looks, which, load_skins() if skins is None else skins)
    skin, board = _read_best(looks, which, matches[0] if matches else None)
    notes = () if skin else ("This look is unfamiliar, so it was read by shapes and the rules alone.",)
    board = Board(_without_hidden(board.cells))
    unknown = np.count_nonzero(board.cells == Cell.UNREADABLE)
    if unknown > board.cells.size / 2 or (board.cells == 0).all() or (board.cells == Cell.MINE).mean() > 0.7:
        raise NoBoard("Too little of the grid looks like a game of Minesweeper.")
    counter = read_counter(picture, grid, skin.look.counter if skin else None)
    if mines is not None:
        board = board.with_total(mines, Source.GIVEN)
    elif (total := total_from(counter, board)) is not None and _allows(board, total):
        board = board.with_total(total, Source.READ)
    return Reading(grid, board, state_of(board), skin, notes, counter)


def _read_best(looks: Looks, which: NDArray[np.intp], match: Match | None) -> tuple[Skin | None, Board]:
    """Reads with the skin. A clone or another theme may share only its tiles, and reads better without."""
    if match is None:
        return None, Board(read_unfamiliar(looks, which))
    seen = read_cells(looks, which, match.theme)
    try:
        board, refusal = _within_rules(seen.copy()), None
    except NoBoard as error:
        board, refusal = Board(seen), error
    doubts = _unread(board.cells)
    loose = match.misfit > CLOSE_FIT or _covered_like_numbers(looks, which, seen)
    if refusal or doubts.any() or loose:
        with suppress(NoBoard):
            other = read_unfamiliar(looks, which)
            differences = np.count_nonzero((other != seen) & ~_unread(seen) & ~_unread(other))
            if refusal and (other == Cell.MINE).any():
                return match.skin, Board(other)
            if differences > MOST_DOUBTS and loose and not _unread(other).any():
                return None, Board(other)
            if not refusal and not differences:
                # What breaks the rules stays in doubt, and so does a dialog. Only marks are filled in.
                plain = looks.plain[which]
                filled = _unread(seen) & ~plain & (around(doubts & plain) == 0) & ~_unread(other)
                board = Board(np.where(filled, other, board.cells))
    if refusal:
        raise refusal
    return match.skin, board


def _covered_like_numbers(looks: Looks, which: NDArray[np.intp], cells: Values) -> bool:
    """Whether several cells were taken for covered though they have the very tile of the numbers."""
    numbers = looks[np.unique(which[(cells > 0) & (cells <= 8)])]
    alike = distance_to(looks, numbers, STRICT)[which] < 0.5
    return int((alike & (cells == Cell.COVERED)).sum()) > MOST_DOUBTS


def _unread(cells: Values) -> Mask:
    return (cells == Cell.UNREADABLE) | (cells == Cell.UNKNOWN_NUMBER)


def read_cells(looks: Looks, which: NDArray[np.intp], theme: Theme) -> Values:
    cells = _read_as(looks, which, theme, lost=False)
    if (cells == Cell.MINE).any() and any(tile.only_lost for tile in theme.tiles):
        return _read_as(looks, which, theme, lost=True)
    return cells


def _read_as(looks: Looks, which: NDArray[np.intp], theme: Theme, lost: bool) -> Values:
    cells = _without_blemished(looks, which, with_twins(looks, classify(looks, theme, lost))[which])
    cells = _without_stray_flags(looks.face[which], cells)
    mines = cells == Cell.MINE
    # Some clones have a bomb for a flag. A lost game also shows the mine that was hit, on a tile of its own.
    if mines.sum() > 1 and not (cells == Cell.FLAG).any() and around(cells <= 8)[mines].all():
        tiles = tile_distances(looks[which[mines]], theme.tiles, theme.rim_slack)
        if (tiles[:, Cell.COVERED] < np.minimum(tiles[:, 0], 1.5)).all():
            cells[mines] = Cell.UNREADABLE
    return cells


def _without_blemished(looks: Looks, which: NDArray[np.intp], cells: Values) -> Values:
    """Doubts a plain cell that is uneven where its fellows are not: something lies over part of it."""
    colours = looks.sketch.reshape(len(looks), -1, 3)
    uneven = np.abs(colours - looks.face[:, None]).max(axis=(1, 2))[which]
    for value in (0, Cell.COVERED):
        fellows = (cells == value) & looks.plain[which]
        if np.count_nonzero(fellows) > 5:
            cells[fellows & (uneven > 1.6 * np.percentile(uneven[fellows], 80) + 18)] = Cell.UNREADABLE
    return cells


def _without_stray_flags(faces: Floats, cells: Values) -> Values:
    """Doubts a flag on an open tile, unless the game draws all its flags so: a 1 can pass for one."""
    flags = cells == Cell.FLAG
    tiles = [np.unique(faces[where].round(), axis=0) for where in (cells <= 8, cells == Cell.COVERED)]
    if flags.any() and all(map(len, tiles)):
        to_open, to_covered = (face_misfit(faces[flags], each).min(axis=1) for each in tiles)
        if (to_covered < 1).any():
            cells[flags] = np.where((to_open < 1) & (to_covered > FITS), Cell.UNREADABLE, Cell.FLAG)
    return cells


def state_of(board: Board) -> State:
    """A game is won once every cell left covered must be a mine."""
    cells, covered = board.cells, board.covered
    if ((cells == Cell.MINE) | (cells == Cell.CROSSED_FLAG)).any():
        return State.LOST
    if covered.all():
        return State.FRESH
    if (cells == Cell.UNREADABLE).any() or not covered.any():
        return State.PLAYING
    numbers = cells <= 8
    if (around(covered)[numbers] != cells[numbers]).any():
        return State.PLAYING
    if board.mines is not None and board.source != Source.ASSUMED:
        return State.WON if np.count_nonzero(covered) == board.mines else State.PLAYING
    # With no total, a cell that no number touches counts as a mine only if it is flagged.
    unsettled = covered & (around(numbers) == 0) & (cells != Cell.FLAG)
    return State.PLAYING if unsettled.any() else State.WON


def _allows(board: Board, total: int) -> bool:
    return bool(board.covered.all()) or obeys_rules(board.with_total(total))


def _within_rules(cells: Values) -> Board:
    """The board, less the few cells that cannot be what they seem, such as one held down by the mouse."""
    covered = cells == Cell.COVERED
    beside = around(np.ones_like(covered), diagonals=False)
    cells[(cells == 0) & (around(covered, diagonals=False) == beside)] = Cell.UNREADABLE
    mines = (cells == Cell.MINE) | (cells == Cell.CROSSED_FLAG)
    if (around(cells == Cell.UNREADABLE) > 0.6 * around(np.ones_like(mines)))[mines].all():
        cells[mines] = Cell.UNREADABLE  # a letter in a dialog
    mines = cells == Cell.MINE
    # A crossed-out flag can pass for a mine, which matters little once the game is plainly lost.
    passes = mines.sum() > 3 and (around(cells == 0)[mines] > 0).mean() < 0.15
    if not (cells <= 8).any() or (passes and obeys_rules(Board(np.where(mines, Cell.UNREADABLE, cells)))):
        return Board(cells)
    for doubts in range(MOST_DOUBTS + 1):
        try:
            check_rules(Board(cells))
            break
        except ImpossibleBoard as error:
            height, width = cells.shape
            on_edge = any(row in (0, height - 1) or column in (0, width - 1) for row, column in error.cells)
            # Numbers on the edge that want more mines are the sign of a board that goes on.
            if doubts == MOST_DOUBTS or on_edge:
                raise NoBoard(f"Part of the board is hidden or changing. {error}") from error
            for row, column in error.cells:
                near = cells[row - 1 : row + 2, column - 1 : column + 2]
                near[(near == 0) | (near == Cell.MINE)] = Cell.UNREADABLE
                cells[row, column] = Cell.UNREADABLE
    return Board(cells)


def _without_hidden(cells: Values) -> Values:
    """Doubts all that lies in or along a dialog or another window, whose letters can pass for symbols."""
    unread = (cells == Cell.UNREADABLE).astype(np.uint8)
    if max(unread[line].mean() for line in (0, -1, np.s_[:, 0], np.s_[:, -1])) > 0.7:
        raise NoBoard("One side of the board is hidden. Bring all of it into view.")
    _, _, areas, _ = cv2.connectedComponentsWithStats(unread, connectivity=4)
    cells = cells.copy()
    for x, y, width, height, count in areas[1:].tolist():
        if min(width, height) > 1 and count >= max(4, 0.6 * width * height):
            near = cells[Box(x, y, width, height).grown(1).slices]
            near[(near == 0) | (near > Cell.COVERED)] = Cell.UNREADABLE
            cells[Box(x, y, width, height).slices] = Cell.UNREADABLE
    return cells


def _cut_off(picture: Picture, grid: Grid, skin: Skin | None) -> NoBoard | None:
    try:
        check_whole(picture, grid, skin.habits.levels if skin else ())
    except NoBoard as refusal:
        return refusal
    return None


def _overlap(grid: Grid, other: Grid) -> bool:
    shared = grid.box.within(other.box)
    return min(shared.width, shared.height) > grid.pitch
