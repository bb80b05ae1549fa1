"""Plays one game: look, weigh what was seen, click what is due, and look again."""

from __future__ import annotations

from bot.errors import BotError
from bot.play.adviser import Adviser
from bot.play.belief import COVERED, FLAG, QUESTION, UNKNOWN_NUMBER, UNREADABLE, Mask, beside, shows_mines
from bot.play.endings import Finish, cleared, finish_by, flagged_itself, look_like_mines, only_walled_in
from bot.play.mover import POLL, SETTLED, Mover
from bot.play.restart import clear_dialogs
from bot.play.sight import CALM, FEW_CELLS, LASTING, Sight
from bot.play.stops import Outcome, Stop, Stopped
from bot.play.table import Table
from bot.play.waiting import MOST_PATIENCE
from bot.play.watcher import Watcher
from solver.board import Cell, Position, cell_name, positions

STALL_LIMIT = 30.0
WON = "Every safe cell is open."


class Over(Exception):
    def __init__(self, result: str, reason: str) -> None:
        self.result, self.reason = result, reason


class Player:
    def __init__(self, table: Table, watcher: Watcher, adviser: Adviser) -> None:
        self.table, self.watcher, self.adviser = table, watcher, adviser
        self.sight = Sight(table, watcher)
        self.mover = Mover(table, self.sight)
        self.plan = adviser.plan(self.sight.belief.cells)
        self._now = table.clock.perf_counter
        self._progress_at = self._now()
        self._most_opened = 0
        self._dialogs_cleared = False
        self._flagging_the_rest = False

    def play(self) -> Outcome:
        try:
            while True:
                self.step()
        except Over as over:
            return self._outcome(over.result, over.reason)
        except Stopped as stopped:
            return self._outcome("stopped", str(stopped), stopped.stop)
        except BotError as error:
            return self._outcome("stopped", f"{Stop.NO_CAPTURE.value} {error}", Stop.NO_CAPTURE)
        except KeyboardInterrupt:
            return self._outcome("stopped", f"{Stop.PERSON.value} You pressed Ctrl+C.", Stop.PERSON)

    def step(self) -> None:
        """One look and at most one burst. Raises Over or Stopped at the end."""
        clicks = self.mover.clicks
        if self.sight.look(self.mover.waiting.opens):
            self._take_in()
            self._act()
        else:
            self._face_surprise()
        unclear = self.sight.belief.doubted | (self.sight.seen == UNREADABLE)
        if self.watcher.still_for > CALM / 2 and unclear.any():
            self.table.hand.move_aside(self.watcher.aside)  # a hover can look blank, or like nothing known
        if self._now() - self._progress_at > STALL_LIMIT + 3 * self.table.settings.pace:
            raise Stopped(Stop.STALLED)
        if self.mover.clicks == clicks:
            # The second look, which confirms the first, need not wait.
            self.table.hand.wait(POLL if self.sight.belief.steady or self.sight.surprises.any() else 0)

    def _outcome(self, result: str, reason: str, stop: Stop | None = None) -> Outcome:
        mover = self.mover
        seconds = 0.0 if mover.started is None else self._now() - mover.started
        return Outcome(result, reason, seconds, mover.clicks, mover.guesses, stop)

    def _take_in(self) -> None:
        belief, mover = self.sight.belief, self.mover
        self.sight.take_in(self.plan.safe, mover.clicked)
        self.sight.take_for_numbers(mover.survived(self.plan))
        marks = mover.waiting.marks
        if mover.waiting and (deaf := mover.account()).any():
            self._face_deafness(positions(deaf)[0], was_mark=bool((deaf & marks).any()))
        progress = int(belief.opened.sum() + ((belief.cells == FLAG) & self.plan.mines).sum())
        if progress > self._most_opened:
            self._most_opened, self._progress_at = progress, self._now()

    def _act(self) -> None:
        belief = self.sight.belief
        if belief.impossible:
            if self.watcher.still_for > MOST_PATIENCE:
                self._suspect_the_guess()
                raise Stopped(Stop.IMPOSSIBLE)
            return
        self.plan = self.adviser.plan(belief.cells)
        if cleared(self.plan):
            self._finish()
        else:
            self.move()

    def move(self) -> None:
        self.mover.move(self.plan)

    def _finish(self) -> None:
        """Some games count a win only once every mine is flagged. The others ignore a flag by then."""
        lag = self.table.lag.slowest
        if lag > CALM and self.table.hand.idle_for < lag and not self._flagging_the_rest:
            return  # in a slow game the last blank may only be pressed
        cells = self.sight.belief.cells
        unflagged = (cells > UNKNOWN_NUMBER) & (cells != FLAG) & (cells != UNREADABLE)
        if not unflagged.any() or self.table.flags_land is False:
            raise Over("won", WON)
        if not self._flagging_the_rest and self.watcher.still_for > self.sight.calm:
            self._flagging_the_rest = True
            self.mover.doubt_flags()
        if self._flagging_the_rest:
            self.mover.flag(self.plan, unflagged)

    def _face_deafness(self, cell: Position, was_mark: bool) -> None:
        """A cell has been clicked again and again to no effect."""
        if cleared(self.plan):
            raise Over("won", WON)
        if was_mark:
            self.table.flags_land = False
            self.table.observer.say("Flags have no effect in this game. Going on without them.")
            return
        self._suspect_the_guess()
        if self.adviser.total is None and self.table.lag.known and only_walled_in(self.plan):
            raise Over("won", "Only cells walled in by mines are left, and the game has stopped answering.")
        raise Stopped(Stop.IGNORED, f"The cell at {cell_name(cell)} stays covered.")

    def _suspect_the_guess(self) -> None:
        """A mine in a look that no template knows shows as a guess that gave no number."""
        guess, seen = self.mover.guess, self.sight.seen
        if guess and seen[guess] >= UNKNOWN_NUMBER and seen[guess] not in (COVERED, QUESTION):
            mines = self.plan.mines & (self.sight.belief.cells != FLAG)
            mines[guess] = True
            self.watcher.teach(mines, Cell.MINE)
            raise Over("lost", f"The guess at {cell_name(guess)} gave no number, and the game ended there.")

    def _face_surprise(self) -> None:
        sight, mover = self.sight, self.mover
        in_place = (sight.belief.surprises(sight.seen) & (sight.seen != UNREADABLE)).sum() <= FEW_CELLS
        mines = shows_mines(sight.seen) & ~sight.belief.opened & in_place
        hit = mines & mover.waiting.opens & ~self.plan.safe
        if hit.any() and sight.odd_for > SETTLED + self.watcher.habits.animation:
            raise Over("lost", self._why_lost(hit))
        if cleared(self.plan) or (sight.odd_for > SETTLED and flagged_itself(sight.belief.board, sight.seen)):
            raise Over("won", WON)
        if sight.odd_for < sight.calm or sight.search_again():
            return
        # A slow game that has moved cannot be found again until its pressed cells are revealed.
        if sight.odd_for > LASTING + sight.calm + self.table.lag.slowest:
            # A scrap of another window can pass for a mine.
            self._judge_hidden_ending(mines & ~beside(sight.seen == UNREADABLE))
        sight.put_up_with_it(mover.survived(self.plan))

    def _judge_hidden_ending(self, mines: Mask) -> None:
        sight, mover, habits = self.sight, self.mover, self.watcher.habits
        clicked, guess = mover.waiting.opens, mover.guess
        guess_hidden = guess is not None and clicked[guess] and sight.seen[guess] > UNKNOWN_NUMBER
        believed = sight.belief.board.with_total(self.adviser.total, self.adviser.source)
        finish = finish_by(clicked, believed, sight.seen)
        won = finish is Finish.IF_THEY_LANDED and not guess_hidden
        if mines.any():
            # Some games show the mines on a win too, as part of its animation.
            if won and habits.animation and not (mines & mover.clicked).any():
                raise Over("won", WON)
            raise Over("lost", self._why_lost(mines))
        odd = sight.surprises & (sight.seen == UNREADABLE)
        if guess_hidden and look_like_mines(odd, believed.opened) and self.watcher.grid_in_place():
            self._suspect_the_guess()
        if finish is Finish.NO or sight.surprises.sum() <= FEW_CELLS or self.watcher.sees_nothing:
            return
        if finish is Finish.PERHAPS and self.watcher.grid_sticks_out():
            return
        if habits.dialog_keys and not self._dialogs_cleared:
            self._dialogs_cleared = True
            clear_dialogs(self.table, self.watcher)
            sight.start_afresh()
        elif won:
            raise Over("won", "The last safe cells were clicked, and the game's ending hid the board.")

    def _why_lost(self, hit: Mask) -> str:
        guess = self.mover.guess
        if guess and (hit[guess] or self.mover.waiting.opens[guess]):
            return f"The guess at {cell_name(guess)} was a mine."
        if (wrong := hit & self.plan.safe & self.mover.clicked).any():
            return (
                f"The cell at {cell_name(positions(wrong)[0])} was called safe and held a mine: "
                "the mine total is wrong, or a cell was misread."
            )
        return "A mine went off that the bot had not aimed at."
