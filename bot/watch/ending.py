"""Whether a game has ended, and how. The board must allow an ending, and the game must give a sign of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.watch.camera import Place
from bot.watch.clock import CALM, FLICKER, LASTING, SETTLED, SILENCE
from bot.watch.masks import (
    COVERED,
    FEW_CELLS,
    FLAG,
    MINE,
    QUESTION,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Cells,
    Mask,
    beside,
    numbers,
    patches,
    shown_mines,
    spread,
    strange,
)
from bot.watch.moves import Moves
from bot.watch.proofs import Progress, Proofs
from bot.watch.view import Phase
from solver.board import Position, State, cell_name, count_around, positions

SCATTERED = 4
"""Mines in an unknown look lie in at least so many patches. A window or an opening is one."""


class Verdict(NamedTuple):
    phase: Phase
    reason: str = ""


ALL_OPEN = Verdict(Phase.WON, "Every safe cell is open.")


@dataclass(frozen=True, eq=False)
class Signs:
    """One frame, held against what was believed and done. A sign is worked out when it is asked for."""

    proofs: Proofs
    moves: Moves
    seen: Cells
    odd: Mask
    place: Place = Place.IN_VIEW
    still_for: float = 0.0
    odd_for: float = 0.0
    read_as: State = State.PLAYING
    """What the reader makes of this one picture."""
    familiar: bool = True
    """Whether a built-in skin describes the look."""
    needs_flags: bool = False
    impossible: bool = False
    face_changed: Callable[[], bool] = lambda: False
    words: Callable[[], State | None] = lambda: None
    """Reads what the game's own new words say of its end."""
    has_redrawn: Callable[[Mask], bool] = lambda _: False

    @cached_property
    def covered(self) -> Mask:
        return np.asarray((self.seen == COVERED) | (self.seen == QUESTION))

    @cached_property
    def progress(self) -> Progress:
        moves, left = self.moves, self.proofs.left
        if not moves.by_bot:  # A person may have clicked any cell that is not seen covered.
            return self.proofs.progress(left & (~self.covered | (self.place is Place.VEILED)))
        # A click that is seen to have done nothing has not ended the game, unless the page is frozen.
        landed = self.place is Place.VEILED or not (moves.opening & left & self.covered).any()
        return self.proofs.progress(moves.opening & landed, moves.unanswered)

    @cached_property
    def mines(self) -> Mask:
        """The cells that newly show a mine. None do if the numbers have shifted.

        In a calm picture an unreadable cell counts too, if it is a proven mine that was clicked, or one of
        many that lie as mines would.
        """
        seen, moves, board = self.seen, self.moves, self.proofs.board
        lapsed = self.odd & board.opened
        if not self.odd.any() or (lapsed & (seen != UNREADABLE)).sum() > FEW_CELLS:
            return np.zeros_like(lapsed)
        # A scrap of something in front can pass for a mine.
        mines = shown_mines(seen) & ~board.opened & (moves.clicked | ~beside(lapsed))
        # A mine starts no opening. Beside new numbers such cells may be debris, in a game that has frozen.
        has_opened = (numbers(seen) & ~board.opened).sum() > 1 and self.covered.any()
        if self.still_for > (SILENCE if has_opened and moves.by_bot else CALM):
            message = spread(lapsed | beside(lapsed), through=strange(seen))
            turned = strange(seen) & ~board.opened & (self.odd | moves.clicked) & ~message
            mines |= turned & moves.clicked & self.proofs.mines
            unasked = turned & ~moves.clicked & ~moves.flagged
            mines |= unasked & _lie_like_mines(unasked, seen)
        # The first pictures of a game that lie in one patch are an opening whose blanks are drawn.
        first = not (self.familiar or board.opened.any() or numbers(seen).any())
        return np.asarray(
            mines & (board.cells != MINE) & ~(first and mines.sum() > 2 and len(patches(mines)) == 1)
        )

    @cached_property
    def guess(self) -> Position | None:
        """The earliest guess after which nothing has shown that the game went on."""
        moves, proofs = self.moves, self.proofs
        outstanding = moves.guessed & ~proofs.board.opened & ~proofs.safe & ~moves.outlived(self.seen)
        return min(positions(outstanding), key=lambda cell: moves.turns[cell], default=None)

    @property
    def ignores_clicks(self) -> bool:
        return self.moves.ignored is not None and bool(self.covered[self.moves.ignored])

    @cached_property
    def message(self) -> bool:
        """Whether something has come up over the board within the game's own window, and has stayed."""
        if self.place in (Place.DIALOG, Place.VEILED):
            return not self.moves.trying_a_flag and (self.still_for > CALM or self.odd_for > LASTING)
        own_doing = self.moves.trying_a_flag or self.moves.may_have_selected
        hides = (self.odd & ~self.mines).sum() > FEW_CELLS and not own_doing
        return bool(hides and self.odd_for > LASTING + (self.moves.lag or 0))

    @cached_property
    def said(self) -> State | None:
        """Words take a second to read, so they are read only where the cells have stopped telling."""
        waited = self.still_for > (CALM / 2 if self.progress is Progress.CLEARED else CALM) + (
            self.moves.lag or 0
        )
        awaits_a_flag = self.moves.trying_a_flag or (self.moves.flagging & (self.seen != FLAG)).any()
        worth_it = self.message or (waited and not awaits_a_flag)
        return self.words() if worth_it else None

    @property
    def may_have_a_life_left(self) -> bool:
        """Whether the guess alone shows a mine. Only another click can tell whether the game goes on."""
        alone = self.guess is not None and positions(self.mines) == [self.guess]
        return alone and not self.familiar


