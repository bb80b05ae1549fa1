"""Runs the trained networks with OpenCV."""

from __future__ import annotations

import threading
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

_IN_USE = threading.Lock()


@cache
def _network(model: Path) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer(model.read_bytes(), np.uint8))  # any path, on Windows too


def run(model: Path, batch: NDArray[np.float32]) -> NDArray[np.float32]:
    with _IN_USE:
        _network(model).setInput(batch)
        return np.array(_network(model).forward(), np.float32)
