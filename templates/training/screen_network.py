"""Trains `screen.onnx` on screens that are drawn as it goes."""

from __future__ import annotations

import itertools
from collections import deque
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from templates import screen_model as model
from templates.training import weights
from templates.training.glyphs import GlyphPainter
from templates.training.screens import SIDE, Screen, draw_screen

STEPS, BATCH = 10_000, 12
FRESH, KEPT = 3, 4000
"""Each step draws so many screens, and learns from a batch out of the latest so many."""
RATE, RESUMED_RATE = 0.006, 0.002


def _layer(before: int, after: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    # An even kernel keeps a coarser map centred on the finer one.
    kernel, padding = (3, dilation) if stride == 1 else (stride + 2, 1)
    convolution = nn.Conv2d(before, after, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Network(nn.Module):
    """A U-Net with maps at a 4th, an 8th, a 16th and a 32nd of the picture's size."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(_layer(4, 32, model.STRIDE), _layer(32, 32)),
                nn.Sequential(_layer(32, 48, 2), _layer(48, 48)),
                nn.Sequential(_layer(48, 64, 2), _layer(64, 64)),
                nn.Sequential(_layer(64, 64, 2), _layer(64, 64), _layer(64, 64, dilation=2)),
            ]
        )
        self.narrow = nn.ModuleList(nn.Conv2d(*widths, 1) for widths in ((64, 64), (64, 48), (48, 32)))
        self.up = nn.ModuleList(_layer(width, width) for width in (64, 48, 32))
        self.head = nn.Conv2d(32, model.MAPS, 1)

    def forward(self, planes: Tensor) -> Tensor:
        *finer, planes = itertools.accumulate(self.down, lambda maps, layer: layer(maps), initial=planes)
        for narrow, up in zip(self.narrow, self.up, strict=True):
            planes = up(finer.pop() + functional.interpolate(narrow(planes), scale_factor=2.0))
        return self.head(planes)


def _batch(dice: Random, screens: list[Screen]) -> tuple[Tensor, Tensor]:
    planes = np.zeros((len(screens), 4, SIDE, SIDE), np.float32)
    for each, screen in zip(planes, screens, strict=True):
        height, width = screen.picture.shape[:2]
        each[:, model.BEYOND :, model.BEYOND :][:, :height, :width] = model.prepared(screen.picture)
        # Negatives and swapped channels make new screens for nothing.
        each[:3] = each[dice.sample(range(3), 3)] * dice.choice((1, 1, 1, -1))
    maps = torch.from_numpy(np.array([screen.maps for screen in screens]))
    return torch.from_numpy(planes).contiguous(memory_format=torch.channels_last), maps


def _losses(given: Tensor, wanted: Tensor, planes: Tensor) -> Tensor:
    """Of the board, its open sides, the region, other shapes, the cells' size and their phase."""
    seen = planes[:, 3:, 2 :: model.STRIDE, 2 :: model.STRIDE]
    board, count = wanted[:, model.BOARD, None], model.SIZE.start
    errors = functional.binary_cross_entropy_with_logits(
        given[:, :count], wanted[:, :count], reduction="none"
    )
    errors = (
        errors - torch.special.entr(wanted[:, :count]) - torch.special.entr(1 - wanted[:, :count])
    ) * seen
    sharp = (wanted[:, model.SIZE].abs() < 0.5).float()
    # A line too many or too few spoils a reading, so the cells near the board's edge count most.
    rim = functional.max_pool2d(board, 7, 1, 3) + functional.max_pool2d(-board, 7, 1, 3)
    phases = (given - wanted)[:, model.PHASE] ** 2 * sharp.repeat_interleave(2, dim=1)
    parts = (
        errors[:, model.BOARD, None] * (1 + 4 * rim * sharp[:, 1:]),
        3 * errors[:, model.OPEN, None] * (board + 0.02),
        0.3 * errors[:, model.REGION],
        errors[:, model.HEXAGONS :],
        3
        * functional.smooth_l1_loss(given[:, model.SIZE], wanted[:, model.SIZE], reduction="none", beta=0.1)
        * board,
        2 * phases * board,
    )
    return torch.stack([part.mean() for part in parts])


def _orthogonal(update: Tensor) -> Tensor:
    """The step of the Muon optimiser. PyTorch's own takes no convolutions."""
    matrix = update.flatten(1) / (update.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix.reshape(update.shape)


def train(
    glyphs: GlyphPainter, steps: int, resume: bool, seed: int, out: Path | None, bfloat16: bool
) -> None:
    """Writes the model every 250 steps."""
    dice, network = Random(seed), Network().to(memory_format=torch.channels_last)
    screens, total = deque((draw_screen(dice, glyphs) for _ in range(300)), KEPT), torch.zeros(6)
    if resume:
        weights.restore(network, model.MODEL, _batch(dice, dice.sample(screens, 8 * BATCH))[0])
    average = torch.optim.swa_utils.AveragedModel(
        network, multi_avg_fn=torch.optim.swa_utils.get_ema_multi_avg_fn(0.99), use_buffers=True
    )
    kernels = {
        each: torch.zeros_like(each) for each in network.parameters() if each.ndim == 4 and each.shape[2] > 1
    }
    adam = torch.optim.AdamW([each for each in network.parameters() if each not in kernels], weight_decay=0)
    for step in range(1, steps + 1):
        rate = (RESUMED_RATE if resume else RATE) * min(step / 50, 1, 1.5 * (1 - step / steps))
        screens.extend(draw_screen(dice, glyphs) for _ in range(FRESH))
        planes, wanted = _batch(dice, dice.sample(screens, BATCH))
        with torch.autocast("cpu", torch.bfloat16, bfloat16):
            given = network(planes)
        losses = _losses(given.float(), wanted, planes)
        network.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        adam.param_groups[0]["lr"] = rate / 4
        adam.step()
        with torch.no_grad():
            for kernel, momentum in kernels.items():
                momentum.mul_(0.92).add_(kernel.grad)
                kernel.mul_(1 - 0.03 * rate).sub_(_orthogonal(kernel.grad + 0.92 * momentum), alpha=rate)
        average.update_parameters(network)
        total += losses.detach()
        if step % 250 == 0 or step == steps:
            print(
                f"Step {step}: losses",
                *(f"{loss / (step % 250 or 250):.4f}" for loss in total.tolist()),
                flush=True,
            )
            total.zero_()
            weights.export(average.module, out or model.MODEL, "screen", planes[:1], [2, 3])
