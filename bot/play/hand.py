"""The bot's hand: where its clicks and keys may go, and when it lets go of the mouse."""

from __future__ import annotations

from collections.abc import Callable

from bot.events import Stop, Stopped
from bot.play.actions import Hover, Press, Scroll, Tap
from bot.ports import Desktop, Gesture, Point, Pointer, Window, near

REST, FIRST_REST = 0.2, 0.1
"""Seconds for which the mouse must lie still before it is taken: after it has moved, and if it has not."""
REST_LIMIT = 30.0
CHECK_EVERY = 0.02
MOVE_TRIES = 3  # a jump between unlike monitors can land askew, and the next move mends it


class Hand:
    def __init__(self, desktop: Desktop, pointer: Pointer) -> None:
        self._desktop, self._clock, self._pointer = desktop, desktop.clock, pointer
        self.pixel: Point | None = None
        self.clicked: Point | None = None
        """The screen pixels to which it last moved, and on which it last clicked."""
        self._last_click = float("-inf")
        self._holding = False
        self._rest, self._resting_since = FIRST_REST, self._clock.perf_counter()

    def take(self) -> None:
        """Takes the mouse over from the person, once it has come to rest."""
        deadline = self._clock.perf_counter() + REST_LIMIT
        last = ""
        while not self._holding:
            now = self._clock.perf_counter()
            if found := self._pointer.interruption():
                last, self._rest, self._resting_since = found, REST, now
            if now - self._resting_since >= self._rest:
                self._holding = True
            elif now > deadline:
                raise Stopped(Stop.MOUSE_BUSY, last)
            else:
                self._clock.sleep(CHECK_EVERY)

    def let_go(self) -> None:
        self._holding = False
        self._rest, self._resting_since = REST, self._clock.perf_counter()

    @property
    def holding(self) -> bool:
        return self._holding

    def wait(self, seconds: float) -> None:
        """Sleeps with an eye on the person."""
        while seconds > CHECK_EVERY:
            self._clock.sleep(CHECK_EVERY)
            seconds -= CHECK_EVERY
            self._check()
        if seconds:
            self._clock.sleep(seconds)
        self._check()

    def wait_until(self, condition: Callable[[], object], seconds: float) -> bool:
        """Whether the condition came true in time."""
        deadline = self._clock.perf_counter() + seconds
        while not condition():
            if self._clock.perf_counter() >= deadline:
                return False
            self.wait(CHECK_EVERY)
        return True

    @property
    def idle_for(self) -> float:
        return self._clock.perf_counter() - self._last_click

    def click(self, pixel: Point, window: Window, gesture: Gesture = Gesture.OPEN, hold: float = 0.0) -> bool:
        """Clicks only if this window lies under the pointer, unmoved. False if it held the click back."""
        if not self._reach(pixel, window) or (gesture.key and not self.has_focus(window)):
            return False
        self._pointer.click(gesture, hold)
        self.clicked, self._last_click = pixel, self._clock.perf_counter()
        return True

    def send(self, what: Tap | Press | Hover | Scroll, hold: float = 0.0) -> bool:
        """False if it held the input back."""
        match what:
            case Tap(pixels, window):
                return any(self.click(pixel, window, hold=hold) for pixel in pixels)
            case Press(keys, window):
                return self.press(keys, window)
            case Hover(pixel):
                self._move(pixel)
            case Scroll(pixel, window, down, right):
                if not self._reach(pixel, window):
                    return False
                self._pointer.scroll(down, right)
        return True

    def press(self, keys: str, window: Window) -> bool:
        """Presses a key only if this window has the focus. False if it held the key back."""
        self._check()
        if focused := self.has_focus(window):
            self._pointer.press(keys)
        return focused

    def has_focus(self, window: Window) -> bool:
        focused = self._desktop.windows.focused()
        return focused is not None and focused.id == window.id

    def persons_input(self, window: Window) -> str | Point | None:
        """The last key or clicked pixel since the last call, if it went to this window."""
        match self._pointer.last_input():
            case str(keys) if self.has_focus(window):
                return keys
            case (x, y) if (under := self._desktop.windows.window_at((x, y))) and under.id == window.id:
                return round(x * self._desktop.screen.scale), round(y * self._desktop.screen.scale)
        return None

    def _reach(self, pixel: Point, window: Window) -> bool:
        return self._desktop.windows.window_at(self._move(pixel)) == window

    def _move(self, pixel: Point) -> Point:
        """Returns the place at which the pointer has arrived."""
        self._check()
        self.pixel = pixel
        point = self._desktop.point(pixel)
        for _ in range(MOVE_TRIES):
            if near(place := self._pointer.move(point), point):
                return place
            self.wait(CHECK_EVERY)
        raise Stopped(Stop.POINTER_STUCK, "It was sent to {},{} and is at {},{}.".format(*point, *place))

    def _check(self) -> None:
        if self._holding and (found := self._pointer.interruption()):
            raise Stopped(Stop.PERSON, found)
