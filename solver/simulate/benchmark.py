"""Plays many simulated games on all cores and sums them up."""

from __future__ import annotations

import contextlib
import itertools
import math
import multiprocessing
import signal
import threading
import time
import warnings
from collections.abc import Generator, Iterable, Iterator
from dataclasses import astuple, dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from solver.board import BoardError, Position, Start
from solver.game import Layout, check_on_board, deal
from solver.guess.strategies import QUICK_STRATEGIES, find_strategy
from solver.levels import Level, check_level
from solver.moves import Style, first_click
from solver.simulate.clicks import Chooser, play_by_clicks, play_by_function
from solver.simulate.player import Player
from solver.three_bv import three_bv
from solver.warm_up import warm_up

Deal = tuple[Layout, Position]
"""A layout and its first click."""

_BATCH_CELLS = 100_000  # a batch takes a fraction of a second
_SLOW_BATCH = 4  # games


@dataclass(frozen=True)
class Tally:
    games: int = 0
    wins: int = 0
    guesses: int = 0
    cpu_seconds: float = 0.0
    three_bv: int = 0  # this and the next are sums over the games won, where clicks were counted
    efficiency: float = 0.0

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def ci95(self) -> tuple[float, float]:
        """Wilson's interval, which also holds for few games and for rates near 0 or 1."""
        z, games, wins = 1.959964, self.games, self.wins
        centre = (wins + z * z / 2) / (games + z * z)
        half = z * math.sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
        return (centre - half if wins else 0.0), (centre + half if wins < games else 1.0)


@dataclass(frozen=True)
class SeededBatch:
    """Deals that depend only on the seed and on the batch's number, whoever plays them."""

    level: Level
    start: Start
    seed: int
    number: int
    games: int

    def __iter__(self) -> Iterator[Deal]:
        random = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(self.number,)))
        click, _ = first_click(self.level.width, self.level.height, self.start)
        for _ in range(self.games):
            yield deal(self.level, self.start, click, random), click


def seeded_batches(level: Level, start: Start, games: int, seed: int) -> Iterator[Iterable[Deal]]:
    size = min(max(_BATCH_CELLS // (level.width * level.height), 1), 1000)
    for number, first in enumerate(range(0, games, size)):
        yield SeededBatch(level, start, seed, number, min(size, games - first))


def listed_batches(deals: list[Deal]) -> Iterator[Iterable[Deal]]:
    size = min(max(_BATCH_CELLS // max(layout.size for layout, _ in deals), 1), 1000)
    for first in range(0, len(deals), size):
        yield deals[first : first + size]


def load_deals(path: Path) -> list[Deal]:
    """Reads lines of `width height first_column first_row mines`, the mines as 0 and 1, row by row."""
    data = path.read_bytes()
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
    deals = []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            deals += [_parse_deal(line)] if line.strip() else []
        except BoardError as error:
            raise BoardError(f"{path}, line {number}: {error}") from None
    if not deals:
        raise BoardError(f"{path} holds no boards.")
    return deals


def _parse_deal(line: str) -> Deal:
    words = line.split()
    if len(words) < 5 or not all(word.isdecimal() and len(word) < 10 for word in words[:4]):
        raise BoardError("Expected `width height first_column first_row`, then the mines as 0 and 1.")
    width, height, column, row = map(int, words[:4])
    mines = "".join(words[4:])
    if mines.strip("01"):
        raise BoardError("The mines must be written with 0 and 1 only.")
    if len(mines) != width * height:
        raise BoardError(f"A board of {width}x{height} has {width * height} cells, not {len(mines)}.")
    level = Level(width, height, mines.count("1"))
    check_level(level)
    check_on_board(level, (row, column))
    return np.frombuffer(mines.encode(), np.uint8).reshape(height, width) == ord("1"), (row, column)


def sized_for(strategy: str | Chooser, batches: Iterable[Iterable[Deal]]) -> Iterator[Iterable[Deal]]:
    """The same games. A slow player gets small batches, so that progress shows and every core has work."""
    if strategy in QUICK_STRATEGIES:
        return iter(batches)
    deals = itertools.chain.from_iterable(batches)
    return iter(lambda: list(itertools.islice(deals, _SLOW_BATCH)), [])


def play_batches(
    strategy: str | Chooser, batches: Iterable[Iterable[Deal]], jobs: int, style: Style | None = None
) -> Generator[Tally, None, None]:
    """Yields each batch's tally in order, so that stopping early does not favour short games.

    With a `style`, the same games are played click by click, which takes longer.
    """
    by_clicks = partial(_click_through_batch, style=style or Style.FAST)
    play = by_clicks if style or callable(strategy) else _play_batch
    # Workers inherit this, and leave Ctrl+C to the parent.
    with _interrupts_ignored():
        parallel = Parallel(n_jobs=jobs, return_as="generator", batch_size=1)
        tallies = parallel(delayed(play)(strategy, batch) for batch in batches)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # it warns of tasks left unfinished
        yield from tallies


@contextlib.contextmanager
def _interrupts_ignored() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@cache
def _prepare(strategy: str | Chooser, style: Style) -> None:
    if multiprocessing.parent_process():
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows it is not inherited
    warm_up(None, strategy if isinstance(strategy, str) else "safest", style)


@cache
def _player(strategy: str) -> Player:
    return Player(find_strategy(strategy))


def _play_batch(strategy: str, batch: Iterable[Deal]) -> Tally:
    _prepare(strategy, Style.FAST)
    player = _player(strategy)
    started = time.process_time()
    finishes = [player.play(layout, click) for layout, click in batch]
    wins, guesses = map(sum, zip(*finishes, strict=True))
    return Tally(len(finishes), wins, guesses, time.process_time() - started)


def _click_through_batch(strategy: str | Chooser, batch: Iterable[Deal], style: Style) -> Tally:
    _prepare(strategy, style)
    tally = Tally()
    for layout, click in batch:
        started = time.process_time()
        if isinstance(strategy, str):
            (won, guesses), clicks = play_by_clicks(strategy, style, layout, click)
        else:
            (won, guesses), clicks = play_by_function(strategy, layout, click)
        solved = three_bv(layout) if won else 0
        tally += Tally(1, won, guesses, time.process_time() - started, solved, solved / clicks)
    return tally
