"""What happens in play, and how a game ends. docs/troubleshooting.md has the cure for each stop."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import TYPE_CHECKING

from bot.errors import BotError

if TYPE_CHECKING:
    from solver import Advice, Board
    from solver.board import Position
    from vision import Reading
    from vision.grid import Box, Picture


class Result(StrEnum):
    WON = "won"
    LOST = "lost"
    STOPPED = "stopped"


class Stop(Enum):
    PERSON = "Stopped by you."
    MOVES_MADE = "The moves that you asked for are made."
    GUESS_NEEDED = "Only a guess is left."
    BAD_MOVE = "Your strategy chose a cell that cannot be opened."
    NO_BOARD = "No board was found."
    DECLINED = "You said that the grid is not your game."
    NOT_A_GAME = "The grid does not answer as Minesweeper does."
    MOUSE_BUSY = "The mouse never came to rest."
    POINTER_STUCK = "The pointer does not go where it is sent."
    HIDDEN = "The board is hidden or gone."
    CUT_OFF = "The board is cut off."
    CHANGED = "Another game has taken this one's place."
    UNCLEAR = "The game seems to be over, but it does not show how."
    UNREADABLE = "Some cells cannot be read."
    IMPOSSIBLE = "The numbers on the board break the rules."
    IGNORED = "The game ignores the clicks."
    MARK_STUCK = "A flag or question mark is in the way."
    STALLED = "The board never settles."
    NO_NEW_GAME = "No new game was started."
    NOT_RECORDED = "The recording cannot be written."
    NO_CAPTURE = "The screen is out of reach."

    @property
    def exit_status(self) -> int:
        if self is Stop.PERSON:
            return 130
        return 0 if self in (Stop.MOVES_MADE, Stop.GUESS_NEEDED) else 1


class Stopped(BotError):
    def __init__(self, stop: Stop, detail: str = "") -> None:
        super().__init__(f"{stop.value} {detail}".strip())
        self.stop = stop


@dataclass(frozen=True)
class Outcome:
    """How one game ended. A stop between two games has no `size`."""

    result: Result
    reason: str
    seconds: float = 0.0
    """The time runs from the first click to the result."""
    clicks: int = 0
    guesses: int = 0
    stop: Stop | None = None
    size: tuple[int, int] | None = None
    """Width and height."""
    mines: int | None = None
    """The total, if it was given or read."""
    skin: str | None = None
    three_bv: int | None = None
    """The part of the board's 3BV that the bot solved, if the ending shows it."""

    @property
    def efficiency(self) -> float | None:
        return self.three_bv / self.clicks if self.three_bv is not None and self.clicks else None

    @property
    def exit_status(self) -> int:
        return self.stop.exit_status if self.stop else 0


@dataclass(frozen=True)
class Said:
    """A sentence for the person."""

    text: str


@dataclass(frozen=True, eq=False)
class Found:
    """A board was found in `picture`. The frames that follow show the part `area` of it."""

    picture: Picture
    reading: Reading
    area: Box


@dataclass(frozen=True, eq=False)
class Saw:
    """A frame that differs from the last, and how it was read."""

    frame: Picture
    board: Board


@dataclass(frozen=True, eq=False)
class Clicked:
    """`gesture` is `left`, `right`, `ctrl+click`, `middle` or `both`. On an open cell, it is a chord.

    `advice` is what the click rested on.
    """

    cell: Position
    gesture: str
    advice: Advice


Event = Said | Found | Saw | Clicked | Outcome
Listener = Callable[[Event], None]


def tell_all(*listeners: Listener | None) -> Listener:
    """One listener that passes each event on to these."""

    def tell(event: Event) -> None:
        for listener in filter(None, listeners):
            listener(event)

    return tell
