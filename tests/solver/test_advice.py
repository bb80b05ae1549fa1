import json

import numpy as np
import pytest
from hypothesis import given, settings

from solver import Board, BoardError, Cell, ImpossibleBoard, Source, Start, advise
from solver.advice import mine_probabilities
from solver.board import positions
from solver.engine.analysis import PRIOR_DENSITY
from solver.guess.strategies import STRATEGIES
from solver.moves import opening_advice
from solver.rules import check_rules, obeys_rules
from tests import needs
from tests.solver.brute_force import all_layouts, scattered_board, small_boards


@pytest.mark.corpus
def test_matches_the_reference_probabilities():
    lines = needs.shared("positions/probabilities.jsonl").read_text().splitlines()
    assert len(lines) == 206
    for position in map(json.loads, lines):
        board = Board.from_rows(position["rows"], position["mines"])
        expected = np.array(position["probabilities"], float)
        advice = advise(board)
        assert advice.exact
        np.testing.assert_allclose(advice.probabilities, expected, rtol=0, atol=1e-6)
        np.testing.assert_allclose(mine_probabilities(board), expected, rtol=0, atol=1e-6)


@settings(max_examples=600)
@given(small_boards())
def test_agrees_with_backtracking(board):
    layouts = all_layouts(board)
    assert obeys_rules(board) == bool(layouts)
    if not layouts:
        with pytest.raises(ImpossibleBoard):
            advise(board)
        return
    advice = advise(board)
    weights = np.array([(PRIOR_DENSITY / (1 - PRIOR_DENSITY)) ** len(mines) for mines in layouts])
    for cell in positions(~board.opened):
        mined = np.array([cell in mines for mines in layouts])
        assert advice.probabilities[cell] == pytest.approx(weights[mined].sum() / weights.sum())
        assert (cell in advice.safe) == (board.covered[cell] and not mined.any())
        assert (cell in advice.certain_mines) == (board.covered[cell] and mined.all())


@settings(max_examples=200)
@given(small_boards())
def test_every_strategy_makes_a_legal_move_and_claims_only_what_is_true(board):
    layouts = all_layouts(board)
    for strategy in STRATEGIES if layouts else ():
        advice = advise(board, strategy)
        assert not any(cell in mines for cell in advice.safe for mines in layouts)
        assert all(cell in mines for cell in advice.certain_mines for mines in layouts)
        if advice.move:
            assert board.covered[advice.move.cell]
            assert advice.move.proven == bool(advice.safe)
        else:
            assert set(advice.certain_mines) == set(positions(board.covered))


def test_the_one_two_one_one_row():
    advice = advise(Board.from_rows(["0000", "0000", "1211", "...."], 2))
    assert advice.certain_mines == ((3, 0), (3, 2))
    assert advice.safe == ((3, 1), (3, 3))


def test_flags_are_not_evidence():
    advice = advise(Board.from_rows(["1211", ".F.."], 2))
    assert advice.wrong_flags == ((1, 1),)
    assert advice.move.cell == (1, 3)


def test_an_assumed_total_proves_nothing():
    board = Board.from_rows(["1...", "...."], 1)
    assert len(advise(board).safe) == 4
    advice = advise(board.with_total(1, Source.ASSUMED))
    assert not advice.safe
    assert (advice.move.proven, advice.move.risk) == (False, 0)


def test_an_assumed_total_that_does_not_fit_is_dropped():
    assert advise(Board.from_rows(["3...", "...."], 1).with_total(1, Source.ASSUMED)).board.mines is None


@pytest.mark.parametrize(
    ("start", "cell", "risk"),
    [(Start.SAFE, (0, 0), 0), (Start.OPENING, (3, 3), 0), (Start.UNPROTECTED, (0, 0), 99 / 480)],
)
def test_first_click(start, cell, risk):
    move = advise(Board.from_rows(["." * 30] * 16, 99), start=start).move
    assert (move.cell, move.risk) == (cell, pytest.approx(risk))


def test_a_conflict_names_just_the_numbers_to_blame():
    with pytest.raises(ImpossibleBoard, match="the 3 at row 1, column 7") as error:
        check_rules(Board.from_rows(["11...131", "........", "1.......", "........"]))
    assert error.value.cells == ((0, 6), (0, 7))


@pytest.mark.parametrize(("mines", "reason"), [(0, "at least 1"), (6, "at most 5"), (10**30, "at most 5")])
def test_a_total_that_does_not_fit(mines, reason):
    with pytest.raises(ImpossibleBoard, match=reason) as error:
        advise(Board.from_rows(["1...", "...."], mines))
    assert error.value.cells == ()


def test_an_unknown_strategy_or_a_huge_board_is_refused():
    with pytest.raises(BoardError, match="Choose from"):
        advise(Board.from_rows(["."], 0), "lucky")
    with pytest.raises(BoardError, match="too large"):
        advise(Board(np.full((501, 500), Cell.COVERED), 1))


def test_a_risk_too_small_for_a_float_is_not_called_safe():
    # Along the strip, either every middle cell is a mine or both cells of every pair are. The second
    # takes 124 more mines from a nearly empty board, which is less likely than 1e-400.
    cells = np.full((500, 500), Cell.COVERED)
    cells[:5] = Cell.UNKNOWN_NUMBER
    cells[1, 0:497:4] = cells[0, 2:497:4] = cells[2, 2:497:4] = Cell.COVERED
    cells[0, 1:497:2] = cells[2, 1:497:2] = 1
    advice = advise(Board(cells, 250))
    assert not advice.safe
    assert not advice.certain_mines
    assert 0 < advice.probabilities[0, 2] < 1e-50
    assert advice.probabilities[1, 0] == pytest.approx(1)


def test_the_total_proves_cells_safe_on_the_largest_board():
    cells = np.full((500, 500), Cell.COVERED)
    cells[1::10, 1::10] = 1
    advice = advise(Board(cells, 2500))
    assert advice.exact
    assert len(advice.safe) == 250_000 - 2500 * 9
    advice = advise(Board(cells, 2501))
    assert not advice.safe
    assert advice.probabilities[5, 5] == pytest.approx(1 / (250_000 - 2500 * 9))


@pytest.mark.parametrize(("size", "opened"), [(60, 0.3), (100, 0.35), (500, 0.3)])
def test_a_tangled_board_gets_an_estimate_whose_proofs_hold(size, opened):
    layout, board = scattered_board(size, size, 0.3, opened, seed=1)
    advice = advise(board)
    assert not advice.exact
    assert advice.safe
    assert not any(layout[cell] for cell in advice.safe)
    assert all(layout[cell] for cell in advice.certain_mines)
    errors = (advice.probabilities - layout)[board.covered]
    assert np.mean(errors**2) < 0.8 * np.var(layout[board.covered])


@pytest.mark.parametrize("start", Start)
def test_the_opening_needs_no_engine_and_is_the_same_advice(start):
    board = Board.from_rows(["." * 16] * 9, 20)
    quick, counted = opening_advice(board, start), advise(board, start=start)
    assert (quick.move.cell, quick.move.why, quick.exact) == (
        counted.move.cell,
        counted.move.why,
        counted.exact,
    )
    assert quick.move.risk == pytest.approx(counted.move.risk)
    assert quick.probabilities == pytest.approx(counted.probabilities)
    assert opening_advice(Board.from_rows(["1.", ".."], 1), start) is None
    assert opening_advice(board.with_total(0), start) is None
