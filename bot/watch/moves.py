"""What the player has done in this game. The same picture means other things before and after a click."""

from __future__ import annotations

import numpy as np

from bot.watch.masks import COVERED, Cells, Mask, numbers
from solver.board import Position


class Moves:
    """`play.pending` writes it and the follower reads it. It stays empty while a person plays."""

    def __init__(self, shape: tuple[int, ...], by_bot: bool = True) -> None:
        self.by_bot = by_bot
        self.opening: Mask = np.zeros(shape, bool)
        """Cells that unanswered clicks are to open."""
        self.flagging: Mask = np.zeros(shape, bool)
        """Cells whose flag gesture is unanswered."""
        self.flagged: Mask = np.zeros(shape, bool)
        """Cells that ever got the flag gesture."""
        self.chorded: Mask = np.zeros(shape, bool)
        """Cells that a chord was to open."""
        self.turns = np.zeros(shape, int)
        """The number of the last click that was to open each cell, or 0."""
        self.unanswered = 0
        """How many clicks to open cells await their answer."""
        self.guessed: Mask = np.zeros(shape, bool)
        """Cells that were clicked without proof."""
        self.pointer_on: Position | None = None
        self.last_clicked: Position | None = None
        """Some games keep a cursor of their own on this cell."""
        self.idle_for = 0.0
        """Seconds since the pointer last moved or clicked."""
        self.lag: float | None = None
        """Seconds in which the game answers a click, once it has answered one."""
        self.ignored: Position | None = None
        """A cell whose click got no answer in all the time that any game takes, until some click gets one."""
        self.trying_a_flag = False
        """Whether a gesture is under way that may bring up a menu in place of a flag."""
        self.may_have_selected = False
        """Whether the last click was made with Shift, which selects the text of the cells on a page."""
        self.wants_no_flags = False
        """Whether the game has no flags, or has stopped taking them now that the board is cleared."""

    @property
    def clicked(self) -> Mask:
        return self.turns > 0

    def chorded_blanks(self, seen: Cells, outlasted_a_press: bool) -> Mask:
        """Blanks that a chord has opened for good, though in some games no opening spreads from them.

        They are no longer pressed once another cell of the same chord shows a number.
        """
        answered = np.isin(self.turns, self.turns[self.chorded & numbers(seen)])
        return np.asarray(self.chorded & (seen == 0) & (answered | outlasted_a_press))

    def outlived(self, seen: Cells) -> Mask:
        """Clicked cells after which the game went on, since it answered a later click."""
        return self.clicked & (self.turns < self.turns[seen != COVERED].max(initial=0))
