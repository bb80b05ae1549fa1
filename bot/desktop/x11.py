"""X11, on Linux."""

from __future__ import annotations

import contextlib
import functools
import os
import struct
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bot.desktop.base import RESTART_KEYS, SECOND_BOT, System
from bot.desktop.signals import unbroken
from bot.desktop.x11_shape import WindowShape
from bot.desktop.x11_windows import TopLevels
from bot.errors import BotError, NoDisplay
from bot.ports import Point, Window

if TYPE_CHECKING:
    import tkinter

KEY_PRESS, BUTTON_PRESS, BUTTON_RELEASE, MOTION = 2, 4, 5, 6
BUTTONS = {"left": 1, "middle": 2, "right": 3, "up": 4, "down": 5, "leftwards": 6, "rightwards": 7}
"""X11 counts each way of turning the wheel as a button."""
DELIVERY_LIMIT = 0.15
ESCAPE_KEYSYM = 0xFF1B
ANY_BUTTON = 0x700
SERVER_GONE = "The X server has gone away. Start again in a desktop session."
EVENT = struct.Struct("=BB18xhh4xH2x")  # type, key or button, x and y on the root window, modifiers
MODIFIERS = {"ctrl+": 4, "alt+": 8, "shift+": 1}


class X11(System):
    name = "X11"
    has_overlay = True
    _gone = _clicking = False

    def is_under_wayland(self) -> bool:
        """A nested or virtual X server in a Wayland session can be captured; XWayland cannot."""
        if not os.environ.get("WAYLAND_DISPLAY") and os.environ.get("XDG_SESSION_TYPE") != "wayland":
            return False
        try:
            return not os.environ.get("DISPLAY") or _is_xwayland(self._display)
        except NoDisplay:
            return True

    def prepare_screen(self) -> None:
        if not os.environ.get("DISPLAY"):
            raise NoDisplay(
                "There is no display (DISPLAY is not set). "
                "Run this inside a desktop session, or use `read` and `solve` on saved screenshots."
            )

    @contextlib.contextmanager
    def claim_screen(self) -> Iterator[None]:
        """By owning a selection, which the server keeps for one client, on whatever machine it runs."""
        display = self._display
        claim = display.intern_atom("MINESWEEPER_BOT_PLAYS")
        token = display.screen().root.create_window(0, 0, 1, 1, 0, 0)
        display.grab_server()  # so that two bots cannot both find it free
        if free := not display.get_selection_owner(claim):
            token.set_selection_owner(claim, 0)
        display.ungrab_server()
        display.sync()
        try:
            if not free:
                raise BotError(SECOND_BOT)
            yield
        finally:
            with contextlib.suppress(NoDisplay), self.connected():
                token.destroy()
                display.sync()

    def window_at(self, point: Point) -> Window | None:
        with self.connected():
            return self._top_levels.at(point)

    def focused(self) -> Window | None:
        with self.connected():
            return self._top_levels.focused()

    def refreshed(self, window: Window) -> Window | None:
        with self.connected():
            return self._top_levels.describe(window.id)

    @contextlib.contextmanager
    def connected(self) -> Iterator[None]:
        """Once a connection has broken, or Ctrl+C has cut a request short, Xlib's next one never ends."""
        from Xlib.error import ConnectionClosedError

        if self._gone:
            raise NoDisplay(SERVER_GONE)
        try:
            with unbroken():
                yield
        except (ConnectionClosedError, ConnectionError, TypeError) as error:
            # Xlib's handler for a failed write itself fails, with a TypeError.
            if isinstance(error, TypeError) and not isinstance(error.__context__, ConnectionError):
                raise
            self._gone = True
            raise NoDisplay(SERVER_GONE) from error

    def buttons_swapped(self) -> bool:
        # Injected clicks pass through this mapping, and through no desktop's left-handed setting.
        return bool(self._display.get_pointer_mapping()[0] == 3)

    # PyAutoGUI's move and click wait for the server ten times between them, which is most of a game's
    # time. These send the same XTEST events, and a click is not waited for until the pointer is next needed.

    def position(self, gui: Any) -> Point:
        # A click-to-focus window manager freezes the pointer at each press, and the button reads as
        # down until it lets go. A move made before then takes the held click along to the next cell.
        root, deadline = self._display.screen().root, time.perf_counter() + DELIVERY_LIMIT * self._clicking
        while (pointer := root.query_pointer()).mask & ANY_BUTTON and time.perf_counter() < deadline:
            time.sleep(0.0001)
        self._clicking = False
        return pointer.root_x, pointer.root_y

    def move(self, gui: Any, point: Point) -> Point:
        self.finish_click(gui)
        self._display.xtest_fake_input(MOTION, x=point[0], y=point[1])
        return self.position(gui)

    def click(self, gui: Any, place: Point, *buttons: str, hold: float = 0.0) -> None:
        self.finish_click(gui)
        for kind in (BUTTON_PRESS, BUTTON_RELEASE):
            for button in buttons:
                self._display.xtest_fake_input(kind, BUTTONS[button])
            if hold and kind == BUTTON_PRESS:
                self._display.sync()
                time.sleep(hold)
        self._display.flush()
        self._clicking = True

    def finish_click(self, gui: Any) -> None:
        if self._clicking:
            self.position(gui)

    def scroll(self, gui: Any, down: int, right: int) -> None:
        way = ("rightwards" if right > 0 else "leftwards") if right else "down" if down > 0 else "up"
        for _ in range(abs(right or down)):
            self.click(gui, (0, 0), way)

    def escape_down(self) -> bool:
        key = self._listener.keysym_to_keycode(ESCAPE_KEYSYM)
        return bool(self._listener.query_keymap()[key // 8] & 1 << key % 8)

    @contextlib.contextmanager
    def listening(self, on_escape: Callable[[], None], on_motion: Callable[[Point], None]) -> Iterator[None]:
        """The RECORD extension also reports a move that the bot's next click would wipe out."""
        if not self._display.has_extension("RECORD"):
            with super().listening(on_escape, on_motion):
                yield
            return
        from Xlib.ext import record
        from Xlib.XK import string_to_keysym

        escape = self._display.keysym_to_keycode(ESCAPE_KEYSYM)
        symbols = {key: key.upper() if key[1:].isdigit() else key for key in RESTART_KEYS} | {
            "enter": "Return"
        }
        keys = {self._display.keysym_to_keycode(string_to_keysym(name)): key for key, name in symbols.items()}

        pointer = self._display.screen().root.query_pointer()
        place = [(pointer.root_x, pointer.root_y)]  # of device events, only a move is sure to carry one

        def on_events(reply: Any) -> None:
            if reply.category == record.FromServer:
                for kind, key, x, y, held in EVENT.iter_unpack(reply.data):
                    if kind == MOTION:
                        place[0] = x, y
                        on_motion((x, y))
                    elif kind == KEY_PRESS and key == escape:
                        on_escape()
                    elif kind == KEY_PRESS and key in keys:
                        self._last_input = (
                            "".join(name for name, bit in MODIFIERS.items() if held & bit) + keys[key]
                        )
                    elif kind == BUTTON_PRESS and key == 1:
                        self._last_input = place[0]

        wanted: dict[str, object] = dict.fromkeys(
            ("core_requests", "core_replies", "delivered_events", "errors"), (0, 0)
        )
        wanted |= dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
        wanted |= {"device_events": (KEY_PRESS, MOTION), "client_started": False, "client_died": False}
        with self.connected():
            context = self._listener.record_create_context(0, [record.AllClients], [wanted])
            self._listener.sync()

        def listen() -> None:
            with contextlib.suppress(NoDisplay), self.connected():  # the main thread finds that out too
                self._listener.record_enable_context(context, on_events)

        thread = threading.Thread(target=listen, daemon=True)
        thread.start()
        try:
            yield
        finally:
            with contextlib.suppress(NoDisplay), self.connected():
                self._display.record_disable_context(context)
                self._display.sync()
            thread.join(1)

    def prepare_pointer(self) -> None:
        self.prepare_screen()
        _ = self._display

    def make_click_through(self, window: tkinter.Tk, clear_colour: str) -> None:
        self.cast_no_shadow(window)
        self._overlay = WindowShape(self._wrapper(window).id)

    def cast_no_shadow(self, window: tkinter.Misc) -> None:
        shadow, number = map(self._display.intern_atom, ("_COMPTON_SHADOW", "CARDINAL"))  # picom reads it too
        self._wrapper(window).change_property(shadow, number, 32, [0])
        self._display.sync()

    def _wrapper(self, window: tkinter.Misc) -> Any:
        """Tk wraps its window in another, and that is the one that other programs see."""
        window.update_idletasks()
        return self._display.create_resource_object("window", window.winfo_id()).query_tree().parent

    def shape_overlay(self, window: tkinter.Tk, drawn: NDArray[np.bool_]) -> None:
        self._overlay.cut(drawn)

    @functools.cached_property
    def _display(self) -> Any:
        return connect()

    @functools.cached_property
    def _top_levels(self) -> TopLevels:
        return TopLevels(self._display)

    @functools.cached_property
    def _listener(self) -> Any:
        """A connection serves one thread, so the listening thread has its own."""
        return connect()


def _is_xwayland(display: Any) -> bool:
    """Before version 23 it has no extension of its own, and only the names of its outputs give it away."""
    if "XWAYLAND" in display.list_extensions():
        return True
    if not display.has_extension("RANDR"):
        return False
    screen = display.screen().root.xrandr_get_screen_resources_current()
    outputs = (display.xrandr_get_output_info(output, screen.config_timestamp) for output in screen.outputs)
    # They are XWAYLAND0 and so on, of which the Xlib that PyAutoGUI brings drops four letters.
    return any("LAND" in str(output.name) for output in outputs)


def connect() -> Any:
    # Xlib insists on an authority file, even for a server that asks for none.
    if not Path(os.environ.get("XAUTHORITY") or Path.home() / ".Xauthority").exists():
        os.environ["XAUTHORITY"] = os.devnull
    from Xlib import display, error

    try:
        with contextlib.redirect_stdout(None):  # it prints warnings about an empty authority file
            return display.Display()
    except (error.DisplayError, error.ConnectionClosedError, error.XauthError, OSError) as failure:
        raise NoDisplay(
            f"The display {os.environ.get('DISPLAY')} does not answer. "
            "Run this inside a desktop session, as the user who is logged in."
        ) from failure
