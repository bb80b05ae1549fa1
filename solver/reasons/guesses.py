"""Why a guess was chosen, and what is wrong with a safer cell."""

from __future__ import annotations

import numpy as np

from solver.board import Position, cell_name, count_around
from solver.guess.prospects import progress_chance, win_chance
from solver.moves import Advice, Move
from solver.reasons.phrases import percent, risk_words


def tell_guess(advice: Advice, move: Move) -> tuple[str, str, tuple[Position, ...]]:
    """The reason in full and in short, and the safest cell if that is another."""
    why = f": {move.why}" if move.why else ""
    if advice.board.covered.all() and move.risk == 0:
        return f"Start at {cell_name(move.cell)}{why}.", f"Start here{why}.", ()
    risk = risk_words(advice, move.risk)
    text = f"No cell is proven safe. Guess {cell_name(move.cell)}, at a risk of {risk}{why}."
    short = f"Nothing is safe. The best guess has a risk of {risk}."
    if safest := _safer_cell(advice, move):
        lower, fault = risk_words(advice, advice.probabilities[safest]), _fault(advice, move, safest)
        text += f" The safest cell is {cell_name(safest)}, at {lower}, but {fault}."
        short += f" The framed cell has only {lower}, but {fault}."
    if move.fifty_fifty:
        text += "" if "50/50" in move.why else " This is an unavoidable 50/50."
        short += "" if safest else " It is an unavoidable 50/50."
    if move.win_chance is not None:
        text += f" Best play wins {percent(move.win_chance)} of games from here."
    return text, short, (safest,) if safest else ()


def _safer_cell(advice: Advice, move: Move) -> Position | None:
    """Of the safest cells, the likeliest to tell something. Estimates are not worth comparing."""
    risks = np.where(advice.board.covered, advice.probabilities, 1.0)
    if not advice.exact or risks.min() > move.risk - 1e-9 or percent(risks.min()) == percent(move.risk):
        return None
    room = np.where(risks < risks.min() + 1e-9, count_around(advice.board.covered), 9)
    return divmod(int(room.argmin()), advice.board.width)


def _fault(advice: Advice, move: Move, safest: Position) -> str:
    board = advice.board
    if move.win_chance is not None and (chance := win_chance(board, safest)) is not None:
        if chance < move.win_chance - 1e-9:
            return f"it wins only {percent(chance)} of games, against {percent(move.win_chance)}"
        return "it wins no more games in the end"
    if move.fifty_fifty or "50/50" in move.why or "nothing else" in move.why:
        return "the guess has to be made sooner or later, and what it shows can help elsewhere"
    its, ours = progress_chance(board, safest), progress_chance(board, move.cell)
    if its is not None and ours is not None and round(100 * its) < round(100 * ours):
        return f"it frees another cell only {its:.0%} of the time, against {ours:.0%}"
    return "what it can show leaves worse guesses to follow"
