"""Whether any layout of mines fits a board, and if none does, which numbers are to blame."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell, ImpossibleBoard, Position, Source, cell_name, count_around, positions
from solver.engine.analysis import shared_analysis

_BLAME_BUDGET = 20_000_000  # cells and steps spent on narrowing a conflict down
_MOST_NAMED = 6


def obeys_rules(board: Board) -> bool:
    """Whether some layout fits the numbers, the shown mines and the total, unless that is only assumed.

    Flags, question marks and unreadable cells may or may not be mines.
    """
    return _fits(board.cells, None if board.source == Source.ASSUMED else board.mines)


def check_rules(board: Board) -> None:
    """Raises ImpossibleBoard, naming the cells in conflict, unless the board obeys the rules."""
    if not obeys_rules(board):
        raise conflict_in(board)


def conflict_in(board: Board) -> ImpossibleBoard:
    """The error for a board that is known to break the rules."""
    if _fits(board.cells, None):
        return ImpossibleBoard(_total_message(board))
    cells = _numbers_in_conflict(board)
    names = [f"the {board.cells[cell]} at {cell_name(cell)}" for cell in cells[:_MOST_NAMED]]
    if len(cells) > _MOST_NAMED:
        names.append(f"{len(cells) - _MOST_NAMED} more")
    if len(names) == 1:
        return ImpossibleBoard(
            f"This board is impossible: {names[0]} does not fit the cells around it.", cells
        )
    listed = f"{'; '.join(names[:-1])} and {names[-1]}"
    return ImpossibleBoard(f"This board is impossible: {listed} cannot be true together.", cells)


def _fits(cells: NDArray[np.int8], mines: int | None) -> bool:
    analysis = shared_analysis()
    analysis.load(cells, mines)
    return analysis.count()


def _total_message(board: Board) -> str:
    analysis = shared_analysis()
    analysis.load(board.cells, None)
    analysis.count()
    proven = -analysis.mines_left
    fewest, most = (proven + mines for mines in analysis.mine_range())
    total = board.mines or 0
    if total < fewest:
        reason = f"it needs at least {fewest}"
    elif total > most:
        reason = f"it has room for at most {most}"
    else:
        reason = "no layout that fits the numbers has that many"
    return f"This board is impossible with a mine total of {board.mines}: {reason}."


def _numbers_in_conflict(board: Board) -> list[Position]:
    """A set of numbers that cannot all hold, and from which none can be spared if the budget lasts."""
    numbers = board.cells < Cell.UNKNOWN_NUMBER.value
    mines, room = count_around(board.cells == Cell.MINE.value), count_around(~board.opened)
    wrong_alone = positions(numbers & ((board.cells < mines) | (board.cells > room)))
    if wrong_alone:
        return wrong_alone[:1]
    blank = np.where(numbers, np.int8(Cell.UNKNOWN_NUMBER), board.cells)
    suspects = np.flatnonzero(numbers & (room > mines))
    chunk, spent = len(suspects), 0
    while chunk > 1:
        chunk, start = (chunk + 1) // 2, 0
        while start < len(suspects) and spent < _BLAME_BUDGET:
            others = np.delete(suspects, slice(start, start + chunk))
            cells = blank.copy()
            cells.flat[others] = board.cells.flat[others]
            if _fits(cells, None):
                start += chunk
            else:
                suspects = others
            spent += cells.size + shared_analysis().work
    return [divmod(int(index), board.width) for index in suspects]
