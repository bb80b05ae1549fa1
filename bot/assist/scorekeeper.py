"""Keeps the score of each game that a person plays, records it if asked, and says how it went."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bot.events import Event, Found, Listener, Result, Said, Saw
from bot.record.recorder import Recorder
from bot.review.played import PlayedGame
from bot.review.review import review_game
from bot.review.scoresheet import Scoresheet
from bot.review.words import one_line
from bot.watch.camera import Frame
from bot.watch.masks import COVERED, MINE, QUESTION, strange
from solver.board import Board, ImpossibleBoard, Position, positions

STANDS_OUT = 20
"""The least difference in mean colour by which a game marks the mine that went off."""


@dataclass(frozen=True)
class Graded(Said):
    """The line that says how a game went, with the game itself."""

    game: PlayedGame


class Scorekeeper:
    def __init__(self, tell: Listener, recorder: Recorder | None = None) -> None:
        self._tell, self._recorder = tell, recorder
        self._sheet: Scoresheet | None = None
        self._found: Found | None = None
        self._frame: Saw | None = None
        self._recording = False

    def __call__(self, event: Event) -> None:
        """Frame are held back until a move shows which game they belong to, and that it is played."""
        if isinstance(event, Found):
            self._found, self._frame, self._recording = event, None, False
        elif isinstance(event, Saw):
            self._frame = event
            if self._recording and self._recorder:
                self._recorder(event)

    def position(self, board: Board, pointer: Position | None) -> None:
        if self._sheet and not self._sheet.continues_in(board):
            self.end(Result.STOPPED)
        sheet = self._sheet = self._sheet or Scoresheet()
        if sheet.boards and np.array_equal(board.cells, sheet.boards[-1].cells):
            return
        sheet.position(board, pointer)
        if self._recorder and len(sheet.boards) > 1:
            self._record(self._recorder, first=len(sheet.boards) == 2)
            self._recorder.position(sheet.boards[-1], pointer)

    def end(self, result: Result, frame: Frame | None = None, pointer: Position | None = None) -> None:
        """`frame` shows the ending, and `pointer` is the cell that the mouse was on as it began."""
        if (sheet := self._sheet) is None:
            return
        seen = frame.reading.board if frame else sheet.boards[-1]
        hit = _fatal_cell(sheet.boards[-1], frame, pointer) if frame and result is Result.LOST else None
        if self._recorder and (len(sheet.boards) > 1 or frame):
            if len(sheet.boards) == 1:
                self._record(self._recorder, first=True)
            self._recorder.end(result, seen, hit)
        self._sheet, self._recording = None, False
        sheet.end(result, seen, hit)
        try:
            review = review_game(game := sheet.played())
        except ImpossibleBoard:
            self._tell(Said(f"The game is {result}. It was misread, so it cannot be graded."))
            return
        if review.steps or frame:
            self._tell(Graded(one_line(review), game))

    def _record(self, recorder: Recorder, first: bool) -> None:
        assert self._sheet
        if not self._recording:
            self._recording = True
            for event in (self._found, self._frame):
                if event:
                    recorder(event)
        if first:
            recorder.position(self._sheet.boards[0])


def _fatal_cell(before: Board, frame: Frame, pointer: Position | None) -> Position | None:
    """The only mine, or the one in another colour than the rest, or else the one under the mouse."""
    seen = frame.reading.board.cells
    mines = positions(((seen == MINE) | strange(seen)) & np.isin(before.cells, (COVERED, QUESTION)))
    if len(mines) == 1:
        return mines[0]
    if len(mines) > 2:
        colours = np.array([frame.cell_picture(cell).mean((0, 1)) for cell in mines])
        oddness = np.abs(colours - np.median(colours, axis=0)).max(axis=1)
        if oddness.max() > max(STANDS_OUT, 2 * np.sort(oddness)[-2]):
            return mines[oddness.argmax()]
    return pointer if pointer in mines else None
