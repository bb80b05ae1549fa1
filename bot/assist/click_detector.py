"""Notices a click between two frames, at a fraction of a frame's cost.

Whole frames taken often enough to follow a click at once would keep a tenth of a core busy. But a click
changes the picture next to the pointer, so it is enough to watch that closely, and the rest at leisure.
"""

from __future__ import annotations

from collections.abc import Callable

from bot.ports import Desktop, Point
from vision.grid import Box, Grid

FASTEST, SLOWEST = 0.018, 0.06
"""The least and the most seconds between two captures."""
SHARE = 0.02
"""The share of a core that it may take. On some systems even a small capture is slow."""


class ClickDetector:
    def __init__(self, desktop: Desktop, pointer: Callable[[], Point], asked: Callable[[], bool]) -> None:
        self._desktop, self._pointer, self._asked = desktop, pointer, asked
        self._last = b""
        self._cost = 0.0
        """The seconds that the quickest capture took. Slower ones were waiting for other programs."""

    def wait(self, seconds: float, grid: Grid | None) -> bool:
        """Sleeps that long, or returns True once the board changes by the pointer or a hint is asked for."""
        clock = self._desktop.clock
        end = clock.perf_counter() + seconds
        while grid and (nap := min(max(FASTEST, self._cost / SHARE), SLOWEST)) < end - clock.perf_counter():
            clock.sleep(nap)
            before, self._last = self._last, self._glance(grid)
            if before != self._last or self._asked():
                return True
        clock.sleep(max(end - clock.perf_counter(), 0))
        return False

    def _glance(self, grid: Grid) -> bytes:
        """The pixels of the cell under the pointer and its neighbours, which a chord opens."""
        now, (x, y) = self._desktop.clock.perf_counter, self._pointer()
        if not grid.box.holds(x, y):
            return b""
        started = now()
        pixels = self._desktop.screen.grab(Box(x, y, 1, 1).grown(round(grid.pitch)).within(grid.box))
        self._cost = min(self._cost or float("inf"), now() - started)
        return pixels.tobytes()
