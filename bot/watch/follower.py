"""Turns the frames of one game into views of it. Autoplay, the coach and `learn` all see a game through this.

While any cell is odd, nothing new is believed: the follower waits, looks for the board elsewhere in its
window, or in the end goes on round a few such cells.
"""

from __future__ import annotations

import contextlib
from dataclasses import replace
from functools import cache

import numpy as np

from bot.events import Listener
from bot.ports import Desktop
from bot.settings import Settings
from bot.watch.advisor import Advisor
from bot.watch.belief import Belief
from bot.watch.board_map import BoardMap
from bot.watch.camera import Camera, Place
from bot.watch.clock import CALM, FLICKER, LASTING, SETTLED, SILENCE, FrameClock
from bot.watch.counter import MineCounter
from bot.watch.ending import Signs, Verdict, ending
from bot.watch.learner import Learner
from bot.watch.masks import (
    COVERED,
    FEW_CELLS,
    FLAG,
    MINE,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Cells,
    Mask,
    beside,
    mask_of,
    numbers,
    shown_mines,
    strange,
)
from bot.watch.moves import Moves
from bot.watch.odd_cells import OddCells
from bot.watch.proofs import Progress
from bot.watch.scrolled import without_unread_lines
from bot.watch.search import Search, Sighting
from bot.watch.surroundings import Surroundings
from bot.watch.view import Phase, View
from solver.board import Board, State
from vision import BoardReader, NoBoard

SMALL = 0.3
"""The share of a board that something small hides, at the most."""
FIRST_REVEAL = 15.0
"""Seconds for which a game may keep its first cell pressed, while it deals a board that needs no guess."""
IMPOSSIBLE = "The numbers on the board break the rules."
SETTLING = Verdict(Phase.SETTLING, "The picture is changing.")
REPLACED = Verdict(Phase.REPLACED, "A new game is on the screen.")


