"""Keeps one game in sight through fades, moved windows and things in the way."""

from __future__ import annotations

import numpy as np

from bot.play.belief import (
    COVERED,
    FLAG,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Belief,
    Cells,
    Mask,
    beside,
    shows_mines,
    spread,
)
from bot.play.stops import Stop, Stopped
from bot.play.table import Table
from bot.play.waiting import MOST_PATIENCE
from bot.play.watcher import Watcher, search
from solver.board import State
from vision.errors import NoBoard

CALM = 0.25
"""How long an odd picture must stand before it is taken at its word."""
LASTING = 1.0
SEARCH_EVERY = 0.5
HIDDEN_LIMIT = 10.0
FIRST_REVEAL_LIMIT = 15.0
FEW_CELLS = 4
"""So many unreadable cells are a pointer or a rare glyph, and are played around. More are a window."""


class Sight:
    def __init__(self, table: Table, watcher: Watcher) -> None:
        self._table, self.watcher = table, watcher
        self._now = table.clock.perf_counter
        self.belief = Belief(watcher.grid.shape)
        self.calm = CALM + watcher.habits.animation
        self.surprises: Mask = np.zeros(watcher.grid.shape, bool)
        self._excused = self.surprises.copy()
        self._open_at_first = watcher.board.opened
        self._four_way = False
        """Whether an opening has left a cell covered at a blank's corner."""
        self._clear_at = self._searched_at = self._now()

    @property
    def seen(self) -> Cells:
        return self.watcher.board.cells

    @property
    def odd_for(self) -> float:
        """Seconds since the last frame without a surprise."""
        return self._now() - self._clear_at

    def start_afresh(self) -> None:
        """Gives an odd picture its full time again, as after a dialog was closed."""
        self._clear_at = self._now()

    def look(self, waiting: Mask) -> bool:
        """Takes a frame, and says whether it is as expected. A clicked cell may look like anything."""
        seen = self.watcher.look().cells
        expected = (waiting | self._excused) & (seen == UNREADABLE)
        self.surprises = (self.belief.surprises(seen) & ~expected) | shows_mines(seen)
        if self.surprises.any():
            return False
        self._clear_at = self._now()
        return True

    def take_in(self, proven: Mask, clicked: Mask) -> None:
        still_for, lag = self.watcher.still_for, self._table.lag
        trusted = np.zeros_like(clicked)
        longest_press = MOST_PATIENCE if lag.known or not clicked.any() else FIRST_REVEAL_LIMIT
        if still_for > max(longest_press, lag.patience):
            trusted = self.seen == 0
        elif still_for > self.calm:
            trusted = self._real_blanks(clicked)
        self.belief.update(self.seen, proven, trusted)

    def _real_blanks(self, clicked: Mask) -> Mask:
        """A slow game keeps clicked cells pressed, so a blank must show by opening a cell that was not."""
        blanks, believed = self.seen == 0, self.belief.cells == 0
        uncovered = (self.seen < UNKNOWN_NUMBER) & ~clicked & ~self._open_at_first & ~beside(believed)
        ringed = blanks & ~beside(self.seen == COVERED, diagonals=False)
        self._four_way |= bool((beside(believed) & (self.seen == COVERED)).any())
        seeds = (blanks & ~clicked & beside(blanks)) | (ringed & (beside(uncovered) | self._four_way))
        return spread(seeds, through=blanks)

    def search_again(self) -> bool:
        """Follows the game to a new place or size, if it is to be found there."""
        if self._now() - self._searched_at < SEARCH_EVERY:
            return False
        try:
            sighting = search(self._table.screen, self.watcher.with_own_skin(self._table.settings))
        except NoBoard:
            return False
        finally:
            self._searched_at = self._now()
        reading = sighting.reading
        cells = reading.board.cells
        if cells.shape != self.seen.shape:
            # The covered part that a window leaves in view can pass for a smaller new game.
            still_there = ((self.seen == self.belief.cells) & (self.seen > 0) & self.belief.opened).any()
            if reading.state is State.FRESH and self.odd_for > LASTING and not still_there:
                raise Stopped(Stop.CHANGED)
            return False
        left = self.belief.surprises(cells)
        if (left & (cells != UNREADABLE) & ~shows_mines(cells)).sum() > FEW_CELLS:
            if self.odd_for > LASTING and not (cells == UNREADABLE).any():
                raise Stopped(Stop.CHANGED)
            return False
        if left.sum() > FEW_CELLS or left.sum() >= self.belief.surprises(self.seen).sum():
            return False
        self.watcher.follow(sighting)
        return True

    def put_up_with_it(self, survived: Mask) -> None:
        """Accepts a few cells that stay odd, and gives up on many."""
        warnings = beside(self.seen == FLAG) & (self.seen == UNREADABLE)  # a game may mark too many flags
        if (self.surprises & ~survived & ~warnings).sum() > FEW_CELLS:
            if self.odd_for > HIDDEN_LIMIT:
                raise Stopped(Stop.HIDDEN, f"{self.surprises.sum()} cells are out of sight.")
        elif self.odd_for > LASTING + self.calm:
            unreadable = self.surprises & (self.seen == UNREADABLE)
            self._excused |= unreadable
            self.belief.overrule(unreadable & ~self.belief.opened, UNREADABLE)
            self.belief.overrule(self.surprises & ~unreadable, COVERED)  # to be read afresh
            self.take_for_numbers(survived)

    def take_for_numbers(self, survived: Mask) -> None:
        """An unreadable cell that was opened without ending the game shows some number."""
        if (numbers := survived & (self.belief.cells == UNREADABLE)).any():
            self.belief.overrule(numbers, UNKNOWN_NUMBER)
            self.watcher.teach(numbers, UNKNOWN_NUMBER)
