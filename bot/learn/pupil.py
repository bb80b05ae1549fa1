"""A player that leaves the safe path to see a flag and a lost game."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from bot.desktop.seam import Gesture
from bot.play.adviser import Adviser
from bot.play.belief import COVERED, UNREADABLE, beside
from bot.play.player import Over, Player
from bot.play.restart import wait_until
from bot.play.sight import CALM
from bot.play.table import Table
from bot.play.waiting import MOST_PATIENCE
from bot.play.watcher import Watcher
from solver.board import Cell, Position, positions
from vision.grid import Picture

NEARLY_DONE = 0.15
"""With this share of the board unsettled, the game has shown most of what it will."""
LONGEST_GAME = 20.0


class Pupil(Player):
    def __init__(self, table: Table, watcher: Watcher, adviser: Adviser, gestures: list[Gesture]) -> None:
        """`gestures` are the ways to flag that are still to be tried. Those tried are taken out."""
        super().__init__(table, watcher, adviser)
        self._gestures = gestures
        self._deadline = self._now() + LONGEST_GAME

    def move(self) -> None:
        plan, covered = self.plan, self.sight.seen == COVERED
        unsettled = ~plan.advice.board.opened & ~plan.safe & ~plan.mines
        enough = unsettled.mean() < NEARLY_DONE or self._now() > self._deadline
        if self._gestures and (plan.safe & covered).any():
            if self.mover.settled:
                self._try_flagging(positions(plan.safe & covered)[0], self._gestures.pop(0))
        elif enough and (plan.mines & covered).any() and not self.watcher.tracker.knows(Cell.MINE):
            if self.mover.settled:
                self._lose(positions(plan.mines & covered)[0])
        else:
            super().move()

    def _try_flagging(self, cell: Position, gesture: Gesture) -> None:
        """On a safe cell, in case the gesture opens it. It flags if repeating it brings the cover back."""
        watcher, part = self.watcher, self.watcher.grid.cell_box(cell).slices
        cover, before = self._rest()[part], watcher.board
        marks: list[Picture] = []
        while len(marks) < 3 and self._changes(cell, gesture):
            if np.array_equal(watcher.frame[part], cover) or (marks and watcher.board.cells[cell] == COVERED):
                for frame, meaning in zip(marks, (Cell.FLAG, Cell.QUESTION), strict=False):
                    watcher.tracker.teach(frame, cell, meaning)
                watcher.habits = replace(watcher.habits, flag=gesture.value)
                self.table.flags_land = True
                self._gestures.clear()
                break
            hidden = (watcher.board.cells == UNREADABLE) & (before.cells != UNREADABLE)
            if hidden.sum() > 1:  # a browser's menu, which a click beside it closes
                for number in positions(before.opened & ~beside(hidden))[:1]:
                    self._changes(number, Gesture.OPEN)
                break
            marks.append(watcher.frame)
        if not self._gestures and not self.table.flags_land:
            watcher.habits = replace(watcher.habits, flag="none")
        watcher.reread()
        self.sight.start_afresh()

    def _lose(self, cell: Position) -> None:
        watcher = self.watcher
        self._rest()
        if self._changes(cell, Gesture.OPEN):
            hidden = self.sight.belief.opened & (watcher.board.cells == UNREADABLE)
            if not beside(hidden)[cell]:
                watcher.tracker.teach(watcher.frame, cell, Cell.MINE)
                watcher.reread()
            watcher.teach(self.plan.mines & ~beside(hidden), Cell.MINE)
        raise Over("lost", "A mine was opened on purpose, to see a lost game.")

    def _changes(self, cell: Position, gesture: Gesture) -> bool:
        """Clicks, and says whether the cell looks different once the picture has come to rest."""
        watcher, part = self.watcher, self.watcher.grid.cell_box(cell).slices
        before = watcher.frame[part]

        def differs() -> bool:
            watcher.look()
            return watcher.still_for > CALM and not np.array_equal(watcher.frame[part], before)

        self.table.hand.click(watcher.centre(cell), gesture)
        self.table.hand.wait(CALM / 2)  # a late click would follow the pointer
        self.table.hand.move_aside(watcher.aside)
        return wait_until(self.table, differs, min(self.table.lag.patience, MOST_PATIENCE) + 4 * CALM)

    def _rest(self) -> Picture:
        """A frame with no hover in it."""
        self.table.hand.move_aside(self.watcher.aside)
        self.table.hand.wait(CALM)
        self.watcher.look()
        return self.watcher.frame
