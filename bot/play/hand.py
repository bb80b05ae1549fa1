"""The bot's hand on the mouse: how fast it clicks, and when it lets go."""

from __future__ import annotations

from bot.desktop.seam import Clock, Gesture, Point, Pointer
from bot.play.stops import Stop, Stopped

REST = 0.2
REST_LIMIT = 30.0
CHECK_EVERY = 0.02
FIRST_SLOWDOWN = 0.005
SLOWEST_PACE = 0.2
SPEED_UP = 0.995  # for each click that lands: the pause halves in 140 clicks


class Hand:
    def __init__(self, pointer: Pointer, clock: Clock, scale: float, least_pace: float = 0.0) -> None:
        self._pointer, self._clock, self._scale = pointer, clock, scale
        self._least_pace = least_pace
        self.pace = 0.0
        self.has_focus = False
        """Whether a click of the bot's own was the last thing to choose the active window."""
        self._last_click = float("-inf")
        self._holding = False
        self._resting_since = clock.perf_counter()

    def take(self) -> None:
        """Takes the mouse over from the person, once it has come to rest."""
        deadline = self._clock.perf_counter() + REST_LIMIT
        last = ""
        while not self._holding:
            now = self._clock.perf_counter()
            if found := self._pointer.interruption():
                last, self._resting_since = found, now
            if now - self._resting_since >= REST:
                self._holding = True
            elif now > deadline:
                raise Stopped(Stop.MOUSE_BUSY, last)
            else:
                self._clock.sleep(CHECK_EVERY)

    def let_go(self) -> None:
        self._holding = self.has_focus = False
        self._resting_since = self._clock.perf_counter()

    def check(self) -> None:
        if self._holding and (found := self._pointer.interruption()):
            raise Stopped(Stop.PERSON, found)

    def wait(self, seconds: float) -> None:
        """Sleeps with an eye on the person."""
        for _ in range(int(seconds / CHECK_EVERY)):
            self._clock.sleep(CHECK_EVERY)
            self.check()
        self._clock.sleep(seconds % CHECK_EVERY)
        self.check()

    @property
    def idle_for(self) -> float:
        return self._clock.perf_counter() - self._last_click

    @property
    def ready_in(self) -> float:
        """Seconds until the pace allows the next click."""
        return max(max(self.pace, self._least_pace) - self.idle_for, 0.0)

    def click(self, pixel: Point, gesture: Gesture = Gesture.OPEN) -> None:
        self.wait(self.ready_in)
        self._pointer.click(self._point(pixel), gesture)
        self._last_click = self._clock.perf_counter()
        self.has_focus = True

    def move_aside(self, pixel: Point) -> None:
        self.check()
        if self._pointer.position() != self._point(pixel):
            self._pointer.move(self._point(pixel))

    def _point(self, pixel: Point) -> Point:
        return round(pixel[0] / self._scale), round(pixel[1] / self._scale)

    def press(self, keys: str) -> None:
        """Sends nothing to a window that the bot has not clicked itself."""
        self.check()
        if self.has_focus:
            self._pointer.press(keys)

    def landed(self, clicks: int) -> None:
        self.pace *= SPEED_UP**clicks

    def dropped(self) -> None:
        self.pace = min(max(2 * self.pace, FIRST_SLOWDOWN), SLOWEST_PACE)
