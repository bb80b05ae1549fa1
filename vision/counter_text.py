"""Finds a counter that is written in ordinary digits, among whatever else lies round the board."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.counter_glyphs import HEIGHT, MARGIN, ROWS, Glyph, ends_with, find_glyphs
from vision.counter_spec import Colour, CounterSpec
from vision.grid import Box, Picture

# A space on both sides shows that no digit and no minus sign was missed. No counter has a leading zero.
# Any stroke can pass for a 1, so a lone 1 needs more room.
_WHOLE = r"(0|[1-9]\d{0,3})"
_PATTERNS = {
    "number": re.compile(rf"(?<![-\d/?] )(?<= )(?!1 {{0,5}}#)(-?{_WHOLE})(?= )(?! [\d/?])"),
    "fraction": re.compile(rf"(?<![\d/?] )(?<= ){_WHOLE} {{0,4}}/ {{0,4}}{_WHOLE}(?= )(?! [\d/?])"),
}
_MOST_LINES = 30  # keeps the time down beside a page of text
_LEAST_CONTRAST = 70
_SOFTEN = 0.7  # columns of blur, which hides how a font was hinted
_SIDE = 3  # digit heights of a strip on either side of its line


@dataclass(frozen=True)
class _Line:
    """Marks of one height, side by side."""

    box: Box
    light: bool  # on a darker ground


@dataclass(frozen=True)
class _Strip:
    """A line scaled to the templates' size."""

    ink: NDArray
    x: float  # where it starts in the area
    scale: float  # pixels of the area to one column
    blur: float  # that makes templates as soft as this text


def read_text(
    area: Picture, spec: CounterSpec, board: Box, pitch: float
) -> Iterator[tuple[int, int | None, Box]]:
    """The value, the total and the box of each counter that fits the spec, nearest the board first."""
    # White is the only ink that is bright in all three channels, so coloured icons drop out.
    blue, green, red = cv2.split(area)
    grey = cv2.min(cv2.min(blue, green), red)
    lines = [
        line for light in (True, False) for line in _lines(grey, light, pitch) if _fits(area, line, spec)
    ]
    lines.sort(key=lambda line: _distance(line.box, board))
    for line in lines[:_MOST_LINES]:
        strip, glyphs = _read_line(grey, line)
        text, columns = _spell(strip.ink, glyphs)
        for match in _PATTERNS[spec.style].finditer(text):
            left, right = (round(strip.x + strip.scale * columns[at]) for at in match.span())
            box = Box(left, line.box.y, right - left, line.box.height)
            if _introduced(area, grey, _Line(box, line.light), spec):
                yield int(match[1]), int(match[2]) if spec.style == "fraction" else None, box


def _ink(grey: NDArray, light: bool, widest: int) -> NDArray:
    """How far each pixel stands out from its ground, for strokes up to a width."""
    brush = np.ones((widest | 1, widest | 1), np.uint8)
    return cv2.morphologyEx(grey, cv2.MORPH_TOPHAT if light else cv2.MORPH_BLACKHAT, brush)


