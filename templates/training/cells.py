"""One practice cell: a tile, a glyph on it, and the wear of being shown, saved and cut out."""

from __future__ import annotations

import colorsys
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from templates import cell_model
from templates.training.glyphs import GlyphPainter, Sprite, typed, written
from templates.training.tiles import SIDE, Canvas, any_colour, draw_tile, noise, paint

SHARES = dict.fromkeys(cell_model.CLASSES, 1.0) | {"plain": 5, "flag": 2, "mine": 2, "hidden": 1.6, "1": 1.5}
SHARES |= dict.fromkeys(("face", "clock", "arrow"), 0.45)
WORDS: tuple[str, ...] = (
    "You",
    "win",
    "Game",
    "Over",
    "Congratulations",
    "Play",
    "again",
    "lost",
    "Time:",
    "12",
    "seconds",
)
WORDS += ("Name", "OK", "Best", "score", "0.45", "Close")
TYPED = {digit: digit for digit in "012345678"} | {"flag": "FP!", "mine": "*@M", "question": "?"}
TYPED |= {"plain": "    ..-_·~##■■▪▒█", "crossed": "Xx"}
"""A dot, a dash or a block stands for a bare tile, covered or blank."""
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
ARROW = np.array([(0, 0), (0, 16), (4, 12), (7, 19), (9, 18), (7, 12), (12, 12)])


def draw_cell(dice: Random, glyphs: GlyphPainter, kind: str) -> NDArray[np.uint8]:
    """A cell of this class, as the reader would cut it from a screenshot."""
    if kind in TYPED and dice.random() < (0.2 if kind == "plain" else 0.12):
        return _worn(dice, _typed(dice, glyphs, kind), 22)
    face = any_colour(dice)
    cell = draw_tile(dice, face, pictorial=kind == "plain")
    height = dice.uniform(0.19, 0.5) if dice.random() < 0.36 else dice.uniform(0.45, 0.86)
    if kind not in ("plain", "hidden") and dice.random() < 0.05:  # a glyph on a key of its own
        key, face = np.zeros((SIDE, SIDE), np.uint8), _ink(dice, face)
        cv2.rectangle(key, (20, 20), (43, 43), 1, dice.randint(24, 36))
        paint(cell, key, face)
        height = min(height, 0.6)
    if kind == "hidden":
        if dice.random() < 0.4:
            _add_glyph(dice, cell, glyphs.draw(dice, dice.choice("1123")), face, height, "1")
        _hide(dice, cell, glyphs, face)
    elif kind == "crossed" and dice.random() < 0.6:
        under = dice.choice(("flag", "mine"))
        _add_glyph(dice, cell, glyphs.draw(dice, under), face, max(height, 0.55), under)
        paint(cell, _placed(dice, glyphs.draw(dice, kind), dice.uniform(0.65, 0.95))[..., -1], _red(dice))
    elif kind != "plain":
        _add_glyph(dice, cell, glyphs.draw(dice, kind), face, height + 0.1 * (kind == "mine"), kind)
    elif dice.random() < 0.25:  # something dimly seen through the tile
        cell += np.sign(noise(dice, dice.randint(2, 5))) * dice.uniform(1, 7)
    return _worn(dice, cell, 12 if kind == "plain" else max(12, round(7 / height)))


def _typed(dice: Random, glyphs: GlyphPainter, kind: str) -> Canvas:
    """A terminal's cell: one to four characters wide, perhaps between bars or brackets, and under dashes."""
    face, font = any_colour(dice) * dice.choice((0, 0.2, 1)), glyphs.terminal_font(dice)
    cell, line = np.tile(face, (SIDE, SIDE, 1)), _ink(dice, face)
    form, lines = dice.choice(("{}", "{} ", "{} ", "{}  ", "{}|", "{} | ", "{} | ", "{}][", "{}] [")), 1
    if "|" in form and dice.random() < 0.6:
        lines = 2
    width, height = SIDE // len(form.format(0)), SIDE // lines
    rows = [form.format(dice.choice(TYPED[kind])), dice.choice("-_") * len(form.format(0))][:lines]
    for row, text in enumerate(rows):
        for column, letter in enumerate(text):
            cover = np.zeros((SIDE, SIDE), np.float32)
            cover[:height, :width] = cv2.resize(
                typed(font, letter), (width, height), interpolation=cv2.INTER_AREA
            )
            place = (SIDE - height) // 2 + row * height, (SIDE - width) // 2 + column * SIDE // len(text)
            ink = line if row or column or dice.random() < 0.3 else _ink(dice, face)
            paint(cell, np.roll(cover, place, (0, 1)) / 255, ink)
    if dice.random() < 0.12:  # the edge of a neighbour with a colour of its own
        np.rot90(cell, dice.randrange(4))[: dice.randint(2, 10)] = any_colour(dice)
    return cell


