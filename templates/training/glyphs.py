"""Random glyphs: digits, flags, mines and other pictures, from free fonts and from the drawn shapes."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from templates import draw_glyphs

Sprite = NDArray[np.uint8]
"""Cropped to its ink. One plane of cover, or red, green, blue and cover."""

TEXT_FAMILIES = (
    "DejaVu", "Liberation", "Roboto", "OpenSans", "Cantarell", "ComicNeue", "DSEG7Classic-", "DSEG7Modern-",
    "C059", "NimbusRoman", "NimbusMonoPS", "P052", "URWBookman", "URWGothic",
)  # fmt: skip
TERMINAL_FONTS = (
    "DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf", "LiberationMono-Regular.ttf", "LiberationMono-Bold.ttf",
    "JetBrainsMono-Regular.ttf", "JetBrainsMono-Light.ttf", "NotoSansMono-Regular.ttf",
)  # fmt: skip
EMOJI, SYMBOLS, EAST_ASIAN = "NotoColorEmoji.ttf", "Symbola_hint.ttf", "wqy-microhei.ttc"
AWESOME, MATERIAL = "fontawesome-webfont.ttf", "MaterialIcons-Regular.ttf"
ICONS = {
    "flag": {
        EMOJI: "🚩🚩🚩🚩⛳🏴🏁🏳❗",
        SYMBOLS: "⚑⚐🚩🏴🏳",
        AWESOME: "\uf024\uf024\uf11d\uf11e\uf12a",
        MATERIAL: "\ue153\ue153\ue16e\ue3a0",
    },
    "mine": {
        EMOJI: "💣💣💣💣💣💥💥💀☠🔥🧨🚨⚫",
        SYMBOLS: "💣💥☠💀✹✸✺✱☀☼⚙☢●",
        AWESOME: "\uf1e2\uf1e2\uf0a3\uf069\uf185",
        MATERIAL: "\ue3ac\ue3aa",
    },
    "question": {EMOJI: "❓❔", AWESOME: "\uf128"},
    "crossed": {EMOJI: "❌", SYMBOLS: "✖✗✘✕", AWESOME: "\uf00d"},
    "face": {EMOJI: "🙂🙂😀😃😊😎😎😵😮😩😢😭🥳🤯😁😐", SYMBOLS: "☺☹😊😎😵", AWESOME: "\uf118\uf119"},
    "clock": {
        EMOJI: "⏱⏱⏰⌛⏳⏲🕐🕑🕒🕓🕙⌚",
        SYMBOLS: "⏱⌛⏳🕑🕒",
        AWESOME: "\uf017\uf017\uf252\uf250",
        MATERIAL: "\ue425\ue192\ue855",
    },
    "arrow": {
        EMOJI: "🔄🔃",
        SYMBOLS: "↻↺⟳⟲⭮⭯",
        AWESOME: "\uf021\uf01e\uf0e2",
        MATERIAL: "\ue5d5\ue042\ue863\ue627",
    },
    "picture": {
        EMOJI: "".join(map(chr, [*range(0x1F330, 0x1F37F), *range(0x1F400, 0x1F43E)])) + "🏆🔊🔇🌙📊",
        SYMBOLS: "★☆♔♕♖♗♘♙♚♛♜♝♞♟♥♦♣♠✓⚁⚂⚃⚄⚅✿❀",
        AWESOME: "\uf028\uf026\uf1e0\uf015\uf0c9\uf05a\uf091\uf007\uf0c7\uf04b\uf04c\uf060\uf061\uf186\uf09b",
    },
}
LETTERS = {
    "flag": "FFP!!",
    "mine": "**M@",
    "question": "?",
    "crossed": "XXx",
    "picture": "ACEHKNRUVWYadehkmnrw9",
}
SHAPES = {"flag": "F", "mine": "*", "question": "?", "crossed": "X"}

_WORDS = tomllib.loads((files("templates") / "words.toml").read_text("utf-8"))
LATIN = [phrase for phrases in _WORDS.values() for phrase in phrases if phrase.isascii()]
NOT_LATIN = [phrase for phrases in _WORDS.values() for phrase in phrases if not phrase.isascii()]
ENDS = ("", "", "", "!", "!", "!!!", ".", "?", ":", ", or", " (9x9)", " :)")

# Pixel fonts, a row at a time in hexadecimal.
BITMAPS = {
    "0": ("7 5 5 5 7", "e 11 11 11 11 11 e", "e 11 13 15 19 11 e", "1e 33 33 33 33 33 1e"),
    "1": ("2 6 2 2 7", "3 1 1 1 1", "4 c 4 4 4 4 e", "c 1c 3c c c c 3f", "2 6 a 2 2 2 2"),
    "2": ("7 1 7 4 7", "6 1 2 4 7", "e 11 1 2 4 8 1f", "1e 33 3 e 18 30 3f", "e 11 1 e 10 10 1f"),
    "3": ("7 1 7 1 7", "6 1 2 1 6", "e 11 1 6 1 11 e", "1f 2 4 2 1 11 e", "3e 3 3 e 3 3 3e"),
    "4": ("5 5 7 1 1", "2 6 a 12 1f 2 2", "11 11 11 1f 1 1 1", "1b 1b 33 3f 3 3 3", "6 e 16 26 3f 6 6"),
    "5": ("7 4 7 1 7", "7 4 6 1 6", "1f 10 1e 1 1 11 e", "3f 30 30 3e 3 3 3e"),
    "6": ("7 4 7 5 7", "6 8 10 1e 11 11 e", "1e 30 30 3e 33 33 1e"),
    "7": ("7 1 1 1 1", "7 1 2 2 2", "1f 1 2 4 8 8 8", "3f 3 3 6 6 c c"),
    "8": ("7 5 7 5 7", "e 11 11 e 11 11 e", "1e 33 33 1e 33 33 1e"),
    "question": ("e 11 1 2 4 0 4", "1e 33 3 6 c 0 c"),
}


class GlyphPainter:
    def __init__(self, fonts: Path) -> None:
        self._files = {path.name: path for path in sorted(fonts.rglob("*.?t[fc]"))}
        wanted = (*TEXT_FAMILIES, *TERMINAL_FONTS, EMOJI, SYMBOLS, EAST_ASIAN, AWESOME, MATERIAL)
        self._families = [
            [path for name, path in self._files.items() if name.startswith(start) and "Math" not in name]
            for start in wanted
        ]
        if missing := [start for start, fonts in zip(wanted, self._families, strict=True) if not fonts]:
            raise FileNotFoundError(f"{fonts} lacks these fonts: {', '.join(missing)}")
        self.symbols = self._files[SYMBOLS]

    def text_font(self, dice: Random) -> Path:
        # The first four are what browsers and desktops use most.
        family = dice.randrange(4 if dice.random() < 0.5 else len(TEXT_FAMILIES))
        fonts = self._families[family]
        # Half of the files are slanted, but few games are.
        return dice.choices(fonts, [0.1 if re.search("Ital|Obli", font.name) else 1 for font in fonts])[0]

    def terminal_font(self, dice: Random) -> Path:
        return self._files[dice.choice(TERMINAL_FONTS)]

    def display_font(self, dice: Random) -> Path:
        return dice.choice(self._families[TEXT_FAMILIES.index("DSEG7Classic-")])

    def sentence(self, dice: Random, most: int) -> Sprite:
        """Up to so many of the phrases that games use, perhaps spaced out, fat, or in coarse pixels."""
        words = " ".join(dice.choices(LATIN, k=dice.randint(1, most)))
        words = dice.choice((str.capitalize, str.capitalize, str.title, str.upper, str.lower))(words)
        font = dice.choice((self.text_font,) * 5 + (self.terminal_font,))(dice)
        if "DSEG" in font.name or dice.random() < 0.06:
            font, words = self._files[EAST_ASIAN], "".join(dice.choices(NOT_LATIN, k=most))
        words = " ".join(words) if most < 3 and dice.random() < 0.06 else words
        sprite = written.__wrapped__(font, words + dice.choice(ENDS))
        if dice.random() < 0.15:
            nib = np.ones((dice.randint(2, 7),) * 2, np.uint8)
            sprite = _cropped(np.asarray(cv2.dilate(np.pad(sprite, 4), nib), np.uint8))
        if dice.random() < 0.12 and min(sprite.shape) > 20:
            coarse = cv2.resize(sprite, None, fx=0.15, fy=0.15, interpolation=cv2.INTER_AREA) > 0.4 * 255
            sprite = _cropped(np.uint8(255) * coarse.repeat(6, 0).repeat(6, 1)) if coarse.any() else sprite
        return sprite

    def hand(self) -> Sprite:
        return written(self._files[AWESOME], "\uf25a")

    def draw(self, dice: Random, kind: str, letters: bool = True) -> Sprite:
        """`kind` is a digit, or one of the keys of `ICONS`. With `letters`, one may stand for a picture."""
        way = dice.random() * (1 if letters else 0.85)
        if kind == "face" and way < 0.35:
            return _smiley(dice)
        if kind == "question" and way > 0.85:
            return self._doubtful_flag(dice)
        if kind in BITMAPS and way < 0.12:
            return _bitmap(dice.choice(BITMAPS[kind]), dice)
        if kind not in LETTERS and kind in ICONS:  # only the icon fonts have it
            way = 0.5
        if kind != "picture" and way < (0.45 if kind in ("flag", "mine") else 0.3):
            return _shape(dice, SHAPES.get(kind, kind))
        if kind in ICONS and way < (0.4 if kind == "question" else 0.85):
            name = dice.choice([*ICONS[kind], EMOJI])
            return written(self._files[name], dice.choice(ICONS[kind][name]))
        font = self.text_font(dice)
        while kind in LETTERS and "DSEG" in font.name:
            font = self.text_font(dice)
        sprite = written(font, dice.choice(LETTERS.get(kind, kind)))
        if dice.random() < 0.25:
            nib = np.ones((dice.randint(1, 4), dice.randint(2, 7)), np.uint8)
            sprite = _cropped(np.asarray(cv2.dilate(np.pad(sprite, 4), nib), np.uint8))
        return sprite

    def _doubtful_flag(self, dice: Random) -> Sprite:
        """A flag with a question mark on its cloth."""
        flag, shade = np.zeros((80, 80, 4), np.uint8), dice.randint(0, 120)
        width, height = dice.randint(46, 66), dice.randint(42, 54)
        flag[:, width : width + 6] = flag[dice.randint(58, 74) :, width - 12 : width + 14] = (
            shade,
            shade,
            shade,
            255,
        )
        flag[:height, :width] = *(dice.randint(0, 220) for _ in range(3)), 255
        mark = cv2.resize(written(self.text_font(dice), "?"), (width // 2, height - 10)) > 127
        flag[5:, width // 4 :][: len(mark), : mark.shape[1]][mark] = 255
        return _cropped(flag[:, ::-1].copy() if dice.random() < 0.3 else flag)


@cache
def written(font: Path, text: str) -> Sprite:
    coloured = font.name == EMOJI
    face = ImageFont.truetype(font, 109 if coloured else 64)  # the emoji come in one size
    image = Image.new("RGBA" if coloured else "L", (round(face.getlength(text)) + 60, 170))
    ImageDraw.Draw(image).text((30, 20), text, "white", face, embedded_color=coloured)
    return _cropped(np.asarray(image))


@cache
def typed(font: Path, letter: str) -> Sprite:
    """One character's whole place in a terminal."""
    face = ImageFont.truetype(font, 40)
    image = Image.new("L", (round(face.getlength("0")), 48))
    ImageDraw.Draw(image).text((0, 38), letter, "white", face, anchor="ls")
    return np.asarray(image)


