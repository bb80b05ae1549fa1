"""The pieces that reasons are made of."""

from __future__ import annotations

from collections.abc import Sequence

from solver.board import Board, Position, Source, cell_name
from solver.moves import Advice
from solver.reasons.patterns import Pattern
from solver.reasons.proofs import Proof

_MOST_NAMED = 5


def percent(chance: float) -> str:
    """Only a certainty is rounded to 0% or 100%."""
    if 0 < chance < 0.001:
        return "under 0.1%"
    if 0.999 < chance < 1:
        return "over 99.9%"
    return f"{100 * chance:.1f}".removesuffix(".0") + "%"


def is_exact(advice: Advice) -> bool:
    """Whether every risk is a full count. Without a known total, only certainties are."""
    if advice.board.source in (Source.GIVEN, Source.READ):
        return bool(advice.exact)
    return bool(advice.exact and len(advice.safe) + len(advice.certain_mines) == (~advice.board.opened).sum())


def risk_words(advice: Advice, risk: float) -> str:
    return percent(risk) if is_exact(advice) else f"about {percent(risk)}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def name_pattern(name: str) -> str:
    return name if name == Pattern.COUNTING else f"the {name} pattern"


def still_needs(board: Board, proof: Proof, number: Position) -> int:
    return int(board.cells[number]) - sum(proof.given.get(cell, False) for cell in board.neighbours(number))


def name_number(board: Board, cell: Position) -> str:
    return f"the {board.cells[cell]} at {cell_name(cell)}"


def name_numbers(board: Board, cells: Sequence[Position]) -> str:
    return _listed([name_number(board, cell) for cell in cells[:_MOST_NAMED]], len(cells), "number")


def name_cells(cells: Sequence[Position]) -> str:
    return _listed([cell_name(cell) for cell in cells[:_MOST_NAMED]], len(cells), "cell")


def _listed(names: list[str], total: int, noun: str) -> str:
    """Semicolons part the names, since each has a comma of its own."""
    if total > len(names):
        names = [*names, count(total - len(names), f"more {noun}")]
    return names[0] if len(names) == 1 else f"{'; '.join(names[:-1])} and {names[-1]}"
