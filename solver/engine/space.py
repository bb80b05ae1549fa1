"""The engine's working memory: one record, so that kernels allocate nothing and pass one pointer.

Its sizes are the memory budget. The system only hands over the pages that a board really touches.
Kernels take the `Space`, an array of one record; helpers take that record, called `w`.

A cell is an index into the board laid out row by row, with two cells of wall on every side.
"""

from __future__ import annotations

from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solver.engine.jit import Array
from solver.levels import MAX_CELLS

Work: TypeAlias = Any

# What `cells` holds besides the numbers 0 to 8.
CLEAR = 9  # no mine, but its number is not known
COVERED = 10
MINE = 13
WALL = 16

MAX_PADDED = 5 * (MAX_CELLS + 4)  # a board of one row has the most wall
MAX_STATES = 1_000_000
MAX_STEPS = 2 * MAX_STATES + 100
MAX_WEIGHTS = 8_000_000
TABLE_SIZE = 1 << 21
SLOTS = 20
MAX_LAYOUTS = 20_000  # in an endgame
MAX_ENDGAME_CELLS = 62  # a layout is the bits of one integer
MEMO_SIZE = 1 << 16
MAX_RATED = 128  # guesses that one lookahead compares
FEATURES = 29

_LIST = MAX_CELLS + 24
_DEPTH = MAX_ENDGAME_CELLS + 2

_FIELDS = [
    # The position
    ("stride", "i8"),
    ("end", "i8"),  # one past the last cell in use
    ("covered", "i8"),  # how many cells are neither open nor proven
    ("mines_left", "i8"),  # the total less the proven mines
    ("use_total", "?"),
    ("blunder", "?"),  # a simulated game showed a mine under a cell that was called safe
    ("work", "i8"),  # a running count of steps, for budgets
    ("around", "i8", 8),  # from a cell to its neighbours
    ("cells", "i1", MAX_PADDED),
    # Numbers (deduce.py)
    ("queue_size", "i8"),
    ("queue", "i8", _LIST),
    ("queued", "u1", MAX_PADDED),
    ("unmet", "u1", MAX_PADDED),  # is this a number with a covered neighbour?
    ("number_count", "i8"),
    ("numbers", "i8", _LIST),  # all such numbers
    # The plan of a sweep (sweep.py). Groups count from 1; group 0 is the cells off the frontier.
    ("need", "i1", MAX_PADDED),
    ("room", "i1", MAX_PADDED),
    ("slot", "i1", MAX_PADDED),
    ("slots_used", "i8"),
    ("slot_holder", "i8", SLOTS),
    ("slot_since", "i8", SLOTS),
    ("signature", "i8", 8),
    ("relaxed", "?"),  # some numbers were left out
    ("groups", "i8"),
    ("group_of", "i4", MAX_PADDED),
    ("member_count", "i8"),
    ("members", "i8", _LIST),
    ("first_member", "i8", _LIST),
    ("part", "i4", _LIST),  # the first group of the independent part that a group lies in
    ("adds", "i8", _LIST),
    ("keeps", "i8", _LIST),
    ("first_check", "i8", _LIST),
    ("check_shift", "i1", 8 * _LIST),
    ("check_need", "i1", 8 * _LIST),
    ("check_room", "i1", 8 * _LIST),
    # The graph of a sweep (sweep.py)
    ("first_state", "i8", _LIST),
    ("first_step", "i8", _LIST),
    ("key", "i8", MAX_STATES + 24),
    ("fewest", "i4", MAX_STATES + 24),
    ("most", "i4", MAX_STATES + 24),
    ("home", "u4", MAX_STATES + 24),
    ("table", "u4", TABLE_SIZE + 24),
    ("step_from", "u4", MAX_STEPS),
    ("step_to", "u4", MAX_STEPS),
    ("step_mines", "u1", MAX_STEPS),
    # Weights (weigh.py)
    ("odds", "f8"),
    ("ways", "f8", (9, 9)),
    ("log_factorial", "f8", _LIST),
    ("offset", "u4", MAX_STATES + 24),
    ("alive", "u1", MAX_STATES + 24),
    ("before", "f8", MAX_WEIGHTS + 24),
    ("after", "f8", MAX_WEIGHTS + 24),
    ("rest", "f8", _LIST),
    ("rest_from", "i8"),
    ("log_scale", "f8"),
    ("log_layouts", "f8"),
    ("group_risk", "f8", _LIST),
    # 50/50s (fifties.py)
    ("risk", "f8", MAX_PADDED),  # of the real position, while imagined ones are counted
    ("colour", "i1", MAX_PADDED),
    ("pattern", "i8", 10),
    ("in_fifty", "f8", MAX_PADDED),
    ("against_fifty", "f8", MAX_PADDED),
    # Lookahead (lookahead.py, replies.py)
    ("region_size", "i4", MAX_PADDED),
    ("on_frontier", "u1", MAX_PADDED),
    ("outpost_count", "i8"),
    ("outposts", "i8", _LIST),  # the candidates off the frontier
    ("candidates", "i8", _LIST),
    ("promise", "f8", _LIST),
    ("rated_count", "i8"),
    ("rated", "i8", MAX_RATED),
    ("scores", "f8", MAX_RATED),
    ("features", "f8", (MAX_RATED, FEATURES)),
    ("chances", "f8", (MAX_RATED, 9)),  # of each number that a rated guess may show
    ("shares", "f8", (MAX_RATED, 9)),  # what each number adds to the score
    # Endgame (layouts.py, endgame.py)
    ("layout_count", "i8"),
    ("layouts", "i8", 2 * MAX_LAYOUTS),
    ("layout_state", "i8", 2 * MAX_LAYOUTS),
    ("layout_mines", "i8", 2 * MAX_LAYOUTS),
    ("endgame_size", "i8"),
    ("endgame_cells", "i8", _DEPTH),
    ("shows", "u1", (_DEPTH, MAX_LAYOUTS)),
    ("fingerprint", "i8", MAX_LAYOUTS),
    ("pool", "u2", (_DEPTH, MAX_LAYOUTS)),
    ("set_start", "i8", _DEPTH),
    ("set_size", "i8", _DEPTH),
    ("set_key", "i8", _DEPTH),
    ("to_beat", "i8", _DEPTH),
    ("best_wins", "i8", _DEPTH),
    ("click", "i8", _DEPTH),
    ("click_wins", "i8", _DEPTH),
    ("telling", "i8", _DEPTH),  # as bits, the cells that may still show more than one number
    ("survivors", "i4", (_DEPTH, _DEPTH)),
    ("outcome", "i8", _DEPTH),
    ("outcome_start", "i4", (_DEPTH, 12)),
    ("search", "i8"),
    ("best_click", "i8"),
    ("memo", "i8", (MEMO_SIZE, 4)),
]
_RECORD = np.dtype(_FIELDS, align=True)
Space: TypeAlias = Annotated[NDArray[np.void], Array(_RECORD, 1)]


def new_space() -> Space:
    space = np.zeros(1, _RECORD)
    np.cumsum(np.log(np.arange(1, _LIST)), out=space["log_factorial"][0, 1:])
    return space
