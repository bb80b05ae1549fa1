"""Second thoughts: makes cells unreadable where the board as a whole speaks against their reading."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell, ImpossibleBoard
from solver.rules import check_rules, obeys_rules
from vision.cells import Looks
from vision.classify import FITS, Values, face_misfit
from vision.errors import NoBoard
from vision.grid import Box
from vision.masks import around
from vision.shapes import Floats

MOST_DOUBTS = 3
MOST_GAPS = 8
"""In the ring of numbers round an opening. A wrong flag that was taken off again leaves up to four."""


def without_blemished(looks: Looks, which: NDArray[np.intp], cells: Values) -> Values:
    """Doubts a plain cell that is uneven where its fellows are not: something lies over part of it."""
    colours = looks.sketch.reshape(len(looks), -1, 3)
    uneven = np.abs(colours - looks.face[:, None]).max(axis=(1, 2))[which]
    for value in (0, Cell.COVERED):
        fellows = (cells == value) & looks.plain[which]
        if np.count_nonzero(fellows) > 5:
            cells[fellows & (uneven > 1.6 * np.percentile(uneven[fellows], 80) + 18)] = Cell.UNREADABLE
    return cells


def without_stray_flags(faces: Floats, cells: Values) -> Values:
    """Doubts a flag on an open tile, unless the game draws all its flags so: a 1 can pass for one."""
    flags = cells == Cell.FLAG
    tiles = [np.unique(faces[where].round(), axis=0) for where in (cells <= 8, cells == Cell.COVERED)]
    if flags.any() and all(map(len, tiles)):
        to_open, to_covered = (face_misfit(faces[flags], each).min(axis=1) for each in tiles)
        if (to_covered < 1).any():
            cells[flags] = np.where((to_open < 1) & (to_covered > FITS), Cell.UNREADABLE, Cell.FLAG)
    return cells


def within_rules(cells: Values) -> Board:
    """The board, less the few cells that cannot be what they seem, such as one held down by the mouse."""
    cells = without_unringed(cells)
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


def without_hidden(cells: Values) -> Values:
    """Doubts all that lies in or along a dialog or another window, whose letters can pass for symbols."""
    cells, mines = cells.copy(), (cells == Cell.MINE).view(np.uint8)
    for block in ((1, 9), (2, 5), (5, 2), (9, 1)):  # a dark window can pass for craters, which lie scattered
        solid = cv2.morphologyEx(mines, cv2.MORPH_OPEN, np.ones(block, np.uint8), borderValue=[0])
        cells[(solid & mines) > 0] = Cell.UNREADABLE
    unread = (cells == Cell.UNREADABLE).view(np.uint8)
    if max(unread[line].mean() for line in (0, -1, np.s_[:, 0], np.s_[:, -1])) > 0.7:
        raise NoBoard("One side of the board is hidden. Bring all of it into view.")
    _, _, areas, _ = cv2.connectedComponentsWithStats(unread, connectivity=4)
    hidden = np.zeros(cells.shape, bool)
    for x, y, width, height, count in areas[1:].tolist():
        if min(width, height) > 1 and count >= max(4, 0.6 * width * height):
            hidden[Box(x, y, width, height).grown(1).slices] = True
    cells[hidden] = Cell.UNREADABLE
    return without_unringed(cells)


def without_unringed(cells: Values) -> Values:
    """Doubts blanks that no numbers ring: they are pressed, or are a plain window."""
    count, patches = cv2.connectedComponents((cells == 0).view(np.uint8), connectivity=4)
    others, numbers = (
        np.bincount(patches.ravel(), around(kind, diagonals=False).ravel(), count)
        for kind in (
            np.isin(cells, (Cell.COVERED, Cell.UNREADABLE)),
            (cells > 0) & (cells <= Cell.UNKNOWN_NUMBER),
        )
    )
    unringed = others > np.minimum(2 * numbers, MOST_GAPS)
    return np.where((cells == 0) & unringed[patches], Cell.UNREADABLE, cells).astype(np.int8)


def without_tooltips(faces: Floats, cells: Values) -> Values:
    """Doubts symbols near unreadable cells, on a colour that the board has nowhere else."""
    near = cv2.dilate((cells == Cell.UNREADABLE).view(np.uint8), np.ones((3, 5), np.uint8)) > 0
    cells = cells.copy()
    if near.any() and near.mean() < 0.5:
        strange = face_misfit(faces[near], np.unique(faces[~near].round(), axis=0)).min(axis=1) > FITS
        cells[near] = np.where(strange, Cell.UNREADABLE, cells[near])
    return cells
