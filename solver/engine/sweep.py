"""Turns the numbers into a graph whose paths are the layouts of the frontier.

Covered cells that touch the same numbers form a group: only how many mines it holds matters. The
groups are swept one by one. A *state* says how many mines each half-finished number has been given,
in three bits for each, and a *step* puts some mines into the next group. Partial layouts that reach
the same state have the same future, so they merge, and the graph stays small.

A *probe* is a cell that is imagined open with its number left free. It never finishes, so the graph
ends in one state for each number that it can show.
"""

from __future__ import annotations

from solver.engine.deduce import BLOCK_BITS, tally
from solver.engine.jit import helper
from solver.engine.space import CLEAR, COVERED, MAX_STATES, MAX_STEPS, SLOTS, TABLE_SIZE, Work

POSSIBLE, IMPOSSIBLE, TANGLED = 0, 1, 2

PROBE_SHIFT = 3 * SLOTS
_NO_SLOT, _LEFT_OUT = -1, -2
_PATIENCE = 8  # groups of waiting that count as much as one cell
_MIXER = 0x2545F4914F6CDD1D


@helper
def plan(w: Work, probe: int) -> bool:
    """Forms the groups and puts them in order. False if some number cannot be met."""
    for index in range(w.member_count):
        w.group_of[w.members[index]] = 0
    w.groups = w.member_count = w.slots_used = w.first_member[1] = w.first_check[1] = 0
    w.relaxed = False
    for index in range(w.number_count):
        number = w.numbers[index]
        covered, mines = tally(w, number)
        need = w.cells[number] - mines
        if need < 0 or need > covered:
            return False
        w.need[number], w.room[number], w.slot[number] = need, covered, _NO_SLOT
    index = part = 0
    while True:
        number = _nearest_to_finished(w)
        if not number:
            while index < w.number_count and not w.room[w.numbers[index]]:
                index += 1
            if index == w.number_count:
                break
            number = w.numbers[index]
            part = w.groups + 1
        _add_groups(w, number, probe, part)
    if probe:
        _add_groups(w, probe, probe, w.groups + 1)
    return True


@helper
def _nearest_to_finished(w: Work) -> int:
    """Finishing numbers early keeps few of them in the state. Age counts too, so that none is left behind."""
    best, least = 0, MAX_STATES
    used, slot = w.slots_used, 0
    while used:
        if used & 1:
            urgency = _PATIENCE * w.room[w.slot_holder[slot]] + w.slot_since[slot]
            if urgency < least:
                best, least = w.slot_holder[slot], urgency
        used >>= 1
        slot += 1
    return best


@helper
def _add_groups(w: Work, number: int, probe: int, part: int) -> None:
    """Groups the cells around `number` that are in no group yet."""
    for side in range(8):
        cell = number + w.around[side]
        touched = 0
        if w.cells[cell] == COVERED and not w.group_of[cell]:
            for other in range(8):
                touched |= BLOCK_BITS[other] * (w.cells[cell + w.around[other]] < CLEAR)
        w.signature[side] = touched * BLOCK_BITS[side]
    for side in range(8):
        signature = w.signature[side]
        if signature:
            group = w.groups = w.groups + 1
            w.part[group] = part
            for other in range(side, 8):
                if w.signature[other] == signature:
                    w.signature[other] = 0
                    w.members[w.member_count] = number + w.around[other]
                    w.group_of[number + w.around[other]] = group
                    w.member_count += 1
            w.first_member[group + 1] = w.member_count
            _add_checks(w, group, number + w.around[side], probe)


@helper
def _add_checks(w: Work, group: int, cell: int, probe: int) -> None:
    """Notes what the numbers around a group demand of it, and how it changes the state."""
    size = w.member_count - w.first_member[group]
    check = w.first_check[group]
    adds = finished = released = 0
    for side in range(8):
        number = cell + w.around[side]
        if w.cells[number] >= CLEAR:
            continue
        if number == probe:
            adds |= 1 << PROBE_SHIFT
            continue
        w.room[number] -= size
        if w.slot[number] == _NO_SLOT:
            _take_slot(w, number)
        slot = w.slot[number]
        if slot != _LEFT_OUT:
            w.check_shift[check] = 3 * slot
            w.check_need[check], w.check_room[check] = w.need[number], w.room[number]
            check += 1
            adds |= 1 << 3 * slot
            if not w.room[number]:
                finished |= 7 << 3 * slot
                released |= 1 << slot
    w.slots_used &= ~released
    w.adds[group], w.keeps[group], w.first_check[group + 1] = adds, ~finished, check