class Follower:
    camera: Camera
    belief: Belief
    _odd_cells: OddCells

    def __init__(
        self,
        desktop: Desktop,
        clock: FrameClock,
        settings: Settings,
        tell: Listener,
        sighting: Sighting,
        earlier: Follower | None = None,
    ) -> None:
        """`earlier` followed the game before. If that was the same game, what it taught is kept."""
        self._desktop, self._clock, self._tell = desktop, clock, tell
        reading, self._search = sighting.reading, Search(desktop, settings.region)
        same = earlier if earlier and earlier.lies_at(sighting) else None
        same_window = earlier and earlier.camera.frame.window.id == sighting.window.id
        teacher = same or (
            earlier if same_window and earlier and earlier.learner.goes_with(reading.skin) else None
        )
        self.learner: Learner = teacher.learner if teacher else Learner(reading.skin, settings.skins)
        self.confirmed: bool = reading.confirmed or bool(teacher and teacher.confirmed)
        self.map = BoardMap(sighting.grid, reading.open_sides, sighting.doubtful_edges)
        self.advisor = Advisor(self.map, self.learner.habits, settings, tell)
        self.counter = MineCounter(sighting, self.advisor)
        self._ending = (
            Verdict(Phase(reading.state), "It was over when it was found.") if sighting.is_over else None
        )
        self._animates = False
        self._said: tuple[State | None, float] = None, -np.inf
        same_pixels = same and same.camera.frame.grid_on_screen == sighting.grid and not reading.open_sides
        self._turn_to(sighting, same.camera.reader if same and same_pixels else None)
        self.surroundings = Surroundings(desktop, self.camera, running=not self._ending)
        first, odd_cells = self.belief.first, self._odd_cells
        odd_cells.card = (first == UNREADABLE) & sighting.is_untouched
        odd_cells.excused = (first == UNREADABLE) & ~odd_cells.card & (not sighting.is_hidden)
        self.belief.overrule(odd_cells.excused, UNREADABLE)
        self.learner.remember(self.camera, first == COVERED, COVERED)

    def _turn_to(self, sighting: Sighting, reader: BoardReader | None = None) -> None:
        """Starts on the board where it is now, with all that the map holds of that part."""
        sighting = replace(
            sighting, reading=replace(sighting.reading, open_sides=self.map.sides_open_in_view)
        )
        self.camera = Camera(self._desktop, self._clock, self._tell, sighting, reader)
        self.belief = Belief(self.camera.frame.reading.board.cells, self.map.in_view, self.map.whole)
        self.advisor.forget()
        self._odd_cells = OddCells(self.camera, self.belief, self.learner)
        self._uncovered = self.belief.opened | self.camera.frame.reading.board.opened
        self._seen_running = False
        self._expected_at = self._searched_at = self._clock.now

    def lies_at(self, sighting: Sighting) -> bool:
        frame = self.camera.frame
        offsets = np.subtract(sighting.grid.box, frame.grid_on_screen.box)
        same_grid = sighting.grid.shape == frame.reading.grid.shape and np.abs(offsets).max() <= 2
        return bool(same_grid and sighting.window.id == frame.window.id)

    def look(self, moves: Moves) -> View:
        """Takes one frame."""
        camera, belief, was_over = self.camera, self.belief, self._ending is not None
        camera.take()
        if moves.clicked.any() or camera.frame.reading.board.opened.any():
            self.advisor.load_solver()
        at_rest = min(self._still_for, moves.idle_for) > CALM
        seen = self._odd_cells.explained(moves, self.advisor.proofs(belief.cells).mines, at_rest)
        odd, shifted, card = self._odd_cells.among(seen, moves), camera.rim_changed, self._odd_cells.card
        suspects = odd | ((seen == 0) & (belief.cells != 0)) | mask_of([moves.pointer_on], seen.shape) | card
        place = camera.place(suspects, moves.flagging & moves.trying_a_flag)
        if place is Place.IN_VIEW and not odd.any() and not self._ending:
            # Numbers that are where they were show that the board is. Without any, a search must.
            shifted &= camera.still_for <= SETTLED or not (
                numbers(belief.cells).any() or self._odd_for > LASTING
            )
            if not shifted:
                self._take_in(seen, moves)
        obscured = card | self._believe_round_something_small(seen, odd, moves, place)
        signs = self._signs(seen, odd, moves, place)
        verdict = self._ending or self._judge(signs, shifted)
        if verdict.phase in (Phase.WON, Phase.LOST):
            self._note_ending(signs, verdict)
        elif verdict.phase is Phase.PLAYING:
            self._expected_at = self._clock.now
        elif place is Place.IN_VIEW and self._odd_for > LASTING:
            self._go_on_round_a_few(signs)
        lost_track = shifted or place is Place.MOVED or (odd.any() and self._numbers_have_left)
        lost_track |= bool(odd.any() and not numbers(belief.cells).any() and self._odd_for > CALM)
        # The result is given at once, and only then is the next game sought.
        if (was_over if self._ending else lost_track) and (found := self._search_again(place)):
            verdict = found
        return self._view(verdict, signs if camera is self.camera else None, obscured)

    def _view(self, verdict: Verdict, signs: Signs | None, obscured: Mask) -> View:
        """There are no `signs` of a board that has just been found in another place."""
        camera, belief = self.camera, self.belief
        proofs, nothing = self.advisor.proofs(belief.cells), np.zeros(belief.cells.shape, bool)
        return View(
            proofs.board,
            *verdict,
            proofs.advice,
            settled=verdict.phase is Phase.PLAYING and belief.steady and not belief.doubted.any(),
            grid=camera.frame.grid_on_screen,
            seen=Board(signs.seen) if signs else camera.frame.reading.board,
            frame=camera.frame,
            proofs=proofs,
            progress=signs.progress if signs else Progress.UNFINISHED,
            place=signs.place if signs else Place.MOVED,
            dialog=None if verdict.phase is Phase.PLAYING else camera.dialog(),
            surroundings=self.surroundings,
            position=(*self.map.origin, *self.map.cells.shape, *nothing.shape, len(self.map.open_sides)),
            has_ended=self._ending is not None,
            confirmed=self.confirmed,
            steady=belief.steady,
            odd=signs.odd if signs else nothing,
            pressed=belief.doubted,
            obscured=obscured if signs else nothing,
            mines_shown=bool(signs and signs.mines.any()),
            time=self._clock.now,
            changed_at=camera.changed_at,
            still_for=self._still_for,
            odd_for=self._odd_for,
        )

    @property
    def _still_for(self) -> float:
        return self.camera.still_for - self.learner.habits.animation

    @property
    def _odd_for(self) -> float:
        return self._clock.now - self._expected_at - self.learner.habits.animation

    # The cells

    def _take_in(self, seen: Cells, moves: Moves) -> None:
        belief, camera, still_for = self.belief, self.camera, self._still_for
        camera.note_in_place()
        trusted, safe = np.zeros(seen.shape, bool), self.advisor.proofs(belief.cells).safe
        if still_for > CALM and belief.doubted.any():
            # A person can hold a cell pressed for any time.
            longest_press = FIRST_REVEAL if moves.lag is None else SILENCE + moves.lag
            outlasted = moves.by_bot and still_for > longest_press
            trusted = belief.lasting_blanks(seen, moves.clicked | moves.flagged, outlasted)
            trusted |= moves.chorded_blanks(seen, outlasted)
            trusted |= camera.frame.reading.drawn_zeros & (moves.clicked | (not moves.by_bot))
        # The edge of a flying tile can read as a 1 for several frames, so an animation must end first.
        self._animates |= FLICKER < self._odd_for < LASTING
        unread = (seen == UNREADABLE) & ~self._odd_cells.excused
        if (self._animates or unread.any()) and camera.still_for <= SETTLED:
            belief.steady = False
            return
        belief.update(seen, safe, trusted)
        usable = ~mask_of([moves.pointer_on], seen.shape)
        if still_for > CALM:
            # An unreadable cell has the meaning that the bot's own click must have given it.
            survived = (moves.clicked | moves.flagged) & safe | moves.outlived(seen)
            opened = usable & (seen == UNREADABLE) & (belief.cells == UNREADABLE) & survived
            belief.overrule(opened, UNKNOWN_NUMBER)
            self.learner.remember(camera, opened, UNKNOWN_NUMBER)
        if still_for > SETTLED and belief.steady:
            self.learner.remember_board(camera, belief.cells, usable)
        running = (belief.cells < UNKNOWN_NUMBER).any()
        self.confirmed |= bool(running or (moves.clicked & (belief.cells == FLAG)).any())
        proofs = self.advisor.proofs(belief.cells)
        if running and not self._seen_running:
            self._seen_running = True
            if not proofs.progress(moves.opening):
                self.surroundings.note_running()
        if belief.steady:
            self.counter.watch(camera, flags=int((self.map.cells == FLAG).sum()))
        # What stands round the board is read once a guess is due, or the first click has had no answer.
        is_stuck = proofs.left.any() and not proofs.safe.any() and not self.advisor.knows_total
        if (
            not self.counter.is_read
            and moves.clicked.any()
            and (is_stuck if running else still_for > 2 * CALM)
        ):
            self.confirmed |= self.counter.read(self.confirmed)
        elif proofs.board.mines and proofs.left.any() and not (proofs.advice.move or proofs.elsewhere):
            is_overdue = still_for > 2 * LASTING and not moves.flagging.any()
            if is_overdue and not self.advisor.knows_total:
                self.advisor.drop_total("The game goes on, so it does not have")

    def _believe_round_something_small(self, seen: Cells, odd: Mask, moves: Moves, place: Place) -> Mask:
        """Returns the cells under it. The bot's own clicks never rest on such a picture."""
        obscured = np.zeros_like(odd)
        if moves.by_bot or place is Place.MOVED or not odd.any() or self._odd_for <= FLICKER:
            return obscured
        rows, columns = np.nonzero(odd)
        box = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        if odd[box].size <= SMALL * odd.size and not shown_mines(seen).any():
            obscured[box] = True
            if self._still_for > SETTLED:
                clear = np.where(obscured | beside(obscured), self.belief.cells, seen)
                self.belief.update(clear, self.advisor.proofs(self.belief.cells).safe, np.zeros_like(odd))
        return obscured

    def _go_on_round_a_few(self, signs: Signs) -> None:
        """Excuses the few cells that stay odd, and reads those that have changed afresh."""
        seen, odd, moves, belief = signs.seen, signs.odd, signs.moves, self.belief
        survived = moves.clicked & signs.proofs.safe | moves.outlived(seen)
        warnings = beside(seen == FLAG) & (seen == UNREADABLE)  # A game may mark too many flags.
        if signs.may_have_a_life_left:
            belief.overrule(signs.mines, MINE)
        elif not signs.mines.any() and (odd & ~survived & ~warnings).sum() <= FEW_CELLS:
            unknown = odd & strange(seen)
            self._odd_cells.excused |= unknown
            belief.overrule(unknown & ~belief.opened, UNREADABLE)
            belief.overrule(odd & ~unknown, COVERED)

    # The phase

    def _signs(self, seen: Cells, odd: Mask, moves: Moves, place: Place) -> Signs:
        camera, belief, learner = self.camera, self.belief, self.learner
        if place is Place.IN_VIEW and self._still_for > CALM / 2 and camera.dialog():
            place = Place.DIALOG  # It lies beside the board.

        def words() -> State | None:
            """Each reading serves for a moment, or a ticking timer would have them read at every frame."""
            said, read_at = self._said
            if self._clock.now - read_at > 2 * CALM or camera.changed_at > read_at:
                is_news = odd.any() or place is not Place.IN_VIEW or self.surroundings.has_changed()
                said = self.surroundings.message(odd)[0].ending if is_news else None
                self._said = said, self._clock.now
            return said

        # A desktop game with a skin shows its end in its cells, its face or a dialog.
        wordless = (
            learner.built_in and not camera.frame.window.browser and place is Place.IN_VIEW and not odd.any()
        )
        return Signs(
            self.advisor.proofs(belief.cells),
            moves,
            seen,
            odd,
            place,
            self._still_for,
            self._odd_for,
            camera.frame.reading.state,
            learner.built_in,
            learner.habits.win_needs_flags,
            belief.impossible,
            cache(self.surroundings.face_changed),
            (lambda: None) if wordless else words,
            camera.has_redrawn,
        )

    def _judge(self, signs: Signs, shifted: bool) -> Verdict:
        place, odd_for = signs.place, signs.odd_for
        if place is Place.COVERED:
            return Verdict(Phase.HIDDEN, "Another window is in front of it, or its own is gone.")
        if place is Place.MOVED:
            lost_sight = Verdict(Phase.HIDDEN, "Its window has changed, or is partly off the screen.")
            return lost_sight if odd_for > FLICKER else SETTLING
        # On a grid that may be no game, a red cell is no mine: it may be a seat that was chosen.
        is_a_game = self.confirmed or shown_mines(signs.seen).sum() > 1 or (signs.message and signs.said)
        if is_a_game and (verdict := ending(signs)):
            return verdict
        if place is not Place.IN_VIEW:
            return Verdict(Phase.HIDDEN, "A message or a menu is in front of it.")
        if not (self.confirmed or shifted) and signs.moves.clicked.any():
            return Verdict(Phase.PLAYING) if signs.still_for > LASTING else SETTLING
        if (hidden := int((signs.odd & ~signs.mines).sum())) > FEW_CELLS and odd_for > FLICKER:
            return Verdict(Phase.HIDDEN, f"{hidden} cells are out of sight.")
        if signs.odd.any() or shifted:
            return SETTLING
        return Verdict(Phase.SETTLING, IMPOSSIBLE) if signs.impossible else Verdict(Phase.PLAYING)

    def _note_ending(self, signs: Signs, verdict: Verdict) -> None:
        if not self._ending:  # The board was seen just now, and a search would only delay the exit.
            self._searched_at = self._clock.now
        seen, self._ending, self.confirmed = signs.seen, verdict, True
        self._uncovered |= self.belief.opened | shown_mines(seen)
        if signs.place is Place.IN_VIEW and (signs.odd & ~signs.mines).sum() <= FEW_CELLS:
            usable = ~mask_of([signs.moves.pointer_on], seen.shape)
            self.learner.remember_board(self.camera, self.belief.cells, usable)
            if verdict.phase is Phase.LOST and signs.mines.any():
                mines = signs.proofs.mines | mask_of([signs.guess], seen.shape)
                self.learner.remember(self.camera, mines & usable & (strange(seen) | (seen == MINE)), MINE)

    # The grid

    @property
    def _numbers_have_left(self) -> bool:
        believed = numbers(self.belief.cells)
        stayed = believed & (self.camera.frame.reading.board.cells == self.belief.cells)
        return bool(2 * stayed.sum() < believed.sum())

    def _search_again(self, place: Place) -> Verdict | None:
        """Looks for the board elsewhere in its window. It may be this game still, or the next."""
        camera, since = self.camera, self._clock.now - self._searched_at
        came_to_rest = camera.repainted_at >= self._searched_at and camera.still_for > FLICKER
        if not (came_to_rest or since > 2 * CALM):
            return None
        self._searched_at = self._clock.now
        if (window := self._desktop.windows.refreshed(camera.frame.window)) is None:
            return REPLACED if self._ending else None
        if place not in (Place.IN_VIEW, Place.MOVED):
            return None
        skins = self.learner.skins(camera)
        with contextlib.suppress(NoBoard):
            sighting = self._search.find(skins, window)
            if self._is_another_game(sighting):
                return REPLACED if self._ending or camera.still_for > CALM else None
            if self._has_moved_to(sighting, place):
                return self._ending or SETTLING
        is_scrolled = self.map.is_larger_than_view and place is Place.IN_VIEW and camera.still_for > FLICKER
        if is_scrolled and (found := camera.find_scrolled(self.map.view_box, self.belief.cells, skins)):
            return (self._ending or SETTLING) if self._has_moved_to(found, place) else None
        return None

    def _has_moved_to(self, sighting: Sighting, place: Place) -> bool:
        """Turns to the board, if it is this game's and lies elsewhere than it did."""
        camera, reading, believed = self.camera, sighting.reading, self.belief.cells
        # The numbers tell whether the board has moved. While there are none, the search must.
        in_place, is_larger = (
            numbers(believed).any() and not self._numbers_have_left,
            self.map.is_larger_than_view,
        )
        if place is Place.IN_VIEW and self.lies_at(sighting) and (in_place or not is_larger):
            if not (self._ending or sighting.is_hidden):  # A message is told by its difference from this.
                camera.note_in_place()
            return False
        reading = without_unread_lines(sighting.picture, reading) if is_larger else reading
        is_elsewhere = not in_place or place is Place.MOVED or camera.rim_changed
        is_part = reading.open_sides or reading.grid.shape == believed.shape or is_larger
        is_hidden = (reading.board.cells == UNREADABLE).sum() > max(
            FEW_CELLS, 0.03 * believed.size * is_larger
        )
        if (is_hidden and not self._ending) or not (is_elsewhere and is_part):
            return False
        sighting = replace(sighting, reading=reading)
        if grid := self.map.move_to(sighting.grid, reading.board.cells, reading.open_sides):
            in_picture = grid.shifted(-sighting.box.x, -sighting.box.y)
            self._turn_to(replace(sighting, reading=replace(reading, grid=in_picture)))
            self.surroundings.follow(self.camera)
        return grid is not None

    def _is_another_game(self, sighting: Sighting) -> bool:
        reading, believed = sighting.reading, self.belief.cells
        if sighting.is_hidden or sighting.is_over:
            return False
        uncovered = self._uncovered | self.belief.opened
        if self.map.is_larger_than_view:
            return sighting.is_untouched and bool(
                self._ending or (self.lies_at(sighting) and self._odd_for > LASTING)
            )
        if reading.grid.shape == believed.shape and not reading.open_sides:
            covered_again = (uncovered & reading.board.covered).sum()
            return bool(
                covered_again > min(FEW_CELLS, uncovered.sum() // 2) or (self._ending and not uncovered.any())
            )
        # The covered part that a message leaves in view can pass for a smaller new game.
        if numbers(believed).any() and not self._numbers_have_left:
            return False
        return bool(self._ending or not uncovered.any() or (sighting.is_untouched and not reading.open_sides))
