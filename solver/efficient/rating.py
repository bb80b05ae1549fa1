"""Rates clicks with a few small networks, by the clicks that each saves over the whole game."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solver.efficient.features import Row, Table
from solver.engine.jit import Array, helper, kernel

Layer: TypeAlias = Annotated[NDArray[np.float32], Array(np.float32, 3)]

NETWORK = Path(__file__).with_name("network.json")
"""`tests/benchmarks/fit_clicks.py` writes it."""


@cache
def load_network() -> tuple[Table, ...]:
    """Each layer holds the weights of all the networks."""
    return tuple(np.array(layer, np.float32) for layer in json.loads(NETWORK.read_text(encoding="utf-8")))


@kernel
def rate_clicks(
    features: Table, firsts: Layer, seconds: Layer, outputs: Table, units: Row, ratings: Row
) -> None:
    """Fills `ratings` with the mean of the networks, whose errors partly cancel.

    Each network has two layers and a weighted sum. `units` is working memory for both layers.
    """
    first, second = units[: firsts.shape[2]], units[firsts.shape[2] :]
    for click in range(len(features)):
        ratings[click] = 0
        for network in range(len(outputs)):
            _apply_layer(features[click], firsts[network], first)
            _apply_layer(first, seconds[network], second)
            for unit in range(len(second)):
                ratings[click] += second[unit] * outputs[network, unit] / len(outputs)


@helper
def _apply_layer(inputs: Row, weights: Table, units: Row) -> None:
    """`weights` has a row for each input, and a last one of biases."""
    for unit in range(len(units)):
        units[unit] = 0
    for index in range(len(inputs)):
        value = inputs[index]
        for unit in range(len(units)):
            units[unit] += value * weights[index, unit]
    for unit in range(len(units)):
        units[unit] = max(units[unit] + weights[-1, unit], np.float32(0))
