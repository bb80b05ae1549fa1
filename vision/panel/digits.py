"""Picks out a counter that is written in ordinary digits from whatever else lies round the board."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.grid import Box, Picture
from vision.panel.glyphs import MARGIN, Character, ends_with, find_glyphs
from vision.panel.lines import Line, Strip, cut_strip, find_lines
from vision.skins.look import Colour, CounterSpec

# These match a line as `_spell` writes it. Blank room on both sides shows that no digit and no minus sign
# was missed. No counter has a leading zero. Any stroke can pass for a 1, so a lone 1 needs more room.
_WHOLE = r"(0|[1-9]\d{0,3})"
_PATTERNS = {
    "number": re.compile(rf"(?<![-\d/?] )(?<= )(?!1 {{0,5}}#)(-?{_WHOLE})(?= )(?! [\d/?])"),
    "fraction": re.compile(rf"(?<![\d/?] )(?<= ){_WHOLE} {{0,4}}/ {{0,4}}{_WHOLE}(?= )(?! [\d/?])"),
}
_LONGEST_LINE = 24  # in digit heights; a longer one is a sentence
_MOST_LINES = 30  # keeps the time down beside a page of text


class Written(NamedTuple):
    value: int
    total: int | None
    box: Box


class _Fit(NamedTuple):
    top: float
    bottom: float
    strip: Strip
    glyphs: list[Character]

    def worth(self) -> float:
        return sum(glyph.worth for glyph in self.glyphs)


def read_text(area: Picture, spec: CounterSpec, board: Box, pitch: float) -> Iterator[Written]:
    """Each counter in the area that fits the spec, nearest the board first."""
    # White is the only ink that is bright in all three channels, so coloured icons drop out.
    blue, green, red = cv2.split(area)
    grey = cv2.min(cv2.min(blue, green), red)
    lines = [line for line in find_lines(grey, pitch) if _may_fit(area, line.box, spec)]
    lines = sorted(lines, key=lambda line: board.gap_to(line.box))[:_MOST_LINES]
    # The board's flags will vouch for a fraction, so the slow fit is needed only if the quick one finds none.
    labelled = False  # After one labelled number, the quick fit is enough to notice a rival.
    for fitted, line in product((False, True) if spec.style == "fraction" else (True,), lines):
        _, _, strip, glyphs = _best_fit(grey, line, fitted and not labelled)
        text, columns = _spell(strip.ink, glyphs)
        for match in _PATTERNS[spec.style].finditer(text):
            left, right = (round(strip.x + strip.scale * columns[at]) for at in match.span())
            box = line.box._replace(x=left, width=right - left)
            if len(match[0]) == 1 and not _stands_alone(glyphs, columns[match.start()], box):
                continue
            if _has_icon(area, box, spec) and _has_label(grey, Line(box, line.light), spec):
                labelled = bool(spec.label)
                yield Written(int(match[1]), int(match[2]) if spec.style == "fraction" else None, box)


def _may_fit(area: Picture, box: Box, spec: CounterSpec) -> bool:
    """Cheap tests that spare most lines a reading."""
    if box.width > _LONGEST_LINE * box.height or (spec.style == "fraction" and box.width < 1.2 * box.height):
        return False
    if spec.ground and _share(area[box.grown(2).slices], spec.ground) < 0.3:
        return False
    return not spec.icon or _share(area[box.grown(4 * box.height).slices], spec.icon) > 0.003


def _stands_alone(glyphs: list[Character], column: int, box: Box) -> bool:
    """A glint on an icon can pass for one small digit, so a number that short must fit closely."""
    return box.height >= 8 and all(glyph.misfit < 0.2 for glyph in glyphs if glyph.left == column)


def _has_icon(area: Picture, number: Box, spec: CounterSpec) -> bool:
    if not spec.icon:
        return True
    x, y, _, height = number
    beside = Box(x - 4 * height, y - height // 2, 4 * height, 2 * height)
    # A panel of the icon's colour would vouch for any number written on it.
    return _share(area[beside.slices], spec.icon) >= 0.05 and _share(area[number.slices], spec.icon) < 0.2


def _has_label(grey: NDArray, number: Line, spec: CounterSpec) -> bool:
    if not spec.label:
        return True
    box, room = number.box, len(spec.label) * number.box.height
    strip = cut_strip(grey, Line(box._replace(x=box.x - room, width=room), number.light), box.y, box.bottom)
    return ends_with(strip.ink[:, : round((box.x - strip.x) / strip.scale)], spec.label, strip.blur)


def _share(pixels: Picture, colour: Colour) -> float:
    """How much of a patch has about this colour."""
    if not pixels.size:
        return 0.0
    middle = np.array(colour[::-1], float)
    return cv2.mean(cv2.inRange(pixels, middle - 59, middle + 59))[0] / 255


def _best_fit(grey: NDArray, line: Line, fitted: bool) -> _Fit:
    """Half a pixel matters in text this small, so the top and the baseline are fitted too."""

    def fit(top: float, bottom: float) -> _Fit:
        strip = cut_strip(grey, line, top, bottom)
        return _Fit(top, bottom, strip, find_glyphs(strip.ink, strip.blur))

    box = line.box
    best = fit(box.y, box.bottom)
    matched = sum(glyph.right - glyph.left for glyph in best.glyphs) * best.strip.scale
    misfits = [glyph.misfit for glyph in best.glyphs]
    hopeless = (matched < 0.3 * box.width or min(misfits) > 0.27) and all(
        glyph.symbol != "/" for glyph in best.glyphs
    )
    if not fitted or hopeless or (matched > 0.8 * box.width and max(misfits) < 0.12):
        return best
    step = max(0.5, box.height / 25)
    # A slash that touches its digits makes the line too deep.
    best = max([best, *(fit(box.y, box.bottom + steps * step) for steps in (1, -1, -2, -3))], key=_Fit.worth)
    return max([best, fit(box.y - step, best.bottom), fit(box.y + step, best.bottom)], key=_Fit.worth)


def _spell(ink: NDArray, glyphs: list[Character]) -> tuple[str, list[int]]:
    """The line as text, and the column at which each character starts.

    "?" is a glyph in doubt, "#" is any other ink, and a space is two blank columns.
    """
    marked = ink[MARGIN:-MARGIN].max(0) > 0.35
    characters: list[tuple[str, int]] = []
    at = 0
    for glyph in [*glyphs, Character(len(marked), len(marked), "#", 0, 0)]:
        # A template's outer columns may fall short of its glyph's.
        between = "".join("#" if mark else "." for mark in marked[at + 1 : max(glyph.left - 1, 0)].tolist())
        for run in re.finditer(r"(\.\.)|#+", between):
            characters.append((" " if run[1] else "#", at + run.start()))
        characters.append((glyph.symbol, glyph.left))
        at = glyph.right
    return "".join(character for character, _ in characters), [column for _, column in characters]
