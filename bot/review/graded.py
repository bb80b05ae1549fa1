"""A graded game. It is plain data: the terminal, the page and the data folder all take it as it is."""

from __future__ import annotations

import statistics
from dataclasses import dataclass
from typing import Literal

from bot.events import Result
from solver.board import Position
from solver.grading import Grade

LEAST_PAUSE, MOST_PAUSES = 1.0, 5

Codes = dict[int, str]
"""The cells that differ from the step before, by their index in reading order.

Each has its symbol and then its mark: `s` safe, `m` a mine, `!` the mine that was hit, or a risk in percent.
"""


@dataclass(frozen=True)
class Step:
    """A move or a wrong flag, with the position in which it was made."""

    number: int
    """Moves count from 1. A wrong flag has the number of the move that follows it."""
    cell: Position
    grade: Grade
    risk: float
    best: Position
    fatal: bool
    seconds: float | None
    """The time since the last move."""
    pattern: str | None
    """The pattern that proves the cell, or else the one that proves the better cell."""
    guesses: dict[int, Grade] | None
    """If no cell was safe, the grade of each guess that is no mistake, by its cell's index."""
    comment: str
    reason: str
    cited: tuple[Position, ...]
    others: str | None
    """The risk of the cells that touch no number."""
    codes: Codes

    @property
    def topic(self) -> str:
        """The row of the overview's table of patterns under which this move counts."""
        return self.pattern or ("other proofs" if self.guesses is None else "forced guesses")


@dataclass(frozen=True)
class Review:
    result: Result
    loss: Literal["avoidable", "forced"] | None
    """This is None unless the fatal click is known."""
    size: tuple[int, int]
    """Width and height."""
    heading: str
    verdict: str
    steps: list[Step]
    ending: Codes
    ungraded: int
    """Turns that are left out, since the order of their clicks is unknown."""
    luck: float
    clicks: int | None
    all_clicks_seen: bool
    par: int | None
    """The clicks in which the efficient style gets as far, with the same guesses, the fatal one too."""
    three_bv: int | None
    three_bv_solved: int | None
    seconds: float | None
    three_bv_s: float | None

    @property
    def moves(self) -> list[Step]:
        return [step for step in self.steps if step.grade is not Grade.WRONG_FLAG]

    def graded(self, grade: Grade) -> list[Step]:
        return [step for step in self.steps if step.grade is grade]

    @property
    def mistakes(self) -> list[Step]:
        return [step for step in self.steps if step.grade.is_mistake]

    @property
    def forced_guesses(self) -> list[Step]:
        """A protected first click takes no risk, and is none."""
        return [step for step in self.steps if step.grade.is_forced and step.risk > 0]

    @property
    def fatal(self) -> Step | None:
        return next((step for step in self.steps if step.fatal), None)

    @property
    def pauses(self) -> list[Step]:
        """The moves that took longest, of those that took a second and twice the player's usual time."""
        times = [(step.seconds, step) for step in self.moves if step.seconds is not None]
        least = max(LEAST_PAUSE, 2 * statistics.median_low([seconds for seconds, _ in times] or [0]))
        times.sort(key=lambda pair: -pair[0])
        return [step for seconds, step in times[:MOST_PAUSES] if seconds >= least]

    @property
    def efficiency(self) -> float | None:
        solved = self.three_bv_solved
        return solved / self.clicks if solved is not None and self.clicks else None

    @property
    def wasted_clicks(self) -> int | None:
        return None if self.par is None or not self.clicks else max(self.clicks - self.par, 0)
