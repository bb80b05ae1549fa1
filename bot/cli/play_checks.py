"""The checks of `doctor --play`, which prove the whole path from screen to mouse on the practice game."""

from __future__ import annotations

import contextlib
import itertools
import time

import numpy as np

from bot.assist.overlay import Overlay
from bot.desktop import open_desktop, open_pointer
from bot.desktop.current import this_system
from bot.errors import BotError, NoOverlay
from bot.events import Event, Outcome, Result, Said
from bot.play.hand import Hand
from bot.ports import Desktop, Point, Window
from bot.practice.demo import SKIN, PracticeProcess, play_practice
from solver import State
from vision import NoBoard, Reading, read_board
from vision.grid import Box, Picture
from vision.skins import choose_skins

ANSWER = 5.0
"""Seconds for the practice game to show a click or a key."""
MARK = (255, 0, 255, 255)
PROBE_EVERY = 12
THICKEST_FRAME = 100


class PlayChecks:
    """Each check says what it found, or raises BotError. They run in the order in which they stand here."""

    def __init__(self, stack: contextlib.ExitStack) -> None:
        """The practice game stays open until `stack` closes."""
        self._stack = stack
        self._game: PracticeProcess | None = None
        self.log: list[str] = []
        self.pictures: dict[str, Picture] = {}
        """The pictures show nothing of the screen but the practice window."""

    def game(self) -> str:
        game = self._game = self._stack.enter_context(PracticeProcess())
        *_, outcome = play_practice(game, self._note, games=1)
        with open_desktop() as desktop:
            self._keep("game", desktop)
        if outcome.exit_status == 130:
            raise KeyboardInterrupt
        if outcome.result is not Result.WON:
            raise BotError(f"It did not win the practice game. {outcome.reason}")
        if game.next_result(ANSWER) != State.WON:
            raise BotError("The bot saw a win, but the practice game knows of none.")
        return f"It won the practice game with {outcome.clicks} clicks in {outcome.seconds:.1f} s."

    def key(self) -> str:
        if not this_system().has_keys:
            return f"{this_system().name} does not say which window has the focus, so the bot presses no key."
        with open_desktop() as desktop, open_pointer() as pointer:
            hand = Hand(desktop, pointer)
            if not hand.press("f2", self._window(desktop)):
                raise BotError("The practice game has not the focus after its clicks, so no key was pressed.")
            answered = hand.wait_until(lambda: self._state(desktop) is State.FRESH, ANSWER)
            self._keep("key", desktop)
        if not answered:
            raise BotError("F2 was pressed, but the practice game did not start anew.")
        return "F2 started a new game."

    def overlay(self) -> str:
        with open_desktop() as desktop, open_pointer() as pointer:
            area, hand = self._area(desktop), Hand(desktop, pointer)
            try:
                overlay = Overlay()
            except NoOverlay:
                return "There is no overlay here to click through."
            with contextlib.closing(overlay):
                window, middle = self._window(desktop), _middle(area)
                if self._state(desktop) is not State.FRESH:
                    raise BotError("It needs a new game to click in, and none was started.")
                marks = np.zeros((area.height, area.width, 4), np.uint8)
                spot = Box(*middle, 1, 1).grown(8)
                marks[spot.shifted(-area.x, -area.y).slices] = MARK
                overlay.show(area, desktop.screen.grab(area), marks)
                drawn = hand.wait_until(lambda: overlay.is_open() and _shows_mark(desktop, middle), ANSWER)
                self._keep("overlay", desktop)
                hand.take()
                clicked = hand.click(middle, window)
            if not drawn:
                raise BotError("Its mark does not show in a capture. Use `play --dry-run --window`.")
            if not (clicked and hand.wait_until(lambda: self._state(desktop) is State.PLAYING, ANSWER)):
                raise BotError("A click on its mark does not reach the game. Use `play --dry-run --window`.")
        return "A mark shows on the game, and a click goes through it."

    def _note(self, event: Event) -> None:
        if isinstance(event, Said | Outcome):
            self.log.append(f"{time.strftime('%X')} {event}")

    def _area(self, desktop: Desktop) -> Box:
        if self._game is None:
            raise BotError("The practice game is not open.")
        return self._game.region(desktop).within(desktop.bounds)

    def _window(self, desktop: Desktop) -> Window:
        if window := self._window_if_in_view(desktop):
            return window
        raise BotError("Another window lies over the practice game.")

    def _window_if_in_view(self, desktop: Desktop) -> Window | None:
        """The practice game's window, if the system says that it alone lies there."""
        area = self._area(desktop)
        columns = [*range(area.x, area.right, PROBE_EVERY), area.right - 1]
        rows = [*range(area.y, area.bottom, PROBE_EVERY), area.bottom - 1]
        window, *others = {
            desktop.windows.window_at(desktop.point(at)) for at in itertools.product(columns, rows)
        }
        if others or window is None:
            return None
        box = desktop.pixels(window)
        return window if box.within(area.grown(round(THICKEST_FRAME * desktop.screen.scale))) == box else None

    def _read(self, picture: Picture) -> Reading | None:
        try:
            return read_board(picture, choose_skins(SKIN))
        except NoBoard:
            return None

    def _state(self, desktop: Desktop) -> State | None:
        reading = self._read(desktop.screen.grab(self._area(desktop)))
        return reading.state if reading else None

    def _keep(self, name: str, desktop: Desktop) -> None:
        """Where the system does not vouch for the window, only a board that is read whole is kept."""
        picture = desktop.screen.grab(self._area(desktop))
        if self._window_if_in_view(desktop):
            self.pictures[name] = picture
        elif (reading := self._read(picture)) and "#" not in "".join(reading.board.rows):
            self.pictures[name] = picture[reading.grid.box.slices]
        else:
            self.log.append(f"No picture of the {name} is kept, since it might show another window.")


def _middle(area: Box) -> Point:
    """Returns a point a little off the middle, since the middle is a line between two cells."""
    return area.x + area.width // 2 + area.width // 36, area.y + area.height // 2


def _shows_mark(desktop: Desktop, pixel: Point) -> bool:
    return bool(np.allclose(desktop.screen.grab(Box(*pixel, 1, 1))[0, 0], MARK[:3], atol=60))
