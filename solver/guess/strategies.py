"""The players: how much each proves, and how it guesses when it can prove nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from solver.board import BoardError
from solver.engine.analysis import Analysis
from solver.engine.estimate import local_risks, mended_risks
from solver.guess.choose import Guess, best_guess, lowest_risk, random_for
from solver.guess.monte_carlo import monte_carlo_guess


@dataclass(frozen=True)
class Strategy:
    """`prove` settles cells, and is False on a conflict. `risks` and `guess` follow it."""

    prove: Callable[[Analysis], bool]
    risks: Callable[[Analysis], NDArray[np.float64]]
    guess: Callable[[Analysis], Guess]
    counts: bool


def _prove_nothing(analysis: Analysis) -> bool:
    return True


def _even_risks(analysis: Analysis) -> NDArray[np.float64]:
    return np.where(analysis.unsettled, analysis.density, analysis.risks())


def _counted_risks(analysis: Analysis) -> NDArray[np.float64]:
    return analysis.risks() if analysis.exact else mended_risks(analysis)


def _guess_at_random(analysis: Analysis) -> Guess:
    choice = random_for(analysis).choice(np.flatnonzero(analysis.unsettled))
    return Guess(divmod(int(choice), analysis.board.shape[1]), "it was picked at random")


def _guess_by_rules(analysis: Analysis) -> Guess:
    return lowest_risk(analysis, local_risks(analysis))


def _guess_safest(analysis: Analysis) -> Guess:
    return lowest_risk(analysis, _counted_risks(analysis))


def _guess_by_playouts(analysis: Analysis) -> Guess:
    return monte_carlo_guess(analysis) if analysis.exact else _guess_safest(analysis)


def _guess_best(analysis: Analysis) -> Guess:
    return best_guess(analysis) if analysis.exact else _guess_safest(analysis)


STRATEGIES = {
    "random": Strategy(_prove_nothing, _even_risks, _guess_at_random, counts=False),
    "rules": Strategy(Analysis.follow_pairs, local_risks, _guess_by_rules, counts=False),
    "safest": Strategy(Analysis.prove, _counted_risks, _guess_safest, counts=True),
    "best": Strategy(Analysis.prove, _counted_risks, _guess_best, counts=True),
    "monte-carlo": Strategy(Analysis.prove, _counted_risks, _guess_by_playouts, counts=True),
}
QUICK_STRATEGIES = ("random", "rules", "safest", "best")
"""These take milliseconds over an expert game, where the others take a good part of a second."""


def find_strategy(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise BoardError(f"There is no strategy {name!r}. Choose from {', '.join(STRATEGIES)}.")
    return STRATEGIES[name]
