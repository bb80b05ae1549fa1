"""The line beside the board that gives the reason, with the button that asks for a hint."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from bot.assist.overlay import place_of
from bot.desktop import hint_key
from bot.desktop.current import this_system
from bot.ports import Point
from vision.grid import Box

if TYPE_CHECKING:
    import tkinter

BACKGROUND, INK, ACCENT = "#1b2029", "#f4f6f9", "#00f0ff"
GAP = 8
WIDTHS = (260, 560)
"""The caption's least and greatest width, in pixels at 96 to the inch."""
NEAR = 70
"""The caption keeps off a game's window if that reaches no further than this from its board."""


class Caption(Protocol):
    def show(self, line: str, button: str, board: Box, window: Box, counter: Box | None) -> None:
        """An empty `button` is left out. The boxes say where the game is, in screen pixels."""

    def hide(self) -> None: ...

    def covers(self) -> Box | None:
        """The part of the screen that it hides."""

    def pointer(self) -> Point:
        """Where the person's mouse is, in screen pixels."""

    def clicked(self) -> bool:
        """Says whether the button has been pressed since the last call."""


class CaptionBar:
    """A caption at the foot of a window."""

    def __init__(self, parent: tkinter.Misc, scale: float = 1.0) -> None:
        import tkinter
        from tkinter import font

        self._scale, self._clicked = scale, False
        self._zoom = max(parent.winfo_fpixels("1i") / 96, 1.0)
        letters = font.nametofont("TkDefaultFont", parent).actual("family"), -round(14 * self._zoom)
        self._frame = frame = tkinter.Frame(parent, background=BACKGROUND, padx=GAP + 2, pady=GAP - 2)
        self._button = tkinter.Label(frame, background=ACCENT, foreground=BACKGROUND, padx=GAP, pady=3)
        self._button.configure(font=(*letters, "bold"), cursor="hand2")
        self._button.bind("<ButtonRelease-1>", lambda _: setattr(self, "_clicked", True))
        self._line = tkinter.Label(frame, background=BACKGROUND, foreground=INK, justify="left", font=letters)
        self._line.pack(side="left")
        frame.pack(side="bottom", fill="x")

    def show(self, line: str, button: str, board: Box, window: Box, counter: Box | None) -> None:
        self._write(line, button, round(board.width / self._scale))

    def _write(self, line: str, button: str, width: int) -> None:
        if button:
            self._button.configure(text=f"{button} ({hint_key.NAME})")
            self._button.pack(side="left", padx=(0, GAP), before=self._line)
            width -= self._button.winfo_reqwidth() + GAP
        else:
            self._button.pack_forget()
        self._line.configure(text=line, wraplength=max(width - 3 * GAP, 120))

    def hide(self) -> None:
        self._write("Waiting for a game.", "", WIDTHS[0])

    def covers(self) -> Box | None:
        return place_of(self._frame, self._scale)

    def pointer(self) -> Point:
        x, y = self._frame.winfo_pointerxy()
        return round(x * self._scale), round(y * self._scale)

    def clicked(self) -> bool:
        clicked, self._clicked = self._clicked, False
        return clicked


class FloatingCaption(CaptionBar):
    """A caption in a bare window of its own, which leaves the focus with the game."""

    def __init__(self, master: tkinter.Misc, monitors: Sequence[Box]) -> None:
        import tkinter

        self._window = window = tkinter.Toplevel(master, background=BACKGROUND)
        window.withdraw()
        window.overrideredirect(True)
        window.attributes("-topmost", True)
        this_system().cast_no_shadow(window)
        self._monitors = monitors
        super().__init__(window)

    def show(self, line: str, button: str, board: Box, window: Box, counter: Box | None) -> None:
        least, most = (round(width * self._zoom) for width in WIDTHS)
        for width in (min(max(board.width, least), most), least):
            self._write(line, button, width)
            self._window.update_idletasks()
            for place in places(width, self._frame.winfo_reqheight(), board, window):
                on_screen = any(place.within(monitor) == place for monitor in self._monitors)
                if on_screen and (not counter or place.gap_to(counter)):
                    self._window.geometry(f"{place.width}x{place.height}+{place.x}+{place.y}")
                    self._window.deiconify()
                    self._window.lift()
                    self._window.update_idletasks()
                    return
        self.hide()  # the board fills the screen, and must not be covered

    def hide(self) -> None:
        self._window.withdraw()
        self._window.update_idletasks()


def places(width: int, height: int, board: Box, window: Box) -> list[Box]:
    """Where a caption may go, the best first: below the game, beside it, and last over its panel."""

    def around(box: Box) -> list[Box]:
        return [
            Box(board.x, box.bottom + GAP, width, height),
            Box(box.right + GAP, board.y, width, height),
            Box(box.x - GAP - width, board.y, width, height),
        ]

    outside = [place for place in around(window) if place.gap_to(board) <= NEAR]
    return [*outside, *around(board), Box(board.x, board.y - GAP - height, width, height)]
