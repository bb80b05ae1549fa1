"""Watches the screen from game to game: it seeks a board, follows it, and seeks the next."""

from __future__ import annotations

from collections.abc import Callable

from bot.events import Listener, Said
from bot.ports import Desktop
from bot.settings import Settings
from bot.watch.clock import LASTING, FrameClock
from bot.watch.follower import Follower
from bot.watch.moves import Moves
from bot.watch.search import UNCONFIRMED, Search, Sighting
from bot.watch.view import Phase, View
from vision import NoBoard

SEARCH_EVERY, SLOWEST_SEARCH = 0.15, 1.5
QUIET_MISSES = 2
"""So many searches may fail on no more than a repaint, and the person is not told of them."""
EAGER_SEARCHES = 20
BUSY_POLL, IDLE_POLL, SLOWEST_POLL = 0.004, 0.03, 0.1
BUSY_FOR = 0.15
IDLE_SHARE = 0.05
"""The share of a core that waiting for a person may take, however large the board or the screen."""
HIDDEN = "Part of the board is hidden or cannot be read."


class Watcher:
    """It never sleeps, so a window's event loop can drive it: look, wait `pause` seconds, look again."""

    def __init__(
        self,
        desktop: Desktop,
        settings: Settings,
        tell: Listener,
        objection: Callable[[Sighting], str | None] | None = None,
    ) -> None:
        """The bot gives its `objection`, which says why it will not play a board. A person has none."""
        self._desktop, self._settings, self._tell = desktop, settings, tell
        self._by_bot, self._objection = objection is not None, objection or self._objection_to_following
        self.clock, self.search = FrameClock(desktop.clock), Search(desktop, settings.region)
        self.follower: Follower | None = None
        """That of the game in view, or else of the last one."""
        self._following = False
        self._last_said = ""
        self.why, self.misses = "", 0
        """Why the last search gave nothing, and how many in a row did."""
        self.pause = 0.0

    def look(self, moves: Moves | None = None) -> View | None:
        """The game as it is now, or None while there is no board."""
        now = self._desktop.clock.perf_counter
        started = now()
        if not (follower := self.follower if self._following else self._find()):
            # A hidden game is often back soon. One that is gone should not keep a core busy.
            thrifty = (now() - started) / IDLE_SHARE if self.misses > EAGER_SEARCHES else 0
            self.pause = min(max(SEARCH_EVERY, thrifty), SLOWEST_SEARCH)
            return None
        view = follower.look(moves or Moves(follower.belief.cells.shape, self._by_bot))
        gone = view.phase is Phase.HIDDEN and view.odd_for > 2 * LASTING and not view.obscured.any()
        self._following = not (view.phase is Phase.REPLACED or (gone and not self._by_bot))
        busy = self.clock.now - follower.camera.repainted_at < BUSY_FOR
        self.pause = BUSY_POLL if busy else min(max(IDLE_POLL, (now() - started) / IDLE_SHARE), SLOWEST_POLL)
        return view

    def is_confirmed(self, sighting: Sighting) -> bool:
        """Whether the grid is known to be a game, by itself or by having been played in this window."""
        earlier = self.follower
        if sighting.reading.confirmed or not (earlier and earlier.confirmed):
            return sighting.reading.confirmed
        same_window = earlier.camera.frame.window.id == sighting.window.id
        return earlier.lies_at(sighting) or (same_window and earlier.learner.goes_with(sighting.reading.skin))

    def _find(self) -> Follower | None:
        self.clock.tick()
        earlier = self.follower
        skins = earlier.learner.skins(earlier.camera) if earlier else self._settings.skins
        try:
            sighting = self.search.find(skins, needs_panel=self._needs_panel)
            if why := self._objection(sighting):
                raise NoBoard(why)
        except NoBoard as refusal:
            self.why, self.misses = str(refusal), self.misses + 1
            if self.misses > QUIET_MISSES and not self._by_bot:
                self._say(f"Waiting for a Minesweeper board. ({self.why})")
            return None
        follower = self.follower = Follower(
            self._desktop, self.clock, self._settings, self._tell, sighting, earlier
        )
        self.search, self.misses = Search(self._desktop, self._settings.region), 0
        reading, skin = sighting.reading, follower.learner.skin
        size = "part of a" if reading.open_sides else f"a {reading.board.width}x{reading.board.height}"
        total = f", {follower.advisor.describe_total()}" if sighting.has_panel else ""
        found = f"Found {size} board in {f'the {skin.name} skin' if skin else 'an unfamiliar look'}{total}."
        self._say(" ".join([found, *reading.notes * reading.confirmed]))
        return follower

    def _needs_panel(self, sighting: Sighting) -> bool:
        """Words take a second to read, which a first click that does not depend on them need not wait for."""
        may_click = self._by_bot and (self._settings.yes or self.is_confirmed(sighting))
        return not (may_click and sighting.is_untouched) or sighting.shows_skins_counter

    def _objection_to_following(self, sighting: Sighting) -> str | None:
        if sighting.is_over:
            return f"The game on screen is {sighting.reading.state}."
        if sighting.is_hidden and not sighting.is_untouched:
            return HIDDEN
        return None if self.is_confirmed(sighting) else UNCONFIRMED

    def _say(self, text: str) -> None:
        if text != self._last_said:
            self._last_said = text
            self._tell(Said(text))
