import pytest

from bot.watch.ending import Signs, ending
from bot.watch.moves import Moves
from bot.watch.proofs import Proofs
from bot.watch.view import Phase
from solver import Board, State, advise


def phase(believed, seen, moves, **more):
    board, cells = Board.from_rows(believed), Board.from_rows(seen).cells
    odd = board.opened & (board.cells != cells)
    verdict = ending(Signs(Proofs(advise(board)), moves, cells, odd, still_for=1, familiar=False, **more))
    return verdict and verdict.phase


@pytest.mark.parametrize(
    ("rows", "expected"),
    [([".10", "110", "000"], Phase.LOST), (["F10", "110", "000"], Phase.LOST), (["...", "111", "000"], None)],
)
def test_a_guess_that_lays_the_board_bare_is_lost_however_its_mine_looks(rows, expected):
    moves = Moves((3, 3))
    moves.turns[0, 0], moves.guessed[0, 0] = 1, True
    assert phase(rows, rows, moves) is expected


@pytest.mark.parametrize(("last_mine", "expected"), [("F", Phase.WON), (".", None)])
def test_words_over_a_few_cells_are_read_once_the_last_flag_shows(last_mine, expected):
    moves = Moves((3, 3))
    moves.flagged[0, 0] = moves.flagging[0, 0] = True
    seen = [f"{last_mine}10", "110", "0##"]
    assert phase([".10", "110", "000"], seen, moves, words=lambda: State.WON) is expected


@pytest.mark.parametrize(
    ("redrawn", "by_bot", "expected"), [(True, True, Phase.WON), (False, True, None), (True, False, None)]
)
def test_a_board_that_the_bot_cleared_is_won_once_its_mines_take_another_picture(redrawn, by_bot, expected):
    rows = [".....", "23332", "00000"]
    assert phase(rows, rows, Moves((3, 5), by_bot), has_redrawn=lambda _: redrawn) is expected


@pytest.mark.parametrize(("selected", "expected"), [(False, Phase.WON), (True, None)])
def test_text_that_a_shift_click_has_selected_is_no_message_of_a_win(selected, expected):
    moves = Moves((3, 5))
    moves.may_have_selected = selected
    assert phase([".....", "23332", "00000"], [".....", "#####", "00000"], moves, odd_for=2) is expected
