"""How much of the advice a person is shown: all of it, or by steps as they ask."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from solver import Advice, Reason
from solver.board import Position
from solver.reasons import explain
from solver.reasons.patterns import RULES, Pattern
from solver.reasons.phrases import name_numbers, name_pattern


class Depth(IntEnum):
    NOTHING = 0
    WHETHER = 1
    """Whether there is a safe move."""
    NUMBERS = 2
    PATTERN = 3
    CELL = 4
    """The cell is shown, with its reason and all the other marks."""


@dataclass(frozen=True, eq=False)
class Hint:
    marks: Advice
    """As much of the advice as is to be drawn."""
    framed: tuple[Position, ...]
    line: str
    """The caption beside the board shows this."""
    text: str
    """A terminal shows this, since it has no marks to point at. It is empty if there is nothing to say."""
    more: str = ""
    """What asking again would tell, as the label of a button."""


def hint(advice: Advice, depth: Depth, pointed_at: Position | None = None) -> Hint:
    """`pointed_at` is a covered cell that the mouse rests on.

    A wrong flag comes before any move, at any depth, since all that rests on it is wrong too.
    """
    is_safe = bool(advice.move and advice.move.proven)
    shows_all = depth is Depth.CELL or (depth > Depth.WHETHER and not is_safe)  # a guess has no pattern
    blank = np.full(advice.probabilities.shape, np.nan)
    bare = replace(advice, safe=advice.wrong_flags, certain_mines=(), probabilities=blank, move=None)
    if advice.wrong_flags:
        reason = explain(advice, advice.wrong_flags[0])
        line, text = (
            f"The flag in the purple ring is wrong. {reason.short}",
            f"A flag is wrong. {reason.text}",
        )
        shown = Hint(replace(advice, move=None) if shows_all else bare, reason.cells, line, text)
    elif shows_all:
        reason = explain(advice)
        shown = Hint(advice, reason.cells, reason.short, reason.text)
    elif depth is Depth.NOTHING or advice.move is None:
        shown = Hint(bare, (), "Your move.", "", "Hint")
    elif depth is Depth.WHETHER:
        free = is_safe or advice.move.risk == 0
        line = "There is a safe move." if free else "No cell is proven safe, so you have to guess."
        shown = Hint(bare, (), line, line, "Where?")
    elif depth is Depth.NUMBERS:
        numbers = explain(advice).numbers
        line = f"Look at the framed number{'s' * (len(numbers) > 1)}." if numbers else "Look at the counter."
        text = f"Look at {name_numbers(advice.board, numbers)}." if numbers else line
        shown = Hint(bare, numbers, line, text, "Which pattern?")
    else:
        line = _pattern(reason := explain(advice))
        shown = Hint(bare, reason.numbers, line, line, "Which cell?")
    if pointed_at and shows_all:
        reason = explain(advice, pointed_at)
        return replace(shown, framed=reason.cells, line=reason.short)
    return shown


def _pattern(reason: Reason) -> str:
    if reason.pattern is None:
        return (
            "No pattern has a name for this. Suppose a mine beside the framed numbers, and see what follows."
        )
    pattern = Pattern(reason.pattern.removeprefix("reduced "))
    reduce = "" if pattern == reason.pattern else " First take the known mines off the numbers."
    return f"It is {name_pattern(reason.pattern)}: {RULES[pattern]}.{reduce}"
