"""The time by which the bot waits for a game, and the lengths of its waits in seconds."""

from __future__ import annotations

from bot.ports import Clock

LONGEST_STEP = 0.05
SETTLED = 0.02
"""A torn or stale frame is replaced within this time."""
FLICKER = 0.12
"""A repaint can hide the board for this long."""
CALM = 0.25
"""A picture must stand for this long before it is taken at its word."""
LASTING = 1.25
"""This outlasts a game's flash, and the debris of a click."""
SILENCE = 3.0
"""This outlasts a freeze, and the slowest game's answer to a click."""


class FrameClock:
    """Counts seconds, but no more than LONGEST_STEP for each frame.

    A wait therefore takes both so many seconds and so many frames. Time in which the bot did not look,
    because the machine was busy or it was reading words, does not pass for a picture that stood still.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock, self._last = clock, clock.perf_counter()
        self.now = 0.0

    def tick(self) -> None:
        last, self._last = self._last, self._clock.perf_counter()
        self.now += min(self._last - last, LONGEST_STEP)
