"""The key that asks for a hint, whichever window has the focus. No other key is looked at."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator

from bot.desktop.current import this_system
from bot.desktop.windows import Windows

NAME = "F8"
"""Games and browsers leave this key free."""
_KEYSYM, _VIRTUAL_KEY, _MAC_KEY = 0xFFC5, 0x77, 100
_DOWN_OR_TAPPED = 0x8001
_HARDWARE_STATE = 1


@contextlib.contextmanager
def hint_key() -> Iterator[Callable[[], bool]]:
    """Gives a function that says whether the key has been pressed since it was last called."""
    system = this_system()
    if not system.has_keys:
        yield lambda: False  # The caption's button still asks for hints.
    elif isinstance(system, Windows):
        yield _presses(lambda: bool(system.key_state(_VIRTUAL_KEY) & _DOWN_OR_TAPPED))
    elif sys.platform == "darwin":
        import Quartz

        yield _presses(lambda: bool(Quartz.CGEventSourceKeyState(_HARDWARE_STATE, _MAC_KEY)))
    else:
        yield from _grabbed_on_x11()


def _presses(is_down: Callable[[], bool]) -> Callable[[], bool]:
    was_down = is_down()

    def pressed() -> bool:
        nonlocal was_down
        before, was_down = was_down, is_down()
        return was_down and not before

    return pressed


def _grabbed_on_x11() -> Iterator[Callable[[], bool]]:
    """A grab misses no tap. If another program holds the key, the button is still there."""
    from Xlib import X

    from bot.desktop.x11 import connect

    display = connect()
    display.set_error_handler(lambda *_: None)
    key, root = display.keysym_to_keycode(_KEYSYM), display.screen().root
    for locks in (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask) if key else ():
        root.grab_key(key, locks, False, X.GrabModeAsync, X.GrabModeAsync)
    display.sync()

    def pressed() -> bool:
        with this_system().connected():
            events = [display.next_event() for _ in range(display.pending_events())]
        return any(event.type == X.KeyPress for event in events)

    try:
        yield pressed
    finally:
        with contextlib.suppress(Exception):  # the server may have gone
            display.close()
