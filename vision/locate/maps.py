"""What the screen model sees in one part of a picture, at one scale."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from templates import screen_model as model
from vision import networks
from vision.grid import Box, Picture

SIZE_JUMP = 0.25
"""In the logarithm of the cells' size, from one grid to another that touches it."""
MOST_SQUARED = 1_000_000
"""Pixels. A larger picture is shrunk as it is, to save time."""
Pair = NDArray[np.float64]
"""Across, then down."""


@dataclass(frozen=True)
class Patch:
    """A connected part of a map."""

    box: Box
    """In the picture."""
    mask: NDArray[np.bool_]


@dataclass(frozen=True)
class Maps:
    planes: NDArray[np.float32]
    """`[map, y, x]`, with chances in place of log-odds."""
    box: Box
    """The part of the picture that they show."""
    step: Pair
    """Pixels of the picture to one of a map."""

    def places(self, axis: int) -> NDArray[np.float64]:
        """Where in the picture each column (axis 0) or row (axis 1) of a map has its middle."""
        return self.box[axis] + (np.arange(self.planes.shape[2 - axis]) + 0.5) * self.step[axis]

    def patches(self, kind: int, parted: bool = False) -> list[Patch]:
        """Where a map says yes, the largest first. `parted` cuts them where the cells' size jumps."""
        mask = self.planes[kind] > 0.5
        if parted:
            size = self.planes[model.SIZE].mean(axis=0)
            mask &= cv2.morphologyEx(size, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < SIZE_JUMP
        _, labels, sides, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
        found = []
        for label in np.argsort(-sides[1:, 4])[:12] + 1:
            box = Box(*np.round(sides[label, :4] * np.tile(self.step, 2)).astype(int).tolist())
            found.append(Patch(box.shifted(*self.box[:2]), labels == label))
        return found

    def cell_size(self, patch: Patch) -> Pair:
        """The model's rough guess, in pixels of the picture."""
        size = np.exp(np.median(self.planes[model.SIZE][:, patch.mask], axis=1))
        return size * model.PITCH * self.step / model.STRIDE


def maps_of(picture: Picture, box: Box, scale: Pair | float, network: Path = model.MODEL) -> Maps:
    """Shows a model the part of the picture in `box`, enlarged or shrunk by `scale`."""
    box = box.within(Box.of(picture))
    width, height = size = np.maximum(np.round(np.array(box[2:]) * scale), model.STRIDE).astype(int).tolist()
    planes = model.prepared(_resized(picture[box.slices], width, height))
    padding = [
        (model.BEYOND, model.BEYOND + -(side + 2 * model.BEYOND) % model.BLOCK) for side in (height, width)
    ]
    rows, columns = (
        slice(model.BEYOND // model.STRIDE, -(-(model.BEYOND + side) // model.STRIDE))
        for side in (height, width)
    )
    maps = networks.run(network, np.pad(planes, [(0, 0), *padding])[None])[0, :, rows, columns]
    maps[: model.SIZE.start] = 0.5 + 0.5 * np.tanh(maps[: model.SIZE.start] / 2)
    return Maps(maps, box, model.STRIDE * np.array(box[2:]) / size)


def _resized(picture: Picture, width: int, height: int) -> Picture:
    # Averaging squares keeps a black line beside a white one from blending into a grey tile.
    squared = Box.of(picture).area < MOST_SQUARED
    part = cv2.LUT(picture, np.arange(256, dtype=np.uint16) ** 2) if squared else picture
    while part.shape[1] >= 2 * width and part.shape[0] >= 2 * height:  # far quicker than INTER_AREA
        part = cv2.resize(part, (part.shape[1] // 2, part.shape[0] // 2))
    part = cv2.resize(
        part, (width, height), interpolation=cv2.INTER_AREA if part.shape[1] > width else cv2.INTER_LINEAR
    )
    return (np.sqrt(part, dtype=np.float32).round() if squared else part).astype(np.uint8)
