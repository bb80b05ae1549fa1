"""The one way in which the product writes a file."""

from __future__ import annotations

import contextlib
import errno
import itertools
import os
import shutil
from collections.abc import Callable
from pathlib import Path


def write_file(path: str | Path, content: bytes | str) -> None:
    """Writes the whole file, or leaves what was there untouched. Missing folders are made.

    Text is written as UTF-8. The OSError of a failed write has `path` for its file name.
    """
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        if target.exists() and not target.is_file():  # a pipe or a device, which must not be replaced
            target.write_bytes(data)
            return
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with contextlib.suppress(FileExistsError):  # opening the draft tells better that a file is in the way
            target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            if target.exists():  # a crash must not swap the old content for none
                file.flush()
                os.fsync(file.fileno())
                shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, f"It cannot be written ({error.strerror or error})", str(path)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def free_path(path: Path, is_taken: Callable[[Path], bool] = Path.exists) -> Path:
    """`path`, or if that is taken the first of NAME-2, NAME-3 and so on that is not."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not is_taken(each))
