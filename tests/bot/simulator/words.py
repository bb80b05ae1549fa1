"""Words that the simulator paints, and a stand-in for OCR that finds them again by their pictures.

Real OCR would take most of a simulated game's time. The tests in tests/vision and tests/live use it.
"""

import contextlib
import functools
from unittest import mock

import cv2
import numpy as np

from vision.grid import Box
from vision.panel import Text


@functools.cache
def lettering(words):
    (width, _), _ = cv2.getTextSize(words, cv2.FONT_HERSHEY_SIMPLEX, 0.4, 1)
    picture = np.full((18, width + 6, 3), 250, np.uint8)
    return cv2.putText(picture, words, (3, 13), cv2.FONT_HERSHEY_SIMPLEX, 0.4, (0, 0, 0), 1, cv2.LINE_AA)


@contextlib.contextmanager
def reading_only(painted):
    """`painted` is the set of all the lines that have been on the screen."""

    def read_texts(picture, area, _):
        part, texts = np.ascontiguousarray(picture[area.slices][..., 1]), []
        for words in sorted(painted):
            line = np.ascontiguousarray(lettering(words)[..., 1])
            if all(np.greater_equal(part.shape, line.shape)):
                _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(part, line, cv2.TM_CCOEFF_NORMED))
                texts += [Text(words, Box(area.x + x, area.y + y, *line.shape[::-1]))] * (best > 0.95)
        return texts

    with mock.patch("vision.panel.ocr.read_texts", read_texts):
        yield
