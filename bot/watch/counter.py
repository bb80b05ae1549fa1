"""The number beside the board that may count the mines. A settings field can look just like it."""

from __future__ import annotations

from bot.watch.advisor import Advisor
from bot.watch.camera import Camera
from bot.watch.masks import FLAG
from bot.watch.search import Sighting
from bot.watch.surroundings import differs
from solver.board import Source


class MineCounter:
    """A total is known if a skin's own counter shows it, or once its number has moved with a flag."""

    def __init__(self, sighting: Sighting, advisor: Advisor) -> None:
        self._sighting, self._advisor = sighting, advisor
        self._is_watched = False
        if sighting.has_panel:
            self._take_total()

    @property
    def is_read(self) -> bool:
        return self._sighting.has_panel

    def read(self, confirmed: bool) -> bool:
        """Reads the window as it was when the board was found. Returns whether that shows a game."""
        self._sighting = self._sighting.with_panel(confirmed)
        self._take_total()
        return self._sighting.reading.confirmed

    def watch(self, camera: Camera, flags: int) -> None:
        sighting, reading = self._sighting, self._sighting.reading
        if not (self._is_watched and reading.counter) or camera.frame.grid_on_screen.box != sighting.grid.box:
            return
        box = reading.counter.box
        now = camera.picture_of(box.shifted(sighting.box.x, sighting.box.y))
        if (
            now.shape == sighting.picture[box.slices].shape
            and differs(now, sighting.picture[box.slices]).any()
        ):
            self._is_watched = False
            if flags != (reading.board.cells == FLAG).sum():  # Otherwise it is a clock.
                self._advisor.take_total(reading.board.mines, Source.READ)

    def _take_total(self) -> None:
        board, counter = self._sighting.reading.board, self._sighting.reading.counter
        is_known = board.source is Source.READ and self._sighting.shows_skins_counter
        is_shown = board.source is Source.READ or bool(counter and counter.value == board.mines)
        self._is_watched = (
            is_shown and not is_known and (board.source is Source.READ or self._sighting.is_untouched)
        )
        self._advisor.take_total(board.mines, Source.READ if is_known else Source.ASSUMED)
