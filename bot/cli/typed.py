"""Reads a line from standard input without waiting for it.

No thread may wait for the line instead. On Windows, a DLL that loads meanwhile would hang until it came.
"""

from __future__ import annotations

import contextlib
import os
import select
import sys


class TypedLines:
    def __init__(self) -> None:
        self._typed = ""

    def poll(self) -> str | None:
        """The next whole line, or None as yet. Input that is closed or missing never gives one."""
        with contextlib.suppress(OSError):
            self._typed += _waiting_text()
        if "\n" not in self._typed:
            return None
        keys, self._typed = self._typed.split("\n", 1)
        line = ""
        for key in keys:
            line = line[:-1] if key == "\b" else line + key
        return line


def _waiting_text() -> str:
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        if os.isatty(0):
            keys = ""
            while msvcrt.kbhit():
                keys += msvcrt.getwche()
            if "\r" in keys:
                msvcrt.putwch("\n")
            return keys.replace("\r", "\n")
        ready = os.fstat(0).st_size or _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0))[0]
    else:
        ready = select.select([0], [], [], 0)[0]
    text = os.read(0, 1024).decode(errors="replace") if ready else ""
    # A terminal gives whole lines, and so does a pipe, but for its last.
    return text if not text or text.endswith("\n") else f"{text}\n"
