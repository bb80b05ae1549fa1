"""Controls, known by their captions or by their picture: those of a start menu, and those that were shown."""

from __future__ import annotations

import re

import cv2
import numpy as np

from vision.grid import Box, Grid, Picture
from vision.panel import ocr
from vision.panel.counter import Counter, lit_counters
from vision.panel.numbers import find_numbers
from vision.panel.ocr import Text
from vision.panel.parts import find_parts
from vision.panel.words import captions, pieces, says

LEVELS = (("easy", 130), ("medium", 330), ("hard", float("inf")))
"""The most cells of a board that goes by each name."""
SIZE = re.compile(r"(?<!\d)(\d\d?) ?[x\u00d7] ?(\d\d?)(?!\d)")
MOST_MENU_TEXTS = 45
"""A window with more lines than this is an article or a list of results, whatever its heading."""
TITLE_BARS = 60
"""A name within so many pixels of the first line is the window's title or a browser's tab, and no heading."""
MENU_REACH = 250
"""A menu's buttons stand under its heading, or so many pixels to one side. Further out stand the adverts."""
LARGEST_CONTROL = Box(0, 0, 320, 130)
SAME_PICTURE = 0.97


def without_forbidden(controls: list[Text], texts: list[Text]) -> list[Box]:
    """The boxes of those controls on which no word stands that submits, saves, shares or buys."""
    forbidden = [box.grown(box.height // 2) for box in _forbidden(texts)]
    boxes = dict.fromkeys(control.box for control in controls)
    return [box for box in boxes if all(box.gap_to(other) for other in forbidden)]


def lone_captions(texts: list[Text], kind: str) -> list[Text]:
    """The captions that stand well away from every forbidden word. A form has "Reset" beside "Post"."""
    forbidden = _forbidden(texts)
    found = captions(texts, kind)
    return [text for text in found if all(text.box.gap_to(box) > 4 * text.box.height for box in forbidden)]


def level_captions(texts: list[Text], shape: tuple[int, int] | None = None) -> list[Text]:
    """The captions that choose a board of this shape, or with None the smallest."""
    sized = [(text, size) for text in texts for size in SIZE.finditer(text.words) if len(text.words) < 30]
    fitting = [
        text.part(*size.span())
        for text, size in sorted(sized, key=lambda each: int(each[1][1]) * int(each[1][2]))
        if shape is None or sorted(map(int, size.groups())) == sorted(shape)
    ]
    level = next(name for name, most in LEVELS if shape is None or shape[0] * shape[1] <= most)
    # One level alone is what a drop-down list shows, and a click would only open the list.
    is_a_choice = len(sized) > 1 or sum(bool(captions(texts, name)) for name, _ in LEVELS) > 1
    return captions(texts, level)[:1] + fitting[:1] if is_a_choice else []


def texts_in(picture: Picture, area: Box | None = None) -> list[Text]:
    area = area or Box.of(picture)
    return ocr.read_texts(picture, area, find_parts(picture, area).lines)


def menu_controls(texts: list[Text]) -> list[Box]:
    """The level, and then what starts a game. Nothing, unless the texts say that this is Minesweeper."""
    # A terminal or an editor may name this very program.
    named = [
        text
        for text in texts
        if says(text.words, "name") and not re.search(r"[$/\\>~_]|\.\w|bot\b", text.words)
    ]
    levels = [text for text in texts if re.fullmatch(r"\d+ ?\w+", text.words) and says(text.words, "mines")]
    if len(texts) > MOST_MENU_TEXTS or not (any(len(text.words) < 30 for text in named) or len(levels) > 1):
        return []
    found = captions(texts, "restart") + lone_captions(texts, "start")
    heading = max((text.box for text in named), key=lambda box: box.height, default=None)
    if heading:
        under = [text for text in found if text.box.gap_to(heading._replace(y=text.box.y)) < MENU_REACH]
        is_title = heading.y <= min(text.box.y for text in texts) + TITLE_BARS
        found = found if is_title and not under else under
        found.sort(key=lambda text: text.box.gap_to(heading))
    return without_forbidden(level_captions(texts) + found, texts)


def cut_out_control(picture: Picture, x: int, y: int) -> bytes | None:
    """A PNG of the button, icon or caption at this pixel, if one stands out from its ground."""
    steps = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=2)
    marks = cv2.dilate((steps > 24).view(np.uint8), np.ones((3, 5), np.uint8))
    boxes = [Box(*part[:4]) for part in cv2.connectedComponentsWithStats(marks)[2][1:].tolist()]
    largest = LARGEST_CONTROL
    boxes = [box for box in boxes if box.width <= largest.width and 8 <= box.height <= largest.height]
    boxes = sorted((box for box in boxes if box.grown(4).holds(x, y)), key=lambda box: box.area)
    # A button's outline belongs to its caption. A panel round them both does not.
    box = next((box for box in reversed(boxes) if box.area < 8 * max(boxes[0].area, 300)), None)
    return box and cv2.imencode(".png", picture[box.slices])[1].tobytes()


def find_control(picture: Picture, png: bytes) -> list[Box]:
    """Every place at which the picture shows this control."""
    control = np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))
    height, width = control.shape[:2]
    if height > picture.shape[0] or width > picture.shape[1] or not np.ptp(control, axis=(0, 1)).any():
        return []
    matches = cv2.matchTemplate(picture, control, cv2.TM_CCOEFF_NORMED) > SAME_PICTURE
    places = cv2.connectedComponentsWithStats(matches.view(np.uint8))[3][1:]
    return [Box(round(x), round(y), width, height) for x, y in places]


def counters_near(picture: Picture, grid: Grid, box: Box) -> list[Counter]:
    """The numbers on the line of this box. It is much quicker than reading the whole panel."""
    if lit := [counter for counter in lit_counters(picture, grid) if not counter.box.gap_to(box)]:
        return lit
    line = Box(box.x - 150, box.y - 16, box.width + 300, box.height + 32).within(Box.of(picture))
    return [number.counter for number in find_numbers(picture, texts_in(picture, line), [])]


def _forbidden(texts: list[Text]) -> list[Box]:
    return [piece.box for text in texts for piece in pieces(text) if says(piece.words, "forbidden")]
