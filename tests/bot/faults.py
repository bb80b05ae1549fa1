"""An in-memory desktop that injects faults from a seed, knows the truth, and audits every click."""

import functools
import random
from dataclasses import dataclass

import cv2
import numpy as np

from bot.desktop.seam import Gesture
from bot.play.session import play_games
from bot.play.settings import Audience, Observer, Settings
from bot.play.stops import Stop
from bot.play.table import Table
from bot.practice.game import PracticeGame
from bot.practice.memory import MemoryDesktop, paste
from bot.practice.painter import Painter
from solver.board import Cell, State, positions
from solver.game import count_around
from solver.levels import Level
from vision.grid import Box
from vision.skins import choose_skins

RECOVERABLE = (
    "dropped", "late", "next_position", "torn", "stale", "pressed", "hover", "fade", "debris", "slow",
    "moved", "resized", "covered", "level_changed", "dialog", "wrong_marks", "wrong_total",
    "negative_origin", "retina",
)  # fmt: skip
FATAL = {
    "deaf": Stop.IGNORED,
    "closed": Stop.HIDDEN,
    "buried": Stop.HIDDEN,
    "ctrl_c": Stop.PERSON,
    "escape": Stop.PERSON,
}
LEVELS = (Level(9, 9, 10), Level(12, 10, 18), Level(16, 16, 40))
REACTION = 0.1
"""A click may go astray for this long after a fault, since no frame need have shown it."""


@functools.cache
def classic():
    return choose_skins("classic")


