"""The command line. Only the chosen command is loaded, so only live commands touch the display."""

from __future__ import annotations

import argparse
import atexit
import contextlib
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from bot.announcer import ANNOUNCER
from bot.cli.output import Output
from bot.cli.parser import build_parser
from bot.errors import BotError, UsageError, load_failure

__all__ = ["main"]

GC_EVERY = 100_000
"""Imports make objects by the hundred thousand, and by default Python sweeps them again and again."""


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command and returns its exit status."""
    # Reading multiplies small matrices, and a pool of threads makes that many times slower on a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(GC_EVERY)
    atexit.register(gc.freeze)  # The last sweep would take longer than all the rest of an exit.
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "play")
    for flag in ("--region", "--restart"):
        if flag in words[:-1]:  # argparse would take a negative X for an option
            at = words.index(flag)
            words[at : at + 2] = [f"{flag}={words[at + 1]}"]
    args = build_parser().parse_args(words)
    out = Output(as_json=getattr(args, "json", False))
    ANNOUNCER.say = out.say
    try:
        # Libraries print warnings to standard output, which belongs to the results.
        with contextlib.redirect_stdout(sys.stderr):
            return _run(args, out)
    except KeyboardInterrupt as stop:
        out.say(f"Stopped. {stop}".strip())
        return 130
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would fail again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _run(args: argparse.Namespace, out: Output) -> int:
    try:
        command = importlib.import_module(f"bot.cli.commands.{args.command}")
        from solver import BoardError
        from vision import VisionError
        from vision.pictures import memory_errors
    except ImportError as error:
        out.error(load_failure(error))
        return 1
    try:
        with memory_errors():
            return int(command.run(args, out))
    except BrokenPipeError:
        raise
    except ImportError as error:  # Some libraries load only once they are needed.
        out.error(load_failure(error))
        return 1
    except (BotError, BoardError, VisionError, OSError, MemoryError) as error:
        out.error(error)
        return 2 if isinstance(error, UsageError) else 1
