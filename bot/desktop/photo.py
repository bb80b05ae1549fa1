"""Shows a picture in Tk without Pillow."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cv2

from vision.grid import Picture

if TYPE_CHECKING:
    import tkinter


class PictureLabel:
    """Fills a window with a picture, pixel for pixel."""

    def __init__(self, window: tkinter.Tk) -> None:
        import tkinter

        self._photo = tkinter.PhotoImage(master=window)
        self.widget = tkinter.Label(
            window, image=self._photo, borderwidth=0, highlightthickness=0, padx=0, pady=0
        )
        self.widget.pack()

    def show(self, picture: Picture) -> None:
        height, width = picture.shape[:2]
        pixels = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB).tobytes()
        self._photo.configure(
            width=width, height=height, format="PPM", data=b"P6 %d %d 255\n" % (width, height) + pixels
        )
