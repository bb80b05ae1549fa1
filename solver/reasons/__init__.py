"""Proofs and guesses in sentences that a player can follow. Nothing here runs unless it is to be shown."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from solver.advice import Advice
from solver.board import Board, BoardError, Cell, Position, cell_name, count_around, positions
from solver.reasons.brief import brief_proof
from solver.reasons.guesses import tell_guess
from solver.reasons.patterns import RULES, Pattern
from solver.reasons.phrases import (
    count,
    is_exact,
    name_cells,
    name_number,
    name_numbers,
    name_pattern,
    percent,
    risk_words,
    still_needs,
)
from solver.reasons.proofs import Proof, ProofKind, prove
from solver.reasons.suppositions import Contradiction
from solver.reasons.total import tell_total

__all__ = ["Reason", "explain", "explain_all", "is_exact", "percent", "simplest_move"]

_MOST_STEPS = 4


@dataclass(frozen=True)
class Reason:
    """`cells` are those that it rests on. `kind` is the hardest argument in it, and None for a guess.

    `short` is one line for a board on which those cells are framed. It names no row or column.
    `pattern` is the players' name for the hardest argument, such as `1-2-1` or `reduced 1-1`, if it has
    one. `numbers` are the cells that make that argument.
    """

    text: str
    cells: tuple[Position, ...] = ()
    kind: ProofKind | None = None
    short: str = ""
    pattern: str | None = None
    numbers: tuple[Position, ...] = ()


def explain(advice: Advice, cell: Position | None = None) -> Reason:
    """Why a cell is safe or a mine, or else how risky it is. With no cell, why the move was chosen."""
    board, move = advice.board, advice.move
    if cell is None:
        if move is None:
            return Reason("No cell is left to open.", short="No cell is left to open.")
        cell = move.cell
    cell = (cell[0], cell[1])
    if not (0 <= cell[0] < board.height and 0 <= cell[1] < board.width and board.covered[cell]):
        raise BoardError(f"There is no covered cell at {cell_name(cell)}.")
    if cell in advice.safe or cell in advice.certain_mines:
        return _proven(advice, cell)
    if move and move.cell == cell:
        text, short, safest = tell_guess(advice, move)
        return Reason(text, safest, short=short)
    risk = risk_words(advice, advice.probabilities[cell])
    numbers = tuple(near for near in board.neighbours(cell) if board.opened[near])
    why = "by all the ways to satisfy the numbers" if numbers else "like every cell that touches no number"
    text = f"The risk of a mine at {cell_name(cell)} is {risk}."
    return Reason(text, numbers, short=f"This cell has a risk of {risk}, {why}.")


def explain_all(advice: Advice) -> list[Reason]:
    """The proofs of all certain cells, each after those that it rests on."""
    reasons = []
    for proof in prove(advice):
        text = _sentence(advice.board, proof)
        if proof.pattern is Pattern.BASIC:
            text = f"{text.removesuffix('.')} ({proof.pattern})."
        reasons.append(Reason(text, _cited(proof), proof.kind, "", proof.pattern_name, proof.numbers))
    return reasons


def simplest_move(advice: Advice, near: Position | None = None) -> Advice:
    """The same advice, with the safe move that is easiest to see, among those nearest to `near` if given.

    A flagged cell is the last choice.
    """
    if advice.move is None or not advice.move.proven:
        return advice
    choices = {cell for cell in advice.safe if advice.board.cells[cell] != Cell.FLAG} or set(advice.safe)
    if near:
        least = min(math.dist(cell, near) for cell in choices)
        choices = {cell for cell in choices if math.dist(cell, near) == least}
    cell = next(cell for proof in prove(advice) for cell in proof.safe if cell in choices)
    return replace(advice, move=replace(advice.move, cell=cell))


def _proven(advice: Advice, cell: Position) -> Reason:
    """The cell's own proof. If it rests on a harder one, that is the real argument, and leads up to it."""
    chain = _chain(prove(advice), cell)
    if len(chain) > 1 and chain[0].is_by_rule:  # the cell lies outside the pattern, and may not need it
        chain = _chain(prove(advice, shapes_first=False), cell)
    last = chain[-1]
    if last.kind == ProofKind.ONE_NUMBER or last.is_by_rule:
        chain[-1] = replace(last, safe=(cell,)) if cell in last.safe else replace(last, mines=(cell,))
    sentences = [_sentence(advice.board, proof) for proof in chain]
    if len(chain) > _MOST_STEPS:
        sentences[1:-1] = [f"{len(chain) - 2} simpler steps follow from that."]
    cited = dict.fromkeys(other for proof in chain for other in _cited(proof))
    short = brief_proof(advice.board, chain, safe=cell in last.safe)
    lead = chain[0]
    return Reason(" ".join(sentences), tuple(cited), lead.kind, short, lead.pattern_name, lead.numbers)


