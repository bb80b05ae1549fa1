"""The proof by the mine total, in the words of a player who counts what is left."""

from __future__ import annotations

import numpy as np

from solver.board import Board, Cell, cell_name, count_around
from solver.reasons.phrases import count, name_numbers
from solver.reasons.proofs import Proof
from solver.rules import obeys_rules

_MOST_OFF = 8  # mines by which a supposition is tried against other totals


def tell_total(board: Board, proof: Proof) -> str:
    """The argument, without its conclusion."""
    total = board.mines or 0
    left = total - sum(proof.given.values())
    if left == 0:
        return f"all the mines are accounted for ({total} in total)" if total else "the board has no mines"
    remaining = f"{left} of the {count(total, 'mine')} {'is' if left == 1 else 'are'} left to find"
    if left == total:
        remaining = f"the board has {count(total, 'mine')}"
    if not proof.numbers:
        return f"{remaining}, in just as many cells"
    numbers, plural = name_numbers(board, proof.numbers), len(proof.numbers) > 1
    cited, others = np.zeros(board.cells.shape, bool), ~board.opened
    cited[tuple(np.transpose(proof.numbers))] = True
    others &= count_around(cited) == 0
    for cell in proof.given:
        others[cell] = False
    if all(others[cell] for cell in proof.safe) and not proof.mines:
        them = {1: "it", 2: "both"}.get(left, "all of them")
        return f"{remaining}, and {numbers} {'need' if plural else 'needs'} {them}"
    if all(others[cell] for cell in proof.mines) and not proof.safe:
        taken = f"{numbers} can take only {left - others.sum()}"
        return (
            f"{remaining}. Of those, {taken}, and the rest have only {count(others.sum(), 'cell')} to lie in"
        )
    if len(proof.cells) > 1:
        return f"{remaining}, and every way to place that many round {numbers} agrees on some cells"
    supposed = f"If {cell_name(proof.cells[0])} were {'a mine' if proof.safe else 'safe'}"
    return f"{remaining}. {supposed}, {numbers} would {_misfit(board, proof, total)}"


def _misfit(board: Board, proof: Proof, total: int) -> str:
    """Whether the opposite of the conclusion takes too many mines or too few."""
    cells = np.where(board.opened, Cell.UNKNOWN_NUMBER, Cell.COVERED)
    for cell, mine in (proof.given | {proof.cells[0]: bool(proof.safe)}).items():
        cells[cell] = Cell.MINE if mine else Cell.UNKNOWN_NUMBER
    for number in proof.numbers:
        cells[number] = board.cells[number]
    more = any(obeys_rules(Board(cells, total + off)) for off in range(1, _MOST_OFF))
    fewer = any(obeys_rules(Board(cells, total - off)) for off in range(1, min(_MOST_OFF, total + 1)))
    if more != fewer:
        return "need more mines than that" if more else "leave no room for that many"
    return "not add up to that many"
