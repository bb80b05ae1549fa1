import numpy as np
import pytest

from solver import BoardError, Game, Level, Start, State, advise, no_guess_layout, parse_level
from solver.board import block
from solver.engine.analysis import shared_analysis
from solver.guess.strategies import QUICK_STRATEGIES, STRATEGIES
from solver.simulate.benchmark import Tally, seeded_batches
from solver.simulate.player import Blunder, Player, begin, open_and_prove


def play_by_advice(layout, click, strategy):
    """Plays as the bot does on a screen: all safe cells in a burst, or else one guess."""
    game = Game(Level(layout.shape[1], layout.shape[0], int(layout.sum())), layout=layout)
    game.open(click)
    guesses = 0
    while game.state == State.PLAYING:
        advice = advise(game.board, strategy)
        guesses += not advice.safe
        assert not any(layout[cell] for cell in advice.safe)
        for cell in advice.safe or [advice.move.cell]:
            game.open(cell)
    return game.state == State.WON, guesses


def deals(level, games):
    return [deal for batch in seeded_batches(parse_level(level), Start.SAFE, games, 1) for deal in batch]


@pytest.mark.parametrize("strategy", QUICK_STRATEGIES)
@pytest.mark.parametrize(("level", "games"), [("expert", 40), ("8x8x13", 100)])
def test_simulated_games_go_as_advised_ones_do(strategy, level, games):
    player = Player(STRATEGIES[strategy])
    for layout, click in deals(level, games):
        assert player.play(layout, click) == play_by_advice(layout, click, strategy)


@pytest.mark.parametrize(
    "level", ["10x19x71", "30x16x170", "40x1x8", "1x40x8", "60x2x25", "9x9x0", "9x9x80", "9x9x79", "1x1x0"]
)
def test_odd_levels_are_played_to_the_end(level):
    player = Player(STRATEGIES["best"])
    for layout, click in deals(level, 15):
        assert player.play(layout, click) == play_by_advice(layout, click, "best")


@pytest.mark.slow
def test_each_strategy_beats_the_one_before():
    games = deals("16x16x50", 1500)
    players = [Player(STRATEGIES[name]) for name in ("random", "rules", "safest", "best")]
    wins = [sum(player.play(*deal).won for deal in games) for player in players]
    assert wins == sorted(set(wins))


def test_a_mine_that_is_called_safe_is_caught():
    analysis = shared_analysis()
    begin(analysis, np.array([[False, True, False, False]]))
    analysis.shown[analysis.index((0, 0))] = 0  # a number that lies
    with pytest.raises(Blunder):
        open_and_prove(analysis, STRATEGIES["best"], (0, 0))


def test_the_interval():
    assert Tally(100, 40).ci95 == pytest.approx((0.3094, 0.4980), abs=1e-4)
    assert Tally(10, 0).ci95 == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize(
    ("level", "click"),
    [("expert", (0, 0)), ("expert", (8, 15)), ("30x16x170", (15, 3)), ("9x9x60", (4, 4)), ("30x1x6", (0, 9))],
)
def test_no_guess_boards_are_cleared_by_proof(level, click):
    level = parse_level(level)
    for seed in range(5):
        layout = no_guess_layout(level, click, seed)
        assert layout.sum() == level.mines
        assert not layout[block(click)].any()
        assert play_by_advice(layout, click, "safest") == (True, 0)
    assert (layout == no_guess_layout(level, click, seed)).all()


@pytest.mark.slow
def test_a_level_that_always_needs_a_guess_is_refused():
    with pytest.raises(BoardError, match="fewer mines"):
        no_guess_layout(Level(2, 2, 1), (0, 0))