def _chain(proofs: Iterable[Proof], target: Position) -> list[Proof]:
    """From the hardest proof that the target's own rests on, each proof that the next one needs."""
    earlier = []
    for last in proofs:
        if target in last.cells:
            break
        earlier.append(last)
    needed_by = dict.fromkeys(last.given, last)
    following: dict[Proof, Proof] = {}
    for proof in reversed(earlier):
        if user := next((needed_by[cell] for cell in proof.cells if cell in needed_by), None):
            following[proof] = user
            for cell in proof.given:
                needed_by.setdefault(cell, proof)
    chain = [max([last, *following], key=lambda proof: (proof.kind, len(proof.numbers)))]
    while chain[-1] is not last:
        chain.append(following[chain[-1]])
    return chain


def _cited(proof: Proof) -> tuple[Position, ...]:
    return proof.numbers if proof.kind == ProofKind.TOTAL else (*proof.numbers, *proof.given)


def _sentence(board: Board, proof: Proof) -> str:
    tell = {
        ProofKind.ONE_NUMBER: _one_number,
        ProofKind.TWO_NUMBERS: _two_numbers,
        ProofKind.GROUP: _group,
        ProofKind.TOTAL: tell_total,
    }
    if proof.contradiction:
        argument = f"{_contradiction(board, proof, proof.contradiction)}. So"
    elif proof.pattern and proof.is_by_rule:
        aside = ", and take off the mines that they already touch" if proof.is_reduced else ""
        rule = _capital(RULES[proof.pattern])
        argument = f"look at {name_numbers(board, proof.numbers)}{aside}. {rule}. So"
    else:
        argument = f"{tell[proof.kind](board, proof)}, so"
    name = proof.pattern_name
    by = f"by {name_pattern(name)}: " if name and name != Pattern.BASIC else ""
    return _capital(f"{by}{argument} {_conclusion(board, proof)}.")


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _conclusion(board: Board, proof: Proof) -> str:
    if proof.kind == ProofKind.TOTAL and len(proof.cells) > 2 and set(proof.cells) == _outside(board):
        return f"the {len(proof.cells)} cells that touch no number are {'safe' if proof.safe else 'mines'}"
    parts = []
    if proof.mines:
        parts.append(name_cells(proof.mines) + (" is a mine" if len(proof.mines) == 1 else " are mines"))
    if proof.safe:
        parts.append(name_cells(proof.safe) + (" is safe" if len(proof.safe) == 1 else " are safe"))
    return ", and ".join(parts)


def _outside(board: Board) -> set[Position]:
    return set(positions(board.covered & (count_around(board.opened) == 0)))


def _one_number(board: Board, proof: Proof) -> str:
    number, shows = name_number(board, proof.numbers[0]), int(board.cells[proof.numbers[0]])
    if proof.mines:
        aside = " left that could be a mine" if proof.given else ""
        return f"{number} has only {count(shows, 'covered neighbour')}{aside}"
    if shows == 0:
        return f"{number} touches no mine"
    mines = "mine" if shows == 1 else f"{shows} mines"
    return f"{number} already has its {mines} at {name_cells(list(proof.given))}"


def _two_numbers(board: Board, proof: Proof) -> str:
    less, more = (name_number(board, number) for number in proof.numbers)
    few, many = (still_needs(board, proof, number) for number in proof.numbers)
    needs = count(many, "mine" if many == board.cells[proof.numbers[1]] else "more mine")
    aside = "once the mines that they already touch are taken off, " if any(proof.given.values()) else ""
    if proof.mines:
        return f"{aside}{more} needs {needs}, and {less} allows only {few} in the cells that they share"
    return f"{aside}{more} needs {needs} in cells that it shares with {less}, and that satisfies both"


def _contradiction(board: Board, proof: Proof, contradiction: Contradiction) -> str:
    forced: dict[tuple[Position, bool], list[Position]] = {}
    for step in contradiction.steps:
        if step.number:
            forced.setdefault((step.number, step.mine), []).append(step.cell)
    steps = [
        f"{name_number(board, number)} would {'need a mine at' if mine else 'clear'} {name_cells(cells)}"
        for (number, mine), cells in forced.items()
    ]
    if len(steps) > _MOST_STEPS:
        steps[2:] = [f"{len(steps) - 2} more numbers would follow in turn"]
    fault = "too many" if contradiction.too_many else "too few"
    supposed = f"suppose that {cell_name(proof.cells[0])} were {'a mine' if proof.safe else 'safe'}"
    broken = f"{name_number(board, contradiction.broken)} would have {fault} mines"
    return ". Then ".join([supposed, *steps, broken])


def _group(board: Board, proof: Proof) -> str:
    numbers = name_numbers(board, proof.numbers)
    if len(proof.cells) > 1:
        return f"all the ways of satisfying {numbers} agree on some cells"
    supposed = "a mine" if proof.safe else "no mine"
    return f"with {supposed} at {cell_name(proof.cells[0])}, no layout satisfies {numbers} together"
