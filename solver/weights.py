"""What each feature of a guess is worth. `tests/benchmarks/fit_weights.py` fits these by self-play.

`GLANCE` scores a click by the numbers that it may show. `BLEND` is what is added to a guess's worth by the
deeper lookahead, which counts `DEEP_WEIGHT` times.
"""

from __future__ import annotations

import numpy as np

from solver.engine import outlook

WEIGHTS = {  # glance, blend
    "SURVIVES": (0.95, 0.07),
    "NEXT_RISK": (-0.62, 0.0),
    "SECOND_RISK": (-0.2, 0.0),
    "THIRD_RISK": (-0.1, 0.0),
    "NEXT_RISK_SQUARED": (-0.1, 0.0),
    "LATER_RISK": (-0.01, 0.0),
    "ONE_SAFE": (0.0, 0.0),
    "TWO_SAFE": (0.005, 0.0),
    "THREE_SAFE": (0.0, 0.0),
    "FIVE_SAFE": (0.009, 0.0),
    "FOLLOW_UP": (0.02, 0.0),
    "NEXT_FOLLOW_UP": (0.009, 0.0),
    "BREAKS_OUT": (-0.007, 0.0),
    "TIDIES": (0.002, 0.0),
    "INFORMATION": (0.003, 0.0),
    "OUTSIDE_MINES": (-0.015, 0.0),
    "IN_FIFTY": (0.68, 0.5),
    "AGAINST_FIFTY": (0.6, 0.57),
    "OFF_FRONTIER": (0.0, 0.0),
    "NEIGHBOURS": (0.0, 0.0),
    "NEW_NEIGHBOURS": (0.0, 0.0),
    "ON_EDGE": (0.0, 0.0),
    "IN_CORNER": (0.0, 0.0),
    "NEAR_EDGE": (0.0, 0.0),
    "ASIDE": (0.0, 0.0),
    "ASIDE_RISK": (0.0, 0.0),
    "ASIDE_SAFE": (0.0, 0.0),
    "POCKET": (0.0, 0.0),
    "RISK_SQUARED": (0.0, 0.0),
}
DEEP_WEIGHT = 0.76

GLANCE, BLEND = np.array([WEIGHTS[name] for name in sorted(WEIGHTS, key=vars(outlook).__getitem__)]).T.copy()
