"""Trains `cells.onnx` on cells that are drawn as it goes."""

from __future__ import annotations

from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from templates.cell_model import CLASSES, MODEL, SIDE, prepared
from templates.training import weights
from templates.training.cells import SHARES, draw_cell
from templates.training.glyphs import GlyphPainter

STEPS, BATCH = 25_000, 128
FRESH, KEPT = 14, 100_000
"""Each step draws so many cells, and learns from a batch out of the latest so many."""
RATE, RESUMED_RATE = 4e-3, 1.5e-3
DRAWN = np.dtype([("image", np.uint8, (SIDE, SIDE, 3)), ("class", np.int64)])
LAYERS = ((32, 5, 2), (48, 3, 2), (48, 3, 1), (96, 3, 2), (96, 3, 1))
"""Channels, kernel and stride of each convolution."""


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
    layers: list[nn.Module] = []
    before = 3
    for channels, kernel, stride in LAYERS:
        convolution = nn.Conv2d(before, channels, kernel, stride, kernel // 2, bias=False)
        layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU()]
        before = channels
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(before, len(CLASSES)))


def train(glyphs: GlyphPainter, run: weights.Run) -> None:
    """Writes the model every 1,000 steps."""
    dice, network = Random(run.seed), build().to(memory_format=torch.channels_last)
    held_out, answers = _batch(dice, _draw(dice, glyphs, 2000))
    cells, drawn = np.resize(_draw(dice, glyphs, 4000), KEPT), 4000
    if run.resume:
        weights.restore(network, MODEL, held_out)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    for step in range(1, run.steps + 1):
        rate = (RESUMED_RATE if run.resume else RATE) * run.pace(step)
        optimiser.param_groups[0]["lr"] = rate
        cells[(drawn + np.arange(FRESH)) % KEPT] = _draw(dice, glyphs, FRESH)
        drawn += FRESH
        planes, classes = _batch(dice, cells[dice.sample(range(min(drawn, KEPT)), BATCH)])
        optimiser.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, run.bfloat16):
            loss = nn.functional.cross_entropy(network.train()(planes), classes)
        loss.backward()
        optimiser.step()
        if step % 1000 == 0 or step == run.steps:
            with torch.no_grad():
                right = (network.eval()(held_out).argmax(dim=1) == answers).float().mean()
            print(f"Step {step}: {right:.2%} of held-out cells", flush=True)
            weights.export(network, run.out or MODEL, "cells", held_out[:1], [0])
