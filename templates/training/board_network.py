"""Trains `board.npz` on games that are drawn as it goes, and measured just as the reader measures them."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from templates.board_model import HEADS, LAYERS, MODEL, Inputs, forward
from templates.training.games import draw_game
from templates.training.glyphs import GlyphPainter
from templates.training.weights import Run, report
from vision.cells.images import CellImages
from vision.cells.masks import COVERED, UNKNOWN_NUMBER, UNREADABLE, Cells
from vision.evidence.context import inputs_of
from vision.evidence.glyphs import weigh_glyphs
from vision.evidence.scores import MEANINGS

STEPS, BATCH = 24_000, 8
FRESH, KEPT = 1, 30_000
"""Each step draws so many games, and learns from a batch out of the latest so many."""
RATE, RESUMED_RATE = 0.004, 0.001
WIDTH, INNER, HEARD = 48, 80, 8
"""The measures that a cell keeps, those within a layer, and those that each head takes from a group."""


@dataclass(frozen=True)
class Example:
    inputs: Inputs
    cells: Cells


def example(dice: Random, glyphs: GlyphPainter) -> Example:
    game = draw_game(dice, glyphs)
    images = CellImages(game.grid, game.picture.shape)
    groups, scores = weigh_glyphs(images.take(game.picture)).grouped(images.index, game.open_sides)
    if dice.random() < 0.3:  # A skin knows the covered tile, and perhaps more. A plain window can fool it.
        meanings = game.cells.ravel()[np.unique(groups.index, return_index=True)[1]]
        known = [COVERED, *dice.sample(range(UNREADABLE), dice.choice((0, 5, UNREADABLE)))]
        meanings[groups.plain & (meanings == UNREADABLE)] = dice.choice((0, COVERED, UNREADABLE, UNREADABLE))
        told = np.flatnonzero(np.isin(meanings, known))
        scores[told, meanings[told]] += dice.uniform(1.5, 10)
    inputs = inputs_of(groups, scores)
    smaller = {
        name: getattr(inputs, name).astype(np.float16) for name in ("cells", "members", "apart", "say")
    }
    return Example(inputs._replace(**smaller), game.cells.ravel())


def _batch(examples: list[Example]) -> tuple[Inputs, Tensor]:
    """The boards side by side, as one whose parts do not hear each other."""
    cells, neighbours, members, apart, say = zip(
        *(map(torch.tensor, each.inputs) for each in examples), strict=True
    )
    starts = np.cumsum([0, *map(len, cells)])
    squares = [each.reshape(-1, *weights.shape) for each, weights in zip(apart, say, strict=True)]
    joined = Inputs(
        torch.cat(cells).float(),
        torch.cat(
            [
                torch.where(each < 0, -1, each + start)
                for each, start in zip(neighbours, starts, strict=False)
            ],
            1,
        ),
        torch.block_diag(*members).float(),
        torch.stack([torch.block_diag(*planes).ravel() for planes in zip(*squares, strict=True)]).float(),
        torch.block_diag(*say).float(),
    )
    return joined, torch.tensor(np.concatenate([each.cells for each in examples])).long()


def _fresh_weights(inputs: Inputs) -> dict[str, Tensor]:
    layer = {
        "own": (4 * WIDTH, INNER),
        "group": (WIDTH + HEADS * HEARD, INNER),
        "look": (HEADS, len(inputs.apart)),
        "keys": (HEADS, WIDTH),
        "values": (WIDTH, HEADS * HEARD),
        "bias": (INNER,),
        "back": (INNER, WIDTH),
    }
    shapes = {f"{name}{at}": shape for at in range(LAYERS) for name, shape in layer.items()}
    shapes |= {"first": (inputs.cells.shape[1], WIDTH), "last": (WIDTH, MEANINGS)}
    weights = {name: torch.randn(shape) * 0.5 / max(shape) ** 0.5 for name, shape in shapes.items()}
    for at in range(
        LAYERS
    ):  # The heads begin by listening to like tiles and like glyphs, more or less keenly.
        weights[f"look{at}"][:, :3] -= 3 * torch.rand(HEADS, 3) ** 2
    return weights


def _losses(given: Tensor, cells: Tensor, members: Tensor) -> Tensor:
    """Of the meanings and of what is hidden. One flag counts nearly as much as many covered cells."""
    hidden = cells == UNREADABLE
    cells = torch.where((cells > 1) & (cells < UNKNOWN_NUMBER), 1, cells)  # The glyph says which digit it is.
    weights = 4 / (members.sum(1) @ members).sqrt()
    meanings = functional.cross_entropy(
        given[:, :UNREADABLE], cells, ignore_index=UNREADABLE, reduction="none"
    )
    hiding = functional.binary_cross_entropy_with_logits(
        given[:, UNREADABLE], hidden.float(), reduction="none"
    )
    return torch.stack([(meanings * weights).mean(), (hiding * weights).mean()])


def _optimisers(weights: dict[str, Tensor]) -> list[torch.optim.Optimizer]:
    """Muon learns the large inner matrices much sooner than Adam does."""
    inner = [name for name in weights if name.startswith(("own", "group", "values", "back"))]
    others = [name for name in weights if name not in inner]
    return [
        torch.optim.Muon([weights[name].requires_grad_() for name in inner], weight_decay=0.02, ns_steps=3),
        torch.optim.AdamW([weights[name].requires_grad_() for name in others], weight_decay=0, fused=True),
    ]


def train(glyphs: GlyphPainter, run: Run) -> None:
    """Writes the model every 1,000 steps. `bfloat16` is ignored: it is slow on batches that vary in shape."""
    torch.set_flush_denormal(True)
    dice, total = Random(run.seed), []
    examples = deque((example(dice, glyphs) for _ in range(500)), KEPT)
    weights = _fresh_weights(examples[0].inputs)
    if run.resume:
        weights = {name: torch.tensor(each).float() for name, each in np.load(MODEL).items()}
    optimisers = _optimisers(weights)
    for step in range(1, run.steps + 1):
        examples.extend(example(dice, glyphs) for _ in range(FRESH))
        inputs, cells = _batch(dice.sample(examples, BATCH))
        losses = _losses(forward(weights, inputs, torch), cells, inputs.members)
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        for optimiser in optimisers:
            rate = (RESUMED_RATE if run.resume else RATE) * run.pace(step)
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        total.append(losses.detach())
        if step % 1000 == 0 or step == run.steps:
            report(step, total)
            np.savez(
                run.out or MODEL, **{name: each.detach().half().numpy() for name, each in weights.items()}
            )
