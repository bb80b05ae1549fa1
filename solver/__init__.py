"""The board model and all reasoning about it. No pixels, no screen."""

from solver.board import Board, BoardError, Cell, ImpossibleBoard, Source, Start, State

__all__ = ["Board", "BoardError", "Cell", "ImpossibleBoard", "Source", "Start", "State"]
