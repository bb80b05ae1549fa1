"""Trains `panel.onnx` on close views of buttons, counters, icons and text, among things that are none."""

from __future__ import annotations

from random import Random

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional

from templates import screen_model as model
from templates.training import clutter, loop, unet
from templates.training.boards import draw_board
from templates.training.glyphs import GlyphPainter, written
from templates.training.panels import draw_page
from templates.training.pen import Pen, Rect, between
from templates.training.positions import random_position
from templates.training.screens import Screen
from templates.training.tiles import any_colour

STEPS = 30_000
WEIGHTS = 14, 10, 2, 2.5, 2.5
"""Of each map. Icons and counters cover little of a picture."""
SIDE = 256
"""It is more than the network takes in round a pixel, as a real window is."""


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
    if way < 0.55:
        pen.widgets(row, height)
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
            pen.icon(place.beside(0, row.height, 2 * row.height).grown(row.height * dice.uniform(0.1, 0.7)))
            pen.write(written(font, "="), place.beside(0, 0.6 * row.height, 0.4 * row.height))
        pen.mark(model.COUNTERS, pen.write(number, place))


def _losses(given: Tensor, wanted: Tensor, seen: Tensor) -> Tensor:
    """Of each kind of part. To miss one is worse than to find one too many, since each is read afterwards."""
    errors = functional.binary_cross_entropy_with_logits(given, wanted, reduction="none")
    return (errors * (1 + wanted) * seen).mean((0, 2, 3)) * Tensor(WEIGHTS)


def train(glyphs: GlyphPainter, run: loop.Run) -> None:
    network = unet.Network((32, 48, 48), model.TEXT.stop)
    unet.train(network, lambda dice: [draw_view(dice, glyphs)], _losses, model.PANEL_MODEL, run)
