"""What can be said of a game from its positions alone."""

import numpy as np
import pytest

from bot.events import Result
from bot.review import words
from bot.review.review import review_game
from bot.review.scoresheet import Scoresheet
from solver import Board, Game, Level

# Opening the top left corner proves (3, 1) and (3, 3) safe, and leaves the two lowest rows in doubt.
LAYOUT = np.array([[cell == "*" for cell in row] for row in ["....", "....", "....", "*.*.", "....", "...*"]])
START = [(0, 0)]


def reviewed(*frames, total=3, hit_seen=True):
    """Each frame is the list of cells that were clicked since the last."""
    game, sheet = Game(Level(4, 6, 3), layout=LAYOUT), Scoresheet()
    sheet.position(game.board.with_total(total))
    for cells in frames:
        for cell in cells:
            game.open(cell)
        if game.state != "lost":
            sheet.position(game.board.with_total(total))
    result = {"won": Result.WON, "lost": Result.LOST}.get(game.state, Result.STOPPED)
    sheet.end(result, game.board, frames[-1][-1] if hit_seen else None)
    return review_game(sheet.played())


def grades(review):
    return [str(step.grade) for step in review.steps]


def test_moves_are_graded_in_their_order():
    review = reviewed(START, [(4, 0)], [(3, 1)], [(3, 0)])
    assert grades(review) == ["best", "needless", "proven", "blunder"]
    assert review.luck == pytest.approx(-np.log10(7 / 8))
    assert (review.three_bv, review.three_bv_solved) == (5, 2)
    assert "not forced" in review.verdict


def test_a_cell_that_opened_with_a_proven_one_is_no_move():
    assert grades(reviewed(START, [(4, 0), (3, 1)])) == ["best", "proven"]


def test_nobody_is_blamed_for_clicks_whose_order_is_unknown():
    review = reviewed(START, [(4, 0), (4, 3)])
    assert (grades(review), review.ungraded) == (["best"], 1)
    assert reviewed(START, [(3, 1), (5, 3)]).fatal is None


def test_an_opening_is_one_guess():
    review = reviewed(START, [(5, 0)])
    assert grades(review) == ["best", "needless"]
    assert review.steps[1].cell in ((5, 0), (5, 1))


def test_a_fatal_click_that_was_not_seen_is_not_made_up():
    review = reviewed(START, [(5, 3)], hit_seen=False)
    assert (review.result, review.fatal) == ("lost", None)
    assert "none is blamed" in review.verdict


def test_the_ending_gives_the_total_that_could_not_be_read():
    assert reviewed(START, [(5, 3)], total=None).fatal.risk == pytest.approx(1 / 8)


def test_an_opening_that_spreads_over_several_frames_is_one_move():
    sheet = Scoresheet()
    for rows in (["...."] * 2, ["0...", "...."], ["00..", "00.."], ["001.", "001."]):
        sheet.position(Board.from_rows(rows, 1))
    assert len(sheet.played().turns) == 1


@pytest.mark.parametrize(
    ("hit", "pointer", "blamed"),
    [((3, 2), (2, 3), True), (None, (2, 3), True), ((3, 2), (3, 2), False)],
    ids=["on the number", "the mine is not marked", "on the mine"],
)
def test_a_loss_by_a_chord_blames_the_flag(hit, pointer, blamed):
    game, sheet = Game(Level(4, 6, 3), layout=LAYOUT), Scoresheet()
    for act, cell in ((game.open, (0, 0)), (game.flag, (3, 3))):
        act(cell)
        sheet.position(game.board)
    game.chord((2, 3))
    sheet.end(Result.LOST, game.board, hit, pointer)
    review = review_game(sheet.played())
    assert ("Lost by a chord on a wrong flag at row 4, column 4." in review.verdict) == blamed
    assert [(step.cell, step.grade) for step in review.mistakes] == [
        ((3, 3), "wrong flag"),
        ((3, 2), "blunder"),
    ]
    assert review.loss == "avoidable"


def test_the_better_cell_is_the_safe_one_nearest_to_the_click():
    assert [reviewed(START, [cell]).steps[1].best for cell in ((4, 0), (4, 3))] == [(3, 1), (3, 3)]


def timed_game(times):
    game, sheet = Game(Level(4, 6, 3), layout=LAYOUT), Scoresheet()
    sheet.position(game.board, time=90.0)
    for cell, time in zip([(0, 0), (3, 1), (3, 3), (4, 1), (4, 0), (5, 3)], times, strict=True):
        game.open(cell)
        if not game.hit:
            sheet.position(game.board, time=time)
    sheet.end(Result.LOST, game.board, game.hit, game.hit, times[-1])
    return review_game(sheet.played())


def test_the_clock_starts_at_the_first_click_and_a_pause_names_what_was_there():
    review = timed_game([100, 104, 104.5, 105, 105.5, 106])
    assert [step.seconds for step in review.steps] == [0, 4, 0.5, 0.5, 0.5, 0.5]
    assert (review.seconds, review.three_bv_s) == (6, review.three_bv_solved / 6)
    assert list(map(words.pause, review.pauses)) == [
        "4.0 s before move 2: row 4, column 2 was safe, by the 1-2-1 pattern."
    ]
