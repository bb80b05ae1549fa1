"""The lines of `--json` that describe a game, a board or advice. Their keys are promised for good."""

from __future__ import annotations

import math

from bot.events import Outcome
from solver import Advice, Board
from vision import Reading


def outcome_record(outcome: Outcome) -> dict[str, object]:
    return {
        "result": outcome.result,
        "reason": outcome.reason,
        "seconds": round(outcome.seconds, 3),
        "clicks": outcome.clicks,
        "guesses": outcome.guesses,
        "size": outcome.size,
        "mines": outcome.mines,
        "skin": outcome.skin,
        "3bv": outcome.three_bv,
        "efficiency": outcome.efficiency,
    }


def _known_total(board: Board) -> int | None:
    return None if board.source == "assumed" else board.mines


def label_record(reading: Reading) -> dict[str, object]:
    board = reading.board
    return {
        "state": str(reading.state),
        "mines": _known_total(board),
        "grid": list(reading.grid.box),
        "rows": board.rows,
    }


def advice_record(advice: Advice) -> dict[str, object]:
    from solver.reasons import explain, is_exact  # The first click is spared its import.

    move: dict[str, object] | None = None
    if advice.move:
        move = {"cell": list(advice.move.cell), "risk": advice.move.risk, "reason": explain(advice).text}
        if advice.move.win_chance is not None:
            move["win_chance"] = advice.move.win_chance
    return {
        "mines": _known_total(advice.board),
        "mines_source": str(advice.board.source),
        "safe": [list(cell) for cell in advice.safe],
        "certain_mines": [list(cell) for cell in advice.certain_mines],
        "probabilities": [
            [None if math.isnan(p) else p for p in row] for row in advice.probabilities.tolist()
        ],
        "exact": is_exact(advice),
        "move": move,
    }
