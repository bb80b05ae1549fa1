"""Runs a recorded game through today's reader and solver, and lists where they differ from the record."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bot.errors import BotError
from bot.ports import Gesture
from bot.record.recorder import FORMAT, LOG
from solver.advice import Advice, advise
from solver.board import Board, Cell, Position, Source, cell_name, positions
from vision import BoardReader, NoBoard, Skin, load_picture
from vision.grid import Box
from vision.reader import find_board
from vision.skins import Habits, skins_folder


@dataclass
class Replay:
    frames: int = 0
    clicks: int = 0
    differences: list[str] = field(default_factory=list)
    last: Board | None = None
    """The last board that was read whole."""


def recorded_games(folder: Path) -> list[Path]:
    games = [folder] if (folder / LOG).is_file() else sorted(log.parent for log in folder.glob(f"*/{LOG}"))
    if not games:
        raise BotError(f"{folder} holds no recorded game. Make one with `play --record DIR`.")
    return games


def replay(folder: Path, skins: Sequence[Skin]) -> Replay:
    """Raises BotError, naming the line, for a log that is damaged."""
    replayer, log = _Replayer(folder, skins), folder / LOG
    lines = [(number, line) for number, line in enumerate(log.read_bytes().splitlines(), 1) if line.strip()]
    if not lines:
        raise BotError(f"{log} is empty, so there is nothing to replay.")
    for number, line in lines:
        try:
            entry = json.loads(line)
            if number == lines[0][0] and entry["event"] != "found":
                raise ValueError('the log must start with the "found" line, which says where the board is')
            replayer.steps[entry["event"]](entry)
        except NoBoard as error:
            replayer.result.differences.append(f"{entry['picture']}: {error}")
            break
        except (ValueError, LookupError, TypeError) as error:
            raise BotError(f"Line {number} of {log} cannot be replayed: {_fault(error)}.") from error
    return replayer.result


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return "it is cut short, or is not JSON"
    if isinstance(error, KeyError):
        return f"{error} is missing or unknown"
    return str(error).rstrip(".") if isinstance(error, ValueError) else "it has a value of the wrong kind"


class _Replayer:
    _reader: BoardReader
    _area: Box
    _advice: Advice | None = None
    _strategy: str | None
    """This is None where the person's own function chose the moves."""

    def __init__(self, folder: Path, skins: Sequence[Skin]) -> None:
        self._folder, self._skins = folder, skins
        self.result = Replay()
        self.steps = {
            "found": self._found,
            "frame": self._frame,
            "position": self._position,
            "click": self._click,
            "end": lambda _: None,
        }

    def _found(self, entry: dict[str, Any]) -> None:
        if entry["format"] > FORMAT:
            raise BotError(f"{self._folder} was recorded by a later release. Upgrade to replay it.")
        picture, area = load_picture(self._folder / Path(entry["picture"]).name), Box(*entry["area"])
        skins = [skin for skin in self._skins if skin.name == entry["skin"]]
        if entry["skin"] and not skins:
            raise BotError(
                f"{self._folder} was recorded with the skin {entry['skin']}, which this machine lacks. "
                f"Copy {entry['skin']}.toml into {skins_folder()}"
            )
        if min(area.width, area.height) <= 0 or area.within(Box(0, 0, *picture.shape[1::-1])) != area:
            raise ValueError('its "area" is empty, or lies outside its picture')
        reading = find_board(picture, skins)
        self._area, self._reader = area, BoardReader(reading.grid.shifted(-area.x, -area.y), skins)
        self._reader.remember(picture[area.slices], reading.board.cells == Cell.COVERED, Cell.COVERED)
        self._strategy = entry["strategy"]
        self._compare(entry, reading.board)

    def _frame(self, entry: dict[str, Any]) -> None:
        frame = load_picture(self._folder / Path(entry["picture"]).name)
        if frame.shape[1::-1] != (self._area.width, self._area.height):
            raise ValueError('its picture has not the size of the recording\'s "area"')
        self._compare(entry, self._reader.read(frame).board)

    def _compare(self, entry: dict[str, Any], board: Board) -> None:
        self.result.frames += 1
        if self.result.last is None or not (board.cells == Cell.UNREADABLE).any():
            self.result.last = board
        then, now = entry["rows"], board.rows
        if (len(then), len(then[0])) != board.cells.shape:
            raise NoBoard(
                f"the board was {len(then[0])}x{len(then)}, and is now {board.width}x{board.height}."
            )
        self.result.differences += [
            f"{entry['picture']}: {cell_name((row, column))} was read as {old!r}, and is now {new!r}."
            for row in range(board.height)
            for column, (old, new) in enumerate(zip(then[row], now[row], strict=True))
            if old != new
        ]

    def _position(self, entry: dict[str, Any]) -> None:
        board = Board.from_rows(entry["rows"]).with_total(entry["mines"], Source(entry["source"]))
        habits = self._reader.skin.habits if self._reader.skin else Habits()
        self._advice = advise(board, self._strategy or "safest", habits.first_click)

    def _click(self, entry: dict[str, Any]) -> None:
        self.result.clicks += 1
        row, column = entry["cell"]
        if (advice := self._advice) is None:
            raise ValueError('no "position" line comes before this click')
        advised = (row, column) in advice.safe or (
            advice.move is not None and advice.move.cell == (row, column)
        )
        # On an untouched board, one corner is as good as another.
        advised |= not advice.board.opened.any() and (row, column) == (
            advice.board.height - 1,
            advice.board.width - 1,
        )
        advised |= _is_proven_chord(advice, (row, column))
        opens = entry["gesture"] not in (Gesture.RIGHT, Gesture.CTRL_CLICK)
        if opens and self._strategy and not advised:
            click = f"Click {self.result.clicks}, at {cell_name((row, column))},"
            self.result.differences.append(f"{click} is neither proven nor the advised guess.")


def _is_proven_chord(advice: Advice, number: Position) -> bool:
    board = advice.board
    if number not in positions(board.opened):
        return False
    covered = {cell for cell in board.neighbours(number) if not board.opened[cell]}
    flags = {cell for cell in covered if board.cells[cell] == Cell.FLAG}
    return flags < covered and flags <= set(advice.certain_mines) and covered - flags <= set(advice.safe)
