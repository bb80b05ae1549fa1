"""The numbers written round a board, and what their labels and icons say of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.grid import Box, Picture
from vision.panel.counter import Counter
from vision.panel.ocr import Text
from vision.panel.parts import Icon
from vision.panel.words import pieces, says

# A number, or a fraction whose total may stand behind an icon. Times, decimals, sizes and shares are none.
_NUMBER = re.compile(
    r"(?<![\d.,/])(?<!\d:)(?<!\d[x\u00d7])(-?\d{1,4})"
    r"(?:(?: ?/\D{0,2}| out of | of )(\d{1,4}))?(?![\d%/]|[:.,x\u00d7]\d| ?s\b)"
)
_ROUND_ZERO = re.compile(r"(?<=\d)O(?![^\W\dO])")
"""OCR takes the zero of some fonts for a letter."""
_ICON_LABELS = {"flag": "flags", "mine": "mines", "clock": "time"}


@dataclass(frozen=True)
class Number:
    counter: Counter
    label: str
    """The words that belong to it, or the name of its icon. Empty if there are none."""
    by_icon: bool = False
    beside_face: bool = False
    """It stands where the classic game has its counter and its timer, and so is one of the two."""
    is_setting: bool = False
    """It stands in a field or among the choices for the next game, so it need not be true of this one."""

    def is_in_line_with(self, other: Number) -> bool:
        box, (x, y) = self.counter.box, other.counter.box.middle
        return box.x <= x <= box.right or box.y <= y <= box.bottom

    @property
    def is_stray(self) -> bool:
        """Nothing says what it counts."""
        return not (self.label or self.beside_face or self.counter.total)

    @property
    def counts_mines(self) -> bool:
        return (says(self.label, "mines") or says(self.label, "flags")) and not self.counts_other

    @property
    def counts_other(self) -> bool:
        return says(self.label, "other")


def find_numbers(picture: Picture, texts: list[Text], icons: list[Icon]) -> Iterator[Number]:
    parts = [
        piece for text in texts for piece in ([text] if re.search(r"\d ?/", text.words) else pieces(text))
    ]
    for part in parts:
        matches = list(_NUMBER.finditer(_ROUND_ZERO.sub("0", part.words)))
        for at, match in enumerate(matches):
            box = part.part(*match.span()).box
            # Some games write a fraction with its total first.
            value, *total = sorted(int(number) for number in match.groups() if number)
            counter = Counter(value, total[0] if total else None, box)
            before = re.split(r"\d|[:,|](?= *[^\W\d])", part.words[: match.start()])[-1]
            after = re.split(r"[\d.!|]", part.words[match.end() :])[0]
            # "10 mines left", but not the next number's label, as in "10 Time: 3".
            follows = at == len(matches) - 1 and ":" not in after
            words = [before, after * follows, _neighbour(box, parts)]
            if label := next((each for each in words if _is_label(each)), ""):
                chosen = not says(label, "left") and (_is_choice(part, parts) or _in_field(picture, box))
                yield Number(counter, label, is_setting=chosen)
            elif not any(sum(map(str.isalpha, each)) > 2 and not says(each, "left") for each in words[:2]):
                icon = _icon_beside(box, icons, parts)
                yield Number(counter, _ICON_LABELS[icon.kind] if icon else "", by_icon=icon is not None)


def _is_choice(text: Text, texts: list[Text]) -> bool:
    """Whether it names a level, as in "Easy (10 mines)", or stands by the settings for a board's size."""
    level = any(says(text.words, kind) for kind in ("easy", "medium", "hard")) and "(" in text.words
    sizes = [other.box for other in texts if says(other.words, "settings")]
    return level or any(_level(box, text.box) or box.gap_to(text.box) < 3 * text.box.height for box in sizes)


def _in_field(picture: Picture, number: Box) -> bool:
    """Whether the number has a small box to itself that is white, or that has room for typing more."""
    near = number.grown(8 * number.height).within(Box.of(picture))
    part, inner = picture[near.slices], number.shifted(-near.x, -near.y)
    if not part[inner.slices].size:
        return False
    ground = np.median(part[inner.slices], axis=(0, 1))
    patches = cv2.connectedComponents(cv2.inRange(part, ground - 8, ground + 8), connectivity=4)[1]
    own = np.bincount(patches[inner.slices].ravel(), minlength=2)[1:].argmax() + 1
    field = Box(*cv2.boundingRect((patches == own).view(np.uint8)))
    before, after = inner.x - field.x, field.right - inner.right
    alone = field.height < 2.5 * number.height and field.width < 14 * number.height
    return alone and before < 2 * number.height and (ground.min() > 245 or after > before + number.height)


def _is_label(words: str) -> bool:
    return any(says(words, kind) for kind in ("mines", "flags", "other")) and len(words) < 30


def _neighbour(number: Box, texts: list[Text]) -> str:
    """The label that stands by itself just left of a number, or else above, below or right of it."""
    labels = [
        text for text in texts if _is_label(text.words) and not re.search(r"\d\W*$", text.words.strip(") "))
    ]
    labels += [text for text in texts if says(text.words, "other") and text.words.endswith(")")]
    height = number.height
    left = [
        text
        for text in labels
        if _level(text.box, number) and -height < number.x - text.box.right < 3 * max(height, text.box.height)
    ]
    stacked = [
        text
        for text in labels
        if not _level(text.box, number)
        and text.box.gap_to(number) < 1.5 * height
        and text.box.x - 2 * height < number.middle[0] < text.box.right + 2 * height
    ]
    right = [
        text
        for text in labels
        if _level(text.box, number)
        and -height < text.box.x - number.right < height
        and says(text.words, "left")
        and ":" not in text.words
    ]
    return min(
        left or stacked or right,
        key=lambda text: text.box.gap_to(number) + height * (text.box.y > number.y),
        default=Text("", number),
    ).words


def _icon_beside(number: Box, icons: list[Icon], texts: list[Text]) -> Icon | None:
    """Most games put the icon first, so one that stands before another number is that one's."""
    later = [text.box for text in texts if text.words[0].isdigit() and text.box.x > number.right]
    beside = [
        icon
        for icon in icons
        if icon.kind in _ICON_LABELS
        and _is_beside(icon.box, number)
        and not any(number.x < icon.box.x < box.x and icon.box.gap_to(box) < box.height for box in later)
    ]
    return min(
        beside,
        key=lambda icon: icon.box.gap_to(number) + number.height * (icon.box.x > number.x),
        default=None,
    )


def _is_beside(icon: Box, number: Box) -> bool:
    return (
        0.45 < icon.height / number.height < 2.6
        and (_level(icon, number) or icon.x < number.middle[0] < icon.right)
        and not number.holds(*icon.middle)
        and icon.gap_to(number) < 1.6 * max(number.height, icon.height)
    )


def _level(one: Box, other: Box) -> bool:
    return abs(one.middle[1] - other.middle[1]) < 0.5 * max(one.height, other.height)
