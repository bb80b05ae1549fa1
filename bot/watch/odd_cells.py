"""Which cells of a frame are odd: unreadable, or no longer what they were, with nothing to explain it."""

from __future__ import annotations

import numpy as np

from bot.watch.belief import Belief
from bot.watch.camera import Camera
from bot.watch.learner import Learner
from bot.watch.masks import (
    COVERED,
    FEW_CELLS,
    FLAG,
    MINE,
    QUESTION,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Cells,
    Mask,
    beside,
    numbers,
    shown_mines,
    strange,
)
from bot.watch.moves import Moves
from bot.watch.surroundings import differs
from solver.board import Position, positions
from vision.grid import Picture

SAME_TILE = 20
"""The most by which the colours of two open tiles differ."""


class OddCells:
    """Keeps the explanations that last from frame to frame, for as long as the board lies in one place."""

    def __init__(self, camera: Camera, belief: Belief, learner: Learner) -> None:
        self._camera, self._belief, self._learner = camera, belief, learner
        self.card: Mask = np.zeros(belief.cells.shape, bool)
        """The cells under a card, or with a mark for the start, until the first click."""
        self.excused = self.card.copy()
        """The few cells that stay unreadable, round which play goes on."""
        self._own_flags = self.card.copy()
        """The bot's flags, in a look that the reader does not know."""
        self._last = camera.frame
        self._before_flag: dict[Position, tuple[int, Picture]] = {}
        """How each flagged cell was read and looked just before. A table may have shrunk since the start."""

    def explained(self, moves: Moves, proven_mines: Mask, at_rest: bool) -> Cells:
        """The frame's cells, but for those whose look is explained and need not be read."""
        seen, belief = self._camera.frame.reading.board.cells.copy(), self._belief
        self.card &= ~belief.opened
        if self.card.sum() >= FEW_CELLS:  # Its edge may read otherwise in each frame.
            self.card = (self.card | (beside(self.card) & (seen == UNREADABLE))) & ~numbers(seen).any()
        seen[self.card & (seen == UNREADABLE)] = COVERED
        last, self._last = self._last, self._camera.frame
        for cell in set(positions(moves.flagged | moves.flagging)) - self._before_flag.keys():
            self._before_flag[cell] = last.reading.board.cells[cell], last.cell_picture(cell).copy()
        if moves.flagged.any():
            late = moves.flagged & proven_mines & (belief.cells == COVERED)
            for cell in positions((moves.flagging | late) & ~belief.opened):
                if self._is_plain(cell):
                    self._own_flags[cell] = False
                else:
                    self._own_flags[cell] |= at_rest and moves.pointer_on != cell
                    seen[cell] = UNREADABLE
            self._learner.remember(self._camera, self._own_flags & late, FLAG)
        self._own_flags &= moves.flagged
        seen[self._own_flags] = FLAG
        if not self._learner.built_in:  # A guess that the game has outlived cost only a life, or is misread.
            outlived = moves.guessed & moves.outlived(seen) & (belief.cells != MINE)
            seen[shown_mines(seen) & outlived] = UNREADABLE
        for lit in (moves.pointer_on, moves.last_clicked):
            if lit and belief.cells[lit] < UNKNOWN_NUMBER:
                seen[lit] = belief.cells[lit]
        return seen

    def among(self, seen: Cells, moves: Moves) -> Mask:
        belief = self._belief
        odd = belief.surprises(seen)
        if moves.by_bot and (unknown := seen == UNKNOWN_NUMBER).any():
            # Only a click or a blank opens a cell. Otherwise this is a mine that the reader does not know.
            unasked = ~moves.clicked & ~beside(seen == 0) & (belief.first > UNKNOWN_NUMBER)
            odd |= unknown & unasked & ~belief.opened
        # A pressed cell can pass for something that lies over it and its neighbours.
        expected = moves.opening | beside(moves.opening) | moves.flagging | self.excused
        expected |= moves.flagged & (belief.cells == COVERED) & ~beside(odd)
        return np.asarray(((odd & ~(expected & strange(seen))) | shown_mines(seen)) & (belief.cells != MINE))

    def _is_plain(self, cell: Position) -> bool:
        """Whether a flagged cell is what it reads as. Some flags pass for a cover, or for a 1."""
        frame, (meant, bare) = self._camera.frame, self._before_flag[cell]
        meaning, picture = frame.reading.board.cells[cell], frame.cell_picture(cell)
        if meaning == meant == COVERED:
            return bool(differs(picture, bare).mean() < 0.1)
        if meaning >= UNKNOWN_NUMBER:
            return meaning in (COVERED, FLAG, QUESTION)
        opened = [cell, *positions(self._belief.cells < UNKNOWN_NUMBER)[:40]]
        own, *others = (np.median(frame.cell_picture(each), axis=(0, 1)) for each in opened)
        return any(np.abs(own - other).max() < SAME_TILE for other in others)