def ending(signs: Signs) -> Verdict | None:
    return _lost(signs) or _won(signs) or _over(signs)


def _lost(signs: Signs) -> Verdict | None:
    moves, guess, mines = signs.moves, signs.guess, signs.mines
    lost_guess = guess and Verdict(Phase.LOST, f"The guess at {cell_name(guess)} was a mine.")
    at_rest = signs.still_for > CALM or signs.odd_for > 2 * LASTING
    if guess and (signs.may_have_a_life_left or signs.proofs.board.cells[guess] == MINE):
        ended = signs.message or signs.ignores_clicks or mines.sum() > 1 or (at_rest and signs.face_changed())
        return lost_guess if ended or signs.said in (State.LOST, State.OVER) else None
    if hit := next(iter(positions(mines & moves.clicked)), None):
        # A lit cell can pass for a mine, and a torn frame can show two of them.
        under_pointer = moves.pointer_on is not None and mines[moves.pointer_on]
        lit = mines.sum() <= 2 and (under_pointer or min(signs.still_for, moves.idle_for) <= FLICKER)
        if lit or signs.odd_for <= SETTLED:
            return None
        if signs.proofs.safe[hit]:
            if mines.sum() <= 2 and signs.odd_for <= SILENCE:
                return None  # A lit cell on a frozen page is likelier than a false proof.
            why = "was called safe and held a mine: the mine total is wrong, or a cell was misread"
            return Verdict(Phase.LOST, f"The cell at {cell_name(hit)} {why}.")
        return Verdict(Phase.LOST, f"The guess at {cell_name(hit)} was a mine.")
    if guess and signs.progress is Progress.CLEARED:
        # The board was laid bare, and its numbers prove the guess a mine, though that may look covered.
        return lost_guess if at_rest and signs.said is not State.WON else None
    if signs.progress >= Progress.LAST_CLICK:
        return None
    # A mine in a look that the reader does not know shows as a guess that gave no number.
    blind = guess and guess != moves.pointer_on and strange(signs.seen)[guess] and not signs.message
    if mines.any() and at_rest:
        if not moves.by_bot and signs.read_as is State.LOST:
            return Verdict(Phase.LOST, "A mine went off.")
        # A cursor of the game's own can make the last safe cell that was clicked look covered.
        if (signs.covered & signs.proofs.left & ~(moves.clicked & signs.proofs.safe)).any():
            if blind:
                return lost_guess
            if (
                signs.odd_for > LASTING
                and (mines.sum() > 1 or signs.read_as is State.LOST)
                and not signs.message
            ):
                return Verdict(Phase.LOST, "A mine went off that the bot had not aimed at.")
        elif blind and signs.progress < Progress.MAY_BE_CLEARED:
            return lost_guess
    if blind and (signs.ignores_clicks or (signs.impossible and signs.still_for > LASTING)):
        return lost_guess
    # Some games say no more than "game over" of a win too.
    if (guess or (signs.message and not moves.by_bot)) and (
        signs.said is State.LOST or (signs.said is State.OVER and signs.progress < Progress.MAY_BE_CLEARED)
    ):
        return Verdict(Phase.LOST, "The game says that it is lost.")
    return None


