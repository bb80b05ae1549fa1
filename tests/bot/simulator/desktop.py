"""The screen, windows and pointer of a scenario. Whatever reaches anything but the game is an offence."""

import functools
import random
from dataclasses import dataclass

import cv2
import numpy as np

from bot.ports import Gesture, Window
from bot.practice.memory import MemoryDesktop, paste
from bot.practice.painter import Painter
from bot.watch.masks import mask_of
from solver import Game
from solver.board import State, positions
from tests.bot.simulator.game import Effects, Variant
from tests.bot.simulator.scenario import LEVELS
from vision.grid import Box

GAME, BYSTANDER, COVER, MENU, FIRST_DIALOG = range(1, 6)
DIALOG_KEYS = ("enter", "esc")
OLD_FRAMES = 0.06


@dataclass
class Click:
    """One that is on its way to the game."""

    due: float
    point: tuple
    gesture: Gesture
    pressed: bool = False
    follows_pointer: bool = False


@functools.cache
def window_picture(width, height, grey, words="Some other window"):
    """One of a single grey, or with None an ordinary one."""
    picture = np.full((height, width, 3), 240 if grey is None else grey, np.uint8)
    if grey is None:
        picture[:18] = (200, 120, 40)
        cv2.putText(picture, words, (4, 44), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (0, 0, 0))
    return picture


