"""Adds what stands round a board to its reading: the mine total, and words that settle what is left open."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from solver.board import Source, State, positions
from vision.board_reader import Reading
from vision.cells.cut import cut_cells
from vision.cells.masks import FLAG, MINE, QUESTION, UNREADABLE, Mask
from vision.decode.ending import state_of
from vision.evidence.glyphs import weigh_glyphs
from vision.evidence.scores import Scores
from vision.grid import Box, Picture
from vision.levels import usual_total
from vision.panel import Counter, Panel, read_counter, total_from
from vision.panel.counter import lit_counters
from vision.panel.numbers import Number
from vision.panel.total import Total, choose_total
from vision.panel.words import ending_in
from vision.rules import deduce, is_possible
from vision.thresholds import FEW_HIDDEN, UNREADABLE_SCORE

UNFAMILIAR = "This look is unfamiliar, so it was read by shapes and the rules alone."


def with_panel(
    picture: Picture, reading: Reading, mines: int | None = None, window: Box | None = None
) -> Reading:
    """The reading with its total and its final state. `window` is the game's, if the caller knows it."""
    board, skin, state = reading.board, reading.skin, reading.state
    counter = read_counter(picture, reading.grid, skin.look.counter if skin else None)
    hidden = np.count_nonzero(reading.hidden) > FEW_HIDDEN
    panel = Panel(picture, reading.grid, bool(hidden), window)
    # On an untouched grid, one mark is a mine only if the game says so.
    lone_mark = not reading.confirmed and state is State.LOST and not ending_in(panel.texts)
    if not reading.confirmed and not lone_mark and panel.is_minesweeper:
        reading = replace(reading, confirmed=True, notes=())
    if mines is not None:
        board = board.with_total(mines, Source.GIVEN)
    elif reading.confirmed and not reading.open_sides:  # flags out of view have moved the counter
        counter, total, source = _total(picture, reading, counter, panel)
        board = board.with_total(total, source)
    # Where no mine shows, the total may settle a win.
    if state is state_of(reading.board) and not reading.open_sides:
        state = state_of(board)
    unread = np.count_nonzero(board.cells == UNREADABLE) > FEW_HIDDEN
    all_open = state is State.LOST and not skin and board.covered.sum() <= FEW_HIDDEN
    if not skin and (may_be_mines := _may_be_mines(picture, reading)).any():
        said = ending_in(panel.texts)
        if said in (State.LOST, State.OVER) and state is not State.FRESH:
            state = State.LOST
        elif state is State.WON and may_be_mines[~board.opened].all() and said is not State.WON:
            state = State.OVER
    if state is State.OVER or all_open or (state is State.PLAYING and unread):
        state = _by_words(state, ending_in(panel.texts))
    notes = (*reading.notes, UNFAMILIAR) if reading.confirmed and not skin else reading.notes
    return replace(reading, board=board, state=state, counter=counter, notes=notes)


def _may_be_mines(picture: Picture, reading: Reading) -> Mask:
    """The flags that only their place tells from mines, and red tiles that are all that is left covered."""
    found = reading.board.cells == FLAG
    if reading.state is State.WON and not found.any():
        faces = [picture[reading.grid.cell_box(cell).slices] for cell in positions(~reading.board.opened)]
        blue, green, red = np.median([np.median(face, axis=(0, 1)) for face in faces], axis=0)
        return ~reading.board.opened & (red > 1.7 * max(blue, green))
    if found.any():
        found[found.copy()] = _by_glyph(picture, reading, found).argmax(axis=1) != FLAG
    return found


def _by_glyph(picture: Picture, reading: Reading, cells: Mask) -> Scores:
    """What each of these cells says by itself."""
    return weigh_glyphs(cut_cells(picture, reading.grid, positions(cells))).scores


def _by_words(state: State, said: State | None) -> State:
    """Mines shown under a bare "game over" are a loss. Over hidden cells, those words may follow a win."""
    return State.LOST if said is State.OVER and state is not State.PLAYING else said or state


def _total(picture: Picture, reading: Reading, counter: Counter | None, panel: Panel) -> Total:
    board = reading.board

    def allows(total: int) -> bool:
        return total <= int((~board.opened).sum()) and (
            not board.opened.any() or is_possible(board.cells, total)
        )

    unflagged = _unflagged(picture, reading)
    levels = {level[:2]: level[2] for level in reading.skin.habits.levels} if reading.skin else {}
    found = None
    # A clone may swap the classic game's two displays, so their places count only at the skin's own sizes.
    swappable = (
        counter and reading.skin and reading.skin.look.red_panel and (board.width, board.height) not in levels
    )
    lit = lit_counters(picture, reading.grid) if swappable else []
    if counter and len(lit) < 2:
        total = total_from(counter, board, unflagged)
        found = Total(counter, total, Source.READ) if total and allows(total) else None
    elif lit and np.count_nonzero(board.cells >= MINE) == unflagged:
        found = choose_total([Number(each, "", beside_face=True) for each in lit], False, board, allows)
    elif np.count_nonzero(board.cells >= MINE) == unflagged:
        found = choose_total(panel.numbers, panel.has_clock, board, allows)
    elif (not reading.skin or reading.skin.learned) and not board.opened.any():
        # Marks on a fresh board may be flags or not, so only "3/10" will do, which vouches for itself.
        fractions = [number for number in panel.numbers if number.counter.total and number.counts_mines]
        found = choose_total(fractions, False, board, allows)
    if not found or not found.mines or not found.counter:
        return Total(counter)
    # A cell under the pointer may hide a flag, and an unknown game's only mark may be its flag.
    # Neither matters if a board of this size usually has just this many mines.
    marks = (board.cells == QUESTION) & (reading.skin is None and not (board.cells == FLAG).any())
    unseen = np.count_nonzero(((board.cells == UNREADABLE) | marks) & ~deduce(board.cells)[1])
    level = levels.get((board.width, board.height)) or usual_total(board.cells.shape) or 0
    if found.counter.total is None and unseen and reading.state is not State.FRESH and found.mines != level:
        return Total(
            found.counter, level if 0 < level - found.mines <= unseen else found.mines, Source.ASSUMED
        )
    return found


def _unflagged(picture: Picture, reading: Reading) -> int:
    """How many unreadable cells seem to hide no flag: a lit cell, one under the pointer, one proven safe."""
    unread = reading.board.cells == UNREADABLE
    if reading.state is State.FRESH:
        return int(np.count_nonzero(unread))
    if not 0 < np.count_nonzero(unread) <= FEW_HIDDEN:
        return 0
    flag_scores = _by_glyph(picture, reading, unread)[:, FLAG]
    return int(np.count_nonzero(deduce(reading.board.cells)[1][unread] | (flag_scores < UNREADABLE_SCORE)))
