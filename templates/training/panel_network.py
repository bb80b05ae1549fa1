"""Trains `panel.onnx` on close views of buttons, counters, icons and text, among things that are none."""

from __future__ import annotations

import re
from random import Random

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional

from templates import screen_model as model
from templates.training import clutter, loop, unet
from templates.training.boards import draw_board
from templates.training.glyphs import GlyphPainter, typed, written
from templates.training.panels import draw_page
from templates.training.pen import Pen, Rect, between, ink_on
from templates.training.positions import random_position
from templates.training.screens import Screen
from templates.training.tiles import any_colour

STEPS = 30_000
WEIGHTS = 14, 10, 2, 2.5, 2.5
"""Of each map. Icons and counters cover little of a picture."""
SIDE = 256
"""It is more than the network takes in round a pixel, as a real window is."""
STATUS = (
    "{} mines left",
    "Mines: {}   Flags: 3",
    "[Flags {}/40]",
    "Time: 00:{:02}",
    "{} seconds elapsed",
    "Press q to quit, or r to play again",
    "You lost. Try again? (y/n)",
    "Enter a row and a column: ",
    "YOU WIN!",
)


def draw_view(dice: Random, glyphs: GlyphPainter) -> Screen:
    pen, em = (
        Pen(np.zeros((SIDE, 2 * SIDE, 3), np.uint8), dice, glyphs),
        between(dice, 9, dice.choice((20, 36, 52))),
    )
    draw_page(pen, em)
    if dice.random() < 0.6:
        pen.fill(pen.bounds, any_colour(dice))
    elif dice.random() < 0.4:
        clutter.wallpaper(pen, pen.bounds, em)
    top, spacing = dice.uniform(0, 2 * em), dice.choice((1, 1, 4))
    while top < pen.bounds.bottom:
        height = em * dice.uniform(1.1, 2.2)
        row = Rect.at(dice.uniform(0, 3 * em), top, pen.bounds.width * dice.uniform(0.7, 1), height)
        top = _draw_row(pen, row, em).bottom + spacing * em * between(dice, 0.2, 1.5)
    if dice.random() < 0.1:  # A message dims the page.
        pen.fill(pen.bounds, np.full(3, dice.choice((0, 0, 255)), np.float32), dice.uniform(0.3, 0.7))
    # Of a few views the busiest is taken, since bare ground teaches little.
    side = SIDE - 2 * model.BEYOND
    corners = [[dice.uniform(0, length - side) // 1 for length in pen.bounds[2:]] for _ in range(2)]
    view = max(
        (Rect.at(x, y, side, side).slices for x, y in corners),
        key=lambda view: np.count_nonzero(pen.parts[view][..., [0, 1, 3]]),
    )
    parts = np.pad(pen.parts[view], [(model.BEYOND,) * 2] * 2 + [(0, 0)])
    size = SIDE // model.STRIDE
    halves = cv2.resize(parts, (size, 2 * size), interpolation=cv2.INTER_AREA).reshape(size, 2, size, -1)
    maps = np.concatenate([halves[..., :-1].mean(1).transpose(2, 0, 1), halves[..., -1].swapaxes(0, 1)])
    pen.image = pen.image[view].copy()
    return Screen(pen.worn(), (maps / 255).astype(np.float32))


def _draw_row(pen: Pen, row: Rect, em: float) -> Rect:
    """Widgets, a heading, a paragraph, or part of a board with words across it. Returns their place."""
    dice, way, height = pen.dice, pen.dice.random(), row.height
    if way < 0.2:
        pen.box(row.grown(em, height / 5), any_colour(dice), em / 10)
    if way < 0.38:
        pen.widgets(row, height)
    elif way < 0.46:  # a status line, in small print
        small = max(em * dice.uniform(0.5, 0.9), 8)
        for left in np.arange(row.left, row.right, 14 * small).tolist():
            pen.counter(Rect.at(left, row.top, 12 * small, small))
    elif way < 0.52:
        row = _draw_ruler(pen, row, em * dice.uniform(0.6, 1))
    elif way < 0.58:
        row = _draw_terminal(pen, row, round(max(em * dice.uniform(0.8, 1.2), 12)))
    elif way < 0.68:
        _draw_numbers(pen, row._replace(bottom=row.top + em * dice.uniform(0.7, 1.1)))
    elif way < 0.78:
        row = row._replace(
            right=row.width * dice.uniform(0.5, 1), bottom=row.top + height * between(dice, 0.5, 2)
        )
        pen.words(row)
    elif way < 0.87:
        clutter.paragraph(pen, row := row._replace(bottom=row.top + 3 * height), max(0.7 * em, 8))
    else:
        cells = random_position(dice, dice.randint(2, 5), 2 * SIDE // round(height))
        row = Rect.at(row.left, row.top, *(round(height) * count for count in cells.shape[::-1]))
        draw_board(pen, row, cells, any_colour(dice))
        if dice.random() < 0.5:
            pen.fill(row, any_colour(dice), dice.choice((0, dice.uniform(0.3, 0.85))))
            pen.words(row.grown(-height, (height * dice.uniform(0.6, 1.6) - row.height) / 2))
    return row


def _draw_terminal(pen: Pen, row: Rect, height: int) -> Rect:
    """Close lines of characters."""
    dice, font, width = pen.dice, pen.glyphs.terminal_font(pen.dice), height * pen.dice.uniform(0.42, 0.6)
    ink, left = ink_on(dice, pen.colour_at(row)), round(row.left + dice.uniform(0, row.width / 2))
    for at in range(count := dice.randint(1, 5)):
        line = dice.choice(STATUS).format(dice.randrange(dice.choice((10, 60, 100))))
        cover, size = np.hstack([typed(font, each) for each in line]), (round(len(line) * width), height)
        cover = np.asarray(cv2.resize(cover, size, interpolation=cv2.INTER_AREA), np.uint8)
        pen.paste(left, top := round(row.top) + at * height, np.full((*cover.shape, 3), ink, np.uint8), cover)
        pen.mark_text(place := Rect.at(left, top, *size).grown(0, -0.15 * height))
        for start, end in (number.span() for number in re.finditer(r"\d[\d/:]*", line)):
            pen.mark(model.COUNTERS, place._replace(left=left + start * width, right=left + end * width))
    return row._replace(bottom=row.top + count * height)


def _draw_ruler(pen: Pen, row: Rect, height: float) -> Rect:
    """The numbers of a board's columns or rows. They are no counters, and not worth reading."""
    dice, font = pen.dice, pen.dice.choice((pen.glyphs.terminal_font, pen.glyphs.text_font))(pen.dice)
    ink, last = ink_on(dice, pen.colour_at(row)), dice.choice((8, 9, 10, 10, 10, 12, 15, 16, 20, 30))
    is_upright, step = dice.random() < 0.25, height * between(dice, 1.3 if last < 10 else 2, 4)
    x, count = dice.uniform(0.3, 0.95) * pen.bounds.width, min(last, 5 if is_upright else 12)
    for at in range(count):
        place = (x, row.top + (count - at - 1) * step) if is_upright else (x - at * step, row.top)
        pen.stamp(written(font, str(last - at)), Rect.at(*place, step, height), ink)
    return row._replace(bottom=row.top + height + is_upright * (count - 1) * step)


def _draw_numbers(pen: Pen, row: Rect) -> None:
    """Numbers that stand by themselves, some at the left of a field."""
    dice, font = pen.dice, pen.glyphs.text_font(pen.dice)
    for left in np.arange(row.left, row.right, row.height * dice.uniform(8, 14)).tolist():
        number = written(font, str(dice.randrange(dice.choice((10, 100)))))
        place = row._replace(left=left, right=left + row.height * number.shape[1] / len(number))
        if dice.random() < 0.4:
            field = place._replace(right=place.right + row.height * dice.uniform(0, 4))
            pen.box(field.grown(0.45 * row.height), dice.choice((np.full(3, 255.0), any_colour(dice))), 1)
        elif dice.random() < 0.5:
            pen.icon(place.beside(0, row.height, 2 * row.height).grown(row.height * dice.uniform(0.1, 1)))
            sign = place.beside(0, 0.6 * row.height, 0.4 * row.height).grown(0, -0.15 * row.height)
            pen.write(written(font, dice.choice("=:\u00d7")), sign)
        pen.mark(model.COUNTERS, pen.write(number, place))


def _losses(given: Tensor, wanted: Tensor, seen: Tensor) -> Tensor:
    """Of each kind of part. To miss one is worse than to find one too many, since each is read afterwards."""
    errors = functional.binary_cross_entropy_with_logits(given, wanted, reduction="none")
    return (errors * (1 + wanted) * seen).mean((0, 2, 3)) * Tensor(WEIGHTS)


def train(glyphs: GlyphPainter, run: loop.Run) -> None:
    network = unet.Network((32, 48, 48), model.TEXT.stop)
    unet.train(network, lambda dice: [draw_view(dice, glyphs)], _losses, model.PANEL_MODEL, run)
