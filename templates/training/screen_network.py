"""Trains `screen.onnx`."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from templates import screen_model as model
from templates.training import loop, unet
from templates.training.glyphs import GlyphPainter
from templates.training.screens import draw_screens

STEPS = 14_000


def _losses(given: Tensor, wanted: Tensor, seen: Tensor) -> Tensor:
    """Of the board, the region, other shapes, the cells' size and their phase."""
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
        0.3 * errors[:, model.REGION],
        errors[:, model.HEXAGONS :],
        3
        * functional.smooth_l1_loss(given[:, model.SIZE], wanted[:, model.SIZE], reduction="none", beta=0.1)
        * board,
        2 * phases * board,
    )
    return torch.stack([part.mean() for part in parts])


def train(glyphs: GlyphPainter, run: loop.Run) -> None:
    network = unet.Network((32, 48, 64, 64), model.MAPS)
    unet.train(network, lambda dice: draw_screens(dice, glyphs), _losses, model.MODEL, run)
