"""Splits live expert games into their parts, beside a floor of blind clicks measured in the same run.

python -m tests.benchmarks.live sgt-mines|winemine [GAMES]
"""

import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bot.desktop import open_pointer, open_screen
from bot.play import adviser, belief
from bot.play.session import play_games
from bot.play.settings import Observer, Settings
from bot.play.table import Table
from solver.warm_up import warm_up
from tests.live.desk import Desk
from tests.live.games import SgtMines, WineMine
from vision.skins import load_skins
from vision.tracker import Tracker

FLOOR_CLICKS, FLOOR_PAUSE = 174, 0.005
PARTS = ("clicking", "waiting", "capture", "reading", "solving", "the loop")


class Stopwatch(Observer):
    """Times calls from a game's first click to its end. What no call covers is the loop's own work."""

    def __init__(self):
        self.spent, self.playing = Counter(), False

    def time(self, owner, name, part):
        function = getattr(owner, name)

        def timed(*arguments):
            started = time.perf_counter()
            try:
                return function(*arguments)
            finally:
                self.spent[part] += (time.perf_counter() - started) * self.playing

        setattr(owner, name, timed)

    def clicked(self, cell, gesture, advice):
        if not self.playing:
            self.spent, self.playing = Counter(), True

    def ended(self):
        self.playing = False


class Clock:
    perf_counter, sleep = staticmethod(time.perf_counter), staticmethod(time.sleep)


def floor(desk, game):
    """Plain PyAutoGUI on a fresh board. The clicks are right clicks, so that the game cannot end."""
    import pyautogui

    x, y, width, height = desk.geometry(game.window)
    started = time.perf_counter()
    for click in range(FLOOR_CLICKS):
        pyautogui.click(
            x + width // 2 - 220 + click % 29 * 16, y + height // 2 - 40 + click // 29 * 16, button="right"
        )
        time.sleep(FLOOR_PAUSE)
    seconds = time.perf_counter() - started
    new_game(desk, game)
    return seconds


def new_game(desk, game):
    desk.settle()
    desk.xdotool("key", "n" if isinstance(game, SgtMines) else "F2")
    desk.settle()


def warm_start(desk, game):
    """From launching the command on a fresh board until the pointer leaves for its first click."""
    import pyautogui

    new_game(desk, game)
    pyautogui.moveTo(5, 300)
    started, bot = time.perf_counter(), desk.start_bot("play")
    while pyautogui.position() == (5, 300) and bot.poll() is None:
        time.sleep(0.01)
    seconds = time.perf_counter() - started
    bot.communicate()
    return seconds


def main(name, games=20):
    with tempfile.TemporaryDirectory() as folder, Desk(Path(folder)) as desk:
        game = {"sgt-mines": SgtMines, "winemine": WineMine}[name](desk)
        os.environ["DISPLAY"] = desk.env["DISPLAY"]
        warm_up()
        with open_pointer():  # loads PyAutoGUI
            pass
        floors = [floor(desk, game) for _ in range(3)]
        won, watch, clock = [], Stopwatch(), Clock()
        with open_screen() as screen, open_pointer() as pointer:
            for owner, method, part in (
                (pointer, "click", "clicking"), (pointer, "interruption", "clicking"),
                (clock, "sleep", "waiting"), (screen, "grab", "capture"), (Tracker, "read", "reading"),
                (adviser, "advise", "solving"), (belief, "obeys_rules", "solving"),
            ):  # fmt: skip
                watch.time(owner, method, part)
            for outcome in play_games(
                Table(screen, pointer, clock, Settings(load_skins(), int(games)), watch)
            ):
                assert not outcome.stop, outcome.reason
                if outcome.result == "won":
                    watch.spent["the loop"] = outcome.seconds - watch.spent.total()
                    won.append((outcome, watch.spent))
        starts = [warm_start(desk, game) for _ in range(3)]
    report(name, games, won, statistics.median(floors), statistics.median(starts))


def report(name, games, won, floor_seconds, start):
    median = statistics.median(outcome.seconds for outcome, _ in won)
    total = sum((spent for _, spent in won), Counter())
    print(
        f"{name}: won {len(won)} of {games}; {statistics.median(o.clicks for o, _ in won):.0f} clicks a win"
    )
    print(f"median win {median:.2f} s; floor {floor_seconds:.2f} s; ratio {median / floor_seconds:.2f}")
    print("; ".join(f"{part} {total[part] / total.total():.0%}" for part in PARTS))
    print(f"warm start to first click {start:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
