"""The kind of network that turns a picture into maps, and its training on pictures drawn as it goes."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from templates import screen_model as model
from templates.training import weights
from templates.training.screens import Screen

BATCH = 12
FRESH, KEPT = 3, 4000
"""Each step draws so many screens, and learns from a batch out of the latest so many."""
RATE, RESUMED_RATE = 0.006, 0.001


def _layer(before: int, after: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    # An even kernel keeps a coarser map centred on the finer one.
    kernel, padding = (3, dilation) if stride == 1 else (stride + 2, 1)
    convolution = nn.Conv2d(before, after, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Network(nn.Module):
    """A U-Net. `widths` are its channels at a 4th of the picture's size, at an 8th, and so on."""

    def __init__(self, widths: tuple[int, ...], maps: int) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            nn.Sequential(_layer(before, width, 2 if at else model.STRIDE), _layer(width, width))
            for at, (before, width) in enumerate(itertools.pairwise((4, *widths)))
        )
        self.down[-1].append(_layer(widths[-1], widths[-1], dilation=2))
        self.narrow = nn.ModuleList(nn.Conv2d(*pair, 1) for pair in itertools.pairwise(widths[::-1]))
        self.up = nn.ModuleList(_layer(width, width) for width in widths[-2::-1])
        self.head = nn.Conv2d(widths[0], maps, 1)

    def forward(self, planes: Tensor) -> Tensor:
        *finer, planes = itertools.accumulate(self.down, lambda maps, layer: layer(maps), initial=planes)
        for narrow, up in zip(self.narrow, self.up, strict=True):
            planes = up(finer.pop() + functional.interpolate(narrow(planes), scale_factor=2.0))
        return self.head(planes)


def _batch(dice: Random, screens: list[Screen]) -> tuple[Tensor, Tensor]:
    side = model.STRIDE * screens[0].maps.shape[1]
    planes = np.zeros((len(screens), 4, side, side), np.float32)
    for each, screen in zip(planes, screens, strict=True):
        height, width = screen.picture.shape[:2]
        each[:, model.BEYOND :, model.BEYOND :][:, :height, :width] = model.prepared(screen.picture)
        # Negatives and swapped channels make new screens for nothing.
        each[:3] = each[dice.sample(range(3), 3)] * dice.choice((1, 1, 1, -1))
    maps = torch.from_numpy(np.array([screen.maps for screen in screens]))
    return torch.from_numpy(planes).contiguous(memory_format=torch.channels_last), maps


def _orthogonal(update: Tensor) -> Tensor:
    """The step of the Muon optimiser. PyTorch's own takes no convolutions."""
    matrix = update.flatten(1) / (update.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix.reshape(update.shape)


def train(
    network: Network,
    draw: Callable[[Random], Screen],
    losses_of: Callable[[Tensor, Tensor, Tensor], Tensor],
    path: Path,
    run: weights.Run,
) -> None:
    """Writes the model every 250 steps.

    `losses_of` takes the maps that were given, those that are wanted, and one that is 0 on the padding.
    """
    dice, total = Random(run.seed), []
    network.to(memory_format=torch.channels_last)
    screens = deque((draw(dice) for _ in range(300)), KEPT)
    if run.resume:
        weights.restore(network, path, _batch(dice, dice.sample(screens, 8 * BATCH))[0])
    average = torch.optim.swa_utils.AveragedModel(
        network, multi_avg_fn=torch.optim.swa_utils.get_ema_multi_avg_fn(0.99), use_buffers=True
    )
    kernels = {
        each: torch.zeros_like(each) for each in network.parameters() if each.ndim == 4 and each.shape[2] > 1
    }
    adam = torch.optim.AdamW([each for each in network.parameters() if each not in kernels], weight_decay=0)
    for step in range(1, run.steps + 1):
        rate = (RESUMED_RATE if run.resume else RATE) * run.pace(step)
        screens.extend(draw(dice) for _ in range(FRESH))
        planes, wanted = _batch(dice, dice.sample(screens, BATCH))
        with torch.autocast("cpu", torch.bfloat16, run.bfloat16):
            given = network(planes)
        losses = losses_of(given.float(), wanted, planes[:, 3:, 2 :: model.STRIDE, 2 :: model.STRIDE])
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
        total.append(losses.detach())
        if step % 250 == 0 or step == run.steps:
            weights.report(step, total)
            weights.export(average.module, run.out or path, "screen", planes[:1], [2, 3])
