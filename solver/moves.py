"""A move, the advice round it, and the one move that needs no engine: the first."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell, Position, Start


class Style(StrEnum):
    """How the proven cells are cleared. It has no say in guesses."""

    FAST = "fast"  # a click on each, many to a frame
    EFFICIENT = "efficient"  # flags and chords wherever they save clicks


@dataclass(frozen=True)
class Move:
    """A cell to open.

    `proven` means that no layout has a mine there. A first click is not proven, though its `risk` is 0
    if the game protects it. `win_chance` is that of the whole game under best play, where it is known
    exactly. `why` is a short clause on why a guess was preferred.
    """

    cell: Position
    risk: float
    win_chance: float | None = None
    proven: bool = False
    why: str = ""
    fifty_fifty: bool = False


@dataclass(frozen=True, eq=False)
class Advice:
    """`board` is the one advised on, without its total if that was assumed and does not fit.

    `safe` and `certain_mines` are proven, flagged cells included, even where the `probabilities` are not
    `exact`. Those are nan for open cells. `move` is None when no cell is left to open.
    """

    board: Board
    safe: tuple[Position, ...]
    certain_mines: tuple[Position, ...]
    wrong_flags: tuple[Position, ...]
    probabilities: NDArray[np.float64]
    exact: bool
    move: Move | None


def first_click(width: int, height: int, start: Start) -> tuple[Position, str]:
    """Where to begin, and why."""
    if start != Start.OPENING:
        return (0, 0), "a corner is the likeliest cell to open an area"
    inset = 2 if max(width, height) < 12 else 3
    cell = min(inset, (height - 1) // 2), min(inset, (width - 1) // 2)
    return cell, "an opening a few cells in from a corner wins most often"


def opening_advice(board: Board, start: Start) -> Advice | None:
    """What `advise` says of an untouched board with a total that settles no cell. None for any other."""
    if not board.mines or not 0 < board.mines < board.cells.size or (board.cells != Cell.COVERED.value).any():
        return None
    risk = board.mines / board.cells.size
    cell, why = first_click(board.width, board.height, start)
    move = Move(cell, risk if start == Start.UNPROTECTED else 0.0, why=why)
    return Advice(board, (), (), (), np.full(board.cells.shape, risk), True, move)
