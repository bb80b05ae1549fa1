"""Trains `board.npz` on games that are drawn as it goes, and measured just as the reader measures them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from multiprocessing import Pool
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from templates.board_model import HEADS, LAYERS, MODEL, Inputs, forward
from templates.training.games import NO_LABEL, draw_game, draw_other_grid
from templates.training.glyphs import GlyphPainter
from templates.training.loop import Optimiser, Run, report
from vision.cells.images import CellImages
from vision.cells.masks import COVERED, UNKNOWN_NUMBER, UNREADABLE, Cells
from vision.evidence.context import inputs_of
from vision.evidence.glyphs import weigh_glyphs
from vision.evidence.scores import MEANINGS

STEPS, BATCH = 35_000, 8
FRESH, KEPT = 2, 30_000
"""Each step draws so many games, and learns from a batch out of the latest so many."""
OTHER_GRIDS = 0.18
FIRST = 500
WIDTH, INNER, HEARD = 48, 80, 8
"""The measures that a cell keeps, those within a layer, and those that each head takes from a group."""


@dataclass(frozen=True)
class Example:
    inputs: Inputs
    cells: Cells
    is_game: bool | None


def example(glyphs: GlyphPainter, seed: str) -> Example:
    dice = Random(seed)
    game = (draw_other_grid if dice.random() < OTHER_GRIDS else draw_game)(dice, glyphs)
    images = CellImages(game.grid, game.picture.shape)
    groups, scores = weigh_glyphs(images.take(game.picture)).grouped(images.index, game.open_sides)
    # Chance colours can wipe out the digits. No real game does, and it would teach distrust of glyphs.
    digits = (game.cells > 0) & (game.cells < UNKNOWN_NUMBER)
    if (scores.argmax(axis=1)[groups.index] != game.cells)[digits].sum() > 0.15 * digits.sum():
        game = replace(game, cells=np.full_like(game.cells, NO_LABEL), is_game=None)
    # A skin knows the covered tile, and perhaps more. A plain window can fool it.
    if has_skin := dice.random() < 0.3:
        meanings = game.cells.ravel()[np.unique(groups.index, return_index=True)[1]]
        known = [COVERED, *dice.sample(range(UNREADABLE), dice.choice((0, 5, UNREADABLE)))]
        meanings[groups.plain & (meanings == UNREADABLE)] = dice.choice((0, COVERED, UNREADABLE, UNREADABLE))
        told = np.flatnonzero(np.isin(meanings, known))
        scores[told, meanings[told]] += dice.uniform(1.5, 10)
    inputs = inputs_of(groups, scores)
    smaller = {
        name: getattr(inputs, name).astype(np.float16) for name in ("cells", "members", "apart", "say")
    }
    return Example(inputs._replace(**smaller), game.cells.ravel(), None if has_skin else game.is_game)


def _batch(examples: list[Example]) -> Inputs:
    """The boards side by side, as one whose parts do not hear each other."""
    cells, neighbours, members, apart, say = zip(
        *(map(torch.tensor, each.inputs) for each in examples), strict=True
    )
    starts = np.cumsum([0, *map(len, cells)])
    squares = [each.reshape(-1, *weights.shape) for each, weights in zip(apart, say, strict=True)]
    shifted = [torch.where(each < 0, -1, each + at) for each, at in zip(neighbours, starts, strict=False)]
    return Inputs(
        torch.cat(cells).float(),
        torch.cat(shifted, 1),
        torch.block_diag(*members).float(),
        torch.stack([torch.block_diag(*planes).ravel() for planes in zip(*squares, strict=True)]).float(),
        torch.block_diag(*say).float(),
    )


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
    shapes |= {"first": (inputs.cells.shape[1], WIDTH), "last": (WIDTH, MEANINGS), "game": (WIDTH,)}
    weights = {name: torch.randn(shape) * 0.5 / max(shape) ** 0.5 for name, shape in shapes.items()}
    # The heads begin by listening to like tiles and like glyphs, more or less keenly.
    for at in range(LAYERS):
        weights[f"look{at}"][:, :3] -= 3 * torch.rand(HEADS, 3) ** 2
    return weights


def _losses(weights: dict[str, Tensor], examples: list[Example]) -> Tensor:
    """Of the meanings, of what is hidden, and of whether the grid is a game."""
    inputs = _batch(examples)
    given, votes = forward(weights, inputs, torch)
    cells = torch.tensor(np.concatenate([each.cells for each in examples])).long()
    cells = torch.where((cells > 1) & (cells < UNKNOWN_NUMBER), 1, cells)  # The glyph says which digit it is.
    # One flag counts nearly as much as many covered cells.
    shares = 4 / (inputs.members.sum(1) @ inputs.members).sqrt() * (cells != NO_LABEL)
    meanings = functional.cross_entropy(
        given[:, :UNREADABLE], cells.clamp(0), ignore_index=UNREADABLE, reduction="none"
    )
    hiding = functional.softplus(torch.where(cells == UNREADABLE, -1, 1) * given[:, UNREADABLE])
    odds = torch.stack([each.mean() for each in votes.split([len(each.cells) for each in examples])])
    signs = torch.tensor([{True: -1, False: 1, None: 0}[each.is_game] for each in examples])
    game = functional.softplus(signs * odds) * signs.abs()
    return torch.stack([(meanings * shares).mean(), (hiding * shares).mean(), 0.5 * game.mean()])


def train(glyphs: GlyphPainter, run: Run) -> None:
    """Drawing takes as long as learning, so it has a core of its own."""
    seeds = (f"{run.seed} {number}" for number in range(FIRST + FRESH * run.steps))
    with Pool(1) as pool:
        _learn(pool.imap(partial(example, glyphs), seeds, 20), run)


def _learn(drawn: Iterator[Example], run: Run) -> None:
    """Writes the model every 1,000 steps. `bfloat16` is ignored: it is slow on batches that vary in shape."""
    torch.set_flush_denormal(True)
    dice, total = Random(run.seed), []
    examples = deque(islice(drawn, FIRST), KEPT)
    weights = _fresh_weights(examples[0].inputs)
    if run.resume:
        weights = {name: torch.tensor(each).float() for name, each in np.load(MODEL).items()}
    inner = [each for name, each in weights.items() if name.startswith(("own", "group", "values", "back"))]
    average = {name: each.clone() for name, each in weights.items()}
    optimiser = Optimiser((each.requires_grad_() for each in weights.values()), inner)
    for step in range(1, run.steps + 1):
        examples.extend(islice(drawn, FRESH))
        losses = _losses(weights, dice.sample(examples, BATCH))
        optimiser.step(losses.sum(), run.rate(step))
        for name, each in weights.items():
            average[name].lerp_(each.detach(), max(1 / step, 0.002))
        total.append(losses.detach())
        if step % 1000 == 0 or step == run.steps:
            report(step, total)
            np.savez(run.out or MODEL, **{name: each.half().numpy() for name, each in average.items()})
