"""One practice line for the line model: counters among labels, icons and the edges of boxes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from string import ascii_letters

import cv2
import numpy as np
from PIL import Image as Sheet
from PIL import ImageDraw, ImageFont

from templates.line_model import CHARACTERS, DIGIT, ROWS
from templates.training import clutter
from templates.training.display import lit_number
from templates.training.glyphs import GlyphPainter
from templates.training.pen import CAPTIONS, LABELS, PROSE, Image, Pen, Rect, between, ink_on
from templates.training.tiles import any_colour

WIDTH = 128
WORDS = (*CAPTIONS, *" ".join(PROSE).split())
FORMS = (
    ("{}",) * 6 + ("{}/{}",) * 3 + ("{} / {}", "{:03}", "{:02}", "-{}", "{:02}:{:02}", "{}.{}", "{}s", "{}%")
)
LIT_FORMS = ("{:03}", "{:03}", "{:03}", "{:02}", "{}", "{:!>3}", "-{:02}", "{:04}", "{:02}:{:02}")
"""The display fonts have `!` for a place that stays dark."""
Letter = tuple[str, float, float]
"""A character, and where it begins and ends."""


@dataclass(frozen=True)
class Line:
    picture: Image
    letters: list[Letter]


def draw_line(dice: Random, glyphs: GlyphPainter) -> Line:
    height = round(between(dice, 7, dice.choice((14, 30))))
    # The reader finds the digits' height only roughly.
    scale = height / DIGIT * float(np.exp(dice.gauss(0.05, 0.15)))
    pen = Pen(np.zeros((round(ROWS * scale), round(WIDTH * scale), 3), np.uint8), dice, glyphs)
    pen.fill(pen.bounds, any_colour(dice))
    if dice.random() < 0.15:
        clutter.wallpaper(pen, pen.bounds, height)
    top = (pen.bounds.height - height) / 2 + dice.gauss(0, 0.09) * height
    letters: list[Letter] = []
    x = height * dice.uniform(-3, 2)
    while x < pen.bounds.right:
        draw = dice.choices((_written, _lit, _display, _icon), (6, 1.2, 2, 1.5))[0]
        letters += draw(pen, x, round(top), height)
        x = letters[-1][2] + height * between(dice, 1.1 if draw is not _icon else 0.15, 4)
    for side in (1, 3):  # the next line of text, or the board's edge
        if dice.random() < 0.2:
            beside = Rect.at(0, top, pen.bounds.width, height).beside(
                side, height, height * dice.uniform(0.2, 0.5)
            )
            pen.words(beside) if dice.random() < 0.4 else pen.fill(beside, any_colour(dice))
    view = pen.bounds
    if dice.random() < 0.15:  # a window, or the picture's edge
        side = dice.choice((0, 2))
        pen.fill(
            cover := view.beside(side, depth := view.width * dice.uniform(0, 0.5), -depth), any_colour(dice)
        )
        view = view._replace(**{"right" if side else "left": cover[side ^ 2]})
    shown = [
        (letter if min(left - view.left, view.right - right) > -0.2 * (right - left) else "?", left, right)
        for letter, left, right in letters
        if min(right - view.left, view.right - left) > 0.2 * (right - left)
    ]
    across = WIDTH / pen.bounds.width
    return Line(
        _rescaled(pen, height), [(letter, left * across, right * across) for letter, left, right in shown]
    )


def _written(pen: Pen, x: float, top: int, height: int) -> list[Letter]:
    dice = pen.dice
    number = dice.choice(FORMS).format(*(dice.randrange(dice.choice((10, 100, 100, 1000))) for _ in range(2)))
    word = dice.choice((dice.choice(WORDS), dice.choice(LABELS), "".join(dice.choices(ascii_letters, k=4))))
    text = dice.choice(
        ("{0}", "{0}", "{0}", "{1} {0}", "{1} {0}", "{1}: {0}", "{0} {1}", "= {0}", "{1}", "({0})")
    )
    font = pen.glyphs.text_font(dice) if dice.random() < 0.85 else pen.glyphs.terminal_font(dice)
    if "DSEG" in font.name:
        return _lit(pen, x, top, height)
    return _write(pen, _font(font, height), text.format(number, word), x, top, height)


def _lit(pen: Pen, x: float, top: int, height: int) -> list[Letter]:
    dice = pen.dice
    text = dice.choice(LIT_FORMS).format(*(dice.randrange(dice.choice((100, 100, 1000))) for _ in range(2)))
    return _write(pen, _font(pen.glyphs.display_font(dice), height), text, x, top, height, is_lit=True)


def _display(pen: Pen, x: float, top: int, height: int) -> list[Letter]:
    text = lit_number(pen.dice)
    place = pen.display(Rect.at(x, top, 0.7 * height * len(text), height), text)
    edges = np.linspace(place.left, place.right, len(text) + 1).tolist()
    return list(zip(text, edges, edges[1:], strict=False))


def _icon(pen: Pen, x: float, top: int, height: int) -> list[Letter]:
    side = height * pen.dice.uniform(0.9, 1.9)
    pen.icon(Rect.at(x, top + (height - side) / 2, side, side))
    return [("#", x, x + side)]


@cache
def _font(path: Path, height: int) -> ImageFont.FreeTypeFont:
    """The size whose digits are this high. Small text is hinted, so it cannot be shrunk from large."""
    _, top, _, bottom = ImageFont.truetype(path, 200).getbbox("8")
    return ImageFont.truetype(
        path, round(200 * height / (bottom - top)), layout_engine=ImageFont.Layout.BASIC
    )


def _write(
    pen: Pen, font: ImageFont.FreeTypeFont, text: str, x: float, top: int, height: int, is_lit: bool = False
) -> list[Letter]:
    dice = pen.dice
    spacing, stretch = dice.choice((0, 0, 0, dice.uniform(-0.06, 0.2))) * height, dice.uniform(0.65, 1.1)
    stretch = stretch if is_lit else dice.choice((1, 1, 1, stretch + 0.15))
    edges = np.cumsum([0, *(font.getlength(letter) + spacing for letter in text)])
    box = Rect.at(x, top, edges[-1] * stretch, height)
    if dice.random() < (0.75 if is_lit else 0.25):
        colour = any_colour(dice) * (dice.choice((0, 0.1, 1)) if is_lit else 1)
        pen.box(
            box.grown(height * between(dice, 0.08, 0.8), height * between(dice, 0.08, 0.6)),
            colour,
            height / 12,
        )
    ground = pen.colour_at(box if pen.shows(box) else pen.bounds)
    ink, is_crisp = ink_on(dice, ground), dice.random() < 0.15
    bold = dice.uniform(0.02, 0.05) * (dice.random() < 0.1 + 0.4 * is_lit)
    unlit = "".join("8" if letter != ":" else letter for letter in text)
    layers = [(unlit, dice.uniform(0.1, 0.45))] * (is_lit and dice.random() < 0.5) + [(text, 1)]
    for letters, strength in layers:
        sheet = Sheet.new("L", (round(edges[-1]) + height, 3 * height))
        writer = ImageDraw.Draw(sheet)
        writer.fontmode = "1" if is_crisp else "L"
        for letter, left in zip(letters, edges.tolist(), strict=False):
            writer.text((left, 2 * height), letter, 255, font, "ls", stroke_width=bold * height)
        cover = np.asarray(cv2.resize(np.asarray(sheet), None, fx=stretch, fy=1), np.uint8)
        colour = ground + (ink - ground) * strength
        pen.paste(x, top - height, np.full((*cover.shape, 3), colour, np.uint8), cover)
    places = (round(x) + edges * stretch).tolist()
    known = [
        letter if letter in CHARACTERS else "#"
        for letter in text.lower().replace("!", " " if is_lit else "#")
    ]
    return list(zip(known, places, places[1:], strict=False))


def _rescaled(pen: Pen, height: int) -> Image:
    """At the model's size, perhaps after a poor copy at another."""
    dice = pen.dice
    if dice.random() < 0.35:
        scale = max(between(dice, 0.7, 1.5), 6 / height)
        way = dice.choice((cv2.INTER_NEAREST_EXACT, cv2.INTER_LINEAR, cv2.INTER_AREA, cv2.INTER_CUBIC))
        if dice.random() < 0.25:  # pixel art
            scale, way = 3, cv2.INTER_NEAREST_EXACT
        pen.image = np.asarray(cv2.resize(pen.image, None, fx=scale, fy=scale, interpolation=way), np.uint8)
    way = cv2.INTER_AREA if len(pen.image) > ROWS else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pen.worn(), (WIDTH, ROWS), interpolation=way), np.uint8)
