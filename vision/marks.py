"""Flags, question marks and mines in a look that no skin knows.

A game may draw these as anything, so where they lie counts for as much as their shape.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from solver.board import Board, Cell
from solver.rules import obeys_rules
from vision.cells import Looks
from vision.classify import TEMPLATE_MEANINGS, Values
from vision.examples import distance_to, group_glyphs
from vision.masks import Mask, around, mask_of

SURE_PICTURE = 0.9


@dataclass(frozen=True)
class _Kind:
    """Cells that show the same picture."""

    where: Mask
    looks: Looks
    on_covered: bool
    on_open: bool

    def likeness(self, meaning: int) -> float:
        return float(np.median(self.looks.likeness[:, meaning == TEMPLATE_MEANINGS]))

    def resembles(self, meaning: int, least: float, lead: float = 0) -> bool:
        """`lead` is how far ahead of it another symbol may be."""
        rivals = (TEMPLATE_MEANINGS > 8) | (not self.on_covered)
        best = float(np.median(self.looks.likeness, axis=0)[rivals].max())
        return self.likeness(meaning) >= max(least, best - lead)

    @property
    def is_flag(self) -> bool:
        if self.on_open:
            return self.resembles(Cell.FLAG, SURE_PICTURE)
        return self.resembles(Cell.FLAG, 0.83, 0.04) and self.likeness(Cell.FLAG) > self.likeness(
            Cell.QUESTION
        )

    @property
    def stands_alone(self) -> bool:
        """As the mine that was hit does."""
        return len(self.looks) == 1 and not self.on_covered

    @property
    def is_round(self) -> bool:
        centred = np.median(self.looks.offset) < 0.15 and np.median(self.looks.size) > 0.3
        return bool(centred) and self.resembles(Cell.MINE, 0.78, 0.01)


def read_marks(cells: Looks, values: Values) -> Values:
    """Adds the marks and mines to a board whose numbers, blanks and covered cells are read."""
    values, kinds = values.copy(), _kinds(cells, values)
    mines = _mines(kinds, values)
    for kind in mines:
        values[kind.where] = Cell.MINE
    kinds = [kind for kind in kinds if (values[kind.where] == Cell.UNREADABLE).all()]
    flag = next((kind for kind in kinds if kind.is_flag), None)
    if (
        kinds
        and (flag is None or len(kinds[0].looks) > 3 * len(flag.looks))
        and _lies_on_mines(kinds[0], values)
    ):
        flag = kinds[0]
    for kind in kinds:
        if kind is flag or (flag and _same_flag(kind, flag)):
            values[kind.where] = Cell.FLAG
        elif kind.resembles(Cell.CROSSED_FLAG, SURE_PICTURE) and (mines or kind.stands_alone):
            values[kind.where] = Cell.CROSSED_FLAG
        elif _is_question(kind, flag, lost=bool(mines)):
            values[kind.where] = Cell.QUESTION
    return values


def _kinds(cells: Looks, values: Values) -> list[_Kind]:
    flat = values.ravel()
    left = ~cells.plain & (flat == Cell.UNREADABLE)
    flags, queries = (
        cells.likeness[:, meaning == TEMPLATE_MEANINGS][:, 0] for meaning in (Cell.FLAG, Cell.QUESTION)
    )
    covered = flat == Cell.COVERED
    if not covered.any():  # a won game may have only flags left
        covered = left & (flags >= np.maximum(cells.likeness.max(axis=1), 0.83))
    to_covered, to_open = (distance_to(cells, cells[chosen]) for chosen in (covered, flat <= 9))
    on_covered, on_open = to_covered < np.minimum(2.5, to_open), to_open < np.minimum(2, to_covered)
    queried = ~on_open & (queries > np.maximum(flags - 0.02, 0.88))
    kinds = []
    for members in (np.flatnonzero(left & part) for part in (on_open, queried, ~on_open & ~queried)):
        for group in (members[group] for group in group_glyphs(cells[members])):
            tile = bool(on_covered[group].mean() > 0.5), bool(on_open[group[0]])
            kinds.append(_Kind(mask_of(group, values.shape), cells[group], *tile))
    return sorted(kinds, key=lambda kind: -len(kind.looks))


def _mines(kinds: list[_Kind], values: Values) -> list[_Kind]:
    """A lost game shows the mine that was hit, or all the mines that have no flag."""
    others = [kind for kind in kinds if not kind.is_flag and not kind.resembles(Cell.QUESTION, 0.8)]
    found = [kind for kind in others if kind.is_round and not kind.on_covered]
    pictures = np.any([kind.where for kind in kinds], axis=0) if kinds else np.zeros(values.shape, bool)
    numbers = values <= 8
    if (around(pictures)[numbers] < values[numbers]).any():
        # Some mines are still hidden, so only the one that was hit can show.
        found = [kind for kind in found if kind.stands_alone and kind.resembles(Cell.MINE, SURE_PICTURE)]
        rest = [kind for kind in others if kind.is_round and len(kind.looks) > 1]
        found = found if len(found) == 1 and not rest else []
    else:
        unflagged = np.any([kind.where for kind in others], axis=0) if others else np.zeros_like(pictures)
        # Nobody flags cells that no number touches.
        beyond = np.count_nonzero(unflagged & (around(values <= Cell.UNKNOWN_NUMBER) == 0))
        beside_flags = any(kind.is_flag for kind in kinds)
        beside_marks = beside_flags or any(kind.on_covered for kind in kinds)
        if beyond >= max(3, 0.15 * np.count_nonzero(unflagged)) or found:
            found += [kind for kind in others if kind.is_round and kind.on_covered and beside_flags]
            found += [kind for kind in others if kind.on_open or (kind.where & (around(numbers) == 0)).any()]
        else:
            found = [kind for kind in others if kind.on_open and beside_marks and len(kind.looks) > 2]
    shown, mines = values.copy(), []
    for kind in found:
        trial = np.where(kind.where, Cell.MINE, shown).astype(np.int8)
        if not kind.resembles(Cell.CROSSED_FLAG, SURE_PICTURE) and obeys_rules(Board(trial)):
            shown = trial
            mines.append(kind)
    return mines


def _lies_on_mines(kind: _Kind, values: Values) -> bool:
    """Whether a picture of no known shape is used as flags are: again and again, beside numbers, on mines."""
    if kind.on_open or len(kind.looks) < 3 or kind.resembles(Cell.QUESTION, 0.8):
        return False
    trial = np.where(kind.where, Cell.MINE, values).astype(np.int8)
    return bool((around(values <= 8)[kind.where] > 0).all()) and obeys_rules(Board(trial))


def _same_flag(kind: _Kind, flag: _Kind) -> bool:
    """Lighting can change a flag's outline, but not the colour of its cloth."""
    if _cloth(flag) is None:
        clear = kind.is_flag and kind.likeness(Cell.FLAG) > kind.likeness(Cell.QUESTION) + 0.03
        return clear and _shares_colour(kind, flag) and _shares_shape(kind, flag, 0.9)
    near = kind.on_covered and kind.resembles(Cell.FLAG, 0.84, 0.03)
    return (kind.is_flag or near) and _shares_colour(kind, flag)


