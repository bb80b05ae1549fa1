"""Runs a command on several files, so that one bad file does not stop the others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from bot.cli.output import Output, describe

STANDARD_INPUT = Path("-")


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
            named = path == STANDARD_INPUT or message.startswith((f"{path} ", f"{path}:"))
            out.error(message if named else f"{path}: {message}")
            status = 1
    return status
