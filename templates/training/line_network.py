"""Trains `line.onnx` on lines that are drawn as it goes."""

from __future__ import annotations

from collections import deque
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from templates.line_model import CHARACTERS, MODEL, STRIDE, prepared
from templates.training import loop
from templates.training.glyphs import GlyphPainter
from templates.training.lines import WIDTH, Line, draw_line

STEPS, BATCH = 20_000, 32
FRESH, KEPT = 6, 60_000
"""Each step draws so many lines, and learns from a batch out of the latest so many."""
LAYERS = (
    (3, 24, (4, 4), (2, STRIDE), (1, 1)),
    (24, 40, (4, 3), (2, 1), (1, 1)),
    (40, 40, (3, 3), (1, 1), (1, 1)),
    (40, 96, (6, 3), (1, 1), (0, 1)),
    (96, 96, (1, 5), (1, 1), (0, 2)),
    (96, 96, (1, 5), (1, 1), (0, 2)),
)
"""The channels in and out, the kernel, the stride and the padding of each. The fourth leaves one row."""
NO_CHARACTER = -1


def build() -> nn.Sequential:
    layers = (loop.convolution(*layer) for layer in LAYERS)
    return nn.Sequential(*layers, nn.Conv2d(LAYERS[-1][1], 1 + len(CHARACTERS), 1))


def _batch(dice: Random, lines: list[Line]) -> tuple[Tensor, Tensor, Tensor]:
    """The pictures, and for each column how near it is to a character's middle, and which that is."""
    columns = (np.arange(WIDTH // STRIDE) + 0.5) * STRIDE
    middles = np.zeros((len(lines), len(columns)), np.float32)
    classes = np.full(middles.shape, NO_CHARACTER)
    for at, line in enumerate(lines):
        for letter, left, right in line.letters:
            away = np.abs(columns - (left + right) / 2)
            nearness = np.clip(2 - away / min((right - left) / 4 + 0.1, 1.6), 0, 1)
            middles[at] = np.maximum(middles[at], nearness * (letter != " "))
            classes[at, away < max(0.35 * (right - left), 1)] = CHARACTERS.index(letter)
    # Negatives and swapped channels make new lines for nothing.
    planes = prepared(np.array([line.picture for line in lines]))[:, dice.sample(range(3), 3)]
    planes[: BATCH // 4] *= -1
    pictures = torch.from_numpy(planes).contiguous(memory_format=torch.channels_last)
    return pictures, torch.from_numpy(middles), torch.from_numpy(classes)


def train(glyphs: GlyphPainter, run: loop.Run) -> None:
    dice, network = Random(run.seed), build()
    lines = deque((draw_line(dice, glyphs) for _ in range(2000)), KEPT)

    def batch() -> tuple[Tensor, ...]:
        lines.extend(draw_line(dice, glyphs) for _ in range(FRESH))
        return _batch(dice, dice.sample(lines, BATCH))

    def losses(given: Tensor, _: Tensor, middles: Tensor, classes: Tensor) -> Tensor:
        """Of where the characters are, and of which they are. A wrong digit costs most."""
        where = functional.binary_cross_entropy_with_logits(given[:, 0, 0], middles)
        weight = torch.tensor([1.0 if each.isalpha() else 3.0 for each in CHARACTERS])
        which = functional.cross_entropy(given[:, 1:, 0], classes, weight, ignore_index=NO_CHARACTER)
        return torch.stack([3 * where, which])

    loop.train(network, batch, losses, MODEL, run)
