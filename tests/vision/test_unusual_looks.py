"""Kinds of game that people write for themselves, drawn here in their plainest form."""

import cv2
import numpy as np
import pytest

from solver import State
from vision import BoardReader, Grid, NoBoard, read_board
from vision.reader import find_board

SOLVED = ["1*10001*10", "1110001110", "0000111000", "11001*1011", "*10011101*"]
SOLVED += ["1100000011", "0111001110", "01*1001*10", "0111001110", "0000000000"]
COVER, OPEN, RED = (170, 130, 90), (235, 235, 235), (40, 40, 230)


def drawn(rows, side=36, text=0.8, tiles=None, words=None, heading=""):
    """`tiles` and `words` give a symbol a colour or a text of its own."""
    picture = np.full((10 * side + 120, 10 * side + 80, 3), 250, np.uint8)
    cv2.putText(picture, heading, (40, 45), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 2, cv2.LINE_AA)
    picture[79 : 81 + 10 * side, 39 : 41 + 10 * side] = 60
    for row, column in np.ndindex(10, 10):
        x, y, symbol = 40 + side * column, 80 + side * row, rows[row][column]
        colour = (tiles or {}).get(symbol, OPEN if symbol.isdigit() else COVER)
        picture[y + 1 : y + side - 1, x + 1 : x + side - 1] = colour
        word = (words or {}).get(symbol, symbol if symbol in "12345678" else "")
        size = text / max(0.6 * len(word), 1)
        (width, height), _ = cv2.getTextSize(word, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
        corner = x + (side - width) // 2, y + (side + height) // 2
        cv2.putText(picture, word, corner, cv2.FONT_HERSHEY_SIMPLEX, size, (0, 0, 0), 1, cv2.LINE_AA)
    return picture


def cells_of(picture, side=36):
    return BoardReader(Grid.even((40, 80, 10 * side, 10 * side), 10, 10)).read(picture)


def test_tiny_digits_in_large_cells():
    rows = [row.replace("*", ".") for row in SOLVED]
    assert list(cells_of(drawn(rows, side=96, text=0.55), 96).board.rows) == rows


def test_a_word_on_proven_mines_is_a_flag():
    rows = [row.replace("*", "F") for row in SOLVED]
    assert list(cells_of(drawn(rows, side=48, words={"F": "FLAG"}), 48).board.rows) == rows


def test_crosses_that_fit_the_numbers_are_mines():
    assert list(cells_of(drawn(SOLVED, words={"*": "X"})).board.rows) == SOLVED


@pytest.mark.slow
@pytest.mark.parametrize(("heading", "state"), [("", State.OVER), ("You lose", State.LOST)])
def test_red_tiles_on_an_open_board_are_no_win(heading, state):
    assert read_board(drawn(SOLVED, tiles={"*": RED}, heading=heading)).state is state


@pytest.mark.slow
@pytest.mark.parametrize("heading", ["Easy level: Bombs left - 12", "12/0", "12 of 12 mines left"])
def test_totals_in_other_forms(heading):
    board = find_board(drawn(["." * 10] * 9 + [".........1"], heading=heading)).board
    assert (board.mines, board.source) == (12, "read")


@pytest.mark.slow
def test_levels_alone_do_not_make_an_empty_grid_a_game():
    picture = drawn(["." * 10] * 10, heading="Easy        Medium        Hard")
    assert not find_board(picture).confirmed
    cv2.putText(
        picture, "Flag the bombs", (40, 468), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 1, cv2.LINE_AA
    )
    assert find_board(picture).confirmed


IN_PLAY = ["1.10001...", "1110001...", "0000112...", "11001.....", ".10012...."]
IN_PLAY += ["110001....", "011101....", "12.212....", "." * 10, "." * 10]


def test_a_cross_on_a_proven_mine_amid_covered_cells_is_a_flag():
    rows = ["1F" + IN_PLAY[0][2:], *IN_PLAY[1:]]
    reading = cells_of(drawn(rows, words={"F": "X"}))
    assert (list(reading.board.rows), reading.state) == (rows, State.PLAYING)


@pytest.mark.parametrize("colour", [OPEN, COVER, (255, 255, 255), RED])
@pytest.mark.parametrize("box", [np.s_[200:330, 230:370], np.s_[330:480, 0:440], np.s_[100:200, 300:440]])
def test_a_plain_window_hides_the_cells_in_it(colour, box):
    picture, under = drawn(IN_PLAY), np.zeros((480, 440), np.float32)
    picture[box], under[box] = colour, 1
    shares = cv2.resize(under[80:440, 40:400], (10, 10), interpolation=cv2.INTER_AREA)
    reading = cells_of(picture)
    assert reading.hidden[shares > 0.9].all()
    read = np.array([[*row] for row in reading.board.rows])
    assert ((read == np.array([[*row] for row in IN_PLAY])) | (read == "#")).all()


def test_a_letter_o_on_every_covered_cell_is_no_zero():
    assert list(cells_of(drawn(IN_PLAY, words={".": "O"}, tiles={".": OPEN})).board.rows) == IN_PLAY


def test_numbers_blanks_and_covers_may_each_have_a_tile():
    rows = [row.replace("*", ".") for row in SOLVED]
    tiles = dict.fromkeys("123", (60, 140, 250)) | {"0": (150, 200, 220), ".": (255, 255, 255)}
    assert list(cells_of(drawn(rows, tiles=tiles)).board.rows) == rows


@pytest.mark.parametrize("entries", ["12345678" + "." * 12, "12345678", "123" + "." * 30, "KQRBNP" + "." * 6])
@pytest.mark.parametrize("seed", range(5))
def test_a_puzzle_or_a_table_is_no_game(entries, seed):
    rows = ["".join(row) for row in np.random.default_rng(seed).choice([*entries], (10, 10))]
    letters = {letter: letter for letter in "KQRBNP"}
    assert not cells_of(drawn(rows, tiles=dict.fromkeys(entries, OPEN), words=letters)).confirmed


@pytest.mark.parametrize("mark", ["-", ".", "_"])
def test_a_small_mark_tells_a_blank_from_a_cover_of_the_same_colour(mark):
    picture = drawn(IN_PLAY, tiles={".": OPEN}, words={"0": mark})
    assert list(cells_of(picture).board.rows) == IN_PLAY


def test_one_dot_on_an_untouched_grid_is_a_loss_only_if_the_game_says_so():
    picture = drawn(["." * 10] * 10, heading="Minesweeper")
    cv2.circle(picture, (166, 242), 9, (0, 0, 0), -1, cv2.LINE_AA)
    with pytest.raises(NoBoard):
        read_board(picture)
    cv2.putText(picture, "You lose!", (250, 45), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 2, cv2.LINE_AA)
    assert read_board(picture).state is State.LOST
