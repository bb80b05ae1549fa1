"""A private X display with stock Openbox, on which tests start games and the bot."""

import contextlib
import functools
import json
import os
import signal
import subprocess
import sys
import time
from collections import namedtuple
from unittest import mock

import cv2
import mss
import numpy as np

from tests.needs import ROOT, program

PointerState = namedtuple("PointerState", "x y buttons")


def wait_for(condition, what, seconds=40):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)
    return found


class Desk:
    def __init__(self, folder, size="1400x900"):
        self.folder, self.checkout = folder, ROOT
        self.processes, self._pipes = [], []
        self.cleanups = contextlib.ExitStack()
        ours = ("WAYLAND_DISPLAY", "QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR", "LD_LIBRARY_PATH")
        self.env = {
            key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "DBUS_", *ours))
        }
        self.env |= {"HOME": str(folder), "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1", "WINEDEBUG": "-all"}
        self.size = size
        with contextlib.ExitStack() as unless_open:
            unless_open.push(self)
            self.open_display()
            unless_open.pop_all()

    def open_display(self):
        xvfb, openbox, _ = program("Xvfb"), program("openbox"), program("xdotool")
        self.server = self.start(
            xvfb, "-displayfd", "1", "-screen", "0", f"{self.size}x24", "-nolisten", "tcp", "-noreset",
            stdout=subprocess.PIPE,
        )  # fmt: skip
        self.env["DISPLAY"] = ":" + self.server.stdout.readline().decode().strip()
        ready = self.folder / "openbox-ready"
        self.start(openbox, "--startup", f"touch '{ready}'")
        wait_for(ready.exists, "Openbox")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cleanups.close()
        for process in reversed(self.processes):
            self.end(process)
        for pipe in self._pipes:
            with contextlib.suppress(BrokenPipeError):
                pipe.close()

    def start(self, *command, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": self.env} | options
        options.setdefault("stdin", subprocess.DEVNULL)
        process = subprocess.Popen([str(word) for word in command], start_new_session=True, **options)
        self.processes.append(process)
        self._pipes += filter(None, (process.stdin, process.stdout, process.stderr))
        return process

    def end(self, process):
        for number in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(3)
        self.processes.remove(process)

    def run(self, *command, check=True):
        words = [str(word) for word in command]
        return subprocess.run(
            words, env=self.env, capture_output=True, errors="replace", check=check, timeout=120
        ).stdout

    def xdotool(self, *words):
        return self.run("xdotool", *words)

    def click(self, x, y):
        self.xdotool("mousemove", x, y, "click", 1)

    def window(self, name, by="--name"):
        """Waits for a window whose title matches, and for its first paint."""
        found = wait_for(lambda: self.run("xdotool", "search", "--onlyvisible", by, name, check=False), name)
        self.settle()
        return found.split()[-1]

    def geometry(self, window):
        lines = dict(
            line.strip().partition(":")[::2] for line in self.run("xwininfo", "-id", window).splitlines()
        )
        return [
            int(lines[key]) for key in ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        ]

    def screenshot(self):
        with mss.MSS(display=self.env["DISPLAY"]) as capture:
            return cv2.cvtColor(np.asarray(capture.grab(capture.monitors[0])), cv2.COLOR_BGRA2BGR)

    def settle(self):
        """Waits until two screenshots, 0.4 s apart, are the same."""

        def still():
            before = self.screenshot()
            time.sleep(0.4)
            return np.array_equal(before, self.screenshot())

        wait_for(still, "a still screen")

    @functools.cached_property
    def _display(self):
        from Xlib.display import Display

        with mock.patch.dict(os.environ, XAUTHORITY=os.devnull), contextlib.redirect_stdout(None):
            return self.cleanups.enter_context(contextlib.closing(Display(self.env["DISPLAY"])))

    def pointer(self):
        state = self._display.screen().root.query_pointer()
        return PointerState(state.root_x, state.root_y, state.mask & 0x700)

    @contextlib.contextmanager
    def swallowing_clicks(self):
        from Xlib import X

        root = self._display.screen().root
        modes = X.GrabModeAsync, X.GrabModeAsync
        assert root.grab_pointer(False, 0, *modes, X.NONE, X.NONE, X.CurrentTime) == X.GrabSuccess
        yield
        self._display.ungrab_pointer(X.CurrentTime)
        self._display.sync()

    def swap_buttons(self):
        first, middle, third, *rest = self._display.get_pointer_mapping()
        self._display.set_pointer_mapping([third, middle, first, *rest])

    def start_bot(self, *words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return self.start(sys.executable, self.checkout / "run_bot.py", *words, **pipes | options)

    def bot(self, *words, seconds=240):
        """Runs the bot to its end, and returns its JSON lines."""
        status, records, messages = finish(self.start_bot(*words, "--json"), seconds)
        assert status == 0, (records, messages)
        return records


def finish(process, seconds=60):
    output, messages = process.communicate(timeout=seconds)
    assert "Traceback" not in messages, messages
    return process.returncode, [json.loads(line) for line in output.splitlines()], messages
