"""What the person asked for."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.errors import UsageError
from bot.ports import Point
from solver.board import Board, Position
from solver.moves import Style
from vision import Grid, Skin
from vision.grid import Box

Strategy = str | Callable[[Board], Position]
Confirm = Callable[[Grid], bool | None]
"""Is polled with a grid in screen pixels that may be no game. It says whether it is, or None as yet."""
BOARD_WAIT = 30.0
PERSON_WAIT = 600.0
"""How long to wait for a person who has been asked to start the next game."""
KEY = re.compile(r"((ctrl|alt|shift|command)\+)*([a-z\d]|f[1-9]|f1[0-2]|space|enter|esc|backspace|home)")


@dataclass(frozen=True)
class Settings:
    """The options of `play`. Raises UsageError for one that is out of range."""

    skins: Sequence[Skin]
    games: int = 1
    """0 plays until stopped."""
    moves: int | None = None
    mines: int | None = None
    flags: bool = False
    region: Box | None = None
    strategy: Strategy = "best"
    stop_at_guess: bool = False
    pace: float = 0.0
    wait: float = BOARD_WAIT
    yes: bool = False
    confirm: Confirm | None = None
    restart: str | Point | None = None
    restart_wait: float | None = None
    """Seconds to wait for the person to start the next game, if not `wait`."""
    style: str = Style.FAST

    def __post_init__(self) -> None:
        if not callable(self.strategy) and self.strategy != Settings.strategy:
            from solver.guess.strategies import STRATEGIES  # The first click is spared its import.

            if self.strategy not in STRATEGIES:
                raise UsageError(
                    f"There is no strategy {self.strategy!r}. Choose from {', '.join(STRATEGIES)}."
                )
        if self.style not in list(Style):
            raise UsageError(f"There is no style {self.style!r}. Choose from {', '.join(Style)}.")
        if self.style == Style.EFFICIENT and (self.flags or self.moves or callable(self.strategy)):
            other = "--flags" if self.flags else "--moves" if self.moves else "a strategy of your own"
            raise UsageError(f"The efficient style plans every click, so it does not go with {other}.")
        for name, least in (("games", 0), ("moves", 1), ("mines", 0), ("pace", 0), ("wait", 0)):
            if (value := getattr(self, name)) is not None and not value >= least:
                raise UsageError(f"{name} must be {least} or more, not {value}.")
        if isinstance(self.restart, str) and not KEY.fullmatch(self.restart):
            raise UsageError(
                f"The restart {self.restart!r} is no key such as f2 or ctrl+n, and no point X,Y."
            )
        if self.region and min(self.region.width, self.region.height) <= 0:
            raise UsageError("The region's width and height must be above 0.")

    @property
    def solver_strategy(self) -> str:
        """The solver's part. Beside a function of the caller's, it only says what is proven."""
        return "safest" if callable(self.strategy) else self.strategy
