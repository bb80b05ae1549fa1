"""What is known of a game after one frame. Everything outside `watch` sees a game through this."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from bot.ports import Window
from bot.watch.camera import Frame, Place
from bot.watch.masks import Mask
from bot.watch.proofs import Progress, Proofs
from bot.watch.surroundings import Surroundings
from solver.board import Board
from solver.moves import Advice
from vision import Grid


class Phase(StrEnum):
    PLAYING = "playing"
    SETTLING = "settling"
    HIDDEN = "hidden"
    REPLACED = "replaced"
    WON = "won"
    LOST = "lost"
    OVER = "over"
    """It has ended, but nothing tells how."""


@dataclass(frozen=True, eq=False)
class GameView:
    """The part of a view that `follow` promises."""

    board: Board
    """As it is believed, with its mine total."""
    phase: Phase
    reason: str
    advice: Advice
    settled: bool
    """Whether the game is in play, and no cell is in doubt or about to change."""
    grid: Grid
    """In screen pixels."""
    seen: Board
    """How the last frame was read, which may be torn or hidden."""


@dataclass(frozen=True, eq=False)
class View(GameView):
    """Times are by the frame clock, and lengths of time leave out the game's own animation."""

    frame: Frame
    proofs: Proofs
    progress: Progress
    place: Place
    dialog: Window | None
    """The game's own dialog, if one has the focus while the game may be over."""
    surroundings: Surroundings
    position: tuple[int, ...]
    """It changes whenever other cells have come into view."""
    has_ended: bool
    """Whether the game is won or lost, or was over when it was found. That holds until it is replaced."""
    confirmed: bool
    """Whether the grid is known to be a game."""
    steady: bool
    """Whether the last two frames read the same."""
    odd: Mask
    """Cells that are unreadable or no longer what they were."""
    pressed: Mask
    """Cells that look blank, but may only be pressed or fading."""
    obscured: Mask
    """Cells under something small, such as a tooltip or a card, round which play goes on."""
    mines_shown: bool
    time: float
    changed_at: float
    """When a cell's reading last changed."""
    still_for: float
    odd_for: float
    """Seconds since the last frame that was as expected."""

    @property
    def window(self) -> Window:
        return self.frame.window
