"""Skins: the built-in ones in `templates/skins`, and the learned ones in the user's data folder."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

import templates
from vision.errors import VisionError
from vision.files import write_file
from vision.skins.skin import Skin, from_toml, to_toml

LARGEST_FILE = 2_000_000
NO_SKIN = "none"
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # not file names on Windows

Warn = Callable[[str], None] | None


def data_folder() -> Path:
    """Holds learned skins and bug reports. `MINESWEEPER_BOT_DATA` moves it."""
    folder = os.environ.get("MINESWEEPER_BOT_DATA") or user_data_path("minesweeper-bot", appauthor=False)
    # The Microsoft Store's Python redirects AppData, and only the real path leads Explorer there.
    if sys.platform == "win32":
        with contextlib.suppress(OSError):  # A folder has no real path until it exists.
            os.makedirs(folder, exist_ok=True)
    return Path(os.path.realpath(folder))


def skins_folder() -> Path:
    return data_folder() / "skins"


def load_skins(warn: Warn = None) -> list[Skin]:
    """Every skin, the learned ones first. A damaged file is named through `warn` and skipped."""
    return _load_learned(skins_folder().glob("*.toml"), warn) + list(built_in_skins())


def skins_in(folder: Path, warn: Warn = None) -> list[Skin]:
    """The skins kept beside pictures. A TOML file with no look in it is some other program's."""
    paths = (path for path in folder.glob("*.toml") if path.is_file() and b"[look" in path.read_bytes())
    return _load_learned(paths, warn)


def _load_learned(paths: Iterable[Path], warn: Warn) -> list[Skin]:
    learned = []
    for path in sorted(paths):
        try:
            check_name(path.stem)
            learned.append(load_skin(path, learned=True))
        except VisionError as error:
            if warn:
                warn(f"Skipped the skin {path}: {error}")
    return learned


def choose_skins(name: str | None, warn: Warn = None) -> list[Skin]:
    """The skins that `--skin` asks for: all by default, and none for "none"."""
    return [] if name == NO_SKIN else select_skins(load_skins(warn), name)


def select_skins(skins: Sequence[Skin], name: str | None) -> list[Skin]:
    """Like `choose_skins`, but from among these."""
    chosen = [skin for skin in skins if name is None or skin.name.lower() == name.lower()]
    if not chosen and name != NO_SKIN:
        names = ", ".join(skin.name for skin in skins)
        raise VisionError(f"There is no skin called {name!r}. Choose from: {names}, or {NO_SKIN}.")
    return chosen


def check_name(name: str) -> None:
    """Raises unless a learned skin may have this name, which is also its file's on every system."""
    if not re.fullmatch(r"\w[\w-]{0,59}", name) or _DEVICES.fullmatch(name):
        raise VisionError(f"{name!r} cannot name a skin. Use up to 60 letters, digits, '-' and '_'.")
    if name.lower() in (NO_SKIN, *(skin.name for skin in built_in_skins())):
        raise VisionError(f"The name {name!r} belongs to a built-in skin. Choose another.")


def skin_path(name: str) -> Path:
    """A learned skin's file. Case is ignored, as Windows and macOS ignore it."""
    check_name(name)
    same = (path for path in skins_folder().glob("*.toml") if path.stem.lower() == name.lower())
    return next(same, skins_folder() / f"{name}.toml")


def free_name(stem: str) -> str:
    """A valid name like `stem` that no skin has."""
    stem = re.sub(r"[^\w-]+", "-", stem).strip("-")[:50] or "game"
    for number in count(1):
        name = stem if number == 1 else f"{stem}-{number}"
        try:
            if not skin_path(name).exists():
                break
        except VisionError:
            continue
    return name


def save_skin(skin: Skin, overwrite: bool = False) -> Path:
    """Writes the whole file or none of it."""
    path = skin_path(skin.name)
    if path.exists() and not overwrite:
        raise VisionError(
            f"A skin called {path.stem!r} exists. Choose another name, or use `skins --remove {path.stem}`."
        )
    write_file(path, to_toml(skin))
    return path


def remove_skin(name: str) -> Path:
    """Deletes a learned skin, damaged or not."""
    for path in skins_folder().glob("*.toml"):
        if path.stem.lower() == name.lower():
            path.unlink()
            return path
    if any(skin.name == name.lower() for skin in built_in_skins()):
        raise VisionError(f"The skin {name!r} is built in and cannot be removed.")
    raise VisionError(f"There is no learned skin called {name!r}.")


def load_skin(path: Path, learned: bool) -> Skin:
    """The skin takes its name from its file, so that a copy can be renamed."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise VisionError("It is too large to be a skin.")
        return from_toml(path.stem, path.read_text("utf-8-sig"), learned)
    except OSError as error:
        raise VisionError(f"{error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise VisionError(f"It is not valid TOML ({error}).") from error


@cache
def built_in_skins() -> tuple[Skin, ...]:
    folder = Path(templates.__file__).with_name("skins")
    return tuple(load_skin(path, learned=False) for path in sorted(folder.glob("*.toml")))
