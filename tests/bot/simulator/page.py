"""The game on a web page, among things that are not its own, and with other games' ways of taking clicks."""

from typing import NamedTuple

import numpy as np

from bot.ports import Gesture, Window
from bot.practice.memory import paste
from bot.practice.painter import Painter
from solver.board import Cell
from tests.bot.simulator.desktop import GAME, FaultyDesktop, window_picture
from tests.bot.simulator.words import lettering
from vision.grid import Box

PAGE, MARGIN, NOTCH = 250, 24, 53
ONE_FRAME = 0.1
"""Clicks that go out this soon after the page has changed were aimed at the picture before."""
POP_UPS = {
    "congratulations": ("Congratulations!", "You have been chosen for a phone"),
    "connection_lost": ("Connection lost", "Reconnecting"),
    "paid_plan": ("Your trial has ended", "OK"),
}


class Panel(NamedTuple):
    """A white box with lines of words. A click on it runs `deed`, and with none is an offence."""

    box: Box
    lines: tuple
    deed: object = None
    modal: bool = False


class PageDesktop(FaultyDesktop):
    def __init__(self, scenario):
        super().__init__(scenario)
        self.struck |= self.faults & {
            "busy",
            "swapped",
            "held",
            "shift_flags",
            "flag_mode",
            "no_flags",
            "unknown_restart",
        }
        room = 400 if self.faults & {"tall", "wide"} else 560
        width = 330 if "wide" in self.faults else self.painter.width + 2 * self.painter.grid.shape[1] + 380
        self.page = Box(
            self.origin[0] - MARGIN, self.origin[1] - MARGIN, width, min(self.painter.height + 130, room)
        )
        self.displays = [Box(0, 0, self.page.right + 20, self.page.bottom + 20)]
        self.panels, self._frozen, self._typing, self._flag_mode, self._shown = {}, None, False, False, None
        if self._strikes("advert"):
            self._show("advert", (self.page.width - 130, 20), "Dragon Slots", "New game")
        if self._strikes("form"):
            self._show("form", (self.page.width - 130, 130), "Post", "Reset")
        if "flag_mode" in self.faults:
            self._show(
                "mode", (MARGIN, MARGIN + self.painter.height + 2), "Flag mode", deed=self._switch_mode
            )
        if self._strikes("card"):
            self._show("card", (MARGIN + 50, MARGIN + 110), "Tap", deed=lambda: None)
        if self._strikes("menu"):
            self._show("menu", (MARGIN, MARGIN), "Minesweeper", "Play", deed=lambda: self.panels.pop("menu"))

    def _show(self, name, corner, *lines, **options):
        width = max(lettering(line).shape[1] for line in lines) + 12
        box = Box(self.page.x + corner[0], self.page.y + corner[1], width, 26 * len(lines) + 4)
        self.panels[name] = Panel(box, lines, **options)
        self.painted.update(lines)
        self.excused_until = self.time + ONE_FRAME

    def _switch_mode(self):
        self._flag_mode = not self._flag_mode

    def strike(self):
        super().strike()
        if self.game.over:
            return
        if self._strikes("shifted"):
            self.origin = self.origin[0], self.origin[1] + self.scenario.shift[1] % 50 + 8
            self.excused_until = self.time + ONE_FRAME
        if self._strikes("zoomed"):
            self.painter = Painter(self.game.level, self.painter.pitch + 2)
            self.excused_until = self.time + ONE_FRAME
        if self._strikes("frozen"):
            self._frozen = self._page_picture(), []
            self.after(2, self._thaw)
        for fault, lines in POP_UPS.items():
            if self._strikes(fault):
                self._show(fault, (MARGIN + 20, MARGIN + 90), *lines, modal=True)
                self.after(2 + self.scenario.cover_for, lambda fault=fault: self.panels.pop(fault))

    def _thaw(self):
        (_, clicks), self._frozen = self._frozen, None
        for click in clicks:
            self._click_game(*click)

    def _end(self):
        super()._end()
        self._typing = self._strikes("chat")
        if self._strikes("late_advert"):
            self._show("late", (self.page.width - 130, 220), "You win!", "Play again")
        if self.game.rules.hit and self._strikes("tally"):
            lines = "Game over", "You cleared 31 cells", "Play again"
            self._show("tally", (MARGIN + 20, MARGIN + 90), *lines, deed=self.restart, modal=True)

    def restart(self):
        super().restart()
        self.panels.pop("tally", None)

    def person_restarts(self):
        self._shown = self.painter.face.shifted(*self.origin).middle
        self.restart()

    def last_input(self):
        shown, self._shown = self._shown, None
        return shown

    # The screen

    def grab(self, box):
        self.sleep(self._chance("busy").expovariate(25) if "busy" in self.faults else 0.002)
        picture = np.full((box.height, box.width, 3), 90, np.uint8)
        paste(
            picture,
            self._frozen[0] if self._frozen else self._page_picture(),
            self.page.x - box.x,
            self.page.y - box.y,
        )
        for place, grey in self.in_front.values():
            paste(picture, window_picture(place.width, place.height, grey), place.x - box.x, place.y - box.y)
        return picture

    def _page_picture(self):
        page, picture = self.page, np.full((self.page.height, self.page.width, 3), PAGE, np.uint8)
        x, y = self.origin[0] - page.x, self.origin[1] - page.y
        if "menu" not in self.panels:
            paste(picture, self.picture(), x, y)
        if "unknown_restart" in self.faults:
            face = picture[self.painter.face.shifted(x, y).grown(-3).slices]
            face[:], face[4:-4, 8:-8] = (160, 40, 40), 255
        if any(panel.modal for panel in self.panels.values()):
            picture //= 2
        for panel in self.panels.values():
            box = panel.box.shifted(-page.x, -page.y)
            picture[box.grown(1).slices], picture[box.slices] = 120, PAGE
            for number, line in enumerate(panel.lines):
                paste(picture, lettering(line), box.x + 6, box.y + 6 + 26 * number)
        return picture

    def _window(self, number):
        if number == GAME and "closed" not in self.struck:
            return Window(GAME, self.page, browser=True)
        return super()._window(number)

    # The pointer and the keys

    def click(self, gesture, hold=0.0):
        self._held = hold
        super().click(gesture, hold)

    def _click_game(self, inside, cell, gesture):
        pixel = inside[0] + self.origin[0], inside[1] + self.origin[1]
        self.panels.pop("card", None)
        under = next((panel for panel in self.panels.values() if panel.box.holds(*pixel)), None)
        self._typing &= not cell
        if self._frozen:
            self._frozen[1].append((inside, cell, gesture))
        elif under and under.deed:
            under.deed()
        elif under:
            self.stray(f"a click reached {under.lines[0]!r}")
        elif not any(panel.modal for panel in self.panels.values()) and (
            "held" not in self.faults or self._held > 0.05
        ):
            super()._click_game(inside, cell, self._meaning(gesture))

    def _meaning(self, gesture):
        """What the gesture does here, named by the one that does so in most games."""
        if "swapped" in self.faults:
            return (
                {Gesture.OPEN: Gesture.RIGHT, Gesture.RIGHT: Gesture.OPEN}.get(gesture, gesture)
                if self.painter.cell_at(*self.in_window(self.place))
                else gesture
            )
        if self.faults & {"shift_flags", "flag_mode", "no_flags"}:
            flags = self._flag_mode or (gesture is Gesture.SHIFT_CLICK and "shift_flags" in self.faults)
            return (
                Gesture.RIGHT if flags and self.painter.cell_at(*self.in_window(self.place)) else Gesture.OPEN
            )
        return gesture

    def deliver(self, point, gesture):
        cell, rules = self.painter.cell_at(*point), self.game.rules
        hits = cell and gesture is Gesture.OPEN and rules.layout is not None and rules.layout[cell]
        if (
            hits
            and self.game.marks[cell] != Cell.FLAG
            and not self.game.spent
            and self._strikes("extra_life")
        ):
            self.game.spent = cell
        else:
            super().deliver(point, gesture)

    def scroll(self, down, right):
        if self._strikes("tall" if down else "wide") and "no_wheel" not in self.faults:
            x, y = self.origin[0] - NOTCH * right, self.origin[1] - NOTCH * down
            page, painter = self.page, self.painter
            least_x, least_y = page.right - MARGIN - painter.width, page.bottom - MARGIN - painter.height
            self.origin = min(max(x, least_x), page.x + MARGIN), min(max(y, least_y), page.y + MARGIN)

    def press(self, keys):
        if self._typing or keys == "f5":
            self.offences.append(f"{keys} threw a draft away, or went into it")
        elif "unknown_restart" not in self.faults:
            super().press(keys)
