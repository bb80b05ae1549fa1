"""From a picture to a board: finds the grids, reads each, and takes the largest that is a whole game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from solver.board import State
from vision.board_reader import BoardReader, Reading
from vision.cells.masks import COVERED, MINE, UNKNOWN_NUMBER, UNREADABLE, without_edge_numbers
from vision.decode.cut_off import open_sides
from vision.decode.decoding import MAY_BE_ANYTHING
from vision.decode.rules import is_possible
from vision.errors import NoBoard
from vision.grid import Grid, Picture
from vision.locate import find_grids
from vision.panel import read_counter
from vision.skins import Skin, load_skins
from vision.with_panel import with_panel

MOST_GRIDS = 16
SHOW_ALL = "Bring all of it into view: in a browser, zoom out with Ctrl and the minus key."


def read_board(picture: Picture, skins: Sequence[Skin] | None = None, mines: int | None = None) -> Reading:
    """Finds the board in a picture and reads it. Raises NoBoard, with the reason, if there is none.

    `skins` are those to try, by default all. `mines` is the total, if the caller knows it.
    """
    reading = find_board(picture, skins, mines)
    if not reading.confirmed:
        raise NoBoard(reading.notes[0])
    return reading


def find_board(picture: Picture, skins: Sequence[Skin] | None = None, mines: int | None = None) -> Reading:
    """Like `read_board`, but where there is only an untouched grid that may be no game, that comes back."""
    reading = find_cells(picture, load_skins() if skins is None else skins)
    if reading.open_sides:
        raise NoBoard(_cut_off(picture, reading))
    return with_panel(picture, reading, mines)


def _cut_off(picture: Picture, reading: Reading) -> str:
    box, (height, width) = reading.grid.box, picture.shape[:2]
    room = {"top": box.y, "bottom": height - box.bottom, "left": box.x, "right": width - box.right}
    sides = [side for side in room if side in reading.open_sides]
    by_edge = all(room[side] < reading.grid.pitch for side in sides)
    cause = "the edge of the picture" if by_edge else "something in front of it"
    return f"The board is cut off at the {' and the '.join(sides)} by {cause}. {SHOW_ALL}"


def find_cells(picture: Picture, skins: Sequence[Skin]) -> Reading:
    """The board by its cells alone, or else an unconfirmed empty grid. Nothing round it is read."""
    boards, others = _read_grids(picture, find_grids(picture, thorough=False), skins)
    if not any(board.skin and not board.hidden.any() for board in boards):
        # Shrinking blends a black line and a white one into a mid-grey tile, unless the tile is made darker.
        grids = find_grids(picture) or find_grids(np.asarray(cv2.multiply(picture, picture, scale=1 / 255)))
        boards, others = _read_grids(picture, grids, skins, boards + others)
    if not boards and (empty := [other for other in others if other.notes[0] == MAY_BE_ANYTHING]):
        return empty[0]
    if not boards:
        raise NoBoard(others[0].notes[0] if others else "There is no grid of cells in the picture.")
    best = max(boards, key=lambda board: (board.board.cells.size, board.grid.pitch))
    if len(boards) > 1:
        size = f"{best.board.width}x{best.board.height}"
        best = replace(
            best, notes=(f"There are {len(boards)} boards in view. This is the larger one, {size}.",)
        )
    return best


def _read_grids(
    picture: Picture, grids: list[Grid], skins: Sequence[Skin], done: Sequence[Reading] = ()
) -> tuple[list[Reading], list[Reading]]:
    """The readings of the grids that are boards, and of the others. Those `done` are not read again."""
    known = {reading.grid: reading for reading in done}
    boards: list[Reading] = []
    others: list[Reading] = []
    for grid in grids[:MOST_GRIDS]:
        if not any(_overlap(grid, board.grid) for board in boards):
            reading = known.get(grid) or read_grid(picture, grid, skins)
            (boards if reading.confirmed else others).append(reading)
    return boards, others


def read_grid(picture: Picture, grid: Grid, skins: Sequence[Skin]) -> Reading:
    """Reads a grid whose place is known, and holds it against what lies round it."""
    reading = BoardReader(grid, skins).read(picture)
    skin, cells = reading.skin, reading.board.cells
    if (
        skin
        and reading.state is State.FRESH
        and _needs_its_counter(skin)
        and not read_counter(picture, grid, skin.look.counter)
    ):
        return read_grid(picture, grid, [other for other in skins if other is not skin])
    # A skin must never make a reading worse: a look-alike may share only some of its tiles.
    if skin and not reading.confirmed and _may_be_a_game(without := read_grid(picture, grid, ())):
        return without
    if (inner := _without_bars(reading)) and _may_be_a_game(trimmed := read_grid(picture, inner, skins)):
        return trimmed
    if sides := open_sides(picture, grid, cells, skin.habits.levels if skin else ()):
        reading = BoardReader(grid, skins, sides).read(picture)
    cells = without_edge_numbers(reading.board.cells, sides)
    # A crossed-out flag can pass for a mine, which matters little once the game is over.
    unsure = np.where(cells >= MINE, UNREADABLE, cells).astype(np.int8)
    if reading.confirmed and (cells < UNKNOWN_NUMBER).any() and not is_possible(unsure):
        doubt = "The numbers break the rules, so part of the board is hidden or changing."
        return replace(reading, notes=(doubt,), confirmed=False)
    return reading


def _may_be_a_game(reading: Reading) -> bool:
    return reading.confirmed or reading.notes[0] == MAY_BE_ANYTHING


def _without_bars(reading: Reading) -> Grid | None:
    """The grid less its outer lines of cells that fit nothing: a title's letters can fall in step with it."""
    unread, grid = reading.board.cells == UNREADABLE, reading.grid
    top, bottom, left, right = (
        int(unread[line].mean() > 0.55) for line in (0, -1, np.s_[:, 0], np.s_[:, -1])
    )
    rows, columns = unread.shape
    inner = unread[top : rows - bottom, left : columns - right]
    if inner.size == unread.size or min(inner.shape) < 4 or inner.mean() > 0.25:
        return None
    return Grid(grid.col_edges[left : columns + 1 - right], grid.row_edges[top : rows + 1 - bottom])


def _needs_its_counter(skin: Skin) -> bool:
    """Flat grey tiles could be any table's, so they alone do not show that an untouched grid is this game."""
    covered = [tile for theme in skin.look.themes for tile in theme.tiles if tile.meaning == COVERED]
    return not skin.learned and all(abs(tile.bevel) < 10 and np.ptp(tile.face[0]) < 20 for tile in covered)


def _overlap(grid: Grid, other: Grid) -> bool:
    shared = grid.box.within(other.box)
    return min(shared.width, shared.height) > grid.pitch
