"""The mine counter, and the total that follows from it. A doubtful total is no total."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

import cv2
import numpy as np

from solver.board import Board, Cell
from vision.grid import Box, Grid, Picture
from vision.panel.line import read_line
from vision.panel.parts import find_counters
from vision.panel.segments import read_segments
from vision.skins.look import Colour, CounterSpec

WRITTEN = {
    "number": re.compile(r"(?<![-\w/?.])(?<!\d[: ])(-?\d{1,4})(?![\w/?]|[.: ]\d)"),
    "fraction": re.compile(r"(?<![\w/?])(?<!\d )(\d{1,4}) */ *(\d{1,4})(?![\w/?]| \d)"),
}
"""What stands close beside a number may be one more of its digits."""
NEAR = 5
"""In cells, how far from the board a fraction is sought first."""
LONGEST_LABEL = 14
"""The letters before a counter that the line model is shown."""


@dataclass(frozen=True)
class Counter:
    """`value` is the mines left to flag or, where the game shows a `total` too, the flags placed."""

    value: int
    total: int | None
    box: Box


def read_counter(picture: Picture, grid: Grid, spec: CounterSpec | None) -> Counter | None:
    """The counter that a skin describes, if it is in sight."""
    if spec is None:
        return None
    found = _counters(picture, grid, spec)
    if not found and spec.otherwise:
        return read_counter(picture, grid, spec.otherwise)
    return found[0] if len({(counter.value, counter.total) for counter in found}) == 1 else None


def lit_counters(picture: Picture, grid: Grid) -> list[Counter]:
    """The seven-segment displays above the board. Either may be the timer."""
    specs = (CounterSpec("segments", "above", light=light) for light in ("red", "green", "blue"))
    return next(filter(None, (_counters(picture, grid, spec) for spec in specs)), [])


def _counters(picture: Picture, grid: Grid, spec: CounterSpec) -> list[Counter]:
    area = _area(spec, grid).within(Box.of(picture))
    if min(area.width, area.height) < 8:
        return []
    if spec.style == "segments":
        displays = read_segments(picture[area.slices], spec.light, grid.pitch)
        return [Counter(value, None, box.shifted(area.x, area.y)) for value, box in displays]
    if spec.style == "number":
        return list(_written(picture, grid, area, spec))
    # The flags on the board will vouch for a fraction, so the nearest one will do.
    near = area.within(grid.box.grown(round(NEAR * grid.pitch)))
    return list(islice((each for part in (near, area) for each in _written(picture, grid, part, spec)), 1))


def _written(picture: Picture, grid: Grid, area: Box, spec: CounterSpec) -> Iterator[Counter]:
    """The numbers that fit the spec on each line where the panel model sees a counter, the nearest first."""
    for box in sorted(find_counters(picture, area), key=grid.box.gap_to):
        line = read_line(picture, box)
        for match in WRITTEN[spec.style].finditer(line.words):
            number = line.part(*match.span()).box
            is_labelled = _ends_with(line.words[: match.start()], spec.label or "")
            if is_labelled and area.holds(*number.middle) and _is_in_its_place(picture, number, spec):
                yield Counter(int(match[1]), int(match[2]) if spec.style == "fraction" else None, number)


def _is_in_its_place(picture: Picture, number: Box, spec: CounterSpec) -> bool:
    x, y, _, height = number
    if min(x, picture.shape[1] - number.right) < height / 3:  # A digit may be cut off.
        return False
    if spec.ground and _share(picture, number.grown(2), spec.ground) < 0.3:
        return False
    # A panel of the icon's colour would vouch for any number written on it.
    beside = Box(x - 4 * height, y - height // 2, 4 * height, 2 * height)
    return not spec.icon or (
        _share(picture, beside, spec.icon) >= 0.05 and _share(picture, number, spec.icon) < 0.2
    )


def _share(picture: Picture, box: Box, colour: Colour) -> float:
    """How much of a box has about this colour."""
    middle, pixels = np.array(colour[::-1], float), picture[box.slices]
    return cv2.mean(cv2.inRange(pixels, middle - 59, middle + 59))[0] / 255 if pixels.size else 0


def _ends_with(words: str, label: str) -> bool:
    """Small letters are often misread, so most of them will do."""
    seen, wanted = (re.sub("[^a-z]", "", each.lower())[-LONGEST_LABEL:] for each in (words, label))
    return not wanted or SequenceMatcher(None, seen[-len(wanted) :], wanted).ratio() > 0.7


def _area(spec: CounterSpec, grid: Grid) -> Box:
    """The part of the picture to search. It may reach outside the picture."""
    board = grid.box
    around = board.grown(round(spec.reach * grid.pitch))
    left, top, right, bottom = around.x, around.y, around.right, around.bottom
    side, _, half = spec.place.partition("-")
    if side == "above":
        bottom = board.y
    elif side == "below":
        top = board.bottom
    elif side == "left":
        right = board.x
    else:
        left = board.right
    middle, margin = board.x + board.width // 2, round(grid.pitch)
    if half == "left":
        left, right = board.x - margin, middle
    elif half == "right":
        left, right = middle, board.right + margin
    return Box(left, top, right - left, bottom - top)


def total_from(counter: Counter | None, board: Board, unflagged: int = 0) -> int | None:
    """The mine total, if the counter and the flags settle it. `unflagged` unreadable cells hide no flag."""
    if counter is None:
        return None
    flags = int(np.count_nonzero(board.cells == Cell.FLAG))
    # A lost game redraws its flags, and an unreadable cell may hide one.
    hidden = int(np.count_nonzero(board.cells >= Cell.MINE)) - unflagged
    if counter.total is None:
        total = counter.value + flags
        if hidden or counter.value in (999, -99):  # three digits go no further
            return None
    else:
        total = counter.total
        if not flags <= counter.value <= flags + hidden:
            return None
    return total if 0 < total <= np.count_nonzero(~board.opened) else None


def has_red_panel(picture: Picture, grid: Grid) -> bool | None:
    """Whether red lights on a dark ground stand above the cells; None if that place is out of view."""
    box, pitch = grid.box, grid.pitch
    if box.y < 1.6 * pitch:
        return None
    above = picture[Box(box.x, round(box.y - 3.5 * pitch), box.width, round(3.3 * pitch)).slices]
    blue, green, red = above.astype(np.int16).transpose(2, 0, 1)
    return bool(np.count_nonzero((red > 45) & (red > 2 * np.maximum(blue, green) + 20)) > 0.25 * pitch**2)
