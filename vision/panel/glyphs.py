"""Reads the digits in one line of small text by sliding templates along it.

Small digits touch, so the line is never cut into characters. Every template is tried at every column,
and the reading is the run of matches that explains the most ink.
"""

from __future__ import annotations

from bisect import bisect_right
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

HEIGHT = 14  # of a digit in a strip, which is a line of text at a fixed scale, with ink from 0 to 1
MARGIN = 3  # above and below it
ROWS = HEIGHT + 2 * MARGIN

SHEET = Path(__file__).resolve().parent.parent.parent / "templates" / "counter_glyphs.png"
SHEET_SCALE = 2
SLOT = ROWS * SHEET_SCALE
CHARACTERS = "".join(map(chr, range(32, 127)))

_SYMBOLS = "0123456789/-"
_STRETCHES = (0.88, 1.0, 1.12)
_WIDEST = 16
_LOOSE_FIT = 0.36  # the share of a match's variance that its template may leave unexplained
_CLOSE_FIT = 0.27  # the same, for a match that is believed
_LEAD = 1.5  # how many times worse every other symbol must fit
_LEAST_LEAD = 0.035


class Character(NamedTuple):
    left: int
    right: int
    symbol: str  # "?" where it is in doubt
    misfit: float
    worth: float  # the ink that it explains beyond a loose fit


class _Bank(NamedTuple):
    """Templates centred in windows of one size, with mean 0 and length 1. Sorted by symbol."""

    patterns: NDArray
    widths: NDArray
    columns: NDArray  # 1 in the columns that a template covers


def find_glyphs(strip: NDArray, blur: float) -> list[Character]:
    """The digits, slashes and minus signs in a strip, from left to right."""
    bank = _bank(blur)
    padded = cv2.copyMakeBorder(strip, 0, 0, _WIDEST // 2, _WIDEST // 2 - 1, cv2.BORDER_CONSTANT)
    windows = sliding_window_view(padded, (ROWS, _WIDEST))[0].reshape(strip.shape[1], -1)
    sums = sliding_window_view(padded.sum(0), _WIDEST) @ bank.columns
    squares = sliding_window_view((padded * padded).sum(0), _WIDEST) @ bank.columns
    variance = squares - sums * sums / (ROWS * bank.widths).astype(np.float32) + 0.1
    misfit = 1 - np.maximum(windows @ bank.patterns, 0) ** 2 / variance
    by_symbol = misfit.reshape(len(misfit), len(_SYMBOLS), -1)
    least, variants = by_symbol.min(2), by_symbol.argmin(2)
    nearby = cv2.erode(least, np.ones((3, 1), np.uint8))
    first, second = np.sort(nearby, axis=1)[:, :2].T
    rivals = np.where(nearby == first[:, None], second[:, None], first[:, None])

    matches = []
    for x, symbol in np.argwhere(least < _LOOSE_FIT).tolist():
        template = symbol * by_symbol.shape[2] + variants[x, symbol]
        width, own, rival = int(bank.widths[template]), least[x, symbol], rivals[x, symbol]
        sure = own < _CLOSE_FIT and rival > max(_LEAD * own, own + _LEAST_LEAD)
        worth = float(variance[x, template] * (_LOOSE_FIT - own))
        left = x - width // 2
        matches.append(Character(left, left + width, _SYMBOLS[symbol] if sure else "?", own, worth))
    run = _best_run(matches)
    return [glyph._replace(symbol="?") if _is_worn_two(strip, glyph) else glyph for glyph in run]


def ends_with(strip: NDArray, words: str, blur: float) -> bool:
    """Whether these words stand at the right end of a strip."""
    for glyphs in zip(*map(_in_each_font, words), strict=True):
        phrase = np.hstack(glyphs)
        for stretch in np.arange(0.92, 1.09, 0.02):
            template = _shrunk(phrase, stretch, blur)
            end = strip[:, -template.shape[1] - HEIGHT :]
            fits = end.shape[1] >= template.shape[1]
            if fits and cv2.matchTemplate(end, template, cv2.TM_CCOEFF_NORMED).max() > 0.78:
                return True
    return False


def _is_worn_two(strip: NDArray, glyph: Character) -> bool:
    """Shrinking a picture can drop most of a 2's foot, and the rest fits a 7."""
    column = round(glyph.left + 0.75 * (glyph.right - glyph.left))
    return glyph.symbol == "7" and bool((strip[-MARGIN - 2 : -MARGIN, column : column + 1] > 0.2).any())


def _best_run(matches: list[Character]) -> list[Character]:
    """The matches of most worth that overlap by no more than the blank edges of their templates."""
    matches.sort(key=lambda glyph: glyph.right)
    rights = [glyph.right for glyph in matches]
    runs: list[tuple[float, list[Character]]] = [(0, [])]
    for index, glyph in enumerate(matches):
        worth, run = runs[bisect_right(rights, glyph.left + 2, hi=index)]
        runs.append((worth + glyph.worth, [*run, glyph]) if worth + glyph.worth > runs[-1][0] else runs[-1])
    return runs[-1][1]


@cache
def _sheet() -> NDArray:
    """`[font, y, character, x]`. The last row of pixels is as long as the character's advance."""
    grey = cv2.imdecode(np.frombuffer(SHEET.read_bytes(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return np.asarray(grey).reshape(-1, SLOT + 1, len(CHARACTERS), SLOT)


def _in_each_font(character: str) -> list[NDArray]:
    slots = _sheet()[:, :, CHARACTERS.index(character)]
    return [slot[:SLOT, slot[SLOT] > 0] / np.float32(255) for slot in slots]


@cache
def _bank(blur: float) -> _Bank:
    glyphs = [glyph for symbol in _SYMBOLS for glyph in _in_each_font(symbol)]
    templates = [_shrunk(glyph, stretch, blur) for glyph in glyphs for stretch in _STRETCHES]
    patterns = np.zeros((ROWS, _WIDEST, len(templates)), np.float32)
    columns = np.zeros((_WIDEST, len(templates)), np.float32)
    for index, template in enumerate(templates):
        left = _WIDEST // 2 - template.shape[1] // 2
        covered = slice(left, left + template.shape[1])
        patterns[:, covered, index], columns[covered, index] = template, 1
    patterns -= columns * patterns.sum((0, 1)) / (ROWS * columns.sum(0))
    patterns /= np.linalg.norm(patterns, axis=(0, 1))
    return _Bank(patterns.reshape(-1, len(templates)), columns.sum(0).astype(int), columns)


def _shrunk(glyph: NDArray, stretch: float, blur: float) -> NDArray:
    size = round(glyph.shape[1] * stretch / SHEET_SCALE), ROWS
    small = cv2.resize(glyph, size, interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), blur, borderType=cv2.BORDER_CONSTANT)
