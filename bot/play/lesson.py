"""Learns an unfamiliar game: ordinary play with flags, and one game lost on purpose to see its mines."""

from __future__ import annotations

from dataclasses import replace

from bot.events import Listener, Outcome, Said, Stop, Stopped
from bot.play.actions import Action, Click, Kind
from bot.play.game import Game
from bot.play.gestures import MODE
from bot.play.session import Session
from bot.ports import Desktop, Pointer
from bot.settings import Settings
from bot.watch.masks import COVERED, FLAG, MINE
from bot.watch.search import Search, Sighting
from bot.watch.view import View
from bot.watch.watcher import SEARCH_EVERY
from solver.board import positions
from vision import Grid, NoBoard, Skin
from vision.grid import Box
from vision.teach import inherit_from_built_in

COMMON_LOOKS = (0, 1, 2, 3, 4, MINE)
ESSENTIAL_LOOKS = (COVERED, 0, 1, 2)
"""A skin without these is not worth keeping."""
MOST_GAMES = 8
LAST_START = 20.0
"""No game is begun later than this unless it must be, so that a lesson takes under a minute."""
NEARLY_DONE = 0.15
"""With this share of the board unsettled, the game has shown most of what it will."""


class Lesson:
    def __init__(
        self,
        desktop: Desktop,
        pointer: Pointer,
        tell: Listener,
        region: Box | None = None,
        mines: int | None = None,
        restart_wait: float = 0.0,
    ) -> None:
        """`restart_wait` is the time that the person gets to show a restart that the bot cannot find."""
        self._desktop, self._tell = desktop, tell
        self._settings = Settings(
            [], MOST_GAMES, mines=mines, region=region, confirm=self._confirm, restart_wait=restart_wait
        )
        self._session = Session(desktop, pointer, self._settings, tell, self._detour)
        self._agreed: Sighting | None = None
        self._last_start, self._played = 0.0, 0
        self._restarted = False

    def find(self) -> Sighting:
        """Waits for a grid that may be a game. Nothing is clicked."""
        clock, search = self._desktop.clock, Search(self._desktop, self._settings.region)
        deadline = clock.perf_counter() + self._settings.wait
        while True:
            try:
                return search.find([])
            except NoBoard as refusal:
                if clock.perf_counter() >= deadline:
                    raise Stopped(Stop.NO_BOARD, str(refusal)) from None
                clock.sleep(SEARCH_EVERY)

    def run(self, agreed: Sighting) -> Outcome | None:
        """Plays on the grid that the person agreed to. Returns the stop, if one cut the lesson short."""
        self._agreed, self._last_start = agreed, self._desktop.clock.perf_counter() + LAST_START
        for outcome in self._session.play():
            if outcome.stop:
                return None if outcome.stop is Stop.MOVES_MADE else outcome
            self._tell(Said(f"The game is {outcome.result}. {outcome.reason}"))
            self._played += 1
        return None

    def skin(self, name: str) -> Skin | None:
        """What was learned, or None if that is too little."""
        follower, agreed, mines = self._session.watcher.follower, self._agreed, self._settings.mines
        if not (follower and agreed and self._knows(*ESSENTIAL_LOOKS)):
            return None
        habits, (rows, columns) = follower.learner.habits, agreed.grid.shape
        if mines is not None:
            habits = replace(habits, levels=((columns, rows, mines),))
        skin = follower.camera.reader.to_skin(name, habits)
        return inherit_from_built_in(skin, agreed.picture, agreed.reading.grid)

    def unknown(self) -> list[str]:
        """What the lesson has not shown, in a player's words."""
        follower, gestures = self._session.watcher.follower, self._session.gestures
        unknown = follower.camera.reader.unknown() if follower else []
        has_flags = gestures is None or gestures.flag.candidate is not None
        return [look for look in unknown if has_flags or look != "flag"] + ["the restart"] * (
            not self._restarted
        )

    def _knows(self, *looks: int) -> bool:
        follower = self._session.watcher.follower
        return follower is not None and all(map(follower.camera.reader.knows, looks))

    def _confirm(self, grid: Grid) -> bool | None:
        """Only the grid that the person agreed to is played."""
        return bool(self._agreed and grid.box == self._agreed.grid.box) or None

    def _detour(self, game: Game, view: View) -> Action | None:
        """Ends the lesson on a new board once enough is known. Until then it shows a flag, and a mine."""
        late = view.frame.taken_at > self._last_start
        self._restarted |= self._played > 0
        if self._played and not game.clicks and self._knows(*ESSENTIAL_LOOKS if late else COMMON_LOOKS):
            raise Stopped(Stop.MOVES_MADE)
        mines = positions(view.proofs.mines & (view.seen.cells == COVERED))
        unsettled = view.proofs.left & ~view.proofs.safe
        can_flag = game.gestures.flag.known and game.gestures.flag.candidate != MODE
        if mines and can_flag and not (view.board.cells == FLAG).any():
            kind = Kind.FLAG
        elif mines and (unsettled.mean() < NEARLY_DONE or late) and not self._knows(MINE):
            kind = Kind.OPEN
        else:
            return None
        return [] if game.pending or not view.settled else [Click.on(kind, mines[0], view)]
