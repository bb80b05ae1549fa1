"""What stands round the board in the game's window: its face, its numbers and its words."""

from __future__ import annotations

import cv2
import numpy as np

from bot.ports import Desktop, Point
from bot.watch.camera import Camera
from bot.watch.masks import MINE, Mask, beside, strange
from bot.watch.message import Message
from solver.board import positions
from vision.grid import Box, Picture
from vision.panel import Counter, Panel, counters_near, face_area, find_face, total_by_flag

CLOCK_DIGITS = 36
OTHER_COLOUR = 40
OTHER_FACE = 0.02
"""The share of a face's pixels that take another colour when it puts on sunglasses, at the least."""


class Surroundings:
    """Reads nothing until it is asked, since words take a second."""

    def __init__(self, desktop: Desktop, camera: Camera, running: bool) -> None:
        self._desktop, self._camera = desktop, camera
        self._before = self.picture() if running else None
        """The game's window while it had no message, if it was ever seen so."""
        self._message: tuple[Picture, Message] | None = None
        self._faces: list[Picture] = []

    def follow(self, camera: Camera) -> None:
        """Turns to the place where the board is now."""
        self._camera, self._faces = camera, []

    @property
    def box(self) -> Box:
        """The game's window, in screen pixels."""
        return self._desktop.pixels(self._camera.frame.window)

    def picture(self) -> Picture:
        return self._camera.picture_of(self.box)

    def note_running(self) -> None:
        """Remembers how things look while the game is known to be running."""
        self._before = self.picture()
        if (face := self._face_picture()) is not None:
            self._faces.append(face)

    def has_changed(self) -> bool:
        """Whether anything round the board is not as it was while the game was running."""
        picture = self.picture()
        if self._before is None or self._before.shape != picture.shape:
            return True
        changed = differs(picture, self._before)
        changed[self._camera.frame.grid_on_screen.box.shifted(-self.box.x, -self.box.y).slices] = False
        return bool(changed.any())

    def message(self, changed: Mask, all_new: bool = False) -> tuple[Message, Box]:
        """The words in the game's dialog or else its window, and the part of the screen that holds them.

        `changed` are the cells that no longer show what they did in play, where a message may lie.
        """
        frame, dialog = self._camera.frame, self._camera.dialog()
        box = self._desktop.pixels(dialog or frame.window)
        picture, grid = self._camera.picture_of(box), frame.grid_on_screen.shifted(-box.x, -box.y)
        known = not (dialog or all_new) and self._before is not None and self._before.shape == picture.shape
        before, last = self._before if known else None, self._message
        if last is None or last[1].before is not before or not _is_same(picture, last[0]):
            seen, clean = frame.reading.board.cells, picture.copy()
            in_doubt = (changed & (seen != MINE)) | strange(seen)
            # Behind a veil no reading can be trusted, so a cell's pixels must show that it is as it was.
            is_veiled = self._camera.is_veiled
            plain = self._camera.only_tinted(changed | is_veiled) | ~(in_doubt | beside(in_doubt) | is_veiled)
            for cell in [] if dialog else positions(plain):
                part = clean[grid.cell_box(cell).slices]
                # Each digit would be read as a text. A message may have come up since the frame was taken.
                if part.size and np.array_equal(part, frame.cell_picture(cell)):
                    part[:] = cv2.mean(part)[:3]
            in_play = picture if before is None else before
            panel = Panel(clean, grid, over_the_board=True, window=Box.of(picture), in_play=in_play)
            last = self._message = (
                picture,
                Message(panel, before, is_dialog=dialog is not None, in_browser=frame.window.browser),
            )
        return last[1], box

    def total_moved(self, before: Picture, flagged: Picture, after: Picture, flags: int) -> int | None:
        """The total, by the number that moved with one more flag than `flags`, and came back without it."""
        if not before.shape == flagged.shape == after.shape:
            return None
        grid = self._camera.frame.grid_on_screen.shifted(-self.box.x, -self.box.y)
        elsewhere = cv2.dilate(differs(before, after).view(np.uint8), np.ones((9, 21), np.uint8)) > 0
        elsewhere[grid.box.slices] = True
        moved = differs(before, flagged) & ~elsewhere
        if not moved.any():
            return None

        box = Box(*cv2.boundingRect(moved.view(np.uint8)))

        def counters(picture: Picture) -> list[Counter]:
            return [each for each in counters_near(picture, grid, box) if moved[each.box.slices].any()]

        return total_by_flag(counters(before), counters(flagged), flags)

    def face_changed(self) -> bool:
        """Whether the face is in view, and unlike any that it showed in play."""
        face = self._face_picture() if self._faces else None
        return face is not None and all(
            face.shape == earlier.shape and differs(face, earlier).mean() > OTHER_FACE
            for earlier in self._faces
        )

    def face(self) -> Point | None:
        """The screen pixel in the middle of the classic face, as it is now."""
        desktop, frame = self._desktop, self._camera.frame
        box = face_area(frame.grid_on_screen).within(desktop.bounds)
        if not box.height:
            return None
        found = find_face(self._camera.picture_of(box), frame.grid_on_screen.shifted(-box.x, -box.y))
        middle = found and (box.x + found[0], box.y + found[1])
        return middle if middle and desktop.windows.window_at(desktop.point(middle)) == frame.window else None

    def _face_picture(self) -> Picture | None:
        if (middle := self.face()) is None:
            return None
        reach = round(0.4 * self._camera.frame.reading.grid.pitch)
        return self._camera.picture_of(Box(*middle, 0, 0).grown(reach).within(self._desktop.bounds))


def _is_same(one: Picture, other: Picture) -> bool:
    """Whether at most a clock has ticked."""
    return (
        one.shape == other.shape
        and max(cv2.boundingRect(differs(one, other).view(np.uint8))[2:]) < CLOCK_DIGITS
    )


def differs(one: Picture, other: Picture) -> Mask:
    return np.asarray(cv2.inRange(cv2.absdiff(one, other), np.zeros(3), np.full(3, float(OTHER_COLOUR))) == 0)
