"""One practice screen: a game among other things, and the maps that the screen model should give for it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from templates import screen_model as model
from templates.training import clutter
from templates.training.boards import draw_board, draw_tiling
from templates.training.glyphs import GlyphPainter
from templates.training.panels import BOTTOM, LEFT, RIGHT, TOP, draw_message, draw_page, draw_panel
from templates.training.pen import Image, Pen, Rect, between, shade_of
from templates.training.positions import random_position
from templates.training.terminal import SHAPES, type_game
from templates.training.tiles import any_colour

SMALL, LARGE = 192, 384
"""The sides of a screen in pixels. A model that has only seen small ones is lost in a large board."""
PITCHES = {(9, 13.5): 0.65, (6, 9): 0.14, (2.5, 6): 0.17, (13.5, 24): 0.04}
"""The share of screens with cells of each size. A board is noticed at any, and then seen at the best."""


@dataclass(frozen=True)
class Screen:
    picture: Image
    """It lies at the top left of a square, with the padding that the reader gives it."""
    maps: NDArray[np.float32]
    """`[map, y, x]` over the whole square, with shares where the model gives log-odds."""


def draw_screens(dice: Random, glyphs: GlyphPainter) -> list[Screen]:
    """One large screen, or four small ones."""
    return [draw_screen(dice, glyphs, square) for square in ([LARGE] if dice.random() < 0.4 else 4 * [SMALL])]


def draw_screen(dice: Random, glyphs: GlyphPainter, square: int) -> Screen:
    pitch = between(dice, *dice.choices(list(PITCHES), list(PITCHES.values()))[0])
    height = max(round(pitch * dice.choice((0.8, 1.3, 1.5, 1.8, 2))), 5)
    kind = dice.choices((model.BOARD, model.HEXAGONS, model.TRIANGLES, None), (87, 2.5, 1.5, 9))[0]
    typed = kind == model.BOARD and dice.random() < 0.33
    stretch = between(dice, 0.45, 2.3) if dice.random() < 0.12 else dice.choice((1, between(dice, 0.9, 1.1)))
    if typed:
        stretch, height = dice.choice(SHAPES) * between(dice, 0.8, 1.15), max(height, round(1.5 * pitch), 8)
    size = max(round(height * stretch), 3), height
    side = round(square * height / pitch)
    # A close look makes the cells square, whatever their shape, unless their width was misjudged.
    breadth = round(side * size[0] / height) if pitch > 9 and dice.random() < 0.7 else side
    breadth = round(breadth * (between(dice, 0.45, 2.2) if pitch > 9 and dice.random() < 0.14 else 1))
    pen, em = (
        Pen(np.zeros((side, breadth, 3), np.uint8), dice, glyphs),
        height * between(dice, 0.3, 1.1),
    )
    draw_page(pen, em)

    rows, columns = _count(dice, side / height), _count(dice, breadth / size[0])
    across, down = columns * size[0], rows * height
    board = Rect.at(_place(dice, breadth, across), _place(dice, side, down), across, down)
    region, view, twin = Rect(0, 0, 0, 0), pen.bounds, None
    if kind is None:
        clutter.something(pen, board.grown(2 * height), em)
    else:
        region, twin = draw_scene(pen, board, size, em, kind, typed)
        if not twin and dice.random() < (0.06 if typed else 0.2):
            view = cover_a_side(pen, board, region, size, em)

    scale = square / np.array([breadth, side])
    # The reader pads to whole blocks. Padding of one depth would tell the model where a board was cut.
    ends = [square - model.BEYOND - model.BLOCK * dice.random() ** 2 for _ in range(2)]
    most = Rect(*np.divide((model.BEYOND, model.BEYOND, *ends), np.tile(scale, 2)).tolist())
    crop = crop_of(dice, board, region, size, most)
    x, y, right, bottom = np.round(crop * np.tile(scale, 2)).astype(int).tolist()
    shown = Rect(*np.divide((x, y, right, bottom), np.tile(scale, 2)).tolist())
    step = model.STRIDE / scale
    middles = (
        np.outer(step, np.arange(square // model.STRIDE) + 0.5)
        + (np.subtract((x, y), model.BEYOND) / scale)[:, None]
    )
    maps = _maps(kind, board, region.within(view), view.within(shown), size, middles)
    if twin:
        other = _maps(kind, twin, twin, shown, size, middles)
        maps = np.where(other[model.BOARD] > 0, other, maps)
    return Screen(np.ascontiguousarray(_shrunk(dice, pen.worn(), square)[y:bottom, x:right]), maps)


def draw_scene(
    pen: Pen, board: Rect, size: tuple[int, int], em: float, kind: int, typed: bool
) -> tuple[Rect, Rect | None]:
    """Draws a game on a page. Returns its region, and perhaps a second board."""
    dice, twin = pen.dice, None
    cells = random_position(dice, round(board.height / size[1]), round(board.width / size[0]))
    if typed:
        region = type_game(pen, board, cells, size)
    else:
        region, ground = draw_panel(pen, board, size, em)
        if kind == model.BOARD:
            draw_board(pen, board, cells, ground, range(1, 9) if dice.random() < 0.03 else ())
        else:
            draw_tiling(pen, board, size[1], 6 if kind == model.HEXAGONS else 3)
    if kind == model.BOARD and dice.random() < (0.2 if typed else 0.04):
        twin = _repeat(pen, board, region, size, BOTTOM if typed else RIGHT)
    elif dice.random() < (0.04 if typed else 0.16):
        draw_message(pen, board, em)
    elif dice.random() < 0.08:  # Another window hides a corner, and leaves the sides to be seen.
        corner = list(board.grown(4 * size[1]))
        for axis, share in enumerate(dice.sample((dice.uniform(0.2, 0.8), dice.uniform(0.1, 0.4)), 2)):
            side = axis + dice.choice((0, 2))
            corner[side ^ 2] = board[side] + (board[side ^ 2] - board[side]) * share
        pen.fill(Rect(*corner), any_colour(dice))
    return region, twin


def _repeat(pen: Pen, board: Rect, region: Rect, size: tuple[int, int], side: int) -> Rect | None:
    """Copies a game beside itself, as for a second player, or a terminal's earlier move. Returns the copy."""
    game = region.joined(board.grown(0.7 * size[0], 0.7 * size[1])).within(pen.bounds)
    if board.within(game) != board:
        return None
    sign = pen.dice.choice((1, -1))
    x, y = (round(game.width) * sign, 0) if side == RIGHT else (0, round(game.height) * sign)
    pen.paste(game.left + x, game.top + y, pen.part(game).copy())
    return Rect.at(board.left + x, board.top + y, board.width, board.height)


