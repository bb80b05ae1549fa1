"""Draws `glyphs.png`, the shapes that cells are matched against: `python -m templates.draw_glyphs`.

The sheet has one row for each symbol of `SYMBOLS`, white on black, in as many styles as it has.
A shape is paths parted by `|`, on a square of 0 to 100. A path is straight unless it starts with
`~` (a curve through its points), `#` (a filled polygon) or `o` (a disc: its centre, then its radii).
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

SYMBOLS = "012345678F?*X"
SIDE = 32
SHEET = Path(__file__).with_name("glyphs.png")

_OVAL = "~50,0 88,15 100,50 88,85 50,100 12,85 0,50 12,15 50,0"
_EIGHT = "~50,46 12,32 14,8 50,0 86,8 88,32 50,46 6,62 8,90 50,100 92,90 94,62 50,46"
CHARACTERS = {
    "0": [_OVAL, "20,0 80,0 100,15 100,85 80,100 20,100 0,85 0,15 20,0", _OVAL + "|25,70 75,30"],
    "1": [
        "50,0 50,100",
        "15,22 62,0 62,100",
        "25,12 62,0 62,100",
        "5,35 65,0 65,100",
        "10,10 52,0 52,100|5,100 95,100",
        "12,28 52,0 52,100|5,100 95,100",
        "22,15 50,0 50,100|20,100 80,100",
        "#5,32 45,-6 66,-6 66,100 38,100 38,32|5,100 95,100",
    ],
    "2": [
        "~4,22 20,5 52,0 86,10 90,36 55,64 0,100|0,100 100,100",
        "~5,8 50,0 88,12 88,40 45,72 3,100|3,100 100,100",
        "~0,22 12,4 50,0 90,6 96,32 55,54 10,74 0,100|0,100 100,100",
        "0,15 15,0 85,0 100,15 100,38 85,50 15,52 0,65 0,100 100,100",
        "0,0 100,0 100,50 0,50 0,100 100,100",
        "~10,30 12,10 48,0 84,12 80,42 40,74 2,100|2,100 92,100 100,80",
    ],
    "3": [
        "~4,16 24,2 60,1 88,14 82,38 42,47|~42,47 88,56 97,80 68,99 28,99 0,84",
        "~6,5 50,0 88,12 84,38 35,47|~35,47 88,56 96,82 55,100 0,94",
        "0,0 82,0 100,14 100,36 82,50 35,50|82,50 100,64 100,86 82,100 0,100",
        "0,14 16,0 84,0 100,14 100,38 84,50 42,50|84,50 100,62 100,86 84,100 16,100 0,86",
        "0,0 100,0 100,100 0,100|15,50 100,50",
        "5,0 92,0 42,42|~42,42 88,52 96,80 55,100 0,88",
    ],
    "4": [
        "74,100 74,0 0,72 100,72",
        "72,100 72,0 60,0 0,66 0,74 100,74",
        "30,0 0,52 100,52|76,0 76,100",
        "40,0 0,68 100,68|76,30 76,100",
        "0,0 0,55 100,55|90,0 90,100",
        "8,0 0,64 100,64|76,0 76,100",
        "70,100 70,0 0,68 100,68|45,100 95,100",
    ],
    "5": [
        "90,0 16,0 8,46|~8,46 50,37 90,50 96,80 55,100 0,88",
        "88,0 10,0 10,42|~10,42 55,38 92,52 94,84 52,100 2,94",
        "100,0 0,0 0,46 82,46 100,60 100,86 82,100 0,100",
        "100,0 0,0 0,42 82,42 100,56 100,86 82,100 16,100 0,86",
        "100,0 0,0 0,50 100,50 100,100 0,100",
    ],
    "6": [
        "~88,8 52,0 12,18 0,58 14,92 52,100 90,88 96,58 56,40 4,56",
        "~72,0 28,18 2,60 16,92 52,100 90,88 94,56 54,40 6,56",
        "88,0 18,0 0,14 0,86 18,100 82,100 100,86 100,60 82,46 0,46",
        "100,0 0,0 0,100 100,100 100,50 0,50",
    ],
    "7": [
        "0,0 100,0 35,100",
        "0,0 100,0|~100,0 62,45 38,100",
        "0,0 100,0 100,20 50,100",
        "0,0 100,0 100,28 50,62 50,100",
        "0,20 0,0 100,0 42,100",
        "0,0 100,0 100,100",
        "0,0 100,0 30,100|30,52 92,52",
    ],
    "8": [
        _EIGHT,
        "18,0 82,0 100,13 100,37 82,50 18,50 0,63 0,87 18,100 82,100 100,87 100,63 82,50|18,50 0,37 0,13 18,0",
        "0,0 100,0 100,100 0,100 0,0|0,50 100,50",
    ],
    "?": [
        "~5,22 20,4 55,0 90,12 88,36 52,54 48,70|48,99 48,100",
        "~8,8 50,0 88,12 82,36 46,54 44,68|44,99 44,100",
        "0,28 0,12 20,0 80,0 100,12 100,32 50,55 50,68|50,98 50,100",
    ],
    "X": ["0,0 100,100|100,0 0,100"],
}
WEIGHTS = (8, 16, 27)
WIDTHS = (0.56, 0.85)

_STAND = "|#30,76 75,76 75,86 95,86 95,100 5,100 5,86 30,86"
_SPIKES = "|50,0 50,100|0,50 100,50|17,17 83,83|83,17 17,83"
_HOOK = "~{0},22 {1},5 {2},18 {3},45 {3},62|{3},82 {3},84"
PICTURES = {
    "F": [
        "#62,0 62,52 8,26|56,0 56,85" + _STAND,
        "#62,0 62,52 8,26|56,0 56,85|#50,72 95,100 10,100",
        "#70,0 70,56 5,28|68,0 68,100|40,98 95,98",
        "#70,0 70,60 0,30|68,0 68,100",
        "#5,0 80,0 80,50 5,50|80,0 80,100|30,100 100,100",
        "#10,0 95,0 95,50 10,50|92,0 92,100|#45,62 70,62 70,82 90,82 90,100 0,100 0,82 45,82",
        "#62,0 62,50 8,25|56,0 56,90|#10,84 100,84 100,100 10,100",
        "#12,0 95,30 12,60|10,0 10,100",
        "#15,0 100,22 15,48|12,0 12,100",
        "#20,0 100,26 20,52|18,0 18,100|#0,100 6,86 32,86 38,100",
        "#40,0 95,26 40,52|44,0 44,85" + _STAND,
        "#8,0 55,0 60,12 95,12 95,68 50,68 45,56 8,56|8,0 8,100",
        "#8,5 95,5 95,60 8,60|8,0 8,100",
        "#5,5 95,5 70,32 95,60 5,60|8,0 8,100",
        "#0,5 80,5 80,68 0,68|82,0 82,90|#55,72 95,72 100,100 50,100",
        "#0,0 100,40 0,80",
        "#100,0 0,40 100,80",
    ],
    "?": [
        "#8,0 85,28 8,56|6,0 6,96|~68,62 82,54 94,64 82,78 82,84|82,98 82,99",
        _HOOK.format(0, 20, 38, 20) + "|~58,36 78,19 96,32 78,59 78,76|78,97 78,99",
    ],
    "*": [
        "o50,50 36,36" + _SPIKES,
        "o50,50 42,42" + _SPIKES,
        "o50,50 28,28" + _SPIKES,
        "o50,50 38,38|50,0 50,100|0,50 100,50",
        "o50,50 36,36|50,0 50,100|7,25 93,75|93,25 7,75",
        "o50,50 48,48",
        "o42,58 40,40|60,35 80,15 95,5",
        "o50,58 40,40|50,20 55,5 70,0",
    ],
}

Mask = NDArray[np.uint8]


def _curve(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """A Catmull-Rom spline."""
    ends = np.vstack([points[:1], points, points[-1:]])
    t = np.linspace(0, 1, 8)[:, None]
    pieces = [
        b + t * (c - a) / 2 + t**2 * (2 * a - 5 * b + 4 * c - d) / 2 + t**3 * (3 * (b - c) + d - a) / 2
        for a, b, c, d in zip(ends, ends[1:], ends[2:], ends[3:], strict=False)
    ]
    return np.vstack(pieces)


def draw(shape: str, weight: int, width: float, glint: bool = False) -> Mask:
    """`weight` is the thickness of a stroke on the shape's square, and `width` squeezes that square."""
    canvas = np.zeros((160, 160), np.uint8)
    for path in shape.split("|"):
        points = np.array([point.split(",") for point in path.lstrip("~#o").split()], float)
        placed = ((_curve(points) if path[0] == "~" else points) - 50) * (width, 1) + 80
        pixels = np.round(placed).astype(np.int32)
        if path[0] == "o":
            cv2.ellipse(
                canvas, pixels[0].tolist(), (points[1] * (width, 1)).astype(int).tolist(), 0, 0, 360, 255, -1
            )
        elif path[0] == "#":
            cv2.fillPoly(canvas, [pixels], 255)
        else:
            cv2.polylines(canvas, [pixels], False, 255, weight)
    if glint:
        cv2.circle(canvas, (68, 68), 9, 0, -1)
    return np.asarray(cv2.resize(canvas, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)


def styles(symbol: str) -> Iterator[Mask]:
    for shape in CHARACTERS.get(symbol, ()):
        for weight in WEIGHTS:
            for width in WIDTHS:
                yield draw(shape, weight, width)
    for shape in PICTURES.get(symbol, ()):
        for weight in (6, 12):
            yield draw(shape, weight, 1 if symbol == "*" else 0.85)
        if symbol == "*":
            yield draw(shape, 8, 1, glint=True)


def draw_sheet() -> Mask:
    rows = [np.hstack(list(styles(symbol))) for symbol in SYMBOLS]
    width = max(row.shape[1] for row in rows)
    return np.vstack([np.pad(row, ((0, 0), (0, width - row.shape[1]))) for row in rows])


if __name__ == "__main__":
    SHEET.write_bytes(cv2.imencode(".png", draw_sheet())[1].tobytes())
