"""Reads text with RapidOCR, from the models that come in its package."""

from __future__ import annotations

import logging
import os
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np

from vision.grid import Box, Picture

LONGEST_SIDE = 1280
"""Text is found in a picture of at most this size, which keeps the time under a second."""
MODELS = {"Det": "PP-OCRv6_det_small", "Rec": "PP-OCRv6_rec_small", "Cls": "ch_ppocr_mobile_v2.0_cls_mobile"}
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


@cache
def _engine() -> Any:
    """Where OCR does not load, it says so once, and gives an engine that finds no text."""
    try:
        return load_ocr()
    except ImportError as error:
        logging.getLogger(__name__).warning(WITHOUT_OCR, error)
        return lambda *_, **__: SimpleNamespace(txts=None, scores=None)


def load_ocr() -> Any:
    # onnxruntime reports to its maker unless it finds this as it loads. On Windows only the call stops it.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from rapidocr import RapidOCR  # takes a second, which a game with a skin is spared

    onnxruntime.disable_telemetry_events()
    # With no path it would download a model that it misses.
    paths = {
        f"{part}.model_path": str(files("rapidocr") / "models" / f"{name}.onnx")
        for part, name in MODELS.items()
    }
    options = {"Global.use_cls": False, "Global.log_level": "critical", "Det.limit_type": "max"}
    # By default it pads every text to the width of a sentence, and most are one word.
    return RapidOCR(params=paths | options | {"Rec.rec_img_shape": [3, 48, 64], "Rec.rec_batch_num": 1})


def read_texts(picture: Picture, area: Box, board: Box, on_the_board: bool) -> list[Text]:
    """The lines of text in `area`, with boxes in the picture's own pixels."""
    part = picture[area.slices].copy()
    if not on_the_board:
        board = board.shifted(-area.x, -area.y)
        if _is_bare_round(part, board):
            return []
        cells = part[board.slices]
        cells[:] = cv2.mean(cells)[:3]
    elif alert := _bright_box(part):
        # The search for text overlooks small dark letters in a picture that is otherwise dark.
        inside = _read(part[alert.slices], alert.shifted(area.x, area.y))
        part[alert.slices] = 0
        return inside + _read(part, area)
    return _read(part, area)


def _is_bare_round(picture: Picture, board: Box) -> bool:
    """Whether only one colour lies round the board and its edge, as in a close crop."""
    others = cv2.absdiff(picture, np.full_like(picture, picture[0, 0]))
    others[board.grown(4).slices] = 0
    return bool(others.max() < 8)


def _bright_box(picture: Picture) -> Box | None:
    """The white box of a message on a dimmed page, if there is one."""
    white = cv2.inRange(picture, np.full(3, 235), np.full(3, 255))
    if np.count_nonzero(white) > white.size / 4:
        return None
    patches = cv2.connectedComponentsWithStats(white)[2][1:].tolist()
    *sides, count = max(patches, key=lambda patch: patch[-1], default=[0] * 5)
    box = Box(*sides)
    return box if box.width > 150 and box.height > 60 and count > 0.7 * box.width * box.height else None


def _read(part: Picture, area: Box) -> list[Text]:
    scale = min(LONGEST_SIDE / max(area.width, area.height), 1.5)
    scaled = cv2.resize(
        part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    )
    result = _engine()(scaled, use_det=True, return_word_box=True, return_single_char_box=True)
    texts = []
    for words, corners, characters in (
        zip(result.txts, result.boxes, result.word_results, strict=False) if result.txts else ()
    ):
        box = Box(*cv2.boundingRect((corners / scale).astype(np.int32))).shifted(area.x, area.y)
        middles = [
            np.mean(place, axis=0)[0] / scale + area.x for letter, _, place in characters if letter.strip()
        ]
        texts.append(Text(words, box, tuple(sorted(middles))))
    return texts


def with_boxes(picture: Picture, texts: list[Text], boxes: list[Box]) -> list[Text]:
    """The texts, and what stands in those of the boxes that none of them lies in."""
    unread = [
        box
        for box in boxes
        if not any(text.box.holds(*box.middle) or box.holds(*text.box.middle) for text in texts)
    ]
    return texts + [text for box in unread for text in read_box(picture, box)]


def read_box(picture: Picture, box: Box) -> list[Text]:
    """The one line of text that fills the box, if it is plain to read."""
    result = _engine()(
        picture[box.slices], use_det=False, return_word_box=False, return_single_char_box=False
    )
    found = zip(result.txts or (), result.scores or (), strict=False)
    return [Text(words, box) for words, score in found if score > 0.85]
