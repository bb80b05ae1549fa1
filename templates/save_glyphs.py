"""Saves the drawn glyphs: `python -m templates.save_glyphs`.

`glyphs.png` shows them, with a row for each symbol. The reader loads `outlines.npy`, since describing them
anew would add a tenth of a second to every launch.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from templates.draw_glyphs import OUTLINES, SYMBOLS, styles
from vision.cells.outline import describe


def outlines() -> NDArray[np.float16]:
    places, masks = zip(
        *((at, mask) for at, each in enumerate(SYMBOLS) for mask in styles(each)), strict=True
    )
    return np.c_[places, describe(np.divide(masks, 255, dtype=np.float32))].astype(np.float16)


def main() -> None:
    rows = [np.hstack(list(styles(symbol))) for symbol in SYMBOLS]
    width = max(row.shape[1] for row in rows)
    sheet = np.vstack([np.pad(row, ((0, 0), (0, width - row.shape[1]))) for row in rows])
    OUTLINES.with_name("glyphs.png").write_bytes(cv2.imencode(".png", sheet)[1].tobytes())
    np.save(OUTLINES, outlines())


if __name__ == "__main__":
    main()
