"""The screen as it would be without the dry run's own marks, which every capture includes."""

from __future__ import annotations

import cv2
import numpy as np

from bot.assist.caption import Caption
from bot.assist.overlay import Surface
from bot.ports import Clock, Screen
from bot.watch.masks import Mask
from solver.board import positions
from vision.grid import Box, Grid, Picture

REPAINT = 0.5
"""Without a compositor, a lifted mark lingers until the game repaints what lay under it."""


def cells_with(pixels: Mask, grid: Grid) -> Mask:
    """The cells in which any of these pixels lie."""
    sums = cv2.integral(pixels.view(np.uint8))
    rows = np.clip(np.round(grid.row_edges).astype(int), 0, pixels.shape[0])
    columns = np.clip(np.round(grid.col_edges).astype(int), 0, pixels.shape[1])
    return np.asarray(np.diff(np.diff(sums[np.ix_(rows, columns)], axis=0), axis=1) > 0)


def differing(one: Picture, other: Picture) -> Mask:
    return np.asarray(cv2.inRange(cv2.absdiff(one, other), np.zeros(3), np.zeros(3)) == 0)


class UnmarkedScreen:
    """A marked cell is taken to be as it was for as long as its unmarked pixels are.

    Once those change, the cell is `touched`. Captures go on showing it as it was until its mark is
    lifted, but `patched` shows it with the hidden pixels filled in. That is enough to tell a hover
    from a click, and only after a click must the mark be lifted. A flag can hide under a mark
    almost whole, so a cell whose inside changed while its rim did not is `drawn_on`, and lifted too.
    """

    def __init__(self, screen: Screen, surface: Surface, caption: Caption, clock: Clock) -> None:
        self._screen, self._surface, self._caption, self._clock = screen, surface, caption, clock
        self.scale = screen.scale
        self._area: Box | None = None

    def monitors(self) -> list[Box]:
        return self._screen.monitors()

    @property
    def watched(self) -> Box | None:
        return self._area

    def watch(self, area: Box, grid: Grid, frame: Picture) -> None:
        """Starts from a frame that has no marks in it."""
        self._area, self._grid = area, grid
        self._raw = self._clean = frame
        self._drawn: Mask = np.zeros(frame.shape[:2], bool)
        self._lifted: Mask = self._drawn.copy()
        self._colours = np.zeros_like(frame)
        self._lifted_at = 0.0
        self.touched: Mask = np.zeros(grid.shape, bool)
        self.drawn_on: Mask = self.touched.copy()
        self.patched = frame

    def show(self, marks: Picture) -> None:
        assert self._area
        self._surface.show(self._area, self._clean, marks)
        if self._surface.on_the_game:
            drawn = marks[:, :, 3] > 0
            self._lifted = (self._lifted | self._drawn) & ~drawn
            self._drawn, self._lifted_at = drawn, self._clock.perf_counter()
            cv2.copyTo(cv2.cvtColor(marks, cv2.COLOR_BGRA2BGR), drawn.view(np.uint8), self._colours)
            self._raw = self._raw[:0]

    def hide(self) -> None:
        self._area = None
        self._surface.hide()

    def grab(self, box: Box) -> Picture:
        picture = self._screen.grab(box)
        # The bot's own words are blanked, or its verdict would be read as the game's message.
        for own in filter(None, (self._surface.covers(), self._caption.covers())):
            picture[own.shifted(-box.x, -box.y).slices] = 0
        if box != self._area:
            return self._patched_up(picture, box)
        repainted = self._lifted_at and self._clock.perf_counter() > self._lifted_at + REPAINT
        if repainted:
            self._lifted[:], self._lifted_at = False, 0.0
        if repainted or not np.array_equal(picture, self._raw):
            self._raw, self._clean = picture, self._without_marks(picture)
        return self._clean

    def _patched_up(self, picture: Picture, box: Box) -> Picture:
        """Another part of the screen, such as a search takes, with what the marks hide put back."""
        if self._area:
            shared = self._area.within(box)
            here, there = (shared.shifted(-each.x, -each.y).slices for each in (self._area, box))
            np.copyto(picture[there], self._clean[here], where=self._drawn[here][..., None])
        return picture

    def _without_marks(self, raw: Picture) -> Picture:
        hidden = self._drawn | self._lifted
        new = differing(raw, self._clean) & ~hidden
        changed = cells_with(new, self._grid)
        clean = raw.copy()
        cv2.copyTo(self._clean, hidden.view(np.uint8), clean)
        suspects = positions(changed & cells_with(hidden, self._grid))
        self.touched, self.patched = np.zeros_like(changed), clean.copy() if suspects else clean
        for cell in suspects:
            part = self._grid.cell_box(cell).slices
            lifted = self._lifted[part]
            lingers = lifted.any() and (raw[part] == self._colours[part]).all(axis=2)[lifted].mean() > 0.8
            if lingers or self._drawn[part].any():
                self.touched[cell], clean[part] = True, self._clean[part]
                rim = max(len(lifted) // 7, 1)
                self.drawn_on[cell] = new[part].sum() == new[part][rim:-rim, rim:-rim].sum()
                self.patched[part] = cv2.inpaint(raw[part], hidden[part].astype(np.uint8), 1, cv2.INPAINT_NS)
            else:
                clean[part], self.patched[part], self._lifted[part] = raw[part], raw[part], False
        return clean
