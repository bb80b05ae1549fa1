"""One practice game for the board model: a picture, its grid, and what each cell means."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from templates.training import clutter
from templates.training.boards import draw_board
from templates.training.cells import ARROW
from templates.training.glyphs import GlyphPainter
from templates.training.panels import draw_message, draw_page, draw_panel
from templates.training.pen import Pen, Rect, between
from templates.training.positions import COVERED, random_position
from templates.training.terminal import SHAPES, type_game
from templates.training.tiles import any_colour
from vision.cells import masks
from vision.cells.masks import EDGES, Cells, Mask
from vision.grid import Grid, Picture

MEANINGS = np.array([*range(9), *range(masks.COVERED, masks.UNREADABLE), masks.MINE], np.int8)
"""Of what a position shows."""
HIDES = 0.13
"""The share of a cell that something must cover to hide it."""


@dataclass(frozen=True)
class Game:
    picture: Picture
    grid: Grid
    cells: Cells
    """Unreadable where they are hidden, or no cells of the board."""
    open_sides: frozenset[str]


def draw_game(dice: Random, glyphs: GlyphPainter) -> Game:
    rows, columns = (round(between(dice, 5, most)) for most in (16, 22))
    if dice.random() < 0.07:
        rows, columns = dice.randint(14, 22), dice.randint(20, 32)
    typed, digits, height = dice.random() < 0.22, dice.random() < 0.97, round(between(dice, 16, 36))
    stretch = dice.choice(SHAPES) if typed else dice.choice((1, 1, 1, 1, between(dice, 0.7, 1.5)))
    size = np.array([round(height * stretch), height])
    board = Rect.at(*(2 * size).tolist(), *(size * (columns, rows)).tolist())
    pen = Pen(np.zeros(((rows + 4) * height, (columns + 4) * size[0], 3), np.uint8), dice, glyphs)
    shown, em = random_position(dice, rows, columns), height * between(dice, 0.35, 1)
    draw_page(pen, em)
    if typed:
        type_game(pen, board, shown, tuple(size.tolist()))
    else:
        draw_board(pen, board, shown, draw_panel(pen, board, tuple(size.tolist()), em)[1], digits)
    cells = MEANINGS[shown]
    if not (digits or typed):
        cells[(shown > 0) & (shown < COVERED)] = masks.UNKNOWN_NUMBER
    if dice.random() < (0.08 if typed else 0.3):
        cells[_hide(pen, board, shown.shape, em)] = masks.UNREADABLE
    # The finder may take in a line of frame or ruler, and part of the board may be out of view.
    odds = dice.choice([(97, 0, 0, 3)] * 5 + [(50, 36, 10, 4)])
    top, bottom, left, right = more = dice.choices((0, 1, 2, -(min(rows, columns) > 6)), odds, k=4)
    cells = np.pad(cells, 2, constant_values=masks.UNREADABLE)
    cells = cells[2 - top : rows + 2 + bottom, 2 - left : columns + 2 + right]
    picture, scale = pen.worn()[..., ::-1], dice.choice((1, 1, 1, between(dice, 0.6, 1.3)))
    picture = np.asarray(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), "B")
    corner = size * (2 - np.array([left, top]) + [dice.gauss(0, 0.025) for _ in range(2)])
    box = np.concatenate([corner, size * cells.shape[::-1]]) * scale
    sides = frozenset(side for side, lines in zip(EDGES, more, strict=True) if lines < 0)
    return Game(picture, Grid.even(tuple(box.tolist()), *cells.shape), cells, sides)


def _hide(pen: Pen, board: Rect, shape: tuple[int, ...], em: float) -> Mask:
    """Lays a message, a plain window, a tooltip or the pointer on the board. Returns the cells it hides."""
    dice, way, cover = pen.dice, pen.dice.random(), np.zeros(pen.image.shape[:2], np.float32)
    x, y = dice.uniform(board.left, board.right), dice.uniform(board.top, board.bottom)
    if way < 0.3:
        cover[draw_message(pen, board, em).slices] = 1
    elif way < 0.6:
        arrow = [(ARROW * between(dice, 0.5, 1.4) + (x, y)).astype(np.int32)]
        light = dice.choice((0, 255))
        cv2.fillPoly(pen.image, arrow, (light,) * 3)
        cv2.polylines(pen.image, arrow, True, (255 - light,) * 3)
        cv2.fillPoly(cover, arrow, (3,))
    else:
        box = Rect(x, y, x, y).grown(
            *(side * between(dice, 0.07, 1.3) for side in (board.width, board.height))
        )
        box = box.within(pen.bounds)
        # The hardest window to notice has the colour of a tile.
        colour = dice.choice((any_colour(dice), pen.colour_at(Rect(x, y, x, y).grown(1)), np.full(3, 245.0)))
        pen.box(box, colour, 1) if dice.random() < 0.4 else pen.fill(box, colour)
        if dice.random() < 0.4:
            clutter.something(pen, box.grown(-3), em, 0)
        cover[box.slices] = 1
    return np.asarray(cv2.resize(cover[board.slices], shape[::-1], interpolation=cv2.INTER_AREA) > HIDES)
