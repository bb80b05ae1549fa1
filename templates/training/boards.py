"""The picture of a position, in random tiles."""

from __future__ import annotations

from collections.abc import Collection
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from templates.training import clutter
from templates.training.glyphs import ICONS, GlyphPainter, Sprite, written
from templates.training.pen import Image, Pen, Rect, between, ink_on, shade_of
from templates.training.positions import COVERED, CROSSED, FLAG, HIT, MINE, QUESTION, has_lone_zeros
from templates.training.tiles import SIDE, Canvas, any_colour, draw_tile, noise

FLAGS = {"flag": 76, "picture": 6, "mine": 0.3, "crossed": 3, "M": 1, "FLAG": 3, "question": 2, "": 6}
MINES = {"mine": 80, "picture": 7, "crossed": 5, "B": 2, "BOMB": 1, "": 6}
"""How often a game draws each so: a kind of glyph, a word, or nothing but a colour."""


def draw_board(
    pen: Pen, board: Rect, cells: NDArray[np.intp], ground: Canvas, inkless: Collection[int] = ()
) -> None:
    """`ground` is the colour round the board. One number that is `inkless` has only its tile to show. If all
    are, each is some picture.
    """
    dice, size = pen.dice, (round(board.width / cells.shape[1]), round(board.height / len(cells)))
    chequered, marks = dice.random() < 0.15, _marks(dice, pen.glyphs, len(inkless) < 2, cells)
    tiles = _tiles(dice, size, ground, chequered, bool((cells < COVERED).any()))
    for shown in {FLAG, MINE, HIT} - set(marks):  # Its colour alone tells it.
        colour = _alarming(dice, tiles[COVERED], 0.4 if shown == FLAG else 0.9)
        tiles[shown] = tiles[shown] // 4 + (0.75 * colour).astype(np.uint8)
    if (cells == 0).any() and dice.random() < 0.08:  # Only the blanks lose their tile.
        tiles[1:9] = tiles[COVERED]
    if has_lone_zeros(cells) and dice.random() < 0.4:  # Its written zeros need no open tile.
        tiles[:COVERED] = tiles[COVERED]
    if len(inkless) == 1:
        del marks[min(inkless)]
        tiles[0] = _tiles(dice, size, ground, chequered, True)[0] // 2 + tiles[0] // 2
    height, ink = dice.uniform(0.25, 0.8), ink_on(dice, tiles[0][size[1] // 2, size[0] // 2].astype("f"))
    one_ink, aside = dice.random() < 0.3, dice.random() < 0.08
    for shown in np.unique(cells).tolist():
        tile = Pen(tiles[shown], dice, pen.glyphs)
        for mark in marks.get(shown, ()):
            small = 0.3 if mark.shape[0] < 20 else 1  # a dot or a dash
            room = tile.bounds.grown(-size[0] * (0.5 - 0.44 * small), -size[1] * (1 - height * small) / 2)
            if aside:  # text that nobody has centred
                room = room._replace(right=0.55 * size[0])
            tile.stamp(mark, room, ink if one_ink and shown < COVERED else None)
    laid = tiles[cells]
    if chequered:
        dark = np.indices(cells.shape).sum(axis=0) % 2 == 0
        laid[dark] = (tiles * dice.uniform(0.88, 0.975)).astype(np.uint8)[cells[dark]]
    if dice.random() < 0.05:  # Tiles of grass or stone differ a little.
        shades = cv2.resize(noise(dice, SIDE), cells.shape[::-1]) * dice.uniform(2, 9) * (cells >= COVERED)
        laid = np.clip(laid + shades[..., None, None, None], 0, 255).astype(np.uint8)
    lit = laid[dice.randrange(len(cells)), dice.randrange(cells.shape[1])]
    if dice.random() < 0.3:  # the cell under the pointer
        lit += ((any_colour(dice) - lit) * between(dice, 0.1, 0.85)).astype(np.int16).astype(np.uint8)
    elif dice.random() < 0.1:  # the keyboard's cursor
        cv2.rectangle(lit, (0, 0), (size[0] - 1, size[1] - 1), any_colour(dice).tolist(), dice.randint(1, 5))
    image = np.ascontiguousarray(laid.swapaxes(1, 2).reshape(len(cells) * size[1], -1, 3))
    if dice.random() < 0.17:  # light that changes across the board
        light = 1 + noise(dice, dice.randint(2, 5), 3)[::4, ::4] * 0.04 + noise(dice, 2)[::4, ::4] * 0.15
        image = np.asarray(cv2.multiply(image, cv2.resize(light, image.shape[1::-1]), dtype=cv2.CV_8U), "B")
    if dice.random() < 0.08:  # a sheen that fades from one corner
        corners = np.array(dice.choices((0, 0.1, 0.4, 0.7), k=4), np.float32).reshape(2, 2)
        sheen = cv2.resize(corners, image.shape[1::-1])
        pale = np.full_like(image, [dice.randint(190, 255) for _ in range(3)])
        image = np.asarray(cv2.blendLinear(pale, image, sheen, 1 - sheen), np.uint8)
    if dice.random() < 0.08:  # Covered tiles throw a shadow on the open ones.
        raised = (cells >= COVERED).repeat(size[1], 0).repeat(size[0], 1).astype(np.float32)
        shadow = cv2.blur(raised, (size[0] // 2 + 1,) * 2, anchor=(size[0] // dice.choice((2, 4)),) * 2)
        image = (image * (1 - dice.uniform(0.2, 0.7) * shadow * (1 - raised))[..., None]).astype(np.uint8)
    if dice.random() < 0.1:  # The frame throws a shadow on the first lines.
        for lines in (image, image.swapaxes(0, 1))[: dice.randint(1, 2)]:
            part = lines[: round(size[1] * between(dice, 0.2, 1.5))]
            part[:] = part * np.linspace(dice.uniform(0.5, 0.9), 1, len(part))[:, None, None]
    if dice.random() < 0.04:  # The tiles let a photograph show through.
        clutter.wallpaper(pen, board.grown(3 * size[1]), size[1])
        pen.paste(board.left, board.top, image, np.full(image.shape[:2], dice.randint(130, 230), np.uint8))
    else:
        pen.paste(board.left, board.top, image)


def _alarming(dice: Random, tile: Image, chance: float) -> Canvas:
    """Red with this chance, and never the tile's own colour."""
    face, red = tile.mean(axis=(0, 1)), np.array((240, dice.uniform(0, 150), 20), np.float32)
    return red if np.abs(red - face).max() > 80 and dice.random() < chance else ink_on(dice, face)


def _flat(colour: Canvas) -> Canvas:
    return np.full((SIDE, SIDE, 3), colour, np.float32)


def _lined(dice: Random, colour: Canvas, line: Canvas) -> Canvas:
    tile, width = _flat(colour), dice.choice((1, 1, 2, 2, 3, 4, 6))
    tile[:width] = tile[:, :width] = line
    if dice.random() < 0.6:
        tile[-width:] = tile[:, -width:] = line
    if dice.random() < 0.1:  # dotted
        tile[np.indices((SIDE, SIDE)).sum(axis=0) // 4 % 2 == 0] = colour
    return tile


def _tiles(dice: Random, size: tuple[int, int], ground: Canvas, chequered: bool, begun: bool) -> Image:
    """`[what it shows, y, x, channel]`, with no glyphs yet."""
    face = ground if dice.random() < 0.25 else any_colour(dice)
    open_face = dice.choice((face, ground, any_colour(dice), shade_of(dice, face), shade_of(dice, face)))
    style, way = dice.getrandbits(32), dice.random()
    covered, opened = draw_tile(Random(style), face, True), draw_tile(dice, open_face, False)
    if way < 0.2:  # the classic look
        if dice.random() < 0.6:  # Its tiles and its frame are of one colour.
            face = open_face = ground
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
    if dice.random() < 0.07:  # buttons that lie far apart
        down, across = dice.randint(4, 24), dice.choice((0, 0, round(32 * max(size[0] / size[1] - 1, 0.3))))
        gaps = (down, down), (across, across), (0, 0)
        covered, opened = (np.pad(tile - ground, gaps) + ground for tile in (covered, opened))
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
    tiles = looks[[0] * 9 + [1, 1, 1] + [dice.choice((0, 0, 1))] * 3]
    if dice.random() < 0.15:  # a colour for each number
        tiles[1:9] += (
            np.array([any_colour(dice) - open_face for _ in range(8)])[:, None, None] * dice.random()
        )
    elif dice.random() < 0.06:  # the numbers have a tile of their own
        tiles[1:9] += any_colour(dice) - open_face
    for shown in (FLAG, MINE, HIT):
        tiles[shown] += (any_colour(dice) - face) * dice.choice((0, 0, 0, 0.7 * (shown == HIT), 0.7))
    return np.clip(tiles, 0, 255).astype(np.uint8)


def _marks(
    dice: Random, glyphs: GlyphPainter, digits: bool, cells: NDArray[np.intp]
) -> dict[int, list[Sprite]]:
    """The glyphs that lie on each kind of cell."""
    font, way = glyphs.text_font(dice), dice.random()
    marks = {number: [written(font, str(number))] for number in range(9)}
    if way > 0.85 or not digits:
        marks = {number: [glyphs.draw(dice, str(number) if digits else "picture")] for number in range(9)}
    if not digits or not (has_lone_zeros(cells) or dice.random() < 0.08):
        del marks[0]
    if digits and dice.random() < 0.02:
        marks[0] = [glyphs.draw(dice, dice.choice(("face", "picture")))]
    # A symbol on the last covered cells would pass for their mines.
    is_late = (cells == COVERED).mean() < 0.3
    if dice.random() < (0.03 if is_late else 0.08):
        kind = dice.choice(("picture", "picture", "question", "mine", "0", "crossed"))
        marks[COVERED] = [glyphs.draw(dice, "picture" if is_late or (kind == "0" and 0 in marks) else kind)]
    for shown, kinds in ((FLAG, FLAGS), (MINE, MINES)):
        kind = dice.choices(list(kinds), list(kinds.values()))[0]
        if shown == FLAG and kind in ("mine", "crossed", "M") and (cells != COVERED).all():
            kind = "flag"  # On an open board those must count as mines, or a loss could pass for a win.
        # A bare colour would pass for the covered one if there is no other, and on one cell for a cursor.
        is_clear = (cells == COVERED).any() and np.count_nonzero(cells == shown) > 1
        if kind := kind or next(iter(kinds)) * (not is_clear):
            marks[shown] = [glyphs.draw(dice, kind) if kind in ICONS else written(font, kind)]
    if MINE in marks:
        marks[HIT] = marks[MINE] if dice.random() < 0.8 else [glyphs.draw(dice, "mine")]
    doubt = [glyphs.draw(dice, "question")]
    if FLAG in marks and marks[FLAG][0].ndim == 2 and dice.random() < 0.3:  # the flag, in another ink
        doubt = marks[FLAG]
    under = marks.get(dice.choice((FLAG, MINE, -1)), [])
    return marks | {
        QUESTION: doubt,
        CROSSED: [*under, glyphs.draw(dice, "crossed")],
    }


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
