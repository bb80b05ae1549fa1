"""Reads the replays of Arbiter (avf), Viennasweeper (rmv), Minesweeper Clone (mvf) and Metasweeper (evf)."""

from __future__ import annotations

import importlib.util
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from bot.errors import BotError
from bot.events import Result
from bot.review.played import PlayedGame, Turn
from bot.watch.masks import COVERED, FLAG, MINE, UNKNOWN_NUMBER, beside, mask_of
from solver.board import Board, positions

SUFFIXES = (".avf", ".rmv", ".mvf", ".evf")
MOST_BYTES = 20_000_000
MOST_SECONDS = 60
_FLAG, _EXPLODED = 11, 15  # as ms_toollib numbers them


def load_replay_file(path: Path) -> PlayedGame:
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise BotError(
            f"{path} is neither a folder from `play --record` nor a replay ({', '.join(SUFFIXES)})."
        )
    if importlib.util.find_spec("ms_toollib") is None:
        raise BotError(f'{path} needs ms_toollib. Install it with: pip install "minesweeper-bot[replays]"')
    unpacked = _unpack(suffix[1:], data) if len(data) <= MOST_BYTES else None
    if not unpacked or not unpacked["changes"] or not np.any(unpacked["layout"]):
        raise BotError(
            f"{path} cannot be read. It is damaged or cut short, or in a version of {suffix[1:]} "
            "that ms_toollib does not know."
        )
    return _played(unpacked)


def _unpack(kind: str, data: bytes) -> Any:
    command = [sys.executable, "-P", str(Path(__file__).with_name("unpack_replay.py")), kind]
    try:
        with tempfile.TemporaryDirectory() as folder:  # when it aborts, it writes a crash.log where it runs
            done = subprocess.run(
                command, input=data, capture_output=True, timeout=MOST_SECONDS, check=True, cwd=folder
            )
        return json.loads(done.stdout)
    except (subprocess.SubprocessError, ValueError):
        return None


def _played(replay: dict[str, Any]) -> PlayedGame:
    layout = np.array(replay["layout"])
    board = Board(np.full(layout.shape, COVERED), int(layout.sum()))
    turns = []
    for (row, column), time, packed in replay["changes"]:
        shown = np.frombuffer(bytes.fromhex(packed), np.int8).reshape(layout.shape)
        cell = min(row, board.height - 1), min(column, board.width - 1)
        opened = (shown < UNKNOWN_NUMBER) & ~board.opened
        chord, clicked = cell if board.opened[cell] else None, mask_of([cell], layout.shape)
        aimed_at = beside(clicked) if chord else clicked
        hit = (shown == _EXPLODED) & aimed_at
        if cells := positions(hit) or positions(opened & aimed_at):
            turns.append(Turn(board, tuple(cells), time, chord, fatal=bool(hit.any())))
        elif shown[cell] == _FLAG and board.cells[cell] != FLAG:
            turns.append(Turn(board, (cell,), time, flag=True))
        marks = np.where(board.cells == FLAG if hit.any() else shown == _FLAG, FLAG, COVERED)
        board = Board(np.where(shown < UNKNOWN_NUMBER, shown, marks), board.mines)
        if hit.any():
            board = Board(np.where(layout & (board.cells != FLAG), MINE, board.cells), board.mines)
            break
    result = Result.WON if (board.opened != layout).all() else Result.STOPPED
    return PlayedGame(
        Result.LOST if turns and turns[-1].fatal else result,
        turns,
        board,
        layout,
        replay["clicks"],
        player=replay["player"],
        seconds=replay["seconds"],
    )
