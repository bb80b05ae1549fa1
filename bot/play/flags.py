"""The handlers that place and remove flags. The gesture is first tried on a safe cell, never on a mine."""

from __future__ import annotations

import numpy as np

from bot.events import Listener, Said, Stop, Stopped
from bot.play.actions import LATE_CLICK, Action, Click, Kind, Step, Tap, harmless_tap
from bot.play.game import Game
from bot.play.gestures import MODE
from bot.play.hand import Hand
from bot.ports import Point
from bot.watch.clock import CALM, LASTING, SILENCE
from bot.watch.masks import COVERED, FLAG, MINE, QUESTION, Mask, beside
from bot.watch.proofs import Progress
from bot.watch.view import View
from solver.board import Source, positions
from vision.grid import Picture


class Flags:
    def __init__(self, game: Game, hand: Hand, tell: Listener) -> None:
        self._game, self._gestures, self._hand, self._tell = game, game.gestures, hand, tell
        self._pictures: list[Picture] = []
        """The window before the flag of the trial, and with it."""
        self._counted = False
        self._mode_button: Point | None = None
        """From the board's corner."""

    def await_answer(self, view: View) -> Action | None:
        """Opens and flags never share a burst, since a late click lands at the next place."""
        return [] if self._game.pending.moves.flagging.any() else None

    def remove_marks(self, view: View) -> Action | None:
        """A flag on a safe cell blocks the click, and in some games a question mark does."""
        marks = view.proofs.safe & np.isin(view.board.cells, (FLAG, QUESTION))
        if not marks.any() or self._gestures.flag.candidate is None:
            return None
        if len(self._pictures) == 1:
            self._pictures.append(view.surroundings.picture())
        return self.on(marks, view)

    def try_out(self, view: View) -> Action | None:
        """Flags a safe cell, which shows the gesture, and which number counts the mines."""
        game, gestures, proofs = self._game, self._gestures, view.proofs
        if len(self._pictures) == 2:
            self._count(view)
            return []
        self._pictures = []
        to_count = gestures.has_counter and not (
            self._counted or game.advisor.knows_total or gestures.learner.built_in
        )
        wanted = gestures.flag.candidate is not None and (to_count or not gestures.flag.known)
        cells = proofs.safe & (view.seen.cells == COVERED) & ~proofs.unsafe_to_click_twice
        if not wanted or game.settings.moves or not cells.any() or self._may_be_over(view):
            return None
        if game.pending or not view.settled:
            return []
        self._pictures = [view.surroundings.picture()] * to_count
        # Beside a mine, a cell that the gesture opens shows a number, which no flag can be taken for.
        # A menu would open downwards, and the lowest cell leaves some in sight on which to click it away.
        cell = (positions(cells & beside(proofs.mines)) or positions(cells))[-1]
        return self.switched([Click.on(Kind.FLAG, cell, view)], view)

    def flag_mines(self, view: View) -> Action | None:
        mines = view.proofs.mines & (view.board.cells == COVERED) & (view.seen.cells == COVERED)
        wanted = (
            self._game.settings.flags and self._gestures.flag.known and view.progress is not Progress.CLEARED
        )
        return self.on(mines, view) if wanted and mines.any() and not self._may_be_over(view) else None

    def flag_the_rest(self, view: View) -> Action | None:
        """Some games count a win only once every mine is flagged. The others get time to show their end."""
        pending, gestures = self._game.pending, self._gestures
        if view.advice.move or view.proofs.elsewhere or not view.board.opened.any():
            return None
        rest = np.isin(view.board.cells, (COVERED, QUESTION))
        if rest.any() and gestures.flag.known and not pending.moves.wants_no_flags:
            is_due = pending.flag_landed or gestures.habits.win_needs_flags
            return self.on(rest, view) if is_due or view.still_for > CALM + (gestures.lag or 0) else []
        if min(view.still_for, pending.moves.idle_for) > SILENCE + LASTING:
            if view.progress is Progress.CLEARED:
                raise Stopped(
                    Stop.UNCLEAR, "Every safe cell is open. It may be waiting for flags on its mines."
                )
            raise Stopped(Stop.UNREADABLE)
        return []

    def on(self, cells: Mask, view: View) -> Action:
        """The flag gesture on these cells. One flag is seen to land before more are sent."""
        if self._game.pending:
            return []
        chosen = positions(cells & (view.seen.cells == view.board.cells))
        chosen = chosen if self._game.pending.flag_landed and self._gestures.flag.known else chosen[:1]
        return self.switched([Click.on(Kind.FLAG, cell, view) for cell in chosen], view)

    def switched(self, clicks: list[Click], view: View) -> Action:
        """These clicks, or first the step that they need: the focus for a key, or the game's flag mode."""
        gestures, flags = self._gestures, bool(clicks) and clicks[0].kind is Kind.FLAG
        if flags and gestures.of(Kind.FLAG).key and not self._hand.has_focus(view.window):
            return harmless_tap(view, patience=LATE_CLICK) or []
        if not clicks or gestures.flag_mode_on == (flags and gestures.flag.candidate == MODE):
            return clicks
        if self._game.pending:
            return []
        corner = view.grid.box
        if self._mode_button is None:
            message, box = view.surroundings.message(view.odd)
            if not (buttons := message.flag_modes(or_mine=gestures.may_hide_its_flags)):
                gestures.flag_mode_on = False
                gestures.flag_failed(certain=True)
                return []
            self._mode_button = buttons[0].shifted(box.x - corner.x, box.y - corner.y).middle
        pixel = corner.x + self._mode_button[0], corner.y + self._mode_button[1]
        switch = not gestures.flag_mode_on
        return Step(Tap([pixel], view.window), CALM, sent=lambda: setattr(gestures, "flag_mode_on", switch))

    def _may_be_over(self, view: View) -> bool:
        """Whether a mine has just gone off. A game that is lost ignores every gesture."""
        return bool(((view.board.cells == MINE) & ~self._game.pending.moves.outlived(view.seen.cells)).any())

    def _count(self, view: View) -> None:
        (before, flagged), self._pictures, self._counted = self._pictures, [], True
        if self._game.advisor.knows_total:
            return
        flags = int((self._game.advisor.map.cells == FLAG).sum())
        if total := view.surroundings.total_moved(before, flagged, view.surroundings.picture(), flags):
            self._tell(Said(f"The counter moved with a flag, so there are {total} mines."))
            self._game.advisor.take_total(total, Source.READ)
        self._gestures.has_counter = total is not None
