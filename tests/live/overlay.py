"""Runs a dry run, and finds its marks on the screen by their colours."""

import json
import queue
import threading

import numpy as np

SAFE, MINE, CYAN, FRAME = (80, 235, 40), (70, 70, 255), (255, 240, 0), (255, 119, 0)


class Suggestions:
    def __init__(self, bot):
        self.bot, self._lines = bot, queue.Queue()
        threading.Thread(target=lambda: [*map(self._lines.put, bot.stdout)], daemon=True).start()

    def next(self, seconds=60):
        return json.loads(self._lines.get(timeout=seconds))

    def waiting(self):
        return not self._lines.empty()

    def latest(self):
        """The last of those that follow closely on each other."""
        record = self.next()
        try:
            while True:
                record = self.next(0.3)
        except queue.Empty:
            return record


def marked(picture, centre, shape, colour):
    """The cells with this colour at their middle."""
    cells = np.ndindex(shape)
    return [list(cell) for cell in cells if tuple(picture[centre(cell)[::-1]]) == colour]


def has_marks(picture):
    return any((picture == colour).all(axis=2).any() for colour in (SAFE, MINE))
