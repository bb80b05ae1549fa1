"""The person plays, and the bot keeps its marks true to the position. Nothing here can move the mouse."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from dataclasses import replace

import numpy as np

from bot.assist.caption import Caption
from bot.assist.efficient import efficient_hint
from bot.assist.hints import Depth, Hint, hint
from bot.assist.lookout import Lookout
from bot.assist.overlay import View, laid_over
from bot.assist.scorekeeper import Scorekeeper
from bot.assist.unmarked import UnmarkedScreen, cells_with, differing
from bot.events import Event, Found, Listener, Result, tell_all
from bot.ports import Desktop
from bot.record.recorder import Recorder
from bot.settings import Settings
from bot.watch.camera import Place
from bot.watch.clock import CALM, FLICKER
from bot.watch.follower import Follower
from bot.watch.masks import Mask, beside
from bot.watch.view import Phase
from bot.watch.view import View as GameView
from bot.watch.watcher import BUSY_FOR, BUSY_POLL, Watcher
from solver import Advice
from solver.board import Position, positions
from solver.moves import Style
from solver.reasons import simplest_move
from vision.draw import draw_marks
from vision.grid import Box, Picture

Suggestion = tuple[Advice, Hint]
AT_REST = 0.25
"""Seconds between frames of a board that stands still, and the longest that the window's events wait."""
RESTING = 0.35
"""Seconds on one cell after which the mouse asks about it."""
ENDINGS = {Phase.WON: Result.WON, Phase.LOST: Result.LOST, Phase.OVER: Result.STOPPED}


