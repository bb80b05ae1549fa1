"""Looks over the screen for a board, and for the window that it lies in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.events import Stop, Stopped
from bot.ports import Desktop, Point, Window
from bot.watch.captions import menu_controls
from bot.watch.masks import COVERED, FEW_CELLS, UNREADABLE
from solver.board import State
from vision import Grid, NoBoard, Reading, Skin
from vision.grid import Box, Picture
from vision.panel import Text, read_counter, texts_in
from vision.reader import find_cells, with_panel

MOST_CHANGE = 0.2
"""The share of a board's pixels that a glint or a lit cell changes between two captures."""
SCROLLBAR = 18
LONGEST_USUAL = {"bottom": 16, "right": 30}
UNCONFIRMED = "A grid is in view, but nothing says that it is Minesweeper. If it is, open a cell."


@dataclass(frozen=True, eq=False)
class Sighting:
    """A board in `picture`, which shows the part `box` of the screen."""

    picture: Picture
    box: Box
    reading: Reading
    window: Window
    window_box: Box
    """In the picture's pixels."""
    has_panel: bool = False
    """Whether what stands round the board has been read, which may take a second."""

    @property
    def grid(self) -> Grid:
        """In screen pixels."""
        return self.reading.grid.shifted(self.box.x, self.box.y)

    def with_panel(self, confirmed: bool = False) -> Sighting:
        """`confirmed` says that play has shown the grid to be a game."""
        reading = replace(self.reading, confirmed=True, notes=()) if confirmed else self.reading
        return replace(
            self, reading=with_panel(self.picture, reading, window=self.window_box), has_panel=True
        )

    @property
    def shows_skins_counter(self) -> bool:
        """Whether a built-in skin reads its own counter here, which takes no OCR."""
        skin = self.reading.skin
        return bool(
            skin and not skin.learned and read_counter(self.picture, self.reading.grid, skin.look.counter)
        )

    @property
    def doubtful_edges(self) -> frozenset[str]:
        """Where a long board ends with the page's view. A cut between two cells looks like an edge."""
        grid, window = self.reading.grid, self.window_box
        gaps = {"bottom": window.bottom - grid.box.bottom, "right": window.right - grid.box.right}
        sides = (side for side, cells in zip(gaps, grid.shape, strict=True) if cells > LONGEST_USUAL[side])
        near = frozenset(
            side for side in sides if gaps[side] < grid.pitch + SCROLLBAR and self.window.browser
        )
        return near - self.reading.open_sides

    @property
    def is_over(self) -> bool:
        return self.reading.state in (State.WON, State.LOST, State.OVER)

    @property
    def is_hidden(self) -> bool:
        return bool((self.reading.board.cells == UNREADABLE).sum() > FEW_CELLS)

    @property
    def is_untouched(self) -> bool:
        """Whether all that shows of it is covered, though a card may lie on the rest."""
        cells = self.reading.board.cells
        return bool(np.isin(cells, (COVERED, UNREADABLE)).all() and (cells == COVERED).mean() > 0.4)