class FaultyDesktop(MemoryDesktop):
    def __init__(self, faults, seed, level=None, **options):
        self.faults, self.random = set(faults), random.Random(seed)
        level = level or self.random.choice(LEVELS)
        if "slow" in self.faults:
            options["reveal_delay"] = self.random.uniform(0.1, 2.5)
        super().__init__(level, self.random.choice((16, 20, 24)), seed=seed, **options)
        self.displays = [Box(0, 0, 640, 640)]
        self.origin = (self.random.randrange(10, 100), self.random.randrange(10, 60))
        if "negative_origin" in self.faults:
            self.displays.append(Box(-640, -100, 640, 640))
            self.origin = (self.origin[0] - 640, self.origin[1] - 100)
        self.scale = 2.0 if "retina" in self.faults else 1.0
        self.clicks, self.offences, self.results = [], [], []
        self.strike_at = self.random.randrange(2, 9)
        """The click after which the faults that happen once begin."""
        self.struck, self.pending_strike = None, False
        self.cover, self.cover_until, self.dialog_keys = None, 0.0, []
        self.in_flight, self.frames, self.effects = [], [], []
        self._was, self._over = None, False
        if "wrong_marks" in self.faults:
            self._let_a_person_play()

    def _let_a_person_play(self):
        level = self.game.level
        self.game.click((level.height // 2, level.width // 2))
        self.sleep(3)
        board = self.game.rules.board
        frontier = [
            cell for cell in positions(board.covered) if any(board.opened[n] for n in board.neighbours(cell))
        ]
        for cell in self.random.sample(frontier, min(len(frontier), 6)):
            for _ in range(self.random.choice((1, 1, 2))):
                self.game.mark(cell)

    def happens(self, fault, chance):
        return fault in self.faults and self.random.random() < chance

    def sleep(self, seconds, /):
        super().sleep(seconds)
        assert self.time < 1200, "the bot hangs"
        for due, point, gesture, _ in [click for click in self.in_flight if click[0] <= self.time]:
            self.in_flight = [click for click in self.in_flight if click[0] != due]
            self.deliver(point, gesture)
        if self.game.over and not self._over:
            self.results.append(self.game.rules.state.value)
            if "dialog" in self.faults and self.game.rules.state is State.WON:
                self.dialog_keys = ["enter", "esc"]
                self._cover_part(float("inf"))
                self.struck = self.time
        self._over = self.game.over

    # The screen

    def grab(self, box):
        picture = super().grab(box)
        if self.cover and self.time < self.cover_until:
            other = np.full((self.cover.height, self.cover.width, 3), 240, np.uint8)
            other[:18] = (200, 120, 40)
            cv2.putText(other, "Some other window", (4, 44), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (0, 0, 0))
            paste(picture, other, self.cover.x - box.x, self.cover.y - box.y)
        return picture

    def window(self):
        if "closed" in self.faults and self.struck:
            return np.zeros((1, 1, 3), np.uint8)
        held = [self.painter.cell_at(*point) for _, point, _, pressed in self.in_flight if pressed]
        picture = self._with_effects(self.painter.paint(self.game, held[0] if held else None))
        self.frames = [
            (at, old) for at, old in self.frames if at > self.time - 0.06 and old.shape == picture.shape
        ]
        self.frames.append((self.time, picture))
        old = self.frames[0][1]
        if self.happens("stale", 0.3):
            return old
        if self.happens("torn", 0.3):
            tear = self.random.randrange(len(picture))
            return np.vstack([picture[:tear], old[tear:]])
        return picture

    def _with_effects(self, painted):
        grid, picture = self.painter.grid, painted.copy()
        opened = self.game.rules.board.opened
        if self._was and self._was[1].shape == painted.shape:
            for cell in positions(opened & ~self._was[0]):
                part = self._was[1][grid.cell_box(cell).slices]
                self.effects.append((self.time, grid.cell_box(cell), part, self.random.uniform(-1, 1)))
        self._was = opened, painted
        self.effects = [effect for effect in self.effects if effect[0] > self.time - 0.2 and opened.any()]
        for since, box, before, drift in self.effects:
            done = (self.time - since) / 0.2
            if "fade" in self.faults:
                picture[box.slices] = cv2.addWeighted(painted[box.slices], done, before, 1 - done, 0)
            if "debris" in self.faults and abs(drift) > 0.6:
                paste(picture, before, round(box.x + 60 * drift * done), round(box.y + 70 * done**2))
        if "hover" in self.faults and (cell := self.painter.cell_at(*self.in_window(self.place))):
            picture[grid.cell_box(cell).slices] = cv2.add(
                picture[grid.cell_box(cell).slices], (14, 14, 14, 0)
            )
        return picture

    # The pointer

    def click(self, point, gesture):
        self.sleep(0.002)
        self.place = point
        inside = self.in_window(point)
        pixel = inside[0] + self.origin[0], inside[1] + self.origin[1]
        hidden = (self.cover and self.time < self.cover_until and self.cover.holds(*pixel)) or (
            "closed" in self.faults and self.struck
        )
        cell = None if hidden else self.painter.cell_at(*inside)
        self.clicks.append((cell, gesture))
        restarts = not hidden and self.painter.face.holds(*inside) and self.game.over
        if cell is None and not restarts:
            self.went_astray(f"a click at {point} missed the board")
        if self.struck and self.faults & {"ctrl_c", "escape"}:
            self.offences.append("a click after the person had asked to stop")
        if restarts and "level_changed" in self.faults:
            self._change_level()
        elif not hidden:
            self._send(inside, gesture)
        if len(self.clicks) == self.strike_at:
            self.pending_strike = True

    def _send(self, point, gesture):
        # A click that the window manager holds back lands wherever the pointer has gone meanwhile.
        self.in_flight = [
            (due, point if held is None else at, g, held) for due, at, g, held in self.in_flight
        ]
        if "deaf" in self.faults or self.happens("dropped", 0.12):
            return
        if self.happens("late", 0.15):
            self.in_flight.append((self.time + self.random.uniform(0.02, 0.6), point, gesture, False))
        elif self.happens("next_position", 0.2):
            self.in_flight.append((self.time + 0.01, point, gesture, None))
        elif gesture is Gesture.OPEN and self.happens("pressed", 0.7):
            self.in_flight.append((self.time + self.random.uniform(0.01, 0.4), point, gesture, True))
        else:
            self.deliver(point, gesture)

    def press(self, keys):
        if not self.game.over:
            self.offences.append(f"{keys} was pressed in mid-game")
        if self.dialog_keys[:1] == [keys]:
            self.dialog_keys.pop(0)
            self.cover = self.cover if self.dialog_keys else None

    def interruption(self):
        if self.pending_strike:
            self.pending_strike = False
            self._strike()
        if self.struck and "ctrl_c" in self.faults:
            raise KeyboardInterrupt
        return "You pressed Esc." if self.struck and "escape" in self.faults else None

    def went_astray(self, what):
        if self.struck is None or self.time - self.struck > REACTION:
            self.offences.append(what)

    def _strike(self):
        if self.game.over:
            return
        if self.faults & {"moved", "resized", "covered", *FATAL}:
            self.struck = self.time
        if "moved" in self.faults:
            step = self.random.choice((1, self.painter.pitch))  # whole cells are the hardest to notice
            self.origin = tuple(part + step * self.random.randrange(1, 90 // step) for part in self.origin)
        if "resized" in self.faults:
            self.painter, self.effects = (
                Painter(self.game.level, self.painter.pitch + self.random.choice((2, 4))),
                [],
            )
        if self.faults & {"covered", "buried"}:
            self._cover_part(
                float("inf") if "buried" in self.faults else self.time + self.random.uniform(0.2, 4)
            )

    def _cover_part(self, until):
        board = self.painter.grid.box.shifted(*self.origin)
        x, y = (self.random.randrange(-40, side // 2) for side in board[2:])
        self.cover, self.cover_until = Box(board.x + x, board.y + y, 170, 130), until

    def _change_level(self):
        level = self.random.choice([level for level in LEVELS if level != self.game.level])
        self.game = PracticeGame(level, self.perf_counter, seed=self.random.randrange(10**6))
        self.painter, self.effects, self.struck = Painter(level, self.painter.pitch), [], self.time


class Auditor(Observer):
    """Holds each click against the hidden layout."""

    def __init__(self, desktop):
        self.desktop = desktop

    def clicked(self, cell, gesture, advice):
        desktop = self.desktop
        rules = desktop.game.rules
        if desktop.clicks[-1][0] != cell:
            desktop.went_astray(f"a click for {cell} landed on {desktop.clicks[-1][0]}")
        if (
            gesture is not Gesture.OPEN
            or rules.layout is None
            or rules.layout.shape != advice.board.cells.shape
        ):
            return
        numbers = advice.board.cells < Cell.UNKNOWN_NUMBER
        # A blank that is pressed, and ringed by open cells, is known to be a zero before it is revealed.
        truth = np.where(
            (desktop.game.cells == 0) & ~rules.layout, count_around(rules.layout), rules.board.cells
        )
        if (advice.board.cells != truth)[numbers].any():
            desktop.offences.append(f"the click at {cell} rested on a misread board")
        if cell not in advice.safe and cell != advice.move.cell:
            desktop.offences.append(f"{cell} was neither proven nor the chosen guess")
        if cell in advice.safe and rules.layout[cell]:
            desktop.offences.append(f"{cell} was called safe and is a mine")


@dataclass
class Trial:
    faults: set
    outcomes: list
    offences: list
    finished: bool
    """Every game was played to its end, or stopped for the reason that a fatal fault calls for."""


def play(desktop, *observers, **settings):
    audience = Audience(Auditor(desktop), *observers)
    return list(play_games(Table(desktop, desktop, desktop, Settings(classic(), **settings), audience)))


def trial(seed, faults=None):
    chance = random.Random(f"faults {seed}")
    if faults is None:
        faults = chance.sample(RECOVERABLE, chance.randint(1, 3))
        faults += [chance.choice(sorted(FATAL))] if chance.random() < 0.15 else []
    desktop = FaultyDesktop(faults, seed)
    games = 2 if desktop.faults & {"level_changed", "dialog"} else 1
    mines = desktop.game.level.mines + chance.choice((-4, -1, 1, 5)) if "wrong_total" in faults else None
    outcomes = play(desktop, games=games, mines=mines, flags=chance.random() < 0.2)
    ended = [outcome.result for outcome in outcomes if not outcome.stop]
    truth = (
        desktop.results[-len(ended) :] if ended and not outcomes[-1].stop else desktop.results[: len(ended)]
    )
    offences = desktop.offences + [f"it reported {ended} for {desktop.results}"] * (ended != truth)
    stops = [FATAL[fault] for fault in faults if fault in FATAL]
    return Trial(desktop.faults, outcomes, offences, len(ended) == games or outcomes[-1].stop in stops)
