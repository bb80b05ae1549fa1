"""Trains `sides.onnx` on grids that lie on drawn games, with a line too many or too few, or cut off."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import chain, count, islice
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from templates import screen_model
from templates import side_model as model
from templates.training import loop
from templates.training.glyphs import GlyphPainter
from templates.training.panels import BOTTOM, RIGHT, TOP, draw_page
from templates.training.pen import Pen, Rect, between
from templates.training.screens import cover_a_side, crop_of, draw_scene, lost_lines
from templates.training.terminal import SHAPES
from templates.training.tiles import any_colour

STEPS, BATCH = 20_000, 24
FRESH, KEPT = 5, 10_000
"""Each step draws so many views, and learns from a batch out of the latest so many."""
UNIT = 1 / 32
"""The measures are kept as whole numbers of this size, to save memory."""
VIEWS = 3
SHIFT_ODDS = {-4: 1, -3: 1, -2: 2, -1: 8, 0: 75, 1: 8, 2: 3, 3: 2, 4: 0.5}
Example = tuple[NDArray[np.int8], NDArray[np.intp], NDArray[np.bool_]]
"""The measures, and for each side its place in `SHIFTS` and whether it is open."""


def draw_examples(dice: Random, glyphs: GlyphPainter) -> Iterator[Example]:
    """A few views of one game."""
    typed, height = dice.random() < 0.33, round(between(dice, 12, 30))
    stretch = dice.choice(SHAPES) * between(dice, 0.8, 1.15) if typed else dice.choice((1,) * 5 + (0.8, 1.4))
    size, counts = (round(height * stretch), height), [round(between(dice, 6, 17)) for _ in range(2)]
    board = Rect.at(5 * size[0], 5 * height, counts[0] * size[0], counts[1] * height)
    pen = Pen(np.zeros(((counts[1] + 10) * height, (counts[0] + 10) * size[0], 3), np.uint8), dice, glyphs)
    draw_page(pen, em := height * between(dice, 0.3, 1.1))
    region, scene = draw_scene(pen, board, size, em, screen_model.BOARD, typed)[0], pen.image
    for _ in range(VIEWS):
        pen.image = scene.copy()
        is_covered = dice.random() < (0.04 if typed else 0.13)
        view = cover_a_side(pen, board, region, size, em) if is_covered else pen.bounds
        crop = Rect(*map(round, crop_of(dice, board, region, size, pen.bounds)))
        lost = lost_lines(board, view.within(crop), size)
        if dice.random() < 0.4:
            _draw_desktop(pen, crop, em)
            crop = pen.bounds
        pen.image = pen.part(crop).copy()
        shifts = dice.choices(list(SHIFT_ODDS), list(SHIFT_ODDS.values()), k=4)
        error = dice.choice((1, 1, 3 + typed))  # With no dividers to go by, the lines may be well off.
        edges = []
        for axis in (0, 1):
            first, last = lost[axis] + shifts[axis], counts[axis] - lost[axis + 2] - shifts[axis + 2]
            scale, offset = 1 + error * dice.gauss(0, 0.002), error * dice.gauss(0, 0.02)
            lines = board[axis] - crop[axis] + size[axis] * (np.arange(first, last + 1) * scale + offset)
            room = pen.image.shape[1 - axis]
            if last - first >= 4 and min(lines[0], room - lines[-1]) > -0.9 * size[axis]:
                edges.append(lines.tolist())
        if len(edges) == 2:
            wanted = np.clip(shifts, model.SHIFTS[0], model.SHIFTS[-1]) - model.SHIFTS[0]
            measures = np.round(model.measures(pen.worn(), *edges) / UNIT).astype(np.int8)
            # A `Rect` begins on the left, and the model at the top.
            yield measures, np.roll(wanted, -1), np.roll(lost, -1) > 0


def _draw_desktop(pen: Pen, window: Rect, em: float) -> None:
    """Leaves only a window in view, perhaps with a border and scroll bars. Its game may be larger."""
    dice, shown = pen.dice, pen.part(window).copy()
    pen.fill(pen.bounds, any_colour(dice))
    if dice.random() < 0.3:
        draw_page(pen, em)
    if dice.random() < 0.5:
        pen.box(window.grown(em * dice.choice((0, 0, 0.2))), any_colour(dice), em / 8)
    bars = any_colour(dice)
    for side in (TOP, RIGHT, BOTTOM):
        if dice.random() < 0.3:
            pen.fill(window.beside(side, em * (dice.uniform(1, 4) if side == TOP else 1)), bars)
    pen.paste(window.left, window.top, shown)


class Network(nn.Module):
    """From blocks to cells, to columns of them, to sides, and last to each side among the other three."""

    def __init__(self, measures: int) -> None:
        super().__init__()
        parts, lines = model.CELL // model.BLOCK, (2 * model.DEPTH, 1)
        self.columns = nn.Sequential(
            loop.convolution(measures, 32, 1),
            loop.convolution(32, 64, parts, parts),
            loop.convolution(64, 48, 1),
            loop.convolution(48, 96, lines, lines),
            loop.convolution(96, 64, 1),
        )
        self.sides = loop.convolution(4 * 64, 64, 1)
        self.among = nn.Sequential(loop.convolution(64, 96, (4, 1)), loop.convolution(96, 64, 1))
        self.head = nn.Conv2d(64, len(model.SHIFTS) + 1, 1)

    def forward(self, planes: Tensor) -> Tensor:
        columns = self.columns(planes)
        along, window = columns[..., 1:-1], (1, model.LENGTH)
        pooled = functional.avg_pool2d(along, window), functional.max_pool2d(along, window)
        sides = self.sides(torch.cat([*pooled, columns[..., :1], columns[..., -1:]], 1))
        return self.head(sides + self.among(torch.cat([sides, sides[:, :, :3]], 2)))


def _losses(given: Tensor, _: Tensor, shifts: Tensor, cuts: Tensor) -> Tensor:
    where = functional.cross_entropy(given[:, :-1, :, 0], shifts)
    return torch.stack([where, 2 * functional.binary_cross_entropy_with_logits(given[:, -1, :, 0], cuts)])


def train(glyphs: GlyphPainter, run: loop.Run) -> None:
    dice = Random(run.seed)
    drawn = chain.from_iterable(draw_examples(dice, glyphs) for _ in count())
    examples = deque(islice(drawn, 1000), KEPT)

    def batch() -> tuple[Tensor, ...]:
        examples.extend(islice(drawn, FRESH))
        measures, shifts, cuts = map(np.array, zip(*dice.sample(examples, BATCH), strict=True))
        planes = torch.from_numpy(measures).contiguous(memory_format=torch.channels_last) * UNIT
        return planes, torch.from_numpy(shifts), torch.from_numpy(cuts).float()

    loop.train(Network(len(examples[0][0])), batch, _losses, model.MODEL, run)