def _count(dice: Random, room: float) -> int:
    """The cells along one side of a board, where `room` of them would fill the screen."""
    return max(round(room * (dice.uniform(0.3, 0.85) if dice.random() < 0.8 else dice.uniform(0.85, 1.3))), 4)


def _place(dice: Random, side: int, length: int) -> int:
    slack = 0.25 * side * (dice.random() < 0.15 or length > 0.9 * side)
    return round(dice.uniform(-slack, side - length + slack))


def _margin(board: Rect, region: Rect) -> float:
    """The narrowest that the game leaves round its cells."""
    return float(np.abs(np.subtract(region, board)).min())


def _cut(dice: Random, board: Rect, region: Rect, size: tuple[int, int], side: int) -> float:
    """A place at which to cut one side of the board off.

    It may lie just between two cells, unless the game has no margin, when no reader could tell.
    """
    count = (board.height if side % 2 else board.width) / size[side % 2]
    has_margin = _margin(board, region) > 0
    part = 1 if has_margin and dice.random() < 0.3 else dice.triangular(0.2, 1 if has_margin else 0.88, 0.8)
    cells = dice.randrange(max(round(count) - 4, 1)) + part
    return board[side] + cells * size[side % 2] * (1 if side < RIGHT else -1)


def cover_a_side(pen: Pen, board: Rect, region: Rect, size: tuple[int, int], em: float) -> Rect:
    """Hides a side behind a toolbar, a scroll bar or another window. Returns what stays in view."""
    dice, edges = pen.dice, list(pen.bounds.grown(pen.bounds.width))
    for side in dice.sample(range(4), dice.choice((1, 1, 1, 2))):
        edges[side] = _cut(dice, board, region, size, side)
        cover = Rect(*edges).beside(side, 3 * pen.bounds.width)
        if dice.random() < 0.3:  # a window that is little longer than the board
            cover = cover.within(board.grown(size[1] * dice.uniform(1, 5)))
        pen.fill(cover, colour := any_colour(dice))
        if dice.random() < 0.5:
            bar = Rect(*edges).beside(side, em * dice.choice((0.1, 0.1, 1))).within(cover)
            pen.fill(bar, shade_of(dice, colour))
        if dice.random() < 0.5:
            clutter.something(pen, cover.grown(-em).within(pen.bounds), em, 0.2)
    return Rect(*edges)


