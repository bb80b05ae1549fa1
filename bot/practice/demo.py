"""The demo: the real play loop on the practice game, in its own window or in memory."""

from __future__ import annotations

import contextlib
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from bot.api import autoplay
from bot.desktop import open_desktop
from bot.errors import BotError
from bot.events import Event, Listener, Outcome, Result, Said, Saw, tell_all
from bot.play.session import Session
from bot.ports import Desktop
from bot.practice.memory import MemoryDesktop
from bot.settings import Settings
from solver.levels import parse_level
from vision.files import free_path
from vision.grid import Box
from vision.pictures import save_animation
from vision.skins import choose_skins, data_folder

LEVEL = "intermediate"
SKIN = "classic"
STRATEGY = "safest"
"""Nothing is guessed here, and this spares a first run most of the compiling."""
PACE = 0.04
GAMES = 5
"""The boards need no guess, so the first game is won unless something is wrong."""
OPENING = 120.0
"""Seconds for the window to open, even where nothing can be cached and the solver is compiled again."""
ADMIRE = 1.5
FRAME_SECONDS = 0.1


class PracticeProcess:
    """The practice game in a process of its own, open for as long as this is entered."""

    def __enter__(self) -> PracticeProcess:
        packages = str(Path(__file__).resolve().parents[2])
        command = (
            "import sys; sys.path.insert(0, sys.argv.pop(1)); from bot.cli import main; sys.exit(main())"
        )
        words = ["practice", "--level", LEVEL, "--no-guess", "--for-demo"]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", command, packages, *words],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            # Set apart, in each system's own way, so that Ctrl+C goes to the demo alone.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._lines: queue.Queue[str] = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        with contextlib.ExitStack() as unless_open:
            unless_open.callback(self.__exit__)
            place = self.next_result(OPENING).split()
            if len(place) != len(Box._fields):
                raise BotError("The practice game did not open. Run `practice` to see why.")
            self._box = Box(*map(int, place))
            unless_open.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._process as process:
            # On Windows a virtual environment's Python is only a launcher, and the game its child.
            assert process.stdin
            process.stdin.close()
            process.terminate()
            self._reader.join()

    def region(self, desktop: Desktop) -> Box:
        """The window's content, in screen pixels."""
        return Box(*(round(part * desktop.screen.scale) for part in self._box))

    def next_result(self, seconds: float) -> str:
        """The game's own word on how it ended, or nothing if it says none in this time."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with contextlib.suppress(queue.Empty):  # a long wait would be deaf to Ctrl+C on Windows
                return self._lines.get(timeout=0.1)
        return ""

    def _read(self) -> None:
        for line in self._process.stdout or ():
            self._lines.put(line.strip())
        self._lines.put("")


def play_practice(game: PracticeProcess, tell: Listener, games: int = GAMES) -> Iterator[Outcome]:
    with open_desktop() as desktop:
        region = game.region(desktop)
    return autoplay(games, skin=SKIN, region=region, strategy=STRATEGY, pace=PACE, on_event=tell)


def play_on_screen(tell: Listener) -> Iterator[Outcome]:
    with PracticeProcess() as game:
        for outcome in _until_won(play_practice(game, tell)):
            yield outcome
            if outcome.result is Result.WON:
                time.sleep(ADMIRE)


def play_in_memory(tell: Listener) -> Iterator[Outcome]:
    memory = MemoryDesktop(parse_level(LEVEL), no_guess=True)
    film = [memory.picture()]

    def shoot(event: Event) -> None:
        if isinstance(event, Saw) and memory.time > len(film) * FRAME_SECONDS:
            film.append(memory.picture())

    settings = Settings(choose_skins(SKIN), GAMES, strategy=STRATEGY, pace=PACE)
    yield from _until_won(Session(memory.desktop, memory, settings, tell_all(tell, shoot)).play())
    folder = Path.cwd() if os.access(".", os.W_OK) else data_folder()
    path = free_path(folder / "minesweeper-demo.gif")
    save_animation(path, film + [memory.picture()] * round(ADMIRE / FRAME_SECONDS), FRAME_SECONDS)
    tell(Said(f"An animation of the game is in {path}"))


def _until_won(outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
    for outcome in outcomes:
        yield outcome
        if outcome.result is Result.WON or outcome.stop:
            return
    raise BotError(f"The demo lost {GAMES} games that need no guess. Run `doctor`.")
