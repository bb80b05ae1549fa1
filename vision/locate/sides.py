"""Where a board ends, by the side model. Part of a board taken for the whole makes mines look safe."""

from __future__ import annotations

import itertools

import numpy as np

from templates import side_model as model
from vision import networks
from vision.grid import Grid, Picture
from vision.levels import is_short, is_usual
from vision.locate.fit import FEWEST_CELLS

USUAL_SIZE = 3.0
"""In nats, what speaks for a board that is square or of a usual size. A cut seldom leaves one."""
SHORT_SIZE = 3.0
"""What speaks for a cut where a usual level lacks some lines. Few people choose such a size."""
STAY = 2.0
"""What speaks for a line where it was found, since the side model was trained on far more stray ones."""
CLEAR = 2.0
"""The lead that rules out one more line."""
MOST_LOOKS = 5
MOVES = np.array(list(itertools.product(model.SHIFTS, repeat=len(model.SIDES))))


def settle_sides(picture: Picture, grid: Grid) -> tuple[Grid, frozenset[str]]:
    """The grid with just the board's whole lines, and the sides beyond which the board may go on."""
    for _ in range(MOST_LOOKS):
        measures = model.measures(picture, grid.col_edges, grid.row_edges)
        *scores, cut = networks.run(model.MODEL, measures[None])[0, :, :, 0]
        shapes = grid.shape + MOVES[:, :2] + MOVES[:, 2:]
        usual = USUAL_SIZE * is_usual(*shapes.T)
        odds = usual + np.choose(MOVES - model.SHIFTS[0], scores).sum(axis=1)
        odds[shapes.min(axis=1) < FEWEST_CELLS] = -np.inf
        best = (odds - STAY * np.abs(MOVES).sum(axis=1)).argmax()
        for_a_cut = cut + (-USUAL_SIZE if usual[best] else SHORT_SIZE * np.tile(is_short(*shapes[best]), 2))
        is_open = (for_a_cut > 0) | (MOVES[odds > odds[best] - CLEAR] > 0).any(axis=0)
        if not MOVES[best].any():
            break
        top, right, bottom, left = MOVES[best]
        grid = Grid(_moved(grid.col_edges, left, right), _moved(grid.row_edges, top, bottom))
    return grid, frozenset(itertools.compress(model.SIDES, is_open))


def _moved(edges: tuple[float, ...], before: int, after: int) -> tuple[float, ...]:
    most = model.SHIFTS[-1]
    wider = np.pad(edges, most, "reflect", reflect_type="odd").tolist()
    return tuple(wider[most - before : most + len(edges) + after])
