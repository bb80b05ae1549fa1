"""The handlers for whatever keeps the bot from seeing or reaching the board in mid-game."""

from __future__ import annotations

from bot.events import Listener, Said, Stop, Stopped
from bot.play.actions import Action, Hover, Step, Tap, harmless_tap
from bot.play.game import Game
from bot.play.hand import Hand
from bot.ports import Point
from bot.watch.camera import Place
from bot.watch.clock import CALM, FLICKER, LASTING, SILENCE
from bot.watch.follower import IMPOSSIBLE
from bot.watch.masks import FEW_CELLS, UNKNOWN_NUMBER, UNREADABLE, beside, strange
from bot.watch.search import Search
from bot.watch.view import Phase, View
from solver.board import Position, cell_name, positions

HIDDEN_LIMIT = 10.0
STALL_LIMIT = 30.0
MOST_STARTS = 4
MOST_BLIND = 8
"""So many cells may be opened without a number that can be read."""
LEFT_TO_YOU = "Something lies over the board. It may be no part of the game, so it is left to you."


class Obstacles:
    def __init__(self, game: Game, hand: Hand, search: Search, tell: Listener) -> None:
        self._game, self._hand, self._search, self._tell = game, hand, search, tell
        self._lit: Position | None = None
        """The cell from which a harmless click was to take the game's own cursor."""
        self._starts: list[Point] | None = None
        """What is still to be pressed on a fresh board that takes no click."""

    def close_menu(self, view: View) -> Action | None:
        """Clicks away the menu or the selection that a flag gesture has brought up in place of a flag."""
        pending = self._game.pending
        in_the_way = view.phase is Phase.HIDDEN and view.place not in (Place.VEILED, Place.MOVED)
        is_due = CALM < view.odd_for < HIDDEN_LIMIT and (
            not pending.has_met_a_menu or pending.moves.idle_for > SILENCE
        )
        own_doing = pending.moves.trying_a_flag or pending.moves.may_have_selected or pending.opened_by_flag
        if not (own_doing and in_the_way and is_due):
            return None
        if view.place.hides_behind_a_window and view.odd_for > LASTING and not pending.has_met_a_menu:
            # The menu hides every open cell. It starts at the pointer, and so spares a corner of that cell.
            cells, reach = positions(pending.moves.flagging & view.proofs.safe), round(view.grid.pitch / 3)
            corners = [(x - reach, y - reach) for x, y in map(view.frame.centre, cells)]
            if corners:
                return Step(Tap(corners, view.window), CALM, sent=pending.menu_came_up)
        return harmless_tap(view, sent=pending.menu_came_up, patience=CALM)

    def wait_out(self, view: View) -> Action | None:
        """Whatever comes up in mid-game is not the bot's to close."""
        hand = self._hand
        if view.phase is not Phase.HIDDEN:
            if not hand.holding:
                hand.take()
                self._game.gained_at = view.time
                return []
            return None
        if hand.holding and view.place not in (Place.COVERED, Place.MOVED) and view.odd_for > SILENCE:
            self._tell(Said(f"{LEFT_TO_YOU} The mouse is yours until it is gone."))
            hand.let_go()
        if view.odd_for > (HIDDEN_LIMIT if hand.holding else SILENCE + self._game.settings.wait):
            raise Stopped(Stop.HIDDEN, view.reason)
        return (hand.holding and self.uncover_last_click(view)) or []

    def give_up(self, view: View) -> Action | None:
        game = self._game
        if view.reason == IMPOSSIBLE and view.still_for > SILENCE:
            raise Stopped(Stop.IMPOSSIBLE)
        if view.phase is Phase.PLAYING and game.clicks and not view.confirmed and not game.pending:
            raise Stopped(Stop.NOT_A_GAME, "It got one click.")
        if view.phase is Phase.PLAYING and (cell := game.pending.deaf):
            raise Stopped(Stop.IGNORED, f"The cell at {cell_name(cell)} stays as it is.")
        opened = view.board.cells[view.board.opened]
        if len(opened) > MOST_BLIND and (opened == UNKNOWN_NUMBER).all():
            raise Stopped(Stop.UNREADABLE, "No click has shown a number.")
        if view.time - game.gained_at > STALL_LIMIT + 3 * game.settings.pace:
            raise Stopped(Stop.IGNORED if game.clicks and game.gestures.lag is None else Stop.STALLED)
        return None

    def uncover_last_click(self, view: View) -> Action | None:
        """Takes the pointer off the board. Some games keep a cursor of their own, which a click must move."""
        game, moves, seen = self._game, self._game.pending.moves, view.frame.reading.board.cells
        unclear = not view.settled or game.pending or (seen == UNREADABLE).any()
        if not unclear or min(view.still_for + game.gestures.habits.animation, moves.idle_for) <= CALM / 2:
            return None
        if moves.pointer_on:
            area = view.frame.area
            return Step(Hover((area.right - 1, area.middle[1])), FLICKER / 2)
        cell, is_lit = moves.last_clicked, strange(seen)
        if cell and self._lit:
            game.gestures.keeps_cursor |= bool(is_lit[cell] and not is_lit[self._lit])
        if (
            not cell
            or not is_lit[cell]
            or view.board.cells[cell] < UNKNOWN_NUMBER
            or (seen == UNREADABLE).sum() > FEW_CELLS
        ):
            return None
        # After the game's end, a click may restart it.
        no_mine = view.proofs.safe[cell] or beside(seen == 0)[cell] or game.gestures.keeps_cursor
        is_due = game.gestures.keeps_cursor or moves.idle_for > (moves.lag or 0)  # It may only be pressed.
        if no_mine and is_due and view.place is Place.IN_VIEW and not (view.mines_shown or view.progress):
            return harmless_tap(view, sent=lambda: setattr(self, "_lit", cell), patience=FLICKER / 2)
        return None

    def press_start(self, view: View) -> Action | None:
        """A fresh board that ignores its first click may wait for Start, or for a card to be closed."""
        pending = self._game.pending
        # A plain click and a held one come first, unless a card shows.
        if pending or pending.silences < 2 - view.obscured.any() or view.board.opened.any():
            return None
        if self._starts is None:
            message, box = view.surroundings.message(view.obscured, all_new=True)
            closers = message.closers if view.obscured.any() and message.is_about_the_game else []
            own = [control.shifted(box.x, box.y).middle for control in closers + message.starts]
            menu = [pixel for pixel, _ in self._search.menu(view.window)]
            self._starts = [] if view.window.guessed else (own[: len(closers)] or menu or own)[:MOST_STARTS]
        if not self._starts:
            return None
        self._game.gestures.hold = self._game.gestures.habits.hold
        starts = self._starts
        return Step(Tap(starts[:1], view.window), 2 * CALM, sent=lambda: starts.pop(0))
