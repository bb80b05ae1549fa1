"""Turns the window's buttons into jobs, and the worker's messages into what the window shows."""

from __future__ import annotations

import contextlib
import math
import multiprocessing
import signal
import tkinter
from collections import Counter
from dataclasses import replace
from multiprocessing.process import BaseProcess
from pathlib import Path
from tkinter import filedialog

from bot.errors import BotError
from bot.events import Outcome, Result, Said, Stop
from bot.gui.clipboard import pasted
from bot.gui.cures import CURES, without_options
from bot.gui.messages import (
    VANISH_MS,
    Advise,
    Answer,
    Coach,
    Done,
    KeepClear,
    KeptGames,
    Options,
    Play,
    Played,
    Question,
    ReviewGames,
    Shown,
    StepAside,
    WindowAt,
)
from bot.gui.picker import pick_region
from bot.gui.window import MainWindow
from bot.gui.worker import Worker
from bot.practice.window import practise
from bot.record.recorder import LOG
from bot.review.played import PlayedGame
from bot.review.replay_files import SUFFIXES as REPLAYS
from solver.levels import LEVELS
from solver.moves import Style
from vision.grid import Box
from vision.pictures import SUFFIXES as PICTURES

BUSY_MS, IDLE_MS = 40, 200
TYPING_MS = 500
"""An option takes effect once it has stood for so long."""
BOTS_GAME = "The bot's last game"
GAMES = ("Replays and recordings", [*REPLAYS, Path(LOG).suffix, ".review"])
BOARDS = ("Screenshots and boards", [*PICTURES, ".mine", ".txt"])
DOING = {
    Play: "Looking for a board. Let go of the mouse; moving it stops the bot.",
    Coach: "Looking for a board. You play.",
    Advise: "Reading the board.",
}