@helper
def _take_slot(w: Work, number: int) -> None:
    slot = 0
    while w.slots_used >> slot & 1:
        slot += 1
    if slot == SLOTS:
        w.slot[number] = _LEFT_OUT
        w.relaxed = True
    else:
        w.slot[number] = slot
        w.slot_holder[slot], w.slot_since[slot] = number, w.groups
        w.slots_used |= 1 << slot


@helper
def link(w: Work, budget: int, relax: bool) -> int:
    """Builds the graph in at most `budget` states.

    With `relax` it always fits, by forgetting numbers where it must. That only lets more layouts in,
    so what is certain in the relaxed graph is certain on the board.
    """
    if w.relaxed and not relax:
        return TANGLED
    w.key[0] = w.fewest[0] = w.most[0] = w.first_state[0] = w.first_step[1] = 0
    w.first_state[1] = 1
    forgotten = 0
    for group in range(1, w.groups + 1):
        first = w.first_state[group]
        limit = first + max(budget // w.member_count, 1) if relax else budget
        while not _link_group(w, group, forgotten, min(limit, MAX_STATES)):
            if not relax:
                return TANGLED
            varying = 0
            for state in range(first, w.first_state[group + 1]):
                varying |= w.key[state] ^ w.key[first]
            shift = 0
            while shift < PROBE_SHIFT and not varying >> shift & 7:
                shift += 3
            forgotten |= 7 << shift if varying else -1
            w.relaxed = True
        if w.first_state[group + 1] == first:
            return IMPOSSIBLE
        forgotten &= w.keeps[group]
    return POSSIBLE


@helper
def _link_group(w: Work, group: int, forgotten: int, limit: int) -> bool:
    """Adds the steps through one group and the states that they lead to. False if they are too many."""
    size = w.first_member[group + 1] - w.first_member[group]
    adds, keeps = w.adds[group] & ~forgotten, w.keeps[group] & ~forgotten
    first = states = w.first_state[group]
    steps = w.first_step[group]
    buckets = 64
    while buckets < min(2 * (size + 1) * (first - w.first_state[group - 1]), TABLE_SIZE):
        buckets *= 2
    fits = True
    for source in range(w.first_state[group - 1], first):
        key = w.key[source]
        least, most = 0, size
        for check in range(w.first_check[group], w.first_check[group + 1]):
            if not forgotten >> w.check_shift[check] & 1:
                missing = w.check_need[check] - (key >> w.check_shift[check] & 7)
                least, most = max(least, missing - w.check_room[check]), min(most, missing)
        for mines in range(least, most + 1):
            reached = (key + mines * adds) & keeps
            bucket = (reached * _MIXER >> 40) & (buckets - 1)
            while True:
                # The table is never wiped. An entry counts if it is a state of this group that points back.
                state = w.table[bucket] + 0
                if not (first <= state < states and w.home[state] == bucket):
                    state = w.table[bucket] = states
                    states += 1
                    w.key[state], w.home[state] = reached, bucket
                    w.fewest[state], w.most[state] = MAX_STATES, 0
                if w.key[state] == reached:
                    break
                bucket = (bucket + 1) & (buckets - 1)
            w.fewest[state] = min(w.fewest[state], w.fewest[source] + mines)
            w.most[state] = max(w.most[state], w.most[source] + mines)
            w.step_from[steps], w.step_to[steps], w.step_mines[steps] = source, state, mines
            steps += 1
        if states > limit or steps > MAX_STEPS - 10:
            fits = False
            break
    w.work += steps - w.first_step[group]
    w.first_state[group + 1], w.first_step[group + 1] = states, steps
    return fits
