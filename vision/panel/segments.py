"""Reads a seven-segment display of three or four digits."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.grid import Box, Picture

# In the order top, upper left, upper right, middle, lower left, lower right, bottom.
_SYMBOLS = {
    "1110111": "0", "0010010": "1", "1011101": "2", "1011011": "3", "0111010": "4", "1101011": "5",
    "1101111": "6", "0101111": "6", "1010010": "7", "1110010": "7", "1111111": "8", "1111011": "9",
    "1111010": "9", "0001000": "-",
}  # fmt: skip
_CHANNELS = {"blue": 0, "green": 1, "red": 2}
_HEIGHT = 40  # a display is scaled to this many rows
_DIGIT_WIDTH = 0.84  # of the step from one digit to the next
# How much of its width a digit leaves dark on the left.
_INDENTS = {0: "0245689", 0.12: "37-", 0.75: "1"}
_LEAST_GAP = 0.17  # between the dimmest lit segment and the brightest unlit one, of full brightness


def read_segments(area: Picture, light: str, pitch: float) -> Iterator[tuple[int, Box]]:
    """The number and the box of each display in the area. `pitch` is the board's."""
    for box in _displays(area, _CHANNELS[light], pitch):
        # Colour finds the display, but brightness reads it: JPEG keeps colour at half the resolution.
        brightness = cv2.cvtColor(area[box.slices], cv2.COLOR_BGR2GRAY).astype(np.float32)
        size = round(box.width * _HEIGHT / box.height), _HEIGHT
        method = cv2.INTER_AREA if box.height > _HEIGHT else cv2.INTER_LINEAR
        text = _shown(cv2.resize(brightness, size, interpolation=method))
        if text and "-" not in text[1:] and (text[0] != "1" or _dark_before(area, box, brightness.max())):
            yield int(text), box


def _dark_before(area: Picture, box: Box, lit: float) -> bool:
    """A leading 1 stands in a dark place. The right side of a half-hidden 0 does not."""
    left, right = box.x - round(0.3 * box.height), box.x - round(0.1 * box.height)
    if left < 0:
        return False
    return bool(np.median(cv2.cvtColor(area[box.y : box.bottom, left:right], cv2.COLOR_BGR2GRAY)) < 0.6 * lit)


def _displays(area: Picture, channel: int, pitch: float) -> Iterator[Box]:
    """Boxes drawn tightly round runs of lit segments."""
    channels = list(cv2.split(area))
    own = channels.pop(channel)
    others = cv2.max(*channels)
    glow = cv2.subtract(own, others)
    glow[others > own * 0.6] = 0
    # Joins segments into digits, and digits into a display even where a 1 leaves most of its place dark.
    joint = np.ones((round(pitch * 0.15) | 1, round(pitch * 0.9) | 1), np.uint8)
    room = max(joint.shape)  # without it, closing would eat into a display near the edge
    runs = cv2.morphologyEx(np.pad((glow > 40).view(np.uint8), room), cv2.MORPH_CLOSE, joint)
    runs = runs[room:-room, room:-room]
    whole = Box.of(area)
    for outline in cv2.findContours(runs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        run = Box(*cv2.boundingRect(outline))
        if not max(0.7 * pitch, 10) <= run.height <= 3 * pitch or run.grown(1).within(whole) != run.grown(1):
            continue
        brightness = cv2.cvtColor(area[run.slices], cv2.COLOR_BGR2GRAY)
        # Blur carries a little colour onto the frame, which is brighter than any segment.
        coloured = glow[run.slices] > 0.5 * glow[run.slices].max()
        lit = coloured & (brightness > 0.6 * np.percentile(brightness[coloured], 80))
        box = Box(*cv2.boundingRect(lit.view(np.uint8))).shifted(run.x, run.y)
        if box.height >= 0.7 * run.height and box.height <= box.width <= 3.2 * box.height:
            yield box


def _shown(display: NDArray) -> str | None:
    """Every digit reaches the right edge of its place, so the first digit settles the spacing."""
    texts = set()
    width = display.shape[1]
    padded = np.pad(display, ((0, 0), (_HEIGHT, 0)))
    for count, (indent, first_symbols) in itertools.product((3, 4), _INDENTS.items()):
        step = width / (count - 1 + _DIGIT_WIDTH * (1 - indent))
        if not 0.48 * _HEIGHT <= step <= 0.8 * _HEIGHT:
            continue
        rights = [_HEIGHT + width - place * step for place in reversed(range(count))]
        digits = [padded[:, round(right - _DIGIT_WIDTH * step) : round(right)] for right in rights]
        text = _text(np.array([_levels(digit) for digit in digits]))
        if text and text[0] in first_symbols:
            texts.add(text)
    return texts.pop() if len(texts) == 1 else None


def _levels(digit: NDArray) -> list[float]:
    """The brightness of the seven segments, then of the two holes."""
    width = digit.shape[1]
    side = round(0.3 * width)
    upper, lower = digit[8:14].mean(0), digit[26:32].mean(0)
    centre = digit[:, round(0.4 * width) : round(0.6 * width)].mean(1)
    return [
        centre[:6].max(), upper[:side].max(), upper[-side:].max(), centre[17:23].max(),
        lower[:side].max(), lower[-side:].max(), centre[-6:].max(),
        centre[10:13].mean(), centre[27:30].mean(),
    ]  # fmt: skip


def _text(levels: NDArray) -> str | None:
    """Unlit segments glow too, so the lit ones are those above the first wide gap in brightness."""
    levels = levels / max(levels.max(), 1)
    ranked = np.sort(levels, axis=None)[::-1]
    gaps = np.where(ranked[:-1] > 0.6, -np.diff(ranked), 0)
    if gaps.max() < _LEAST_GAP or levels[:, 7:].max() > 0.4:
        return None
    lit = levels[:, :7] >= ranked[gaps.argmax()]
    symbols = [_SYMBOLS.get("".join("01"[on] for on in digit)) for digit in lit.tolist()]
    return None if None in symbols else "".join(map(str, symbols))
