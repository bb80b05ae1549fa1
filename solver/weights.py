"""What each feature of a guess is worth. `tests/benchmarks/fit_weights.py` fits the table by self-play."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from solver.analysis import PRIOR_DENSITY, Analysis
from solver.engine import outlook
from solver.engine.space import FEATURES

TABLE = np.zeros((FEATURES, 4))
TABLE[[outlook.SURVIVES, outlook.NEXT_RISK, outlook.SECOND_RISK, outlook.ONE_SAFE], 0] = 1, -0.8, -0.2, 1e-4
TABLE[[outlook.IN_FIFTY, outlook.AGAINST_FIFTY], 0] = 0.85


def stage_of(analysis: Analysis) -> tuple[float, float, float, float]:
    """How much each column of the table counts: always, early, near the end, and among dense mines."""
    covered = int(analysis.w["covered"])
    density, late = PRIOR_DENSITY, 0.0
    if analysis.has_total:
        density = int(analysis.w["mines_left"]) / covered
        late = math.exp(-float(analysis.w["log_layouts"]) / 25)
    return 1.0, (covered / analysis.board.size) ** 4, late, min(max(10 * (density - 0.2), -1.0), 1.0)


def weights_for(analysis: Analysis) -> NDArray[np.float64]:
    return (TABLE * stage_of(analysis)).sum(axis=1)
