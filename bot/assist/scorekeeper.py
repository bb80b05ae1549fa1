"""Keeps the score of each game that a person plays, records it if asked, grades it and keeps it."""

from __future__ import annotations

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from bot.desktop.signals import unbroken
from bot.events import Event, Found, Listener, Result, Said, Saw
from bot.record.recorder import Recorder
from bot.review.kept import keep
from bot.review.played import PlayedGame, Turn
from bot.review.review import grade_turn, review_game
from bot.review.scoresheet import Scoresheet
from bot.review.words import one_line
from bot.watch.camera import Frame
from bot.watch.masks import COVERED, MINE, QUESTION, strange
from solver import advise, explain
from solver.board import Board, ImpossibleBoard, Position, positions
from solver.grading import Grade
from solver.reasons.phrases import name_pattern, risk_words

STANDS_OUT = 20
"""The least difference in mean colour by which a game marks the mine that went off."""


@dataclass(frozen=True)
class Graded(Said):
    """The line that says how a game went."""

    verdict: str


class Scorekeeper:
    def __init__(self, tell: Listener, recorder: Recorder | None = None) -> None:
        self._tell, self._recorder = tell, recorder
        self._sheet: Scoresheet | None = None
        self._found: Found | None = None
        self._frame: Saw | None = None
        self._recording = False
        self._first_seen = 0.0
        self._grader = ThreadPoolExecutor(1)
        """An expert game takes seconds to grade, and by then a keen player has begun the next."""
        self._grading: deque[Future[list[Said]]] = deque()
        self.last_click: Position | None = None
        self.remark = ""
        """What was wrong with the last move, if anything."""

    def __call__(self, event: Event) -> None:
        """Frames are held back until a move shows which game they belong to, and that it is played."""
        if isinstance(event, Found):
            self._found, self._frame, self._recording = event, None, False
        elif isinstance(event, Saw):
            self._frame = event
            if self._recording and self._recorder:
                self._recorder(event)

    def position(self, board: Board, pointer: Position | None, time: float) -> None:
        if self._sheet and not self._sheet.continues_in(board):
            self.end(Result.STOPPED)
        sheet = self._sheet = self._sheet or Scoresheet()
        if sheet.boards and np.array_equal(board.cells, sheet.boards[-1].cells):
            return
        self._first_seen = self._first_seen if sheet.boards else time
        sheet.position(board, pointer, time)
        if turn := sheet.last_turn():
            self.last_click, self.remark = turn.cells[0], _remark(turn)
            if self.remark:
                self._tell(Said(self.remark))
        if self._recorder and len(sheet.boards) > 1:
            self._record(self._recorder, first=len(sheet.boards) == 2)
            self._recorder.position(sheet.boards[-1], pointer, time)

    @unbroken()  # Ctrl+C in here would lose the game, or leave a half-started thread for the exit to wait on
    def end(
        self,
        result: Result,
        frame: Frame | None = None,
        pointer: Position | None = None,
        time: float | None = None,
    ) -> None:
        """`frame` shows the ending, and `pointer` is the cell that the mouse was on as it began."""
        if (sheet := self._sheet) is None:
            return
        seen = frame.reading.board if frame else sheet.boards[-1]
        hit = _fatal_cell(sheet.boards[-1], frame, pointer) if frame and result is Result.LOST else None
        if self._recorder and (len(sheet.boards) > 1 or frame):
            if len(sheet.boards) == 1:
                self._record(self._recorder, first=True)
            self._recorder.end(result, seen, hit, pointer, time)
        self._sheet, self._recording, self.last_click, self.remark = None, False, None, ""
        sheet.end(result, seen, hit, pointer, time)
        self._grading.append(self._grader.submit(_grade_and_keep, sheet.played()))

    def announce(self, wait: bool = False) -> None:
        """Tells of each game whose grading is done, or with `wait` of them all."""
        while self._grading and (wait or self._grading[0].done()):
            for said in self._grading.popleft().result():
                self._tell(said)

    def _record(self, recorder: Recorder, first: bool) -> None:
        assert self._sheet
        if not self._recording:
            self._recording = True
            for event in (self._found, self._frame):
                if event:
                    recorder(event)
        if first:
            recorder.position(self._sheet.boards[0], at=self._first_seen)


def _grade_and_keep(game: PlayedGame) -> list[Said]:
    """Returns what to tell the person. A game that was given up at its first click is not kept."""
    try:
        review = review_game(game)
    except ImpossibleBoard:
        return [Said(f"The game is {game.result}. It was misread, so it cannot be graded.")]
    has_ended = game.result is not Result.STOPPED
    said: list[Said] = [Graded(one_line(review), review.verdict)] if review.steps or has_ended else []
    if len(review.moves) > (0 if has_ended else 1):
        try:
            keep(review)
        except OSError as error:
            said.append(Said(f"The game could not be kept. {error.filename}: {error.strerror}."))
    return said


def _remark(turn: Turn) -> str:
    """The remark names the pattern that was missed, but leaves the cell for the person to find."""
    try:
        advice = advise(turn.board, "safest")
    except ImpossibleBoard:
        return ""
    move = grade_turn(advice, turn) if advice.safe else None
    if move is None or move.grade is not Grade.NEEDLESS:
        return ""
    pattern = explain(advice, move.best).pattern
    by = f" by {name_pattern(pattern)}" if pattern else ""
    return f"That guess was needless: it risked {risk_words(advice, move.risk)}, and a cell was safe{by}."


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