def crop_of(dice: Random, board: Rect, region: Rect, size: tuple[int, int], most: Rect) -> Rect:
    """The part that the picture shows: all, the game, the cells alone, or less."""
    way, edges = dice.random(), list(most)
    if way < 0.1:
        edges = list(board.grown(size[1] * dice.choice((0, 0, 0.1, 0.3, 0.6))))
    elif way < 0.42 and region.width:
        least = 0.25 * (0 < _margin(board, region) < 0.25 * size[1])  # A margin stays one.
        edges = list(region.grown(size[1] * dice.choice((least, least, least, 0.25, 0.5, 1))))
    elif way < 0.46:  # a phone's game is as wide as its screen
        edges[LEFT], edges[RIGHT] = board.grown(size[0] * dice.choice((0, 0, 0.1, 0.2)))[::2]
    elif way < 0.5 and region.width:  # a game in the corner of a page or a terminal
        edges[LEFT], edges[TOP] = region.grown(size[1] * dice.choice((0, 0.2, 0.4)))[:2]
    elif way < 0.53:  # a picture is seldom cropped evenly
        edges = np.add(board, [size[1] * between(dice, 0.2, 1) * out for out in (-1, -1, 1, 1)]).tolist()
    if dice.random() < 0.25:  # by hand
        edges = [edge + size[1] * dice.uniform(-0.12, 0.12) for edge in edges]
    for side in dice.sample(range(4), dice.choices((0, 1, 2, 4), (68, 20, 10, 2))[0]):
        edges[side] = _cut(dice, board, region, size, side)
    crop = Rect(*edges).within(most)
    return most if min(crop.width, crop.height) <= 3 * size[1] else crop


def lost_lines(board: Rect, view: Rect, size: tuple[int, int]) -> list[int]:
    """On each side, the lines of cells of which more than a sliver is out of view."""
    lost = np.subtract(view, board) / (*size, -size[0], -size[1])
    return [math.ceil(max(cells, 0) - 0.2) for cells in lost]


def _shrunk(dice: Random, image: Image, square: int) -> Image:
    smooth = cv2.INTER_AREA if min(image.shape[:2]) > square and dice.random() < 0.7 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, (square, square), interpolation=smooth), np.uint8)


def _maps(
    kind: int | None,
    board: Rect,
    region: Rect,
    view: Rect,
    size: tuple[int, int],
    middles: NDArray[np.float64],
) -> NDArray[np.float32]:
    """All is in the drawing's pixels. `middles` holds the x of a map's columns, and the y of its rows."""
    step = middles[:, 1] - middles[:, 0]
    maps = np.zeros((model.MAPS, middles.shape[1], middles.shape[1]), np.float32)

    def share(rect: Rect) -> NDArray[np.float64]:
        across, down = (
            np.clip(
                np.minimum(middles[axis] - rect[axis], rect[axis + 2] - middles[axis]) / step[axis] + 0.5,
                0,
                1,
            )
            for axis in (0, 1)
        )
        return np.outer(down, across)

    steps = np.multiply(lost_lines(board, view, size), (*size, -size[0], -size[1]))
    whole = Rect(*np.add(board, steps).tolist())
    maps[model.SIZE] = np.log(np.array(size) * model.STRIDE / step / model.PITCH)[:, None, None]
    if kind is None or whole.width < size[0] or whole.height < size[1]:
        return maps
    maps[kind], maps[model.REGION] = share(whole), share(region)
    across, down = (2 * np.pi * (middles[axis] - board[axis]) / size[axis] for axis in (0, 1))
    maps[model.PHASE] = np.broadcast_arrays(
        np.cos(across), np.sin(across), np.cos(down)[:, None], np.sin(down)[:, None]
    )
    return maps
