"""How a game ends for the bot. docs/troubleshooting.md has the cure for each stop."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from bot.errors import BotError


class Stop(Enum):
    PERSON = "Stopped by you."
    MOVES_MADE = "The moves that you asked for are made."
    GUESS_NEEDED = "Only a guess is left."
    NO_BOARD = "No board was found."
    MOUSE_BUSY = "The mouse never came to rest."
    HIDDEN = "The board is hidden or gone."
    CHANGED = "Another game has taken this one's place."
    UNREADABLE = "Some cells cannot be read."
    IMPOSSIBLE = "The numbers on the board break the rules."
    IGNORED = "The game ignores the clicks."
    MARK_STUCK = "A flag or question mark is in the way."
    STALLED = "The board never settles."
    NO_NEW_GAME = "No new game was started."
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
    result: str
    """`won`, `lost` or `stopped`."""
    reason: str
    seconds: float = 0.0
    clicks: int = 0
    guesses: int = 0
    stop: Stop | None = None

    @property
    def exit_status(self) -> int:
        return self.stop.exit_status if self.stop else 0

    def record(self) -> dict[str, object]:
        return {
            "result": self.result,
            "reason": self.reason,
            "seconds": round(self.seconds, 3),
            "clicks": self.clicks,
            "guesses": self.guesses,
        }
