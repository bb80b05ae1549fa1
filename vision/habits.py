"""How a game behaves, as far as its skin knows. Play treats each habit as a first guess."""

from __future__ import annotations

from dataclasses import dataclass

from solver.board import Start


@dataclass(frozen=True)
class Habits:
    """The `[habits]` table of a skin file. The defaults suit a game of which nothing is known."""

    levels: tuple[tuple[int, int, int], ...] = ()
    """Width, height and mines of each standard level."""
    first_click: Start = Start.SAFE
    flag: str = "right"
    """`right`, `ctrl+click`, or `none` where flagging does not work."""
    pace: float = 0.0
    """Seconds between clicks to begin with."""
    animation: float = 0.0
    """Seconds for which a fade or flying debris can make a cell look like another."""
    restart: str = ""
    """A key such as `ctrl+r`, `face`, or a `spot` that `learn` noted. Empty: the person restarts."""
    dialog_keys: tuple[str, ...] = ()
    """Keys that close the dialogs which follow a game, in order."""
    new_game_gap: float = 0.0
    """Least seconds between first clicks, for games that seed their layout with the clock."""
