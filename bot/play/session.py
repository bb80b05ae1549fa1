"""Plays game after game."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import replace

from bot.errors import BotError
from bot.play.adviser import Adviser
from bot.play.finder import BOARD_WAIT, wait_for_board
from bot.play.player import Player
from bot.play.restart import clear_dialogs, is_new_game, restart
from bot.play.stops import Outcome, Stop, Stopped
from bot.play.table import Table
from bot.play.watcher import Sighting, Watcher
from vision.skins import save_skin

PERSON_WAIT = 600.0
FALSE_STARTS = 3


def play_games(table: Table) -> Iterator[Outcome]:
    """Yields each game's outcome. A stop, in a game or between two, is the last."""
    try:
        yield from _Session(table).play()
    except Stopped as stopped:
        yield Outcome("stopped", str(stopped), stop=stopped.stop)
    except BotError as error:
        yield Outcome("stopped", f"{Stop.NO_CAPTURE.value} {error}", stop=Stop.NO_CAPTURE)
    except KeyboardInterrupt:
        yield Outcome("stopped", f"{Stop.PERSON.value} You pressed Ctrl+C.", stop=Stop.PERSON)


class _Session:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._introduced = ""
        self._finished: Watcher | None = None

    def play(self) -> Iterator[Outcome]:
        table, games = self._table, self._table.settings.games
        played = false_starts = 0
        while not games or played < games:
            watcher, adviser = self._sit_down(self._next_board())
            outcome = Player(table, watcher, adviser).play()
            table.observer.ended()
            self._keep_new_looks(watcher)
            if outcome.stop is Stop.CHANGED and not outcome.clicks and false_starts < FALSE_STARTS:
                false_starts += 1  # the level was changed just as the game was found
                continue
            yield outcome
            if outcome.stop:
                return
            played += 1
            self._finished = watcher
            if outcome.result == "won" or watcher.habits.animation:
                clear_dialogs(table, watcher)

    def _next_board(self) -> Sighting:
        table, finished = self._table, self._finished
        self._finished = None
        waiting = f"Waiting up to {BOARD_WAIT:.0f} s for a Minesweeper board."
        if finished is None:
            sighting = wait_for_board(table, BOARD_WAIT, waiting)
            if not sighting.is_over:
                return sighting
            table.observer.say(f"The game on screen is already {sighting.reading.state}.")
            table.hand.take()
            finished = Watcher(table.screen, table.clock, table.observer, sighting)
        if finished.habits.restart and restart(table, finished, finished.habits):
            return wait_for_board(table, BOARD_WAIT, waiting, lambda found: not found.is_over)
        table.observer.say("Please start the next game. The mouse is yours until then.")
        table.hand.let_go()
        is_new = functools.partial(is_new_game, finished.look())
        try:
            return wait_for_board(table, PERSON_WAIT, "Still waiting.", is_new)
        except Stopped as stopped:
            if stopped.stop is Stop.NO_BOARD:
                raise Stopped(Stop.NO_NEW_GAME) from stopped
            raise

    def _sit_down(self, sighting: Sighting) -> tuple[Watcher, Adviser]:
        table, reading = self._table, sighting.reading
        watcher = Watcher(table.screen, table.clock, table.observer, sighting)
        adviser = Adviser(reading.board, watcher.habits, table.settings, table.observer.say)
        introduction = introduce(sighting, adviser)
        if introduction != self._introduced:
            self._introduced = introduction
            table.observer.say(introduction)
            table.hand.pace = watcher.habits.pace
        table.hand.take()
        return watcher, adviser

    def _keep_new_looks(self, watcher: Watcher) -> None:
        skin = watcher.skin
        if skin and skin.learned and watcher.tracker.grew:
            grown = watcher.tracker.to_skin(skin.name, skin.habits)
            try:
                save_skin(grown, overwrite=True)
            except OSError as error:
                self._table.observer.say(f"The new looks of the skin {skin.name} could not be saved: {error}")
            skins = [grown if known is skin else known for known in self._table.settings.skins]
            self._table.settings = replace(self._table.settings, skins=skins)


def introduce(sighting: Sighting, adviser: Adviser) -> str:
    reading = sighting.reading
    look = f"the {reading.skin.name} skin" if reading.skin else "an unfamiliar look"
    board = f"{reading.board.width}x{reading.board.height}"
    return " ".join([f"Found a {board} board in {look}, {adviser.describe_total()}.", *reading.notes])
