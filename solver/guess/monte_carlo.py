"""Plays each candidate guess out on layouts that fit the board, and takes the one that wins most."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from solver.board import Position, count_around, positions
from solver.engine.analysis import Analysis, shared_analysis
from solver.engine.sampling import draw_layouts
from solver.game import Layout, uncover
from solver.guess.choose import Guess, lowest_risk, random_for

_CANDIDATES = 4
_REACH = 0.93  # A candidate is at least this many times as safe as the safest cell.
_BUDGET = 25_000  # The layouts times the covered cells. So an endgame, which plays out fast, gets more.
_FEWEST_LAYOUTS, _MOST_LAYOUTS = 8, 200


def monte_carlo_guess(analysis: Analysis) -> Guess:
    """The position must be proven out and exactly counted. All candidates meet the same layouts."""
    risks = analysis.risks()
    candidates = _candidates(analysis, risks)
    count = min(_BUDGET // analysis.unsettled_count, _MOST_LAYOUTS)
    if len(candidates) == 1 or count < _FEWEST_LAYOUTS:
        return lowest_risk(analysis, risks)
    layouts = draw_layouts(analysis, count, random_for(analysis))
    cells, results = analysis.cells.copy(), {}
    for cell in candidates:
        # Its risk is known exactly, so only the layouts in which it is safe are played.
        games = [_play_out(cells, layout, cell) for layout in layouts if not layout[cell]]
        results[cell] = (1 - risks[cell]) * sum(games) / max(len(games), 1)
    best = max(candidates, key=results.__getitem__)
    why = (
        f"of {len(candidates)} guesses played out on {count} layouts, it won most often ({results[best]:.0%})"
    )
    return Guess(best, why)


def _candidates(analysis: Analysis, risks: NDArray[np.float64]) -> list[Position]:
    """The safest cells, in order. Of those with the same risk and as many covered neighbours, only one."""
    covered = analysis.unsettled
    neighbours = count_around(covered)
    kinds: dict[tuple[float, int], Position] = {}
    for cell in positions(covered & (1 - risks >= _REACH * (1 - risks[covered].min()))):
        kinds.setdefault((round(risks[cell], 9), neighbours[cell]), cell)
    return [kinds[kind] for kind in sorted(kinds)[:_CANDIDATES]]


def _play_out(cells: NDArray[np.int8], layout: Layout, cell: Position) -> bool:
    """Whether the game is won by opening this cell, and from then on always the safest."""
    game = shared_analysis("playouts")
    game.load(cells, int(layout.sum()), uncover(layout))
    while not layout[cell]:
        game.follow_numbers(cell)
        game.prove()
        if game.unsettled_count == game.mines_left:
            return True
        cell = lowest_risk(game, game.risks()).cell
    return False