def _cropped(sprite: Sprite) -> Sprite:
    x, y, width, height = cv2.boundingRect(sprite if sprite.ndim == 2 else sprite[..., 3].copy())
    return sprite[y : y + height, x : x + width]


def _bitmap(rows: str, dice: Random) -> Sprite:
    bits = np.array([[int(row, 16) >> bit & 1 for bit in range(6, -1, -1)] for row in rows.split()], np.uint8)
    nib = np.ones((dice.choice((1, 1, 4)), dice.choice((1, 1, 4, 6))), np.uint8)
    return _cropped(np.asarray(cv2.dilate(np.pad(255 * bits, 1).repeat(8, 0).repeat(8, 1), nib), np.uint8))


def _smiley(dice: Random) -> Sprite:
    """A yellow face of a few pixels: smiling, in sunglasses, or dead."""
    face, black = np.zeros((68, 68, 4), np.uint8), (0, 0, 0, 255)
    cv2.circle(face, (34, 34), 32, (255, dice.randint(200, 255), dice.randint(0, 60), 255), -1)
    cv2.circle(face, (34, 34), 31, black, dice.randint(3, 5))
    mood = dice.choice(("smiling", "smiling", "cool", "dead"))
    for x in (24, 44):
        if mood == "dead":
            cv2.drawMarker(face, (x, 24), black, cv2.MARKER_TILTED_CROSS, 10, 3)
        else:
            cv2.circle(face, (x, 25), 9 if mood == "cool" else dice.randint(3, 5), black, -1)
    if mood == "cool":
        cv2.line(face, (8, 22), (60, 22), black, 4)
    cv2.ellipse(face, (34, 58 if mood == "dead" else 38), (17, 14), 180 * (mood == "dead"), 20, 160, black, 4)
    coarse = cv2.resize(face, (side := dice.choice((17, 17, 22, 68)), side), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(coarse, (68, 68), interpolation=cv2.INTER_NEAREST), np.uint8)


def _shape(dice: Random, symbol: str) -> Sprite:
    letters, pictures = draw_glyphs.CHARACTERS.get(symbol, []), draw_glyphs.PICTURES.get(symbol, [])
    shape = dice.choice([*letters, *letters, *pictures])
    if shape in pictures:
        sprite = _drawn(shape, (dice.choice((3, 6, 9, 13)),) * 2, 1, 0, symbol == "*" and dice.random() < 0.5)
        return sprite[:, ::-1] if symbol == "F" and dice.random() < 0.2 else sprite
    pen = dice.choice(((8, 8), (12, 12), (17, 17), (22, 22), (27, 22), (32, 20), (24, 8)))
    return _drawn(shape, pen, dice.choice((0.55, 0.7, 0.85)), dice.choice((0, 0, 0, 0.2)), False)


@cache
def _drawn(shape: str, pen: tuple[int, int], width: float, slant: float, glint: bool) -> Sprite:
    return _cropped(draw_glyphs.draw(shape, pen, width, slant, glint, side=80))
