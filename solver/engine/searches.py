"""The engine's searches among guesses, with their results in plain types.

Each must follow an exact count of a position in which nothing more can be proven.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.board import Position
from solver.engine import endgame, layouts, lookahead, replies
from solver.engine.analysis import Analysis
from solver.engine.outlook import Features


class Solution(NamedTuple):
    """The best click, which `wins` in that many of the `layouts`."""

    cell: Position
    risk: float
    wins: int
    layouts: int


class Rated(NamedTuple):
    score: float
    place: int  # the cell, as `Analysis.index` numbers it
    chances: list[float]  # of each number
    shares: list[float]  # what each number adds to the score
    features: Features


def solve(analysis: Analysis, whole: bool, most_layouts: int, steps: int) -> Solution | None:
    """Plays the `whole` position perfectly, or else a sealed part of it. None if that is over budget."""
    if not layouts.list_layouts(analysis.space, whole, most_layouts):
        return None
    wins = endgame.search(analysis.space, steps)
    if not wins:
        return None
    w = analysis.w
    click = w["best_click"]
    if not click:
        cells = np.sort(w["endgame_cells"][: w["endgame_size"]])
        click = cells[w["group_risk"][w["group_of"][cells]].round(9).argmin()]
    risk = float(w["group_risk"][w["group_of"][click]])
    return Solution(analysis.position(click), risk, wins, int(w["layout_count"]))


def win_share(analysis: Analysis, cell: Position, most_layouts: int, steps: int) -> float | None:
    """The share of the layouts that perfect play wins after this click. None if that is over budget."""
    if not layouts.list_layouts(analysis.space, True, most_layouts):
        return None
    w = analysis.w
    listed = w["layouts"][: w["layout_count"]].copy()
    gaps = np.array([analysis.position(place) for place in w["endgame_cells"][: w["endgame_size"]]]) - cell
    mines, distance = listed[:, None] >> np.arange(len(gaps)) & 1, np.abs(gaps).max(axis=1)
    shows, safe = mines[:, distance == 1].sum(axis=1), ~mines[:, distance == 0].any(axis=1)
    wins = []
    for number in np.unique(shows[safe]):
        left = listed[safe & (shows == number)]
        w["layouts"][: len(left)], w["layout_count"] = left, len(left)
        wins.append(endgame.search(analysis.space, steps))
    return sum(wins) / len(listed) if all(wins) else None


class Lookahead:
    """The plausible guesses of a position, rated by `weights`. It overwrites the analysis's own count.

    `forced` is a cell of a 50/50 to play at once. Where there is one, there are no `guesses`.
    """

    def __init__(self, analysis: Analysis, weights: Features, reach: float, steps: int) -> None:
        self.analysis, self._weights = analysis, weights
        forced = lookahead.rate_guesses(analysis.space, weights, reach, steps)
        self.forced = analysis.position(forced) if forced else None
        self.guesses = self.last_rated()

    @property
    def risks(self) -> NDArray[np.float64]:
        """Those of the real position. Only unsettled cells have one."""
        return self.analysis.unpadded(self.analysis.w["risk"])

    def rate_replies(self, line: NDArray[np.int64], until: int) -> float:
        """The score of the best click after each (place, number) of `line`, or -1 if none tells anything.

        It breaks off once the analysis's `work` passes `until`.
        """
        return replies.rate_replies(self.analysis.space, line, self._weights, until)

    def last_rated(self) -> list[Rated]:
        """The guesses, or the replies once some have been rated."""
        w = self.analysis.w
        count = w["rated_count"]
        columns = [w[name][:count].tolist() for name in ("scores", "rated", "chances", "shares")]
        return list(map(Rated, *columns, w["features"][:count].copy()))
