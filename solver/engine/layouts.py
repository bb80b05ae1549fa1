"""Lists the layouts of a small position, or of a sealed part of a large one, from the last count."""

from __future__ import annotations

from solver.engine.jit import helper, kernel
from solver.engine.space import COVERED, MAX_ENDGAME_CELLS, Space, Work


@helper
def _extend(w: Work, layout: int, bits: int, mines: int, state: int, limit: int) -> bool:
    """Appends a copy of a partial layout with `bits` added. False if the list is full."""
    new = w.layout_count
    if new == limit:
        return False
    w.layouts[new], w.layout_mines[new], w.layout_state[new] = w.layouts[layout] | bits, mines, state
    w.layout_count += 1
    return True


@helper
def _spread(w: Work, layout: int, cells: int, mines: int, state: int, limit: int) -> bool:
    """Appends a partial layout with each way to put `mines` into the next `cells` cells."""
    bits = (1 << mines) - 1
    while bits < 1 << cells:
        if not _extend(w, layout, bits << w.endgame_size, w.layout_mines[layout] + mines, state, limit):
            return False
        if not bits:
            break
        lowest = bits & -bits  # step to the next larger integer with as many bits set
        bits = (bits + lowest) | ((bits ^ (bits + lowest)) >> 2) // lowest
    return True


@helper
def _drop_first(w: Work, count: int) -> None:
    w.layout_count -= count
    for new in range(w.layout_count):
        w.layouts[new], w.layout_mines[new] = w.layouts[count + new], w.layout_mines[count + new]
        w.layout_state[new] = w.layout_state[count + new]


@helper
def _list_groups(w: Work, first: int, last: int, whole: bool, limit: int) -> bool:
    """Follows only steps that lead to a whole layout, so the list never has to shrink."""
    w.layout_count, w.endgame_size = 1, 0
    w.layouts[0], w.layout_mines[0], w.layout_state[0] = 0, 0, w.first_state[first - 1]
    for group in range(first, last + 1):
        cells = w.first_member[group + 1] - w.first_member[group]
        count = w.layout_count
        for step in range(w.first_step[group], w.first_step[group + 1]):
            target, mines = w.step_to[step] + 0, w.step_mines[step] + 0
            for layout in range(count if w.alive[target] else 0):
                if w.layout_state[layout] != w.step_from[step]:
                    continue
                if (
                    whole
                    and not w.after[w.offset[target] + w.layout_mines[layout] + mines - w.fewest[target]]
                ):
                    continue
                if not _spread(w, layout, cells, mines, target, count + limit):
                    return False
        _drop_first(w, count)
        for index in range(cells):
            w.endgame_cells[w.endgame_size] = w.members[w.first_member[group] + index]
            w.endgame_size += 1
    return True


@helper
def _list_outside(w: Work, limit: int) -> bool:
    count, outside = w.layout_count, w.covered - w.member_count
    for layout in range(count):
        if not _spread(w, layout, outside, w.mines_left - w.layout_mines[layout], layout, count + limit):
            return False
    _drop_first(w, count)
    for cell in range(w.end):
        if w.cells[cell] == COVERED and not w.group_of[cell]:
            w.endgame_cells[w.endgame_size] = cell
            w.endgame_size += 1
    return True


@helper
def _is_sealed(w: Work, first: int, last: int) -> bool:
    """Whether a part has a fixed number of mines and no covered cell beside it.

    Then nothing outside it will ever tell anything about it.
    """
    start, end = w.first_state[first - 1], w.first_state[last]
    if w.most[end] - w.fewest[end] != w.most[start] - w.fewest[start]:
        return False
    for index in range(w.first_member[first], w.first_member[last + 1]):
        for side in range(8):
            cell = w.members[index] + w.around[side]
            if w.cells[cell] == COVERED and not first <= w.group_of[cell] <= last:
                return False
    return w.first_member[last + 1] - w.first_member[first] <= MAX_ENDGAME_CELLS


@kernel
def list_layouts(space: Space, whole: bool, limit: int) -> bool:
    """Lists the `whole` position, or else the first sealed part, if it has at most `limit` layouts."""
    w = space[0]
    first = 1
    while True:
        last = w.groups if whole else first
        while last < w.groups and w.part[last + 1] == first:
            last += 1
        if last > w.groups:
            return False
        small = w.covered <= MAX_ENDGAME_CELLS if whole else _is_sealed(w, first, last)
        listed = small and _list_groups(w, first, last, whole, limit)
        if whole or listed:
            return listed and (not whole or _list_outside(w, limit))
        first = last + 1
