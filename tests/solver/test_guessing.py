import json

import numpy as np
import pytest

from solver import Board, Game, Level, State, advise
from solver.engine import outlook
from solver.engine.analysis import shared_analysis
from solver.engine.searches import Lookahead
from solver.engine.space import FEATURES
from solver.guess.choose import Effort, best_guess
from solver.guess.weights import GLANCE, WEIGHTS
from tests import needs
from tests.solver.brute_force import all_layouts, wins_by_click


def stuck_boards(level, count, most_covered):
    """Positions of real games in which nothing is proven safe."""
    boards, seed = [], 0
    while len(boards) < count:
        game, seed = Game(level, seed=seed), seed + 1
        while game.state in (State.FRESH, State.PLAYING):
            advice = advise(game.board, "safest")
            doubtful = game.board.covered.sum() - len(advice.certain_mines)
            if not advice.safe and game.state == State.PLAYING and doubtful <= most_covered:
                boards.append(game.board)
            for cell in advice.safe or [advice.move.cell]:
                game.open(cell)
    return boards


def guess_with(board, effort):
    analysis = shared_analysis()
    analysis.load(board.cells, board.mines)
    assert analysis.prove()
    return analysis, best_guess(analysis, effort)


@pytest.mark.corpus
def test_plays_the_reference_endgames_perfectly():
    lines = needs.shared("positions/endgames.jsonl").read_text().splitlines()
    assert len(lines) == 42
    for position in map(json.loads, lines):
        move = advise(Board.from_rows(position["rows"], position["mines"])).move
        assert {"row": move.cell[0], "col": move.cell[1]} in position["optimal_clicks"]
        assert move.win_chance == position["wins"] / position["layouts"]


def test_endgames_agree_with_a_plain_search():
    for board in stuck_boards(Level(5, 4, 6), 120, 10):
        wins, move = wins_by_click(board), advise(board).move
        assert wins[move.cell] == max(wins.values())
        assert move.win_chance == wins[move.cell] / len(all_layouts(board))


def test_fifty_fifties_that_are_played_at_once_lose_nothing():
    forced = 0
    for board in stuck_boards(Level(6, 4, 7), 200, 10):
        _, guess = guess_with(board, Effort(layouts=1))
        if "50/50" in guess.why or guess.fifty_fifty:
            wins = wins_by_click(board)
            assert wins[guess.cell] == max(wins.values())
            forced += 1
    assert forced > 20


def test_lookahead_finds_the_chance_of_each_number():
    checked = 0
    for board in stuck_boards(Level(5, 4, 5), 40, 12):
        analysis, _ = guess_with(board, Effort(layouts=1, reach=0.0, passes=()))
        layouts, w = all_layouts(board), analysis.w
        for rank in range(w["rated_count"]):
            cell = analysis.position(w["rated"][rank])
            shown = [len(mines & set(board.neighbours(cell))) for mines in layouts if cell not in mines]
            counts = np.unique(shown, return_counts=True)[1]
            assert len(counts) > 1
            assert w["features"][rank, outlook.SURVIVES] == pytest.approx(len(shown) / len(layouts))
            surprise = -(counts * np.log(counts / len(shown))).sum() / len(layouts)
            assert w["features"][rank, outlook.INFORMATION] == pytest.approx(surprise)
            checked += 1
    assert checked > 50


def test_a_fifty_fifty_goes_before_a_safer_guess():
    corner = [".12*", ".45*", "****"]
    advice = advise(Board.from_rows([row.ljust(20, ".") for row in corner + [""] * 5], 20))
    assert np.nanmin(advice.probabilities) < 0.2
    assert advice.move.cell in ((0, 0), (1, 0))
    assert advice.move.fifty_fifty


def test_a_search_over_budget_still_gives_a_move():
    board = Board.from_rows(["1...", "....", "...."], 4)
    assert guess_with(board, Effort())[1].win_chance
    _, guess = guess_with(board, Effort(search_steps=10))
    assert guess.win_chance is None
    assert board.covered[guess.cell]


def rated_position(board):
    analysis = shared_analysis()
    analysis.load(board.cells, board.mines)
    assert analysis.prove()
    return analysis, Lookahead(analysis, GLANCE, 0.0, 10**9)


def test_replies_are_rated_in_the_position_that_a_number_leaves():
    checked = 0
    for board in stuck_boards(Level(5, 4, 5), 60, 12):
        analysis, lookahead = rated_position(board)
        layouts, cells = all_layouts(board), analysis.cells.copy()
        for guess in lookahead.guesses[:2]:
            cell = analysis.position(guess.place)
            for number in np.flatnonzero(guess.chances):
                left = [
                    m for m in layouts if cell not in m and len(m & set(board.neighbours(cell))) == number
                ]
                assert guess.chances[number] == pytest.approx(len(left) / len(layouts))
                lookahead.rate_replies(np.array([[guess.place, number]]), 10**12)
                for reply in lookahead.last_rated():
                    safety = np.mean([analysis.position(reply.place) not in mines for mines in left])
                    assert sum(reply.chances) == pytest.approx(safety)
                    checked += 1
        assert (analysis.cells == cells).all()
    assert checked > 100


def test_looking_deeper_comes_closer_to_perfect_play():
    efforts, lost = [Effort(layouts=1, passes=()), Effort(layouts=1)], np.zeros(2)
    for board in stuck_boards(Level(5, 5, 6), 150, 12):
        wins = wins_by_click(board)
        for index, effort in enumerate(efforts):
            lost[index] += 1 - wins[guess_with(board, effort)[1].cell] / max(wins.values())
    assert lost[1] < lost[0]


def test_a_deeper_pass_over_budget_leaves_the_choice_to_the_one_before():
    boards = stuck_boards(Level(16, 16, 55), 40, 256)
    glance, starved, deep = (
        [guess_with(board, effort)[1].cell for board in boards]
        for effort in (Effort(passes=()), Effort(deepening_steps=0), Effort())
    )
    assert starved == glance != deep


def test_every_feature_has_its_weights():
    assert sorted(getattr(outlook, name) for name in WEIGHTS) == list(range(FEATURES))
