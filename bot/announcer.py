"""Tells the person what comes up outside a game: a dialog of the system's, or a warning of the reader's."""

import logging
from collections.abc import Callable


class Announcer(logging.Handler):
    say: Callable[[str], None] = staticmethod(lambda _: None)
    """The command line and the window put their own function here. From Python, nothing is printed."""

    def emit(self, record: logging.LogRecord) -> None:
        self.say(record.getMessage())


ANNOUNCER = Announcer()
"""There is one for the process, since any way of opening the desktop may bring the dialog up."""
logging.getLogger("vision").addHandler(ANNOUNCER)
