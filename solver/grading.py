"""How good a move was, by what could be known when it was made. What lay under the cell plays no part."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from solver.board import Position, count_around
from solver.guess.prospects import win_chance
from solver.moves import Advice

GOOD_ENOUGH = 0.95
"""A good guess keeps this share of the best one's chance. The limit is a matter of taste."""
_WORTH_OF_PROGRESS = 0.05  # the most risk that is usually worth adding for a cell that tells more
_SAME = 1e-9


class Grade(StrEnum):
    """From the best to the worst."""

    PROVEN = "proven"
    BEST = "best"
    GOOD = "good"
    POOR = "poor"
    NEEDLESS = "needless"
    """A guess while a safe cell could be proven."""
    BLUNDER = "blunder"
    """A proven mine."""
    WRONG_FLAG = "wrong flag"
    """No move, but a flag on a safe cell."""

    @property
    def rank(self) -> int:
        return list(Grade).index(self)

    @property
    def is_forced(self) -> bool:
        """Whether it is a guess that had to be made."""
        return self in (Grade.BEST, Grade.GOOD, Grade.POOR)

    @property
    def is_mistake(self) -> bool:
        return self in (Grade.POOR, Grade.NEEDLESS, Grade.BLUNDER, Grade.WRONG_FLAG)


@dataclass(frozen=True)
class GradedMove:
    """`best` is the cell itself if none was better. `win_chance` is given where it is known exactly."""

    cell: Position
    grade: Grade
    risk: float
    best: Position
    win_chance: float | None = None


def grade_move(advice: Advice, cell: Position) -> GradedMove:
    """Grades the opening of a covered cell.

    A guess that had to be made is held against the advised one: by the chance of winning in an endgame
    that can be searched, and else by the chance of surviving it.
    """
    risk, move = float(advice.probabilities[cell]), advice.move
    if cell in advice.safe:
        return GradedMove(cell, Grade.PROVEN, 0.0, cell)
    if cell in advice.certain_mines or move is None:
        return GradedMove(cell, Grade.BLUNDER, 1.0, move.cell if move else cell)
    if advice.board.covered.all():
        return GradedMove(cell, Grade.BEST, move.risk, cell)  # nobody is blamed for a first click
    if advice.safe:
        return GradedMove(cell, Grade.NEEDLESS, risk, move.cell)
    chance = win_chance(advice.board, cell) if move.win_chance else None
    if chance is not None and move.win_chance:
        share = chance / move.win_chance
        as_good = share > 1 - _SAME
    else:
        # A high risk is advised early where waiting gains nothing. That excuses none taken elsewhere.
        par = min(move.risk, advice.probabilities[advice.board.covered].min() + _WORTH_OF_PROGRESS)
        share = (1 - risk) / (1 - par)
        room = count_around(advice.board.covered)  # with fewer covered neighbours, a number tells more
        as_good = abs(risk - move.risk) < _SAME and (move.fifty_fifty or room[cell] <= room[move.cell])
    if as_good:
        return GradedMove(cell, Grade.BEST, risk, cell, chance)
    return GradedMove(cell, Grade.GOOD if share >= GOOD_ENOUGH else Grade.POOR, risk, move.cell, chance)
