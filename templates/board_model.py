"""The board model, which says what each cell means from the cells round it and those that look like it.

It is small and its input has no fixed shape, so NumPy runs it. Training runs the same code on PyTorch.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

MODEL = Path(__file__).with_name("board.npz")
LAYERS, HEADS = 5, 6
SCORES = slice(16, 32)
"""The measures that hold each meaning's score so far, from 0 to 1."""
Array = Any
"""NumPy's or PyTorch's."""


class Inputs(NamedTuple):
    cells: Array
    """`[cell, measure]`."""
    neighbours: Array
    """`[4, cell]`: left, right, above and below. Beyond the board's edge it is -1."""
    members: Array
    """`[group, cell]`: 1 where the cell belongs to this group of like cells."""
    apart: Array
    """`[measure, pair]`: how the looks of each group and each other one differ."""
    say: Array
    """`[group, other]`: how much the other counts. It is 0 between two boards of one batch."""


def forward(weights: Mapping[str, Array], inputs: Inputs, arrays: ModuleType = np) -> tuple[Array, Array]:
    """`[cell, meaning]` in nats, of which the last is apart from the others: the log-odds of being hidden.

    Then a number for each cell. Their mean over a grid is its log-odds of being a game that has begun.
    """
    counts = inputs.members.sum(1)[:, None]
    state = inputs.cells @ weights["first"]
    for layer in range(LAYERS):
        own, by_group, by_look, keys, values, bias, back = (
            weights[f"{name}{layer}"] for name in ("own", "group", "look", "keys", "values", "bias", "back")
        )
        cells = _normalised(state)
        across = _sum_of(cells, inputs.neighbours[:2], arrays)
        near = arrays.concatenate([cells, across], 1)
        near = arrays.concatenate([near, _sum_of(near, inputs.neighbours[2:], arrays)], 1)
        groups = inputs.members @ cells / counts
        # Each head listens to the groups of some kind whose look is near. The 1 stands for there being none.
        likeness = (by_look @ inputs.apart).reshape(HEADS, len(groups), -1)
        odds = arrays.exp((likeness + (keys @ groups.T)[:, None]).clip(-20, 12)) * inputs.say
        heard = odds @ (groups @ values).reshape(len(groups), HEADS, -1).swapaxes(0, 1)
        heard = heard / (1 + odds.sum(2)[..., None])
        groups = arrays.concatenate([groups, heard.swapaxes(0, 1).reshape(len(groups), -1)], 1)
        state = state + (near @ own + inputs.members.T @ (groups @ by_group) + bias).clip(0) @ back
    cells = _normalised(state)
    # The other evidence keeps some say, which counts on boards unlike any that was drawn.
    return cells @ weights["last"] + 4 * (inputs.cells[:, SCORES] - 1), cells @ weights["game"]


def _sum_of(state: Array, pair: Array, arrays: ModuleType) -> Array:
    state = arrays.concatenate([state, 0 * state[:1]])
    return state[pair[0]] + state[pair[1]]


def _normalised(state: Array) -> Array:
    return state / ((state * state).mean(1)[:, None] + 0.01) ** 0.5
