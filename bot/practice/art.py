"""The practice game's tiles, counter and face. Shapes are given on a tile of 16 units."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import cv2
import numpy as np

from solver.board import Cell, State
from vision.grid import Picture

Colour = tuple[int, int, int]
Points = Sequence[float]
"""x, y, x, y and so on."""

BLACK, WHITE, GREY, SHADOW = (0, 0, 0), (255, 255, 255), (192, 192, 192), (128, 128, 128)
RED, UNLIT, YELLOW = (0, 0, 255), (0, 0, 56), (0, 255, 255)
FINE = 12  # drawn at this many pixels to a unit, then shrunk
# fmt: off
NUMBERS: dict[int, tuple[Colour, list[Points]]] = {
    1: ((255, 0, 0), [(6.2, 6, 8.6, 4.2, 8.6, 12), (6, 12, 11, 12)]),
    2: ((0, 128, 0), [(5, 5.4, 6, 4.2, 10.5, 4.2, 11.6, 5.4, 11.4, 7, 5, 11, 5, 12, 11.8, 12)]),
    3: (RED, [(5, 4.2, 10.5, 4.2, 11.6, 5.4, 11.4, 7, 10, 8, 7.5, 8),
              (10, 8, 11.6, 9.2, 11.6, 11, 10.5, 12, 5, 12)]),
    4: ((128, 0, 0), [(10.2, 12.2, 10.2, 4.2, 9.2, 4.2, 4.6, 9.6, 12, 9.6)]),
    5: ((0, 0, 128), [(11.5, 4.2, 5.2, 4.2, 5.2, 7.8, 10.5, 7.8, 11.6, 9, 11.6, 11, 10.5, 12, 5, 12)]),
    6: ((128, 128, 0), [(11, 4.2, 6.2, 4.2, 5, 5.5, 5, 11, 6.2, 12, 10.5, 12, 11.6, 11, 11.6, 9, 10.5, 8,
                         5, 8)]),
    7: (BLACK, [(5, 4.2, 11.6, 4.2, 11.6, 5.4, 8, 12.2)]),
    8: (SHADOW, [(6.2, 8, 5, 7, 5, 5.2, 6.2, 4.2, 10.4, 4.2, 11.6, 5.2, 11.6, 7, 10.4, 8, 6.2, 8, 5, 9,
                  5, 11, 6.2, 12, 10.4, 12, 11.6, 11, 11.6, 9, 10.4, 8)]),
}
# On a digit of 13 by 23 units: top, the two upper, middle, the two lower, bottom.
SEGMENTS: list[Points] = [
    (2.4, 1, 10.6, 1, 8.4, 3.4, 4.6, 3.4),
    (1.6, 1.5, 4, 4, 4, 9.7, 1.6, 11.2), (11.4, 1.5, 9, 4, 9, 9.7, 11.4, 11.2),
    (2.4, 11.5, 4.4, 10.3, 8.6, 10.3, 10.6, 11.5, 8.6, 12.7, 4.4, 12.7),
    (1.6, 11.8, 4, 13.3, 4, 19, 1.6, 21.5), (11.4, 11.8, 9, 13.3, 9, 19, 11.4, 21.5),
    (2.4, 22, 10.6, 22, 8.4, 19.6, 4.6, 19.6),
]
LIT = {"0": "012456", "1": "25", "2": "02346", "3": "02356", "4": "1235", "5": "01356", "6": "013456",
       "7": "025", "8": "0123456", "9": "012356", "-": "3"}
# fmt: on


class Sketch:
    def __init__(self, width: int, height: int, colour: Colour) -> None:
        self._width, self._height = width, height
        self._picture = np.full((height * FINE, width * FINE, 3), colour, np.uint8)

    def line(self, points: Points, colour: Colour, weight: float) -> None:
        cv2.polylines(self._picture, [_fine(points)], False, colour, round(weight * FINE))

    def fill(self, points: Points, colour: Colour) -> None:
        cv2.fillPoly(self._picture, [_fine(points)], colour)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        cv2.circle(self._picture, (round(x * FINE), round(y * FINE)), round(radius * FINE), colour, -1)

    def bevel(self, light: float, dark: float) -> None:
        bevel(self._picture, round(dark * FINE), None, SHADOW)
        bevel(self._picture, round(light * FINE), WHITE if dark else SHADOW, None)

    def shrunk(self, pitch: int) -> Picture:
        size = round(self._width * pitch / 16), round(self._height * pitch / 16)
        return np.asarray(cv2.resize(self._picture, size, interpolation=cv2.INTER_AREA))


def _fine(points: Points) -> np.ndarray:
    return np.round(np.reshape(points, (-1, 2)) * FINE).astype(np.int32)


def bevel(picture: Picture, width: int, top_left: Colour | None, bottom_right: Colour | None) -> None:
    height, length = picture.shape[:2]
    for step in range(width):
        if top_left:
            picture[step, : length - step] = picture[: height - step, step] = top_left
        if bottom_right:
            picture[-1 - step, step:] = picture[step:, -1 - step] = bottom_right


@functools.cache
def tile(value: int, pitch: int, hit: bool = False) -> Picture:
    sketch = Sketch(16, 16, RED if hit else GREY)
    raised = value in (Cell.COVERED, Cell.FLAG, Cell.QUESTION)
    sketch.bevel(*((2, 2) if raised else (1, 0)))
    if value in NUMBERS:
        colour, strokes = NUMBERS[value]
        for stroke in strokes:
            sketch.line(stroke, colour, 2.1)
    elif value == Cell.FLAG:
        sketch.fill((4, 13, 4, 11.5, 8, 10, 8, 7, 9, 7, 9, 10, 12, 11.5, 12, 13), BLACK)
        sketch.fill((9, 3, 9, 8, 4, 5.5), RED)
    elif value == Cell.QUESTION:
        sketch.line((5.8, 5.6, 6.6, 4, 9.4, 4, 10.2, 5.6, 9.8, 7, 8, 8.4, 8, 9.4), BLACK, 1.6)
        sketch.disc(8, 12, 1.1, BLACK)
    elif value in (Cell.MINE, Cell.CROSSED_FLAG):
        for spike in (
            (2.5, 8.5, 14.5, 8.5),
            (8.5, 2.5, 8.5, 14.5),
            (4.5, 4.5, 12.5, 12.5),
            (4.5, 12.5, 12.5, 4.5),
        ):
            sketch.line(spike, BLACK, 1)
        sketch.disc(8.5, 8.5, 4.6, BLACK)
        sketch.disc(7, 7, 1.1, WHITE)
        if value == Cell.CROSSED_FLAG:
            sketch.line((3, 3, 14, 14, 8.5, 8.5, 3, 14, 14, 3), RED, 1.4)
    return sketch.shrunk(pitch)


@functools.cache
def _digit(symbol: str, pitch: int) -> Picture:
    sketch = Sketch(13, 23, BLACK)
    for index, segment in enumerate(SEGMENTS):
        sketch.fill(segment, RED if str(index) in LIT[symbol] else UNLIT)
    return sketch.shrunk(pitch)


def counter(number: int, pitch: int) -> Picture:
    return np.hstack([_digit(symbol, pitch) for symbol in f"{min(max(number, -99), 999):03}"])


@functools.cache
def face(state: State, pitch: int) -> Picture:
    sketch = Sketch(24, 24, GREY)
    sketch.bevel(2, 2)
    sketch.disc(12, 12, 8.8, BLACK)
    sketch.disc(12, 12, 7.9, YELLOW)
    for x in (9, 15):
        sketch.disc(x, 10, 2.5 if state is State.WON else 1.1, BLACK)
    if state is State.WON:
        sketch.line((5, 9, 19, 9), BLACK, 0.9)
    corners, middle = (17, 15) if state is State.LOST else (14.5, 16.6)
    sketch.line((8, corners, 10, middle, 14, middle, 16, corners), BLACK, 0.9)
    return sketch.shrunk(pitch)
