"""The bot as a Windows program, under Wine. docs/games.md says how to set it up."""

import os
import subprocess
from pathlib import Path

from tests.live.desk import finish, wait_for
from tests.live.games import WineMine
from tests.live.overlay import MINE, SAFE, Suggestions, has_marks, marked
from tests.needs import ROOT
from vision import read_board

FOLDER = Path(os.environ["MINESWEEPER_WINDOWS_PYTHON"]).resolve()


def start_windows_bot(desk, game, *words):
    env = desk.env | {
        "WINEPATH": f"Z:{FOLDER / 'python/Library/bin'}",
        "PYTHONPATH": f"Z:{FOLDER / 'packages'}",
        "NUMBA_CACHE_DIR": f"Z:{FOLDER / 'cache'}",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",  # Wine's own lacks functions that NumPy needs
    }
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return desk.start(game.wine, FOLDER / "python/python.exe", ROOT / "run_bot.py", *words, env=env, **pipes)


def test_it_wins_at_winemine(desk):
    game = WineMine(desk, level=0)
    _, checks, said = finish(start_windows_bot(desk, game, "doctor", "--json"), 120)
    assert checks[0]["detail"].startswith("Windows"), said
    status, records, said = finish(start_windows_bot(desk, game, "play", "--games", 6, "--json"), 400)
    assert (status, len(records)) == (0, 6), said
    assert game.won()


def test_the_layered_overlay_lets_clicks_through(desk):
    game = WineMine(desk, level=1)
    grid = read_board(desk.screenshot()).grid
    suggestions = Suggestions(start_windows_bot(desk, game, "play", "--dry-run", "--json"))
    advice, proven = suggestions.next(400), 0
    while proven < 3:
        row, column = advice["move"]["cell"]
        proven += bool(advice["safe"])
        desk.xdotool("mousemove", *grid.centre((row, column)), "click", 1, "sleep", 1.5)
        if not suggestions.waiting():  # the guess was a mine
            desk.xdotool("key", "F2")
            advice = suggestions.latest()
            continue
        advice = suggestions.latest()
        assert advice["probabilities"][row][column] is None
        for colour, key in ((SAFE, "safe"), (MINE, "certain_mines")):
            assert marked(desk.screenshot(), grid.centre, grid.shape, colour) == advice[key]
    desk.end(suggestions.bot)
    wait_for(lambda: not has_marks(desk.screenshot()), "the marks to go")
