"""Clicks that the picture has not answered yet, and how long to wait for them.

A click counts as lost once a later one has been answered. Silence shows nothing, since the game may be
frozen, so it is waited out. Only a game that is known to lose clicks gets less patience.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from bot.play.actions import Click, Kind
from bot.play.gestures import HOLD, Gestures
from bot.ports import Gesture
from bot.watch.clock import SILENCE
from bot.watch.masks import COVERED, FLAG, MINE, UNKNOWN_NUMBER, UNREADABLE, beside
from bot.watch.moves import Moves
from bot.watch.proofs import Progress
from bot.watch.view import View
from solver.board import Position

LEAST_PATIENCE = 0.3
WAKING_PATIENCE = 0.5
KEEPING_UP = 0.08
SILENT_TRIES, TRIES = 3, 6
"""Clicks on one cell before it counts as deaf, in a game that loses no clicks and in one that does."""


@dataclass(frozen=True, eq=False)
class _Sent:
    click: Click
    gesture: Gesture
    turn: int
    at: float
    before: int
    careful: bool
    """Whether a second click could do harm if this one is only late."""
    waking: bool
    """Whether the window had not the focus. macOS spends such a click on giving it."""
    heard: bool = False


class Pending:
    """Keeps `moves` true to the clicks that are under way, and tells `gestures` how each has fared."""

    def __init__(self, shape: tuple[int, ...], gestures: Gestures) -> None:
        self.moves, self._gestures = Moves(shape), gestures
        self._sent: list[_Sent] = []
        self._turn = self._last_answered = 0
        self._tries: Counter[Position] = Counter()
        """Clicks on each cell since it last answered."""
        self.flag_landed = False
        """Whether the last click that was answered was a flag, and brought up no menu."""
        self.opened_by_flag = False
        """Whether the last click was a flag gesture that opened its cell. A menu may still follow it."""
        self.silences = 0
        """How often a click to open a cell has gone unanswered."""
        self.deaf: Position | None = None
        """A cell that stayed as it was, however often it was clicked."""

    def __bool__(self) -> bool:
        return bool(self._sent)

    def is_behind(self, view: View) -> bool:
        """Whether the game has fallen behind. More clicks would only queue up for whatever it shows next."""
        waiting = (sent.at for sent in self._sent if sent.turn > self._last_answered)
        return view.time - next(waiting, view.time) > KEEPING_UP + 1.5 * (self._gestures.lag or 0)

    def add(self, click: Click, gesture: Gesture, view: View, waking: bool) -> None:
        moves, cell = self.moves, click.cell
        self._turn, self.opened_by_flag = self._turn + 1, False
        careful = click.kind is Kind.OPEN and bool(view.proofs.unsafe_to_click_twice[cell])
        self._sent.append(
            _Sent(click, gesture, self._turn, view.time, view.board.cells[cell], careful, waking)
        )
        self._tries[cell] += 1
        moves.may_have_selected = gesture is Gesture.SHIFT_CLICK
        if click.kind is Kind.FLAG:
            moves.flagged[cell] = True
        else:
            moves.turns[click.targets] = self._turn
            moves.chorded[click.targets] = click.kind is Kind.CHORD
        moves.guessed[cell] |= click.kind is Kind.OPEN and not view.proofs.safe[cell]
        self._mark(click)

    def settle(self, view: View) -> None:
        """Drops the clicks that the picture has answered, and those that it never will."""
        gestures = self._gestures
        if answered := self._take([sent for sent in self._sent if self._is_answered(sent, view)]):
            retried = any(self._tries[sent.click.cell] > 1 for sent in answered)
            if retried and gestures.lag is None and gestures.hold:
                gestures.learn(hold=gestures.hold)
            elif self.moves.ignored and gestures.lag is not None:
                gestures.dropped(again=False)
            gestures.landed(len(answered), max(view.changed_at - answered[-1].at, 0))
            # A cell beside a blank may have been opened by an earlier click, and its own be still to come.
            by_opening = beside(view.board.cells == 0)
            own = [sent.turn for sent in answered if not by_opening[sent.click.cell]]
            self._last_answered, self.moves.ignored = max([self._last_answered, *own]), None
        for sent in answered:
            self._answered(sent, view)
        overdue = self._take([sent for sent in self._sent if self._is_overdue(sent, view)])
        shown = [sent for sent in overdue if view.seen.cells[sent.click.cell] != UNREADABLE]
        again = any(self._tries[sent.click.cell] > 1 for sent in overdue)
        overtaken = any(sent.turn < self._last_answered for sent in shown)
        if overtaken or (again and gestures.loses_clicks and overdue[0].click.kind is Kind.OPEN):
            gestures.dropped(again)
        for sent in overdue:
            self._missed(sent, view)

    @property
    def has_met_a_menu(self) -> bool:
        return any(sent.heard for sent in self._sent)

    def menu_came_up(self) -> None:
        """A menu shows that the game has heard the flag gesture, so its answer is not long in coming."""
        self._sent = [replace(sent, heard=True) for sent in self._sent]

    def _is_answered(self, sent: _Sent, view: View) -> bool:
        cells, click = view.board.cells, sent.click
        if click.kind is Kind.FLAG:
            return bool(cells[click.cell] not in (sent.before, UNREADABLE))
        flagged_instead = cells[click.cell] == FLAG and not self.moves.flagged[click.cell]
        return bool(
            flagged_instead or cells[click.cell] == MINE or (cells[click.targets] <= UNKNOWN_NUMBER).all()
        )

    def _answered(self, sent: _Sent, view: View) -> None:
        gestures, cell, kind = self._gestures, sent.click.cell, sent.click.kind
        del self._tries[cell]
        self.flag_landed = kind is Kind.FLAG and not (view.board.opened[cell] or sent.heard)
        if kind is Kind.CHORD:
            gestures.chord_landed()
        elif kind is Kind.OPEN and view.board.cells[cell] == FLAG:
            self.moves.turns[cell], self.moves.flagged[cell], self.moves.guessed[cell] = 0, True, False
            gestures.open_gave_a_flag(sent.gesture)
        elif kind is Kind.FLAG and view.board.opened[cell] and not self.moves.clicked[cell]:
            self.opened_by_flag = True
            gestures.flag_failed(opened=True)
        elif kind is Kind.FLAG and view.board.cells[cell] == COVERED:
            gestures.flag_came_off()

    def _is_overdue(self, sent: _Sent, view: View) -> bool:
        """A game that is still repainting, or shows a cell pressed, is still working on its clicks."""
        gestures = self._gestures
        lag = 1.5 * (gestures.lag or 0)
        if (sent.waking and view.seen.cells[sent.click.cell] == COVERED) or sent.heard:
            patience = WAKING_PATIENCE if sent.waking else LEAST_PATIENCE
        elif sent.careful or not (sent.turn < self._last_answered or gestures.loses_clicks):
            patience = max(SILENCE, LEAST_PATIENCE + lag)
        else:
            patience = lag + min(LEAST_PATIENCE * 2.0 ** (self._tries[sent.click.cell] - 1), SILENCE)
        return (
            view.time - max(sent.at, view.changed_at) > patience
            and not view.pressed[sent.click.targets].any()
        )

    def _missed(self, sent: _Sent, view: View) -> None:
        gestures, moves, cell, kind = self._gestures, self.moves, sent.click.cell, sent.click.kind
        tries, lossy = self._tries[cell], gestures.loses_clicks
        if sent.waking:
            del self._tries[cell]
        elif kind is Kind.CHORD and not (gestures.chord.known and tries < SILENT_TRIES):
            gestures.chord.known = False
            gestures.chord_failed()
            del self._tries[cell]
        elif kind is Kind.FLAG and view.progress is Progress.CLEARED and not self.flag_landed:
            moves.wants_no_flags = tries >= (SILENT_TRIES if lossy else 1)
        elif kind is Kind.FLAG and not gestures.flag.known:
            # A mark that does not come off was a number that the gesture opened, and that cannot be read.
            stuck = sent.before != COVERED and tries > 1
            moves.flagged[cell] &= not stuck
            moves.turns[cell] = sent.turn * stuck
            gestures.flag_failed(opened=stuck)
        else:
            is_silent = tries >= (SILENT_TRIES if lossy else 1) and sent.turn > self._last_answered
            moves.ignored = cell if is_silent and view.seen.cells[cell] == COVERED else None
            self.silences += 1
            gestures.hold = HOLD if gestures.lag is None else gestures.hold
            self.deaf = cell if tries >= (TRIES if lossy else SILENT_TRIES) else self.deaf

    def _take(self, taken: list[_Sent]) -> list[_Sent]:
        if taken:
            self._sent, moves = [sent for sent in self._sent if sent not in taken], self.moves
            moves.opening, moves.flagging = np.zeros_like(moves.opening), np.zeros_like(moves.opening)
            moves.unanswered, moves.trying_a_flag = 0, False
            for sent in self._sent:
                self._mark(sent.click)
        return taken

    def _mark(self, click: Click) -> None:
        moves = self.moves
        if click.kind is Kind.FLAG:
            moves.flagging |= click.expects
            moves.trying_a_flag = not self.flag_landed
        else:
            moves.opening |= click.expects
            moves.unanswered += 1
