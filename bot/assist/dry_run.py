"""The person plays, and the bot keeps its marks true to the position. Nothing here can move the mouse."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bot.assist.caption import Caption
from bot.assist.click_detector import ClickDetector
from bot.assist.efficient import efficient_hint
from bot.assist.hints import Depth, Hint, hint
from bot.assist.overlay import Surface, laid_over
from bot.assist.scorekeeper import Graded, Scorekeeper
from bot.assist.unmarked import UnmarkedScreen, cells_with, differing
from bot.events import Event, Found, Listener, Result, tell_all
from bot.ports import Desktop
from bot.record.recorder import Recorder
from bot.settings import Settings
from bot.watch.camera import Place
from bot.watch.clock import CALM, FLICKER
from bot.watch.follower import Follower
from bot.watch.masks import Mask, beside
from bot.watch.view import Phase, View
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
HOVER_SECONDS = 0.35
"""A cell is explained once the pointer has rested on it for this many seconds."""
VERDICT_SECONDS = 20
ENDINGS = {Phase.WON: Result.WON, Phase.LOST: Result.LOST, Phase.OVER: Result.STOPPED}


class Options(NamedTuple):
    ask: bool
    style: str
    mines: int | None


class DryRun:
    def __init__(
        self,
        desktop: Desktop,
        surface: Surface,
        caption: Caption,
        settings: Settings,
        tell: Listener,
        hint_key: Callable[[], bool] | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        """With a `hint_key`, which says whether it was pressed, the advice is shown only when asked for."""
        self._screen = UnmarkedScreen(desktop.screen, surface, caption, desktop.clock)
        self._desktop, self._surface, self._caption, self._hint_key = desktop, surface, caption, hint_key
        self.scorekeeper = Scorekeeper(tell_all(tell, self._hear), recorder)
        self._tell, self._settings = tell_all(tell, self.scorekeeper, self._hear), settings
        self._options = self._wanted = Options(hint_key is not None, settings.style, settings.mines)
        self._game: View | None = None
        self._watcher = Watcher(replace(desktop, screen=self._screen), settings, self._tell)
        self._click_detector = ClickDetector(desktop, caption.pointer, self._take_request)
        self._marks = np.zeros((0, 0, 4), np.uint8)
        self._plain = np.zeros((0, 0, 3), np.uint8)
        """The last frame with nothing in front of the board."""
        self._counter: Box | None = None
        """Where the mine counter lies, in the pixels of a frame."""
        self._drawn: tuple[object, ...] | None = None
        """All that the marks on show depend on."""
        self._advice: Advice | None = None
        self._depth = Depth.NOTHING
        """How much has been asked for in this position."""
        self._pointer: Position | None = None
        self._pointer_since = self._lifted_at = 0.0
        self._moved_at: float | None = None
        """When the board first differed from the last position that was believed."""
        self._verdict, self._verdict_until = "", 0.0

    def change(self, ask: bool, style: str, mines: int | None) -> None:
        """Takes effect at the next frame, and the game goes on. Any thread may call it."""
        self._wanted = Options(ask, style, mines)

    def suggestions(self) -> Generator[Suggestion, None, None]:
        """Yields each time the position changes or a hint is asked for, until the view is closed."""
        last = None
        try:
            while True:
                if suggestion := self.step():
                    board = suggestion[0].board
                    if last != (last := (board.rows, board.mines, self._depth, self._options)):
                        yield suggestion
                if not self._wait():
                    return
        finally:
            self.scorekeeper.end(Result.STOPPED)
            self.scorekeeper.announce(wait=True)

    def step(self) -> Suggestion | None:
        """Takes one frame. Returns what it has drawn, if it drew anything anew."""
        self._take_options()
        view = self._game = self._watcher.look()
        self._moved_at = self._moved_at or self._desktop.clock.perf_counter()
        self._take_request()
        self.scorekeeper.announce()
        self._show_verdict(view)
        if view is None:
            self._hide()
            return None
        if not view.mines_shown:  # The pointer's last place before they show tells which went off.
            self._follow_pointer(view)
        if _is_out_of_play(view):
            self._hide()
            if view.phase in ENDINGS:
                self.scorekeeper.end(ENDINGS[view.phase], view.frame, self._pointer, self._moved_at)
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
        if not _is_believed(view):
            return None
        moved_at, self._moved_at = self._moved_at, None
        self.scorekeeper.position(view.board, self._pointer, moved_at)
        return self._draw(view)

    def picture(self) -> Picture:
        """The board with the marks on it, as of the last suggestion."""
        return laid_over(self._plain.copy(), self._marks)

    def _wait(self) -> bool:
        """Until the next frame is due, or the person has clicked. False if they have closed the view."""
        pause, view = self._watcher.pause, self._game
        grid = view.grid if view and self._screen.watched else None
        if self._desktop.clock.perf_counter() < self._lifted_at + BUSY_FOR:
            pause = BUSY_POLL  # The cells under the lifted marks are about to show.
        elif grid and view and view.still_for > 2 * CALM:
            pause = AT_REST
        naps = math.ceil(pause / AT_REST) or 1
        for _ in range(naps):
            if not self._surface.is_open():
                return False
            if self._click_detector.wait(pause / naps, grid):
                break
        return True

    def _take_options(self) -> None:
        before, self._options = self._options, self._wanted
        if self._options.mines != before.mines:  # all that is believed may rest on the total
            self._hide()
            desktop = replace(self._desktop, screen=self._screen)
            self._watcher = Watcher(desktop, replace(self._settings, mines=self._options.mines), self._tell)

    def _take_request(self) -> bool:
        """Goes one hint deeper if the person has asked, and says whether they have."""
        asked = bool(self._hint_key and self._hint_key() | self._caption.clicked())
        self._depth = Depth(min(self._depth + asked, Depth.CELL))
        return asked

    def _draw(self, view: View) -> Suggestion | None:
        board, frame, earlier = view.board, view.frame, self._advice
        is_new = view.advice is not earlier
        if is_new and not (earlier and np.array_equal(earlier.board.opened, board.opened)):
            self._depth = Depth.NOTHING
        self._advice, pointed_at = view.advice, self._pointed_at(view)
        beneath = self._beneath(view)
        if self._drawn == (drawn := (view.advice, self._depth, self._options, pointed_at, beneath)):
            return None
        self._drawn = drawn
        advice, shown = self._suggest(view.advice, pointed_at)
        self._marks = draw_marks(frame.reading.grid, shown.marks, frame.picture.shape[:2], shown.framed)
        for cell in beneath:
            self._marks[frame.reading.grid.cell_box(cell).slices] = 0
        self._screen.show(self._marks)
        self._write(shown.line, shown.more, view)
        return advice, shown

    def _suggest(self, advice: Advice, pointed_at: Position | None) -> Suggestion:
        depth, suggestion = self._depth if self._options.ask else Depth.CELL, None
        if self._options.style == Style.EFFICIENT:
            chords = self._follower.learner.habits.chord != "none"
            suggestion = efficient_hint(advice, depth, pointed_at, chords)
        if suggestion is None:
            advice = simplest_move(advice, near=self.scorekeeper.last_click)
            suggestion = advice, hint(advice, depth, pointed_at)
        advice, shown = suggestion
        return advice, replace(shown, line=f"{self.scorekeeper.remark} {shown.line}".strip())

    def _write(self, line: str, button: str, view: View) -> None:
        area = view.frame.area
        counter = self._counter and self._counter.shifted(area.x, area.y)
        self._caption.show(line, button, area, self._desktop.pixels(view.window), counter)

    def _show_verdict(self, view: View | None) -> None:
        """The verdict shows for a while, and only beside the game that has ended."""
        now, ended = self._desktop.clock.perf_counter(), view if view and view.phase in ENDINGS else None
        if ended and self._verdict:
            self._write(self._verdict, "", ended)
            self._verdict_until = now + VERDICT_SECONDS
        elif self._verdict_until and not (ended and now < self._verdict_until):
            self._caption.hide()
            self._verdict_until = 0.0
        self._verdict = ""

    def _beneath(self, view: View) -> list[Position]:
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

    def _hear(self, event: Event) -> None:
        if isinstance(event, Graded):
            self._verdict = event.verdict
        elif isinstance(event, Found) and (counter := event.reading.counter):
            self._counter = counter.box.shifted(-event.area.x, -event.area.y)

    @property
    def _follower(self) -> Follower:
        assert self._watcher.follower
        return self._watcher.follower

    def _follow_pointer(self, view: View) -> None:
        cell = view.frame.cell_at(self._caption.pointer())
        if cell != self._pointer:
            self._pointer, self._pointer_since = cell, self._desktop.clock.perf_counter()

    def _pointed_at(self, view: View) -> Position | None:
        cell, rested = self._pointer, self._desktop.clock.perf_counter() - self._pointer_since > HOVER_SECONDS
        return cell if cell and rested and view.board.covered[cell] and not view.obscured[cell] else None

    def _clicked(self, view: View) -> Mask:
        """The marked cells that now read otherwise, as far as the pixels round their marks show."""
        touched = self._screen.touched
        if not touched.any():
            return touched
        changed = self._follower.camera.reader.read(self._screen.patched).board.cells != view.seen.cells
        return np.asarray(touched & (changed | self._screen.drawn_on))

    def _lift(self, cells: Mask, view: View) -> None:
        parts = [self._marks[view.frame.reading.grid.cell_box(cell).slices] for cell in positions(cells)]
        if any(part.any() for part in parts):
            for part in parts:
                part[:] = 0
            self._screen.show(self._marks)
            self._drawn, self._lifted_at = None, self._desktop.clock.perf_counter()


def _is_out_of_play(view: View) -> bool:
    if view.phase is Phase.SETTLING:
        return view.place is Place.MOVED or (view.mines_shown and view.odd_for > FLICKER)
    return view.phase is not Phase.PLAYING and not (view.phase is Phase.HIDDEN and view.obscured.any())


def _is_believed(view: View) -> bool:
    """A cell that stays pressed, or lies under something small, is left out and holds nothing up."""
    if view.settled or not view.steady:
        return view.settled
    if view.obscured.any():
        return view.still_for > CALM / 2
    return view.phase is Phase.PLAYING and view.still_for > 2 * CALM
