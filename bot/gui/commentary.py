"""Tells the window what the bot sees and why it clicks, no more often than an eye can follow."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace

from bot.events import Clicked, Event, Found, Outcome, Result, Said, Saw
from bot.gui.messages import Play, Played, Shown
from bot.ports import Gesture
from bot.review.scoresheet import Scoresheet
from solver import Advice, Board, Move, explain
from vision import Grid
from vision.draw import annotate
from vision.grid import Picture

EVERY = 0.1
READABLE_PACE = 0.3
"""From so many seconds between clicks, each click is shown with its reason."""


class Commentary:
    _frame: Picture
    _seen: Board
    _grid: Grid

    def __init__(self, send: Callable[[object], None], job: Play) -> None:
        self._send, self._slow = send, job.moves is not None or job.options.pace >= READABLE_PACE
        self._sheet, self._sent_at = Scoresheet(), 0.0
        self._advice: Advice | None = None

    def __call__(self, event: Event) -> None:
        match event:
            case Said():
                self._send(event)
            case Found(picture, reading, area):
                self._frame, self._seen = picture[area.slices], reading.board
                self._grid = reading.grid.shifted(-area.x, -area.y)
                self._send(Shown(self._frame))
            case Saw(frame, board):
                self._frame, self._seen = frame, board
                if not self._slow and time.perf_counter() > self._sent_at + EVERY:
                    self._sent_at = time.perf_counter()
                    self._send(Shown(frame))
            case Clicked():
                self._clicked(event)
            case Outcome():
                if self._advice and event.result is not Result.STOPPED:
                    self._sheet.end(event.result, self._seen)
                    self._send(Played(self._sheet.played()))
                    self._send(Shown(self._frame, event.reason))
                self._sheet, self._advice = Scoresheet(), None

    def _clicked(self, click: Clicked) -> None:
        advice, cell = click.advice, click.cell
        if advice is not self._advice:
            self._advice = advice
            self._sheet.position(advice.board, time=time.perf_counter())
        opens = click.gesture not in (Gesture.RIGHT, Gesture.CTRL_CLICK)
        self._sheet.click(cell, opens, time.perf_counter())
        if not (opens and advice.board.covered[cell]):
            return
        if cell in advice.safe and not self._slow:
            self._send(Shown(reason="It is opening cells that are proven safe."))
            return
        if cell in advice.safe:
            advice = replace(advice, move=Move(cell, 0.0, proven=True))
        reason = explain(advice, cell)
        self._send(Shown(annotate(self._frame, self._grid, advice, reason.cells), reason.short))
