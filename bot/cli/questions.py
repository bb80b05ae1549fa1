"""What `play` and `learn` ask the person."""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from rich.text import Text

from bot.assist.outline import Outline
from bot.cli.output import Output
from bot.cli.typed import TypedLines
from bot.events import Event, Found, Outcome
from bot.settings import PERSON_WAIT
from vision import Grid
from vision.grid import Picture
from vision.pictures import save_picture

SHOWN_SIDE = 20


def answer(out: Output, question: str) -> str:
    """An empty line if there is nobody to answer."""
    out.messages.print(question, end=" ")
    try:
        # Only on the real standard output does `input` let Tk keep the outline alive meanwhile.
        with contextlib.redirect_stdout(sys.__stdout__):
            return input().strip()
    except EOFError:
        out.say("")
        return ""


def agrees(out: Output, question: str) -> bool:
    return answer(out, f"{question} [y/N]").lower() in ("y", "yes")


def ask_number(out: Output, cell: Picture, numbers: Sequence[int]) -> int | None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cell.png"
        save_picture(path, np.asarray(cv2.resize(cell, (128, 128), interpolation=cv2.INTER_CUBIC)))
        out.say(_in_blocks(cell))
        out.say(f"The rules leave this look open. A larger picture is in {path}")
        choices = [str(number) for number in numbers]
        while reply := answer(out, f"Is it {' or '.join(choices)}? (Enter leaves it unknown.)"):
            if reply in choices:
                return int(reply)
    return None


class IsThisYourGame:
    """The `confirm` of `play`. It never blocks, since the person may answer by opening a cell instead."""

    def __init__(self, out: Output) -> None:
        self._out, self._outline = out, Outline()
        self._asked: Grid | None = None
        self._replies = TypedLines()

    def __call__(self, grid: Grid) -> bool | None:
        self._outline.show(grid)
        if not grid.lies_on(self._asked):
            self._asked = grid
            self._out.say(
                f"{place_of(grid)} If it is your game, press Enter here or open a cell. If not, type n."
            )
        if (reply := self._replies.poll()) is None:
            return None
        self.close()
        return reply.strip().lower() in ("", "y", "yes")

    def hear(self, event: Event) -> None:
        if isinstance(event, Found | Outcome):
            self.close()

    def close(self) -> None:
        self._asked = None
        self._outline.close()


def place_of(grid: Grid) -> str:
    rows, columns = grid.shape
    return f"Found a grid of {columns}x{rows} cells at {','.join(map(str, grid.box))} (X,Y,W,H)."


def patience(yes: bool) -> float | None:
    """Seconds to wait for a person at the terminal to start the next game. None if there is none to ask."""
    return PERSON_WAIT if not yes and os.isatty(0) else None


def _in_blocks(cell: Picture) -> Text:
    small = cv2.resize(cell, (SHOWN_SIDE, SHOWN_SIDE), interpolation=cv2.INTER_AREA)
    text = Text()
    for row in small.tolist():
        for blue, green, red in row:
            text.append("  ", f"on rgb({red},{green},{blue})")
        text.append("\n")
    return text
