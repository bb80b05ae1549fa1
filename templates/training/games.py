"""What the board model practises on: a picture, a grid on it, and what each cell means."""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from templates.training import clutter
from templates.training.boards import draw_board
from templates.training.cells import ARROW
from templates.training.glyphs import GlyphPainter, written
from templates.training.panels import draw_message, draw_page, draw_panel
from templates.training.pen import Pen, Rect, between, ink_on, shade_of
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
NO_LABEL = -1
ENTRIES = (
    *["123456789"] * 4,
    "0123456789",
    "12345",
    "123",
    "123",
    "1112",
    "0123",
    "ABCDEFGHIJKLMNOPRSTUVWXYZ",
    "XO",
    "♚♛♜♝♞♟♟♟♔♕♖♗♘♙♙♙",
)
"""What the cells of another grid hold: a sudoku's, a table's, a crossword's or another board game's."""


@dataclass(frozen=True)
class Game:
    picture: Picture
    grid: Grid
    cells: Cells
    """Unreadable where they are hidden, or no cells of the board."""
    open_sides: frozenset[str] = frozenset()
    is_game: bool | None = False
    """Whether it plainly is one, with digits for numbers. None where too little shows to say."""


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
    # The finder may take in a line of frame or ruler, and part of the board may be out of view.
    odds = dice.choices([(98, 0, 0, 2), (50, 36, 10, 4), (65, 0, 0, 35)], (79, 11, 10))[0]
    top, bottom, left, right = more = dice.choices((0, 1, 2, -(min(rows, columns) > 6)), odds, k=4)
    pen.fill(pen.bounds, ground := any_colour(dice))
    if max(more) > 0 or dice.random() < 0.15:
        draw_page(pen, em)
        ground = ground if typed else draw_panel(pen, board, tuple(size.tolist()), em)[1]
    # A night light can take all of one digit's ink.
    common = [number for number in range(1, 9) if 4 < np.count_nonzero(shown == number) < 0.12 * shown.size]
    inkless = {dice.choice(common)} if common and dice.random() < 0.06 else set()
    inkless = inkless if digits else set(range(1, 9))
    if typed:
        type_game(pen, board, shown, tuple(size.tolist()))
    else:
        draw_board(pen, board, shown, ground, inkless)
    cells = MEANINGS[shown]
    cells[np.isin(shown, [*inkless]) & (not typed)] = masks.UNKNOWN_NUMBER
    if dice.random() < (0.08 if typed else 0.38):
        cells[_hide(pen, board, shown.shape, em)] = masks.UNREADABLE
    cells = np.pad(cells, 2, constant_values=masks.UNREADABLE)
    cells = cells[2 - top : rows + 2 + bottom, 2 - left : columns + 2 + right]
    picture, scale = pen.worn()[..., ::-1], dice.choice((1, 1, 1, between(dice, 0.6, 1.3)))
    picture = np.asarray(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), "B")
    corner = size * (2 - np.array([left, top]) + [dice.gauss(0, 0.025) for _ in range(2)])
    box = np.concatenate([corner, size * cells.shape[::-1]]) * scale
    sides = frozenset(side for side, lines in zip(EDGES, more, strict=True) if lines < 0)
    sides = sides if dice.random() < 0.4 else frozenset()  # A cut may go unnoticed.
    return Game(picture, Grid.even(tuple(box.tolist()), *cells.shape), cells, sides, _is_game(cells))


def _is_game(cells: Cells) -> bool | None:
    if ((cells > 0) & (cells < masks.UNKNOWN_NUMBER)).any() or np.count_nonzero(cells == masks.MINE) > 3:
        return True if (cells == masks.UNREADABLE).mean() < 0.5 else None
    return False if (cells == masks.UNKNOWN_NUMBER).any() else None


def draw_other_grid(dice: Random, glyphs: GlyphPainter) -> Game:
    """A grid that is out of step with a game, one on a page with no cells, or a puzzle or a table."""
    way = dice.random()
    if way < 0.3:
        return _out_of_step(dice, draw_game(dice, glyphs))
    side, count = round(between(dice, 14, 36)), dice.choice((8, 9, 9, dice.randint(4, 16)))
    shape = count, dice.choice((count, count, dice.randint(4, 16)))
    pen = Pen(np.zeros((side * shape[0], side * shape[1], 3), np.uint8), dice, glyphs)
    pen.fill(pen.bounds, any_colour(dice))
    if is_page := way < 0.55:
        draw = dice.choice((clutter.wallpaper,) * 4 + (clutter.paragraph, clutter.form, lambda *_: None))
        draw(pen, pen.bounds, side * between(dice, 0.3, 1.2))
    else:
        _draw_puzzle(pen, shape, side)
    cells = np.full(shape, masks.UNREADABLE if is_page else NO_LABEL, np.int8)
    return Game(pen.worn(), Grid.even(pen.bounds, *shape), cells)


