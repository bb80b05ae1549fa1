"""Which cell to open when none is proven safe."""

from __future__ import annotations

import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.board import Position, count_around
from solver.engine import outlook
from solver.engine.analysis import Analysis
from solver.engine.searches import Lookahead, solve
from solver.guess.deepening import Pass, deepen
from solver.guess.weights import GLANCE


class Guess(NamedTuple):
    cell: Position
    why: str
    win_chance: float | None = None
    fifty_fifty: bool = False


def lowest_risk(analysis: Analysis, risks: NDArray[np.float64]) -> Guess:
    """Of the safest cells, the one with the fewest covered neighbours, which favours corners and edges."""
    covered = analysis.unsettled
    safest = covered & (risks <= risks[covered].min() * (1 + 1e-9))
    row, column = divmod(int(np.where(safest, count_around(covered), 9).argmin()), risks.shape[1])
    return Guess((row, column), "no cell has a lower risk")


def random_for(analysis: Analysis) -> np.random.Generator:
    """Random numbers that are seeded by the position, so that it always gets the same move."""
    return np.random.default_rng(zlib.crc32(analysis.cells.tobytes()))


class Effort(NamedTuple):
    """Budgets count work, never seconds, so that a position always gets the same move."""

    layouts: int = 3000  # the largest endgame that is searched
    search_steps: int = 50_000_000
    reach: float = 0.82  # how much less safe than the best a rated guess may be
    lookahead_steps: int = 5_000_000
    passes: tuple[Pass, ...] = (Pass(10, 0.03), Pass(4, 0.008))
    deepening_steps: int = 10_000_000


USUAL = Effort()


def best_guess(analysis: Analysis, effort: Effort = USUAL) -> Guess:
    """The guess most likely to win the game. The position must be proven out and exactly counted."""
    return _endgame(analysis, effort) or _sealed_part(analysis, effort) or _look_ahead(analysis, effort)


def _endgame(analysis: Analysis, effort: Effort) -> Guess | None:
    if not analysis.has_at_most(effort.layouts):
        return None
    found = solve(analysis, True, effort.layouts, effort.search_steps)
    if not found:
        return None
    cell, risk, wins, layouts = found
    why = f"with best play it wins in {wins} of the {layouts} layouts left, and no cell wins in more"
    return Guess(cell, why, wins / layouts, fifty_fifty=_is_toss(risk))


def _sealed_part(analysis: Analysis, effort: Effort) -> Guess | None:
    found = solve(analysis, False, effort.layouts, effort.search_steps)
    if not found:
        return None
    why = "nothing else on the board can ever tell more about these cells, and it is their best guess"
    return Guess(found.cell, why, fifty_fifty=_is_toss(found.risk))


def _is_toss(risk: float) -> bool:
    return abs(risk - 0.5) < 1e-9


def _look_ahead(analysis: Analysis, effort: Effort) -> Guess:
    lookahead = Lookahead(analysis, GLANCE, effort.reach, effort.lookahead_steps)
    forced = lookahead.forced
    if forced and _is_toss(lookahead.risks[forced]):
        return Guess(forced, "no number can ever settle it, so waiting gains nothing", fifty_fifty=True)
    if forced:
        return Guess(forced, "it is either safe or part of a 50/50 that cannot be avoided")
    if not lookahead.guesses:
        return lowest_risk(analysis, lookahead.risks)
    best = deepen(lookahead, effort.passes, effort.deepening_steps)
    progress = best.features[outlook.ONE_SAFE] / best.features[outlook.SURVIVES]
    why = "it leaves the best next guess"
    if progress >= 0.005:
        why = f"it best combines safety and progress, and if safe frees a cell {progress:.0%} of the time"
    return Guess(analysis.position(best.place), why)
