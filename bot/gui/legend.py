"""The key to the marks, drawn by the code that draws them on a board."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from PIL import Image

from bot.practice.art import tile
from solver import Advice, Board, Move
from vision.draw import draw_marks
from vision.grid import Grid

SAMPLE = Board.from_rows(["1.1.1.1F1.11"])
COLUMNS = {"next move": 1, "proves it": 11, "safe": 3, "mine": 5, "wrong flag": 7, "risk in %": 9}
RING = 4
"""The pixels by which a ring reaches beyond a small cell."""


def key_pictures(side: int) -> Iterator[tuple[str, Image.Image]]:
    _, proof, safe, mine, wrong, risky = ((0, column) for column in COLUMNS.values())
    risks = np.full(SAMPLE.cells.shape, np.nan)
    risks[risky] = 0.25
    advice = Advice(SAMPLE, (safe, wrong), (mine,), (wrong,), risks, True, Move((0, 1), 0.0))
    grid = Grid.even((side, side, SAMPLE.width * side, side), 1, SAMPLE.width)
    marks = draw_marks(grid, advice, (3 * side, (SAMPLE.width + 2) * side), [proof])[..., [2, 1, 0, 3]]
    for meaning, column in COLUMNS.items():
        picture = Image.new("RGBA", (side + 2 * RING, side + 2 * RING))
        picture.paste(Image.fromarray(tile(int(SAMPLE.cells[0, column]), side)[..., ::-1]), (RING, RING))
        picture.alpha_composite(Image.fromarray(marks[grid.cell_box((0, column)).grown(RING).slices]))
        yield meaning, picture
