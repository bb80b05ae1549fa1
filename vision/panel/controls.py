"""The picture of a control that the person has shown, by which it is found again."""

from __future__ import annotations

import cv2
import numpy as np

from vision.grid import Box, Picture

LARGEST_CONTROL = Box(0, 0, 320, 130)
SAME_PICTURE = 0.97


def cut_out_control(picture: Picture, x: int, y: int) -> bytes | None:
    """A PNG of the button, icon or caption at this pixel, if one stands out from its ground."""
    steps = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=2)
    marks = cv2.dilate((steps > 24).view(np.uint8), np.ones((3, 5), np.uint8))
    boxes = [Box(*part[:4]) for part in cv2.connectedComponentsWithStats(marks)[2][1:].tolist()]
    largest = LARGEST_CONTROL
    boxes = [box for box in boxes if box.width <= largest.width and 8 <= box.height <= largest.height]
    boxes = sorted((box for box in boxes if box.grown(4).holds(x, y)), key=lambda box: box.area)
    # A button's outline belongs to its caption. A panel round them both does not.
    box = next((box for box in reversed(boxes) if box.area < 8 * max(boxes[0].area, 300)), None)
    return box and cv2.imencode(".png", picture[box.slices])[1].tobytes()


def find_control(picture: Picture, png: bytes) -> list[Box]:
    """Every place at which the picture shows this control."""
    control = np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))
    height, width = control.shape[:2]
    if height > picture.shape[0] or width > picture.shape[1] or not np.ptp(control, axis=(0, 1)).any():
        return []
    matches = cv2.matchTemplate(picture, control, cv2.TM_CCOEFF_NORMED) > SAME_PICTURE
    places = cv2.connectedComponentsWithStats(matches.view(np.uint8))[3][1:]
    return [Box(round(x), round(y), width, height) for x, y in places]
