"""Asks the solver, with the mine total that deserves trust. The first click needs none of its kernels."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

import solver
from bot.events import Listener, Said
from bot.settings import Settings
from bot.watch.board_map import BoardMap
from bot.watch.masks import COVERED, Cells
from bot.watch.proofs import Proofs
from solver.board import Board, ImpossibleBoard, Source
from solver.moves import Advice, Style, opening_advice
from vision.skins import Habits


def with_usual_total(board: Board, habits: Habits) -> Board:
    """The board; if it has no total, with that of the game's level of this size, marked as assumed."""
    for *size, mines in habits.levels:
        if board.mines is None and sorted(size) == sorted(board.cells.shape):
            return board.with_total(mines, Source.ASSUMED)
    return board


def _away_from_the_top_left(advice: Advice) -> Advice:
    """Classic Windows moves a mine from under the first click to the top left, so start elsewhere."""
    board, move = advice.board, advice.move
    corner = board.height - 1, board.width - 1
    if move is None or move.cell != (0, 0) or (board.cells != COVERED).any():
        return advice
    return replace(advice, move=replace(move, cell=corner))


class Advisor:
    def __init__(self, board_map: BoardMap, habits: Habits, settings: Settings, tell: Listener) -> None:
        self.map, self._strategy, self._tell = board_map, settings.solver_strategy, tell
        self._start, self._style = habits.first_click, Style(settings.style)
        self._proofs: Proofs | None = None
        self._loaded = False
        self._counted: int | None = None
        """The counter's total, while it is at odds with the person's."""
        board = Board(board_map.cells, settings.mines)
        board = board if board_map.open_sides else with_usual_total(board, habits)
        self.total, self._source = board.mines, board.source

    @property
    def knows_total(self) -> bool:
        return self._source in (Source.GIVEN, Source.READ)

    def describe_total(self) -> str:
        if self.total is None:
            return "mine total unknown"
        return f"{self.total} mines ({self._source if self._counted is None else 'in doubt'})"

    def take_total(self, total: int | None, source: Source) -> None:
        """Takes what the game shows, unless something surer is known."""
        if total is None or self._counted is not None:
            return
        if self._source is Source.GIVEN and source is Source.READ and total != self.total:
            self._tell(Said(f"You gave {self.total} mines and the counter says {total}. Neither is trusted."))
            self._set(self.total, Source.ASSUMED, counted=total)
        elif not self.knows_total:
            self._set(total, source)

    def drop_total(self, why: str) -> None:
        """`why` begins a sentence that the total ends."""
        self._tell(Said(f"{why} {self.describe_total()}. Going on without a total."))
        self._set(None, Source.NONE)

    def load_solver(self) -> None:
        """Loads its kernels, and says so if they must be compiled first."""
        if not self._loaded:
            from solver.warm_up import warm_up

            warm_up(lambda text: self._tell(Said(text)), self._strategy, self._style)
            self._loaded = True

    def forget(self) -> None:
        self._proofs = None

    def proofs(self, cells: Cells) -> Proofs:
        """Of the cells in view. It is the same object for as long as they are the same."""
        if self._proofs is None or not np.array_equal(cells, self._proofs.board.cells):
            self.map.note(cells)
            advice = _away_from_the_top_left(self._advise(Board(self.map.whole(cells))))
            self._proofs = self.map.in_view_of(advice, cells)
        return self._proofs

    def _set(self, total: int | None, source: Source, counted: int | None = None) -> None:
        self.total, self._source, self._counted, self._proofs = total, source, counted, None

    def _advise(self, board: Board) -> Advice:
        # The total counts mines that lie beyond an open side too.
        total = None if self.map.open_sides else self.total
        if opening := opening_advice(board.with_total(total or max(board.cells.size // 6, 1)), self._start):
            return replace(opening, board=board.with_total(total, self._source))
        self.load_solver()
        if self._counted is not None and self._counted < (~board.opened).sum() == total:
            # The person's total would leave nothing to open. If it is right, the game shows its end.
            self._set(total := self._counted, Source.ASSUMED)
        try:
            advice = solver.advise(board.with_total(total, self._source), self._strategy, self._start)
        except ImpossibleBoard:
            advice = solver.advise(board, self._strategy, self._start)
        if total is None or advice.board.mines is not None:
            return advice
        if self._counted is not None:
            self._tell(Said(f"This board cannot hold {total} mines. Going on with the counter's total."))
            self._set(self._counted, Source.READ)
            return self._advise(board)
        self.drop_total("This board cannot hold")
        return advice
