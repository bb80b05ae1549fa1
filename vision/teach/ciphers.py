"""Boards whose numbers are dots, colours or pictures. Only the rules can say which kind of cell is which."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from vision.cells.distances import tile_distances
from vision.cells.masks import COVERED, FLAG, QUESTION, UNKNOWN_NUMBER, UNREADABLE, Cells, Mask, around
from vision.decode.numbers import possible_numbers
from vision.teach.stack import Stack
from vision.thresholds import FEWEST_NUMBERS, NEIGHBOURING_TILE

MOST_KINDS = 16
MOST_MARKS = 2


def split_cipher(stack: Stack) -> Cells | None:
    """The stack as covered cells, marks and unknown numbers, or None if the rules allow no such split."""
    kinds = stack.kinds(stack.on_board)
    if not 3 <= len(kinds) <= MOST_KINDS:
        return None
    firsts = [int(stack.members(kind)[0]) for kind in kinds]
    plain, features = stack.glyphs.plain[firsts], stack.glyphs.features[firsts]
    same_tile = tile_distances(features, features) < NEIGHBOURING_TILE / 2
    covers = [at for at in range(len(kinds)) if plain[at] or at == 0][:4]
    # Calling a kind covered never breaks a rule, so the reading that needs the fewest such kinds is best.
    for extra in range(MOST_MARKS + 1):
        found = []
        for cover in covers:
            evident = np.flatnonzero(same_tile[cover] & ~plain).tolist()
            evident = evident if len(evident) <= MOST_MARKS else []  # in some games all stand on that tile
            others = [at for at in range(len(kinds)) if at != cover and at not in evident]
            for marks in combinations(others, extra):
                numbers = [kinds[at] for at in others if at not in marks]
                cells = stack.spread(np.array(UNREADABLE))
                cells[kinds[cover]] = COVERED
                if _can_be_numbers(cells, numbers):
                    cells[np.any(numbers, axis=0)] = UNKNOWN_NUMBER
                    _add_marks(stack, cells, [kinds[at] for at in sorted({*evident, *marks} - {cover})])
                    found.append(cells)
        if found:
            return max(found, key=lambda cells: np.count_nonzero(cells == UNKNOWN_NUMBER))
    return None


def _can_be_numbers(cells: Cells, kinds: list[Mask]) -> bool:
    if not 2 <= len(kinds) <= 9:
        return False
    opened = np.any(kinds, axis=0)
    frontier = opened & (around(~opened & (cells != UNKNOWN_NUMBER)) > 0)
    return int(frontier.sum()) >= FEWEST_NUMBERS and all(possible_numbers(cells, kinds))


def _add_marks(stack: Stack, cells: Cells, kinds: list[Mask]) -> None:
    """A kind that is no number is a mark if it looks like one. Otherwise it stays unreadable."""
    for kind in kinds:
        meaning = int(stack.glyphs.scores[stack.members(kind)].mean(axis=0).argmax())
        if meaning in (FLAG, QUESTION):
            cells[kind] = meaning
