"""Waits for a board that can be played."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from bot.desktop.seam import Screen
from bot.play.belief import UNREADABLE
from bot.play.sight import FEW_CELLS
from bot.play.stops import Stop, Stopped
from bot.play.table import Table
from bot.play.watcher import Sighting, search
from vision.errors import NoBoard

BOARD_WAIT = 30.0
SEARCH_EVERY = 0.2


def holds_still(screen: Screen, sighting: Sighting) -> bool:
    """Whether the counter still looks as it did when it was read. It can lag behind a restart."""
    counter = sighting.reading.counter
    if counter is None:
        return True
    box = counter.box.within(sighting.box.shifted(-sighting.box.x, -sighting.box.y))
    return np.array_equal(
        screen.grab(box.shifted(sighting.box.x, sighting.box.y)), sighting.picture[box.slices]
    )


def wait_for_board(
    table: Table, seconds: float, message: str, wanted: Callable[[Sighting], bool] = lambda _: True
) -> Sighting:
    """Says `message` if it has to wait. The mouse is the person's meanwhile."""
    deadline = table.clock.perf_counter() + seconds
    misses = 0
    while True:
        try:
            sighting = search(table.screen, table.settings)
        except NoBoard as error:
            why = str(error)
        else:
            why = "The game on screen is over."
            if (sighting.reading.board.cells == UNREADABLE).sum() > FEW_CELLS and not sighting.is_over:
                why = "Part of the board is hidden or cannot be read."
            elif wanted(sighting):
                if holds_still(table.screen, sighting):
                    return sighting
                why = "The counter keeps changing."
        if table.clock.perf_counter() > deadline:
            raise Stopped(Stop.NO_BOARD, why)
        misses += 1
        if misses == 3:  # the first two may be no more than a repaint
            table.observer.say(f"{message} ({why})")
            table.hand.let_go()
        table.hand.wait(SEARCH_EVERY)
