"""The board model and all reasoning about it. No pixels, no screen."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solver.board import Board, BoardError, Cell, ImpossibleBoard, Source, Start, State
from solver.game import Game
from solver.levels import Level, parse_level
from solver.moves import Advice, Move
from solver.text import load_board

if TYPE_CHECKING:
    from solver.advice import advise
    from solver.reasons import Reason, explain
    from solver.simulate.no_guess import no_guess_layout

__all__ = [
    "Advice",
    "Board",
    "BoardError",
    "Cell",
    "Game",
    "ImpossibleBoard",
    "Level",
    "Move",
    "Reason",
    "Source",
    "Start",
    "State",
    "advise",
    "explain",
    "load_board",
    "no_guess_layout",
    "parse_level",
]

# These are imported on first use, so that the board model alone is quick to load.
_HOMES = {
    "Reason": "reasons",
    "advise": "advice",
    "explain": "reasons",
    "no_guess_layout": "simulate.no_guess",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'solver' has no attribute {name!r}")
    return getattr(import_module(f"solver.{_HOMES[name]}"), name)
