"""Label files, which say what a screenshot shows, and how a reading is judged against one."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np

from solver.board import Board, BoardError, Cell, Position, Source, State, cell_name, positions
from vision.errors import VisionError
from vision.files import write_file
from vision.grid import Picture
from vision.locate import find_grids

_ENDINGS = (State.WON, State.LOST, State.OVER)


class CheckResult(StrEnum):
    PASS = "pass"
    MISS = "miss"  # the reader did not know, and said so
    WRONG = "wrong"  # it said something false


@dataclass(frozen=True)
class Label:
    board: Board
    state: State
    excused: frozenset[Position] = frozenset()  # under the pointer or in mid-animation


@dataclass(frozen=True)
class Comparison:
    result: CheckResult
    faults: tuple[str, ...] = ()
    cells: tuple[Position, ...] = ()  # those that differ


def label_path(picture: Path) -> Path:
    return picture.with_suffix(".json")


def load_label(path: Path) -> Label:
    """Raises VisionError saying what is wrong with the file."""
    table = load_table(path)
    rows, mines, excused = table.get("rows"), table.get("mines"), table.get("pointer_or_animation") or []
    try:
        if rows == []:
            raise VisionError('"rows" has no cells yet. Write a string for each row, such as "01F..".')
        if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows):
            raise VisionError('"rows" must be a list of strings, one for each row.')
        if table.get("state") not in list(State):
            raise VisionError(f'"state" must be one of {", ".join(State)}.')
        if mines is not None and (type(mines) is not int or mines < 0):
            raise VisionError('"mines" must be a whole number or null.')
        if not isinstance(excused, list) or not all(map(_is_position, excused)):
            raise VisionError('"pointer_or_animation" must be a list of [row, column].')
        board = Board.from_rows([row.upper() for row in rows], mines)
        # Otherwise a cell that the reader gave up on would pass, merely for being left as it was written.
        for cell in positions(board.cells == Cell.UNREADABLE):
            if table["state"] not in _ENDINGS and list(cell) not in excused:
                raise VisionError(f"{cell_name(cell)} is still '#'. Write what the picture shows there.")
    except (VisionError, BoardError) as error:
        raise VisionError(f"{path}: {error}") from None
    return Label(board, State(table["state"]), frozenset(map(tuple, excused)))


def load_table(path: Path) -> dict[str, Any]:
    try:
        table = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise VisionError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(table, dict):
        raise VisionError(f'{path} is not a label: it needs an object with "rows" and "state".')
    return table


def save_label(path: Path, table: Mapping[str, object]) -> None:
    """Puts each row on a line of its own, so that the file looks like the board."""
    entries = [
        f" {json.dumps(key)}: " + json.dumps(value, ensure_ascii=False, indent=2 if key == "rows" else None)
        for key, value in table.items()
    ]
    write_file(path, "{\n" + ",\n".join(entries).replace("\n]", "\n ]") + "\n}\n")


def blank_label(picture: Picture, mines: int | None) -> dict[str, object]:
    """A label to fill in, for a picture that was refused. It has a # for each cell of the likeliest grid."""
    if not (grids := find_grids(picture)):
        return {"state": None, "mines": mines, "grid": None, "rows": []}
    rows, columns = grids[0].shape
    return {"state": None, "mines": mines, "grid": list(grids[0].box), "rows": ["#" * columns] * rows}


def judge(label: Label, board: Board, state: State) -> Comparison:
    """Compares a reading's board and state with the label. Cells count only while the game is on."""
    truth = label.board
    if board.cells.shape != truth.cells.shape:
        fault = f"size: read {board.width}x{board.height}, labelled {truth.width}x{truth.height}"
        return Comparison(CheckResult.WRONG, (fault,))
    faults: dict[str, bool] = {}  # and whether each is a falsehood
    if not _same_state(label, state):
        faults[f"state: read {state}, labelled {label.state}"] = state in _ENDINGS and not (
            state is State.OVER and label.state in _ENDINGS
        )
    if (
        board.source != Source.ASSUMED
        and None not in (board.mines, truth.mines)
        and board.mines != truth.mines
    ):
        faults[f"mine total: read {board.mines}, labelled {truth.mines}"] = True
    read, labelled, cells = board.rows, truth.rows, []
    if label.state not in _ENDINGS:
        for row, column in np.ndindex(truth.cells.shape):
            ours, theirs = read[row][column], labelled[row][column]
            if ours != theirs and (row, column) not in label.excused:
                faults[f"{cell_name((row, column))}: read '{ours}', labelled '{theirs}'"] = ours != "#"
                cells.append((row, column))
    result = CheckResult.WRONG if any(faults.values()) else CheckResult.MISS if faults else CheckResult.PASS
    return Comparison(result, tuple(faults), tuple(cells))


def _same_state(label: Label, state: State) -> bool:
    if label.state in _ENDINGS:
        return state == label.state or (label.state is State.OVER and state in _ENDINGS)
    # Some games wait for every mine to be flagged, though all the safe cells are open.
    cleared = label.board.mines == np.count_nonzero(~label.board.opened)
    return state not in _ENDINGS or (state == State.WON and bool(cleared))


def _is_position(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(type(part) is int for part in value)