def _won(signs: Signs) -> Verdict | None:
    moves, progress, board, seen = signs.moves, signs.progress, signs.proofs.board, signs.seen
    if (signs.mines & moves.clicked).any() or not signs.proofs.is_all_that_is_left:
        return None
    if signs.guess and progress is Progress.CLEARED and signs.said is not State.WON:
        return None
    if (board.cells == MINE).any():  # Many games let a person click on after they have lost.
        return ALL_OPEN if progress and signs.said is State.WON else None
    if _shows_a_won_board(signs):
        return ALL_OPEN
    unflagged = (~board.opened & (board.cells != FLAG) & (board.cells != UNREADABLE)).any()
    if progress >= Progress.LAST_CLICK:
        shows_mines = signs.mines.any() and signs.still_for > CALM
        if signs.message or shows_mines:
            return ALL_OPEN
        # The game's picture for a mine may pass for a cover. A person may have clicked one unseen.
        untouched = ~board.opened & ~moves.flagged & (seen == COVERED)
        is_calm = moves.by_bot and progress is Progress.CLEARED and signs.still_for > CALM
        if is_calm and untouched.sum() > FEW_CELLS and signs.has_redrawn(untouched):
            return ALL_OPEN
        # With every mine flagged, or no flags to place, there is nothing left that any game could ask for.
        if progress is Progress.CLEARED and (not unflagged or moves.wants_no_flags) and not signs.odd.any():
            return ALL_OPEN
    if not progress:
        return None
    # An unfamiliar face may react to any click, so it counts only once the game has also ignored a flag.
    flag_ignored = not moves.by_bot or (moves.trying_a_flag and moves.idle_for > 2 * CALM)
    face_counts = signs.familiar or (progress is Progress.CLEARED and flag_ignored)
    nothing_due = not (moves.unanswered or signs.guess or (signs.needs_flags and unflagged))
    is_at_rest = progress >= Progress.MAY_BE_CLEARED and signs.still_for > CALM / 2
    if face_counts and nothing_due and is_at_rest and signs.face_changed():
        return ALL_OPEN
    if signs.familiar and signs.read_as is State.WON and strange(seen).mean() > 0.5:
        return ALL_OPEN  # Only a win floods the board.
    if signs.said is State.WON:
        return Verdict(Phase.WON, "The game says that it is won.")
    if signs.said is State.OVER and moves.by_bot and not signs.guess:
        return Verdict(Phase.WON, "Only safe cells were clicked, and the game says that it is over.")
    return None


def _shows_a_won_board(signs: Signs) -> bool:
    """Whether every cell that is left shows as open, or as a mine that the game itself has marked."""
    seen, proofs, moves = signs.seen, signs.proofs, signs.moves
    if (signs.covered & proofs.left).any() or signs.place is Place.VEILED:
        return False
    is_open, marks = (seen < UNKNOWN_NUMBER) | proofs.board.opened, (seen == FLAG) | signs.mines
    fits = (count_around(~is_open) == seen)[seen < UNKNOWN_NUMBER].all()
    if not (fits and numbers(seen).any()) or (~is_open & ~proofs.mines & ~marks).any():
        return False
    if signs.mines.any():
        return signs.still_for > CALM and (moves.by_bot or signs.read_as is State.WON)
    own_doing = (seen == FLAG) & ~moves.flagged
    confirmed = signs.odd_for > SETTLED or signs.progress is Progress.CLEARED
    return bool(moves.by_bot and confirmed and own_doing.any() and not signs.covered.any())


def _over(signs: Signs) -> Verdict | None:
    if signs.guess and signs.said is State.OVER and not signs.may_have_a_life_left:
        return Verdict(Phase.OVER, "Its message hides the last guess.")
    if (
        signs.mines.sum() > 1
        and signs.still_for > (LASTING if signs.moves.by_bot else CALM)
        and not signs.message
    ):
        return Verdict(Phase.OVER, "Its mines are shown.")
    return None


def _lie_like_mines(unknown: Mask, seen: Cells) -> bool:
    """Whether cells in an unknown look are scattered, or are all that is left and what the numbers count."""
    if len(patches(unknown)) >= SCATTERED:
        return True
    shown = seen < UNKNOWN_NUMBER
    return bool(shown.any() and not (seen == COVERED).any() and (count_around(~shown) == seen)[shown].all())
