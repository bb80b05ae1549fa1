"""What lasts from one game to the next: the desktop, the settings and what play has shown of the game."""

from __future__ import annotations

from bot.desktop.seam import Clock, Pointer, Screen
from bot.play.hand import Hand
from bot.play.settings import Observer, Settings
from bot.play.waiting import Lag


class Table:
    def __init__(
        self, screen: Screen, pointer: Pointer, clock: Clock, settings: Settings, observer: Observer
    ) -> None:
        self.screen, self.clock, self.settings, self.observer = screen, clock, settings, observer
        self.hand = Hand(pointer, clock, screen.scale, settings.pace)
        self.lag = Lag()
        self.flags_land: bool | None = None
        """None until one flag has been tried."""
        self.last_first_click = float("-inf")