def _lines(grey: NDArray, light: bool, pitch: float) -> Iterator[_Line]:
    ink = _ink(grey, light, max(round(pitch / 4), 9))
    strong = np.maximum(cv2.convertScaleAbs(cv2.dilate(ink, np.ones((5, 5), np.uint8)), alpha=0.4), 30)
    outlines, family = cv2.findContours(
        (ink > strong).view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
    )
    marks = [Box(*cv2.boundingRect(outline)) for at, outline in enumerate(outlines) if family[0, at, 3] < 0]
    rows: dict[int, list[Box]] = {}  # lines by their top
    for mark in sorted(mark for mark in marks if 6 <= mark.height <= 120 and mark.width < 6 * mark.height):
        _join(rows, mark)
    for box in (box for row in rows.values() for box in row):
        # The gaps between dark letters are light marks too, but they have the colour of the ground.
        ground = np.median(grey[box.grown(box.height // 2).slices])
        darkest, lightest = cv2.minMaxLoc(grey[box.slices])[:2]
        own, other = (lightest - ground, ground - darkest) if light else (ground - darkest, lightest - ground)
        if own > max(other, _LEAST_CONTRAST) and box.width > 0.15 * box.height:
            yield _Line(box, light)


def _join(rows: dict[int, list[Box]], mark: Box) -> None:
    """Adds a mark to the line that ends just left of it, or starts a line with it."""
    slack = max(mark.height // 10, 1)
    for top in range(mark.y - slack, mark.y + slack + 1):
        for index, line in enumerate(rows.get(top, [])):
            if abs(line.bottom - mark.bottom) <= slack and mark.x - line.right < 2 * mark.height:
                rows[top][index] = line._replace(width=max(mark.right, line.right) - line.x)
                return
    rows.setdefault(mark.y, []).append(mark)


def _distance(box: Box, board: Box) -> int:
    return max(board.x - box.right, box.x - board.right, 0) + max(
        board.y - box.bottom, box.y - board.bottom, 0
    )


def _fits(area: Picture, line: _Line, spec: CounterSpec) -> bool:
    """Cheap tests that spare most lines a reading."""
    box = line.box
    if spec.style == "fraction" and box.width < 1.2 * box.height:
        return False
    if spec.ground and _share(area[box.grown(2).slices], spec.ground) < 0.3:
        return False
    return not spec.icon or _share(area[box.grown(4 * box.height).slices], spec.icon) > 0.003


def _introduced(area: Picture, grey: NDArray, number: _Line, spec: CounterSpec) -> bool:
    """Whether the spec's icon and label stand just left of a number."""
    box = number.box
    if spec.icon:
        beside = Box(box.x - 4 * box.height, box.y - box.height // 2, 4 * box.height, 2 * box.height)
        if _share(area[beside.slices], spec.icon) < 0.05:
            return False
    if spec.label:
        words = _Line(
            Box(box.x - len(spec.label) * box.height, box.y, len(spec.label) * box.height, box.height),
            number.light,
        )
        strip = _strip(grey, words, box.y, box.bottom)
        return ends_with(strip.ink[:, : round((box.x - strip.x) / strip.scale)], spec.label, strip.blur)
    return True


def _share(pixels: Picture, colour: Colour) -> float:
    """How much of a patch has about this colour."""
    near = np.abs(pixels.astype(np.int16) - colour[::-1]).max(axis=2, initial=0) < 60
    return float(near.mean()) if near.size else 0.0


def _read_line(grey: NDArray, line: _Line) -> tuple[_Strip, list[Glyph]]:
    """Half a pixel matters in text this small, so the top and the baseline are fitted too."""

    def attempt(top: float, bottom: float) -> tuple[float, float, float, _Strip, list[Glyph]]:
        strip = _strip(grey, line, top, bottom)
        glyphs = find_glyphs(strip.ink, strip.blur)
        return sum(glyph.worth for glyph in glyphs), top, bottom, strip, glyphs

    box = line.box
    step = max(0.5, box.height / 25)
    best = attempt(box.y, box.bottom)
    matched = sum(glyph.right - glyph.left for glyph in best[4]) * best[3].scale
    if matched > 0.3 * box.width or any(glyph.symbol == "/" for glyph in best[4]):
        # A slash that touches its digits makes the line too deep.
        bottoms = (box.bottom + step, box.bottom - step, box.bottom - 2 * step, box.bottom - 3 * step)
        best = max([best, *(attempt(box.y, bottom) for bottom in bottoms)], key=lambda tried: tried[0])
        tops = (box.y - step, box.y + step)
        best = max([best, *(attempt(top, best[2]) for top in tops)], key=lambda tried: tried[0])
    return best[3:]


def _strip(grey: NDArray, line: _Line, top: float, bottom: float) -> _Strip:
    box = line.box
    scale, y_scale = box.height / HEIGHT, (bottom - top) / HEIGHT
    around = Box(
        box.x - _SIDE * box.height,
        box.y - box.height // 2,
        box.width + 2 * _SIDE * box.height,
        2 * box.height,
    )
    seen = around.within(Box(0, 0, grey.shape[1], grey.shape[0]))
    patch = _ink(grey[seen.slices], line.light, round(0.6 * box.height)).astype(np.float32)
    patch -= np.percentile(patch[box.grown(2).shifted(-seen.x, -seen.y).slices], 30)
    patch = np.maximum(patch, 0)
    patch = cv2.GaussianBlur(patch, (0, 0), _SOFTEN * scale)
    patch /= max(patch[box.shifted(-seen.x, -seen.y).slices].max(), 1)
    x, y = around.x - seen.x + scale / 2 - 0.5, top - seen.y + (0.5 - MARGIN) * y_scale - 0.5
    # Beyond the edge counts as ink, since a digit may be cut off there.
    ink = cv2.warpAffine(
        patch, np.array([[scale, 0, x], [0, y_scale, y]]), (round(around.width / scale), ROWS),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=(1,),
    )  # fmt: skip
    return _Strip(ink, around.x, scale, round(math.hypot(_SOFTEN, 0.4 / scale) * 5) / 5)


def _spell(ink: NDArray, glyphs: list[Glyph]) -> tuple[str, list[int]]:
    """The line as text, with "#" for other ink and a space for two blank columns, and the column at which each character starts."""
    marked = ink[MARGIN:-MARGIN].max(0) > 0.35
    characters: list[tuple[str, int]] = []
    at = 0
    for glyph in [*glyphs, Glyph(len(marked), len(marked), "#", 0)]:
        # A template's last column may fall short of its glyph's.
        between = "".join("#" if mark else "." for mark in marked[at + 1 : max(glyph.left - 1, 0)].tolist())
        for run in re.finditer(r"(\.{2})|#+", between):
            characters.append((" " if run[1] else "#", at + run.start()))
        characters.append((glyph.symbol, glyph.left))
        at = glyph.right
    return "".join(character for character, _ in characters), [column for _, column in characters]
