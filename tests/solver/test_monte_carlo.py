from collections import Counter

import numpy as np
import pytest

from bot.cli import main
from solver import Board, advise
from solver.board import count_around
from solver.engine.analysis import shared_analysis
from solver.engine.sampling import draw_layouts
from solver.guess.prospects import win_chance
from solver.guess.strategies import STRATEGIES
from solver.simulate.player import Player
from tests.solver.brute_force import scattered_board
from tests.solver.test_simulation import deals, play_by_advice


def drawn(board, count):
    analysis = shared_analysis()
    analysis.load(board.cells, board.mines)
    assert analysis.prove() and analysis.exact
    return draw_layouts(analysis, count, np.random.default_rng(0)), analysis.risks()


def test_every_layout_that_fits_is_drawn_equally_often():
    # One mine lies between the two numbers and two lie beyond them, or one beside each and one beyond.
    layouts, _ = drawn(Board.from_rows([".1.1....."], 3), 20_000)
    counts = Counter(layout.tobytes() for layout in layouts)
    assert len(counts) == 6 + 4
    assert list(counts.values()) == pytest.approx([2000] * 10, rel=0.08)


@pytest.mark.parametrize("with_total", [True, False])
def test_layouts_of_a_large_board_fit_it_and_show_its_risks(with_total):
    _, board = scattered_board(30, 16, 0.2, 0.15, seed=1)
    layouts, risks = drawn(board if with_total else board.with_total(None), 1500)
    numbers = board.opened
    assert all((count_around(layout)[numbers] == board.cells[numbers]).all() for layout in layouts)
    assert (layouts.sum(axis=(1, 2)) == board.mines).all() == with_total
    assert layouts.mean(axis=0)[~numbers] == pytest.approx(risks[~numbers], abs=0.06)


@pytest.mark.parametrize("rows", [[".22.", "...2", "..2."], ["....", "....", "2.2."]])
def test_it_finds_the_guess_that_wins_most_where_the_safest_does_not(rows):
    board = Board.from_rows(rows, 5)
    chosen, safest = (win_chance(board, advise(board, name).move.cell) for name in ("monte-carlo", "safest"))
    assert chosen == advise(board).move.win_chance > safest + 0.1


def test_simulated_games_go_as_advised_ones_do():
    player = Player(STRATEGIES["monte-carlo"])
    for layout, click in deals("6x5x7", 4):
        assert player.play(layout, click) == play_by_advice(layout, click, "monte-carlo")


def test_solve_takes_it_and_says_why(tmp_path, capsys):
    (path := tmp_path / "board.txt").write_text("1.....\n......\n......\n......\n")
    assert main(["solve", str(path), "--mines", "5", "--strategy", "monte-carlo"]) == 0
    assert "won most often" in capsys.readouterr().out
    assert main(["solve", str(path), "--strategy", "lucky"]) == 2
