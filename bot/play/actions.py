"""What a handler can ask for. Each action says what it expects to see, and nothing here has a side effect."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.ports import Point, Window
from bot.watch.clock import FLICKER
from bot.watch.masks import FLAG, MINE, UNKNOWN_NUMBER, Mask, beside, mask_of, numbers
from bot.watch.view import View
from solver.board import Position, State, positions

MOST_TAPS = 60
"""So many cells are tried for one that a menu leaves in sight."""
LATE_CLICK = 0.7
"""Seconds after which no click is still on its way."""


class Kind(Enum):
    OPEN = auto()
    FLAG = auto()
    """The flag gesture, which also takes a flag or a question mark off."""
    CHORD = auto()


@dataclass(frozen=True, eq=False)
class Click:
    """A move on a cell. Play goes on while it awaits its answer."""

    kind: Kind
    cell: Position
    expects: Mask
    """The cells that it is sure to change, which need not include the one that is clicked."""

    @classmethod
    def on(cls, kind: Kind, cell: Position, view: View) -> Click:
        """A click that is to change its own cell alone."""
        return cls(kind, cell, mask_of([cell], view.board.cells.shape))

    @cached_property
    def targets(self) -> Mask:
        """The cells that it changes itself. An opening from them may stop short, at a flag or a corner."""
        own = mask_of([self.cell], self.expects.shape)
        return beside(own) & self.expects if self.kind is Kind.CHORD else own


class Tap(NamedTuple):
    """A plain click on the first of these pixels that the window is under."""

    pixels: Sequence[Point]
    window: Window


class Press(NamedTuple):
    keys: str
    window: Window


class Hover(NamedTuple):
    pixel: Point


class Scroll(NamedTuple):
    pixel: Point
    window: Window
    down: int
    right: int


@dataclass(frozen=True, eq=False)
class Step:
    """Any other input. The handlers wait until what it `expects` shows, or `patience` runs out."""

    input: Tap | Press | Hover | Scroll
    patience: float
    expects: Callable[[View | None], object] = lambda _: False
    sent: Callable[[], object] = lambda: None
    """Is called unless the hand holds the input back."""
    unanswered: Callable[[], object] = lambda: None
    """Is called if the result has not shown in time."""


Action = Step | list[Click]
"""A handler returns one, or None to pass. No clicks at all means waiting for the next frame."""


def harmless_tap(
    view: View, sent: Callable[[], object] = lambda: None, patience: float = FLICKER
) -> Step | None:
    """A click on a cell where it changes nothing, as to take the focus or close a menu, if one shows."""
    believed, seen = view.board.cells, view.frame.reading.board.cells
    # A menu spoils the reading, but it is a window of its own, on which the hand will not click.
    in_sight = (seen == believed) | (view.dialog is None and view.place.hides_behind_a_window)
    quiet = in_sight & (believed < UNKNOWN_NUMBER) & ~beside((seen == FLAG) | (believed == FLAG))
    cells = positions(quiet & numbers(believed)) + positions(quiet & (believed == 0))
    if view.has_ended:
        flooded = view.frame.reading.state is State.WON
        # A word of a message can read as a mine.
        marks = np.isin(seen, (MINE, FLAG, UNKNOWN_NUMBER if flooded else MINE))
        cells += positions((marks & ~beside(view.frame.reading.hidden)) | (numbers(seen) & in_sight))
    spread_out = dict.fromkeys(cells[:1] + cells[-1:] + cells[:: len(cells) // 4 + 1] + cells[:MOST_TAPS])
    return (
        Step(Tap([*map(view.frame.centre, spread_out)], view.window), patience, sent=sent) if cells else None
    )
