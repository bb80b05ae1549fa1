"""Which cell to open when none is proven safe."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.analysis import Analysis
from solver.board import Position
from solver.engine.space import COVERED
from solver.game import count_around


class Guess(NamedTuple):
    cell: Position
    why: str
    win_chance: float | None = None
    fifty_fifty: bool = False


def lowest_risk(analysis: Analysis, risks: NDArray[np.float64]) -> Guess:
    """Of the safest cells, the one with the fewest covered neighbours, which favours corners and edges."""
    covered = analysis.unpadded(analysis.cells) == COVERED
    safest = covered & (risks <= risks[covered].min() * (1 + 1e-9))
    row, column = divmod(int(np.where(safest, count_around(covered), 9).argmin()), risks.shape[1])
    return Guess((row, column), "no cell has a lower risk")


def best_guess(analysis: Analysis) -> Guess:
    return lowest_risk(analysis, analysis.risks())
