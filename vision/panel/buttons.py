"""Finds the smiley that restarts a classic game."""

from __future__ import annotations

import cv2
import numpy as np

from vision.grid import Box, Grid, Picture


def face_area(grid: Grid) -> Box:
    """Where the face can be: centred above the board."""
    box, pitch = grid.box, grid.pitch
    width, height = round(4 * pitch), round(4 * pitch)
    return Box(box.x + (box.width - width) // 2, box.y - height, width, height)


def find_face(picture: Picture, grid: Grid) -> tuple[int, int] | None:
    """The middle of a round yellow patch of about a cell's size, if one is in sight."""
    area = face_area(grid).within(Box.of(picture))
    if not area.width or not area.height:
        return None
    hsv = cv2.cvtColor(picture[area.slices], cv2.COLOR_BGR2HSV)
    yellow = cv2.inRange(hsv, np.array([20, 120, 70]), np.array([38, 255, 255]))
    # Sunglasses can cut the face in two.
    reach = max(round(grid.pitch / 3), 3)
    yellow = cv2.morphologyEx(yellow, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    for x, y, width, height, pixels in cv2.connectedComponentsWithStats(yellow)[2][1:].tolist():
        sized = 0.55 * grid.pitch < width < 1.7 * grid.pitch and 0.75 < width / height < 1.33
        if sized and 0.55 < pixels / (width * height) < 0.95:
            return area.x + x + width // 2, area.y + y + height // 2
    return None
