"""The panel model, on captures of real games and on pages that share no code with its drawings."""

import cv2
import numpy as np
import pytest
from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont

from bot.watch.captions import SIZE
from tests.vision.corpus import own
from tests.vision.test_unusual_looks import IN_PLAY, drawn
from vision import read_board
from vision.grid import Box
from vision.panel import face_area, find_face, texts_in
from vision.panel.parts import find_parts


@pytest.mark.parametrize("name", ["winemine-fresh", "winemine-playing", "practice-playing", "practice-won"])
def test_the_smiley_is_found_above_the_middle(name):
    picture = own(name).picture
    grid = read_board(picture).grid
    assert find_face(picture, grid)[0] == pytest.approx(grid.box.middle[0], abs=grid.pitch / 4)
    picture[face_area(grid).slices] = 192
    assert find_face(picture, grid) is None


def test_a_counter_and_a_button_are_told_apart():
    page = np.full((200, 500, 3), 240, np.uint8)
    cv2.rectangle(page, (280, 60), (420, 100), (200, 120, 40), -1)
    for words, x, ink in (("Mines:", 30, 0), ("27", 115, 0), ("Restart", 305, 255)):
        cv2.putText(page, words, (x, 88), cv2.FONT_HERSHEY_SIMPLEX, 0.75, (ink,) * 3, 2, cv2.LINE_AA)
    parts = find_parts(page, Box.of(page))
    assert [box.holds(128, 80) for box in parts.counters] == [True]
    assert [box.holds(350, 80) for box in parts.buttons] == [True]
    assert not parts.icons


@pytest.mark.slow
def test_a_lone_digit_beside_a_flag_gives_the_total():
    picture = drawn(IN_PLAY)
    cv2.fillPoly(picture, [np.array([(64, 24), (84, 32), (64, 40)])], (30, 30, 220))
    cv2.line(picture, (63, 24), (63, 52), (20, 20, 20), 2)
    cv2.putText(picture, "9", (98, 49), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (0, 0, 0), 2, cv2.LINE_AA)
    board = read_board(picture).board
    assert (board.mines, board.source) == (9, "read")


@pytest.mark.parametrize(("ground", "ink"), [(245, 20), (30, 230), (90, 150)])
def test_lines_of_every_size_are_read_one_by_one(ground, ink):
    page = np.full((260, 640, 3), ground, np.uint8)
    lines = [
        ("Well done", 2.2, 80),
        ("The board was cleared", 0.5, 130),
        ("without a single guess", 0.5, 148),
    ]
    for words, size, y in lines:
        cv2.putText(page, words, (30, y), cv2.FONT_HERSHEY_SIMPLEX, size, (ink,) * 3, round(size) + 1)
    assert [text.words for text in texts_in(page)] == [words for words, _, _ in lines]


def test_the_digits_of_a_board_are_no_lines_of_text():
    picture = drawn(IN_PLAY, heading="Good luck")
    assert [text.words for text in texts_in(picture)] == ["Good luck"]


@pytest.mark.parametrize("words", ["8 \u00d7 8", "30 \u00d7 16"])
def test_a_size_is_one_line(words):
    page = Image.new("RGB", (400, 120), "#f2f2f0")
    font = ImageFont.truetype(findfont(FontProperties(family="DejaVu Sans", weight="bold")), 19)
    ImageDraw.Draw(page).text((150, 50), words, "#303436", font)
    assert [bool(SIZE.fullmatch(text.words)) for text in texts_in(np.array(page))] == [True]


@pytest.mark.parametrize("first", [0, 1])
def test_the_numbers_of_the_columns_are_no_counters(first):
    picture = drawn(IN_PLAY)
    for column in range(10):
        cv2.putText(picture, str(first + column), (50 + 36 * column, 70), 0, 0.7, (0, 0, 0), 1, cv2.LINE_AA)
    board = read_board(picture).board
    assert (list(board.rows), board.mines) == (IN_PLAY, None)
