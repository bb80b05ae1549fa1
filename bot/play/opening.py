"""The handlers that open cells: a burst of the proven ones, or one move alone."""

from __future__ import annotations

import operator
from dataclasses import replace

import solver
from bot.events import Listener, Said, Stop, Stopped
from bot.play.actions import Action, Click, Kind
from bot.play.efficient import EfficientStyle
from bot.play.flags import Flags
from bot.play.game import Game
from bot.watch.clock import LASTING, SETTLED
from bot.watch.masks import COVERED, FLAG, QUESTION, Mask, beside, mask_of
from bot.watch.proofs import Proofs
from bot.watch.view import View
from solver.board import Board, Position, Start, cell_name, positions
from solver.moves import Advice, Style


class Opening:
    def __init__(self, game: Game, flags: Flags, tell: Listener) -> None:
        self._game, self._flags, self._tell = game, flags, tell
        self._efficient = EfficientStyle(game.gestures) if game.settings.style == Style.EFFICIENT else None
        self._chosen: tuple[Board, Position] | None = None
        """The last position, and the move that was chosen for it."""

    def burst(self, view: View) -> Action | None:
        settings, pending, proofs = self._game.settings, self._game.pending, view.proofs
        covered = proofs.safe & (view.board.cells == COVERED)
        if settings.moves or callable(settings.strategy) or not covered.any():
            return None
        if self._efficient:  # Each click waits for the answer to the last, which may spare it.
            clicks = self._efficient.clicks(view) if view.settled and not pending else []
            if clicks and clicks[0].kind is Kind.FLAG:
                return self._flags.on(mask_of([click.cell for click in clicks], covered.shape), view)
            return self._flags.switched(clicks, view)
        free = covered & (view.seen.cells == COVERED) & ~pending.moves.opening & ~proofs.unsafe_to_click_twice
        clicks = _safe_opens(proofs, free)
        if clicks and not (proofs.left & ~free & ~pending.moves.opening).any() and (pending or clicks[1:]):
            # The last click goes alone, so that whatever comes up after it cannot have swallowed another.
            clicks = clicks[:-1]
        elif not clicks:
            return None
        return [] if pending.is_behind(view) else self._flags.switched(clicks, view)

    def move_alone(self, view: View) -> Action | None:
        """A guess, a click that might chord, a move that is explained, or one of the caller's strategy."""
        game, settings, gestures = self._game, self._game.settings, self._game.gestures
        # A game that was won without the cells that are walled in gets the time to show it.
        calm = LASTING if view.progress and not view.advice.safe else SETTLED
        fresh, is_due = not view.board.opened.any(), gestures.last_first_click + gestures.habits.new_game_gap
        if not view.settled or game.pending or (fresh and view.frame.taken_at < is_due):
            return []
        if view.still_for < calm and (game.clicks or not fresh):
            return []
        if settings.moves and (game.pending.moves.clicked & view.board.opened).sum() >= settings.moves:
            raise Stopped(Stop.MOVES_MADE)
        if self._chosen is None or self._chosen[0] is not view.board:
            self._chosen = view.board, self._choose(view)
        cell = self._chosen[1]
        if view.seen.cells[cell] in (FLAG, QUESTION):
            return self._clear_mark(cell, view)
        return self._flags.switched(
            [Click.on(Kind.OPEN, cell, view)] * int(view.seen.cells[cell] == COVERED), view
        )

    def is_a_guess(self, cell: Position, view: View) -> bool:
        protected = (
            not view.board.opened.any() and self._game.gestures.habits.first_click is not Start.UNPROTECTED
        )
        return not (view.proofs.safe[cell] or protected)

    def _choose(self, view: View) -> Position:
        settings, advice = self._game.settings, view.advice
        if settings.moves:
            from solver.reasons import simplest_move  # The first click is spared its import.

            advice = simplest_move(advice)
        cell = self._own_choice(advice) if callable(settings.strategy) else _advised(advice, view)
        if settings.stop_at_guess and self.is_a_guess(cell, view):
            raise Stopped(Stop.GUESS_NEEDED, solver.explain(advice, cell).text)
        if settings.moves:
            self._tell(Said(solver.explain(advice, cell).text))
        return cell

    def _own_choice(self, advice: Advice) -> Position:
        board, strategy = advice.board, self._game.settings.strategy
        assert callable(strategy)
        choice = strategy(replace(board, cells=board.cells.copy()))
        try:
            row, column = map(operator.index, choice)
        except (TypeError, ValueError):
            raise Stopped(Stop.BAD_MOVE, f"{choice!r} is not a row and a column.") from None
        if not (0 <= row < board.height and 0 <= column < board.width and board.covered[row, column]):
            raise Stopped(Stop.BAD_MOVE, f"{choice!r} is no covered cell.")
        return row, column

    def _clear_mark(self, cell: Position, view: View) -> Action:
        """The gesture is harmless here even if it is untried, since the cell is about to be opened anyway."""
        if self._game.gestures.flag.candidate is not None:
            return self._flags.switched([Click.on(Kind.FLAG, cell, view)], view)
        if view.seen.cells[cell] == QUESTION:
            return [Click.on(Kind.OPEN, cell, view)]
        if self._game.gestures.lag is None:
            raise Stopped(Stop.IGNORED, f"The flag at {cell_name(cell)} does not come off.")
        raise Stopped(Stop.MARK_STUCK, f"Remove the flag at {cell_name(cell)}.")


def _advised(advice: Advice, view: View) -> Position:
    """The solver's move. A first click goes where the game marks a start, and not under a card."""
    assert advice.move
    if view.board.opened.any():
        return advice.move.cell
    in_sight = positions((view.seen.cells == COVERED) & ~view.obscured & ~beside(view.obscured))
    under_a_card = view.obscured[advice.move.cell] and in_sight
    return view.frame.reading.start or (in_sight[-1] if under_a_card else advice.move.cell)


def _safe_opens(proofs: Proofs, cells: Mask) -> list[Click]:
    """Opens these proven cells, openings first, and spares the cells that those will uncover."""
    clicks, left = [], cells.copy()
    for cell in positions(left & proofs.zeros) + positions(left & ~proofs.zeros):
        if left[cell]:
            expects = mask_of([cell], left.shape)
            if proofs.zeros[cell]:
                expects = proofs.with_openings(expects)
                left &= ~expects
            clicks.append(Click(Kind.OPEN, cell, expects))
    return clicks
