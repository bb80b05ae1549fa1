"""One game as the bot plays it: what has been clicked, and what came of it."""

from __future__ import annotations

from bot.events import Outcome, Result, Stopped
from bot.play.gestures import Gestures
from bot.play.pending import Pending
from bot.settings import Settings
from bot.watch.advisor import Advisor
from bot.watch.masks import FLAG, MINE, UNKNOWN_NUMBER, Mask
from bot.watch.view import Phase, View
from solver.board import Position, count_around
from solver.three_bv import three_bv


class Game:
    """The state that the handlers of one game share."""

    def __init__(self, view: View, settings: Settings, gestures: Gestures, advisor: Advisor) -> None:
        self.settings, self.gestures, self.advisor = settings, gestures, advisor
        self.pending = Pending(view.board.cells.shape, gestures)
        self.view = view
        """The last one in which this game was on the screen."""
        self.clicks = self.guesses = 0
        self.started: float | None = None
        """When the first click was made, by the real clock."""
        self.first: Position | None = None
        """The cell of the first click, if the board was fresh."""
        self.gained_at, self._gained = view.time, 0
        """When a cell was last opened or a mine flagged, or the person gave the mouse back."""
        self._given: Mask = view.frame.reading.board.opened
        """What was open when the board was found."""

    def take_in(self, view: View) -> None:
        if view.position != self.view.position:
            self.pending, self.first, self.gained_at = (
                Pending(view.board.cells.shape, self.gestures),
                None,
                view.time,
            )
        self.view, moves, gestures = view, self.pending.moves, self.gestures
        if view.phase is Phase.PLAYING:
            self.pending.settle(view)
        moves.wants_no_flags |= gestures.flag.candidate is None and not gestures.may_hide_its_flags
        gained = int(view.board.opened.sum() + ((view.board.cells == FLAG) & view.proofs.mines).sum())
        if gained != self._gained:
            self._gained, self.gained_at = gained, view.time

    def learn_from_the_ending(self) -> None:
        view, first = self.view, self.first
        if first and (view.board.opened[first] or (view.phase is Phase.LOST and not view.board.opened.any())):
            self.gestures.learn_first_click(view.board.cells[first] if view.board.opened[first] else MINE)
        if view.phase is Phase.WON and self.pending.flag_landed:
            self.gestures.learn(win_needs_flags=True)

    def outcome(self, now: float, stop: Stopped | None = None) -> Outcome:
        view, skin, board_map = self.view, self.gestures.learner.skin, self.advisor.map
        return Outcome(
            Result.STOPPED if stop else Result(view.phase),
            str(stop or view.reason),
            0.0 if self.started is None else now - self.started,
            self.clicks,
            self.guesses,
            stop.stop if stop else None,
            (board_map.cells.shape[1], board_map.cells.shape[0]),
            self.advisor.total if self.advisor.knows_total else None,
            skin.name if skin else None,
            None if stop or board_map.is_larger_than_view else self._solved_three_bv(),
        )

    def _solved_three_bv(self) -> int | None:
        """Less what was open when the board was found. None if the ending does not show the mines."""
        board, proofs, seen = self.view.board, self.view.proofs, self.view.frame.reading.board.cells
        clicked, won = self.pending.moves.clicked, self.view.phase is Phase.WON
        if won:
            opened = board.opened | proofs.safe | clicked | (seen < UNKNOWN_NUMBER) & ~proofs.mines
            mines = ~opened
        else:
            opened = board.opened
            mines = ((seen == MINE) | (seen == FLAG) | proofs.mines) & ~opened & ~proofs.safe
        fits = (count_around(mines) == board.cells)[board.cells < UNKNOWN_NUMBER].all()
        # A lost game may show only the mine that was hit.
        complete = won or mines.sum() == board.mines or (mines & ~clicked & (seen == MINE)).any()
        return three_bv(mines, opened) - three_bv(mines, self._given) if fits and complete else None
