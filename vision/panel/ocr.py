"""Reads the lines of text that the panel model has found, with the recogniser in RapidOCR's package."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import cv2
import numpy as np

from vision.grid import Box, Picture

HEIGHT = 48
"""Of a line, as the recogniser takes it."""
LEAST_CHANCE = 0.6
"""On average over its characters. Less is a picture that the panel model took for text."""
LOST_SPACE = re.compile("(?<=[a-z]{2})(?=[A-Z][a-z])")
WITHOUT_OCR = (
    "OCR does not load (%s), so the bot goes on without reading words, such as a message or a total in plain "
    "text. `minesweeper-bot doctor` tells more."
)


@dataclass(frozen=True)
class Text:
    words: str
    box: Box
    middles: tuple[float, ...] = ()
    """The x of each character that is no space."""

    def part(self, start: int, end: int) -> Text:
        """The characters from `start` to `end`, with their own box."""
        first, last = (len("".join(self.words[:at].split())) for at in (start, end))
        middles, half = self.middles[first:last], 0.3 * self.box.height
        if not middles:
            return Text(self.words[start:end], self.box)
        left, right = round(middles[0] - half), round(middles[-1] + half)
        return Text(self.words[start:end], self.box._replace(x=left, width=right - left), middles)


def read_texts(picture: Picture, area: Box, lines: Iterable[Box]) -> list[Text]:
    """What stands in those of the lines that lie in `area`. Nothing, where OCR does not load."""
    texts = []
    for box in (box for box in lines if area.holds(*box.middle) and _loads()):
        size = round(box.width * HEIGHT / box.height), HEIGHT
        words, shares = _read(cv2.resize(picture[box.slices], size).tobytes())
        if words:
            texts.append(Text(words, box, tuple(box.x + share * box.width for share in shares)))
    return texts


@lru_cache(maxsize=256)  # Most of a window is the same from one look to the next.
def _read(pixels: bytes) -> tuple[str, list[float]]:
    """The words, and how far along the line each character stands that is no space."""
    session, characters = load_ocr()
    line = np.frombuffer(pixels, np.uint8).reshape(1, HEIGHT, -1, 3).transpose(0, 3, 1, 2)
    chances = session.run(None, {"x": line / np.float32(127.5) - 1})[0][0]
    # Each step names a character or, with 0, none. One that goes on from the step before counts once.
    best = chances.argmax(axis=1)
    steps = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0)).tolist()
    if not steps or chances.max(axis=1)[steps].mean() < LEAST_CHANCE:
        return "", []
    shares = [(step + 0.5) / len(best) for step in steps if characters[best[step]].strip()]
    words = "".join(characters[each] for each in best[steps]).strip()
    return LOST_SPACE.sub(" ", words), shares


@cache
def _loads() -> bool:
    """If OCR does not, it says so once."""
    try:
        return bool(load_ocr())
    except ImportError as error:
        logging.getLogger(__name__).warning(WITHOUT_OCR, error)
        return False


@cache
def load_ocr() -> tuple[Any, list[str]]:
    """The recogniser, and the characters that it knows."""
    # onnxruntime reports to its maker unless it finds this as it loads. On Windows only the call stops it.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # On so small a picture, more threads mostly wait.
    session = onnxruntime.InferenceSession(files("rapidocr") / "models" / "PP-OCRv6_rec_small.onnx", options)
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