class DryRun:
    def __init__(
        self,
        desktop: Desktop,
        view: View,
        caption: Caption,
        settings: Settings,
        tell: Listener,
        hint_key: Callable[[], bool] | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        """With a `hint_key`, which says whether it was pressed, the advice is shown only when asked for."""
        self._screen = UnmarkedScreen(desktop.screen, view, desktop.clock)
        self._desktop, self._view, self._caption, self._hint_key = desktop, view, caption, hint_key
        self._scorekeeper = Scorekeeper(tell, recorder)
        tell = tell_all(tell, self._scorekeeper, self._note_counter)
        self._game: GameView | None = None
        self._watcher = Watcher(replace(desktop, screen=self._screen), settings, tell)
        self._lookout = Lookout(desktop, caption.pointer, self._take_request)
        self._marks = np.zeros((0, 0, 4), np.uint8)
        self._plain = np.zeros((0, 0, 3), np.uint8)
        """The last frame with nothing in front of the board."""
        self._counter: Box | None = None
        """In the pixels of a frame."""
        self._drawn: tuple[object, ...] | None = None
        """All that the marks on show depend on."""
        self._advice: Advice | None = None
        self._depth, self._efficient = Depth.WHY, settings.style == Style.EFFICIENT
        self._pointer: Position | None = None
        self._pointer_since = self._lifted_at = 0.0

    def suggestions(self) -> Generator[Suggestion, None, None]:
        """Yields each time the position changes or a hint is asked for, until the view is closed."""
        last = None
        try:
            while True:
                if suggestion := self.step():
                    board = suggestion[0].board
                    if last != (last := (board.rows, board.mines, self._depth)):
                        yield suggestion
                if not self._wait():
                    return
        finally:
            self._scorekeeper.end(Result.STOPPED)

    def step(self) -> Suggestion | None:
        """Takes one frame. Returns what it has drawn, if it drew anything anew."""
        view = self._game = self._watcher.look()
        self._take_request()
        if view is None:
            self._hide()
            return None
        if not view.mines_shown:  # where it was as the mines came up tells which went off
            self._follow_pointer(view)
        if _is_out_of_play(view):
            self._hide()
            if view.phase in ENDINGS:
                self._scorekeeper.end(ENDINGS[view.phase], view.frame, self._pointer)
            return None
        frame = view.frame
        if self._screen.watched != frame.area:
            if not view.settled:
                return None
            self._screen.watch(frame.area, frame.reading.grid, frame.picture)
            self._drawn, self._plain = None, frame.picture
        if (clicked := self._clicked(view)).any():
            self._lift(clicked, view)
            return None
        return self._draw(view) if _is_believed(view) else None

    def picture(self) -> Picture:
        """The board with the marks on it, as of the last suggestion."""
        return laid_over(self._plain.copy(), self._marks)

    def _wait(self) -> bool:
        """Until the next frame is due, or the person has clicked. False if they have closed the view."""
        pause, view = self._watcher.pause, self._game
        grid = view.grid if view and self._screen.watched else None
        if self._desktop.clock.perf_counter() < self._lifted_at + BUSY_FOR:
            pause = BUSY_POLL  # what the marks hid is about to show
        elif grid and view and view.still_for > 2 * CALM:
            pause = AT_REST
        naps = math.ceil(pause / AT_REST) or 1
        for _ in range(naps):
            if not self._view.is_open():
                return False
            if self._lookout.wait(pause / naps, grid):
                break
        return True

    def _take_request(self) -> bool:
        """Goes one hint deeper if the person has asked, and says whether they have."""
        asked = bool(self._hint_key and self._hint_key() | self._caption.clicked())
        self._depth = Depth(min(self._depth + asked, Depth.WHY))
        return asked

    def _draw(self, view: GameView) -> Suggestion | None:
        board, frame, earlier = view.board, view.frame, self._advice
        is_new = view.advice is not earlier
        if is_new and self._hint_key and not (earlier and np.array_equal(earlier.board.opened, board.opened)):
            self._depth = Depth.NOTHING
        self._advice, pointed_at = view.advice, self._pointed_at(view)
        beneath = self._beneath(view)
        if self._drawn == (drawn := (view.advice, self._depth, pointed_at, beneath)):
            return None
        self._drawn = drawn
        if self._efficient:
            chords = self._follower.learner.habits.chord != "none"
            advice, shown = efficient_hint(view.advice, self._depth, pointed_at, chords)
        else:
            advice = simplest_move(view.advice)
            shown = hint(advice, self._depth, pointed_at)
        self._marks = draw_marks(frame.reading.grid, shown.marks, frame.picture.shape[:2], shown.framed)
        for cell in beneath:
            self._marks[frame.reading.grid.cell_box(cell).slices] = 0
        self._screen.show(self._marks)
        counter = self._counter and self._counter.shifted(frame.area.x, frame.area.y)
        self._caption.show(shown.line, shown.more, frame.area, self._desktop.pixels(frame.window), counter)
        self._scorekeeper.position(board, self._pointer)
        return advice, shown

    def _beneath(self, view: GameView) -> list[Position]:
        """The cells that something small really covers. The reader also gives up those round them."""
        frame, obscured = view.frame, view.obscured
        if not obscured.any():
            self._plain = frame.picture
            return []
        changed = cells_with(differing(frame.picture, self._plain), frame.reading.grid) | self._screen.touched
        return positions(beside(obscured) & changed)

    def _hide(self) -> None:
        if self._screen.watched:
            self._screen.hide()
            self._caption.hide()

    def _note_counter(self, event: Event) -> None:
        if isinstance(event, Found) and (counter := event.reading.counter):
            self._counter = counter.box.shifted(-event.area.x, -event.area.y)

    @property
    def _follower(self) -> Follower:
        assert self._watcher.follower
        return self._watcher.follower

    def _follow_pointer(self, view: GameView) -> None:
        cell = view.frame.cell_at(self._caption.pointer())
        if cell != self._pointer:
            self._pointer, self._pointer_since = cell, self._desktop.clock.perf_counter()

    def _pointed_at(self, view: GameView) -> Position | None:
        cell, rested = self._pointer, self._desktop.clock.perf_counter() - self._pointer_since > RESTING
        return cell if cell and rested and view.board.covered[cell] and not view.obscured[cell] else None

    def _clicked(self, view: GameView) -> Mask:
        """The marked cells that now read otherwise, as far as the pixels round their marks show."""
        touched = self._screen.touched
        if not touched.any():
            return touched
        changed = self._follower.camera.reader.read(self._screen.patched).board.cells != view.seen.cells
        return np.asarray(touched & (changed | self._screen.drawn_on))

    def _lift(self, cells: Mask, view: GameView) -> None:
        parts = [self._marks[view.frame.reading.grid.cell_box(cell).slices] for cell in positions(cells)]
        if any(part.any() for part in parts):
            for part in parts:
                part[:] = 0
            self._screen.show(self._marks)
            self._drawn, self._lifted_at = None, self._desktop.clock.perf_counter()


def _is_out_of_play(view: GameView) -> bool:
    if view.phase is Phase.SETTLING:
        return view.place is Place.MOVED or (view.mines_shown and view.odd_for > FLICKER)
    return view.phase is not Phase.PLAYING and not (view.phase is Phase.HIDDEN and view.obscured.any())


def _is_believed(view: GameView) -> bool:
    """A cell that stays pressed, or lies under something small, is left out and holds nothing up."""
    if view.settled or not view.steady:
        return view.settled
    if view.obscured.any():
        return view.still_for > CALM / 2
    return view.phase is Phase.PLAYING and view.still_for > 2 * CALM
