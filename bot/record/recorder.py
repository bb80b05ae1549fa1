"""Keeps what the bot saw and did: a whole game for `--record`, the last moment for a bug report."""

from __future__ import annotations

import itertools
import json
import time
from pathlib import Path

from bot.events import Clicked, Event, Found, Outcome, Result, Saw, Stop, Stopped
from bot.settings import Settings
from solver import Advice
from solver.board import Board, Position
from vision import Reading
from vision.files import write_file
from vision.grid import Box, Picture
from vision.pictures import save_picture
from vision.skins import data_folder

FORMAT = 1
LOG = "log.jsonl"
SURROUNDINGS = 9
"""Cells of margin kept around a board: enough for its counter, and little of the person's desktop."""


def surroundings(picture: Picture, reading: Reading) -> Box:
    box = reading.grid.box.grown(round(SURROUNDINGS * reading.grid.pitch))
    if reading.counter:
        counter = reading.counter.box.grown(round(2 * reading.grid.pitch))
        x, y = min(box.x, counter.x), min(box.y, counter.y)
        box = Box(x, y, max(box.right, counter.right) - x, max(box.bottom, counter.bottom) - y)
    return box.within(Box(0, 0, picture.shape[1], picture.shape[0]))


def new_folder(parent: Path, stem: str) -> Path:
    """A numbered folder, so that nothing kept earlier is lost."""
    for number in itertools.count(1):
        folder = parent / f"{stem}-{number:03}"
        if not folder.exists():
            folder.mkdir(parents=True)
            return folder
    raise AssertionError


def _time(at: float | None = None) -> float:
    """Seconds on a clock with no fixed start, so only the differences within a game mean anything."""
    return round(time.perf_counter() if at is None else at, 3)


class Recorder:
    """Writes a folder for each game, as it goes, so that a crash loses nothing."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._parent = folder
        self._strategy = None if callable(settings.strategy) else settings.strategy
        self._game: Path | None = None
        self._pictures = itertools.count()
        self._advice: Advice | None = None

    def __call__(self, event: Event) -> None:
        try:
            self._record(event)
        except OSError as error:
            place = error.filename or (self._game and self._game / LOG)
            raise Stopped(Stop.NOT_RECORDED, f"{place}: {error.strerror}.") from error

    def _record(self, event: Event) -> None:
        match event:
            case Found():
                self._found(event.picture, event.reading, event.area)
            case Saw() if self._game:
                self._log(event="frame", picture=self._save(event.frame), rows=event.board.rows)
            case Clicked():
                self._clicked(event)
            case Outcome():
                self.end(event.result)

    def position(self, board: Board, pointer: Position | None = None, at: float | None = None) -> None:
        """`pointer` is the cell that a person's mouse was on, and `at` the time if that is not now."""
        self._log(
            event="position", rows=board.rows, mines=board.mines, source=board.source, pointer=pointer,
            time=_time(at),
        )  # fmt: skip

    def end(
        self,
        result: Result,
        seen: Board | None = None,
        hit: Position | None = None,
        pointer: Position | None = None,
        at: float | None = None,
    ) -> None:
        """`seen` is how the ending was read, and `hit` the mine that a person set off."""
        if self._game:
            self._log(
                event="end", result=result, rows=seen and seen.rows, hit=hit, pointer=pointer, time=_time(at)
            )
        self._game = self._advice = None

    def _found(self, picture: Picture, reading: Reading, area: Box) -> None:
        if self._game is None:
            self._game, self._pictures = new_folder(self._parent, "game"), itertools.count()
        kept = surroundings(picture, reading)
        self._log(
            event="found",
            format=FORMAT,
            picture=self._save(picture[kept.slices]),
            area=area.shifted(-kept.x, -kept.y),
            skin=reading.skin and reading.skin.name,
            strategy=self._strategy,
            rows=reading.board.rows,
        )

    def _clicked(self, click: Clicked) -> None:
        if click.advice is not self._advice:
            self._advice = click.advice
            self.position(click.advice.board)
        self._log(event="click", cell=click.cell, gesture=click.gesture, time=_time())

    def _save(self, picture: Picture) -> str:
        assert self._game
        name = f"{next(self._pictures):04}.png"
        save_picture(self._game / name, picture)
        return name

    def _log(self, **entry: object) -> None:
        assert self._game
        with (self._game / LOG).open("a", encoding="utf-8") as log:
            log.write(json.dumps(entry) + "\n")


class Reporter:
    """Remembers the last frame, to save it if the bot cannot go on."""

    def __init__(self) -> None:
        self._found: Picture | None = None
        self._last: tuple[Picture, Board] | None = None
        self._skin: str | None = None

    def __call__(self, event: Event) -> None:
        match event:
            case Found(picture, reading, area):
                self._found = picture[surroundings(picture, reading).slices].copy()
                self._last = picture[area.slices].copy(), reading.board
                self._skin = reading.skin.name if reading.skin else None
            case Saw(frame, board):
                self._last = frame, board

    def save(self, reason: str) -> Path | None:
        if self._found is None or self._last is None:
            return None
        folder = new_folder(data_folder() / "reports", time.strftime("%Y-%m-%d"))
        frame, board = self._last
        save_picture(folder / "found.png", self._found)
        save_picture(folder / "board.png", frame)
        reading = {"reason": reason, "skin": self._skin, "rows": board.rows}
        write_file(folder / "reading.json", json.dumps(reading, indent=1))
        return folder
