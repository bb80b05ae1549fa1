"""Which of the numbers round an unfamiliar board gives its mine total, and whether that is certain."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solver.board import Board, Source
from vision.cells.masks import FLAG
from vision.levels import usual_total
from vision.panel.counter import Counter
from vision.panel.numbers import Number
from vision.panel.words import says

ANY_DENSITY, USUAL_DENSITY = (0.04, 0.5), (0.08, 0.27)
"""Shares of mines. A number that no word and no display vouches for must give a usual one."""
FAVOURITES = {99, *range(5, 1000, 5)}
"""The totals that people choose."""


class Total(NamedTuple):
    counter: Counter | None
    mines: int | None = None
    source: Source = Source.NONE


def choose_total(
    numbers: list[Number], has_clock: bool, board: Board, allows: Callable[[int], bool]
) -> Total | None:
    """The total is read if just one that the board `allows` fits. Of several, the likeliest is assumed."""
    flags, size = int(np.count_nonzero(board.cells == FLAG)), board.cells.size
    usual = usual_total(board.cells.shape)
    counts = [number for number in numbers if number.counts_mines and not number.is_setting]
    # Where the flags have a count of their own, the number of mines may well stand still.
    tallied = any(says(number.label, "flags") and number.counter.value == flags for number in counts)

    def fitting(number: Number) -> dict[int, Counter]:
        least, most = USUAL_DENSITY if number.by_icon or number.is_stray else ANY_DENSITY
        totals = _totals(number, flags, tallied or number.counter.value == usual)
        return {total: number.counter for total in totals if least <= total / size <= most and allows(total)}

    # The classic game has its counter on the left.
    bare = sorted((number for number in numbers if not number.label), key=lambda number: number.counter.box.x)
    displays = [number for number in bare if not number.is_stray]
    settings = [number for number in numbers if number.counts_mines and number.is_setting]
    for candidates in (counts, displays, settings, bare):
        fits = [each for each in map(fitting, candidates) if each]
        if not (totals := {total: counter for each in fits for total, counter in each.items()}):
            continue
        if candidates is displays:
            left = [total for total in totals if USUAL_DENSITY[0] <= total / size <= USUAL_DENSITY[1]]
            left = left[:1] if left[:1] == [usual] else left
        else:
            left = [total for total in totals if all(total in each for each in fits)]
        left = left or list(totals)
        likeliest = max(
            left, key=lambda total: (total == usual, candidates is counts and total in FAVOURITES)
        )
        # A number that stands by itself may be the clock, unless that is elsewhere or has not started.
        # A clock seldom gives just the usual total.
        is_no_clock = has_clock or not board.opened.any() or likeliest == usual
        vouched = candidates is not bare or (is_no_clock and len(bare) == 1)
        known = len(left) == 1 and vouched and candidates is not settings
        return Total(totals[likeliest], likeliest, Source.READ if known else Source.ASSUMED)
    return None


def _totals(number: Number, flags: int, may_stand_still: bool) -> list[int]:
    """The totals that this number may stand for."""
    value, total = number.counter.value, number.counter.total
    if total is not None:
        return [total] if value in (flags, total - flags) else []
    if number.is_setting or says(number.label, "total"):
        return [value]
    if says(number.label, "left") or not number.label:
        return [value + flags]
    if says(number.label, "flags"):  # as many as lie on the board may just be counting them
        return [] if value == flags else [value + flags]
    return [value + flags, value] if may_stand_still or not number.by_icon else [value + flags]


def total_by_flag(before: list[Counter], after: list[Counter], flags: int) -> int | None:
    """The total, if just one follows from a number that has moved with one more flag than `flags`."""
    totals = set()
    for old, new in ((old, new) for old in before for new in after if not old.box.gap_to(new.box)):
        if new.value == old.value - 1 and old.total == new.total:
            totals.add(old.value + flags)
        elif old.total and old.total == new.total and (old.value, new.value) == (flags, flags + 1):
            totals.add(old.total)
    return totals.pop() if len(totals) == 1 else None
