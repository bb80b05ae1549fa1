"""Turns advice into clicks, and keeps track of them until the picture answers."""

from __future__ import annotations

import numpy as np

from bot.desktop.seam import Gesture
from bot.play.adviser import Plan
from bot.play.belief import COVERED, FLAG, QUESTION, UNREADABLE, Mask
from bot.play.sight import Sight
from bot.play.stops import Stop, Stopped
from bot.play.table import Table
from bot.play.waiting import Waiting
from solver.board import Position, Start, cell_name, positions
from solver.reasons import explain, simplest_move

LOOK_EVERY = 0.05
"""The oldest frame on which a click is made."""
POLL = 0.004
SETTLED = 0.02
TRIES = 6
FIRST_TRIES = 3


class Mover:
    def __init__(self, table: Table, sight: Sight) -> None:
        self._table, self._sight, self._watcher = table, sight, sight.watcher
        self._hand, self._settings, self._now = table.hand, table.settings, table.clock.perf_counter
        self.waiting = Waiting(sight.seen.shape, table.lag)
        self._turns = np.zeros(sight.seen.shape, int)
        """The number of the last click that was to open each cell."""
        self.clicks = self.guesses = 0
        self.guess: Position | None = None
        """The last cell opened without proof."""
        self.started: float | None = None
        self.flag_seen = False
        """Whether a flag has landed in this game."""
        self._flag_tries = FIRST_TRIES
        if self._watcher.habits.flag == "none":
            table.flags_land = False

    @property
    def clicked(self) -> Mask:
        return self._turns > 0

    def survived(self, plan: Plan) -> Mask:
        """Clicked cells that held no mine: they were proven, or the game has answered a later click."""
        last_answered = self._turns[self._sight.seen != COVERED].max(initial=0)
        return self.clicked & (plan.safe | (self._turns < last_answered))

    def account(self) -> Mask:
        """Settles the clicks that the picture has answered. Returns the cells that never do."""
        waiting, belief = self.waiting, self._sight.belief
        marks = waiting.marks
        answered = waiting.take_answered(belief.cells, self._watcher.changed_at)
        self._hand.landed(int(answered.sum()))
        if (answered & marks).any():
            self.flag_seen = True
            # A gesture that the game does not know may have opened the cell instead.
            marked = not (answered & marks & belief.opened).any()
            self._table.flags_land = marked or bool(self._table.flags_land)
        overdue = waiting.overdue(self._now(), self._watcher.changed_at) & ~belief.doubted
        waiting.forget(overdue)
        untried = marks & (not self.flag_seen)
        if (overdue & ~untried & (self._sight.seen != UNREADABLE)).any():
            self._hand.dropped()
        tries = np.where(untried, self._flag_tries, TRIES if self._table.lag.known else FIRST_TRIES)
        return np.asarray(overdue & (waiting.tries >= tries))

    def doubt_flags(self) -> None:
        """A game that is already won ignores them, and should not keep the bot waiting."""
        self.flag_seen, self._flag_tries = False, 2

    def move(self, plan: Plan) -> None:
        """Makes the clicks that are due now, which may be none."""
        if self.waiting.marks.any():
            return
        if self._settings.moves is None and self._move_proven(plan):
            return
        if self.settled:
            self._move_alone(plan)

    def flag(self, plan: Plan, cells: Mask) -> None:
        """Uses the flag gesture on cells. One is seen to land before more are tried."""
        if not self.waiting:
            chosen = positions(cells & (self._sight.seen == self._sight.belief.cells))
            if not self.flag_seen:
                chosen = chosen[:1]
            for cell in chosen:
                if not self._click(cell, plan, Gesture(self._watcher.habits.flag)):
                    break

    def _move_proven(self, plan: Plan) -> bool:
        """Safe cells go in a burst. Opens and flags never share one: a late click lands at the next place."""
        if (marks := self._marks_wanted(plan)).any():
            self.flag(plan, marks)
            return True
        left = plan.safe & self._plainly_covered() & ~plan.chords & ~plan.opened_by(self.waiting.opens)
        due = bool(left.any())
        for cell in positions(left & plan.zeros) + positions(left & ~plan.zeros):
            if left[cell]:
                if not self._click(cell, plan, Gesture.OPEN):
                    break
                if plan.zeros[cell]:
                    left &= ~plan.opened_by(self.waiting.opens)
        return due

    def _marks_wanted(self, plan: Plan) -> Mask:
        cells = self._sight.belief.cells
        if self._table.flags_land is False:
            return np.zeros_like(plan.safe)
        # A flag blocks a click, and so does a question mark in some games.
        wanted = plan.safe & ((cells == FLAG) | (cells == QUESTION))
        if self._settings.flags and not wanted.any():
            wanted = plan.mines & self._plainly_covered()
            if wanted.any() and not self._table.flags_land and self._watcher.habits.flag != Gesture.RIGHT:
                # A game that ignores the key takes this for a plain click, so it is tried where that is safe.
                return plan.safe & self._plainly_covered() & ~plan.chords
        return wanted

    def _plainly_covered(self) -> Mask:
        belief = self._sight.belief
        return np.asarray((belief.cells == COVERED) & (self._sight.seen == COVERED) & ~self.waiting.opens)

    @property
    def settled(self) -> bool:
        belief = self._sight.belief
        still = self._watcher.still_for >= SETTLED + self._watcher.habits.animation
        return still and belief.steady and not self.waiting and not belief.doubted.any()

    def _move_alone(self, plan: Plan) -> None:
        """A guess, a click that might chord, or a move that is explained."""
        settings, advice, habits = self._settings, plan.advice, self._watcher.habits
        if settings.moves is not None:
            if (self.clicked & advice.board.opened).sum() >= settings.moves:
                raise Stopped(Stop.MOVES_MADE)
            advice = simplest_move(advice)
        move = advice.move
        if move is None:
            raise Stopped(Stop.UNREADABLE)
        fresh = not advice.board.opened.any()
        gamble = not move.proven and not (fresh and habits.first_click is not Start.UNPROTECTED)
        if gamble and settings.stop_at_guess:
            raise Stopped(Stop.GUESS_NEEDED, explain(advice).text)
        if fresh and self._now() < self._table.last_first_click + habits.new_game_gap:
            return
        look = self._sight.seen[move.cell]
        if look == FLAG and self._table.flags_land is False:
            if self.clicks and not self._table.lag.known:
                raise Stopped(Stop.IGNORED, f"The flag at {cell_name(move.cell)} does not come off.")
            raise Stopped(Stop.MARK_STUCK, f"Remove the flag at {cell_name(move.cell)}.")
        if look in (FLAG, QUESTION) and self._table.flags_land is not False:
            self._click(move.cell, plan, Gesture(habits.flag))
            return
        again = self.clicked[move.cell]
        if look in (COVERED, QUESTION) and self._click(move.cell, plan, Gesture.OPEN):
            if fresh:
                self._table.last_first_click = self._now()
            if not move.proven:
                self.guess = move.cell
            if not again:
                self.guesses += gamble
                if settings.moves is not None:
                    self._table.observer.say(explain(advice).text)

    def _click(self, cell: Position, plan: Plan, gesture: Gesture) -> bool:
        """Clicks, unless the frame is too old, or there is time for another look first."""
        if self._hand.ready_in > POLL or self._now() - self._watcher.looked_at > LOOK_EVERY:
            return False
        self._hand.click(self._watcher.centre(cell), gesture)
        now, opens = self._now(), gesture is Gesture.OPEN
        self.waiting.add(cell, self._sight.seen[cell], now, not opens, careful=opens and plan.chords[cell])
        self.clicks += 1
        if opens:
            self._turns[cell] = self.clicks
        self.started = now if self.started is None else self.started
        self._table.observer.clicked(cell, gesture, plan.advice)
        return True