class Search:
    """Captures the screen each time that it is asked, and reads it only if it has changed."""

    def __init__(self, desktop: Desktop, region: Box | None) -> None:
        self._desktop, self._region = desktop, region
        self._last: tuple[Picture, Reading | NoBoard] | None = None
        self._last_panel: Sighting | None = None
        self._last_menu: tuple[Picture, list[Text]] | None = None

    def find(
        self,
        skins: Sequence[Skin],
        window: Window | None = None,
        needs_panel: Callable[[Sighting], bool] = lambda _: False,
    ) -> Sighting:
        """A board that is still where it was read, in this window or in any. Raises NoBoard."""
        box = self._area(window)
        picture = self._desktop.screen.grab(box)
        if self._last is None or not np.array_equal(picture, self._last[0]):
            try:
                self._last = picture, _doubting_learned_skins(find_cells(picture, skins))
            except NoBoard as refusal:
                self._last = picture, refusal
        if isinstance(reading := self._last[1], NoBoard):
            raise NoBoard(str(reading))
        found = self._window_of(reading.grid.shifted(box.x, box.y))
        if window and found.id != window.id:
            raise NoBoard("Another window is in front.")
        sighting = Sighting(picture, box, reading, found, self._desktop.pixels(found).shifted(-box.x, -box.y))
        if needs_panel(sighting):
            sighting = self._with_panel(sighting)
        if not self._holds_still(sighting):
            raise NoBoard("The board or its counter keeps changing.")
        return sighting

    def menu(self, window: Window | None = None) -> list[tuple[Point, Window]]:
        """What starts a game, in each window that says that it is Minesweeper. It takes a second or two."""
        desktop, box = self._desktop, self._area(window)
        picture = desktop.screen.grab(box)
        if self._last_menu is None or not np.array_equal(picture, self._last_menu[0]):
            self._last_menu = picture, texts_in(picture)
        windows: dict[Window, list[Text]] = {}
        for text in self._last_menu[1]:
            under = desktop.windows.window_at(desktop.point(text.box.shifted(box.x, box.y).middle))
            if under and not under.guessed and (window is None or under.id == window.id):
                windows.setdefault(under, []).append(text)
        now = desktop.screen.grab(box)
        return [
            (control.shifted(box.x, box.y).middle, under)
            for under, texts in windows.items()
            for control in menu_controls(texts)
            if _changed(now[control.slices], picture[control.slices], by=60) < MOST_CHANGE
        ]

    def _area(self, window: Window | None) -> Box:
        whole = self._desktop.bounds
        box = self._region.within(whole) if self._region else whole
        if not box.width or not box.height:
            span = ",".join(map(str, whole))
            raise Stopped(Stop.NO_BOARD, f"The region lies outside the screen, which spans {span}.")
        # A board that fills its window must not seem to go on beyond the picture.
        part = self._desktop.pixels(window).grown(32).within(box) if window else box
        return part if part.width and part.height else box

    def _with_panel(self, sighting: Sighting) -> Sighting:
        last, part = self._last_panel, sighting.window_box.slices
        same_board = last and (last.grid, last.reading.skin) == (sighting.grid, sighting.reading.skin)
        if not (last and same_board and np.array_equal(last.picture[part], sighting.picture[part])):
            last = self._last_panel = sighting.with_panel()
        return replace(sighting, reading=last.reading, has_panel=True)

    def _window_of(self, grid: Grid) -> Window:
        """The one window under the board's corners and middle, leaving its own dialogs aside."""
        desktop, (rows, columns) = self._desktop, grid.shape
        cells = (0, 0), (0, columns - 1), (rows - 1, 0), (rows - 1, columns - 1), (rows // 2, columns // 2)
        found = {desktop.windows.window_at(desktop.point(grid.centre(cell))) for cell in cells}
        ids = {window.id for window in found if window}
        window, *others = [window for window in found if not window or ids.isdisjoint(window.owners)]
        if window is None or others:
            raise NoBoard("The board does not lie in one window: part of it is hidden.")
        return window

    def _holds_still(self, sighting: Sighting) -> bool:
        """Whether it all looks as it did before its window was asked for. A counter can lag a restart."""

        def changed(part: Box) -> float:
            part = part.within(Box(0, 0, sighting.box.width, sighting.box.height))
            now = self._desktop.screen.grab(part.shifted(sighting.box.x, sighting.box.y))
            return _changed(now, sighting.picture[part.slices], by=8)

        counter = sighting.reading.counter
        return changed(sighting.reading.grid.box) < MOST_CHANGE and not (
            counter and changed(counter.box) > 0.01
        )


def _changed(now: Picture, then: Picture, by: int) -> float:
    return float((np.maximum(now, then) - np.minimum(now, then) > by).mean())


def _doubting_learned_skins(reading: Reading) -> Reading:
    """Many pages share a look, so on an untouched grid a learned skin does not show that it is a game."""
    if reading.confirmed and reading.skin and reading.skin.learned and not reading.board.opened.any():
        return replace(reading, confirmed=False, notes=(UNCONFIRMED,))
    return reading
