"""Trains `panel.onnx` on close views of buttons, counters and icons, among things that are none."""

from __future__ import annotations

from random import Random

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional

from templates import screen_model as model
from templates.training import clutter, unet, weights
from templates.training.boards import draw_board
from templates.training.glyphs import GlyphPainter
from templates.training.panels import draw_page
from templates.training.pen import Pen, Rect, between
from templates.training.positions import random_position
from templates.training.screens import Screen
from templates.training.tiles import any_colour

STEPS = 20_000
SIDE = 256
"""It is more than the network takes in round a pixel, as a real window is."""


def draw_view(dice: Random, glyphs: GlyphPainter) -> Screen:
    pen, em = Pen(np.zeros((SIDE, 2 * SIDE, 3), np.uint8), dice, glyphs), between(dice, 9, 44)
    draw_page(pen, em)
    if dice.random() < 0.6:
        pen.fill(pen.bounds, any_colour(dice))
    elif dice.random() < 0.4:
        clutter.wallpaper(pen, pen.bounds, em)
    top = dice.uniform(0, 2 * em)
    while top < pen.bounds.bottom:
        height = em * dice.uniform(1.1, 2.2)
        row, way = (
            Rect.at(dice.uniform(0, 3 * em), top, pen.bounds.width * dice.uniform(0.7, 1), height),
            dice.random(),
        )
        if way < 0.25:
            pen.box(row.grown(em, height / 5), any_colour(dice), em / 10)
        if way < 0.8:
            pen.widgets(row, height)
        elif way < 0.93:
            pen.words(row := row.grown(0, height * dice.choice((-0.2, -0.2, 0.3))))
        else:
            cells = random_position(dice, 2, 2 * SIDE // round(height))
            row = Rect.at(row.left, top, *(round(height) * count for count in cells.shape[::-1]))
            draw_board(pen, row, cells, any_colour(dice))
        top = row.bottom + em * between(dice, 0.2, 1.5)
    # Of a few views the busiest is taken, since bare ground teaches little.
    side = SIDE - 2 * model.BEYOND
    corners = [[dice.uniform(0, length - side) // 1 for length in pen.bounds[2:]] for _ in range(2)]
    view = max(
        (Rect.at(x, y, side, side).slices for x, y in corners),
        key=lambda view: np.count_nonzero(pen.parts[view][..., :2]),
    )
    parts = np.pad(pen.parts[view], [(model.BEYOND,) * 2] * 2 + [(0, 0)])
    maps = cv2.resize(parts, (SIDE // model.STRIDE,) * 2, interpolation=cv2.INTER_AREA).transpose(2, 0, 1)
    pen.image = pen.image[view].copy()
    return Screen(pen.worn(), maps / np.float32(255))


def _losses(given: Tensor, wanted: Tensor, seen: Tensor) -> Tensor:
    """Of each kind of part. To miss one is worse than to find one too many, since each is read afterwards."""
    errors = functional.binary_cross_entropy_with_logits(given, wanted, reduction="none")
    return (5 * errors * (1 + wanted) * seen).mean((0, 2, 3))


def train(glyphs: GlyphPainter, run: weights.Run) -> None:
    network = unet.Network((32, 48, 48), len(model.PARTS))
    unet.train(network, lambda dice: [draw_view(dice, glyphs)], _losses, model.PANEL_MODEL, run)
