"""Reads the game in a folder that `play --record` wrote, in a dry run or not."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

from bot.errors import BotError
from bot.events import Result
from bot.ports import Gesture
from bot.record.recorder import FORMAT, LOG
from bot.review.played import PlayedGame
from bot.review.scoresheet import Scoresheet
from solver.board import Board, Position, Source


def load_recording(folder: Path) -> PlayedGame:
    sheet = Scoresheet()
    frame = result = hit = pointer = ended = None
    lines = (folder / LOG).read_bytes().splitlines(keepends=True)
    for number, line in enumerate(lines, 1):
        try:
            entry = json.loads(line)
            time = _time(entry.get("time"))
            match entry["event"]:
                case "found" if entry["format"] > FORMAT:
                    raise BotError(f"{folder} was recorded by a later release. Upgrade to review it.")
                case "frame":
                    frame = _board(entry, sheet)
                case "position":
                    total = None if entry["mines"] is None else int(entry["mines"])
                    board = _board(entry, sheet).with_total(total, Source(entry["source"]))
                    sheet.position(board, entry.get("pointer") and _cell(entry["pointer"], board), time)
                case "click":
                    opens = entry["gesture"] not in (Gesture.RIGHT, Gesture.CTRL_CLICK)
                    sheet.click(_cell(entry["cell"], sheet.boards[-1]), opens, time)
                case "end":
                    pairs = entry["hit"], entry.get("pointer")
                    hit, pointer = (pair and _cell(pair, sheet.boards[-1]) for pair in pairs)
                    result, ended = Result(entry["result"]), time
                    frame = _board(entry, sheet) if entry["rows"] else frame
        except (ValueError, LookupError, TypeError, OverflowError) as error:
            if number == len(lines) and not line.endswith(b"\n"):
                break  # the recording was cut off in mid-line, and what came before is sound
            raise BotError(f"Line {number} of {folder / LOG} is damaged: {error}") from error
    if not sheet.boards:
        raise BotError(f"{folder} holds no move to review.")
    sheet.end(result, frame or sheet.boards[-1], hit, pointer, ended)
    return sheet.played()


def _time(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise ValueError(f"{value} is no time")
    return value


def _board(entry: dict[str, Any], sheet: Scoresheet) -> Board:
    board = Board.from_rows(entry["rows"])
    if sheet.boards and board.cells.shape != sheet.boards[0].cells.shape:
        raise ValueError("its board has another size")
    return board


def _cell(pair: list[int], board: Board) -> Position:
    row, column = map(int, pair)
    if not (0 <= row < board.height and 0 <= column < board.width):
        raise ValueError(f"{pair} is off the board")
    return row, column
