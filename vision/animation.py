"""Saves a game as a GIF. OpenCV's own writer dithers flat colours and stores every frame whole."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.errors import VisionError
from vision.grid import Box, Picture

_UNCHANGED = 255  # the transparent index
_CLEAR, _END, _MOST_CODES = 256, 257, 4096
_LOOP = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"


def save_animation(path: str | Path, frames: Iterable[Picture], seconds_per_frame: float) -> None:
    """Frames must be of one size. Repeat a frame to hold it for longer, which costs no space."""
    images: list[bytes] = []
    repeats: list[int] = []
    shown = None
    for frame in frames:
        if shown is not None and frame.shape != shown.shape:
            raise VisionError("The frames of an animation must be of one size.")
        changed = np.ones(frame.shape[:2], bool) if shown is None else np.any(frame != shown, axis=2)
        if changed.any():
            images.append(_image(frame, changed))
            repeats.append(0)
            shown = frame.copy()
        repeats[-1] += 1
    if shown is None:
        raise VisionError("An animation needs at least one frame.")
    parts = [b"GIF89a", struct.pack("<HHBBB", shown.shape[1], shown.shape[0], 0x70, 0, 0), _LOOP]
    for image, count in zip(images, repeats, strict=True):
        hundredths = min(max(round(100 * seconds_per_frame * count), 2), 0xFFFF)  # viewers ignore less than 2
        parts += [b"\x21\xf9\x04\x05", struct.pack("<HBB", hundredths, _UNCHANGED, 0), image]
    Path(path).write_bytes(b"".join(parts) + b";")


def _image(frame: Picture, changed: NDArray[np.bool_]) -> bytes:
    """The part that changed, with a palette of its own."""
    box = Box(*cv2.boundingRect(changed.view(np.uint8)))
    indices = np.full((box.height, box.width), _UNCHANGED, np.uint8)
    palette, indices[changed[box.slices]] = _quantised(frame[changed])
    data = _compressed(indices.tobytes())
    blocks = (data[at : at + 255] for at in range(0, len(data), 255))
    header = b"," + struct.pack("<HHHHB", *box, 0x87) + palette[:, ::-1].tobytes().ljust(768, b"\0")
    return header + b"\x08" + b"".join(bytes([len(block)]) + block for block in blocks) + b"\0"


def _quantised(pixels: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray]:
    """The commonest colours, and the nearest of them to each pixel."""
    packed = pixels.astype(np.int32) @ np.array([1, 1 << 8, 1 << 16], np.int32)
    _, firsts, which, counts = np.unique(packed, return_index=True, return_inverse=True, return_counts=True)
    colours = pixels[firsts].astype(np.float32)
    palette = colours[np.argsort(-counts, kind="stable")[:_UNCHANGED]]
    nearest = ((palette**2).sum(1) - 2 * colours @ palette.T).argmin(1)
    return palette.astype(np.uint8), nearest[which]


def _compressed(indices: bytes) -> bytes:
    """LZW, with codes that grow from 9 bits to 12."""
    table: dict[int, int] = {}
    codes = [(_CLEAR, 9)]
    prefix = indices[0]
    for index in indices[1:]:
        key = prefix << 8 | index
        if key in table:
            prefix = table[key]
            continue
        codes.append((prefix, (_END + len(table)).bit_length()))
        table[key], prefix = _END + 1 + len(table), index
        if _END + 1 + len(table) == _MOST_CODES:
            codes.append((_CLEAR, 12))
            table.clear()
    codes += [(prefix, (_END + len(table)).bit_length()), (_END, (_END + 1 + len(table)).bit_length())]
    values, widths = np.array(codes).T[..., None]
    bits = (values >> np.arange(12) & 1)[np.arange(12) < widths]
    return np.packbits(bits, bitorder="little").tobytes()
