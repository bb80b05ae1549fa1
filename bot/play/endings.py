"""Tells whether a game is over, also when a dialog or an animation hides the last click."""

from __future__ import annotations

from enum import Enum, auto

import cv2
import numpy as np

from bot.play.adviser import Plan
from bot.play.belief import COVERED, FLAG, UNKNOWN_NUMBER, UNREADABLE, Cells, Mask, beside, spread
from solver.advice import advise
from solver.board import Board, ImpossibleBoard, Source

FEW_MINES = 5
"""With more mines still to be placed, one opening all but never uncovers the rest of the board."""


def cleared(plan: Plan) -> bool:
    """Whether every safe cell is open."""
    board = plan.advice.board
    rest = ~board.opened
    if plan.safe.any() or rest.all():
        return False
    if rest.sum() == board.mines:
        return True
    # Without a total, a cell walled in by mines cannot be proven. Most games flag it as they are won.
    return board.source in (Source.NONE, Source.ASSUMED) and bool(
        (plan.mines | (board.cells == FLAG))[rest].all()
    )


def only_walled_in(plan: Plan) -> bool:
    """Whether the cells left besides certain mines are a few that touch no open cell."""
    opened = plan.advice.board.opened
    left = ~opened & ~plan.mines
    return bool(left.sum() < plan.mines.sum() and not (beside(opened) & left).any())


def flagged_itself(believed: Board, seen: Cells) -> bool:
    """Whether the game has flagged the last mines, as most do on a win, with part of the board hidden."""
    numbers = (believed.cells < UNKNOWN_NUMBER) & (seen != UNREADABLE)
    in_place = numbers.any() and (seen == believed.cells)[numbers].all()
    # A letter in a window can pass for a flag, but not for one among the numbers.
    flags = (seen == FLAG) & (believed.cells == COVERED) & beside(numbers)
    return bool(in_place and flags.any() and not (seen == COVERED).any())


class Finish(Enum):
    """Whether the unanswered clicks have ended the game."""

    NO = auto()
    PERHAPS = auto()
    IF_THEY_LANDED = auto()


def finish_by(clicked: Mask, believed: Board, seen: Cells) -> Finish:
    if not clicked.any() or (clicked & (seen == COVERED)).any():
        return Finish.NO
    cells = np.where(clicked, UNKNOWN_NUMBER, believed.cells).astype(np.int8)
    try:
        plan = Plan(advise(Board(cells, believed.mines, believed.source), "safest"))
    except ImpossibleBoard:
        return Finish.NO
    left = (cells > UNKNOWN_NUMBER) & ~plan.mines
    in_reach = beside(spread(clicked, through=(clicked | left) & ~beside(plan.mines)))
    if (plan.safe & (~in_reach | (seen == COVERED))).any():
        return Finish.NO
    if not (left & ~plan.safe).any():
        return Finish.IF_THEY_LANDED
    few_mines = believed.mines is not None and believed.mines - plan.mines.sum() <= FEW_MINES
    return Finish.PERHAPS if few_mines and not (seen == COVERED).any() else Finish.NO


def look_like_mines(odd: Mask, opened: Mask) -> bool:
    """Mines in an unknown look lie apart, on covered cells. A window in the way is one patch."""
    patches = cv2.connectedComponents(odd.view(np.uint8))[0] - 1
    return bool(patches >= 4 and odd.mean() < 0.4 and not (odd & opened).any())
