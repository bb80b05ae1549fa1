"""Times live expert games through the command line, in turns with another checkout if one is given.

python -m tests.benchmarks.live sgt-mines|winemine [GAMES [OTHER_CHECKOUT [OPTION OF PLAY]...]]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.live.desk import Desk, finish
from tests.live.games import SgtMines, WineMine
from tests.needs import ROOT

PARKED = (5, 300)
BLIND_CLICKS = """
import sys, time, pyautogui
pyautogui.PAUSE, (x, y), started = 0.005, map(int, sys.argv[1:]), time.perf_counter()
for click in range(174):
    pyautogui.click(x + 16 * (click % 20), y + 16 * (click // 20))
print(time.perf_counter() - started)
"""
"""As many clicks as an expert board needs on average, with no looking and no thinking."""


def restart(desk, game):
    desk.settle()
    desk.xdotool("windowactivate", "--sync", game.window, "key", "n" if isinstance(game, SgtMines) else "F2")
    desk.xdotool("mousemove", *PARKED)
    desk.settle()


def turn(desk, game, options):
    """The seconds until the pointer leaves for its first click, and after a win, from then to the exit."""
    restart(desk, game)
    started, bot = time.perf_counter(), desk.start_bot("play", "--json", *options)
    while desk.pointer()[:2] == PARKED and bot.poll() is None:
        time.sleep(0.005)
    first_click = time.perf_counter()
    status, (record,), said = finish(bot, 300)
    assert status == 0, said
    return first_click - started, [time.perf_counter() - first_click] * (record["result"] == "won")


def blind_turn(desk, game):
    restart(desk, game)
    x, y, *_ = desk.geometry(game.window)
    (desk.folder / ".Xauthority").touch()
    return float(desk.run(sys.executable, "-c", BLIND_CLICKS, x + 50, y + 90).split()[-1])


def main(name, games="20", other=None, *options):
    checkouts = list(dict.fromkeys([ROOT, Path(other or ROOT).resolve()]))
    launches, wins, blind = {each: [] for each in checkouts}, {each: [] for each in checkouts}, []
    with tempfile.TemporaryDirectory() as folder, Desk(Path(folder)) as desk:
        desk.env.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed bot has its bytecode.
        game = {"sgt-mines": SgtMines, "winemine": WineMine}[name](desk)
        for number in range(int(games) + 1):
            for desk.checkout in checkouts:
                launch, seconds = turn(desk, game, options)
                if number:  # The first turn may compile the solver.
                    launches[desk.checkout].append(launch)
                    wins[desk.checkout] += seconds
            blind += [blind_turn(desk, game)] if number < 3 else []
    floor = statistics.median(blind)
    print(f"174 blind clicks: {floor:.3f} s")
    for checkout in checkouts:
        win, launch = (
            statistics.median(wins[checkout] or [float("nan")]),
            statistics.median(launches[checkout]),
        )
        print(f"{checkout}: won {len(wins[checkout])} of {games}, in {win:.3f} s; {win / floor:.2f} of blind")
        last = statistics.median(launches[checkouts[-1]])
        print(f"    launch to first click {launch:.2f} s; {launch / last:.2f} of the last checkout's")


if __name__ == "__main__":
    main(*sys.argv[1:])
