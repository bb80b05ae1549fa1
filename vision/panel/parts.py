"""The icons, counters, buttons and text that the panel model finds. The cell model names the icons."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from templates import screen_model as model
from templates.cell_model import CLASSES, SIDE
from vision.evidence.network import classify
from vision.grid import Box, Grid, Picture
from vision.locate.maps import Maps, maps_of

LONGEST_SIDE = 1400
"""A larger area is shrunk to this, since its text is large as a rule."""
LEAST_CHANCE, SURE_KIND = 0.4, 0.7
"""Of a part, which is read or named afterwards, and of an icon's name."""
SMALLEST = 6
FAINTEST_CORNER, ROUND_A_MARK = 40, np.ones((17, 17), np.uint8)


@dataclass(frozen=True)
class Icon:
    kind: str
    """One of the cell model's classes, such as "flag", "mine", "clock", "face" or "arrow"."""
    box: Box


@dataclass(frozen=True)
class Parts:
    icons: list[Icon]
    counters: list[Box]
    buttons: list[Box]
    lines: list[Box]


def find_parts(picture: Picture, area: Box, scale: float = 1) -> Parts:
    maps = maps_of(picture, area, min(LONGEST_SIDE / max(area[2:]), scale), model.PANEL_MODEL)
    icons, counters, buttons = (_boxes(maps, part) for part in model.PARTS)
    icons = [box for box in icons if 0.5 < box.width / box.height < 1.6]
    chances = classify(np.array([_as_cell(picture, box) for box in icons])) if icons else np.zeros((0, 1))
    kinds = zip(icons, chances, strict=True)
    named = [Icon(CLASSES[row.argmax()], box) for box, row in kinds if row.max() > SURE_KIND]
    return Parts(named, counters, buttons, _lines(maps))


def find_counters(picture: Picture, area: Box) -> list[Box]:
    """It is quicker than `find_parts`, since rows and columns with no corner of any mark are left out."""
    part = picture[area.slices]
    if not part.size:
        return []
    corners = cv2.Sobel(cv2.cvtColor(part, cv2.COLOR_BGR2GRAY), cv2.CV_16S, 1, 1)
    marks = (np.abs(corners) > FAINTEST_CORNER).view(np.uint8)
    xs, ys = (np.flatnonzero(cv2.dilate(marks.max(axis, keepdims=True), ROUND_A_MARK)) for axis in (0, 1))
    if not len(xs):
        return []
    part = part[ys][:, xs]
    maps = maps_of(part, Box.of(part), min(LONGEST_SIDE / max(part.shape), 1), model.PANEL_MODEL)
    found = _boxes(maps, model.COUNTERS)
    return [box._replace(x=area.x + int(xs[box.x]), y=area.y + int(ys[box.y])) for box in found]


def face_area(grid: Grid) -> Box:
    """Where the classic game has its smiley: centred above the board."""
    side = round(4 * grid.pitch)
    return Box(grid.box.middle[0] - side // 2, grid.box.y - side, side, side)


def find_face(picture: Picture, grid: Grid) -> tuple[int, int] | None:
    """The middle of the smiley that stands there, if one does."""
    area = face_area(grid).within(Box.of(picture))
    icons = find_parts(picture, area, 20 / grid.pitch).icons if area.area else []
    return next((icon.box.middle for icon in icons if icon.kind == "face"), None)


def _boxes(maps: Maps, part: int) -> list[Box]:
    chances = cv2.resize(maps.planes[part], None, fx=maps.step[0], fy=maps.step[1])
    parts = cv2.connectedComponentsWithStats((chances > LEAST_CHANCE).view(np.uint8))[2][1:, :4].tolist()
    found = [box for box in map(Box._make, parts) if box.height >= SMALLEST]
    margin = model.INSET / (1 - 2 * model.INSET)
    return [box.shifted(*maps.box[:2]).grown(round(margin * box.height)).within(maps.box) for box in found]


def _lines(maps: Maps) -> list[Box]:
    """With a little ground round each, as OCR likes it."""
    rows = maps.planes[model.TEXT].swapaxes(0, 1).reshape(-1, maps.planes.shape[2])
    chances = cv2.resize(rows, None, fx=maps.step[0], fy=maps.step[1] / 2)
    _, _, parts, middles = cv2.connectedComponentsWithStats((chances > LEAST_CHANCE).view(np.uint8))
    lines = []
    for (x, _, width, _, area), (_, y) in zip(parts[1:].tolist(), middles[1:].tolist(), strict=True):
        height = area / width / (1 - 2 * model.TEXT_INSET)
        if SMALLEST <= height < 2 * width:
            line = Box(x - 1, round(y - 0.75 * height), width + 2, round(1.5 * height) + 1)
            lines.append(line.shifted(*maps.box[:2]).within(maps.box))
    return lines


def _as_cell(picture: Picture, box: Box) -> Picture:
    """The icon alone on its own ground, at the size that a glyph has in a cell."""
    icon = picture[box.grown(1 + box.height // 12).slices]
    ground = np.median(np.concatenate([icon[0], icon[-1], icon[:, 0], icon[:, -1]]), axis=0).tolist()
    down, across = ((round(1.3 * max(icon.shape[:2])) - length) // 2 for length in icon.shape[:2])
    cell = cv2.copyMakeBorder(icon, down, down, across, across, cv2.BORDER_CONSTANT, value=ground)
    return np.asarray(cv2.resize(cell, (SIDE, SIDE), interpolation=cv2.INTER_AREA)[..., ::-1])