class Controller:
    def __init__(self, root: tkinter.Tk) -> None:
        self._root = root
        self._worker: Worker | None = Worker()
        self._reviewer: Worker | None = None
        """Reviews have a worker of their own, so that they hold nothing up."""
        self._practice: BaseProcess | None = None
        self._job: Play | Coach | Advise | None = None
        self._next: Play | Coach | Advise | None = None
        """What to do once the present job has stopped."""
        self._last: Play | Coach | Advise | None = None
        self._halted = self._aside = False
        self._region: Box | None = None
        self._window_at: Box | None = None
        self._typing: str | None = None
        self._kept, self._bots_results = KeptGames([], ""), Counter[Result]()
        self._bots_game: PlayedGame | None = None
        self._window = window = MainWindow(root, {
            "Hints": self._coach, "Play": lambda: self._play(None), "One move": lambda: self._play(1),
            "Stop": self._stop, "Practice": self._practise, "Open…": self._open, "Paste": self._paste,
            "Pick board": self._pick, "Review": self._review_selected,
            "Progress": lambda: self._review(ReviewGames()), "Yes": self._agree,
            "No, pick another": self._decline,
        })  # fmt: skip
        for option in (window.ask, window.efficient, window.mines, window.games, window.pace):
            option.trace_add("write", self._on_option)
        window.show_busy(False)
        window.show_status("Ranked sites ban bots and analysers. Do not use this one there.")
        self._list_games()

    def run(self) -> None:
        """Returns once the window is closed."""
        interrupted = False

        def interrupt(*_: object) -> None:
            """Tk would print a KeyboardInterrupt that is raised in a callback, and go on."""
            nonlocal interrupted
            interrupted = True
            self._root.quit()

        signal.signal(signal.SIGINT, interrupt)
        self._root.protocol("WM_DELETE_WINDOW", self._root.quit)
        self._root.deiconify()
        self._poll()
        try:
            self._root.mainloop()
        finally:
            with contextlib.suppress(tkinter.TclError):
                self._root.destroy()
            for worker in filter(None, (self._worker, self._reviewer)):
                worker.close()
        if interrupted:
            raise KeyboardInterrupt

    def _options(self) -> Options | None:
        """None, and the window says why, if one is wrong."""
        window = self._window
        games, pace = _number(window.games.get()), _number(window.pace.get())
        mines = _number(window.mines.get().strip() or "0")
        if not (mines >= 0 and mines.is_integer()):
            window.show_trouble("Mines takes a whole number. Leave it empty to have the total read.")
        elif not (games >= 0 and games.is_integer()):
            window.show_trouble("Games takes a whole number. With 0, it plays until stopped.")
        elif not 0 <= pace <= 3600:
            window.show_trouble("Pace takes the seconds between clicks, such as 0 or 0.5.")
        else:
            style = Style.EFFICIENT if window.efficient.get() else Style.FAST
            return Options(window.ask.get(), style, int(mines) or None, int(games), pace, self._region)
        return None

    def _on_option(self, *_: object) -> None:
        if self._typing:
            self._root.after_cancel(self._typing)
        self._typing = self._root.after(TYPING_MS, self._apply_options)

    def _apply_options(self) -> None:
        """The coach takes new options as it runs. Play, and advice on a file, start again with them."""
        if not (options := self._options()):
            return
        self._window.show_status("")
        match self._next or self._job or self._last:
            case Coach() if self._job and self._worker and not self._halted:
                self._worker.send(options)
            case Play() | Coach() as job if self._next or (self._job and not self._halted):
                if options != job.options:
                    self._start(replace(job, options=options))
            case Advise() as job if options.mines != job.options.mines:
                self._start(replace(job, options=options))

    def _play(self, moves: int | None) -> None:
        if options := self._options():
            self._start(Play(options, moves))

    def _coach(self) -> None:
        if options := self._options():
            self._start(Coach(options))

    def _practise(self) -> None:
        """Opens the practice game in place of the last one, and coaches it."""
        self._stop()
        if self._practice:
            self._practice.terminate()
        context, self._region = multiprocessing.get_context("spawn"), None
        level, on_screen = LEVELS[self._window.level.get()], context.Event()
        self._practice = game = context.Process(target=practise, args=(level, on_screen), daemon=True)
        game.start()
        self._window.show_status("Opening the practice game.")

        def coach_once_it_shows() -> None:
            if game.is_alive() and not on_screen.is_set():
                self._root.after(BUSY_MS, coach_once_it_shows)
            elif game.is_alive():
                self._coach()
            elif game is self._practice:
                self._window.show_trouble(
                    "The practice game did not open. `minesweeper-bot practice` says why."
                )

        coach_once_it_shows()

    def _review_selected(self) -> None:
        name = self._window.selected_game
        self._review(ReviewGames(self._bots_game) if name == BOTS_GAME else ReviewGames(start=name))

    def _review(self, job: ReviewGames) -> None:
        self._reviewer = self._reviewer or Worker(lists_games=False)
        self._reviewer.send(job)
        self._window.show_status("Preparing the review.")
        self._window.keep_in_front(isinstance(self._job, Play))  # A review must not open behind it.

    def _open(self) -> None:
        if name := filedialog.askopenfilename(
            parent=self._root, filetypes=[BOARDS, GAMES, ("All files", "*")]
        ):
            self._advise_on(Path(name))

    def _paste(self) -> None:
        if source := pasted(self._root):
            self._advise_on(source)
        else:
            self._window.show_trouble("Copy a screenshot or a text board first.")

    def _advise_on(self, source: Path | bytes) -> None:
        if isinstance(source, Path) and source.suffix.lower() in GAMES[1]:
            self._review(ReviewGames(source))
        elif options := self._options():
            self._window.show_picture(None)
            self._start(Advise(options, source))

    def _agree(self) -> None:
        self._hear(Question(""))
        self._window.buttons["Stop"].focus_set()
        if self._worker:
            self._worker.send(Answer(True))

    def _decline(self) -> None:
        self._stop()
        self._aside = False
        self._pick()

    def _pick(self) -> None:
        def pick() -> None:
            try:
                self._region = pick_region(self._root)
                where = "only where you pointed" if self._region else "over the whole screen"
                self._window.show_status(f"The bot will look {where}. Press Play or Hints.")
            except BotError as error:
                self._window.show_trouble(str(error))
            self._root.deiconify()

        self._root.withdraw()
        self._root.after(VANISH_MS, pick)

    def _start(self, job: Play | Coach | Advise) -> None:
        if self._job:
            self._stop()
            self._next = job
            return
        self._job = self._last = job
        self._worker = self._worker or Worker()
        self._window.show_reason("")
        self._window.show_status(DOING[type(job)])
        self._window.show_busy(True)
        # A click raises the game, which would hide Stop, and afterwards the result.
        self._window.keep_in_front(isinstance(job, Play | Coach))
        self._window_at = self._place()
        self._worker.send(WindowAt(self._window_at))
        self._worker.send(job)

    def _place(self) -> Box | None:
        return self._window.box if self._root.winfo_viewable() else None

    def _keep_clear(self, game: Box | None, monitors: list[Box]) -> None:
        if game is None or self._window.move_clear_of(game, monitors):
            self._come_back()
        else:
            self._root.iconify()

    def _come_back(self) -> None:
        if self._aside:
            self._aside = False
            self._root.deiconify()

    def _stop(self) -> None:
        self._next = None
        if self._job and self._worker and not self._halted:
            self._halted = True
            self._window.show_question("")
            self._worker.halt()

    def _poll(self) -> None:
        self._root.after(BUSY_MS if self._job else IDLE_MS, self._poll)
        if self._job and self._worker and self._window_at != (box := self._place()):
            self._window_at = box
            self._worker.send(WindowAt(box))
        while self._worker and not self._worker.inbox.empty():
            self._hear(self._worker.inbox.get())
        while self._reviewer and not self._reviewer.inbox.empty():
            match self._reviewer.inbox.get():
                case Said(text):
                    self._window.show_status(text)
                case Done(error) if error:
                    self._window.show_trouble(error)
                case None:
                    self._reviewer = None
                    self._window.show_trouble("The review broke off. Try again.")

    def _hear(self, message: object) -> None:
        window = self._window
        match message:
            case Said(text):
                window.show_status(without_options(text))
            case Shown(picture, reason):
                if picture is not None:
                    window.show_picture(picture)
                if reason is not None:
                    window.show_reason(reason)
            case Question(text) if not self._halted:
                if self._aside:  # it leaves the task bar only for as long as it asks
                    (self._root.deiconify if text else self._root.iconify)()
                window.show_question(text)
            case StepAside() if not self._halted:
                self._aside = True
                self._root.withdraw()
            case KeepClear(game, monitors) if self._aside:
                self._keep_clear(game, monitors)
            case Played(game):
                self._bots_results[game.result] += 1
                self._bots_game = game
                self._list_games(bots_first=True)
            case KeptGames() if message != self._kept:
                self._kept = message
                self._list_games()
            case Outcome(stop=Stop() as stop) if not self._halted:
                show = window.show_trouble if message.exit_status == 1 else window.show_status
                show(f"{without_options(message.reason)} {CURES[stop]}")
            case Outcome(stop=None):
                window.show_status(f"The game was {message.result} in {message.seconds:.1f} s.")
            case Done(error) if not self._halted:
                self._finish(error)
            case None:
                self._lose_worker()

    def _list_games(self, bots_first: bool = False) -> None:
        rows, score = {row[0]: row for row in self._kept.rows}, self._kept.score
        if game := self._bots_game:
            bots = {BOTS_GAME: (BOTS_GAME, f"{game.last.width}x{game.last.height}", game.result)}
            rows = bots | rows if bots_first else rows | bots
            score += f" The bot won {self._bots_results[Result.WON]} of {self._bots_results.total()}."
        self._window.show_games(rows, score.strip() or "The games that you play with Hints are kept here.")

    def _lose_worker(self) -> None:
        """One that has failed is replaced only for the next job, lest it fail over and over."""
        halted, self._halted = self._halted, False
        self._worker = Worker() if halted else None
        if halted and not self._next and self._root.winfo_viewable():
            self._window.show_status("Stopped.")
        if self._job:
            self._finish("" if halted else "The bot's work broke off. Try again.")

    def _finish(self, error: str) -> None:
        job, self._job, self._next = self._next, None, None
        self._window.show_question("")
        self._window.show_busy(False)
        self._window.unfold()
        self._come_back()
        if error:
            self._window.show_trouble(error)
        if job:
            self._start(job)


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
