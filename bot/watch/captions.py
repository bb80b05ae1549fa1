"""Which captions may be pressed: those that start a game, well away from any that send something off."""

from __future__ import annotations

import re

from vision.grid import Box
from vision.panel import Text, captions, names_the_game, pieces, says

LEVELS = (("easy", 130), ("medium", 330), ("hard", float("inf")))
"""The most cells of a board that goes by each name."""
SIZE = re.compile(r"(?<!\d)(\d\d?) ?[x\u00d7] ?(\d\d?)(?!\d)")
MOST_MENU_TEXTS = 45
"""A window with more lines than this is an article or a list of results, whatever its heading."""
TITLE_BARS = 60
"""A name within so many pixels of the first line is the window's title or a browser's tab, and no heading."""
MENU_REACH = 250
"""A menu's buttons stand under its heading, or so many pixels to one side. Further out stand the adverts."""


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


def menu_controls(texts: list[Text]) -> list[Box]:
    """The level, and then what starts a game. Nothing, unless the texts say that this is Minesweeper."""
    named = [text for text in texts if names_the_game(text.words)]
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


def _forbidden(texts: list[Text]) -> list[Box]:
    return [piece.box for text in texts for piece in pieces(text) if says(piece.words, "forbidden")]
