"""Turns SIGTERM into a Ctrl+C, and holds both back while they would leave something half done."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Iterator

TERMINATED = "Another program told it to end (SIGTERM)."


class _Held(threading.local):
    """Python runs a signal's handler in the main thread, which therefore sees only its own depth."""

    depth = 0
    stop: KeyboardInterrupt | None = None


_held = _Held()


def on_signal(number: int = signal.SIGINT, *_: object) -> None:
    stop = KeyboardInterrupt(TERMINATED) if number == signal.SIGTERM else KeyboardInterrupt()
    if not _held.depth:
        raise stop
    _held.stop = stop


@contextlib.contextmanager
def unbroken() -> Iterator[None]:
    """A stop within it comes at its end, so that no button stays down and no request is half sent."""
    _held.depth += 1
    try:
        yield
    finally:
        _held.depth -= 1
    if _held.stop and not _held.depth:
        stop, _held.stop = _held.stop, None
        raise stop


@contextlib.contextmanager
def handling_signals() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                stack.callback(signal.signal, number, signal.signal(number, on_signal))
        yield