def _out_of_step(dice: Random, game: Game) -> Game:
    edges = [game.grid.col_edges, game.grid.row_edges]
    for axis in dice.choice(((0,), (1,), (0, 1))):
        pitch, (first, *_, last) = game.grid.cell_size[axis], edges[axis]
        scale = dice.choice((1, 1, 0.5, 0.5, dice.uniform(0.55, 0.85), dice.uniform(1.2, 2)))
        start = first + pitch * (dice.uniform(0.35, 0.65) if scale == 1 else dice.uniform(-0.5, 0.5))
        edges[axis] = tuple(np.arange(start, last + pitch, scale * pitch)[:17].tolist())
    grid = Grid(*edges)
    return replace(game, grid=grid, cells=np.full(grid.shape, NO_LABEL, np.int8), is_game=False)


def _draw_puzzle(pen: Pen, shape: tuple[int, int], side: int) -> None:
    dice, glyphs = pen.dice, pen.glyphs
    draw_board(pen, pen.bounds, np.full(shape, COVERED), pen.colour_at(pen.bounds))
    if dice.random() < 0.5:  # a plain table
        pen.fill(pen.bounds, paper := any_colour(dice))
        lines = shade_of(dice, paper, 15, 200)
        for edge in range(-dice.randrange(2), dice.randint(1, 2)):
            pen.image[edge % side :: side] = pen.image[:, edge % side :: side] = lines
    rows, columns = np.indices(shape)
    scattered = np.array(dice.choices((0, 1), (1, between(dice, 0.05, 1)), k=rows.size)).reshape(shape)
    crossing = (rows == dice.randrange(shape[0])) | (columns == dice.randrange(shape[1]))
    blocks = (rows // 3 + columns // 3) % 2
    shaded = dice.choice((0 * rows, 0 * rows, (rows + columns) % 2, rows % 2, blocks, scattered, crossing))
    entries, font = dice.choice(ENTRIES), glyphs.text_font(dice)
    sprites = [written(glyphs.symbols if each > "z" else font, each) for each in entries]
    if dice.random() < 0.25:  # a calendar, a table of larger numbers, or a sheet of icons
        numbers = [written(font, str(number)) for number in range(1, dice.choice((32, 32, 120)))]
        sprites = dice.choice((numbers, [glyphs.draw(dice, "picture") for _ in range(dice.randint(2, 9))]))
    face = pen.colour_at(Rect(0, 0, side, side))
    shade, inks = shade_of(dice, face, 10, 200), [ink_on(dice, face) for _ in range(dice.randint(1, 2))]
    filled, margin = (
        dice.choice((0.02, 0.05, 0.1, 0.15, 0.3, 0.4, 0.5, 0.7, 1)),
        side * dice.uniform(0.12, 0.32),
    )
    is_bare = dice.random() < 0.3 and shaded is scattered
    for row, column in np.ndindex(shape):
        cell = Rect.at(column * side, row * side, side, side)
        if shaded[row, column]:
            pen.fill(cell.grown(-1), shade, 0.8)
        if dice.random() < filled and not (is_bare and shaded[row, column]):
            pen.stamp(dice.choice(sprites), cell.grown(-margin), dice.choice(inks))


def _hide(pen: Pen, board: Rect, shape: tuple[int, ...], em: float) -> Mask:
    """Lays a message, a window, the pointer or a flying tile on the board. Returns the cells it hides.

    A cell that looks just as it did is not hidden: no reader could tell.
    """
    dice, way, cover = pen.dice, pen.dice.random(), np.zeros(pen.image.shape[:2], np.float32)
    before = pen.part(board).copy()
    x, y = dice.uniform(board.left, board.right), dice.uniform(board.top, board.bottom)
    tile = np.median(pen.part(Rect(x, y, x, y).grown(12)), axis=(0, 1)).astype(np.float32)
    if way < 0.2:
        cover[draw_message(pen, board, em).slices] = 1
    elif way < 0.4:
        for _ in range(dice.randint(1, 3)):
            middle = dice.uniform(board.left, board.right), dice.uniform(board.top, board.bottom)
            sides = (board.height / shape[0] * dice.uniform(0.5, 1),) * 2
            corners = [cv2.boxPoints((middle, sides, dice.gauss(0, 20))).astype(np.int32)]
            cv2.fillPoly(pen.image, corners, tile.tolist())
            cv2.fillPoly(cover, corners, (1,))
    elif way < 0.58:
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
        colour = dice.choice((any_colour(dice), tile, tile, shade_of(dice, tile, 2, 20), np.full(3, 245.0)))
        pen.box(box, colour, 1) if dice.random() < 0.4 else pen.fill(box, colour)
        if dice.random() < 0.4:
            clutter.something(pen, box.grown(-3), em, 0)
        cover[box.slices] = 1
    changed = (cv2.absdiff(before, pen.part(board)).max(axis=2) > 3).astype(np.float32)
    shares = cv2.resize(np.dstack([cover[board.slices], changed]), shape[::-1], interpolation=cv2.INTER_AREA)
    return np.asarray((shares > (HIDES, 0)).all(axis=2))
