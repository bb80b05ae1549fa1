"""One practice screen: a game among other things, and the maps that the screen model should give for it."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from templates import screen_model as model
from templates.training import clutter
from templates.training.boards import draw_board, draw_tiling, random_position
from templates.training.glyphs import GlyphPainter, written
from templates.training.pen import Image, Pen, Rect, between, ink_on, shade_of
from templates.training.terminal import SHAPES, type_game
from templates.training.tiles import Canvas, any_colour

SIDE = 192
PITCHES = {(9, 13.5): 0.63, (6, 9): 0.14, (2.5, 6): 0.17, (13.5, 24): 0.06}
"""The share of screens with cells of each size. A board is noticed at any, and then seen at the best."""
LEFT, TOP, RIGHT, BOTTOM = range(4)


@dataclass(frozen=True)
class Screen:
    picture: Image
    """It lies at the top left of a square of `SIDE`, with the padding that the reader gives it."""
    maps: NDArray[np.float32]
    """`[map, y, x]` over the whole square, with shares where the model gives log-odds."""


def draw_screen(dice: Random, glyphs: GlyphPainter) -> Screen:
    pitch = between(dice, *dice.choices(list(PITCHES), list(PITCHES.values()))[0])
    height = max(round(pitch * dice.choice((0.8, 1.3, 1.5, 1.8, 2))), 5)
    kind = dice.choices((model.BOARD, model.HEXAGONS, model.TRIANGLES, None), (87, 2.5, 1.5, 9))[0]
    typed = kind == model.BOARD and dice.random() < 0.27
    stretch = between(dice, 0.45, 2.3) if dice.random() < 0.12 else dice.choice((1, between(dice, 0.9, 1.1)))
    if typed:
        stretch, height = dice.choice(SHAPES) * between(dice, 0.8, 1.15), max(height, round(1.5 * pitch), 8)
    size = max(round(height * stretch), 3), height
    side = round(SIDE * height / pitch)
    # A close look makes the cells square, whatever their shape, unless their width was misjudged.
    breadth = round(side * size[0] / height) if pitch > 9 and dice.random() < 0.7 else side
    breadth = round(breadth * (dice.uniform(0.45, 0.7) if pitch > 9 and dice.random() < 0.06 else 1))
    pen, em = Pen(np.zeros((side, breadth, 3), np.uint8), dice, glyphs), height * between(dice, 0.3, 1.1)
    _draw_page(pen, em)

    rows, columns = _count(dice, side / height), _count(dice, breadth / size[0])
    across, down = columns * size[0], rows * height
    board = Rect.at(_place(dice, breadth, across), _place(dice, side, down), across, down)
    region, view, twin = Rect(0, 0, 0, 0), pen.bounds, None
    if kind is None:
        clutter.something(pen, board.grown(2 * height), em)
    else:
        cells = random_position(dice, rows, columns)
        if typed:
            region = type_game(pen, board, cells, size)
        else:
            region, ground = _draw_panel(pen, board, size, em)
            if kind == model.BOARD:
                pen.paste(board.left, board.top, draw_board(dice, glyphs, cells, size, ground))
            else:
                draw_tiling(pen, board, height, 6 if kind == model.HEXAGONS else 3)
        if kind == model.BOARD and dice.random() < (0.2 if typed else 0.04):
            twin = _repeat(pen, board, region, size, BOTTOM if typed else RIGHT)
        elif dice.random() < (0.04 if typed else 0.16):
            _draw_message(pen, board, em)
        if not twin and dice.random() < (0.06 if typed else 0.2):
            view = _cover_a_side(pen, board, size, em)

    scale = SIDE / np.array([breadth, side])
    x, y, right, bottom = np.round(_crop(pen, board, region, size) * np.tile(scale, 2)).astype(int).tolist()
    shown = Rect(*np.divide((x, y, right, bottom), np.tile(scale, 2)).tolist())
    step = model.STRIDE / scale
    middles = (
        np.outer(step, np.arange(SIDE // model.STRIDE) + 0.5)
        + (np.subtract((x, y), model.BEYOND) / scale)[:, None]
    )
    maps = _maps(kind, board, region.within(view), view.within(shown), size, middles)
    if twin:
        other = _maps(kind, twin, twin, shown, size, middles)
        maps = np.where(other[model.BOARD] > 0, other, maps)
    return Screen(np.ascontiguousarray(_worn(dice, pen.image)[y:bottom, x:right]), maps)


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


def _draw_page(pen: Pen, em: float) -> None:
    dice, side = pen.dice, pen.bounds.width
    pen.fill(pen.bounds, dice.choice((any_colour(dice), any_colour(dice), np.full(3, 255, np.float32))))
    if dice.random() < 0.25:
        dice.choice((clutter.wallpaper,) * 4 + (clutter.pattern,))(pen, pen.bounds, em)
    for _ in range(dice.choice((0, 0, 1, 2, 4) if em > 4 else (0, 2, 3, 5))):
        x, y = (dice.uniform(-0.3, 0.9) * side for _ in range(2))
        clutter.something(pen, Rect.at(x, y, *(side * between(dice, 0.15, 0.8) for _ in range(2))), em)


def _draw_panel(pen: Pen, board: Rect, size: tuple[int, int], em: float) -> tuple[Rect, Canvas]:
    """Draws all that belongs to a game but its cells. Returns its region, and the colour round the cells."""
    dice, cell = pen.dice, size[1]
    ruled = [side for side in (LEFT, TOP, RIGHT, BOTTOM) if dice.random() < (0.9 if side < RIGHT else 0.2)]
    ruled = ruled if dice.random() < 0.11 else []
    rim = cell * dice.choice((0, 0, 0, 0.06, 0.12, 0.2, 0.4, 0.6 * dice.random()))
    region, strips = board.grown(rim + 1.2 * cell * bool(ruled)), []
    for side, chance in ((TOP, 0.8), (BOTTOM, 0.4), (RIGHT, 0.2), (LEFT, 0.12), (TOP, 0.35), (BOTTOM, 0.12)):
        if dice.random() < chance:
            height = cell if dice.random() < 0.25 else em * dice.uniform(1.2, 2.4)
            depth = height * (dice.uniform(1, 1.6) if side % 2 else dice.choice((1, dice.uniform(1, 5))))
            strips.append((region.beside(side, depth, em * dice.choice((0, 0.2, 0.5, 1.2))), height))
            region = region.joined(strips[-1][0])
    window = region.grown(
        cell * dice.choice((0, 0.1, 0.3, 0.6, 1, 2.5)), cell * dice.choice((0, 0.3, 0.6, 1))
    )
    if dice.random() < 0.2:  # a window that is much longer than its game, as on a phone
        window = window.joined(
            window.beside(dice.choice((BOTTOM, BOTTOM, RIGHT, TOP)), cell * dice.uniform(2, 9))
        )
    ground = pen.colour_at(board)
    if dice.random() < 0.5:
        pen.box(window, ground := any_colour(dice), em / 7)
        if dice.random() < 0.12:
            clutter.wallpaper(pen, window, em)
        if dice.random() < 0.4:  # a title bar
            pen.fill(bar := window.beside(TOP, dice.choice((cell, 1.8 * em))), any_colour(dice))
            pen.widgets(bar, min(em, bar.height))
    elif dice.random() < 0.85:
        pen.fill(window.grown(em), ground)
    for side in range(4):  # the page's own boxes may stand close by
        if dice.random() < 0.12:
            clutter.something(
                pen, window.beside(side, cell * dice.uniform(3, 9), em * dice.uniform(0.7, 4)), em, 0.85
            )
    for strip, height in strips:
        if dice.random() < 0.35:
            pen.box(strip, dice.choice((ground, any_colour(dice))), cell / 10)
        if strip.width > strip.height and dice.random() < 0.08:  # a toolbar in step with the cells
            step, colour = size[0] * dice.choice((1, 2, 2, 3)), any_colour(dice)
            for left in np.arange(board.left, board.right - 1, step)[: dice.randint(2, 7)].tolist():
                pen.box(
                    button := strip._replace(left=left, right=left + step).grown(-cell / 12),
                    colour,
                    cell / 12,
                )
                pen.icon(button.grown(-0.15 * height))
        elif dice.random() < 0.15:  # one button as long as the board, with its letters spread out
            pen.box(strip.grown(-0.1 * height), any_colour(dice), cell / 10)
            for share in np.linspace(0.2, 0.8, dice.randint(1, 7)).tolist():
                x, y = np.add(
                    strip[:2],
                    np.multiply(
                        (strip.width, strip.height),
                        (share, 0.5) if strip.width > strip.height else (0.5, share),
                    ),
                )
                pen.stamp(
                    written(pen.glyphs.text_font(dice), dice.choice("MARKING")),
                    Rect(x, y, x, y).grown(height / 4),
                )
        elif strip.width > strip.height and dice.random() < 0.2:
            pen.words(
                Rect.at(strip.left, strip.top, strip.width * dice.uniform(0.4, 1), min(em, strip.height))
            )
        else:
            pen.widgets(strip, height)
    inside = dice.random() < 0.4  # whether the frame takes in the rulers
    framed = functools.reduce(
        Rect.joined, (board.beside(side, size[side % 2]) for side in ruled * inside), board
    )
    if rim and dice.random() < 0.4:
        pen.bevel(framed, min(rim, cell / 4), raised=dice.random() < 0.2)
    elif rim:
        ground = dice.choice((ground, ground, shade_of(dice, ground), any_colour(dice)))
        pen.box(framed.grown(rim), ground, cell / 14)
    _draw_rulers(pen, board, size, ruled, 0 if inside else rim * dice.choice((1, 1, 2)))
    return region, ground


def _draw_rulers(pen: Pen, board: Rect, size: tuple[int, int], sides: list[int], gap: float) -> None:
    """Numbers or letters in step with the cells, perhaps on tiles of their own."""
    dice = pen.dice
    font, tile = pen.glyphs.terminal_font(dice), any_colour(dice) if dice.random() < 0.2 else None
    ink = ink_on(dice, pen.colour_at(board) if tile is None else tile)
    for side in sides:
        strip, across = board.beside(side, size[side % 2], gap), side % 2
        first, letters = dice.randrange(2), dice.random() < 0.3
        for at in range(round(board.width / size[0] if across else board.height / size[1])):
            place = Rect.at(
                strip.left + at * size[0] * across, strip.top + at * size[1] * (1 - across), *size
            )
            if tile is not None:
                pen.fill(place.grown(-0.5), tile)
            label = chr(ord("A") + at % 26) if letters else str((first + at) % 40)
            pen.stamp(written(font, label), place.grown(-0.08 * size[0], -0.2 * size[1]), ink)


def _draw_message(pen: Pen, board: Rect, em: float) -> None:
    """A veil, a dialog, a banner or bare words over the board, which still counts as a whole."""
    dice = pen.dice
    if dice.random() < 0.5:
        veil = np.full(3, dice.choice((0, 0, 255)), np.float32)
        pen.fill(dice.choice((board, pen.bounds)), veil, dice.uniform(0.3, 0.85))
    width, height = board.width * dice.uniform(0.2, 1.2), board.height * dice.uniform(0.15, 0.65)
    top = board.top + (board.height - height) * dice.uniform(0.25, 0.75)
    if width < 0.7 * board.width and dice.random() < 0.5:
        height *= 1.7
        top = board.top + (board.height - height) * dice.uniform(-0.3, 1.3)
    box = Rect.at(
        board.left + (board.width - width) * dice.choice((0.5, 0.5, dice.random())), top, width, height
    )
    if dice.random() < 0.25:
        pen.words(box._replace(bottom=top + min(height, 3 * em)))
        return
    if dice.random() < 0.3:
        pen.fill(box, any_colour(dice), dice.uniform(0.5, 0.9))
    else:
        pen.box(box, any_colour(dice), em / 7)
    clutter.form(pen, box.grown(-0.1 * min(width, height)), em)


def _cut(dice: Random, board: Rect, size: tuple[int, int], side: int) -> float:
    """A place at which to cut one side of the board off, at times exactly between two cells."""
    count = (board.height if side % 2 else board.width) / size[side % 2]
    cells = dice.uniform(0.5, max(count - 4, 1))
    cells = math.ceil(cells) - dice.choice((0, 0.2)) * dice.random() if dice.random() < 0.4 else cells
    return board[side] + cells * size[side % 2] * (1 if side < RIGHT else -1)


def _cover_a_side(pen: Pen, board: Rect, size: tuple[int, int], em: float) -> Rect:
    """Hides a side behind a toolbar, a scroll bar or another window. Returns what stays in view."""
    dice, edges = pen.dice, list(pen.bounds.grown(pen.bounds.width))
    for side in dice.sample(range(4), dice.choice((1, 1, 1, 2))):
        edges[side] = _cut(dice, board, size, side)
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


def _crop(pen: Pen, board: Rect, region: Rect, size: tuple[int, int]) -> Rect:
    """The part that the picture shows: all, the game, the cells alone, or less."""
    dice, way, edges = pen.dice, pen.dice.random(), list(pen.bounds)
    if way < 0.13:
        edges = list(board.grown(size[1] * dice.choice((0, 0, 0.1, 0.3, 0.6))))
    elif way < 0.3 and region.width:
        edges = list(region.grown(size[1] * dice.choice((0, 0, 0.2, 0.5, 1))))
    elif way < 0.34:  # a phone's game is as wide as its screen
        edges[LEFT], edges[RIGHT] = board.grown(size[0] * dice.choice((0, 0, 0.1, 0.2)))[::2]
    elif way < 0.4:  # a picture is seldom cropped evenly
        edges = [
            edge + size[1] * dice.random() ** 2 * out for edge, out in zip(board, (-1, -1, 1, 1), strict=True)
        ]
    if dice.random() < 0.07:
        side = dice.randrange(4)
        edges[side] = _cut(dice, board, size, side)
    # The reader pads to whole blocks. Padding of one depth would tell the model where a board was cut.
    right, bottom = (
        side * (1 - (model.BEYOND + model.BLOCK * dice.random() ** 2) / SIDE) for side in pen.bounds[2:]
    )
    whole = pen.bounds.grown(*(-model.BEYOND / SIDE * side for side in pen.bounds[2:]))._replace(
        right=right, bottom=bottom
    )
    crop = Rect(*edges).within(whole)
    return crop if min(crop.width, crop.height) > 3 * size[1] else whole


def _worn(dice: Random, image: Image) -> Image:
    """Tinted by a night light, compressed, blurred, and brought to the model's size."""
    if dice.random() < 0.1:
        warmth = dice.random()
        image = np.asarray(cv2.transform(image, np.diag([1, 1 - warmth / 2, 1 - warmth])), np.uint8)
    if dice.random() < 0.2:
        saved = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(45, 92)])[1]
        image = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR), np.uint8)
    if dice.random() < 0.15:
        image = np.asarray(cv2.GaussianBlur(image, (0, 0), dice.uniform(0.4, 0.9)), np.uint8)
    smooth = cv2.INTER_AREA if min(image.shape[:2]) > SIDE and dice.random() < 0.7 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, (SIDE, SIDE), interpolation=smooth), np.uint8)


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
    maps = np.zeros((model.MAPS, SIDE // model.STRIDE, SIDE // model.STRIDE), np.float32)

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

    lost = [
        max((view[side] - board[side]) * (1 if side < RIGHT else -1) / size[side % 2], 0) for side in range(4)
    ]
    steps = [
        math.ceil(cells - 0.2) * size[side % 2] * (1 if side < RIGHT else -1)
        for side, cells in enumerate(lost)
    ]
    whole = Rect(*np.add(board, steps).tolist())
    if kind is None or whole.width < size[0] or whole.height < size[1]:
        return maps
    maps[kind], maps[model.REGION] = share(whole), share(region)
    for side in np.flatnonzero(steps).tolist():
        band = share(whole.beside(side, size[side % 2], -size[side % 2]))
        maps[model.OPEN] = np.maximum(maps[model.OPEN], band)
    maps[model.SIZE] = np.log(np.array(size) * model.STRIDE / step / model.PITCH)[:, None, None]
    across, down = (2 * np.pi * (middles[axis] - board[axis]) / size[axis] for axis in (0, 1))
    maps[model.PHASE] = np.broadcast_arrays(
        np.cos(across), np.sin(across), np.cos(down)[:, None], np.sin(down)[:, None]
    )
    return maps
