"""Reads what can be read in the pictures, settles the rest by the rules or by asking, and keeps examples."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from solver.board import State, positions
from vision.board_reader import BoardReader, Reading
from vision.cells.cut import cut_cells
from vision.cells.masks import UNKNOWN_NUMBER, UNREADABLE, Cells, around
from vision.decode.numbers import possible_numbers
from vision.errors import NoBoard, VisionError
from vision.evidence.glyphs import weigh_glyphs
from vision.grid import Grid, Picture
from vision.labels import Label
from vision.locate import find_grids
from vision.panel import has_red_panel
from vision.reader import read_grid
from vision.rules import is_possible
from vision.skins import Habits, Look, Skin, built_in_skins, check_name
from vision.teach.ciphers import split_cipher
from vision.teach.stack import Stack

Ask = Callable[[Picture, list[int]], int | None]
"""Is shown a cell and the numbers that it can be. Answers with one of them, or None for "don't know"."""


@dataclass(frozen=True)
class Learned:
    skin: Skin
    unknown: list[str]
    """What the pictures did not show or settle, such as "7", "flag" or "a lost game"."""
    unused: tuple[int, ...] = ()
    """The pictures, by index, that the new skin cannot read."""


def learn_from_pictures(
    pictures: Sequence[Picture],
    name: str,
    mines: int | None = None,
    ask: Ask | None = None,
    labels: Mapping[int, Label] | None = None,
) -> Learned:
    """Learns one game's look. Nothing is saved. Raises VisionError if no picture shows a game under way.

    `ask` is called only for a kind of cell that the rules leave open. `labels` say, by a picture's index,
    what its cells are. A labelled picture is left out if it has no grid of its label's size.
    """
    check_name(name)
    grids = [find_grids(picture) for picture in pictures]
    labels = labels or {}
    for at, label in labels.items():
        grids[at] = [grid for grid in grids[at] if grid.shape == label.board.cells.shape]
    if not any(grids):
        raise NoBoard(
            "No grid has the size that its label gives."
            if labels
            else "There is no grid of cells to learn from."
        )
    boards, stack, cells = _by_labels_or_digits(pictures, grids, labels) or _as_cipher(pictures, grids)
    theme = stack.theme(_settled(stack, cells, mines if len(boards) == 1 else None, ask))
    assert theme
    picture, grid = boards[0]
    habits = Habits(levels=((*grid.shape[::-1], mines),) if mines else ())
    skin = Skin(name, Look((theme,), red_panel=has_red_panel(picture, grid)), habits, learned=True)
    unused = tuple(
        at for at, each in enumerate(pictures) if not any(_reads(each, one, skin) for one in grids[at])
    )
    if len(unused) == len(pictures):
        raise VisionError("The cells vary too much for their look to be learned. Try a sharper screenshot.")
    return Learned(inherit_from_built_in(skin, picture, grid), skin.unknown(), unused)


def inherit_from_built_in(skin: Skin, picture: Picture, grid: Grid) -> Skin:
    """Adds the counter and habits of a built-in skin that fits too, since a learned one takes its place."""
    other = read_grid(picture, grid, built_in_skins()).skin
    if other is None:
        return skin
    found = {name: habit for name, habit in vars(skin.habits).items() if habit != getattr(Habits(), name)}
    look = replace(skin.look, counter=other.look.counter)
    about = f"Has the counter and habits of {other.name}"
    return replace(skin, look=look, habits=replace(other.habits, **found), about=about)


_Start = tuple[list[tuple[Picture, Grid]], Stack, Cells]
"""The boards that are learned from, their stack, and its cells as far as they are known."""


def _by_labels_or_digits(
    pictures: Sequence[Picture], grids: list[list[Grid]], labels: Mapping[int, Label]
) -> _Start | None:
    boards, cells = [], []
    for at, (picture, candidates) in enumerate(zip(pictures, grids, strict=True)):
        readings = (BoardReader(grid).read(picture) for grid in candidates)
        if at in labels and candidates:
            boards.append((picture, candidates[0]))
            cells.append(_trusted(labels[at]).ravel())
        elif reading := next((each for each in readings if _shows_digits(picture, each)), None):
            boards.append((picture, reading.grid))
            cells.append(reading.board.cells.ravel())
    if not boards:
        return None
    stack = Stack(boards)
    return boards, stack, stack.spread(np.concatenate(cells))


def _shows_digits(picture: Picture, reading: Reading) -> bool:
    """The rules can name some letters or dots too, but one that resembles a digit would then be misread."""
    ones = positions(reading.board.cells == 1)[:1]
    if not (reading.confirmed and ones):
        return reading.confirmed and bool((reading.board.cells != UNKNOWN_NUMBER).all())
    return bool(weigh_glyphs(cut_cells(picture, reading.grid, ones)).scores.argmax() == 1)


def _trusted(label: Label) -> Cells:
    """A label's cells, less those that it says cannot be seen well."""
    cells = label.board.cells.copy()
    for cell in label.excused & set(np.ndindex(cells.shape)):
        cells[cell] = UNREADABLE
    return cells


def _as_cipher(pictures: Sequence[Picture], grids: list[list[Grid]]) -> _Start:
    boards = []
    for picture, candidates in zip(pictures, grids, strict=True):
        ciphers = (grid for grid in candidates if split_cipher(Stack([(picture, grid)])) is not None)
        if grid := next(ciphers, None):
            boards.append((picture, grid))
    if not boards:
        raise NoBoard(
            "No picture shows numbers that obey the rules of Minesweeper. "
            "Take one in the middle of a game, with many cells open and the whole board in view."
        )
    stack = Stack(boards)
    if (cells := split_cipher(stack)) is None:
        raise VisionError("The pictures do not seem to show the same game in the same theme.")
    return boards, stack, cells


def _settled(stack: Stack, cells: Cells, mines: int | None, ask: Ask | None) -> Cells:
    """The cells with each kind of unknown number named: by the rules, or else by asking."""
    cells, left = cells.copy(), stack.kinds((cells == UNKNOWN_NUMBER) & stack.on_board)
    if mines is not None and not (
        is_possible(cells, mines) and all(possible_numbers(cells, left, (), mines))
    ):
        raise VisionError(f"The board cannot have {mines} mines.")
    asked = 0  # the kinds that were asked about in vain stay at the front
    while left:
        options = possible_numbers(cells, left, set(cells[cells < UNKNOWN_NUMBER].tolist()), mines)
        at = next((at for at, numbers in enumerate(options) if len(numbers) == 1), None)
        if at is not None:
            cells[left.pop(at)], asked = options[at][0], asked - (at < asked)
        elif ask is None or asked == len(left) or not options[asked]:
            break
        elif (answer := ask(stack.picture_of(left[asked]), options[asked])) is None:
            asked += 1
        elif answer in options[asked]:
            cells[left.pop(asked)] = answer
        else:
            raise VisionError(f"That cell cannot be a {answer}: the numbers around it would not fit.")
    return cells


def _reads(picture: Picture, grid: Grid, skin: Skin) -> bool:
    """Whether the skin makes a likely game of the picture. Nonsense, too, can obey the rules."""
    reading = read_grid(picture, grid, [skin])
    if not reading.confirmed or reading.skin is None:
        return False
    cells = reading.board.cells
    # A blank opens its neighbours, so only a wrong flag stays shut beside one.
    shut_by_blank = reading.board.covered & (around(cells == 0, diagonals=False) > 0)
    return reading.state is State.LOST or bool(
        shut_by_blank.mean() < 0.03 and (cells == UNREADABLE).mean() < 0.1
    )
