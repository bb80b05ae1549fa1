"""Decoding on scores written by hand. Each letter of a board is one group of like cells."""

import numpy as np
import pytest

from solver.board import SYMBOLS, Board, Cell, State
from templates.draw_glyphs import OUTLINES
from templates.save_glyphs import outlines
from vision.cells.groups import CellGroups
from vision.cells.measure import measure
from vision.decode.decoding import decode


def decoded(rows, colours=None, seamless="", hidden=False, **doubts):
    """A symbol means itself. A letter has the scores given for it, such as `a={"1": 0, "7": -1}`."""
    letters = sorted(set("".join(rows)))
    scores = np.full((len(letters), 16), -20, np.float32)
    scores[:, Cell.UNREADABLE] = -5
    for group, letter in enumerate(letters):
        for symbol, score in doubts.get(letter, {letter: 0}).items():
            scores[group, Cell.UNKNOWN_NUMBER if symbol == "n" else SYMBOLS.rindex(symbol)] = score
    index = np.array([[letters.index(letter) for letter in row] for row in rows])
    images = np.array(
        [np.full((32, 32, 3), (colours or {}).get(letter, 128), np.uint8) for letter in letters]
    )
    plain = np.array([set(doubts.get(letter, letter)) <= {"0", "."} for letter in letters])
    flat = np.array([[letter in seamless for letter in row] for row in rows])
    return decode(
        CellGroups(measure(images), plain, index, flat), scores, np.full(index.shape, hidden), has_skin=True
    )


def rows_of(result):
    return Board(result.cells).rows


def test_the_rules_overrule_a_narrow_lead():
    result = decoded(["00a.", "00a.", "00a.", "00a."], a={"7": 0, "1": -2})
    assert rows_of(result) == ["001."] * 4


def test_a_close_runner_up_that_also_obeys_the_rules_leaves_the_cell_unreadable():
    result = decoded(["....", ".a..", "....", "...."], a={"3": 0, "5": -0.5})
    assert rows_of(result)[1] == ".#.."
    assert (result.confidence[1, 1], result.hidden.any()) == (0, False)


def test_confidence_follows_the_lead():
    near, far = (decoded(["...", ".a.", "..."], a={"3": 0, "5": -lead}).confidence[1, 1] for lead in (1.5, 4))
    assert 0.8 < near < far < 1


def test_the_numbers_tell_covered_from_blank():
    either = {"0": 0, ".": 0}
    result = decoded(["aa1bb", "aa1bb", "aa1bb", "aa1bb"], a={"0": 0, ".": -2}, b=either)
    assert rows_of(result) == ["001.."] * 4


def test_a_pressed_cell_is_no_blank():
    result = decoded([".....", ".....", "..0..", "....."])
    assert rows_of(result)[2] == "..#.."
    assert np.argwhere(result.hidden).tolist() == [[2, 2]]


def test_the_rules_pass_over_what_is_hidden():
    hidden = np.zeros((3, 4), bool)
    hidden[1, 1] = True
    assert rows_of(decoded(["....", ".8..", "..11"], hidden=hidden)) == ["....", ".#..", "..11"]


def test_cells_with_no_line_between_them_are_not_covered():
    result = decoded(["aaaa"] * 4, seamless="a", a={".": 0})
    assert result.hidden.all()
    assert result.doubt


def test_bombs_that_stand_only_beside_numbers_while_other_mines_stay_covered_are_flags():
    rows = ["111111111111111", "1a11a11.11.11.1", "111111111111111"]
    assert rows_of(decoded(rows, a={"*": 0, "F": -0.5}))[1] == "1F11F11.11.11.1"


def test_the_rules_name_an_unknown_number():
    assert rows_of(decoded(["1.a.1", "11a11", "00000"], a={"n": 0}))[0] == "1.2.1"


def test_numbers_on_the_edge_that_want_more_mines_mean_a_board_that_goes_on():
    assert "break the rules" in decoded(["0001", "0002", "0002", "0001"]).doubt


@pytest.mark.parametrize(
    ("rows", "state"),
    [
        (["1*1.", "111.", "...."], State.LOST),  # only the mine that was hit
        (["1*11*1", "111111", "......"], State.LOST),  # safe cells are still covered
        (["1*11*1", "111111"], State.OVER),
        (["1*11*11h1", "111111111"], State.LOST),  # one mine stands out
        (["1F11F1", "111111"], State.WON),
        (["1F1.", "111.", "...."], State.PLAYING),
        (["..", ".."], State.FRESH),
    ],
)
def test_endings(rows, state):
    assert decoded(rows, colours={"h": (255, 0, 0)}, h={"*": 0}).state is state


def test_the_saved_outlines_are_those_of_the_drawn_glyphs():
    assert np.abs(np.load(OUTLINES) - outlines()).max() < 0.01
