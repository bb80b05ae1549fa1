"""Reads a board whose numbers are dots, colours or pictures. Only the rules can say which is which."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from solver.board import Board, Cell
from solver.rules import obeys_rules
from vision.cells import Looks
from vision.classify import TEMPLATE_MEANINGS, Values
from vision.examples import Indices, distance_to, group_glyphs, group_shades
from vision.masks import Mask, around
from vision.settle import possible_numbers

MOST_KINDS = 16
FEWEST_NUMBERS = 5
"""Fewer open cells than this fit the rules by chance."""


@dataclass(frozen=True)
class Cipher:
    """`values` has an unknown number wherever one of the `groups` of like cells lies."""

    values: Values
    groups: list[Mask]


def split_cells(cells: Looks, places: NDArray[np.intp]) -> Cipher | None:
    """Tells the covered cells and marks from the numbers, if the rules allow it.

    `places` holds each cell's index in `cells`, and -1 in the gaps between several boards.
    """
    plain = np.flatnonzero(cells.plain)
    kinds = [plain[group] for group in group_shades(cells[plain])] + group_glyphs(cells, MOST_KINDS + 1)
    if not 3 <= len(kinds) <= MOST_KINDS:
        return None
    masks = [np.isin(places, kind) for kind in kinds]
    by_size = sorted(range(len(kinds)), key=lambda index: -len(kinds[index]))
    covers = [index for index in by_size if cells.plain[kinds[index][0]] or index == by_size[0]][:4]
    evident = {cover: _evident_marks(cells, kinds, cover) for cover in covers}
    # Calling a kind covered never breaks a rule, so the reading that needs the fewest such kinds is best.
    for extra in range(3):
        found = []
        for cover in covers:
            others = [index for index in by_size if index != cover and index not in evident[cover]]
            for marks in combinations(others, extra):
                numbers = [masks[index] for index in others if index not in marks]
                values = np.where(places < 0, Cell.UNKNOWN_NUMBER, Cell.UNREADABLE).astype(np.int8)
                values[masks[cover]] = Cell.COVERED
                if _can_be_numbers(values, numbers):
                    values[np.any(numbers, axis=0)] = Cell.UNKNOWN_NUMBER
                    found.append((Cipher(values, numbers), [*evident[cover], *marks]))
        if found:
            cipher, shut = max(found, key=lambda each: np.count_nonzero(each[0].groups))
            for index in sorted(shut, key=by_size.index):
                cipher.values[masks[index]] = _mark(cells[kinds[index]], masks[index], cipher.values)
            return cipher
    return None


def _evident_marks(cells: Looks, kinds: list[Indices], cover: int) -> list[int]:
    """Glyphs that stand on the covered tile."""
    distances = distance_to(cells, cells[kinds[cover]])
    drawn = [index for index, kind in enumerate(kinds) if index != cover and not cells.plain[kind[0]]]
    marks = [index for index in drawn if np.median(distances[kinds[index]]) < 1.2]
    return marks if len(marks) <= 3 else []  # in some games every glyph does


def _can_be_numbers(values: Values, groups: list[Mask]) -> bool:
    if not 2 <= len(groups) <= 9:
        return False
    opened = np.any(groups, axis=0)
    frontier = opened & (around(~opened & (values != Cell.UNKNOWN_NUMBER)) > 0)
    return int(frontier.sum()) >= FEWEST_NUMBERS and all(possible_numbers(values, groups))


def _mark(looks: Looks, where: Mask, values: Values) -> int:
    """What a kind of cell that is no number means. Of a game's marks, the flag is the commonest."""
    if looks.plain.all():
        # A second plain tile is the other colour of a chequer if it alternates with the first.
        alternates = not (around(where, diagonals=False)[where] > 0).any() and len(looks) > 0.5 * np.sum(
            values == Cell.COVERED
        )
        return Cell.COVERED if alternates else Cell.UNREADABLE
    likeness = np.median(looks.likeness, axis=0)
    meaning = int(TEMPLATE_MEANINGS[likeness.argmax()])
    if likeness.max() > 0.88 and meaning == Cell.MINE:
        shown = np.where(where, meaning, values).astype(np.int8)
        return meaning if (values == Cell.FLAG).any() and obeys_rules(Board(shown)) else Cell.UNREADABLE
    if likeness.max() > 0.88 and meaning == Cell.QUESTION:
        return meaning
    return Cell.UNREADABLE if (values == Cell.FLAG).any() else Cell.FLAG
