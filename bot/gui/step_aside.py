"""Keeps the window off the board. It may lie over the game, so it steps aside while the bot has a look."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Sequence

from bot.desktop import open_desktop
from bot.desktop.current import this_system
from bot.desktop.own import OWN_WINDOW
from bot.gui.messages import VANISH_MS, KeepClear, StepAside
from bot.ports import Desktop
from vision import NoBoard, Skin
from vision.grid import Box
from vision.reader import find_board

PANEL = 3
"""Cells above a board in which its counter and face lie."""
MOST_WAIT = 3.0


def make_room(send: Callable[[object], None], skins: Sequence[Skin], region: Box | None) -> None:
    """Returns once the window is clear of the board, if there is one."""
    if this_system().asks_consent or not (own := OWN_WINDOW.box):  # under Wayland it cannot place itself
        return
    with open_desktop() as desktop:
        if (game := _find_game(desktop, skins, region)) and game.gap_to(own):
            return
        send(StepAside())
        _wait_until(lambda: OWN_WINDOW.box is None)
        game, scale = _find_game(desktop, skins, region), desktop.screen.scale
        send(KeepClear(game, [_in_points(monitor, scale) for monitor in desktop.screen.monitors()]))
        _wait_until(lambda: OWN_WINDOW.box is not None)


def _find_game(desktop: Desktop, skins: Sequence[Skin], region: Box | None) -> Box | None:
    """The board with its panel, and one cell more, which would show that the window cuts it off."""
    for part in [region.within(desktop.bounds)] if region else desktop.screen.monitors():
        with contextlib.suppress(NoBoard):
            grid = find_board(desktop.screen.grab(part), skins).grid.shifted(part.x, part.y)
            box, panel = grid.box.grown(round(grid.pitch) + 2), round(PANEL * grid.pitch)
            return _in_points(Box(box.x, box.y - panel, box.width, box.height + panel), desktop.screen.scale)
    return None


def _in_points(box: Box, scale: float) -> Box:
    return Box(*(round(part / scale) for part in box))


def _wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + MOST_WAIT
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    time.sleep(VANISH_MS / 1000)
