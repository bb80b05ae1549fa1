"""Plays a scenario through the real loop, and holds each click and verdict against the truth."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from bot.events import Clicked, Found, Outcome, Said, tell_all
from bot.play.session import Session
from bot.ports import Gesture
from bot.settings import Settings
from solver.board import Cell, count_around
from tests.bot.simulator.desktop import MENU, FaultyDesktop
from tests.bot.simulator.page import PageDesktop
from tests.bot.simulator.scenario import FATAL, PAGE_ONLY
from tests.bot.simulator.words import reading_only
from vision.skins import Key, choose_skins

PERSON_TAKES = 2.0


@functools.cache
def classic(restart_key=False):
    """The classic skin, with the practice game's way to chord."""
    (skin,) = choose_skins("classic")
    restart = Key("f2") if restart_key else skin.habits.restart
    return [replace(skin, habits=replace(skin.habits, chord="left", restart=restart))]


class Auditor:
    """It also stands in for the person, who closes a prompt or restarts only when the bot asks."""

    def __init__(self, desktop):
        self.desktop, self._found = desktop, False

    def __call__(self, event):
        desktop = self.desktop
        match event:
            case Found() if not self._found:
                self._found = True
                if desktop.scenario.strike_at == 0:
                    desktop.after(0, desktop.strike)
            case Clicked():
                self._check_click(event.cell, event.gesture, event.advice)
            case Outcome(stop=None):
                if event.result != desktop.game.result:
                    desktop.offences.append(f"it said {event.result} of a game that is {desktop.game.result}")
                if MENU in desktop.in_front:
                    desktop.offences.append("it left a menu open")
            case Said(text):
                if desktop.prompt and "left to you" in text:
                    desktop.after(PERSON_TAKES, lambda: setattr(desktop, "prompt", None))
                if "start the next game" in text and desktop.scenario.look != "classic":
                    desktop.after(PERSON_TAKES, desktop.close_dialogs)
                if "start the next game" in text and (
                    desktop.prompt or desktop.faults & {"dialog", "unknown_restart"}
                ):
                    desktop.after(2 * PERSON_TAKES, desktop.person_restarts)

    def _check_click(self, cell, gesture, advice):
        desktop = self.desktop
        rules = desktop.game.rules
        if desktop.faults & {"tall", "wide"}:  # Cells are counted from the corner of the view.
            return
        if desktop.clicks[-1][0] != cell:
            desktop.stray(f"a click for {cell} landed on {desktop.clicks[-1][0]}")
        flags = gesture in (Gesture.RIGHT, Gesture.CTRL_CLICK)
        if flags and rules.hit == cell and cell in advice.certain_mines:
            desktop.offences.append(f"the flag at {cell} opened a mine")
        if flags or rules.layout is None or rules.layout.shape != advice.board.cells.shape:
            return
        numbers = advice.board.cells < Cell.UNKNOWN_NUMBER
        # A blank that is pressed, and ringed by open cells, is known to be a zero before it is revealed.
        truth = np.where(
            (desktop.game.cells == 0) & ~rules.layout, count_around(rules.layout), rules.board.cells
        )
        if (advice.board.cells != truth)[numbers].any():
            desktop.offences.append(f"the click at {cell} rested on a misread board")
        if advice.board.opened[cell]:
            self._check_chord(cell, advice)
        elif cell not in advice.safe and cell != advice.move.cell:
            desktop.offences.append(f"{cell} was neither proven nor the chosen guess")
        if cell in advice.safe and rules.layout[cell]:
            desktop.offences.append(f"{cell} was called safe and is a mine")

    def _check_chord(self, cell, advice):
        rules = self.desktop.game.rules
        for near in advice.board.neighbours(cell):
            if rules.marks[near] == Cell.FLAG and near not in advice.certain_mines:
                self.desktop.offences.append(f"the chord at {cell} was beside a flag that is not proven")
            if advice.board.cells[near] == Cell.COVERED and near not in advice.safe:
                self.desktop.offences.append(f"the chord at {cell} was beside a cell that is not proven safe")


@dataclass
class Trial:
    desktop: FaultyDesktop
    outcomes: list

    @property
    def results(self):
        return [outcome.result for outcome in self.outcomes]

    @property
    def finished(self):
        """Whether every game was played to its end, or stopped as a fatal fault calls for."""
        scenario, last = self.desktop.scenario, self.outcomes[-1]
        if last.stop:
            return last.stop in [FATAL.get(fault) for fault in self.desktop.struck]
        return len(self.outcomes) == scenario.games


def play(desktop, *listeners, **options):
    """The outcomes of the real loop on a desktop in memory."""
    skins = classic(desktop.scenario.restart_key) if desktop.scenario.look == "classic" else []
    settings = Settings(**{"skins": skins} | options)
    return list(Session(desktop.desktop, desktop, settings, tell_all(*listeners)).play())


def trial(scenario, *listeners, **options):
    desktop = (PageDesktop if PAGE_ONLY.intersection(scenario.faults) else FaultyDesktop)(scenario)
    mines = scenario.level.mines + scenario.total_off_by if "wrong_total" in scenario.faults else None
    options = {"games": scenario.games, "mines": mines, "flags": scenario.flags} | options
    options.setdefault("style", scenario.style)
    # With no skin and no counter, nothing says that the grid is a game, so the person does.
    options.setdefault("confirm", lambda _: "no_counter" in scenario.faults or None)
    with reading_only(desktop.painted):
        return Trial(desktop, play(desktop, Auditor(desktop), *listeners, **options))
