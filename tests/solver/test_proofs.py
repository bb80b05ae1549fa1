"""Each proof is checked by listing layouts, which shares no code with the prover or the engine."""

import collections
import itertools
import json

import numpy as np
import pytest

from solver.advice import advise
from solver.board import Board, Cell, Source
from solver.game import uncover
from solver.reasons import suppositions
from solver.reasons.proofs import ProofKind, prove
from tests.needs import shared


def possible(board, numbers, given, total=None):
    """Whether some layout has these cells as given and satisfies these numbers, and the total if any."""
    around = {n: [cell for cell in board.neighbours(n) if not board.opened[cell]] for n in numbers}
    cells = list(dict.fromkeys(cell for near in around.values() for cell in near if cell not in given))
    outside = (~board.opened).sum() - len(cells) - len(given)

    def search(layout, index):
        for number, near in around.items():
            mines, free = sum(layout.get(cell, 0) for cell in near), sum(cell not in layout for cell in near)
            if not mines <= board.cells[number] <= mines + free:
                return False
        if index == len(cells):
            return total is None or 0 <= total - sum(layout.values()) <= outside
        return any(search(layout | {cells[index]: mine}, index + 1) for mine in (False, True))

    return search(given, 0)


def check(board):
    advice = advise(board, "safest")
    settled = {cell: True for cell in np.ndindex(board.cells.shape) if board.cells[cell] == Cell.MINE}
    proofs = list(prove(advice))
    for proof in proofs:
        assert proof.given.items() <= settled.items()
        assert proof.kind != ProofKind.TOTAL or board.source == Source.GIVEN
        assert proof.kind > ProofKind.TWO_NUMBERS or proof.is_by_rule or len(proof.numbers) == proof.kind
        total = board.mines if proof.kind == ProofKind.TOTAL else None
        for cell in proof.cells:
            assert cell not in settled
            settled[cell] = cell in proof.mines
            opposite = proof.given | {cell: not settled[cell]}
            assert not possible(board, proof.numbers, opposite, total)
            if proof.kind == ProofKind.GROUP:
                for fewer in itertools.combinations(proof.numbers, len(proof.numbers) - 1):
                    assert possible(board, fewer, opposite)
    certain = dict.fromkeys(advice.safe, False) | dict.fromkeys(advice.certain_mines, True)
    assert {cell: mine for cell, mine in settled.items() if board.covered[cell]} == certain
    return proofs


def random_board(seed, shape=None):
    random = np.random.default_rng(seed)
    layout = random.random(shape or random.integers(3, 7, 2)) < random.uniform(0.1, 0.45)
    cells = uncover(layout)
    hidden = layout | (random.random(layout.shape) < random.uniform(0.2, 0.7))
    looks = [Cell.COVERED, Cell.FLAG, Cell.QUESTION, Cell.UNREADABLE]
    cells[hidden] = random.choice(looks, hidden.sum(), p=[0.85, 0.1, 0.03, 0.02])
    cells[layout & (random.random(layout.shape) < 0.03)] = Cell.MINE
    source = [Source.GIVEN, Source.GIVEN, Source.ASSUMED, Source.NONE][seed % 4]
    return Board(cells, None if source == Source.NONE else int(layout.sum()), source)


def test_the_cited_cells_alone_force_exactly_the_certain_cells():
    kinds = collections.Counter(proof.kind for seed in range(500) for proof in check(random_board(seed)))
    assert all(kinds[kind] >= 5 for kind in ProofKind)


@pytest.mark.corpus
def test_proofs_hold_in_real_positions():
    for line in shared("positions/probabilities.jsonl").read_text().splitlines():
        check(Board.from_rows(json.loads(line)["rows"]))


def test_no_proof_is_harder_than_it_need_be():
    """When a harder kind is used, no single number (and then no pair) can settle anything.

    Walls and corners are exempt, since the largest pattern is wanted.
    """
    for seed in range(120):
        board = random_board(seed)
        numbers = [cell for cell in np.ndindex(board.cells.shape) if board.cells[cell] <= 8]
        known = {cell: True for cell in np.ndindex(board.cells.shape) if board.cells[cell] == Cell.MINE}
        for proof in prove(advise(board, "safest")):
            for group in itertools.combinations(numbers, 0 if proof.is_by_rule else min(proof.kind - 1, 2)):
                near = {cell for number in group for cell in board.neighbours(number) if board.covered[cell]}
                for cell, mine in itertools.product(near - known.keys(), (False, True)):
                    assert possible(board, group, known | {cell: mine})
            known |= {cell: cell in proof.mines for cell in proof.cells}


@pytest.mark.parametrize("budget", [0, 30])
def test_a_spent_budget_costs_brevity_and_never_a_cell(monkeypatch, budget):
    monkeypatch.setattr(suppositions, "_BUDGET", budget)
    for seed in range(100):
        board = random_board(seed)
        advice, proven = advise(board, "safest"), set()
        for proof in prove(advice):
            total = board.mines if proof.kind == ProofKind.TOTAL else None
            for cell in proof.cells:
                assert not possible(board, proof.numbers, proof.given | {cell: cell in proof.safe}, total)
            proven.update(proof.cells)
        assert proven >= {*advice.safe, *advice.certain_mines}