def _red(dice: Random) -> Canvas:
    return np.array((dice.uniform(170, 255), dice.uniform(0, 90), dice.uniform(0, 70)), np.float32)


def _ink(dice: Random, face: Canvas) -> Canvas:
    """A colour that shows on the face, if sometimes only just."""
    least = dice.choice((22, 30, 50, 70, 80, 90, 100))
    while True:
        light, strength = dice.random(), dice.choice((0, 1, 1, dice.random()))
        ink = 255 * np.array(colorsys.hls_to_rgb(dice.random(), light, strength), np.float32)
        if abs((ink - face) @ LUMA) + 0.2 * np.abs(ink - face).max() > 1.2 * least:
            return ink


def _placed(dice: Random, sprite: Sprite, height: float) -> Canvas:
    """The sprite's planes on a clear canvas, near the middle, with its cover last and from 0 to 1."""
    rows = min(max(round(height * SIDE), 8), SIDE - 2)
    columns = round(rows * sprite.shape[1] / sprite.shape[0] * np.exp(dice.gauss(0, 0.16)))
    if dice.random() < 0.12:  # a wide or a tall cell is cut to a square
        columns = round(columns * dice.uniform(0.5, 1.5))
    columns = min(max(columns, 3), SIDE - 6)
    if dice.random() < 0.2:  # pixel art
        coarse = dice.randint(9, 16)
        small = cv2.resize(
            sprite, (max(round(coarse * columns / rows), 1), coarse), interpolation=cv2.INTER_AREA
        )
        if small.ndim == 2:
            small = np.where(small > 0.42 * small.max(), 255, 0).astype(np.uint8)
        scaled = cv2.resize(small, (columns, rows), interpolation=cv2.INTER_NEAREST)
    else:
        scaled = cv2.resize(np.ascontiguousarray(sprite), (columns, rows), interpolation=cv2.INTER_AREA)
    planes = scaled.reshape(rows, columns, -1)
    canvas = np.zeros((SIDE, SIDE, planes.shape[2]), np.float32)
    stray = dice.choice((1.5, 3, 6))
    top, left = (int(np.clip((SIDE - n) / 2 + dice.gauss(0, stray), 0, SIDE - n)) for n in (rows, columns))
    if rows < SIDE / 2 and dice.random() < 0.2:  # text that nobody has centred
        top, left = (
            dice.choice((at, dice.randint(4, max(SIDE - 4 - n, 4))))
            for at, n in ((top, rows), (left, columns))
        )
    canvas[top : top + rows, left : left + columns] = planes
    canvas[..., -1] /= max(canvas[..., -1].max(), 1)
    return canvas


def _add_glyph(dice: Random, cell: Canvas, sprite: Sprite, face: Canvas, height: float, kind: str) -> None:
    placed = _placed(dice, sprite, height)
    cover = placed[..., -1]
    ink = np.tile(_ink(dice, face), (SIDE, SIDE, 1))
    if placed.shape[2] == 4:
        ink = placed[..., :3]
        if (np.abs(ink - face).max(axis=2) * cover).sum() < 45 * cover.sum():
            ink = 255 - ink
    elif kind == "flag" and dice.random() < 0.65:  # a red cloth on a pole of another colour
        rows = np.flatnonzero(cover.max(axis=1))
        cloth = _red(dice) if abs(face[0] - face[1]) < 70 else _ink(dice, face)
        ink[: round(rows[0] + dice.uniform(0.5, 0.7) * len(rows))] = cloth
        if dice.random() < 0.25:
            ink[:] = cloth
    elif dice.random() < (0.5 if kind == "mine" else 0.1):  # shaded, like a ball
        ink += noise(dice, dice.randint(2, 6)) * dice.uniform(10, 45 if kind == "mine" else 15)
    if dice.random() < 0.15:  # an outline or a shadow
        wider = cv2.dilate(cover, np.ones((dice.randint(2, 6),) * 2, np.uint8))
        paint(
            cell, np.roll(wider, dice.choice((0, 0, 2, 3)), (0, 1)) * dice.uniform(0.4, 1), any_colour(dice)
        )
    paint(cell, cover, np.clip(ink, 0, 255))


