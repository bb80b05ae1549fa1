"""From a picture to a board: finds the grids, reads each, and takes the largest that is a whole game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from solver.board import State
from vision.board_reader import BoardReader, Reading
from vision.cells.masks import COVERED, MINE, UNKNOWN_NUMBER, UNREADABLE, without_edge_numbers
from vision.decode.decoding import BREAKS_THE_RULES, MAY_BE_ANYTHING
from vision.errors import NoBoard
from vision.grid import Grid, Picture
from vision.locate import Sighting, glances, look_closely, match_tiles, settle_sides
from vision.panel import read_counter
from vision.rules import is_possible
from vision.skins import Skin, load_skins
from vision.with_panel import with_panel

SURE_SHAPE, SECOND_BOARD = 0.75, 0.88
"""The least chance of a sighting that is named as hexagons or triangles, and of one beside a board."""
NO_GRID = "There is no grid of cells in the picture."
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
    if known := _by_templates(picture, skins):
        return known
    boards: list[Reading] = []
    others: list[Reading] = []
    likeliest = SURE_SHAPE, "squares"
    for sightings in glances(picture):
        likeliest = max([likeliest, *((each.chance, each.shape) for each in sightings)])
        for sighting in sightings:
            empty = [reading for reading in others if _is_empty(reading)]
            if _is_worth_a_look(sighting, boards, empty) and (grid := look_closely(picture, sighting)):
                grid, sides = settle_sides(picture, grid)
                if any(grid.lies_on(each.grid) for each in boards + others):
                    continue
                reading = read_grid(picture, grid, skins, sides)
                (boards if reading.confirmed else others).append(reading)
        if boards:
            return _largest(boards)
    if (shape := likeliest[1]) != "squares":
        raise NoBoard(f"This is a board of {shape}. Only boards of square cells can be read.")
    if empty := [reading for reading in others if _is_empty(reading)]:
        return max(empty, key=_merit)
    raise NoBoard(next((each.notes[0] for each in others if each.notes), NO_GRID))


def _by_templates(picture: Picture, skins: Sequence[Skin]) -> Reading | None:
    """A known game that is in plain view. Anything less is left to the models."""
    if not (match := match_tiles(picture, skins)):
        return None
    grid, fitting = match
    if settle_sides(picture, grid) != (grid, frozenset()):
        return None
    reading = read_grid(picture, grid, fitting + [skin for skin in skins if skin.learned], quick=True)
    plain = reading.confirmed and reading.skin and (reading.board.cells < MINE).all()
    return reading if plain else None


def _is_worth_a_look(sighting: Sighting, boards: list[Reading], empty: list[Reading]) -> bool:
    """Once there is a board, only a clear sighting elsewhere can be a second."""
    if sighting.shape != "squares" or (boards and sighting.chance < SECOND_BOARD):
        return False
    # A second look at an empty grid could only split its tiles, unless it takes in more.
    box = sighting.box
    return not any(2 * box.within(each.grid.box).area > box.area for each in boards) and not any(
        box.within(each.grid.box).area > 0.85 * box.area and not each.open_sides for each in empty
    )


def _merit(empty: Reading) -> float:
    """The largest empty grid is best. Of two in one place, the closed one with squarer, finer cells."""
    narrow, wide = sorted(empty.grid.cell_size)
    return float(
        empty.grid.box.area * (narrow / wide) ** 0.3 * narrow**-0.03 * (0.8 if empty.open_sides else 1)
    )


def _largest(boards: list[Reading]) -> Reading:
    """Of equal ones the lowest, which in a terminal is the latest."""
    best = max(boards, key=lambda board: (board.board.cells.size, round(board.grid.pitch), board.grid.box.y))
    if rivals := sum(not board.grid.box.within(best.grid.box).area for board in boards):
        size = f"{best.board.width}x{best.board.height}"
        return replace(
            best, notes=(f"There are {rivals + 1} boards in view. This is the larger one, {size}.",)
        )
    return best


def read_grid(
    picture: Picture,
    grid: Grid,
    skins: Sequence[Skin],
    sides: frozenset[str] = frozenset(),
    quick: bool = False,
) -> Reading:
    """Reads a grid whose place is known, and holds it against the rules."""
    reading = BoardReader(grid, skins, sides, quick).read(picture)
    if _lacks_its_counter(picture, reading):
        return replace(reading, skin=None, notes=(MAY_BE_ANYTHING,), confirmed=False)
    cells = without_edge_numbers(reading.board.cells, sides)
    # A crossed-out flag can pass for a mine, which matters little once the game is over.
    unsure = np.where(cells >= MINE, UNREADABLE, cells).astype(np.int8)
    if reading.confirmed and (cells < UNKNOWN_NUMBER).any() and not is_possible(unsure):
        return replace(reading, notes=(BREAKS_THE_RULES,), confirmed=False)
    return reading


def _is_empty(reading: Reading) -> bool:
    return reading.notes[:1] == (MAY_BE_ANYTHING,)


def _lacks_its_counter(picture: Picture, reading: Reading) -> bool:
    """Flat grey tiles could be any table's, so they alone do not show that an untouched grid is this game."""
    if not (skin := reading.skin) or skin.learned or reading.state is not State.FRESH:
        return False
    covered = [tile for theme in skin.look.themes for tile in theme.tiles if tile.meaning == COVERED]
    flat = all(abs(tile.bevel) < 10 and np.ptp(tile.face[0]) < 20 for tile in covered)
    return flat and not read_counter(picture, reading.grid, skin.look.counter)
