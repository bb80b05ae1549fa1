"""The review page in a real browser, by real clicks and keys."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from bot.cli import main
from bot.events import Result
from bot.review.page import review_page
from bot.review.review import review_game
from bot.review.scoresheet import Scoresheet
from solver import Board
from tests.bot.review.browser import chromium
from tests.bot.review.test_command import LOST, RECORDING, write_replay
from tests.bot.review.test_scoresheet import timed_game

pytestmark = pytest.mark.live
MARKS = "#board :is(.played, .advised, .cited, .safe, .risk, .wrong), #board div:text-is('▲')"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def three_games(tmp_path_factory):
    """A small loss, a win, and an expert board that is lost in its far corner after many guesses."""
    folder = tmp_path_factory.mktemp("games")
    layout = np.zeros((16, 30), bool)
    layout[1::3, 1::3] = layout[15, 28] = True
    guesses = [("open", 3, column) for column in range(0, 30, 3)]
    wide = write_replay(folder / "wide.evf", *guesses, ("open", 15, 28), layout=layout)
    (folder / "empty.avf").touch()
    paths = write_replay(folder / "&amp;lost.evf", *LOST), RECORDING, wide, folder / "empty.avf"
    page = folder / "new" / "review.html"
    assert main(["review", *map(str, paths), "--out", str(page)]) == 1
    return page


@pytest.fixture
def visit(browser, three_games):
    trouble = []

    def visit(file=three_games, game=None, width=1280, height=800, **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        page.goto(file.as_uri())
        if game:
            page.get_by_role("link", name=game).click()
            expect(page.locator("#board")).to_be_visible()
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert trouble == []


def cell(page, row, column, width=4):
    return page.locator("#board div:not(.ruler)").nth(row * width + column)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return page.inner_text("#title")


def lies_within(inner, outer):
    inner, outer = inner.bounding_box(), outer.bounding_box()
    return all(
        outer[start] - 1 <= inner[start] <= outer[start] + outer[size] - inner[size] + 1
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_it_opens_on_the_overview_which_names_what_was_left_out(visit):
    page = visit()
    assert page.inner_text("#score") == "3 games: 1 won, 2 lost (1 avoidable, 1 forced)."
    assert page.locator("#games tr").nth(1).inner_text().split()[:5] == [
        "&amp;lost.evf", "4x6", "lost,", "avoidable", "3",
    ]  # fmt: skip
    assert "1-2-1" in page.inner_text("#topics")
    assert "empty.avf cannot be read" in page.inner_text("#left-out")


def test_the_keys_work_once_a_game_is_chosen_and_names_stay_text(visit):
    page = visit(game="lost.evf")
    assert page.inner_text("#heading").endswith("onerror=alert(1)> [2J")
    assert page.locator("img").count() == 0
    assert press(page) == "Move 4 of 4: row 4, column 3"
    assert press(page, "Home", "ArrowRight") == "Move 2 of 4: row 4, column 2"
    assert press(page, "Shift+M") == "Move 3 of 4: row 5, column 4"
    assert (press(page, "m"), page.inner_text("#grade")) == ("Before move 4: row 4, column 4", "wrong flag")
    assert press(page, "End") == "The end"
    expect(cell(page, 3, 2)).to_have_class("hit")
    page.click("#graph", position={"x": 45, "y": 50})
    assert press(page) == "Move 1 of 4: row 1, column 1"


def test_hidden_advice_gives_nothing_away_and_takes_a_click(visit):
    page = visit(game="lost.evf")
    assert page.locator(MARKS).count() > 3
    press(page, "Shift+A")
    assert page.locator(MARKS).count() == 0
    assert not re.search(r"row \d|blunder|pattern|%", page.inner_text("#now") + page.inner_text("#position"))
    expect(page.locator("#moments")).to_be_hidden()
    cell(page, 3, 2).click()
    assert "proven mine" in page.inner_text("#comment")


def test_a_drill_grades_a_click_and_offers_retry_solution_and_next(visit):
    page = visit(game="lost.evf")
    page.get_by_role("button", name="Drill 3 positions").click()
    assert (page.inner_text("#verdict"), page.locator(MARKS).count()) == ("Puzzle 1 of 3", 0)
    cell(page, 5, 3).click()
    assert page.inner_text("#grade") == "needless"
    page.get_by_role("button", name="Retry").click()
    assert page.locator(MARKS).count() == 0
    cell(page, 3, 3).click()
    assert page.inner_text("#grade") == "right"
    page.get_by_role("button", name="Solution").click()
    expect(cell(page, 3, 3)).to_have_class(re.compile("advised"))
    assert "row 4, column 4" in page.inner_text("#reason")
    press(page, "ArrowRight")
    assert (page.inner_text("#verdict"), page.locator(MARKS).count()) == ("Puzzle 2 of 3", 0)
    press(page, "ArrowRight", "ArrowRight")
    assert page.inner_text("#verdict").startswith("Lost by a chord")


def test_a_long_pause_and_a_poor_guess_are_puzzles_too(visit, tmp_path):
    sheet = Scoresheet()
    for rows in (["1...", "....", "...."], ["11..", "....", "...."]):  # a third, where an eighth would do
        sheet.position(Board.from_rows(rows, 2))
    sheet.end(Result.STOPPED, sheet.boards[-1])
    games = {"slow": timed_game([100, 104, 104.5, 105, 105.5, 106]), "rash": review_game(sheet.played())}
    (file := tmp_path / "page.html").write_text(review_page(games), encoding="utf-8")
    page = visit(file)
    page.get_by_role("row", name="1-2-1").get_by_role("button").click()
    assert press(page, "s").startswith("Move 2 of 6")
    assert "4.0 s before move 2" in page.inner_text("#comment")
    press(page, "Escape")
    page.get_by_role("row", name="forced guesses").get_by_role("button").click()
    while not page.inner_text("#heading").startswith("rash"):
        page.click("#next-puzzle")
    for clicked, grade in (((0, 1), "poor"), (games["rash"].steps[0].best, "right")):
        cell(page, *clicked).click()
        assert page.inner_text("#grade") == grade


def test_a_reload_and_back_return_to_what_was_on_show(visit):
    page = visit(game="lost.evf")
    title = press(page, "ArrowLeft", "a")
    page.reload()
    assert (press(page), page.locator(MARKS).count()) == (title, 0)
    press(page, "o")
    page.get_by_role("link", name="wide.evf").click()
    page.go_back()
    expect(page.locator("#overview")).to_be_visible()
    page.go_back()
    expect(page.locator("#title")).to_have_text(title)
    assert page.inner_text("#advice").startswith("Show")


def test_a_phone_shows_the_move_its_rulers_and_its_line_in_the_list(visit):
    page = visit(width=390, height=720)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("link", name="wide.evf").click()
    expect(page.locator("#board .played")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    rulers = page.locator("#board .ruler")
    for shown in (page.locator("#board .played"), rulers.nth(29), rulers.last):
        assert lies_within(shown, page.locator("#frame"))
    assert lies_within(page.locator("#moments [aria-current=true]"), page.locator("#moments"))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_mines_and_flags_stand_out(visit, scheme):
    def lightness(colour):
        parts = np.array(re.findall(r"\d+", colour), float) / 255
        return ((parts + 0.055) / 1.055) ** 2.4 @ (0.2126, 0.7152, 0.0722) + 0.05

    mines = visit(game="lost.evf", color_scheme=scheme).locator("#board .mine")
    assert set(mines.all_inner_texts()) == {"⚑", "▲"}
    for pair in mines.evaluate_all("all => all.map(getComputedStyle).map(s => [s.color, s.backgroundColor])"):
        darker, lighter = sorted(map(lightness, pair))
        assert lighter / darker >= 4.5
