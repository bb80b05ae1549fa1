import os
import signal
import time

import cv2
import numpy as np

from solver.game import count_around
from tests.live.desk import wait_for
from tests.live.games import SgtMines
from tests.live.overlay import CYAN, FRAME, MINE, SAFE, Suggestions, has_marks, marked
from tests.needs import program

SHAPE = (16, 16)


def start(desk, *options):
    game = SgtMines(desk, "16x16n40#123")
    game.click((8, 8))
    return game, game.truth()[0], Suggestions(desk.start_bot("play", "--dry-run", "--json", *options))


def on_screen(desk, game, advice):
    picture, centre = desk.screenshot(), game.centres()
    safe, mines = (marked(picture, centre, SHAPE, colour) for colour in (SAFE, MINE))
    return safe == advice["safe"] and mines == advice["certain_mines"]


def test_marks_follow_the_game(desk):
    game, mines, suggestions = start(desk)
    advice = suggestions.latest()
    for _ in range(6):
        assert advice["safe"]
        assert not any(mines[tuple(cell)] for cell in advice["safe"])
        assert all(mines[tuple(cell)] for cell in advice["certain_mines"])
        assert on_screen(desk, game, advice)
        row, column = advice["move"]["cell"]
        game.click((row, column))  # on the mark itself
        advice = suggestions.latest()
        assert advice["probabilities"][row][column] is None

    x, y, _, _ = desk.geometry(game.window)
    desk.xdotool("mousemove", x + 120, y - 10, "mousedown", 1, "sleep", 0.1)
    for step in range(1, 8):
        desk.xdotool("mousemove", x + 120 - 37 * step, y - 10 - 11 * step, "sleep", 0.03)
    desk.xdotool("mouseup", 1)
    assert desk.geometry(game.window)[0] < x - 200
    wait_for(lambda: on_screen(desk, game, advice), "the marks to follow the drag")

    place = desk.pointer()
    for _ in range(20):
        assert on_screen(desk, game, advice), "the marks flicker"
    assert desk.pointer() == place

    suggestions.bot.kill()
    wait_for(lambda: not has_marks(desk.screenshot()), "the marks to go")
    desk.settle()
    cv2.imwrite(str(desk.folder / "plain.png"), desk.screenshot())
    (without,) = desk.bot("solve", desk.folder / "plain.png")
    assert without["probabilities"] == advice["probabilities"]


def test_marks_go_with_the_board_and_return_with_a_new_game(desk):
    game, _, suggestions = start(desk)
    suggestions.latest()
    desk.xdotool("windowminimize", "--sync", game.window)
    wait_for(lambda: not has_marks(desk.screenshot()), "the marks to go")
    desk.xdotool("windowactivate", "--sync", game.window)
    wait_for(lambda: has_marks(desk.screenshot()), "the marks to return")
    desk.xdotool("key", "n")
    assert not np.isnan(np.array(suggestions.latest()["probabilities"], float)).any()
    game.click((3, 3))
    assert on_screen(desk, game, suggestions.latest())
    suggestions.bot.send_signal(signal.SIGINT)
    assert suggestions.bot.wait(10) == 130


def test_marks_survive_a_compositors_shadows_and_fades(desk):
    desk.start(program("picom"), "--config", os.devnull, "--backend", "xrender", "--shadow", "--fading")
    game, _, suggestions = start(desk)
    for _ in range(2):
        advice = suggestions.latest()
        desk.settle()
        for _ in range(10):
            assert on_screen(desk, game, advice), "the marks come and go"
            time.sleep(0.1)
        x, y = game.centre((15, 15))
        assert desk.screenshot()[y, x].min() > 200, "a shadow lies on the board"
        game.click(advice["move"]["cell"])
    desk.xdotool("key", "n")
    wait_for(lambda: not has_marks(desk.screenshot()), "the marks to go")
    game.click((3, 3))
    wait_for(lambda: has_marks(desk.screenshot()), "the marks to return")


def test_the_side_window_leaves_the_game_unmarked(desk):
    game, _, suggestions = start(desk, "--window")
    advice = suggestions.latest()
    desk.window("^Suggestions$")
    time.sleep(0.5)
    assert has_marks(desk.screenshot())
    assert marked(desk.screenshot(), game.centres(), SHAPE, SAFE) == []
    game.click(advice["move"]["cell"])
    assert suggestions.latest()["probabilities"] != advice["probabilities"]


def test_a_scripted_game_goes_through_the_dry_run_to_its_grades(desk):
    game, mines, suggestions = start(desk, "--record", desk.folder / "games")

    def play(cell, button=1):
        game.click(cell, button)
        return suggestions.latest()

    def unproven(mine):
        risks = np.nan_to_num(np.array(advice["probabilities"], float))
        numbers = count_around(mines) > 0  # an opening would leave in doubt which cell was clicked
        return np.argwhere((risks > 0) & (risks < 1) & (mines == mine) & numbers)[0].tolist()

    advice = suggestions.latest()
    advice = play(proven := advice["move"]["cell"])
    advice = play(needless := unproven(mine=False))
    advice = play(wrong := advice["move"]["cell"], button=3)
    assert advice["move"]["cell"] != wrong
    game.click(fatal := unproven(mine=True))
    log = desk.folder / "games/game-001/log.jsonl"
    wait_for(lambda: '"end"' in log.read_text(), "the end of the game")
    suggestions.bot.send_signal(signal.SIGINT)
    assert suggestions.bot.wait(60) == 130
    messages = suggestions.bot.stderr.read()
    assert "That guess was needless" in messages
    assert "Lost, and the fatal click was not forced" in messages

    (review,) = desk.bot("review", desk.folder / "games")
    assert [(move["cell"], move["grade"]) for move in review["moves"]] == [
        (proven, "proven"), (needless, "needless"), (fatal, "needless"),
    ]  # fmt: skip
    assert (review["result"], review["wrong_flags"]) == ("lost", [wrong])


def test_hints_are_asked_for_by_key_and_by_button_while_the_game_keeps_the_focus(desk):
    game, _, suggestions = start(desk, "--hints", "ask")
    advice = suggestions.latest()
    desk.xdotool("windowactivate", "--sync", game.window, "key", "F8")
    desk.settle()
    assert not has_marks(desk.screenshot())
    rows, columns = np.nonzero((desk.screenshot() == CYAN).all(axis=2))  # the button
    desk.xdotool("mousemove", columns[0] + 5, rows[0] + 5, "click", 1)
    wait_for(lambda: (desk.screenshot() == FRAME).all(axis=2).any(), "the frames round the numbers")
    assert not has_marks(desk.screenshot())
    assert desk.xdotool("getactivewindow").strip() == game.window
    desk.xdotool("key", "F8")  # the pattern
    desk.settle()
    assert not has_marks(desk.screenshot())
    desk.xdotool("key", "F8")
    wait_for(lambda: on_screen(desk, game, advice), "all the marks")
    game.click(advice["move"]["cell"])
    wait_for(lambda: not has_marks(desk.screenshot()), "the marks to go")
