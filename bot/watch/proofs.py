"""What is proven of a board, and how near that brings it to being cleared."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from bot.watch.masks import FLAG, MINE, UNKNOWN_NUMBER, Mask, beside, mask_of, spread
from solver.board import Board, Position, Source, count_around
from solver.moves import Advice

LAST_OPENING = 0.4
"""The largest share of a board that an opening which nobody saw is believed to have cleared."""


class Progress(IntEnum):
    UNFINISHED = 0
    LAST_OPENING = 1
    """An unanswered click may have started an opening that leaves nothing but mines."""
    MAY_BE_CLEARED = 2
    """The cells that are neither open nor just clicked may all be mines."""
    LAST_CLICK = 3
    """The one unanswered click is proven safe, and leaves nothing but proven mines."""
    CLEARED = 4
    """Every cell that is no proven mine was seen open."""


@dataclass(frozen=True, eq=False)
class Proofs:
    """The advice on the cells in view, with the cells that it proves as masks."""

    advice: Advice
    elsewhere: Position | None = None
    """A cell out of view at which there is work to do."""
    is_all_that_is_left: bool = True
    """Whether every cell out of view is open or a proven mine."""

    @property
    def board(self) -> Board:
        return self.advice.board

    @cached_property
    def safe(self) -> Mask:
        return mask_of(self.advice.safe, self.board.cells.shape)

    @cached_property
    def mines(self) -> Mask:
        return np.asarray(
            mask_of(self.advice.certain_mines, self.board.cells.shape) | (self.board.cells == MINE)
        )

    @cached_property
    def left(self) -> Mask:
        """The cells that are neither open nor proven mines."""
        return ~self.board.opened & ~self.mines

    @cached_property
    def unsafe_to_click_twice(self) -> Mask:
        """Cells beside a flag that may be wrong. Once one is open, a click could chord onto a mine."""
        return beside((self.board.cells == FLAG) & ~self.mines)

    def with_openings(self, cells: Mask) -> Mask:
        """These cells, and those that the proven openings among them will uncover."""
        return np.asarray(cells | (beside(spread(cells, through=self.zeros)) & self.safe))

    @cached_property
    def zeros(self) -> Mask:
        return np.asarray(self.safe & ~beside(~self.safe & ~self.board.opened))

    def progress(self, clicked: Mask, clicks: int = 0) -> Progress:
        """`clicked` are the cells that so many unanswered `clicks` are to open."""
        if not self.is_all_that_is_left:
            return Progress.UNFINISHED
        if not self.left.any():
            return Progress.CLEARED
        clicked = clicked & self.left
        rest = self.left & ~clicked
        if clicks == 1 and not rest.any() and self.safe[clicked].all():
            return Progress.LAST_CLICK
        if self._may_be_the_last_mines(rest, exactly=True):
            return Progress.MAY_BE_CLEARED
        if clicked.any() and self.left.mean() <= LAST_OPENING:
            opening = beside(spread(clicked, through=self.left & ~beside(self.mines)))
            if self._may_be_the_last_mines(rest & ~opening, exactly=False):
                return Progress.LAST_OPENING
        return Progress.UNFINISHED

    def _may_be_the_last_mines(self, cells: Mask, exactly: bool) -> bool:
        board, mines = self.board, self.mines | cells
        if (cells & self.safe).any() or (count_around(mines) > board.cells)[
            board.cells < UNKNOWN_NUMBER
        ].any():
            return False
        if board.mines is not None and board.source in (Source.GIVEN, Source.READ):
            return bool(mines.sum() == board.mines if exactly else mines.sum() <= board.mines)
        # Behind a wall of mines, most of a board may still lie untouched.
        return bool(cells.sum() < max(self.mines.sum(), 3))
