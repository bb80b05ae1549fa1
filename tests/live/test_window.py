"""The bot's window, beside sgt-mines, whose boards need no guess."""

import os
import time
from pathlib import Path

from bot.events import Stop
from bot.gui.cures import CURES
from bot.practice.painter import Painter
from solver import advise
from solver.levels import LEVELS
from tests.bot.review.browser import chromium
from tests.live.desk import finish, wait_for
from tests.live.games import SgtMines
from tests.live.test_unfamiliar import show_grid
from tests.live.window import BotWindow
from tests.needs import ROOT, program
from vision import read_board
from vision.skins import choose_skins


def start_game(desk, name="16x16n40#123"):
    game = SgtMines(desk, name)
    desk.xdotool("windowmove", "--sync", game.window, 40, 40)
    return game


def saved_page():
    (page,) = Path(os.environ["MINESWEEPER_BOT_DATA"], "reviews").iterdir()
    return page


def test_every_stop_has_a_cure():
    assert set(CURES) == set(Stop)


def test_it_moves_off_the_game_for_one_move_a_win_and_its_review(desk):
    game = start_game(desk)
    desk.xdotool("windowmove", "--sync", game.window, 760, 100)
    window = BotWindow(desk)
    window.press("One move")
    window.says("The moves that you asked for are made.")
    x, _, width, _ = desk.geometry(window.id)
    assert x + width < 760
    window.press("Play")  # the window now shows a board too, which is not to be taken for the game
    window.says("The bot won 1 of 1.")
    wait_for(lambda: "Play" in window.widgets(), "the end of play, which follows its result")
    window.press("Review")
    assert "Play" in window.widgets(), "a review holds nothing up"
    window.says("The review is saved")
    assert "Won, without a guess." in saved_page().read_text(encoding="utf-8")
    assert game.won()


def test_the_command_works_by_keyboard_and_closing_it_ends_play(desk):
    game, bot = start_game(desk), desk.start_bot("gui")
    window = desk.window("^Minesweeper bot$")
    # From the tab of the options, past the two switches, the mines and the number of games, to the pace.
    desk.xdotool("windowactivate", "--sync", window, "key", "alt+i", "sleep", 0.5)
    desk.xdotool("key", *["Tab"] * 4, "1", "alt+p")
    places = set()
    wait_for(lambda: places.add(desk.pointer()[:2]) or len(places) > 2, "the first clicks")
    desk.xdotool("windowactivate", "--sync", window, "key", "alt+F4")
    assert finish(bot)[0] == 0  # its output ends only when the worker has gone too
    mines, opened = game.truth()
    assert 0 < opened.sum() < (~mines).sum()


def test_a_practice_game_is_played_reviewed_and_drilled_from_the_window_alone(desk):
    window = BotWindow(desk)
    window.press("Practice")
    window.says("Start here", 90)
    x, y, _, _ = desk.geometry(desk.window("^Minesweeper practice$"))
    painter = Painter(LEVELS["beginner"], 24)
    grid = painter.grid.shifted(x, y)

    window.keys("alt+i")
    window.press("Give hints only when I ask (F8)")  # it takes effect while the coach runs
    window.says("Your move.")
    window.keys("alt+g")
    while True:  # the boards are dealt at random, so play by the solver until a proven mine can be opened
        picture = desk.screenshot()[y : y + painter.height, x : x + painter.width]
        reading = read_board(picture, choose_skins("classic"), 10)
        if reading.state in ("won", "lost"):
            desk.click(*painter.face.shifted(x, y).middle)
        elif (advice := advise(reading.board)).certain_mines and advice.safe:
            break
        else:
            desk.click(*grid.centre(advice.move.cell))
        desk.settle()
    time.sleep(1)  # for the coach to see this position
    desk.click(*grid.centre(advice.certain_mines[0]))
    window.says("(1 avoidable")
    window.press("Review")
    window.says("The review is saved")
    assert "Stop" in window.widgets(), "the coach goes on"
    window.press("Stop")
    window.says("Stopped.")

    with chromium() as browser:
        page = browser.new_page()
        page.goto(saved_page().as_uri())
        assert page.inner_text("#verdict").startswith("Lost, and the fatal click was not forced")
        page.keyboard.press("d")
        page.keyboard.press("s")
        answer = page.locator("#board .advised").element_handle()
        page.keyboard.press("r")
        answer.click()
        assert page.inner_text("#grade") == "right"


def test_it_looks_where_it_is_pointed_and_asks_about_a_bare_grid(desk):
    game, clicks = start_game(desk, "9x9n10#7"), show_grid(desk, "sheet")
    # It reaches under the bot's window, whose words about Minesweeper must not pass for the sheet's own.
    desk.xdotool("windowmove", desk.window("^sheet$"), 0, 0, "windowsize", desk.window("^sheet$"), 1380, 480)
    desk.xdotool("windowmove", "--sync", game.window, 40, 540)
    window = BotWindow(desk)

    def point(button, *gesture):
        window.press(button)
        window.says("Click your game's window")
        desk.xdotool(*gesture)
        return window.says("The bot will look")

    assert "whole screen" in point("Pick board", "key", "Escape")
    point("Pick board", "mousemove", 600, 250, "click", 1)
    window.press("Play")
    window.says("Is this grid of 8x8 cells your game?")
    window.press("Yes")
    assert "Point at your game" in window.says("does not answer as Minesweeper does")
    window.says("The board's picture and its reading are in")

    desk.settle()  # it had folded to keep off the grid
    window.press("Play")  # the click raised the sheet, which must not have come to hide this
    point("No, pick another", "mousemove", 30, 530, "mousedown", 1, "mousemove", 400, 880, "mouseup", 1)
    window.press("Play")
    window.says("The bot won 1 of 1.")
    assert clicks() == 1
    desk.xdotool("windowmove", "--sync", game.window, 40, 40)  # its menu needs the room
    assert game.won()


def test_what_is_pasted_or_opened_gets_advice_or_a_clear_error(desk):
    window = BotWindow(desk)

    def paste(file, kind):
        desk.start(program("xclip"), "-selection", "clipboard", "-target", kind, file).wait(10)
        window.keys("ctrl+v")

    window.press("Paste")
    window.says("Copy a screenshot or a text board first.")
    (text := desk.folder / "board.txt").write_text("4x4x2\n0000\n0000\n1211\nHHHH\n")
    paste(text, "UTF8_STRING")
    window.says("A 4x4 board, 2 mines")
    window.says("Safe, by the 1-2-1 pattern")
    window.keys("alt+i", "sleep", 0.5, "key", "Tab", "Tab", "3")  # the mine total
    window.says("impossible")
    window.keys("BackSpace", "alt+g")
    window.says("A 4x4 board, 2 mines")
    paste(ROOT / "tests/screenshots/practice-playing.png", "image/png")
    window.says("A 16x16 board, 40 mines")

    (damaged := desk.folder / "game.avf").write_bytes(b"4\x1e\x08")
    window.press("Open…")
    desk.xdotool("windowactivate", "--sync", desk.window("^Open$"), "type", damaged)
    desk.xdotool("key", "Return")
    window.says("damaged or cut short")
