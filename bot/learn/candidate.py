"""Finds the grid that may be an unfamiliar game. An empty one cannot be told from a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from bot.desktop.seam import Clock, Screen
from bot.play.belief import COVERED, UNREADABLE
from bot.play.finder import BOARD_WAIT, SEARCH_EVERY
from bot.play.watcher import Sighting, search_box
from solver.board import Board, State
from vision.cells import measure_board
from vision.errors import NoBoard
from vision.examples import group_glyphs
from vision.grid import Box, Grid, Picture
from vision.locate import find_grids
from vision.reader import Reading, read_board

MOSTLY = 0.9


def wait_for_candidate(
    screen: Screen, clock: Clock, region: Box | None, say: Callable[[str], None]
) -> Sighting:
    deadline = clock.perf_counter() + BOARD_WAIT
    said = False
    while True:
        try:
            return _find_candidate(screen, region)
        except NoBoard as error:
            if clock.perf_counter() > deadline:
                raise
            if not said:
                say(f"Waiting up to {BOARD_WAIT:.0f} s. {error}")
                said = True
        clock.sleep(SEARCH_EVERY)


def _find_candidate(screen: Screen, region: Box | None) -> Sighting:
    """A game in progress whose digits obey the rules, or else a grid that is all but untouched."""
    box = search_box(screen, region)
    picture = screen.grab(box)
    try:
        return Sighting(picture, box, read_board(picture, []))
    except NoBoard:
        grids = find_grids(picture)
    for grid in grids:
        if board := _untouched(picture, grid):
            return Sighting(picture, box, Reading(grid, board, State.FRESH))
    found = (
        "No grid on the screen looks like a new game" if grids else "There is no grid of cells on the screen"
    )
    raise NoBoard(f"{found}. Start a new game with the whole board in view, or point to it with --region.")


def _untouched(picture: Picture, grid: Grid) -> Board | None:
    looks, which = measure_board(picture, grid)
    cells = looks[which.ravel()]
    alike = cells.plain
    if alike.mean() < MOSTLY:  # a covered tile may bear a picture
        alike = np.isin(np.arange(len(cells)), group_glyphs(cells)[0])
    if alike.mean() < MOSTLY:
        return None
    return Board(np.where(alike, COVERED, UNREADABLE).reshape(grid.shape))
