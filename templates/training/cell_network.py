"""Trains `cells.onnx` on drawn cells."""

from __future__ import annotations

from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch
from joblib import Parallel, delayed
from numpy.typing import NDArray
from torch import nn

from templates.cell_model import CLASSES, MODEL, SIDE, prepared
from templates.training.cells import SHARES, draw_cell
from templates.training.glyphs import GlyphPainter

SEED = 1
LOTS, LOT = 40, 10_000
"""Cells are drawn in lots, each from its own seed. The last lot is held out."""
EPOCHS, BATCH = 8, 128
LAYERS = ((32, 5, 2), (48, 3, 2), (48, 3, 1), (96, 3, 2), (96, 3, 1))
"""Channels, kernel and stride of each convolution."""


def draw_lot(fonts: Path, lot: int) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    cv2.setNumThreads(1)
    dice, glyphs = Random(f"{SEED} {lot}"), GlyphPainter(fonts)
    kinds = dice.choices(list(SHARES), list(SHARES.values()), k=LOT)
    return np.array([draw_cell(dice, glyphs, kind) for kind in kinds]), np.array([*map(CLASSES.index, kinds)])


def build() -> nn.Sequential:
    layers: list[nn.Module] = []
    before = 3
    for channels, kernel, stride in LAYERS:
        convolution = nn.Conv2d(before, channels, kernel, stride, kernel // 2, bias=False)
        layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU()]
        before = channels
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(before, len(CLASSES)))


def train(images: NDArray[np.uint8], classes: NDArray[np.int64]) -> nn.Sequential:
    torch.manual_seed(SEED)
    torch.set_num_threads(1)  # so that the sums, and so the weights, come out the same each time
    random = np.random.default_rng(SEED)
    network = build().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    batches = (len(images) - LOT) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, EPOCHS * batches, pct_start=0.15)
    for epoch in range(EPOCHS):
        network.train()
        for batch in random.permutation(batches * BATCH).reshape(batches, BATCH):
            shown = images[batch]
            # Negatives and swapped channels make new cells for nothing, and keep shape ahead of colour.
            shown[:16] = 255 - shown[:16]
            shown[8:32] = shown[8:32][..., random.permutation(3)]
            with torch.autocast("cpu", torch.bfloat16):
                scores = network(torch.from_numpy(prepared(shown)).to(memory_format=torch.channels_last))
            loss = nn.functional.cross_entropy(scores.float(), torch.from_numpy(classes[batch]))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            guesses = network.eval()(torch.from_numpy(prepared(images[-LOT:]))).argmax(dim=1).numpy()
        print(f"Epoch {epoch + 1}: {(guesses == classes[-LOT:]).mean():.2%} of held-out cells", flush=True)
    return network.to(memory_format=torch.contiguous_format)


def main(fonts: Path) -> None:
    lots = Parallel(n_jobs=-1)(delayed(draw_lot)(fonts, lot) for lot in range(LOTS))
    network = train(*(np.concatenate(parts) for parts in zip(*lots, strict=True)))
    example = (torch.zeros(1, 3, SIDE, SIDE),)
    torch.onnx.export(
        network,
        example,
        MODEL,
        input_names=["cells"],
        dynamic_axes={"cells": [0]},
        opset_version=13,
        dynamo=False,
    )
