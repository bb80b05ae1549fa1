"""Evidence from the board model, which sees each cell among the others.

No glyph says whether a bare tile is covered or blank, whether a cross is a flag or a mine, or whether a
flat colour is a window. The numbers round it do, and they speak for every cell that looks the same.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from templates import board_model
from vision.cells.distances import ink_distances, shaded_distances, sketch_distances, tile_distances
from vision.cells.groups import CellGroups, Indices
from vision.cells.masks import UNKNOWN_NUMBER, UNREADABLE, Cells, Mask, around, without_edge_numbers
from vision.cells.outline import Floats
from vision.evidence.scores import DIGITS, Scores, softmax
from vision.rules import deduce
from vision.thresholds import GLYPH_TRUST, LEAST_SCORE, NEIGHBOURING_TILE

NEIGHBOURS = [3, 5, 1, 7]
"""Their places in a block of three by three, in the model's order."""


@cache
def _weights() -> dict[str, Floats]:
    with np.load(board_model.MODEL) as file:
        return {name: weights.astype(np.float32) for name, weights in file.items()}


def context_scores(groups: CellGroups, so_far: Scores) -> tuple[Scores, Mask, float]:
    """The model's scores for each group, the cells that lie under something, and its log-odds of a game.

    `so_far` is the sum of the other sources, which the model takes into account.
    """
    inputs = inputs_of(groups, so_far)
    given, votes = board_model.forward(_weights(), inputs)
    hidden = given[:, UNREADABLE]
    # A plain window can share its group with real blanks, so the cells in sight speak for a group.
    in_sight = inputs.members * (1.001 - np.tanh(hidden / 2))
    scores = in_sight @ given / in_sight.sum(axis=1, keepdims=True) + GLYPH_TRUST * so_far
    # The model says only whether it is a digit. The high ones are too rare for it to learn.
    scores[:, DIGITS] = scores[:, [1]] + so_far[:, DIGITS] - so_far[:, DIGITS].max(axis=1, keepdims=True)
    scores -= scores[:, :UNREADABLE].max(axis=1, keepdims=True)
    # Only a flat colour can hide a cell and leave it looking like others that are in sight.
    under = hidden.reshape(groups.index.shape) > 0
    under &= (2 * groups.count(under) > groups.count())[groups.index] | groups.seamless
    return np.clip(scores, LEAST_SCORE, 0), under, float(votes.mean())


def inputs_of(groups: CellGroups, so_far: Scores) -> board_model.Inputs:
    """A change here needs the model to be trained again."""
    index, counts, chances = groups.index.ravel(), groups.count(), softmax(so_far)
    neighbours = _blocks(np.arange(index.size).reshape(groups.index.shape)).T[NEIGHBOURS]
    apart = _differences(groups, chances)
    beside = apart[index, np.where(neighbours < 0, index, index[neighbours]), :3]
    cells = np.column_stack(
        [
            np.column_stack([chances, np.log(chances + 1e-4) / 9 + 1, _looks(groups)])[index],
            *(*np.sort(beside[:2], axis=0), *np.sort(beside[2:], axis=0)),
            _places(groups, chances, apart).reshape(index.size, -1),
        ]
    )
    members = np.arange(len(groups))[:, None] == index
    say = np.tile(np.sqrt(counts), (len(groups), 1))
    apart = apart.reshape(-1, apart.shape[2]).T
    return board_model.Inputs(cells.astype("f"), neighbours, members.astype("f"), apart, say.astype("f"))


def _looks(groups: CellGroups) -> Floats:
    """`[group, measure]`. Of colours it sees only how light and how red they are."""
    features, counts = groups.features, groups.count()
    red = [colour[:, 0] - colour[:, 1:].max(axis=1) for colour in (features.face, features.ink)]
    levels = np.column_stack([features.rim, features.spread, features.contrast, features.uneven, *red])
    shares = np.c_[features.size, np.log(counts) / 4, counts / counts.sum(), features.face.mean(axis=1) / 255]
    return np.asarray(np.c_[np.arcsinh(levels / 3) / 3, shares, groups.plain, features.plain], np.float32)


def _differences(groups: CellGroups, chances: Floats) -> Floats:
    features, roots = groups.features, np.sqrt(chances)
    distances = [
        tile_distances(features, features),
        shaded_distances(features),
        sketch_distances(features.sketch, features.sketch),
        np.minimum(3 * ink_distances(features, features.ink), 5),
    ]
    shapes = [features.outline @ features.outline.T, roots @ roots.T, np.eye(len(groups))]
    return np.dstack([*np.log1p(distances), *shapes, np.ones_like(shapes[0])]).astype(np.float32)


def _places(groups: CellGroups, chances: Floats, apart: Floats) -> Floats:
    """`[row, column, measure]`: what the numbers that are plain to see say of each cell."""
    clear = ~groups.plain & (chances[:, :UNKNOWN_NUMBER].max(axis=1) > 0.8)
    seen = np.where(clear, chances.argmax(axis=1), UNREADABLE).astype(np.int8)[groups.index]
    cells = without_edge_numbers(seen, groups.open_sides)
    numbers, everywhere = cells < UNKNOWN_NUMBER, np.ones(cells.shape, bool)
    spare = np.where(numbers, around(cells > UNKNOWN_NUMBER) - cells, 0)
    counts = [spare / 3, cells * numbers / 3, around(everywhere) / 8]
    alike = apart[..., 1:3].max(axis=2) < np.log1p(NEIGHBOURING_TILE)
    needs = _needs(cells, groups.index, alike)
    return np.dstack([*deduce(cells), cells != seen, groups.seamless, everywhere, *counts, *needs])


def _needs(cells: Cells, index: Indices, alike: Mask) -> list[Floats]:
    """For each cell, how many numbers beside it would have too few mines, just enough or too many, were the
    cells that look like it the mines. Last, how many would lack room for theirs, were those cells blank.
    """
    numbers = cells < UNKNOWN_NUMBER
    unopened = np.where(cells > UNKNOWN_NUMBER, np.arange(cells.size).reshape(cells.shape), -1)
    places = _blocks(unopened)[numbers.ravel()]
    shut, looks, wanted = places >= 0, index.ravel()[places], cells[numbers][:, None]
    like = (alike[looks[:, :, None], looks[:, None]] & shut[:, None]).sum(axis=2)
    cases = like < wanted, like == wanted, like > wanted, shut.sum(axis=1, keepdims=True) - like < wanted
    return [
        np.sqrt(np.bincount(places[shut], case[shut], cells.size), dtype="f").reshape(cells.shape)
        for case in cases
    ]


def _blocks(values: Indices) -> Indices:
    """`[cell, 9]`: the block of three by three round each cell, with -1 beyond the board's edge."""
    return sliding_window_view(np.pad(values, 1, constant_values=-1), (3, 3)).reshape(-1, 9)