def _hide(dice: Random, cell: Canvas, glyphs: GlyphPainter, face: Canvas) -> None:
    way = dice.choice(("edge", "edge", "text", "text", "text", "pointer", "hand"))
    if way == "pointer":
        tip = np.array([dice.uniform(8, 42), dice.uniform(4, 36)])
        arrow = [(ARROW * dice.uniform(1.3, 3.5) + tip).astype(np.int32)]
        inside, outline = dice.choice((((255,) * 3, (0,) * 3), ((0,) * 3, (255,) * 3)))
        cv2.fillPoly(cell, arrow, inside)
        cv2.polylines(cell, arrow, True, outline, dice.randint(2, 3))
        return
    if way == "hand":  # the pointer over a link or a button, which may lie partly on the next cell
        lines = _placed(dice, glyphs.hand(), dice.uniform(0.35, 0.95))[..., -1]
        place = np.array([[1, 0, dice.uniform(-12, 18)], [0, 1, dice.uniform(-10, 22)]])
        lines = np.asarray(cv2.warpAffine(lines, place, (SIDE, SIDE)), np.float32)
        shape = cv2.findContours((lines > 0.2).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        cv2.fillPoly(cell, shape, (255,) * 3)
        paint(cell, lines, np.zeros(3, np.float32))
        return
    paper = _ink(dice, face)
    if way == "edge" or dice.random() < 0.3:
        cover = np.zeros((SIDE, SIDE), np.float32)
        cover[dice.randint(18, 44) :, dice.choice((0, 0, dice.randint(10, 36))) :] = 1
        cover = np.ascontiguousarray(np.rot90(cover, dice.randrange(4)))
        paint(cell, cv2.dilate(cover, np.ones((dice.choice((1, 5, 9)),) * 2, np.uint8)), any_colour(dice))
        paint(cell, cover, paper)
    elif dice.random() < 0.7:
        cell[:] = paper
    else:
        paper = face
    if way == "text":
        line = written(
            glyphs.text_font(dice), " ".join(WORDS[(at := dice.randrange(len(WORDS) - 3)) : at + 3])
        )
        scale = SIDE * dice.choice((0.25, 0.35, 0.5, 0.7, 1, 1.6)) / line.shape[0]
        left = dice.uniform(0, max(line.shape[1] * scale - SIDE, 0))
        top = (SIDE - line.shape[0] * scale) / 2 + dice.uniform(-22, 22)
        text = cv2.warpAffine(line, np.array([[scale, 0, -left], [0, scale, top]]), (SIDE, SIDE))
        paint(cell, text / 255, _ink(dice, paper))


def _worn(dice: Random, cell: Canvas, least_pitch: int) -> NDArray[np.uint8]:
    """Shrinks, blurs and compresses the cell among its neighbours, and cuts it out a little off."""
    margin = 8
    wide = cv2.copyMakeBorder(
        np.clip(cell, 0, 255).astype(np.uint8), margin, margin, margin, margin, cv2.BORDER_WRAP
    )
    if dice.random() < 0.3:
        dice.choice((wide[:margin], wide[-margin:], wide[:, :margin], wide[:, -margin:]))[:] = any_colour(
            dice
        )
    pitch = round(least_pitch * (SIDE / least_pitch) ** dice.random() ** 1.5)
    side = round(pitch * len(wide) / SIDE)
    small = cv2.resize(wide, (side, side), interpolation=cv2.INTER_AREA)
    if dice.random() < 0.25:
        small = cv2.GaussianBlur(small, (0, 0), dice.uniform(0.3, 0.45 + pitch / 55))
    if dice.random() < 0.12:
        small = cv2.cvtColor(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if dice.random() < 0.4:
        suffix, option = (
            (".webp", cv2.IMWRITE_WEBP_QUALITY) if dice.random() < 0.2 else (".jpg", cv2.IMWRITE_JPEG_QUALITY)
        )
        saved = cv2.imencode(suffix, small[..., ::-1], [option, dice.randint(40, 92)])[1]
        small = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))[..., ::-1]
    off = dice.choice((0.02, 0.03, 0.06))
    step = side / len(wide) * SIDE / cell_model.SIDE
    x, y = (margin * side / len(wide) + step / 2 - 0.5 + dice.gauss(0, off) * pitch for _ in range(2))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = np.array([[step, 0, x], [0, step, y]])
    size = (cell_model.SIDE, cell_model.SIDE)
    return np.asarray(
        cv2.warpAffine(small, cut, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), np.uint8
    )
