"""Slow, plain answers to check the solver against, and small boards to ask about."""

from functools import cache

import numpy as np
from hypothesis import strategies as st

from solver.board import Board, Cell, positions
from solver.game import uncover


def all_layouts(board):
    """Every set of mines that fits, by backtracking. With no total, every total is allowed."""
    unknown = positions(~board.opened & (board.cells != Cell.MINE))
    numbers = [(board.cells[cell], set(board.neighbours(cell))) for cell in positions(board.cells < 9)]

    def extend(mines, done):
        left = set(unknown[done:])
        if any(not 0 <= number - len(near & mines) <= len(near & left) for number, near in numbers):
            return
        if board.mines is not None and not 0 <= board.mines - len(mines) <= len(left):
            return
        if not left:
            yield mines
            return
        yield from extend(mines, done + 1)
        yield from extend(mines | {unknown[done]}, done + 1)

    return list(extend(frozenset(positions(board.cells == Cell.MINE)), 0))


def wins_by_click(board):
    """For each covered cell, in how many layouts best play wins after opening it."""
    cells = positions(board.covered)
    shown = []
    for mines in all_layouts(board):
        shown.append({c: None if c in mines else len(mines & set(board.neighbours(c))) for c in cells})

    def after(cell, layouts):
        outcomes = {shown[index][cell] for index in layouts} - {None}
        return [frozenset(i for i in layouts if shown[i][cell] == outcome) for outcome in outcomes]

    @cache
    def wins(layouts):
        splits = [split for cell in cells if (split := after(cell, layouts)) != [layouts]]
        return 1 if len(layouts) == 1 else max(sum(map(wins, split)) for split in splits)

    return {cell: sum(map(wins, after(cell, frozenset(range(len(shown)))))) for cell in cells}


def scattered_board(width, height, density, opened, seed):
    """A true layout, and a board on which the share `opened` of its safe cells is open."""
    random = np.random.default_rng(seed)
    layout = random.random((height, width)) < density
    shown = ~layout & (random.random(layout.shape) < opened)
    return layout, Board(np.where(shown, uncover(layout), Cell.COVERED), int(layout.sum()))


@st.composite
def small_boards(draw):
    """Boards of up to 12 unknown cells, with every kind of cell, some of them impossible."""
    seed = draw(st.integers(0, 10**6))
    random = np.random.default_rng(seed)
    layout, board = scattered_board(*random.integers(1, 7, 2), random.uniform(0.1, 0.5), 0.5, seed)
    cells = board.cells.copy()
    for cell in random.permutation(positions(board.covered))[12:]:
        cells[tuple(cell)] = uncover(layout)[tuple(cell)]
    for _ in range(random.integers(3)):
        cells[tuple(random.integers(cells.shape))] = random.integers(16)
    return Board(cells, [None, board.mines, board.mines, board.mines + 1][random.integers(4)])
