"""The patterns that players learn, and how to recognise each among a board's numbers.

A match only supplies the name. What the pattern settles is found by listing the layouts of its numbers,
so a name can never claim a cell that those numbers do not prove.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from solver.board import Position, positions
from solver.reasons.suppositions import Frontier


class Pattern(StrEnum):
    """From the easiest to the hardest."""

    BASIC = "basic"
    ONE_ONE = "1-1"
    ONE_TWO = "1-2"
    HOLE = "hole"
    TRIANGLE = "triangle"
    ONE_TWO_ONE = "1-2-1"
    ONE_TWO_TWO_ONE = "1-2-2-1"
    ONE_THREE_ONE = "1-3-1 corner"
    TWO_TWO_TWO = "2-2-2 corner"
    SPLIT_TWO = "1>2<1"
    CHAIN = "chain"
    COUNTING = "mine counting"


RULES = {
    Pattern.BASIC: "a number equals its covered neighbours, or its known mines",
    Pattern.ONE_ONE: "one 1's cells lie within another 1's, whose other cells are safe",
    Pattern.ONE_TWO: "the cells that a 2 shares with a 1 hold one mine at most, so its other cell is a mine",
    Pattern.HOLE: "the two cells beside a gap hold the mine of both 1s, whose other cells are safe",
    Pattern.TRIANGLE: "two numbers share three cells, and the difference between them settles the others",
    Pattern.ONE_TWO_ONE: "along a wall, the mines lie beside the 1s, and the 1s' other cells are safe",
    Pattern.ONE_TWO_TWO_ONE: "along a wall, the mines lie beside the 2s, and the 1s' other cells are safe",
    Pattern.ONE_THREE_ONE: "the corner is a mine, the 1s give the 3 the rest, and their own cells are safe",
    Pattern.TWO_TWO_TWO: "the corner is safe, and the outer 2s' own cells are mines",
    Pattern.SPLIT_TWO: "the 2's mines fall one in each 1's cells, so the 1s' other cells are safe",
    Pattern.CHAIN: "groups of one mine hang together, so that one choice decides them all",
    Pattern.COUNTING: "the number of mines that are left settles the cell",
}
WALLS = (Pattern.ONE_TWO_ONE, Pattern.ONE_TWO_TWO_ONE)

# A digit is the mines that a number still needs, and a dot is a cell in doubt. The two numbers at the ends
# may touch more such cells, and the others may not.
_DRAWINGS = {
    Pattern.ONE_TWO_TWO_ONE: ("....", "1221"),
    Pattern.ONE_TWO_ONE: ("...", "121"),
    Pattern.ONE_THREE_ONE: ("...", "13.", " 1."),
    Pattern.TWO_TWO_TWO: ("...", "22.", " 2."),
}


class Match(NamedTuple):
    pattern: Pattern
    numbers: tuple[Position, ...]
    settled: dict[Position, bool]
    """True for a mine."""


class _Shape(NamedTuple):
    """A drawing in one orientation. Places are counted from its second number."""

    pattern: Pattern
    numbers: list[Position]
    needs: list[int]
    cells: list[Position]


def _shapes() -> Iterator[_Shape]:
    for pattern, rows in _DRAWINGS.items():
        drawing = np.array([list(row) for row in rows])
        for turns in range(4):  # each drawing is its own mirror image
            turned = np.rot90(drawing, turns)
            numbers = positions(np.char.isdigit(turned))
            numbers.sort(key=lambda cell: cell if turns % 2 == 0 else (cell[0], -cell[1]))
            away = -numbers[1][0], -numbers[1][1]
            needs = [int(turned[number]) for number in numbers]
            yield _Shape(pattern, _moved(numbers, away), needs, _moved(positions(turned == "."), away))


def _moved(cells: list[Position], by: Position) -> list[Position]:
    return [(row + by[0], column + by[1]) for row, column in cells]


_SHAPES = list(_shapes())


def match_shape(frontier: Frontier, number: Position) -> Match | None:
    """The wall or corner pattern that has this number second."""
    if len(frontier.unknown(number)) not in (3, 5) or frontier.need(number) < 2:
        return None
    for shape in _SHAPES:
        numbers, cells = _moved(shape.numbers, number), set(_moved(shape.cells, number))
        if (
            all(each in frontier.around for each in numbers)
            and [frontier.need(each) for each in numbers] == shape.needs
            and {cell for inner in numbers[1:-1] for cell in frontier.unknown(inner)} == cells
            and (match := _match(frontier, shape.pattern, numbers))
        ):
            return match
    return None


def match_split_two(frontier: Frontier, two: Position) -> Match | None:
    if frontier.need(two) != 2:
        return None
    cells = set(frontier.unknown(two))
    ones = [number for number in frontier.partners(two) if frontier.need(number) == 1]
    for one, other in combinations(ones, 2):
        if cells <= {*frontier.unknown(one), *frontier.unknown(other)} and (
            match := _match(frontier, Pattern.SPLIT_TWO, [one, two, other])
        ):
            return match
    return None


def name_pair(frontier: Frontier, less: Position, more: Position) -> Pattern | None:
    """The name of two numbers that settle some cell. `less` needs no more mines than `more`."""
    shared = [cell for cell in frontier.unknown(less) if cell in frontier.unknown(more)]
    needs = frontier.need(less), frontier.need(more)
    if len(shared) == 3:
        return Pattern.TRIANGLE
    if needs == (1, 1):
        (row, column), (last_row, last_column) = shared[0], shared[-1]
        in_line = sorted((abs(row - last_row), abs(column - last_column))) == [0, 2]
        gap = (row + last_row) // 2, (column + last_column) // 2
        return Pattern.HOLE if len(shared) == 2 and in_line and gap in frontier.around else Pattern.ONE_ONE
    return Pattern.ONE_TWO if needs == (1, 2) else None


def name_contradiction(frontier: Frontier, numbers: Sequence[Position]) -> Pattern | None:
    """A chain runs through groups of one mine, and may end at any number."""
    return Pattern.CHAIN if sum(frontier.need(number) != 1 for number in numbers) <= 1 else None


def _match(frontier: Frontier, pattern: Pattern, numbers: list[Position]) -> Match | None:
    """None if the numbers settle nothing, or if one of them is enough by itself."""
    groups = [(frontier.unknown(number), frontier.need(number)) for number in numbers]
    if any(len(cells) == need for cells, need in groups):
        return None
    choices = product(*(combinations(cells, need) for cells, need in groups))
    layouts = [
        mines
        for mines in ({cell for chosen in choice for cell in chosen} for choice in choices)
        if all(len(mines.intersection(cells)) == need for cells, need in groups)
    ]
    always, ever = set.intersection(*layouts), set.union(*layouts)
    touched = sorted({cell for cells, _ in groups for cell in cells})
    settled = {cell: cell in always for cell in touched if cell in always or cell not in ever}
    return Match(pattern, tuple(numbers), settled) if settled else None
