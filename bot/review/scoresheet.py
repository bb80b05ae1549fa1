"""Works out the moves of a game from what was seen of it: its positions, and the bot's own clicks."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.events import Result
from bot.review.played import PlayedGame, Turn
from bot.watch.masks import COVERED, FLAG, MINE, UNKNOWN_NUMBER, Mask, beside, mask_of, patches, spread
from solver.board import Board, Position, Source, positions
from solver.game import count_around

MOST_IN_A_CHORD = 8


class _Sight(NamedTuple):
    board: Board
    pointer: Position | None
    """The cell that the mouse was on."""
    time: float | None


class Scoresheet:
    """Times are in seconds, on any one clock. Recordings of earlier releases have none."""

    def __init__(self) -> None:
        self.boards: list[Board] = []
        self._sights: list[_Sight] = []
        self._opens: dict[Position, tuple[int, float | None]] = {}
        """The cells that the bot opened, each with the index of the board that it saw, and the time."""
        self._clicks = 0
        self._result = Result.STOPPED
        self._ending: _Sight | None = None
        self._hit: Position | None = None

    def position(self, board: Board, pointer: Position | None = None, time: float | None = None) -> None:
        """`pointer` is the cell that the mouse was on. An open cell stays open, whatever hides it."""
        cells = np.where(board.opened | board.covered, board.cells, COVERED)
        if self._sights:
            last = self._sights[-1].board
            cells = np.where(last.opened & ~board.opened, last.cells, cells)
        self.boards.append(replace(board, cells=cells))
        self._sights.append(_Sight(self.boards[-1], pointer, time))

    def last_turn(self) -> Turn | None:
        """What the person opened to reach the last position."""
        return _turn(*self._sights[-2:]) if len(self._sights) > 1 else None

    def click(self, cell: Position, opens: bool, time: float | None = None) -> None:
        """A click of the bot's, on the last position."""
        self._clicks += 1
        board = self._sights[-1].board
        chorded = (near for near in board.neighbours(cell) if board.cells[near] == COVERED)
        for target in (chorded if board.opened[cell] else [cell]) if opens else ():
            self._opens.setdefault(target, (len(self._sights) - 1, time))

    def end(
        self,
        result: Result | None,
        seen: Board,
        hit: Position | None = None,
        pointer: Position | None = None,
        time: float | None = None,
    ) -> None:
        """`seen` is how the last frame was read. With no `result`, that and the bot's clicks must tell."""
        hit = hit or next((cell for cell in reversed(self._opens) if seen.cells[cell] == MINE), None)
        if result is None:
            cleared = (~seen.opened).sum() == self.boards[-1].mines
            result = Result.LOST if hit else Result.WON if cleared else Result.STOPPED
        elif result is Result.LOST and self._opens:
            hit = hit or next(reversed(self._opens))
        self._result, self._hit = result, hit if result is Result.LOST else None
        self._ending = None if result is Result.STOPPED else _Sight(seen, pointer, time)

    def continues_in(self, board: Board) -> bool:
        """Says whether the board is a later position of the same game."""
        last = self.boards[-1]
        if board.cells.shape != last.cells.shape:
            return False
        shown = last.cells < UNKNOWN_NUMBER
        changed = shown & (board.cells != last.cells) & (board.covered | (board.cells < UNKNOWN_NUMBER))
        return bool(changed.sum() <= shown.sum() // 10)  # a few may have been misread

    def played(self) -> PlayedGame:
        last = self._last()
        layout = self._layout(last)
        turns = self._turns(last)
        if layout is not None:  # the player knew the total, even where it could not be read
            told = {turn.board: turn.board.with_total(int(layout.sum()), Source.READ) for turn in turns}
            turns = [replace(turn, board=told[turn.board]) for turn in turns]
        moves = [turn for turn in turns if not turn.flag]
        flagged = [board.cells == FLAG for board in self.boards if not self._is_won_on(board, last)]
        clicks = self._clicks or len(moves) + sum(int((one != two).sum()) for one, two in pairwise(flagged))
        from_the_start = not self.boards[0].opened.any()
        start, seconds = moves[0].time if moves and from_the_start else self._sights[0].time, None
        times = [turn.time for turn in turns if turn.time is not None]
        if start is not None and moves and len(times) == len(turns):
            turns = [replace(turn, time=time - start) for turn, time in zip(turns, times, strict=True)]
            unblamed = self._result is Result.LOST and not moves[-1].fatal
            end = self._ending.time if unblamed and self._ending else moves[-1].time
            seconds = None if end is None else round(end - start, 3)
        return PlayedGame(
            self._result, turns, last, layout, clicks if from_the_start else None, bool(self._clicks), seconds
        )

    def _turns(self, last: Board) -> list[Turn]:
        first = self._sights[0]
        sights = [first._replace(board=replace(first.board, cells=_unflagged(first.board))), *self._sights]
        if self._result is Result.WON and self._ending:  # the last click may have come with the ending
            cells = np.where(last.opened, last.cells, sights[-1].board.cells)
            sights.append(self._ending._replace(board=replace(last, cells=cells)))
        turns: list[Turn] = []
        for index, (before, after) in enumerate(pairwise(sights), -1):
            if not self._is_won_on(after.board, last):
                flags = positions((after.board.cells == FLAG) & (before.board.cells != FLAG))
                turns += [Turn(before.board, (cell,), after.time, flag=True) for cell in flags]
            if not self._opens:
                turns += filter(None, [_turn(before, after)])
            turns += self._bots_turns(index + 1)
        if self._result is Result.LOST and self._ending and not self._opens:
            turns += filter(None, [_fatal_turn(sights[-1].board, self._ending, self._hit)])
        return turns

    def _bots_turns(self, index: int) -> list[Turn]:
        opens = [(cell, time) for cell, (seen, time) in self._opens.items() if seen == index]
        return [Turn(self._sights[index].board, (cell,), t, fatal=cell == self._hit) for cell, t in opens]

    def _is_won_on(self, board: Board, last: Board) -> bool:
        """A game may flag its own mines as it is won."""
        return self._result is Result.WON and bool(board.opened.sum() >= last.opened.sum())

    def _last(self) -> Board:
        """The last position, with what the ending added to it."""
        last = self._sights[-1].board
        if self._ending is None:
            return last
        return replace(last, cells=np.where(last.opened, last.cells, self._ending.board.cells))

    def _layout(self, last: Board) -> Mask | None:
        """The mines, if the ending shows a set of them that fits the numbers and the total."""
        layout = ~last.opened if self._result is Result.WON else np.isin(last.cells, (MINE, FLAG))
        shown = last.cells < UNKNOWN_NUMBER
        fits = (count_around(layout) == last.cells)[shown].all()
        if last.source in (Source.GIVEN, Source.READ):
            whole = layout.sum() == last.mines
        else:
            whole = self._result is Result.WON or (last.cells == MINE).sum() > 1
        return np.asarray(layout) if fits and whole and self._result is not Result.STOPPED else None


def _unflagged(board: Board) -> NDArray[np.int8]:
    return np.where(board.cells == FLAG, COVERED, board.cells)


def _fatal_turn(before: Board, ending: _Sight, hit: Position | None) -> Turn | None:
    """A chord, if a number with all its flags touches the mine, and was under the mouse or opened others."""
    after, flags = ending.board, count_around(before.cells == FLAG)
    opened = after.opened & ~before.opened
    chords = []
    for number in (
        positions((flags > 0) & (before.cells == flags)) if not hit or ending.pointer != hit else ()
    ):
        targets = [cell for cell in before.neighbours(number) if before.cells[cell] == COVERED]
        mines = [cell for cell in targets if (cell == hit if hit else after.cells[cell] == MINE)]
        evidence = number == ending.pointer, sum(opened[cell] for cell in targets)
        if mines and any(evidence):
            chords.append((evidence, number, mines))
    if chords:
        _, number, mines = max(chords)
        return Turn(before, tuple(mines), ending.time, chord=number, fatal=True)
    if hit and before.covered[hit]:
        return Turn(before, (hit,), ending.time, in_order=not 0 < opened.sum() <= MOST_IN_A_CHORD, fatal=True)
    return None


def _turn(earlier: _Sight, later: _Sight) -> Turn | None:
    """What the person did between two positions. An opening that is still spreading is no move."""
    before, (after, pointer, time) = earlier.board, later
    opened, blanks = after.opened & ~before.opened, after.cells == 0
    opened &= ~beside(spread(before.cells == 0, through=blanks))
    if not opened.any():
        return None
    blanks &= opened
    clicks = len(patches(blanks)) + (opened & ~blanks & ~beside(blanks)).sum()
    # The rim of an opening may have been clicked first, but a blank must have been.
    needed = blanks | (opened & ~beside(blanks))
    likeliest = positions(needed & mask_of([pointer], opened.shape)) + positions(needed) + positions(opened)
    return Turn(before, tuple(dict.fromkeys(likeliest)), time, in_order=bool(clicks == 1))