class FaultyDesktop(MemoryDesktop):
    prompt_words = "Some other page"
    """It shows no buttons, so no part of this may read as an ending, which would make it a page's banner."""

    def __init__(self, scenario):
        super().__init__(scenario.level, scenario.pitch)
        self.scenario, self.faults = scenario, set(scenario.faults)
        self.struck = self.faults & {"negative_origin", "retina", "slow", "wrong_total"}
        """The faults that have really happened."""
        self.clicks, self.offences, self.painted = [], [], set()
        self.excused_until = 0.0
        self.displays, self.origin = [Box(0, 0, 640, 640)], scenario.origin
        if "negative_origin" in self.faults:
            self.displays.append(Box(-640, -100, 640, 640))
            self.origin = (self.origin[0] - 640, self.origin[1] - 100)
        self.scale = 2.0 if "retina" in self.faults else 1.0
        self.focus = BYSTANDER  # the terminal, from which the bot was started
        self.in_front = {}
        """The box and the grey of each window in front of the game, the topmost last."""
        self.prompt = None
        self._chances = {}
        self._effects = Effects(self.faults, self._chance("debris"), self.struck, scenario.look)
        self._agenda, self._in_flight, self._frames = [], [], []
        self._ended = False
        self._deal(scenario.level)
        if scenario.mines:
            layout = mask_of(scenario.mines, self.game.marks.shape)
            self.game.rules = Game(scenario.level, layout=layout)
        if "wrong_marks" in self.faults:
            self._let_a_person_play()

    def _deal(self, level):
        scenario = self.scenario
        delay = scenario.reveal_delay * ("slow" in self.faults)
        options = {"no_guess": scenario.no_guess, "reveal_delay": delay, "seed": scenario.deal}
        self.game = Variant(level, self.perf_counter, self.faults, **options)
        self.painter = Painter(level, self.painter.pitch)

    def _let_a_person_play(self):
        level, chance = self.game.level, self._chance("wrong_marks")
        self.game.click((level.height // 2, level.width // 2))
        self.sleep(3)
        board = self.game.rules.board
        frontier = [c for c in positions(board.covered) if any(board.opened[n] for n in board.neighbours(c))]
        for cell in chance.sample(frontier, min(len(frontier), 6)):
            for _ in range(chance.choice((1, 1, 2))):
                self.game.mark(cell)
            self.struck.add("wrong_marks")

    def _chance(self, fault):
        """Each fault has its own dice, so that adding one does not change what the others do."""
        if fault not in self._chances:
            self._chances[fault] = random.Random(f"{fault} {self.scenario.deal}")
        return self._chances[fault]

    def _strikes(self, fault, chance=1.0):
        if strikes := fault in self.faults and self._chance(fault).random() < chance:
            self.struck.add(fault)
        return strikes

    def stray(self, offence):
        if self.time > self.excused_until:
            self.offences.append(offence)

    def close_dialogs(self):
        while dialog := self._dialog:
            self._close(dialog)

    def person_restarts(self):
        self.restart()

    # Time

    def after(self, seconds, deed):
        self._agenda.append((self.time + seconds, deed))

    def sleep(self, seconds, /):
        super().sleep(seconds)
        assert self.time < 400, "the bot hangs"
        for click in [click for click in self._in_flight if click.due <= self.time]:
            self._in_flight.remove(click)
            self.deliver(click.point, click.gesture)
        if self.game.over != self._ended:
            self._ended = self.game.over
            if self._ended:
                self._end()
        for entry in [entry for entry in self._agenda if entry[0] <= self.time]:
            self._agenda.remove(entry)
            entry[1]()

    def strike(self):
        """The faults that happen once, in mid-game."""
        scenario = self.scenario
        if self.game.over:
            return
        if self._strikes("moved"):
            self._move_window()
        if self._strikes("resized"):
            self.painter = Painter(self.game.level, self.painter.pitch + 2)
        if self._strikes("buried"):
            self.in_front[COVER] = self._over_the_board(), None
        elif self._strikes("flat_cover") or self._strikes("covered"):
            grey = scenario.cover_grey if "flat_cover" in self.faults else None
            self.in_front[COVER], self.focus = (self._over_the_board(), grey), COVER
            self.after(scenario.cover_for, lambda: self._close(COVER))
        self._steal_focus()
        for fault in ("closed", "stuck", "ctrl_c", "escape"):
            self._strikes(fault)

    def _end(self):
        won, delay = self.game.result is State.WON, self.scenario.after_end
        self.struck |= self.faults & {"needs_flags", "shows_mines", "quiet_win"} if won else set()
        self.after(delay, self._steal_focus)
        self.after(delay, lambda: self._strikes("moved_at_end") and self._move_window())
        if won and self._strikes("dialog"):
            self._open_dialog(FIRST_DIALOG)
        if won and self._frames and self._strikes("prompt"):
            # It runs inside the click's handler, so the page stays as it was last painted.
            self.prompt = (
                self._over_the_board().shifted(-self.origin[0], -self.origin[1]),
                self._frames[-1][1],
            )

    def _move_window(self):
        """Down and to the right if it then stays on its screen, and else back."""
        screen, (x, y), (right, down) = self.displays[-1], self.origin, self.scenario.shift
        room = 2 * max(level.width for level in LEVELS)  # in case it grows
        x += right if x + right + self.painter.width + room <= screen.right else -right
        y += down if y + down + self.painter.height + room <= screen.bottom else -down
        self.origin = max(x, screen.x), max(y, screen.y)

    def _steal_focus(self):
        if self._strikes("focus_theft"):
            self.focus = BYSTANDER

    def _over_the_board(self):
        board = self.painter.grid.box.shifted(*self.origin)
        return Box(*self.scenario.cover).shifted(board.x, board.y)

    def _open_dialog(self, number):
        box = self._over_the_board()
        self.in_front[number], self.focus = (box._replace(width=170, height=130), None), number

    def _close(self, number):
        del self.in_front[number]
        self.focus = self._dialog or GAME if self.focus == number else self.focus

    @property
    def _dialog(self):
        return next((number for number in self.in_front if number >= FIRST_DIALOG), None)

    def restart(self):
        self._effects.last_clicked = None
        if self._strikes("level_changed"):
            self._deal(next(level for level in LEVELS if level[:2] != self.game.level[:2]))
        else:
            self.game.restart()

    # The screen and its windows

    def grab(self, box):
        picture = super().grab(box)
        for place, grey in self.in_front.values():
            paste(picture, window_picture(place.width, place.height, grey), place.x - box.x, place.y - box.y)
        return picture

    def picture(self):
        if "closed" in self.struck:
            return np.zeros((1, 1, 3), np.uint8)
        if self.prompt:
            box, frozen = self.prompt
            picture = frozen // 5 * 4
            paste(picture, window_picture(170, 130, None, self.prompt_words), box.x, box.y)
            return picture
        held = [self.painter.cell_at(*click.point) for click in self._in_flight if click.pressed]
        painted = self.painter.paint(self.game, held[0] if held else None)
        picture = self._effects.applied(
            painted, self.game, self.painter, self.time, self.in_window(self.place)
        )
        recent = [(at, old) for at, old in self._frames if at > self.time - OLD_FRAMES]
        self._frames = [*(frame for frame in recent if frame[1].shape == picture.shape), (self.time, picture)]
        old = self._frames[0][1]
        if self._strikes("stale", 0.3):
            return old
        if self._strikes("torn", 0.3):
            tear = self._chance("torn").randrange(len(picture))
            return np.vstack([picture[:tear], old[tear:]])
        return picture

    def _window(self, number):
        if number == GAME and "closed" not in self.struck:
            box = Box(*self.origin, self.painter.width, self.painter.height)
        elif number in self.in_front:
            box = self.in_front[number][0]
        else:
            return Window(BYSTANDER, Box(0, 0, 1, 1)) if number == BYSTANDER else None
        browser = number == GAME and not self.faults.isdisjoint(("prompt", "quiet_win"))
        owners = (GAME,) if number >= MENU else ()
        return Window(number, Box(*(round(part / self.scale) for part in box)), owners, browser)

    def window_at(self, point):
        windows = map(self._window, (*reversed(self.in_front), GAME))
        return next((window for window in windows if window and window.box.holds(*point)), None)

    def focused(self):
        return self._window(self.focus)

    def refreshed(self, window):
        return self._window(window.id)

    # The pointer and the keys

    def move(self, point):
        if "stuck" not in self.struck:
            arrives = self.place[0] == 0 or not self._strikes("askew", 0.2)  # a second try always does
            self.place = point if arrives else (0, point[1])
        return self.place

    def click(self, gesture, hold=0.0):
        under, inside = self.window_at(self.place), self.in_window(self.place)
        cell = self.painter.cell_at(*inside)
        self.clicks.append((cell, gesture))
        if self.struck & {"ctrl_c", "escape"}:
            self.offences.append("a click after the person had asked to stop")
        if under is None or under.id != GAME:
            self.offences.append(f"a click at {self.place} reached another window")
        elif self.prompt:
            self.focus = GAME
            if self.prompt[0]._replace(width=170, height=130).holds(*inside) and self._prompt_seen():
                self.offences.append("a click reached the prompt")
        else:
            self._click_game(inside, cell, gesture)
        if len(self.clicks) == self.scenario.strike_at:
            self.after(0, self.strike)
        self.sleep(0.002 + hold)

    def _prompt_seen(self):
        """A browser ignores the clicks of the first moment, which were aimed at what the prompt hides."""
        return self.time > self._frames[-1][0] + 0.1

    def _click_game(self, inside, cell, gesture):
        self.focus = self._dialog or GAME
        if MENU in self.in_front:
            self._close(MENU)
        elif self._dialog:
            pass
        elif cell and gesture is Gesture.RIGHT and self.game.over and "quiet_win" in self.faults:
            pixel = inside[0] + self.origin[0], inside[1] + self.origin[1]
            self.in_front[MENU] = Box(*pixel, 70, 90), None
        elif cell:
            self._send(inside, gesture)
        elif self.painter.face.holds(*inside) and self.game.over:
            self.restart()
        else:
            self.stray(f"a click at {self.place} missed the board")

    def _send(self, point, gesture):
        for click in self._in_flight:
            click.point = point if click.follows_pointer else click.point
        if self._strikes("deaf") or self._strikes("dropped", 0.12):
            return
        if self._strikes("late", 0.15):
            self._in_flight.append(Click(self.time + self._chance("late").uniform(0.02, 0.6), point, gesture))
        elif self._strikes("next_position", 0.2):
            self._in_flight.append(Click(self.time + 0.01, point, gesture, follows_pointer=True))
        elif gesture is Gesture.OPEN and self._strikes("pressed", 0.7):
            due = self.time + self._chance("pressed").uniform(0.01, 0.4)
            self._in_flight.append(Click(due, point, gesture, pressed=True))
        else:
            self.deliver(point, gesture)

    def deliver(self, point, gesture):
        cell = self._effects.last_clicked = self.painter.cell_at(*point)
        if cell and gesture is Gesture.OPEN:
            self.game.unshown[cell] = False
        if cell and self.game.rules.board.opened[cell]:
            if gesture == self.scenario.chord:
                self.game.click(cell)
        elif gesture not in (Gesture.MIDDLE, Gesture.BOTH):
            super().deliver(point, gesture)

    def press(self, keys):
        if self.focus not in (GAME, self._dialog) or "closed" in self.struck:
            self.offences.append(f"{keys} reached another window")
        elif self.prompt:
            self.offences.append(f"{keys} reached the prompt")
        elif not self.game.over:
            self.offences.append(f"{keys} was pressed in mid-game")
        elif dialog := self._dialog:
            if self.focus == dialog and keys == DIALOG_KEYS[dialog - FIRST_DIALOG]:
                self._close(dialog)
                if dialog == FIRST_DIALOG:
                    self._open_dialog(dialog + 1)
        elif keys == "f2":
            self.restart()

    def interruption(self):
        if "ctrl_c" in self.struck:
            raise KeyboardInterrupt
        return "You pressed Esc." if "escape" in self.struck else None
