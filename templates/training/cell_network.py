"""Trains `cells.onnx` on cells that are drawn as it goes."""

from __future__ import annotations

from collections import deque
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from templates.cell_model import CLASSES, MODEL, SIDE, prepared
from templates.training import loop
from templates.training.cells import SHARES, draw_cell
from templates.training.glyphs import GlyphPainter

STEPS, BATCH = 25_000, 128
FRESH, KEPT = 14, 100_000
"""Each step draws so many cells, and learns from a batch out of the latest so many."""
DRAWN = np.dtype([("image", np.uint8, (SIDE, SIDE, 3)), ("class", np.int64)])
LAYERS = ((3, 32, 5, 2, 2), (32, 48, 3, 2, 1), (48, 48, 3, 1, 1), (48, 96, 3, 2, 1), (96, 96, 3, 1, 1))
"""The channels in and out, the kernel, the stride and the padding of each convolution."""


def _draw(dice: Random, glyphs: GlyphPainter, count: int) -> NDArray[np.void]:
    kinds = dice.choices(list(SHARES), list(SHARES.values()), k=count)
    return np.array([(draw_cell(dice, glyphs, kind), CLASSES.index(kind)) for kind in kinds], DRAWN)


def _batch(dice: Random, cells: NDArray[np.void]) -> tuple[Tensor, Tensor]:
    images, classes = cells["image"].copy(), cells["class"].copy()
    # Negatives and swapped channels make new cells for nothing, and keep shape ahead of colour.
    images[:16] = 255 - images[:16]
    images[8:32] = images[8:32][..., dice.sample(range(3), 3)]
    return torch.from_numpy(prepared(images)).to(memory_format=torch.channels_last), torch.from_numpy(classes)


def build() -> nn.Sequential:
    layers = (loop.convolution(*layer) for layer in LAYERS)
    return nn.Sequential(
        *layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(LAYERS[-1][1], len(CLASSES))
    )


def train(glyphs: GlyphPainter, run: loop.Run) -> None:
    dice = Random(run.seed)
    cells = deque(_draw(dice, glyphs, 4000), KEPT)

    def batch() -> tuple[Tensor, ...]:
        cells.extend(_draw(dice, glyphs, FRESH))
        return _batch(dice, np.array(dice.sample(cells, BATCH), DRAWN))

    def losses(given: Tensor, _: Tensor, classes: Tensor) -> Tensor:
        return nn.functional.cross_entropy(given, classes)[None]

    loop.train(build(), batch, losses, MODEL, run)
