import numpy as np
import pytest

from solver import BoardError, Cell, Game, Level, Start, State, parse_level


@pytest.mark.parametrize(
    ("text", "level"), [("Expert", (30, 16, 99)), ("9x1x0", (9, 1, 0)), ("500x500x1", (500, 500, 1))]
)
def test_levels(text, level):
    assert parse_level(text) == level


@pytest.mark.parametrize("text", ["", "hard", "9x9", "0x9x0", "3x3x9", "9x9x-1", "501x500x1", "9" * 5000])
def test_bad_levels(text):
    with pytest.raises(BoardError):
        parse_level(text)


def test_an_opening_floods_and_the_last_safe_cell_wins():
    game = Game(Level(4, 2, 1), layout=np.array([[0, 0, 0, 1], [0, 0, 0, 0]]))
    game.open((0, 0))
    assert (game.board.rows, game.state) == (["001.", "001."], State.PLAYING)
    game.open((1, 3))
    assert game.state == State.WON


def test_a_mine_loses_and_ends_the_game():
    game = Game(Level(3, 1, 2), layout=np.array([[1, 0, 1]]))
    game.open((0, 0))
    game.open((0, 1))
    assert (game.board.rows, game.state) == (["*.*"], State.LOST)


@pytest.mark.parametrize("start", Start)
def test_what_each_start_promises(start):
    shown = set()
    for seed in range(60):
        game = Game(Level(5, 5, 12), start, seed)
        game.open((2, 2))
        assert game.layout.sum() == 12
        shown.add(game.board.cells[2, 2])
    assert (Cell.MINE in shown) == (start == Start.UNPROTECTED)
    assert (shown == {0}) == (start == Start.OPENING)


def test_with_no_room_for_an_opening_the_first_click_is_safe():
    game = Game(Level(3, 3, 8), Start.OPENING)
    game.open((1, 1))
    assert game.state == State.WON


def test_bad_clicks_and_layouts_are_refused():
    with pytest.raises(BoardError, match="no row 0"):
        Game(Level(3, 3, 1)).open((-1, 0))
    with pytest.raises(BoardError, match="layout"):
        Game(Level(3, 3, 1), layout=np.zeros((3, 3)))
