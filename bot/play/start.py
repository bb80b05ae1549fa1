"""The handlers for the time before a game: which grid may be clicked, the start menu, and the wait."""

from __future__ import annotations

import math
from collections.abc import Callable

from bot.events import Listener, Said, Stop, Stopped
from bot.play.actions import Action, Step, Tap
from bot.play.hand import Hand
from bot.ports import Desktop, Point
from bot.settings import Settings
from bot.watch.search import UNCONFIRMED, Sighting
from bot.watch.watcher import HIDDEN, QUIET_MISSES, Watcher
from vision import Grid

MENU_EVERY = 1.5
MENU_ANSWER = 0.2
"""By the frame clock, which counts each search as one frame."""
MOST_MENU_PRESSES = 4
LEAST_WAIT_AFTER_A_GAME = 5.0


class Start:
    def __init__(self, desktop: Desktop, settings: Settings, hand: Hand, tell: Listener) -> None:
        self._settings, self._hand, self._tell = settings, hand, tell
        self._now: Callable[[], float] = desktop.clock.perf_counter
        self.watcher = Watcher(desktop, settings, tell, self._objection)
        self._agreed: Grid | None = None
        self._after_a_game = False
        self._since: float | None = None
        self._menu_read_at = float("-inf")
        self._pressed: list[Point] = []

    def found_a_game(self) -> None:
        self._after_a_game, self._since, self._pressed = True, None, []

    def pass_menu(self, _: None) -> Action | None:
        """Presses Play, or the smallest level, in a window that says that it is Minesweeper."""
        watcher = self.watcher
        is_due = watcher.misses > QUIET_MISSES - 1 and self._now() - self._menu_read_at > MENU_EVERY
        if not is_due or len(self._pressed) >= MOST_MENU_PRESSES or self._agreed:
            return None
        controls, self._menu_read_at = watcher.search.menu(), self._now()
        if not controls:
            return None
        pixel, window = min(
            controls, key=lambda control: sum(math.dist(control[0], at) < 12 for at in self._pressed)
        )
        self._hand.take()
        self._pressed.append(pixel)
        self._since, self._menu_read_at = self._now(), float("-inf")
        return Step(Tap([pixel], window), MENU_ANSWER, lambda view: view)

    def wait(self, _: None) -> Action:
        """The mouse is the person's meanwhile."""
        watcher, seconds = self.watcher, self._settings.wait
        self._since = self._now() if self._since is None else self._since
        if self._now() - self._since >= max(seconds, LEAST_WAIT_AFTER_A_GAME * self._after_a_game):
            raise Stopped(Stop.NO_BOARD, watcher.why)
        if watcher.misses == QUIET_MISSES + 1:
            self._tell(Said(f"Waiting up to {seconds:g} s for a Minesweeper board. ({watcher.why})"))
        if watcher.misses > QUIET_MISSES and self._hand.holding:
            self._hand.let_go()
        return []

    def _objection(self, sighting: Sighting) -> str | None:
        """Why this board gets no click. Rule 4 of safe play is decided here."""
        confirmed = self.watcher.is_confirmed(sighting)
        if sighting.is_over and self._after_a_game:
            return "The game on screen is over."
        if sighting.is_hidden and not (sighting.is_over or sighting.is_untouched):
            return HIDDEN
        # The grid that a Minesweeper menu has led to needs no question.
        if confirmed or self._pressed or self._settings.yes or sighting.grid.lies_on(self._agreed):
            return None
        answer = self._settings.confirm and self._settings.confirm(sighting.grid)
        if answer is False:
            raise Stopped(Stop.DECLINED, "--region points to another grid.")
        self._agreed = sighting.grid if answer else None
        # Also after a yes, so that the next picture is free of the question.
        return f"{UNCONFIRMED} With --yes, the bot tries one itself."
