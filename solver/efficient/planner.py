"""The next click of a player who counts clicks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell, Position
from solver.efficient.features import FEATURES, IS_CHORD, NEED, ZERO, describe_clicks
from solver.efficient.rating import load_network, rate_clicks
from solver.efficient.survey import SPOT
from solver.moves import Advice

_MARGIN = 1e-6  # keeps a risk that is no proof from passing for one


class Click(NamedTuple):
    """A safe cell to open, or a number to `chord` on once the proven mines in `flags` are flagged."""

    cell: Position
    opens: tuple[Position, ...]
    chord: bool = False
    flags: tuple[Position, ...] = ()


def efficient_click(advice: Advice, chords: bool = True) -> Click | None:
    """The proven click that is likely to finish the game in the fewest. None if no unmarked cell is safe.

    No chord is made beside a flag that is not proven, a question mark or an unreadable cell.
    """
    risks = np.clip(np.nan_to_num(advice.probabilities, nan=0.5), _MARGIN, 1 - _MARGIN)
    for cells, risk in ((advice.safe, 0.0), (advice.certain_mines, 1.0)):
        for cell in cells:
            risks[cell] = risk
    return click_by_risks(advice.board, risks, chords)


def click_by_risks(board: Board, risks: NDArray[np.float64], chords: bool = True) -> Click | None:
    """As `efficient_click`, from risks of which every 0 and 1 is a proof."""
    stride = board.width + 2
    cells, size = board.cells, (board.height + 5) * stride
    places, features = np.empty(size, np.int64), np.empty((size, FEATURES), np.float32)
    count = describe_clicks(cells, risks, np.empty(size, SPOT), np.empty(8, np.int64), places, features)
    if not count:
        return None
    features = features[:count]
    if chords:
        firsts, seconds, outputs = load_network()
        units, ratings = np.empty(firsts.shape[2] + seconds.shape[2], np.float32), np.empty(count, np.float32)
        rate_clicks(features, firsts, seconds, outputs, units, ratings)
        best = ratings.argmax()
    else:  # the click least likely to be wasted, and of those the likeliest opening
        best = np.where(features[:, IS_CHORD], -1, features[:, NEED] + 0.01 * features[:, ZERO]).argmax()
    cell = divmod(int(places[best]) - 2 * stride - 2, stride)
    if not features[best, IS_CHORD]:
        return Click(cell, (cell,))
    covered = [near for near in board.neighbours(cell) if cells[near] == Cell.COVERED.value]
    flags = tuple(near for near in covered if risks[near])
    return Click(cell, tuple(near for near in covered if near not in flags), True, flags)
