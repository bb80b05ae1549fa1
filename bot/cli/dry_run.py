"""`play --dry-run`."""

from __future__ import annotations

import contextlib
import time

from bot.cli.output import Output
from bot.cli.render import advice_record
from bot.desktop import open_screen
from bot.desktop.overlay import Overlay, SideWindow
from bot.desktop.seam import Screen, bounds
from bot.errors import NoOverlay
from bot.play.dry_run import DryRun
from bot.play.settings import Settings


def run_dry(settings: Settings, side_window: bool, out: Output) -> int:
    with open_screen() as screen, contextlib.closing(_open_view(screen, side_window, out)) as view:
        out.prepare_solver()
        out.say("Dry run: you play, the bot marks the board. Press Ctrl+C here to end it.")
        for advice, reason in DryRun(screen, view, time, settings, out.say).suggestions():
            out.show(reason.text)
            if out.as_json:
                out.record({"file": None, **advice_record(advice)})
    return 0


def _open_view(screen: Screen, side_window: bool, out: Output) -> Overlay | SideWindow:
    if not side_window:
        try:
            return Overlay()
        except NoOverlay as error:
            out.say(f"Using a side window, since {error}.")
    return SideWindow(bounds(screen), screen.scale)
