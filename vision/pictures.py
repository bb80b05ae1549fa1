"""Picture files as people save them. The content decides the format, never the name."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.errors import VisionError
from vision.grid import Picture

MAX_PIXELS = 100_000_000
_MAX_BYTES = 9 * MAX_PIXELS  # four uncompressed 16-bit channels, and some over
SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".webp", ".gif", ".tif", ".tiff")
_FORMATS = "PNG, JPEG, BMP, WebP, GIF or TIFF"
_HEADER_BYTES = 32


def load_picture(path: str | Path) -> Picture:
    """Raises VisionError for a file that is not a usable picture, OSError for one that cannot be opened."""
    if Path(path).is_dir():
        raise VisionError(f"{path} is a folder. Name the pictures in it, such as {Path(path, '*.png')}")
    with open(path, "rb") as file:
        return read_picture(file, str(path))


def read_picture(file: BinaryIO, name: str, start: bytes = b"") -> Picture:
    """Decodes an open file or a pipe. `start` is what has been read from it already."""
    data = start or file.read(_HEADER_BYTES)
    while is_picture(data) and (more := file.read(1 << 27)):
        data += more
        if len(data) > _MAX_BYTES:
            raise VisionError(f"{name} is too large to be a screenshot.")
    return decode_picture(data, name)


def is_picture(data: bytes) -> bool:
    """Whether a file that starts with these bytes claims to be a picture."""
    return _format(data) is not None


def decode_picture(data: bytes, name: str = "The input") -> Picture:
    if not data:
        raise VisionError(f"{name} is empty.")
    if (found := _format(data)) is None:
        raise VisionError(f"{name} is not a picture in a known format. Save it as {_FORMATS}.")
    kind, measure = found
    damaged = VisionError(f"{name} is a damaged or truncated {kind} file. Save or copy it again.")
    try:
        width, height = measure(data)
    except (struct.error, LookupError):
        raise damaged from None
    if width * height > MAX_PIXELS:
        raise VisionError(f"{name} is {width} x {height} pixels, over the limit of 100 megapixels. Crop it.")
    # The JPEG decoder would paint a missing end grey, and the PNG decoder would print its own complaint.
    if kind == "JPEG" and data.rfind(b"\xff\xd9") < data.find(b"\xff\xda", _jpeg_frame(data)):
        raise damaged
    if kind == "PNG" and b"IEND" not in data:
        raise damaged
    # Only IMREAD_COLOR turns a photo upright, and only IMREAD_UNCHANGED keeps alpha.
    pixels = _decode(data, cv2.IMREAD_COLOR if kind == "JPEG" else cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise damaged
    return _as_colour(pixels)


def save_picture(path: str | Path, picture: Picture) -> None:
    """The suffix chooses the format. Missing folders are made."""
    suffix = picture_suffix(path)
    try:
        encoded, data = cv2.imencode(suffix, picture)
    except cv2.error:
        encoded = False
    if not encoded:
        raise VisionError(f"The picture is too large for a {suffix} file. End the name with .png")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(data.tobytes())


def picture_suffix(path: str | Path) -> str:
    """Raises VisionError unless a picture can be saved under this name."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise VisionError(f"Cannot save a picture as {path}. End the name with .png")
    return suffix


def _decode(data: bytes, flags: int) -> NDArray | None:
    level = cv2.utils.logging.getLogLevel()
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        return cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error:
        return None
    finally:
        cv2.utils.logging.setLogLevel(level)


def _as_colour(pixels: NDArray) -> Picture:
    if pixels.dtype != np.uint8:
        full = 1.0 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max
        pixels = cv2.convertScaleAbs(pixels, alpha=255 / full)
    if pixels.ndim == 2:
        return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR), np.uint8)
    if pixels.shape[2] == 3:
        return pixels
    colour, alpha = cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), pixels[..., 3]
    # Screen grabbers leave one meaningless value in alpha. Real transparency is shown on white.
    if alpha.min() != alpha.max():
        ink = cv2.multiply(cv2.bitwise_not(colour), cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        colour = cv2.bitwise_not(ink)
    return np.asarray(colour, np.uint8)


def _png_size(data: bytes) -> tuple[int, int]:
    return struct.unpack_from(">II", data, 16)


def _gif_size(data: bytes) -> tuple[int, int]:
    return struct.unpack_from("<HH", data, 6)


def _bmp_size(data: bytes) -> tuple[int, int]:
    width, height = struct.unpack_from("<HH" if data[14] == 12 else "<ii", data, 18)
    return abs(width), abs(height)


def _jpeg_frame(data: bytes) -> int:
    """Where the frame header starts. Walking the segments steps over an embedded thumbnail."""
    at = 2
    while True:
        marker = data[at + 1]
        if data[at] != 0xFF or marker == 0xFF:
            at += 1
        elif 0xC0 <= marker <= 0xCF and marker not in (0xC4, 0xC8, 0xCC):
            return at
        else:
            at += 2 + struct.unpack_from(">H", data, at + 2)[0]


def _jpeg_size(data: bytes) -> tuple[int, int]:
    height, width = struct.unpack_from(">HH", data, _jpeg_frame(data) + 5)
    return width, height


def _webp_size(data: bytes) -> tuple[int, int]:
    if data[12:16] == b"VP8X":
        width, height = (int.from_bytes(part, "little") for part in struct.unpack_from("3s3s", data, 24))
        return width + 1, height + 1
    if data[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", data, 26)
    return width & 0x3FFF, height & 0x3FFF


def _tiff_size(data: bytes) -> tuple[int, int]:
    order = "<" if data[:2] == b"II" else ">"
    (start,) = struct.unpack_from(order + "I", data, 4)
    (count,) = struct.unpack_from(order + "H", data, start)
    tags = {}
    for entry in range(start + 2, start + 2 + 12 * count, 12):
        tag, kind = struct.unpack_from(order + "HH", data, entry)
        (tags[tag],) = struct.unpack_from(order + ("H" if kind == 3 else "I"), data, entry + 8)
    return tags[256], tags[257]


_Measure = Callable[[bytes], tuple[int, int]]
_SIGNATURES: tuple[tuple[bytes, str, _Measure], ...] = (
    (rb"\x89PNG", "PNG", _png_size),
    (rb"\xff\xd8\xff", "JPEG", _jpeg_size),
    (rb"GIF8[79]a", "GIF", _gif_size),
    (rb"BM.{12}[\x0c-\x7c]\0\0\0", "BMP", _bmp_size),
    (rb"RIFF....WEBP", "WebP", _webp_size),
    (rb"II\*\0|MM\0\*", "TIFF", _tiff_size),
)


def _format(data: bytes) -> tuple[str, _Measure] | None:
    for signature, kind, measure in _SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            return kind, measure
    return None
