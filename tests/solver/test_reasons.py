import re
from dataclasses import replace

import numpy as np
import pytest

from solver.advice import Move, advise
from solver.board import Board, BoardError, Source, cell_name, positions
from solver.levels import Level
from solver.reasons import explain, explain_all, is_exact, percent, simplest_move
from solver.reasons.proofs import ProofKind, prove
from tests.solver.test_guessing import stuck_boards
from tests.solver.test_proofs import random_board

EXAMPLE = ["0000", "0000", "1211", "...."]


def advice_on(rows, mines=None):
    return advise(Board.from_rows(rows, mines))


@pytest.mark.parametrize(
    ("rows", "mines", "cell", "kind", "words"),
    [
        (
            ["1."],
            None,
            (0, 1),
            ProofKind.ONE_NUMBER,
            "has only 1 covered neighbour, so row 1, column 2 is a mine",
        ),
        (["1.1."], None, (0, 3), ProofKind.ONE_NUMBER, "already has its mine at row 1, column 2"),
        (["11.", "..."], None, (1, 2), ProofKind.TWO_NUMBERS, "the 1-1 pattern"),
        (EXAMPLE, None, (3, 2), ProofKind.TWO_NUMBERS, "By the 1-2-1 pattern"),
        (["1..."], 1, (0, 3), ProofKind.TOTAL, "By mine counting: all the mines are accounted for"),
        (["1..."], 3, (0, 3), ProofKind.TOTAL, "2 of the 3 mines are left to find"),
        (
            [*["....."] * 3, "1...1"],
            2,
            (0, 0),
            ProofKind.TOTAL,
            "need both, so the 12 cells that touch no number",
        ),
        (["1....", "....."], 7, (0, 4), ProofKind.TOTAL, "can take only 1, and the rest have only 6 cells"),
        (["..2", "3..", "2..", "..1"], 4, (2, 2), ProofKind.TOTAL, "would need more mines than that"),
        ([".1.1."], 2, (0, 2), ProofKind.TOTAL, "would leave no room for that many"),
    ],
)
def test_sentences(rows, mines, cell, kind, words):
    reason = explain(advice_on(rows, mines), cell)
    assert reason.kind == kind
    assert words in reason.text


def test_a_reason_leads_from_the_real_argument_to_the_cell_without_a_gap():
    reason = explain(advice_on(["111", "..."]), (1, 1))
    conclusions = re.findall(r"so (.*?)\.", reason.text)
    assert conclusions == ["row 2, column 3 is safe", "row 2, column 2 is a mine"]
    assert (reason.kind, reason.pattern, set(reason.numbers)) == (2, "1-1", {(0, 0), (0, 1)})


def test_every_sentence_tells_the_truth_about_the_cells_that_it_names():
    kinds = set()
    for seed in range(200):
        advice = advise(random_board(seed), "safest")
        board, certain = advice.board, advice.safe + advice.certain_mines
        for reason in [*explain_all(advice), *(explain(advice, cell) for cell in certain)]:
            kinds.add(reason.kind)
            for shows, row, column in re.findall(r"[Tt]he (\d) at row (\d+), column (\d+)", reason.text):
                cell = int(row) - 1, int(column) - 1
                assert board.cells[cell] == int(shows)
                assert cell in reason.cells
            for row, column, verdict in re.findall(r"row (\d+), column (\d+) (?:is|are) (\w+)", reason.text):
                cells = advice.safe if verdict == "safe" else advice.certain_mines
                cell = int(row) - 1, int(column) - 1
                assert cell in cells or not board.covered[cell]
    assert kinds == set(ProofKind)


def test_a_contradiction_names_the_supposition_and_the_number_that_breaks():
    seen = 0
    for seed in range(150):
        advice = advise(random_board(seed), "safest")
        for proof, reason in zip(prove(advice), explain_all(advice), strict=True):
            if proof.contradiction:
                seen += 1
                assert f"suppose that {cell_name(proof.cells[0])} were" in reason.text.lower()
                assert f"at {cell_name(proof.contradiction.broken)} would have too" in reason.text
    assert seen


def test_a_short_reason_gives_the_right_verdict_and_names_no_row():
    for seed in range(60):
        advice = advise(random_board(seed), "safest")
        for cell in positions(advice.board.covered):
            short = explain(advice, cell).short
            assert 0 < len(short) < 180
            assert not re.search(r"row \d", short)
            assert short.startswith("Safe") == (cell in advice.safe)
            assert short.startswith("A mine") == (cell in advice.certain_mines)


def test_a_guess_that_is_not_the_safest_names_that_cell_and_its_fault():
    compared = 0
    for board in stuck_boards(Level(9, 9, 20), 40, 81):
        advice = advise(board)
        reason, lowest = explain(advice), np.nanmin(advice.probabilities)
        if advice.move.risk > lowest + 0.002:
            (safest,) = reason.cells
            assert advice.probabilities[safest] == pytest.approx(lowest)
            assert f"The safest cell is {cell_name(safest)}, at {percent(lowest)}, but " in reason.text
            compared += 1
        elif advice.move.risk == lowest:
            assert "The safest cell" not in reason.text
    assert compared


def test_flags_are_no_evidence():
    advice = advice_on(["1F", ".."])
    assert [explain(advice, cell).kind for cell in positions(advice.board.covered)] == [None] * 3


def test_the_simplest_move_is_the_one_with_the_easiest_proof():
    advice = advice_on(["11...0", "......"])
    assert explain(advice).kind == ProofKind.TWO_NUMBERS
    assert explain(simplest_move(advice)).kind == ProofKind.ONE_NUMBER


def test_the_move_is_the_safe_cell_nearest_to_the_last_click():
    advice = advice_on(["11...0", "......"])
    assert [simplest_move(advice, near).move.cell for near in ((1, 0), (1, 5))] == [(1, 2), (1, 5)]


def test_a_guess_gives_its_risk_its_merit_and_whether_it_is_a_fifty_fifty():
    advice = advice_on(["11", ".."], 1)
    assert "risk of 50%" in explain(advice).text
    assert "unavoidable 50/50" in explain(advice).text
    text = explain(replace(advice, move=Move((1, 0), 0.25, why="it is a corner"))).text
    assert text.endswith("Guess row 2, column 1, at a risk of 25%: it is a corner.")


def test_risks_are_exact_only_with_a_total_that_is_known():
    board = Board.from_rows(["1...", "...."], 2)
    assert is_exact(advise(board))
    for unsure in (board.with_total(None), board.with_total(2, Source.ASSUMED)):
        assert not is_exact(advise(unsure))
        assert "about" in explain(advise(unsure)).text
    assert is_exact(advice_on(EXAMPLE))


@pytest.mark.parametrize("cell", [(0, 0), (9, 9), (-1, 0)])
def test_only_a_covered_cell_has_a_reason(cell):
    with pytest.raises(BoardError, match="no covered cell"):
        explain(advice_on(EXAMPLE), cell)


def test_only_a_certainty_is_rounded_to_one():
    assert list(map(percent, (0, 1e-9, 0.125, 1 - 1e-9, 1))) == [
        "0%", "under 0.1%", "12.5%", "over 99.9%", "100%",
    ]  # fmt: skip
