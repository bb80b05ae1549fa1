"""The one place that takes a game's frames. It captures only the board, and stays with its window."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import cv2
import numpy as np
from numpy.typing import NDArray

from bot.events import Found, Listener, Saw, Stop, Stopped
from bot.ports import Desktop, Point, Window
from bot.watch.clock import FrameClock
from bot.watch.masks import COVERED, Cells, Mask
from bot.watch.scrolled import read_scrolled
from bot.watch.search import Sighting
from solver.board import Position, positions
from vision import BoardReader, Grid, Reading, Skin
from vision.grid import Box, Picture

LEAST_MARGIN = 4
ENDLESS_ANIMATION = 1.0
SAMPLED = 7
OTHER_COLOUR = 24
DIMMED = 0.9
"""A veil leaves less than this share of a pixel's light."""
UNCHANGED = 0.02
BLACK = 12


class Place(Enum):
    """What lies where the board was. It can hold a verdict back, but is never enough for one."""

    IN_VIEW = auto()
    MOVED = auto()
    VEILED = auto()
    """The page is dimmed, as it is behind a message."""
    DIALOG = auto()
    """A dialog or a menu of the game's own is open."""
    COVERED = auto()
    """Another window is in front, or the game's is gone."""

    @property
    def hides_behind_a_window(self) -> bool:
        return self in (Place.DIALOG, Place.COVERED)


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Picture
    area: Box
    """The part of the screen that the picture shows."""
    window: Window
    reading: Reading
    """Its grid is in the picture's pixels."""
    taken_at: float
    """By the real clock."""

    @property
    def grid_on_screen(self) -> Grid:
        return self.reading.grid.shifted(self.area.x, self.area.y)

    def centre(self, cell: Position) -> Point:
        x, y = self.reading.grid.centre(cell)
        return self.area.x + x, self.area.y + y

    def cell_at(self, pixel: Point) -> Position | None:
        grid = self.reading.grid
        row = int(np.searchsorted(grid.row_edges, pixel[1] - self.area.y, "right")) - 1
        column = int(np.searchsorted(grid.col_edges, pixel[0] - self.area.x, "right")) - 1
        return (row, column) if 0 <= row < grid.shape[0] and 0 <= column < grid.shape[1] else None

    def cell_picture(self, cell: Position) -> Picture:
        return self.picture[self.reading.grid.cell_box(cell).slices]


