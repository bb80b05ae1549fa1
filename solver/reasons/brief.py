"""Reasons in a line, for a board on which the cell and its numbers are marked. They name no row or column."""

from __future__ import annotations

from solver.board import Board
from solver.reasons.patterns import RULES, Pattern
from solver.reasons.phrases import count, name_pattern, still_needs
from solver.reasons.proofs import Proof, ProofKind


def brief_proof(board: Board, chain: list[Proof], safe: bool) -> str:
    """The first proof of a chain is the real argument, and the others only follow from it."""
    rest = " The rest follows." if len(chain) > 1 else ""
    name = chain[0].pattern_name
    by = f", by {name_pattern(name)}" if name and name != Pattern.BASIC else ""
    return f"{'Safe' if safe else 'A mine'}{by}: {_argument(board, chain[0], not rest)}.{rest}"


def _argument(board: Board, proof: Proof, direct: bool) -> str:
    if proof.pattern and proof.is_by_rule:
        return ("take off the known mines, and " if proof.is_reduced else "") + RULES[proof.pattern]
    shows = [int(board.cells[number]) for number in proof.numbers]
    if proof.kind == ProofKind.ONE_NUMBER:
        if proof.mines:
            return f"the {shows[0]} has only {count(shows[0], 'cell')} left for its {_mines(shows[0])}"
        return f"the {shows[0]} already touches its {_mines(shows[0])}" if shows[0] else "it touches a blank"
    if proof.kind == ProofKind.TWO_NUMBERS:
        few, many = (still_needs(board, proof, number) for number in proof.numbers)
        more, less = (f"the {shows[1]}", f"the {shows[0]}")
        if more == less:
            more, less = f"one {shows[1]}", "the other"
        needs = f"{more} needs {count(many, 'mine' if many == shows[1] else 'more mine')}"
        if proof.mines:
            return f"{needs}, and {less} allows only {few} in the cells that they share"
        return f"{needs} in cells that it shares with {less}, which satisfies both"
    where = "here" if direct else "nearby"
    supposed = f"with a mine {where}" if proof.safe else f"without a mine {where}"
    if proof.contradiction:
        fault = "too many" if proof.contradiction.too_many else "too few"
        broken = board.cells[proof.contradiction.broken]
        return f"{supposed}, the framed numbers would leave a {broken} with {fault} mines"
    if proof.kind == ProofKind.GROUP:
        return f"{supposed}, the framed numbers cannot all be satisfied"
    left = (board.mines or 0) - sum(proof.given.values())
    if not left:
        return "all the mines are accounted for"
    remaining = f"{count(left, 'mine')} {'is' if left == 1 else 'are'} left"
    if not proof.numbers:
        return f"{remaining}, in just as many cells"
    return f"{remaining}, and {supposed} the framed numbers do not add up to that"


def _mines(number: int) -> str:
    return "mine" if number == 1 else f"{number} mines"
