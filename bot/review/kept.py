"""The person's coached games, kept in the data folder as graded, with no pictures."""

from __future__ import annotations

import gzip
import re
import zlib
from datetime import datetime
from pathlib import Path

import msgspec
import numpy as np

from bot.errors import BotError
from bot.review.graded import Review
from vision.files import write_file
from vision.skins import data_folder

SUFFIX = ".review"
"""Such a file is a `Review` as gzipped JSON. A field that is added later needs a default."""
MOST_GAMES, MOST_BYTES = 100, 10_000_000


def kept_games() -> list[Path]:
    """Returns the files, the oldest first. Each is named after the time at which it ended."""
    return sorted((data_folder() / "games").glob(f"*{SUFFIX}"))


def keep(review: Review) -> None:
    """Saves a game, and deletes the oldest ones that no longer fit."""
    name = datetime.now().strftime("%Y-%m-%d %H.%M.%S.%f")
    path = data_folder() / "games" / f"{name}{SUFFIX}"
    write_file(path, gzip.compress(msgspec.json.encode(review, enc_hook=np.generic.item)))
    size = path.stat().st_size
    for games, older in enumerate(reversed([game for game in kept_games() if game != path]), 2):
        size += older.stat().st_size
        if games > MOST_GAMES or size > MOST_BYTES:
            older.unlink()


def name_of(path: Path) -> str:
    """The time in its name, as people write it."""
    return re.sub(r"(\d\d)\.(\d\d)\.(\d\d)\.\d{6}$", r"\1:\2:\3", path.stem)


def load_kept(path: Path) -> Review:
    try:
        return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=Review)
    except (msgspec.DecodeError, ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise BotError(f"{path} is damaged, or was kept by a later release.") from error