def _cloth(kind: _Kind) -> np.ndarray | None:
    """The direction of the strongest colour that the picture adds to its tile, if it adds any."""
    colours = np.median(kind.looks.sketch, axis=0).reshape(-1, 3)
    face = np.median(kind.looks.face, axis=0)
    hues = colours - colours.mean(axis=1, keepdims=True)
    vivid = np.linalg.norm(hues, axis=1)
    added = np.linalg.norm(hues - (face - face.mean()), axis=1)
    best = int(np.minimum(vivid, added).argmax())
    return hues[best] / vivid[best] if min(vivid[best], added[best]) > 30 else None


def _shares_colour(kind: _Kind, flag: _Kind) -> bool:
    one, other = _cloth(kind), _cloth(flag)
    return one is other if one is None or other is None else bool(one @ other > 0.6)


def _shares_shape(kind: _Kind, flag: _Kind, least: float) -> bool:
    return bool(np.median(kind.looks.shape @ flag.looks.shape[0]) > least)


def _is_question(kind: _Kind, flag: _Kind | None, lost: bool) -> bool:
    """A game has one flag, so a second mark in another colour is a query, whatever its shape."""
    if flag and _cloth(flag) is not None and _shares_colour(kind, flag):
        return kind.resembles(Cell.QUESTION, max(SURE_PICTURE, kind.likeness(Cell.FLAG) + 0.04))
    if kind.resembles(Cell.QUESTION, 0.8 if kind.on_covered else SURE_PICTURE):
        return len(kind.looks) > 1 or kind.likeness(Cell.QUESTION) > kind.likeness(Cell.FLAG) + 0.04
    if lost or flag is None or kind.on_open or _cloth(flag) is None:
        return False
    if len(kind.looks) == 1 and kind.is_flag:
        return False
    return _cloth(kind) is not None and not _shares_colour(kind, flag) and _shares_shape(kind, flag, 0.8)
