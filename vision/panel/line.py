"""Reads the line of text that a counter stands in, with the line model. Unlike OCR, that loads in no time."""

from __future__ import annotations

import re
from itertools import pairwise

import cv2
import numpy as np

from templates import line_model as model
from vision import networks
from vision.evidence.scores import softmax
from vision.grid import Box, Picture
from vision.panel.ocr import Text

WIDTH, AFTER = 304, 88
"""In the model's pixels: the whole line, and its part beyond the counter. A label stands before it."""
FAINTEST_ROW = 0.4
"""Of the sharpest stroke in a counter's box, what a row of its digits shows at least."""
SURE, POSSIBLE = 0.93, 0.25
"""The chances from which a digit is believed, and from which one may stand in a place."""
DIGIT_STEP, WIDE_STEP = 0.9, 1.8
"""In digit heights, from one character's middle to the next: the least that may hold a space, and two."""
NUMBER = re.compile(r"-?[\d?]+(?:(?: ?/ ?|[:. ])[\d?]+)*s?")
LONGEST_NUMBER = 7
"""In characters. A longer text of OCR's holds more than one counter."""


def with_counters(picture: Picture, texts: list[Text], counters: list[Box]) -> list[Text]:
    """OCR's texts, with the line model's word on each counter that stands by itself.

    OCR is unsure of a lone digit, and confuses those of a lit display.
    """
    for box in counters:
        there = [text for text in texts if text.box.holds(*box.middle) or box.holds(*text.box.middle)]
        if any(len(text.words) > LONGEST_NUMBER or re.search(r"[^\W\d]{2}|/", text.words) for text in there):
            continue
        line = read_line(picture, box)
        found = [line.part(*match.span()) for match in NUMBER.finditer(line.words)]
        found = [text for text in found if not text.box.gap_to(box)]
        if len(found) == 1 and not re.search(r"\?|\d \d", found[0].words):
            texts = [text for text in texts if text not in there] + found
    return texts


def read_line(picture: Picture, counter: Box) -> Text:
    """In lower case. `#` is an icon or some sign, and `?` may be a digit."""
    counter = _snug(picture, counter)
    scale = counter.height / model.DIGIT
    width, height = round(WIDTH * scale), round(model.ROWS * scale)
    left, top = counter.right + round(AFTER * scale) - width, counter.y - (height - counter.height) // 2
    shift = np.array([[1.0, 0, -left], [0, 1, -top]])
    line = cv2.warpAffine(picture, shift, (width, height), borderMode=cv2.BORDER_REPLICATE)
    smooth = cv2.INTER_AREA if scale > 1 else cv2.INTER_LINEAR
    line = np.asarray(cv2.resize(line, (WIDTH, model.ROWS), interpolation=smooth), np.uint8)
    words, places = _characters(line)
    middles = tuple(left + place * width / WIDTH for place in places)
    return Text(words, counter._replace(x=left, width=width), middles)


def _snug(picture: Picture, box: Box) -> Box:
    """Just the rows of the digits. The panel model is a pixel or two off, which is much in small print."""
    near = box.grown(box.height // 3)._replace(x=box.x, width=box.width).within(Box.of(picture))
    strokes = np.abs(cv2.Sobel(picture[near.slices], cv2.CV_16S, 1, 0, ksize=1)).max(axis=(1, 2))
    rows = np.flatnonzero(strokes >= FAINTEST_ROW * strokes.max())
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1 + box.height // 6) + 1)
    first, last = max(runs, key=len)[[0, -1]].tolist()
    is_clear = 0.6 * box.height < last + 1 - first < near.height - 1
    return box._replace(y=near.y + first, height=last + 1 - first) if is_clear else box


def _characters(line: Picture) -> tuple[str, list[float]]:
    """The words, and the x of each character that is no space."""
    given = networks.run(model.MODEL, model.prepared(line[None]))[0, :, 0].T
    middles = np.convolve(0.5 + 0.5 * np.tanh(given[:, 0] / 2), (0.15, 0.7, 0.15), "same")
    is_peak = (middles > POSSIBLE) & (middles >= np.roll(middles, 1)) & (middles > np.roll(middles, -1))
    peaks, chances, words = np.flatnonzero(is_peak).tolist(), softmax(given[:, 1:]), ""
    spaces = chances[:, model.CHARACTERS.index(" ")] > 0.5
    chances[:, model.CHARACTERS.index(" ")] = 0
    for last, column in pairwise(peaks[:1] + peaks):
        step = (column - last) * model.STRIDE / model.DIGIT
        words += "  " if step > WIDE_STEP else " " * bool(step > DIGIT_STEP and spaces[(last + column) // 2])
        near = slice(max(column - 1, 0), column + 2)
        own = np.average(chances[near], axis=0, weights=middles[near] ** 2)
        if words[-1:].isdigit():  # In many fonts only its place tells a 1 from an l.
            own[1] += own[model.CHARACTERS.index("l")]
        digits = own[:10]
        is_sure = digits.max() > max(SURE * digits.sum(), 0.5) and middles[column] > 0.5
        may_go_on = min(column, len(given) - column) * model.STRIDE < model.DIGIT
        in_doubt = may_go_on or (digits.sum() > POSSIBLE and not is_sure)
        words += "?" if in_doubt else model.CHARACTERS[own.argmax()]
    return words, [(column + 0.5) * model.STRIDE for column in peaks]
