"""Describes in numbers each click that is sure to be safe.

A click is the opening of a proven cell, or a chord on a number whose neighbours are all proven, after the
flags that it lacks. A *rival* is another chord that would open one of the same cells, and so loses by this
click. It is *ready* if it can be made now, and *waiting* if its number still has doubts.
"""

from __future__ import annotations

import math
from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solver.efficient.chords import weigh_chords
from solver.efficient.survey import (
    COVERED,
    FLAG,
    OPEN,
    Cells,
    Places,
    Risks,
    Spots,
    lay_out,
    list_nearby,
    survey,
)
from solver.engine.jit import Array, inlined, kernel

Row: TypeAlias = Annotated[NDArray[np.float32], Array(np.float32, 1)]
Table: TypeAlias = Annotated[NDArray[np.float32], Array(np.float32, 2)]

# fmt: off
(
    # Of the cells that the click opens: a sum, or for a BEST the largest
    CELLS,
    NEED, NEED_MISSED,  # is a click needed there, and will no other chord take it?
    ZERO, BEST_ZERO, ALL_CLEAR,  # the chance of an opening, or of no new mine
    NEWS, BEST_NEWS, FREED, FINDS_MINES,  # how much its number says, and the chance that this settles cells
    CHORD, CHORD_MISSED, CHORD_AT_ONCE, BEST_CHORD, BEST_SURE_CHORD,  # a chord there, afterwards
    # Of their neighbours
    ZERO_NEARBY, SAFE_ZERO,  # an opening that would take the cell, and one that could be clicked first
    SAFE_BESIDE, SAFE_MISSED, FLAGS_BESIDE, MINES_BESIDE, MINES_MISSED,
    OFF_FRONTIER, UNTOLD, TOLD, TOLD_IF_ZERO, ZERO_TOLD,  # doubts, and whether other clicks would settle them
    # Of the rivals: the likeliest of each kind, the most that one saves, and what they lose
    READY_RIVAL, READY_SAVES, READY_LOSS,
    WAITING_RIVAL, WAITING_SAVES, WAITING_CLOSE,
    COVERED_RIVAL, SAFE_RIVAL, SAFE_SAVES,
    RIVAL_LOSS, RIVAL_TOLD, RIVAL_TOLD_BY_THIS,
    # Of a chord
    IS_CHORD, FLAGS, OWN_FLAGS, SHARED_FLAGS, LIKELY, GAIN, NET_GAIN,
    CHOICE,  # how many safe cells there are
    FEATURES,
) = range(48)
# fmt: on


@kernel
def describe_clicks(
    cells: Cells, risks: Risks, spots: Spots, around: Places, places: Places, features: Table
) -> int:
    """Gives each click its entry in `places` and its row in `features`, and returns how many there are.

    A risk of 0 or 1 must be a proof. `spots` and `around` are working memory.
    """
    lay_out(spots, cells, risks, around)
    nearby = places[: list_nearby(spots, around, places)]
    survey(spots, nearby, around)
    weigh_chords(spots, nearby, around)
    count = safe = 0
    for place in nearby:
        safe += spots[place].ring == 1
        if spots[place].ring == 1 or (spots[place].ring == 2 and _is_ready(spots, place)):
            places[count] = place
            count += 1
    for index in range(count):
        for feature in range(FEATURES):
            features[index, feature] = 0
        features[index, CHOICE] = math.log(safe)
        if index < safe:
            _add_cell(features[index], spots, places[index], places[index], around)
        else:
            _add_chord(features[index], spots, places[index], around)
    return count


@inlined
def _is_ready(spots: Spots, place: int) -> bool:
    """Whether a chord here is sure to be safe once its proven mines are flagged."""
    spot = spots[place]
    return spot.ring > 0 and spot.look < OPEN and not spot.barred and not spot.doubts


@inlined
def _touch(one: int, other: int, around: Places) -> bool:
    gap = abs(one - other)
    return gap == 1 or abs(gap - around[6]) <= 1


@inlined
def _add_chord(row: Row, spots: Spots, place: int, around: Places) -> None:
    spot = spots[place]
    row[IS_CHORD], row[LIKELY], row[GAIN] = 1, spot.chord, spot.gain
    for step in around:
        other = spots[place + step]
        if other.ring == 1:
            _add_cell(row, spots, place + step, place, around)
        elif other.look == COVERED:
            row[FLAGS] += 1
            row[OWN_FLAGS] += other.missed / (1 - spot.chord)
            for further in around:
                sharer = spots[place + step + further]
                row[SHARED_FLAGS] += sharer.chord * (further != -step and not sharer.doubts)
    row[NET_GAIN] = max(row[NEED] - row[FLAGS] - 1, 0)


