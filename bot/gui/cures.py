"""What to do about each stop, for a person who has the window and no terminal."""

import re

from bot.events import Stop

CURES = {
    Stop.PERSON: "Press Play to go on.",
    Stop.MOVES_MADE: "The ring shows the last one.",
    Stop.GUESS_NEEDED: "Make the guess, then press Play.",
    Stop.BAD_MOVE: "Press Play to try again.",
    Stop.NO_BOARD: "Bring the whole board into view, clear of this window, or point at it with Pick board.",
    Stop.DECLINED: "Point at your game with Pick board.",
    Stop.NOT_A_GAME: "Point at your game with Pick board.",
    Stop.MOUSE_BUSY: "Press Play and let go of the mouse, away from the screen's corners.",
    Stop.POINTER_STUCK: "If the game runs as administrator, run the bot so too. In a virtual machine, "
    "switch off mouse integration.",
    Stop.HIDDEN: "Move whatever covers the board, then press Play.",
    Stop.CUT_OFF: "Bring the whole board into view, clear of this window, then press Play.",
    Stop.CHANGED: "Press Play to play the new one.",
    Stop.UNCLEAR: "Close the game's message and start a new game, then press Play.",
    Stop.UNREADABLE: "Try the game's default theme, or make its cells larger.",
    Stop.IMPOSSIBLE: "A cell was misread, or the game has other rules. Try its default theme.",
    Stop.IGNORED: "Resume the game or close its dialog. On macOS, allow Accessibility.",
    Stop.MARK_STUCK: "Take it off by hand, then press Play.",
    Stop.STALLED: "Switch off the game's animations, or set the pace to 0.1 s.",
    Stop.NO_NEW_GAME: "Start one by hand, then press Play.",
    Stop.NOT_RECORDED: "Free some room on the disk.",
    Stop.NO_CAPTURE: "Unlock the screen, then press Play.",
}


def without_options(text: str) -> str:
    """Drops a sentence's offer of a command-line option, which the window does not take."""
    return re.sub(r", or use --[a-z-]+| With --[a-z-]+, [^.]*\.", "", text)
