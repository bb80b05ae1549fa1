import json

import numpy as np
import pytest

from solver import Board, Level, advise
from solver.board import positions
from solver.grading import Grade, grade_move
from solver.guess.prospects import win_chance
from tests import needs
from tests.solver.brute_force import all_layouts, wins_by_click
from tests.solver.test_guessing import stuck_boards


@pytest.mark.parametrize(
    ("cell", "grade", "risk"),
    [((3, 1), Grade.PROVEN, 0), ((3, 0), Grade.BLUNDER, 1), ((4, 0), Grade.NEEDLESS, 0.25)],
)
def test_a_move_is_graded_by_what_could_be_proven(cell, grade, risk):
    advice = advise(Board.from_rows(["0000", "0000", "1211", "....", "...."], 3))
    move = grade_move(advice, cell)
    assert (move.grade, move.risk) == (grade, pytest.approx(risk))
    assert move.best in advice.safe


def test_no_first_click_is_blamed():
    move = grade_move(advise(Board.from_rows(["....."] * 5, 5)), (2, 2))
    assert (move.grade, move.risk) == (Grade.BEST, 0)


def test_a_guess_is_held_against_the_best_and_not_by_its_own_risk():
    assert grade_move(advise(Board.from_rows(["11", ".."], 1)), (1, 1)).grade is Grade.BEST
    advice = advise(Board.from_rows(["2" + "." * 15, *["." * 16] * 15], 40))
    grades = [grade_move(advice, cell).grade for cell in (advice.move.cell, (15, 15), (8, 8), (1, 1))]
    assert grades == [Grade.BEST, Grade.BEST, Grade.GOOD, Grade.POOR]


def test_in_an_endgame_just_the_clicks_that_win_most_are_best():
    for board in stuck_boards(Level(5, 4, 6), 40, 10):
        wins, advice = wins_by_click(board), advise(board)
        for cell in positions(board.covered & (np.nan_to_num(advice.probabilities) < 1)):
            move = grade_move(advice, cell)
            assert move.win_chance == pytest.approx(wins[cell] / len(all_layouts(board)))
            assert (move.grade is Grade.BEST) == (wins[cell] == max(wins.values()))


@pytest.mark.corpus
def test_every_click_of_the_reference_endgames_wins_as_often_as_they_say():
    for position in map(json.loads, needs.shared("positions/endgames.jsonl").read_text().splitlines()):
        board = Board.from_rows(position["rows"], position["mines"])
        for click in position["clicks"]:
            assert win_chance(board, (click["row"], click["col"])) == click["wins"] / position["layouts"]
