import numpy as np
import pytest

from solver import Board, Cell, Game, Level, Source, Start, State, advise, parse_level
from solver.efficient.planner import Click, efficient_click
from solver.guess.strategies import QUICK_STRATEGIES, STRATEGIES
from solver.moves import Style
from solver.simulate.benchmark import seeded_batches
from solver.simulate.clicks import play_by_clicks
from solver.simulate.player import Player
from solver.three_bv import three_bv


def deals(level, games):
    return [deal for batch in seeded_batches(parse_level(level), Start.SAFE, games, 2) for deal in batch]


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("strategy", QUICK_STRATEGIES)
def test_a_style_changes_no_guess(strategy, style):
    player = Player(STRATEGIES[strategy])
    for level in ("16x16x50", "40x1x8", "1x40x8", "30x2x12", "9x9x0", "9x9x79", "1x1x0", "10x19x71"):
        for layout, click in deals(level, 5):
            assert play_by_clicks(strategy, style, layout, click)[0] == player.play(layout, click)


@pytest.mark.slow
def test_expert_games_take_far_fewer_clicks_than_their_3bv():
    efficiencies = []
    for layout, click in deals("expert", 100):
        outcome, clicks = play_by_clicks("safest", Style.EFFICIENT, layout, click)
        efficiencies += [three_bv(layout) / clicks] if outcome.won else []
    assert len(efficiencies) > 25
    assert np.mean(efficiencies) > 1.17


@pytest.mark.parametrize("source", [Source.GIVEN, Source.ASSUMED])
def test_whatever_a_person_has_marked_a_click_opens_only_proven_cells(source):
    random, chords = np.random.default_rng(0), 0
    for seed in range(25):
        game = Game(Level(12, 12, 26), Start.OPENING, seed)
        game.open((5, 5))
        for cell in zip(*np.nonzero(random.random((12, 12)) < 0.12), strict=True):
            game.mark(cell, random.choice([Cell.FLAG, Cell.QUESTION]))
        while click := efficient_click(advice := advise(game.board.with_total(26, source))):
            assert set(click.opens) <= set(advice.safe)
            assert set(click.flags) <= set(advice.certain_mines)
            for cell in click.flags:
                game.flag(cell)
            if click.chord:
                flags = {cell for cell in game.board.neighbours(click.cell) if game.marks[cell] == Cell.FLAG}
                assert flags <= set(advice.certain_mines)
                assert tuple(game.chord_targets(click.cell)) == click.opens != ()
            (game.chord if click.chord else game.open)(click.cell)
            assert game.state is not State.LOST
            chords += click.chord
    assert chords > 30


def test_without_chords_the_likely_opening_goes_first():
    advice = advise(Board.from_rows(["1.1..", "111..", "000.."], 1))
    assert efficient_click(advice, chords=False) == Click((0, 3), ((0, 3),))


def test_with_no_safe_cell_there_is_no_click():
    assert efficient_click(advise(Board.from_rows(["1..", "..."], 2))) is None
