"""The classic game's lit display, whose segments are much fatter than any font's."""

from __future__ import annotations

from random import Random

import cv2
import numpy as np

from templates.training.glyphs import Sprite

SEGMENTS = {
    "0": "abcdef", "1": "bc", "2": "abdeg", "3": "abcdg", "4": "bcfg", "5": "acdfg", "6": "acdefg",
    "7": "abc", "8": "abcdefg", "9": "abcdfg", "-": "g", " ": "",
}  # fmt: skip
ENDS = {"a": (0, 1), "b": (1, 3), "c": (3, 5), "d": (4, 5), "e": (2, 4), "f": (0, 2), "g": (2, 3)}
"""The corners that each segment joins, counted row by row."""
LIGHTS = ((255, 0, 0),) * 5 + ((0, 255, 0), (60, 160, 255), (255, 190, 0), (240, 240, 240))
HEIGHT = 84


def draw_display(dice: Random, text: str) -> Sprite:
    """Red, green, blue and cover. Each character has the same share of the width."""
    width, gap, half = dice.randint(42, 56), dice.randint(2, 7), dice.uniform(4, 7)
    light, glow = (
        np.array(dice.choice(LIGHTS)),
        dice.choice((0, dice.uniform(0.1, 0.42), dice.uniform(0.1, 0.42))),
    )
    picture = np.full((HEIGHT, width * len(text), 4), (0, 0, 0, 255), np.uint8)
    corners = np.array(
        [(x, y) for y in (half, HEIGHT / 2, HEIGHT - half) for x in (gap + half, width - gap - half)]
    )
    for at, character in enumerate(text):
        for name, ends in ENDS.items():
            start, end = corners[list(ends)] + (at * width, 0)
            along = (end - start) / np.linalg.norm(end - start)
            side, start, end = half * along[::-1], start + 2 * along, end - 2 * along
            near, far = start + half * along, end - half * along
            outline = np.array([start, near + side, far + side, end, far - side, near - side])
            colour = light * (1 if name in SEGMENTS[character] else glow)
            cv2.fillPoly(picture, [outline.round().astype(np.int32)], (*colour.tolist(), 255))
    return picture


def lit_number(dice: Random) -> str:
    value = dice.randrange(dice.choice((20, 100, 100, 1000)))
    return dice.choice(("{:03}",) * 4 + ("{:3}", "{:02}", "{:04}", "-{:02}")).format(value)
