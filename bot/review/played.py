"""A game as it was played, whatever kept it."""

from __future__ import annotations

from dataclasses import dataclass

from bot.events import Result
from bot.watch.masks import Mask
from solver.board import Board, Position


@dataclass(frozen=True, eq=False)
class Turn:
    """Cells that opened together, or a cell that was flagged.

    Unless it is a chord, the click went to one of the cells, and it is unknown which.
    """

    board: Board
    """The position before the turn."""
    cells: tuple[Position, ...]
    """The cells that may have been clicked, the likeliest first."""
    time: float | None = None
    """Seconds on the game's clock."""
    chord: Position | None = None
    """The number that was chorded on."""
    flag: bool = False
    in_order: bool = True
    """False if it took several clicks between two frames, whose order is unknown."""
    fatal: bool = False


@dataclass(frozen=True, eq=False)
class PlayedGame:
    result: Result
    turns: list[Turn]
    last: Board
    """The position in which the game ended."""
    layout: Mask | None
    """Where the mines lay, if the game showed them all."""
    clicks: int | None
    """This is None if the game was joined after its start."""
    all_clicks_seen: bool = True
    """This is false for a game that was only watched, since a click that changed nothing does not show."""
    seconds: float | None = None
    """The time runs from the first click, or from when the game was joined."""
    player: str = ""
