"""What the person asked for, and who is told what happens."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from bot.desktop.seam import Gesture
from solver.advice import Advice
from solver.board import Board, Position
from vision.grid import Box, Picture
from vision.reader import Reading
from vision.skins import Skin


@dataclass(frozen=True)
class Settings:
    skins: Sequence[Skin]
    games: int = 1
    """0 plays until stopped."""
    moves: int | None = None
    mines: int | None = None
    flags: bool = False
    region: Box | None = None
    strategy: str = "best"
    stop_at_guess: bool = False
    pace: float = 0.0


class Observer:
    """Hears of everything that happens in play, and by default ignores it."""

    def say(self, message: str) -> None:
        pass

    def found(self, picture: Picture, reading: Reading, area: Box) -> None:
        """A board was found in `picture`. The frames that follow are the part `area` of it."""

    def saw(self, frame: Picture, board: Board) -> None:
        """A frame that differs from the last, and how it was read."""

    def clicked(self, cell: Position, gesture: Gesture, advice: Advice) -> None:
        pass

    def ended(self) -> None:
        """The game that was found last is over, or the bot has stopped playing it."""


class Audience(Observer):
    """Several observers as one."""

    def __init__(self, *observers: Observer) -> None:
        self._observers = observers

    def say(self, message: str) -> None:
        for observer in self._observers:
            observer.say(message)

    def found(self, picture: Picture, reading: Reading, area: Box) -> None:
        for observer in self._observers:
            observer.found(picture, reading, area)

    def saw(self, frame: Picture, board: Board) -> None:
        for observer in self._observers:
            observer.saw(frame, board)

    def clicked(self, cell: Position, gesture: Gesture, advice: Advice) -> None:
        for observer in self._observers:
            observer.clicked(cell, gesture, advice)

    def ended(self) -> None:
        for observer in self._observers:
            observer.ended()
