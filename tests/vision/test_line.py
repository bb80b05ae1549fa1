"""The line model, on lines that share neither code nor fonts with its drawings."""

import cv2
import numpy as np
import pytest

from bot.practice import art
from vision.grid import Box
from vision.panel import Text
from vision.panel.line import read_line, with_counters


def line(label, number):
    """The picture, and the box of the number's ink."""
    picture = np.full((80, 400, 3), 235, np.uint8)
    cv2.putText(picture, number, (200, 50), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 2, cv2.LINE_AA)
    box = Box(*cv2.boundingRect((picture[..., 0] < 128).view(np.uint8)))
    cv2.putText(picture, label, (115, 50), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 2, cv2.LINE_AA)
    return picture, box


@pytest.mark.parametrize("number", ["7", "40", "-12", "365", "8/99", "01:29"])
def test_a_number_is_read_with_its_label(number):
    picture, box = line("Mines", number)
    assert read_line(picture, box).words.split() == ["mines", number]


def test_a_line_may_reach_beyond_the_picture():
    picture, box = line("", "25")
    crop = box.grown(3)
    assert read_line(picture[crop.slices], box.shifted(-crop.x, -crop.y)).words.strip(" #") == "25"


def test_a_lit_display_overrules_ocr():
    picture, display = np.full((80, 200, 3), art.GREY, np.uint8), art.counter(77, 16)
    box = Box(60, 30, *display.shape[1::-1])
    picture[box.slices] = display
    assert [text.words for text in with_counters(picture, [Text("097", box)], [box.grown(-1)])] == ["077"]


def test_a_number_in_a_sentence_is_left_to_ocr():
    picture, box = line("Mines", "40")
    texts = [Text("Mines 40", box._replace(x=115, width=box.right - 115))]
    assert with_counters(picture, texts, [box]) == texts
