"""Puts a dry run together on the real desktop: its surface, its caption and its key."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from bot.assist.caption import Caption, CaptionBar, FloatingCaption
from bot.assist.dry_run import DryRun
from bot.assist.overlay import Overlay, SideWindow
from bot.desktop import open_desktop
from bot.desktop.hint_key import hint_key
from bot.desktop.signals import handling_signals
from bot.errors import NoOverlay
from bot.events import Listener, Said
from bot.ports import Desktop
from bot.record.recorder import Recorder
from bot.settings import Settings


@contextlib.contextmanager
def open_coach(
    settings: Settings, tell: Listener, ask: bool, side_window: bool, record: Path | None
) -> Iterator[DryRun]:
    with contextlib.ExitStack() as stack:
        stack.enter_context(handling_signals())
        desktop = stack.enter_context(open_desktop())
        surface, caption = _open_surface(desktop, side_window, tell)
        stack.callback(surface.close)
        key = stack.enter_context(hint_key())  # hints on request may be switched on later
        recorder = Recorder(record, settings) if record else None
        dry_run = DryRun(desktop, surface, caption, settings, tell, key, recorder)
        dry_run.change(ask, settings.style, settings.mines)
        yield dry_run


def _open_surface(
    desktop: Desktop, side_window: bool, tell: Listener
) -> tuple[Overlay | SideWindow, Caption]:
    if not side_window:
        try:
            overlay = Overlay()
            return overlay, FloatingCaption(overlay.window, desktop.screen.monitors())
        except NoOverlay as error:
            tell(Said(f"Using a side window, since {error}."))
    side = SideWindow(desktop.bounds, desktop.screen.scale)
    return side, CaptionBar(side.window, desktop.screen.scale)
