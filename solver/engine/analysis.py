"""Drives the engine: from a position to all that is proven in it and the risk of the rest."""

from __future__ import annotations

import math
import threading

import numpy as np
from numpy.typing import NDArray

from solver.board import Position
from solver.engine import deduce, weigh
from solver.engine.space import CLEAR, COVERED, MAX_PADDED, MAX_STATES, WALL, Work, new_space
from solver.engine.sweep import IMPOSSIBLE, POSSIBLE, TANGLED
from solver.levels import check_size

PRIOR_DENSITY = 0.18  # between the intermediate and the expert level
_PRIOR_ODDS = PRIOR_DENSITY / (1 - PRIOR_DENSITY)
_RELAXED_STATES = 200_000
_PROOF_BUDGET = 8_000_000  # steps, after which a tangled position is not counted again


class Analysis:
    """One position at a time. Cells that are proven are settled in it, as mines or as clear.

    In a simulated game, proven cells are opened at once, and proving goes on from their numbers.
    `space` and `w` are the engine's record, and only for the files of this package.
    """

    def __init__(self) -> None:
        self.space = new_space()
        self.w: Work = self.space[0]
        self.padded_cells: NDArray[np.int8] = self.w["cells"]
        self._nothing_shown = np.full(MAX_PADDED, CLEAR, np.int8)
        self.shown = self._nothing_shown
        self.board = np.empty((0, 0), np.int8)
        self.has_total = False
        self._exact = False

    @property
    def exact(self) -> bool:
        """Whether the risks come from a count that left nothing out."""
        return self._exact

    @property
    def cells(self) -> NDArray[np.int8]:
        """A view of the position. A proven cell is a `Cell.MINE` or a number, known or not."""
        return self.unpadded(self.padded_cells)

    @property
    def unsettled(self) -> NDArray[np.bool_]:
        """The cells that are neither open nor proven."""
        return self.cells == COVERED

    @property
    def unsettled_count(self) -> int:
        return int(self.w["covered"])

    @property
    def mines_left(self) -> int:
        """The total less the proven mines. With no total, minus the proven mines."""
        return int(self.w["mines_left"])

    @property
    def density(self) -> float:
        """The share of mines among the unsettled cells."""
        return self.mines_left / max(self.unsettled_count, 1) if self.has_total else PRIOR_DENSITY

    @property
    def work(self) -> int:
        """The steps taken since the position was loaded. Budgets count these."""
        return int(self.w["work"])

    @property
    def blundered(self) -> bool:
        """Whether a simulated game showed a mine under a cell that was called safe."""
        return bool(self.w["blunder"])

    def mine_range(self) -> tuple[int, int]:
        """The fewest and the most mines that the numbers allow in the unsettled cells.

        It must follow a count that did not use the total.
        """
        end = self.w["first_state"][self.w["groups"]]
        outside = self.w["covered"] - self.w["member_count"]
        return int(self.w["fewest"][end]), int(self.w["most"][end] + outside)

    def has_at_most(self, layouts: int) -> bool:
        """Whether the last count found no more layouts than this."""
        return self.has_total and bool(self.w["log_layouts"] <= math.log(layouts + 0.5))

    def unmet_numbers(self) -> list[Position]:
        """The numbers that touch an unsettled cell."""
        return [self.position(index) for index in self.w["numbers"][: self.w["number_count"]].tolist()]

    def load(
        self, board: NDArray[np.int8], mines: int | None, hidden: NDArray[np.int8] | None = None
    ) -> None:
        """Starts on the cells of a `Board`. `hidden` is what they would all show, in a simulated game."""
        height, width = board.shape
        check_size(width, height)
        self.board = np.ascontiguousarray(board)
        self.has_total = mines is not None
        self._exact = False
        self.shown = self._nothing_shown
        if hidden is not None:
            self.shown = np.full((height + 5) * (width + 2), WALL, np.int8)
            self.unpadded(self.shown)[:] = hidden
        # A total that is out of range stays out of range, but fits the kernel's integers.
        total = -1 if mines is None else int(mines) if 0 <= mines <= board.size else board.size + 1
        deduce.load(self.space, self.board, total)

    def index(self, cell: Position) -> int:
        return (cell[0] + 2) * (self.board.shape[1] + 2) + cell[1] + 2

    def position(self, index: int) -> Position:
        row, column = divmod(int(index) - 2, self.board.shape[1] + 2)
        return row - 2, column

    def unpadded(self, padded: NDArray) -> NDArray:
        """A view of one of the engine's arrays in the shape of the board."""
        height, width = self.board.shape
        first = self.index((0, 0))
        return padded[first : first + height * (width + 2)].reshape(height, width + 2)[:, :width]

    def follow_numbers(self, click: Position | None = None) -> bool:
        """Settles what single numbers prove, after a click in a simulated game. False on a conflict."""
        return deduce.follow_numbers(self.space, self.shown, self.index(click) if click else 0)

    def follow_pairs(self) -> bool:
        """Settles what single numbers and pairs of them prove. False on a conflict."""
        while self.follow_numbers():
            if not deduce.follow_pairs(self.space, self.shown):
                return True
        return False

    def count(self) -> bool:
        """Finds every risk, exactly if the budget allows. False if no layout fits."""
        if not self.follow_numbers():
            return False
        self.w["use_total"] = self.has_total
        status = weigh.count(self.space, self._odds(), MAX_STATES, False)
        self._exact = status == POSSIBLE
        return self.exact or (status != IMPOSSIBLE and self._count_tangled(status))

    def prove(self) -> bool:
        """Settles all that can be proven, and counts what is left. False if no layout fits."""
        limit = self.w["work"] + _PROOF_BUDGET
        while self.count():
            if not deduce.follow_count(self.space, self.shown):
                return True
            if not self.exact and self.w["work"] > limit and self.shown is self._nothing_shown:
                return self.follow_pairs()
        return False

    def risks(self) -> NDArray[np.float64]:
        """The chance of a mine in each cell, by the last count. It is nan where the loaded board is open."""
        risks = np.empty(self.board.shape)
        deduce.export_risks(self.space, self.board, risks)
        return risks

    def _odds(self) -> float:
        if not self.has_total:
            return _PRIOR_ODDS
        mines = self.mines_left
        return mines / max(self.unsettled_count - mines, 1)

    def _count_tangled(self, status: int) -> bool:
        """Makes the position simpler until it can be counted: by pairs, then by leaving things out."""
        covered = self.w["covered"]
        if not self.follow_pairs():
            return False
        if self.w["covered"] < covered:
            return self.count()
        budget = MAX_STATES
        if status == TANGLED:
            budget = _RELAXED_STATES
            status = weigh.count(self.space, self._odds(), budget, True)
        if status == weigh.TOO_WIDE:
            self.w["use_total"] = False
            status = weigh.count(self.space, self._odds(), budget, budget < MAX_STATES)
            fewest, most = self.mine_range()
            if not fewest <= self.mines_left <= most:
                return False
        return status == POSSIBLE


_local = threading.local()


def shared_analysis(purpose: str = "advice") -> Analysis:
    """This thread's analysis. Its memory is large, so it is made once and used for every position."""
    if not hasattr(_local, purpose):
        setattr(_local, purpose, Analysis())
    analysis: Analysis = getattr(_local, purpose)
    return analysis
