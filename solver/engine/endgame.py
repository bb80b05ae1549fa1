"""Searches a list of layouts for the click that wins in the most of them.

What the player knows is the set of layouts that still fit. A click splits that set by the number that
the cell shows, and wins what its parts win. A set of one is won. Numba cannot cache recursion, so each
`depth` of the search keeps its variables in arrays, and its set in a stretch of `pool[depth]`.
"""

from __future__ import annotations

from solver.engine.deduce import count_bits
from solver.engine.jit import helper, kernel
from solver.engine.space import MEMO_SIZE, Space, Work

_BANG = 9  # what a cell shows in a layout that has a mine there
_UNKNOWN = -1
_KEY, _SEARCH, _WINS, _EXACT = range(4)  # the columns of `memo`


@helper
def _tabulate(w: Work) -> None:
    for cell in range(w.endgame_size):
        neighbours = 0
        for other in range(w.endgame_size):
            for side in range(8):
                if w.endgame_cells[cell] + w.around[side] == w.endgame_cells[other]:
                    neighbours |= 1 << other
        for layout in range(w.layout_count):
            mines = w.layouts[layout]
            w.shows[cell, layout] = _BANG if mines >> cell & 1 else count_bits(mines & neighbours)
    for layout in range(w.layout_count):
        w.pool[0, layout] = layout
        mixed = (layout + 1) * 0x2545F4914F6CDD1D
        mixed = (mixed ^ mixed >> 29) * 0x5851F42D4C957F2D
        w.fingerprint[layout] = mixed ^ mixed >> 32
    w.search += 1


@helper
def _enter(w: Work, depth: int, start: int, size: int, to_beat: int) -> int:
    """Begins on a set. Returns its wins if they are known, or a bound on them that is at most `to_beat`."""
    if size <= max(to_beat, 1):
        return size
    key = 0
    for index in range(start, start + size):
        key += w.fingerprint[w.pool[depth, index]]
    entry = key & (MEMO_SIZE - 1)
    known = w.memo[entry, _KEY] == key and w.memo[entry, _SEARCH] == w.search
    if known and (w.memo[entry, _EXACT] or w.memo[entry, _WINS] <= to_beat):
        return w.memo[entry, _WINS]
    w.set_start[depth], w.set_size[depth], w.set_key[depth] = start, size, key
    w.to_beat[depth], w.best_wins[depth] = to_beat, max(to_beat, 1)
    _list_clicks(w, depth)
    w.outcome[depth] = _BANG
    w.click_wins[depth] = 0
    return _UNKNOWN


@helper
def _list_clicks(w: Work, depth: int) -> None:
    """Counts the layouts that survive each click, or 0 if the click is not worth trying.

    A cell that can show only one number tells nothing. A safe cell that tells something costs nothing,
    so it is the only click to try.
    """
    start, size = w.set_start[depth], w.set_size[depth]
    for cell in range(w.endgame_size):
        w.survivors[depth, cell] = 0
    for cell in range(w.endgame_size):
        if depth and not w.telling[depth - 1] >> cell & 1:
            w.telling[depth] &= ~(1 << cell)
            continue
        seen = survivors = 0
        for index in range(start, start + size):
            shown = w.shows[cell, w.pool[depth, index]]
            seen |= 1 << shown
            survivors += shown != _BANG
        w.work += size
        seen &= ~(1 << _BANG)
        if not seen & (seen - 1):
            w.telling[depth] &= ~(1 << cell)
            continue
        w.telling[depth] |= 1 << cell
        w.survivors[depth, cell] = survivors
        if survivors == size:
            for other in range(cell):
                w.survivors[depth, other] = 0
            later = -1 << cell
            w.telling[depth] = w.telling[depth] & ~later | (w.telling[depth - 1] if depth else -1) & later
            return


@helper
def _next_click(w: Work, depth: int) -> bool:
    """Splits the set by the safest click not yet tried. False if none left can beat the best."""
    click = 0
    for cell in range(w.endgame_size):
        if w.survivors[depth, cell] > w.survivors[depth, click]:
            click = cell
    if w.survivors[depth, click] <= w.best_wins[depth]:
        return False
    w.survivors[depth, click] = 0
    start, size = w.set_start[depth], w.set_size[depth]
    for shown in range(_BANG + 3):
        w.outcome_start[depth, shown] = 0
    for index in range(start, start + size):
        w.outcome_start[depth, w.shows[click, w.pool[depth, index]] + 2] += 1
    for shown in range(2, _BANG + 2):
        w.outcome_start[depth, shown] += w.outcome_start[depth, shown - 1]
    for index in range(start, start + size):
        layout = w.pool[depth, index]
        shown = w.shows[click, layout] + 1
        w.pool[depth + 1, w.outcome_start[depth, shown]] = layout
        w.outcome_start[depth, shown] += 1
    w.work += 3 * size + 40
    w.click[depth], w.click_wins[depth], w.outcome[depth] = click, 0, 0
    return True


@helper
def _leave(w: Work, depth: int) -> int:
    wins, entry = w.best_wins[depth], w.set_key[depth] & (MEMO_SIZE - 1)
    w.memo[entry, _KEY], w.memo[entry, _SEARCH] = w.set_key[depth], w.search
    w.memo[entry, _WINS], w.memo[entry, _EXACT] = wins, wins > w.to_beat[depth]
    return wins


@kernel
def search(space: Space, budget: int) -> int:
    """Sets `best_click`, to 0 if all win just once, and returns its wins. Over budget, the wins are 0."""
    w = space[0]
    _tabulate(w)
    budget += w.work
    depth = w.best_click = 0
    wins = _enter(w, depth, depth, w.layout_count, depth)
    if wins != _UNKNOWN:
        return wins
    while w.work < budget:
        outcome = w.outcome[depth]
        if outcome < _BANG:
            start, stop = w.outcome_start[depth, outcome] + 0, w.outcome_start[depth, outcome + 1] + 0
            # Even if every later outcome is won, this one must beat this much for the click to be best.
            needed = w.best_wins[depth] - w.click_wins[depth] - (w.outcome_start[depth, _BANG] - stop)
            if wins == _UNKNOWN:
                wins = _enter(w, depth + 1, start, stop - start, needed)
            if wins == _UNKNOWN:
                depth += 1
                continue
            w.click_wins[depth] = w.click_wins[depth] + wins if wins > needed else 0
            w.outcome[depth] = outcome + 1 if wins > needed else _BANG
            wins = _UNKNOWN
            continue
        if w.click_wins[depth] > w.best_wins[depth]:
            w.best_wins[depth] = w.click_wins[depth]
            if depth == 0:
                w.best_click = w.endgame_cells[w.click[0]]
        if not _next_click(w, depth):
            wins = _leave(w, depth)
            if depth == 0:
                return wins
            depth -= 1
    return 0
