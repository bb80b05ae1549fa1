"""Runs a command on several files, so that one bad file does not stop the others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from bot.cli.output import Output, describe


def for_each(paths: Sequence[Path], out: Output, action: Callable[[Path], None]) -> int:
    """Returns the exit status."""
    from solver.board import BoardError
    from vision.errors import VisionError

    status = 0
    for path in paths:
        try:
            action(path)
        except BrokenPipeError:
            raise
        except (BoardError, VisionError, OSError) as error:
            message = describe(error)
            out.record({"file": str(path), "error": message})
            out.error(message if message.startswith(str(path)) or str(path) == "-" else f"{path}: {message}")
            status = 1
    return status
