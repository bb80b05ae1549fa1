"""What the window and its worker send each other. The worker also passes on `Said` and `Outcome`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from bot.review.played import PlayedGame
from solver.moves import Style
from vision.grid import Box, Picture

VANISH_MS = 300
"""How long the window takes to leave the screen."""


@dataclass(frozen=True)
class Options:
    """The options are sent with each job, and by themselves if they change while the coach runs."""

    ask: bool
    style: Style
    mines: int | None
    games: int
    pace: float
    region: Box | None


@dataclass(frozen=True)
class Play:
    options: Options
    moves: int | None


@dataclass(frozen=True)
class Coach:
    options: Options


@dataclass(frozen=True)
class Advise:
    """On a file, or on the content of one."""

    options: Options
    source: Path | bytes


@dataclass(frozen=True)
class ReviewGames:
    """Those in a file, or the bot's game. With no `source`, the kept games, from `start` if given."""

    source: Path | PlayedGame | None = None
    start: str | None = None


Job = Play | Coach | Advise | ReviewGames


@dataclass(frozen=True)
class Answer:
    yes: bool


@dataclass(frozen=True)
class WindowAt:
    """Where the window lies, in pointer units. None while it is out of sight."""

    box: Box | None


class Halt:
    pass


@dataclass(frozen=True, eq=False)
class Shown:
    """What the bot sees, and why it chooses as it does. None leaves a part as it is."""

    picture: Picture | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Question:
    """Is this your game? An empty text takes the question back."""

    text: str


class StepAside:
    """The window is to leave the screen, until it hears `KeepClear`."""


@dataclass(frozen=True)
class KeepClear:
    """The window is to come back, clear of the game. The boxes are in pointer units."""

    game: Box | None
    monitors: list[Box]


@dataclass(frozen=True)
class Played:
    """By the bot."""

    game: PlayedGame


@dataclass(frozen=True)
class KeptGames:
    rows: list[tuple[str, ...]]
    """The newest game comes first, and each row starts with its name."""
    score: str


@dataclass(frozen=True)
class Done:
    error: str = ""
