"""Deals boards that can be cleared by proof alone, the mine total included."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from solver.board import BoardError, Cell, Position, Start, block, count_around
from solver.engine.analysis import Analysis, shared_analysis
from solver.game import Layout, check_on_board, deal, uncover
from solver.guess.strategies import STRATEGIES
from solver.levels import Level, check_level
from solver.simulate.player import begin, open_and_prove

_FAIR_BUDGET = 400_000  # steps spent on fresh deals, which favour no board, before mending one
_BUDGET = 120_000_000  # a few seconds
_ROUND_COST = 5000
_NUMBERS_PER_REPAIR = 12
_CELLS_PER_ROUND = 4  # a deal that takes more rounds of mending than this allows is given up


def no_guess_layout(level: Level, first_click: Position, seed: int | None = None) -> Layout:
    """A layout that needs no guess after `first_click`, which is an opening if there is room for one.

    Raises BoardError if the mines are too dense for one to be found.
    """
    check_level(level)
    check_on_board(level, first_click)
    random, analysis = np.random.default_rng(seed), shared_analysis()
    cells, spent = level.width * level.height, 0
    while spent < _BUDGET:
        layout = deal(level, Start.OPENING, first_click, random)
        fixed = np.zeros(layout.shape, bool)
        fixed[first_click if layout[block(first_click)].any() else block(first_click)] = True
        afresh = True
        for _ in range(1 if spent < _FAIR_BUDGET else 20 + cells // _CELLS_PER_ROUND):
            if afresh:
                begin(analysis, layout)
                if open_and_prove(analysis, STRATEGIES["safest"], first_click):
                    return layout
            else:
                _carry_on(analysis, layout)
            spent += _ROUND_COST + cells + 2 * analysis.work
            if spent > _BUDGET:
                break
            # Mending changes numbers that earlier proofs rested on, so a finished board is played again.
            afresh = analysis.unsettled_count == 0 or _mend(analysis, layout, fixed, random)
    raise BoardError(f"No board of {level} was found that needs no guess. Try fewer mines.")


def _carry_on(analysis: Analysis, layout: Layout) -> None:
    hidden = uncover(layout)
    cells = np.where(analysis.unsettled, np.int8(Cell.COVERED), hidden)
    analysis.load(cells, int(layout.sum()), hidden)
    analysis.prove()


def _mend(analysis: Analysis, layout: Layout, fixed: NDArray[np.bool_], random: np.random.Generator) -> bool:
    """Moves mines so that a stuck player can go on. True if that touched cells already settled.

    Around a few stuck numbers, the covered cells become all clear or all mines. The difference is made
    up out of sight if possible, else on the frontier, else in the settled area.
    """
    covered, numbers = analysis.unsettled, analysis.unmet_numbers()
    beside_number = count_around(analysis.cells < Cell.UNKNOWN_NUMBER.value) > 0
    before, mended = layout.copy(), np.zeros(layout.shape, bool)
    for index in random.permutation(len(numbers))[: 1 + len(numbers) // _NUMBERS_PER_REPAIR]:
        near = block(numbers[index])
        layout[near][covered[near]] = random.random() < layout[near][covered[near]].mean()
        mended[near] |= covered[near]
    if not numbers:  # mines wall the rest off, so one of them must go
        wall = np.flatnonzero(
            (analysis.cells == Cell.MINE.value) & (count_around(covered) > 0) & beside_number
        )
        gap = random.choice(wall if len(wall) else np.flatnonzero(layout))
        layout.flat[gap], mended.flat[gap] = False, True
    surplus = int(layout.sum()) - int(before.sum())
    tier = np.where(covered, beside_number, 2) + 3 * mended
    spare = np.flatnonzero((layout == (surplus > 0)) & ~fixed)
    order = np.argpartition(tier.flat[spare] + random.random(len(spare)), max(abs(surplus) - 1, 0))
    layout.flat[spare[order[: abs(surplus)]]] = surplus < 0
    return bool((layout != before)[~covered].any())
