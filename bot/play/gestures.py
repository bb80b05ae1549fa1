"""How this game is worked. A habit is the first guess at each gesture, and only this file writes habits."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bot.events import Listener, Said
from bot.play.actions import Kind
from bot.ports import Gesture, Window
from bot.watch.learner import Learner
from vision.skins import Habits

MODE = "mode"
"""A plain click, while the game's own button for flags is switched on."""
HOLD = 0.09
FIRST_SLOWDOWN, HOLDING_PACE, SLOW_PACE = 0.005, 0.08, 0.2
DOUBLE_CLICK = 0.55
"""Most systems and pages pair clicks that come within half a second."""
SPEED_UP = 0.995
"""For each click that lands, so that the pause halves in 140 clicks."""


class Trial:
    """The candidates for one gesture, the likeliest first. Each is tried only where a mistake is harmless."""

    def __init__(self, candidates: Iterable[str], known: bool = False) -> None:
        self._candidates, self._misses = list(dict.fromkeys(candidates)), 0
        self.known = known
        """Whether the candidate has done as expected."""

    @property
    def candidate(self) -> str | None:
        """None if the game has no such gesture."""
        return next(iter(self._candidates), None)

    def prefer(self, candidate: str) -> None:
        self._candidates = list(dict.fromkeys([candidate, *self._candidates]))
        self.known, self._misses = False, 0

    def missed(self, allowed: int) -> None:
        """A click may just get lost, so only so many misses count against a candidate."""
        self._misses += 1
        if self._misses >= allowed:
            self._candidates, self._misses = self._candidates[1:], 0


class Gestures:
    """What play has shown of one game, which lasts from each of its boards to the next."""

    def __init__(self, learner: Learner, window: Window, tell: Listener) -> None:
        self.learner, self._tell = learner, tell
        habits = learner.habits
        self.pace, self.hold = habits.pace, habits.hold
        self.loses_clicks = False
        self.lags: list[float] = []
        """Seconds in which the last few clicks were answered."""
        flags = [habits.flag, Gesture.RIGHT, Gesture.CTRL_CLICK, Gesture.SHIFT_CLICK, MODE]
        # Where the system names no windows, no key and no button can be pressed safely.
        flags = [flag for flag in flags if not window.guessed or flag in (Gesture.OPEN, Gesture.RIGHT)]
        # A built-in skin was measured on its own program. In a browser, many games share its look.
        measured = learner.built_in and not window.browser and habits.flag == Gesture.RIGHT
        self.flag = Trial([] if habits.flag == "none" else flags, known=measured)
        # On a page that ignores it, the middle button starts to scroll.
        chords = [habits.chord, Gesture.OPEN, *[Gesture.MIDDLE] * (not window.browser), Gesture.BOTH]
        self.chord = Trial([] if habits.chord == "none" else chords)
        self.may_hide_its_flags = False
        """Whether the game seems to have flags that no gesture has reached."""
        self.flag_mode_on = False
        self.has_counter = True
        self.keeps_cursor = False
        """Whether the last cell that was clicked stays lit once the pointer has left."""
        self.last_first_click = float("-inf")

    @property
    def habits(self) -> Habits:
        return self.learner.habits

    def learn(self, **habits: Any) -> None:
        self.learner.habits = replace(self.habits, **habits)

    def learn_first_click(self, shown: int) -> None:
        self.learner.habits = self.habits.after_first_click(shown)

    @property
    def lag(self) -> float | None:
        """The quickest of the last few answers, so that one freeze does not pass for a slow game."""
        return min(self.lags, default=None)

    def of(self, kind: Kind) -> Gesture:
        opens = Gesture.RIGHT if self.flag.candidate == Gesture.OPEN else Gesture.OPEN
        if kind is Kind.FLAG and self.flag.candidate != MODE:
            return Gesture(self.flag.candidate or Gesture.RIGHT)
        chord = self.chord.candidate if kind is Kind.CHORD else None
        return Gesture(chord) if chord and chord != Gesture.OPEN else opens

    def landed(self, clicks: int, lag: float) -> None:
        self.pace, self.lags = self.pace * SPEED_UP**clicks, [*self.lags[-2:], lag]

    def dropped(self, again: bool) -> None:
        """Slows down. A click that is lost `again` at a slow pace may have been taken for a double click."""
        slowest = DOUBLE_CLICK if again and self.pace > SLOW_PACE / 2 else max(self.pace, SLOW_PACE)
        self.pace, self.loses_clicks = min(max(2 * self.pace, FIRST_SLOWDOWN), slowest), True
        self.hold = HOLD if again and self.pace >= HOLDING_PACE else self.hold

    def open_gave_a_flag(self, gesture: Gesture) -> None:
        if self.flag.candidate == MODE:
            self.flag_mode_on = True
        elif gesture is self.of(Kind.OPEN):
            self.flag.prefer(gesture)

    def flag_came_off(self) -> None:
        self.flag.known = True
        self.learn(flag=str(self.flag.candidate))

    def flag_failed(self, opened: bool = False, certain: bool = False) -> None:
        """The gesture has `opened` its cell, or has brought up a menu or nothing."""
        right_opens = opened and self.flag.candidate == Gesture.RIGHT and not self.may_hide_its_flags
        self.flag.known = False
        self.flag.missed(1 if opened or certain else 4 if self.loses_clicks else 2)
        if right_opens:
            self.may_hide_its_flags = True
            self.flag.prefer(Gesture.OPEN)
        if self.flag.candidate is None:
            self._tell(Said("The bot found no way to place a flag. Going on without flags."))

    def chord_landed(self) -> None:
        self.chord.known = True
        self.learn(chord=str(self.chord.candidate))

    def chord_failed(self) -> None:
        self.chord.missed(3)
        # Both buttons would open a browser's menu on a page that takes no right click.
        if self.chord.candidate == Gesture.BOTH and self.flag.candidate != Gesture.RIGHT:
            self.chord.missed(1)
        if self.chord.candidate is None:
            self._tell(Said("Chords have no effect in this game. Going on without them."))
