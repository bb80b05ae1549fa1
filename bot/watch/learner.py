"""What play teaches of a game that has no skin, or a learned one. The reader learns nothing by itself."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bot.watch.camera import Camera
from bot.watch.masks import COVERED, FLAG, UNKNOWN_NUMBER, Cells, Mask
from vision import Skin
from vision.skins import Habits

UNNAMED = "unfamiliar look"
"""The name of a skin that exists only in this run. No file can have it."""


class Learner:
    """Holds a game's skin and habits, and adds to them unless the skin is built in."""

    def __init__(self, skin: Skin | None, others: Sequence[Skin]) -> None:
        self.skin = skin if skin and skin.name != UNNAMED else None
        self.habits = skin.habits if skin else Habits()
        self._learns = skin is None or skin.learned
        self._others = others
        self._name = skin.name if skin else UNNAMED
        self._remembered = b""

    def remember(self, camera: Camera, cells: Mask, meaning: int) -> None:
        """Keeps these cells of the last frame as examples of a meaning."""
        if self._learns and cells.any():
            camera.reader.remember(camera.frame.picture, cells, meaning)
            camera.reread()

    def remember_board(self, camera: Camera, believed: Cells, usable: Mask) -> None:
        """Keeps the `usable` numbers and flags that the last frame shows as they are believed."""
        if not self._learns:
            return
        sure = usable & (camera.frame.reading.board.cells == believed)
        if self._remembered != (board := believed.tobytes() + sure.tobytes()):
            self._remembered = board
            for meaning in np.unique(believed[sure & ((believed < UNKNOWN_NUMBER) | (believed == FLAG))]):
                camera.reader.remember(camera.frame.picture, sure & (believed == meaning), int(meaning))

    def goes_with(self, skin: Skin | None) -> bool:
        """Whether a board that was found with this skin is the game that is being learned."""
        return skin is not None and skin.name == self._name

    def skins(self, camera: Camera) -> list[Skin]:
        """The skins with which to find this game again: its own, with all that it has shown, comes first."""
        own = self.skin
        if self._learns and camera.reader.knows(COVERED):
            own = camera.reader.to_skin(self._name, self.habits)
        if own is None:
            return list(self._others)
        return [own, *(other for other in self._others if other.name != own.name)]

    def grown_skin(self, camera: Camera) -> Skin | None:
        """All that is known of this game as a learned skin, or None if that is nothing new."""
        if not self._learns or not camera.reader.knows(COVERED):
            return None
        skin = camera.reader.to_skin(self._name, self.habits)
        lesser = self.skin and (skin == self.skin or set(skin.unknown()) - set(self.skin.unknown()))
        return None if lesser else skin

    def saved_as(self, skin: Skin) -> None:
        self.skin, self._name = skin, skin.name

    @property
    def built_in(self) -> bool:
        return not self._learns