class Camera:
    def __init__(
        self,
        desktop: Desktop,
        clock: FrameClock,
        tell: Listener,
        sighting: Sighting,
        reader: BoardReader | None = None,
    ) -> None:
        """`reader` has read this same grid before, and is kept for what it has learned."""
        self._desktop, self._clock, self._tell = desktop, clock, tell
        reading, box = sighting.reading, sighting.box
        margin = max(LEAST_MARGIN, round(reading.grid.pitch / 6))
        area = reading.grid.box.grown(margin).within(Box(0, 0, box.width, box.height))
        grid, picture = reading.grid.shifted(-area.x, -area.y), sighting.picture[area.slices].copy()
        self.reader = reader or BoardReader(grid, [reading.skin] if reading.skin else [], reading.open_sides)
        on_screen, now = area.shifted(box.x, box.y), desktop.clock.perf_counter()
        self.first = self.frame = Frame(picture, on_screen, sighting.window, self.reader.read(picture), now)
        self._in_place = picture
        """The last picture in which the board was known to lie where its grid is."""
        self.repainted_at = self.changed_at = clock.now
        """When the pixels last changed, and when a cell's reading did."""
        is_whole = reading.board.cells.shape == grid.shape
        tell(
            Found(
                sighting.picture,
                reading if is_whole else replace(self.frame.reading, grid=reading.grid),
                area,
            )
        )

    def take(self) -> Frame:
        picture, last = self._desktop.screen.grab(self.frame.area), self.frame
        self.frame = replace(last, taken_at=self._desktop.clock.perf_counter())
        self._clock.tick()
        if not np.array_equal(picture, last.picture):
            self.frame, self.repainted_at = replace(self.frame, picture=picture), self._clock.now
            self.reread()
            self._tell(Saw(picture, self.frame.reading.board))
        return self.frame

    def reread(self) -> None:
        before, self.frame = self.frame, replace(self.frame, reading=self.reader.read(self.frame.picture))
        if not np.array_equal(before.reading.board.cells, self.frame.reading.board.cells):
            self.changed_at = self._clock.now

    def picture_of(self, box: Box) -> Picture:
        """Of more than the board, such as its window. No cell is ever read from it."""
        return self._desktop.screen.grab(box)

    def find_scrolled(self, view: Box, believed: Cells, skins: Sequence[Skin]) -> Sighting | None:
        """The board within `view`, a part of the screen in which its cells have been seen."""
        window, grid = self.frame.window, self.frame.reading.grid
        box = self._desktop.pixels(window)
        cells = positions(believed == 1) or positions(believed == COVERED) or [(0, 0)]
        cell = grid.cell_box(cells[len(cells) // 2])  # One in an outer row may be cut.
        picture, size = self.picture_of(box), grid.cell_size
        view = view.within(box).shifted(-box.x, -box.y)
        reading = (
            read_scrolled(picture, view, self._in_place[cell.slices], size, skins) if view.area else None
        )
        return Sighting(picture, box, reading, window, Box.of(picture)) if reading else None

    @property
    def still_for(self) -> float:
        """Seconds for which the picture has stood. A glint that never ends counts as still after a while."""
        now = self._clock.now
        return max(now - self.repainted_at, now - self.changed_at - ENDLESS_ANIMATION)

    @property
    def rim_changed(self) -> bool:
        """Whether a side of the picture has changed just beyond the cells, as it must when they shift."""
        if self.frame.picture is self._in_place:
            return False
        sides = zip(_rim(self.frame.picture), _rim(self._in_place), strict=True)
        return any((cv2.absdiff(now, then).max(axis=1) > OTHER_COLOUR).mean() > 0.3 for now, then in sides)

    def note_in_place(self) -> None:
        self._in_place = self.frame.picture

    @property
    def is_veiled(self) -> bool:
        """Whether a page has darkened as a whole. Other programs change shade with the focus."""
        now, then = self.frame.picture, self._in_place
        if now is then or not self.frame.window.browser:
            return False
        at_rim, same_at_rim = _dimming(np.concatenate(_rim(now)), np.concatenate(_rim(then)))
        darker, same = _dimming(now[::5, ::5], then[::5, ::5])
        # A black page shows nothing at the rim. A new game may be darker than the last, but not all over.
        return darker > (2 if at_rim > same_at_rim else 30) * same

    def only_tinted(self, cells: Mask) -> Mask:
        """Those of these cells that show what they did in play, but in other light."""
        same, grid = np.zeros_like(cells), self.frame.reading.grid
        for cell in positions(cells):
            now, then = (
                each[grid.cell_box(cell).slices][..., 1] for each in (self.frame.picture, self._in_place)
            )
            same[cell] = (
                now.size
                and then.std() > 8
                and cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED)[0, 0] > 0.95
            )
        return same

    def has_redrawn(self, cells: Mask) -> bool:
        """Whether each of these cells was covered at first, and has another picture now."""
        first = self.first
        return bool(cells.any() and (first.reading.board.cells[cells] == COVERED).all()) and all(
            (
                cv2.absdiff(first.cell_picture(cell), self.frame.cell_picture(cell)).max(axis=2)
                > 2 * OTHER_COLOUR
            ).mean()
            > 0.1
            for cell in positions(cells)
        )

    def dialog(self) -> Window | None:
        """The game's own dialog, if one has the focus."""
        focused = self._desktop.windows.focused()
        return focused if focused and self.frame.window.id in focused.owners else None

    def place(self, suspects: Mask, right_clicked: Mask) -> Place:
        """Asks the system what lies at some of these cells. A window that was dragged is followed."""
        desktop, frame = self._desktop, self.frame
        window = desktop.windows.refreshed(frame.window)
        if window is None:
            return Place.COVERED
        if window.hides_from_capture:
            raise Stopped(Stop.HIDDEN, "The game hides from screen capture, which the bot respects.")
        if window.box != frame.window.box:
            self._follow(window)
            return Place.MOVED
        cells = positions(suspects)
        sample = {*cells[:: len(cells) // SAMPLED + 1], *cells[-1:]}
        pixels, reach = [frame.centre(cell) for cell in sample], round(frame.reading.grid.pitch / 3)
        for x, y in map(frame.centre, positions(right_clicked)):
            # A menu opens with a corner at the pointer, and may hide the middle of no cell.
            pixels += [(x + right, y + down) for right in (-reach, reach) for down in (-reach, reach)]
        found = [desktop.windows.window_at(desktop.point(pixel)) for pixel in pixels]
        others = [other for other in found if not other or other.id != window.id]
        if not others:
            return Place.VEILED if self.is_veiled else Place.IN_VIEW
        # Windows passes over a window that its own dialog has disabled, so the focus is asked for too.
        own = all(other and window.id in other.owners for other in others) or self.dialog()
        return Place.DIALOG if own else Place.COVERED

    def _follow(self, window: Window) -> None:
        """A window of another size has laid its board out anew, which only a search can find."""
        was, now, scale = self.frame.window.box, window.box, self._desktop.screen.scale
        area = self.frame.area.shifted(round((now.x - was.x) * scale), round((now.y - was.y) * scale))
        if now[2:] == was[2:] and area.within(self._desktop.bounds) == area:
            self.frame = replace(self.frame, area=area, window=replace(self.frame.window, box=now))
            self.repainted_at = self._clock.now


def _rim(picture: Picture) -> list[Picture]:
    return [picture[0], picture[-1], picture[:, 0], picture[:, -1]]


def _dimming(now: Picture, then: Picture) -> tuple[int, int]:
    """How many pixels have darkened, and how many have stayed. Those under the message itself do neither."""
    before: NDArray[np.float64] = then.mean(axis=-1)
    share = now.mean(axis=-1)[before > BLACK] / before[before > BLACK]
    return int((share < DIMMED).sum()), int((np.abs(share - 1) < UNCHANGED).sum())
