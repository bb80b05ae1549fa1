"""Random boards: a position, and its picture in tiles."""

from __future__ import annotations

from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from templates.training.glyphs import GlyphPainter, Sprite, written
from templates.training.pen import Image, Pen, Rect, between, ink_on, shade_of
from templates.training.tiles import SIDE, Canvas, any_colour, draw_tile, noise

COVERED, FLAG, MINE = 9, 10, 11
"""What a cell shows, after the numbers from 0 to 8."""


def random_position(dice: Random, rows: int, columns: int) -> NDArray[np.intp]:
    """Fresh, begun, nearly done, won or lost."""
    random = np.random.default_rng(dice.getrandbits(32))
    mines = random.random((rows, columns)) < dice.uniform(0.07, 0.23)
    numbers = cv2.boxFilter(mines.view(np.uint8), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    field = cv2.resize(noise(dice, dice.randint(2, 4))[..., 0], (columns, rows))
    reached = field < np.quantile(field, dice.choice((0, 0, 0.04, 0.15, 0.3, 0.5, 0.7, 0.9, 1)))
    openings = cv2.connectedComponents((numbers == 0).view(np.uint8))[1]
    blanks = np.isin(openings, openings[reached]) & (numbers == 0)
    opened = (reached | (cv2.dilate(blanks.view(np.uint8), np.ones((3, 3), np.uint8)) > 0)) & ~mines
    cells = np.where(opened, numbers, COVERED).astype(np.intp)
    if reached.any() and dice.random() < 0.2:
        cells[mines] = MINE
    cells[mines & reached & (random.random(mines.shape) < dice.choice((0, 0.5, 1, 1)))] = FLAG
    return cells


def draw_board(
    dice: Random,
    glyphs: GlyphPainter,
    cells: NDArray[np.intp],
    size: tuple[int, int],
    ground: Canvas,
) -> Image:
    """`size` is a cell's width and height, and `ground` the colour round the board."""
    chequered = dice.random() < 0.15
    tiles, marks = _tiles(dice, size, ground, chequered, bool((cells < COVERED).any())), _marks(dice, glyphs)
    height, ink = dice.uniform(0.22, 0.8), ink_on(dice, tiles[0][size[1] // 2, size[0] // 2].astype("f"))
    one_ink, aside = dice.random() < 0.3, dice.random() < 0.08
    for shown in np.unique(cells).tolist():
        if (mark := marks.get(shown)) is not None:
            pen = Pen(tiles[shown], dice, glyphs)
            small = 0.3 if mark.shape[0] < 20 else 1  # a dot or a dash
            room = pen.bounds.grown(-size[0] * (0.5 - 0.44 * small), -size[1] * (1 - height * small) / 2)
            if aside:  # text that nobody has centred
                room = room._replace(right=0.55 * size[0])
            pen.stamp(mark, room, ink if one_ink and shown < COVERED else None)
    board = tiles[cells]
    if chequered:
        dark = np.indices(cells.shape).sum(axis=0) % 2 == 0
        board[dark] = (tiles * dice.uniform(0.88, 0.975)).astype(np.uint8)[cells[dark]]
    if dice.random() < 0.15:  # a lit cell
        board[dice.randrange(len(cells)), dice.randrange(cells.shape[1])] //= 2
    image = np.ascontiguousarray(board.swapaxes(1, 2).reshape(len(cells) * size[1], -1, 3))
    if dice.random() < 0.15:  # light that changes across the board
        light = 1 + noise(dice, dice.randint(2, 5), 3)[::4, ::4] * 0.04 + noise(dice, 2)[::4, ::4] * 0.15
        image = np.asarray(cv2.multiply(image, cv2.resize(light, image.shape[1::-1]), dtype=cv2.CV_8U), "B")
    return image


def _flat(colour: Canvas) -> Canvas:
    return np.full((SIDE, SIDE, 3), colour, np.float32)


def _lined(dice: Random, colour: Canvas, line: Canvas) -> Canvas:
    tile, width = _flat(colour), dice.choice((1, 1, 2, 2, 3, 4, 6))
    tile[:width] = tile[:, :width] = line
    if dice.random() < 0.6:
        tile[-width:] = tile[:, -width:] = line
    return tile


def _tiles(dice: Random, size: tuple[int, int], ground: Canvas, chequered: bool, begun: bool) -> Image:
    """`[what it shows, y, x, channel]`, with no glyphs yet."""
    face = ground if dice.random() < 0.2 else any_colour(dice)
    open_face = dice.choice((face, ground, any_colour(dice), shade_of(dice, face), shade_of(dice, face)))
    style, way = dice.getrandbits(32), dice.random()
    covered, opened = draw_tile(Random(style), face, True), draw_tile(dice, open_face, False)
    if way < 0.2:  # the classic look
        depth, covered = dice.choice((4, 6, 8, 8, 10)), _flat(face)
        strength = dice.choice((1, 1, 0.3))
        covered[:depth] = covered[:, :depth] = face + dice.uniform(30, 90) * strength
        covered[-depth:] = covered[:, -depth:] = face - dice.uniform(30, 110) * strength
        opened = _lined(dice, open_face, shade_of(dice, open_face, 15, 90))
    elif way < 0.45:  # one shape in two colours
        opened = draw_tile(Random(style), open_face, True)
    elif way < 0.65:  # flat colours between lines, which may be very faint
        line = dice.choice(
            (ground, any_colour(dice), shade_of(dice, face, 4, 40), shade_of(dice, face, 4, 12))
        )
        covered, opened = (_lined(Random(style), colour, line) for colour in (face, open_face))
    if dice.random() < 0.05:  # buttons in rows that lie far apart
        gap = dice.randint(4, 24)
        covered, opened = (
            np.vstack([_flat(ground)[:gap], tile, _flat(ground)[:gap]]) for tile in (covered, opened)
        )
    if dice.random() < 0.15:  # no lines between open cells
        opened = _flat(dice.choice((open_face, ground)))
    if begun and dice.random() < 0.07:  # none between covered ones, which then need a colour of their own
        covered = _flat(shade_of(dice, opened[len(opened) // 2, SIDE // 2], 40, 200))
    elif min(covered.mean(axis=axis).std(axis=0).max() for axis in (0, 1)) < 1.5:  # it must show both ways
        covered = _lined(dice, face, shade_of(dice, face, 10))
    if chequered and dice.random() < 0.4 and face.max() > 90:
        covered, opened = _flat(face), _flat((any_colour(dice) / 2 + 100).astype(np.float32))
    looks = np.array(
        [cv2.resize(look, size, interpolation=cv2.INTER_AREA) for look in (opened, covered)], "f"
    )
    tiles = looks[[0] * 9 + [1, 1, dice.choice((0, 0, 1))]]
    if dice.random() < 0.15:  # a colour for each number
        tiles[1:9] += (
            np.array([any_colour(dice) - open_face for _ in range(8)])[:, None, None] * dice.random()
        )
    elif dice.random() < 0.08:  # only the blanks lose their tile
        tiles[1:9] = tiles[COVERED]
    for shown in (FLAG, MINE):
        tiles[shown] += (any_colour(dice) - face) * dice.choice((0, 0, 0, 0.7))
    return np.clip(tiles, 0, 255).astype(np.uint8)


def _marks(dice: Random, glyphs: GlyphPainter) -> dict[int, Sprite]:
    font, way = glyphs.text_font(dice), dice.random()
    marks = {number: written(font, str(number)) for number in range(int(way > 0.1), 9)}
    if way > 0.85:
        marks = {
            number: glyphs.draw(dice, str(number) if way < 0.97 else "picture") for number in range(1, 9)
        }
    if dice.random() < 0.06:
        marks[COVERED] = glyphs.draw(dice, dice.choice(("picture", "question", "mine")))
    return marks | {FLAG: glyphs.draw(dice, "flag"), MINE: glyphs.draw(dice, "mine")}


def draw_tiling(pen: Pen, rect: Rect, pitch: float, corners: int) -> None:
    """A board of hexagons or of triangles, as `corners` says."""
    dice, glyphs = pen.dice, pen.glyphs
    faces, font = [any_colour(dice), any_colour(dice)], glyphs.text_font(dice)
    line, turned, begun = ink_on(dice, faces[0]).tolist(), dice.random() < 0.4, dice.choice((0, 0.3, 0.7))
    step = (pitch, 0.866 * pitch) if corners == 6 else (0.7 * pitch, 1.21 * pitch)
    radius, width = (
        (0.577 if corners == 6 else 0.808) * pitch,
        max(round(pitch * between(dice, 0.03, 0.15)), 1),
    )
    seen = rect.within(pen.bounds.grown(pitch))
    across, down = (seen.height, seen.width) if turned else (seen.width, seen.height)
    for row, column in np.ndindex(max(int(down / step[1]), 0), max(int(across / step[0]), 0)):
        up = 1 if (row + column) % 2 else -1
        x, y = (column + 0.5) * step[0], (row + 0.5) * step[1]
        x, y = (x + row % 2 * pitch / 2, y) if corners == 6 else (x, y - up * radius / 4)
        angles = (np.arange(corners) / corners + up / 4) * 2 * np.pi
        points = np.c_[x + radius * np.cos(angles), y + radius * np.sin(angles)]
        points = (points[:, ::-1] if turned else points) + seen[:2]
        opened, outline = dice.random() < begun, [np.round(points * 16).astype(np.int32)]
        cv2.fillPoly(pen.image, outline, faces[opened].tolist(), shift=4)
        cv2.polylines(pen.image, outline, True, line, width, cv2.LINE_AA, 4)
        if opened and pitch > 9 and dice.random() < 0.5:
            middle = points.mean(axis=0).tolist()
            pen.stamp(written(font, dice.choice("1123")), Rect(*middle, *middle).grown(pitch / 4))
