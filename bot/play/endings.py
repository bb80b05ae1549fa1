"""Tells whether a game is over, also when a dialog or an animation hides the last click."""

from __future__ import annotations

import cv2
import numpy as np

from bot.play.adviser import Plan
from bot.play.belief import COVERED, FLAG, UNKNOWN_NUMBER, UNREADABLE, Cells, Mask, beside
from solver.advice import advise
from solver.board import Board, ImpossibleBoard, Source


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
    return bool(
        in_place and ((seen == FLAG) & (believed.cells == COVERED)).any() and not (seen == COVERED).any()
    )


def may_be_won(believed: Board, seen: Cells, clicked: Mask) -> bool:
    """Whether the unanswered clicks could have ended the game, and nothing in sight says otherwise."""
    if not clicked.any() or (clicked & (seen == COVERED)).any():
        return False
    cells = np.where(clicked, UNKNOWN_NUMBER, believed.cells).astype(np.int8)
    try:
        plan = Plan(advise(Board(cells, believed.mines, believed.source), "safest"))
    except ImpossibleBoard:
        return False
    unproven = (cells > UNKNOWN_NUMBER) & ~plan.safe & ~plan.mines
    return not unproven.any() and not (plan.safe & (seen == COVERED)).any()


def scattered(cells: Mask) -> bool:
    """Mines in a look that no template knows lie apart. A window in the way is one patch."""
    return cv2.connectedComponents(cells.view(np.uint8))[0] > 4
