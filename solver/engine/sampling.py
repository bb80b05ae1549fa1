"""Draws layouts at random from the last count, by walking its graph from the end back to the start."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from solver.engine.analysis import Analysis
from solver.engine.space import COVERED, MINE, Work

Numbers = NDArray[np.int64]


def draw_layouts(analysis: Analysis, count: int, random: np.random.Generator) -> NDArray[np.bool_]:
    """Layouts of shape (count, rows, columns), each as likely as it really is. The count must be exact."""
    w = analysis.w
    cells = analysis.padded_cells[: analysis.index((analysis.board.shape[0], 0))]
    layouts = np.tile(cells == MINE, (count, 1))

    def scatter(places: Numbers, mines: Numbers) -> None:
        layouts[:, places] = random.permuted(np.arange(len(places)) < mines[:, None], axis=1)

    end = w["first_state"][w["groups"]]
    outside = np.flatnonzero((cells == COVERED) & (w["group_of"][: len(cells)] == 0))
    weights = w["before"][w["offset"][end] : w["offset"][end + 1]]
    if w["use_total"]:
        totals = w["fewest"][end] + np.arange(len(weights))
        placed = totals[_pick(np.tile(weights * w["rest"][totals - w["rest_from"]], (count, 1)), random)]
        scatter(outside, w["mines_left"] - placed)
    else:
        placed = np.zeros(count, np.int64)
        scatter(outside, random.binomial(len(outside), w["group_risk"][0], count))
    states = np.full(count, end)
    for group in range(w["groups"], 0, -1):
        steps = w["first_step"][group] + _pick(_step_weights(w, group, states, placed), random)
        states, mines = w["step_from"][steps], w["step_mines"][steps]
        scatter(w["members"][w["first_member"][group] : w["first_member"][group + 1]], mines)
        placed -= mines
    return np.array([analysis.unpadded(layout) for layout in layouts])


def _step_weights(w: Work, group: int, states: Numbers, placed: Numbers) -> NDArray[np.float64]:
    """For each layout, the weight of each of a group's steps to its state. `placed` mines lie on the way."""
    steps = slice(w["first_step"][group], w["first_step"][group + 1])
    sources, mines = w["step_from"][steps], w["step_mines"][steps]
    index = w["offset"][sources] + (placed[:, None] - mines - w["fewest"][sources]) * w["use_total"]
    fits = w["step_to"][steps] == states[:, None]
    fits &= (w["offset"][sources] <= index) & (index < w["offset"][sources + 1])
    size = w["first_member"][group + 1] - w["first_member"][group]
    return np.asarray(w["before"][index * fits] * w["ways"][size, mines] * fits)


def _pick(weights: NDArray[np.float64], random: np.random.Generator) -> Numbers:
    """A column for each row, in proportion to the weights."""
    sums = weights.cumsum(axis=1)
    return np.asarray((sums <= random.random((len(sums), 1)) * sums[:, -1:]).sum(axis=1))
