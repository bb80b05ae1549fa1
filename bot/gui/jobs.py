"""What the window's buttons do, through the same calls as the command line."""

from __future__ import annotations

import contextlib
import functools
import io
import queue
import webbrowser
from collections.abc import Callable
from pathlib import Path

from bot.announcer import ANNOUNCER
from bot.api import autoplay
from bot.assist.coach import open_coach
from bot.assist.dry_run import DryRun
from bot.assist.problem import Problem
from bot.assist.scorekeeper import Graded
from bot.errors import BotError
from bot.events import Event, Said, Saw, tell_all
from bot.gui.commentary import Commentary
from bot.gui.messages import Advise, Job, KeptGames, Options, Play, ReviewGames, Shown
from bot.gui.question import WindowQuestion
from bot.gui.step_aside import make_room
from bot.record.recorder import Reporter
from bot.review import progress
from bot.review.graded import Review
from bot.review.kept import MOST_GAMES, kept_games, load_kept
from bot.review.page import review_page
from bot.review.review import review_game
from bot.review.sources import games_at, review_path, short_names
from bot.settings import PERSON_WAIT, Settings
from solver import BoardError, explain, text
from solver.moves import Style
from solver.warm_up import warm_up
from vision import VisionError, pictures
from vision.draw import annotate
from vision.files import write_file
from vision.skins import Skin, data_folder, load_skins


class Jobs:
    def __init__(self, send: Callable[[object], None], answers: queue.SimpleQueue[bool]) -> None:
        self._send, self._answers = send, answers
        self._load_kept = functools.lru_cache(MOST_GAMES)(load_kept)
        self._dry_run: DryRun | None = None
        self._changed: Options | None = None
        ANNOUNCER.say = self._say

    def run(self, job: Job) -> str:
        """Returns what went wrong, if anything did."""
        try:
            if isinstance(job, ReviewGames):
                self._review(job)
                return ""
            warm_up(self._say, style=job.options.style)
            skins = load_skins(self._say)
            if isinstance(job, Advise):
                self._advise(job.source, skins, job.options.mines)
                return ""
            make_room(self._send, skins, job.options.region)
            if isinstance(job, Play):
                self._play(job)
            else:
                self._coach(job.options, skins)
        except (BotError, BoardError, VisionError, OSError) as error:
            return str(error)
        return ""

    def change(self, options: Options) -> None:
        """Is called from another thread, while the coach runs or is about to."""
        self._changed = options
        if self._dry_run:
            self._dry_run.change(options.ask, options.style, options.mines)

    def list_games(self) -> None:
        reviews, _ = self._kept_games()
        rows = [progress.game_row(name, review) for name, review in reversed(reviews.items())]
        self._send(KeptGames(rows, progress.score(list(reviews.values())) if reviews else ""))

    def _say(self, sentence: str) -> None:
        self._send(Said(sentence))

    def _play(self, job: Play) -> None:
        question, reporter = WindowQuestion(self._send, self._answers), Reporter()
        listener = tell_all(question.hear, reporter, Commentary(self._send, job))
        options = job.options
        games, style = (1, Style.FAST) if job.moves else (options.games, options.style)
        outcomes = autoplay(
            games, moves=job.moves, mines=options.mines, style=style, pace=options.pace,
            region=options.region, confirm=question, restart_wait=PERSON_WAIT, on_event=listener,
        )  # fmt: skip
        for outcome in outcomes:
            self._send(outcome)
            with contextlib.suppress(OSError, VisionError):  # the stop and its cure matter more
                if outcome.exit_status == 1 and (folder := reporter.save(outcome.reason)):
                    self._send(Shown(reason=f"The board's picture and its reading are in {folder}"))

    def _coach(self, options: Options, skins: list[Skin]) -> None:
        frame = None

        def hear(event: Event) -> None:
            nonlocal frame
            match event:
                case Saw():
                    frame = event.frame
                case Graded(line):
                    self._send(Shown(frame, line))
                    self.list_games()
                case Said():
                    self._send(event)

        settings = Settings(skins, mines=options.mines, region=options.region, style=options.style)
        with (
            open_coach(settings, hear, options.ask, side_window=False, record=None) as dry_run,
            contextlib.closing(dry_run.suggestions()) as suggestions,
        ):
            self._dry_run = dry_run
            self.change(self._changed or options)
            for _, hint in suggestions:
                self._send(Shown(dry_run.picture(), hint.line))
        self._dry_run = self._changed = None

    def _advise(self, source: Path | bytes, skins: list[Skin], mines: int | None) -> None:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            data = file.read(text.MAX_BYTES + 1)
            if pictures.is_picture(data):
                name = source.name if isinstance(source, Path) else "The picture"
                problem = Problem.read(pictures.read_picture(file, name, data), skins, mines)
            else:
                problem = Problem(text.parse_board(data, mines))
        advice, (picture, grid) = problem.advice(), problem.canvas()
        reason, board = explain(advice), advice.board
        marked = annotate(picture, grid, advice, reason.cells)[grid.box.grown(round(grid.pitch / 4)).slices]
        self._send(Shown(marked, f"The game is {problem.ending}." if problem.ending else reason.short))
        total = "mine total unknown" if board.mines is None else f"{board.mines} mines ({board.source})"
        notes = problem.reading.notes if problem.reading else ()
        self._say(" ".join([f"A {board.width}x{board.height} board, {total}.", *notes]))

    def _review(self, job: ReviewGames) -> None:
        left_out: list[str] = []
        if job.source is None:
            reviews, left_out = self._kept_games()
            if not reviews:
                raise BotError("There is no game to review yet. Press Practice, or open a replay file.")
        else:
            warm_up(self._say, style=Style.EFFICIENT)
            if isinstance(job.source, Path):
                games = short_names(games_at(job.source))
                reviews = {name: review_path(game) for game, name in games.items()}
            else:
                reviews = {"The bot's game": review_game(job.source)}
        page = data_folder() / "reviews" / ("other-game.html" if job.source else "your-games.html")
        write_file(page, review_page(reviews, left_out, job.start))
        self._say(f"The review is saved as {page}")
        if not webbrowser.open(page.resolve().as_uri()):
            raise BotError(f"No browser could be started. The review is saved as {page}")

    def _kept_games(self) -> tuple[dict[str, Review], list[str]]:
        """By their names, and why each other one was left out."""
        reviews, left_out = {}, []
        for game, name in short_names(kept_games()).items():
            try:
                reviews[name] = self._load_kept(game)
            except (BotError, OSError) as error:
                left_out.append(str(error))
        return reviews, left_out
