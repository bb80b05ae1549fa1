"""Drives the bot's window by real clicks and keys, and reads what it shows."""

import json
import subprocess
import sys
import time

from tests.live.desk import wait_for
from tests.needs import ROOT


class BotWindow:
    def __init__(self, desk, python=(sys.executable,), variables=None):
        self.desk, self._file = desk, desk.folder / "widgets.json"
        env = desk.env | {"BROWSER": "true"} | (variables or {})  # a review is saved, and no browser starts
        command = *python, "-m", "tests.live.telling_window", self._file
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = desk.start(*command, env=env, cwd=ROOT, **pipes)
        wait_for(self._file.exists, "the window", 120)
        self.id = desk.window("^Minesweeper bot$")

    def widgets(self):
        """The middle of each button that can be pressed and of each label, by its text."""
        return json.loads(self._file.read_text())

    def says(self, words, seconds=40):
        """Waits for a text with these words in it, and returns it."""
        try:
            return wait_for(
                lambda: next((text for text in self.widgets() if words in text), None), words, seconds
            )
        except AssertionError as error:
            raise AssertionError(f"{words!r} is not among {list(self.widgets())}") from error

    def press(self, label):
        """Waits for the button to stand still, since the window moves and folds as it keeps off a board."""

        def place():
            before = self.widgets().get(label)
            time.sleep(0.2)
            return before == self.widgets().get(label) and before

        self.desk.click(*wait_for(place, label))

    def keys(self, *keys):
        self.desk.xdotool("windowactivate", "--sync", self.id, "key", *keys)