@inlined
def _add_cell(row: Row, spots: Spots, place: int, click: int, around: Places) -> None:
    spot = spots[place]
    missed = spot.missed if click == place else spot.missed / (1 - spots[click].chord)
    row[CELLS] += 1
    row[NEED] += spot.need
    row[NEED_MISSED] += spot.need * missed
    row[ZERO] += spot.zero
    row[BEST_ZERO] = max(row[BEST_ZERO], spot.zero)
    row[ALL_CLEAR] += spot.all_clear * (spot.doubts > 0)
    if spot.news:
        row[NEWS] += spot.news
        row[BEST_NEWS] = max(row[BEST_NEWS], spot.telling)
        row[FREED] += spot.news_clear * spot.news
        row[FINDS_MINES] += spot.news_mined
    if not spot.barred:
        _add_own_chord(row, spots, place, missed, around)
    _add_neighbours(row, spots, place, click, around)
    for step in around:
        if place + step != click and spots[place + step].chord > 0:
            _add_rival(row, spots, place + step, around)
            _add_loss(row, spots, place + step, place, spot.need * missed, around)


@inlined
def _add_own_chord(row: Row, spots: Spots, place: int, missed: float, around: Places) -> None:
    spot = spots[place]
    saves = saves_if_clear = -1.0
    for step in around:
        other = spots[place + step]
        saves += other.worth
        saves_if_clear += other.need / (1 - other.risk) if 0 < other.risk < 1 else other.worth
    row[CHORD] += spot.chord
    row[CHORD_MISSED] += spot.chord * missed
    row[CHORD_AT_ONCE] += max(saves_if_clear, 0.0) * (spot.all_clear - spot.zero)
    row[BEST_CHORD] = max(row[BEST_CHORD], saves)
    row[BEST_SURE_CHORD] = max(row[BEST_SURE_CHORD], spot.gain * (spot.doubts == 0))


@inlined
def _add_neighbours(row: Row, spots: Spots, place: int, click: int, around: Places) -> None:
    spot, safe_zero = spots[place], 0.0
    for step in around:
        other = spots[place + step]
        missed = other.missed / (1 - spot.chord)
        row[ZERO_NEARBY] += other.zero
        row[FLAGS_BESIDE] += other.look == FLAG
        if other.ring == 1:
            row[SAFE_BESIDE] += other.need
            row[SAFE_MISSED] += other.need * missed
            if click == place or not _touch(place + step, click, around):
                safe_zero = max(safe_zero, other.zero)
        elif other.look == COVERED and other.risk == 1:
            row[MINES_BESIDE] += 1
            row[MINES_MISSED] += missed
        elif 0 < other.risk < 1:
            told = min(other.told - spot.telling, 1.0)
            row[OFF_FRONTIER] += not other.on_frontier
            row[UNTOLD] += other.on_frontier and told < 1e-6
            row[TOLD] += told
            row[TOLD_IF_ZERO] += told * spot.zero
            row[ZERO_TOLD] += told * other.zero
    row[SAFE_ZERO] += safe_zero


@inlined
def _add_rival(row: Row, spots: Spots, place: int, around: Places) -> None:
    rival, saves = spots[place], 0.0
    for step in around:
        saves += spots[place + step].worth
    if _is_ready(spots, place):
        row[READY_RIVAL] = max(row[READY_RIVAL], rival.chord)
        row[READY_SAVES] = max(row[READY_SAVES], saves)
    elif rival.look < OPEN:
        row[WAITING_RIVAL] = max(row[WAITING_RIVAL], rival.chord)
        row[WAITING_SAVES] = max(row[WAITING_SAVES], saves)
        row[WAITING_CLOSE] = max(row[WAITING_CLOSE], rival.chord / max(rival.doubts - 1, 1))
    else:
        row[COVERED_RIVAL] = max(row[COVERED_RIVAL], rival.chord)
        if rival.ring == 1:
            row[SAFE_RIVAL] = max(row[SAFE_RIVAL], rival.chord)
            row[SAFE_SAVES] = max(row[SAFE_SAVES], saves)


@inlined
def _add_loss(row: Row, spots: Spots, place: int, cell: int, worth: float, around: Places) -> None:
    """The rival at `place` loses `cell`. But it may be waiting for what that cell tells."""
    rival = spots[place]
    loss = worth * rival.chord / (1 - rival.chord)
    if not rival.doubts:
        row[READY_LOSS] += loss
        return
    by_this = by_others = 0.0
    for step in around:
        if 0 < spots[place + step].risk < 1:
            told = spots[cell].telling * _touch(place + step, cell, around)
            by_this, by_others = by_this + told, by_others + min(spots[place + step].told - told, 1.0)
    row[RIVAL_LOSS] += loss / rival.doubts
    row[RIVAL_TOLD] = max(row[RIVAL_TOLD], rival.chord * by_others / rival.doubts)
    row[RIVAL_TOLD_BY_THIS] = max(row[RIVAL_TOLD_BY_THIS], rival.chord * by_this / rival.doubts)
