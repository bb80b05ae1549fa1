"""What `--strategy` names: one of the solver's players, or a person's own function."""

from __future__ import annotations

import contextlib
import importlib
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bot.errors import BotError, UsageError
from solver.board import Board, Position

OWN = "MODULE:FUNCTION"


@dataclass(frozen=True)
class OwnStrategy:
    """A person's function. It holds only the name, so that each process of `bench` can import it."""

    name: str

    def __call__(self, board: Board) -> Position:
        function = _import_function(self.name)
        try:
            with contextlib.redirect_stdout(sys.stderr):  # Standard output belongs to the results.
                return function(board)
        except (Exception, SystemExit) as error:
            raise BotError(f"The strategy {self.name} failed. {_describe(error)}") from None


def choose_strategy(name: str) -> str | OwnStrategy:
    """Raises UsageError unless it is the name of a strategy, or of a function that can be imported."""
    if ":" in name:
        _import_function(name)
        return OwnStrategy(name)
    return known_strategy(name, f", or {OWN} for a function of your own")


def known_strategy(name: str, others: str = "") -> str:
    from solver.guess.strategies import STRATEGIES

    if name not in STRATEGIES:
        raise UsageError(f"There is no strategy {name!r}. Choose from {', '.join(STRATEGIES)}{others}.")
    return name


@cache
def _import_function(name: str) -> Callable[[Board], Any]:
    """The module is one that Python can import from the current folder, or the path of a .py file."""
    module, _, attribute = name.rpartition(":")
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).expanduser().resolve().parent, Path(module).stem
    if not module or not attribute:
        raise UsageError(f"The strategy {name!r} is not {OWN}, such as mine:choose for `choose` in mine.py.")
    sys.path.insert(0, str(folder))
    try:
        with contextlib.redirect_stdout(sys.stderr):
            imported = importlib.import_module(module)
    except (Exception, SystemExit) as error:
        raise UsageError(
            f"The strategy {name} cannot be imported from {folder}. {_describe(error)}"
        ) from None
    if not callable(function := getattr(imported, attribute, None)):
        raise UsageError(f"{getattr(imported, '__file__', None) or module} has no function {attribute!r}.")
    return function


def _describe(error: BaseException) -> str:
    """The error, and the line that raised it unless that lies in Python's import machinery."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    places = [
        f" ({frame.filename}, line {frame.lineno})" for frame in frames if "importlib" not in frame.filename
    ]
    return f"{type(error).__name__}: {error}{places[-1] if places else ''}"
