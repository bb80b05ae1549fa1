"""The kind of network that turns a picture into maps, and its training on pictures drawn as it goes."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from templates import screen_model as model
from templates.training import loop
from templates.training.screens import Screen

BATCH, KEPT = 3, 1500
"""Each step draws one sheet, and learns from a batch out of the latest so many."""
Sheet = list[Screen]
"""One screen, or four that lie two by two. All sheets have the same size."""


def _layer(before: int, after: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    # An even kernel keeps a coarser map centred on the finer one.
    kernel, padding = (3, dilation) if stride == 1 else (stride + 2, 1)
    return loop.convolution(before, after, kernel, stride, padding, dilation)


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


def _batch(dice: Random, sheets: list[Sheet]) -> tuple[Tensor, Tensor]:
    planes = np.array([_joined([_planes(dice, screen) for screen in sheet]) for sheet in sheets])
    maps = np.array([_joined([screen.maps for screen in sheet]) for sheet in sheets])
    return torch.from_numpy(planes).contiguous(memory_format=torch.channels_last), torch.from_numpy(maps)


def _planes(dice: Random, screen: Screen) -> NDArray[np.float32]:
    side, (height, width) = model.STRIDE * screen.maps.shape[1], screen.picture.shape[:2]
    planes = np.zeros((4, side, side), np.float32)
    planes[:, model.BEYOND :, model.BEYOND :][:, :height, :width] = model.prepared(screen.picture)
    # Negatives and swapped channels make new screens for nothing.
    planes[:3] = planes[dice.sample(range(3), 3)] * dice.choice((1, 1, 1, -1))
    return planes


def _joined(parts: list[NDArray[np.float32]]) -> NDArray[np.float32]:
    return np.block([parts[:2], parts[2:]]) if len(parts) > 1 else parts[0]


def train(
    network: Network,
    draw: Callable[[Random], Sheet],
    losses_of: Callable[[Tensor, Tensor, Tensor], Tensor],
    path: Path,
    run: loop.Run,
) -> None:
    """`losses_of` takes the maps that were given, those that are wanted, and one that is 0 on the padding."""
    dice = Random(run.seed)
    sheets = deque((draw(dice) for _ in range(200)), KEPT)

    def batch() -> tuple[Tensor, ...]:
        sheets.append(draw(dice))
        return _batch(dice, dice.sample(sheets, BATCH))

    def losses(given: Tensor, planes: Tensor, wanted: Tensor) -> Tensor:
        return losses_of(given, wanted, planes[:, 3:, 2 :: model.STRIDE, 2 :: model.STRIDE])

    loop.train(network, batch, losses, path, run)
