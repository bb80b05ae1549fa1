"""Draws the plain things that windows are made of: boxes, words, icons, buttons and displays."""

from __future__ import annotations

import math
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from templates import screen_model as model
from templates.training.display import draw_display, lit_number
from templates.training.glyphs import GlyphPainter, Sprite, written
from templates.training.tiles import Canvas, any_colour

Image = NDArray[np.uint8]
PROSE = (
    "The quick way to play is shown below, with a few hints. Sign in or read more about it (next page)",
    "Mines left  Time  New Game  Restart  Easy Medium Hard  Flags  Options Help  MINESWEEPER  You win!",
)
CAPTIONS = (
    "New Game",
    "Restart",
    "Reset",
    "OK",
    "Play again",
    "Easy",
    "Hard",
    "Start",
    "RETRY",
    "Menu",
    "Go",
    "8 \u00d7 8",
    "16 \u00d7 16",
    "30\u00d716",
    "9 x 9",
)
LABELS = ("Marked:", "Mines:", "Mines left:", "Time", "Flags", "BOMBS", "Score:", "Remaining", "Timer:")
NUMBERS = ("{}", "{}", "{}", "{:03}", "{:03}", "{:02}", "{}/40", "{} / 99", "00:{:02}", "{}s")


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, x: float, y: float, width: float, height: float) -> Rect:
        return cls(x, y, x + width, y + height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        left, top, right, bottom = (max(round(edge), 0) for edge in self)
        return slice(top, bottom), slice(left, right)

    def grown(self, across: float, down: float | None = None) -> Rect:
        down = across if down is None else down
        return Rect(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def joined(self, other: Rect) -> Rect:
        return Rect(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def within(self, other: Rect) -> Rect:
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def beside(self, side: int, depth: float, gap: float = 0) -> Rect:
        """The strip outside a side. Sides are numbered like the fields: left, top, right, bottom."""
        edges, outwards = list(self), 1 if side > 1 else -1
        edges[side ^ 2], edges[side] = self[side] + outwards * gap, self[side] + outwards * (gap + depth)
        return Rect(*edges)


def between(dice: Random, low: float, high: float) -> float:
    """A random size, as likely to be doubled as halved."""
    return math.exp(dice.uniform(math.log(low), math.log(high)))


def shade_of(dice: Random, colour: Canvas, least: float = 6, most: float = 70) -> Canvas:
    step = between(dice, least, most) * dice.choice((1, -1))
    return np.clip(colour + (step if 0 <= colour.mean() + step <= 255 else -step), 0, 255)


def ink_on(dice: Random, ground: Canvas) -> Canvas:
    ink = any_colour(dice)
    return ink if np.abs(ink - ground).max() > 80 else shade_of(dice, ground, 90, 250)


class Pen:
    """Whatever falls outside `image` is left out. `parts` marks its icons, counters, buttons and text."""

    def __init__(self, image: Image, dice: Random, glyphs: GlyphPainter) -> None:
        self.image, self.dice, self.glyphs = image, dice, glyphs
        self.bounds = Rect(0, 0, image.shape[1], image.shape[0])
        self.parts = np.zeros((*image.shape[:2], model.TEXT.start + 1), np.uint8)

    def shows(self, rect: Rect) -> bool:
        seen = rect.within(self.bounds)
        return min(seen.width, seen.height) >= 1

    def part(self, rect: Rect) -> Image:
        return self.image[rect.slices]

    def cleared(self, rect: Rect) -> Image:
        """A part of the image that is about to be painted over."""
        self.parts[rect.slices] = 0
        return self.part(rect)

    def mark(self, part: int, rect: Rect) -> None:
        """Nothing is marked narrower than this, or a lone 1 would vanish from the map."""
        rect = rect.grown(max(0.8 * rect.height - rect.width, 0) / 2, 0)
        self.parts[..., part][rect.grown(-model.INSET * rect.height).slices] = 255

    def mark_text(self, rect: Rect) -> None:
        line = rect.grown(model.TEXT_REACH * rect.height, -model.TEXT_INSET * rect.height)
        self.parts[..., model.TEXT.start][line.slices] = 255

    def colour_at(self, rect: Rect) -> Canvas:
        part = self.part(rect)
        return part[len(part) // 2, part.shape[1] // 2].astype(np.float32) if part.size else np.zeros(3, "f")

    def fill(self, rect: Rect, colour: Canvas, opacity: float = 1) -> None:
        if (part := self.part(rect)).size:
            corners = (0, 0), part.shape[1::-1]
            if opacity == 1:
                cv2.rectangle(self.cleared(rect), *corners, colour.tolist(), -1)
            else:
                part[:] = cv2.transform(part, np.c_[np.eye(3) * (1 - opacity), colour * opacity])

    def paste(self, x: float, y: float, picture: Image, cover: Image | None = None) -> None:
        x, y = round(x), round(y)
        part = (self.cleared if cover is None else self.part)(Rect.at(x, y, *picture.shape[1::-1]))
        seen = np.s_[max(-y, 0) : max(-y, 0) + part.shape[0], max(-x, 0) : max(-x, 0) + part.shape[1]]
        if part.size and cover is None:
            part[:] = picture[seen]
        elif part.size and cover is not None:
            share = cover[seen] / np.float32(255)
            part[:] = cv2.blendLinear(picture[seen], part, share, 1 - share)

    def stamp(self, sprite: Sprite, rect: Rect, ink: Canvas | None = None) -> Rect:
        """Puts a glyph in the middle of `rect`, as large as fits. Returns its place."""
        if not self.shows(rect) or not sprite.size:
            return rect
        scale = min(rect.height / sprite.shape[0], rect.width / sprite.shape[1])
        size = max(round(sprite.shape[1] * scale), 1), max(round(sprite.shape[0] * scale), 1)
        small = np.asarray(cv2.resize(np.ascontiguousarray(sprite), size, interpolation=cv2.INTER_AREA), "B")
        x, y = (rect.left + rect.right - size[0]) / 2, (rect.top + rect.bottom - size[1]) / 2
        if small.ndim == 3:
            self.paste(x, y, np.ascontiguousarray(small[..., :3]), small[..., 3])
        else:
            ink = ink_on(self.dice, self.colour_at(rect)) if ink is None else ink
            self.paste(x, y, np.full((*small.shape, 3), ink, np.uint8), small)
        return Rect.at(round(x), round(y), *size)

    def write(self, sprite: Sprite, rect: Rect, ink: Canvas | None = None) -> Rect:
        """Stamps text, perhaps with an outline or a shadow. Returns its place."""
        ink = ink_on(self.dice, self.colour_at(rect)) if ink is None else ink
        if rect.height > 12 and self.dice.random() < 0.1:
            edge, step = ink_on(self.dice, ink), max(rect.height / 20, 1)
            for x, y in self.dice.choice(([(1, 1)], [(1, 1), (1, -1), (-1, 1), (-1, -1)])):
                self.stamp(
                    sprite, Rect.at(rect.left + x * step, rect.top + y * step, rect.width, rect.height), edge
                )
        self.mark_text(place := self.stamp(sprite, rect, ink))
        return place

    def words(self, rect: Rect) -> Rect:
        """A line of text that fills `rect`, or its middle. Returns its place."""
        line = self.glyphs.sentence(self.dice, int(rect.width / rect.height / 4) + 1)
        return self.write(line[:, : round(len(line) * rect.width / rect.height) + 1], rect)

    def worn(self) -> Image:
        """The image, perhaps tinted by a night light, dithered, compressed or blurred."""
        dice, image = self.dice, self.image
        if dice.random() < 0.1:
            warmth = dice.random()
            image = np.asarray(cv2.transform(image, np.diag([1, 1 - warmth / 2, 1 - warmth])), np.uint8)
        if dice.random() < 0.06:  # as in a GIF
            step, side = dice.choice((6, 12, 24)), dice.choice((2, 4, 8, 64))
            weave = np.random.default_rng(dice.getrandbits(32)).integers(
                step, size=(side, side, 1), dtype="h"
            )
            weave = np.pad(weave, [(0, length) for length in (*image.shape[:2], 0)], "wrap")[side:, side:]
            image = np.minimum((image + weave) // step * step, 255).astype(np.uint8)
        if dice.random() < 0.2:
            saved = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(45, 92)])[1]
            image = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR), np.uint8)
        if dice.random() < 0.15:
            image = np.asarray(cv2.GaussianBlur(image, (0, 0), dice.uniform(0.4, 0.9)), np.uint8)
        return image

    def icon(self, rect: Rect) -> None:
        kinds = "flag", "flag", "mine", "mine", "face", "face", "clock", "arrow", "picture", "crossed"
        sprite = self.glyphs.draw(self.dice, kind := self.dice.choice(kinds), letters=False)
        self.mark(model.ICONS, place := self.stamp(sprite, rect))
        if kind == "crossed":  # It is the caption of the button that closes a message.
            self.mark_text(place)

    def bevel(self, rect: Rect, depth: float, raised: bool) -> None:
        """Light and shade just outside `rect`."""
        ground, outer = self.colour_at(rect.grown(depth).beside(1, 1, -1)), rect.grown(depth)
        for side in range(4):
            light = self.dice.uniform(50, 65) * (1 if (side < 2) == raised else -1)
            self.fill(outer.beside(side, depth, -depth), np.clip(ground + light, 0, 255))

    def box(self, rect: Rect, colour: Canvas, line: float) -> None:
        """A filled box that may be outlined, bevelled, shadowed or rounded, by about `line` pixels."""
        way, line = self.dice.random(), max(line, 1)
        if way < 0.35:
            self.fill(
                rect.grown(line), self.dice.choice((any_colour(self.dice), shade_of(self.dice, colour)))
            )
        elif way < 0.55:
            self.fill(rect.grown(line), colour)
            self.bevel(rect, line, self.dice.random() < 0.6)
        elif way < 0.65:
            for step in (1, 2, 3):
                self.fill(rect.grown(step * line), np.zeros(3, np.float32), 0.08)
        elif way < 0.85:  # round corners
            radius = min(line * self.dice.uniform(2, 9), rect.width / 2, rect.height / 2)
            left, top, right, bottom = map(round, rect.grown(-radius))
            corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
            cv2.polylines(self.image, [corners], True, colour.tolist(), max(int(2 * radius), 1), cv2.LINE_AA)
            rect = rect.grown(-radius / 2)
        self.fill(rect, colour)

    def widget(self, rect: Rect) -> None:
        """An icon, a caption or a counter, perhaps on a button or a display."""
        if not self.shows(rect):
            return
        dice, way = self.dice, self.dice.random()
        inner = rect.grown(-rect.height * dice.uniform(0.08, 0.3))
        is_square, is_counter = rect.width < 1.4 * rect.height, dice.random() < 0.55
        if is_counter and not is_square and dice.random() < 0.15:
            self.mark(model.COUNTERS, self.display(inner, lit_number(dice)))
            return
        if way < 0.55:
            self.box(rect, any_colour(dice) * (0.1 if way < 0.2 and is_counter else 1), rect.height / 16)
        if is_counter and (not is_square or dice.random() < 0.2):
            self.counter(inner)
            return
        if is_square:
            self.icon(inner)
        else:
            caption = written(self.glyphs.text_font(dice), dice.choice(CAPTIONS))
            self.write(caption, inner) if dice.random() < 0.6 else self.words(inner)
        if way < 0.55:
            self.mark(model.BUTTONS, rect)

    def display(self, rect: Rect, text: str) -> Rect:
        """The classic lit number on its black ground. Returns the place of its digits."""
        sprite = draw_display(self.dice, text)
        self.fill(
            self.stamp(sprite, rect).grown(rect.height * between(self.dice, 0.03, 0.2)), np.zeros(3, "f")
        )
        self.mark_text(place := self.stamp(sprite, rect))
        return place

    def counter(self, rect: Rect) -> None:
        """A number, lit or written, perhaps with its icon or its label before or after it."""
        dice, ink = self.dice, ink_on(self.dice, ground := self.colour_at(rect))
        is_lit = ground.max() < 40 and dice.random() < 0.6
        plain = self.glyphs.terminal_font if dice.random() < 0.15 else self.glyphs.text_font
        font = self.glyphs.display_font(dice) if is_lit else plain(dice)
        value = dice.choice((0, 1, 10, 40, 99, *map(dice.randrange, (10, 10, 20, 60, 100, 200))))
        digits = dice.choice(NUMBERS[3:6] if "DSEG" in font.name else NUMBERS).format(value)
        number, height = written(font, digits), rect.height * dice.choice((1, dice.uniform(0.6, 1)))
        label = written(self.glyphs.text_font(dice) if is_lit else font, dice.choice(LABELS))
        width, worded = (height * each.shape[1] / len(each) for each in (number, label))
        gap, side = height * between(dice, 0.15, 0.9), dice.choice((0, 0, 0, 2))
        place = Rect.at(rect.right - width if side == 0 else rect.left, rect.top, width, rect.height)
        if width + gap + worded < 1.3 * rect.width and dice.random() < 0.8:
            self.write(label, place.beside(side, worded, gap), ink)
        elif width + gap + rect.height < 1.1 * rect.width and dice.random() < 0.7:
            self.icon(place.beside(side, rect.height, gap))
        else:
            place = rect
        if is_lit and dice.random() < 0.5:  # Unlit segments glow too.
            self.stamp(
                written(font, "8" * len(digits)), place, ground + (ink - ground) * dice.uniform(0.1, 0.45)
            )
        self.mark(model.COUNTERS, self.write(number, place, ink))

    def widgets(self, rect: Rect, height: float) -> None:
        """A row of them across a wide `rect`, or a column down a tall one."""
        dice, gap = self.dice, height * between(self.dice, 0.05, 3)
        if rect.height > max(rect.width, 2 * height):
            tops = np.arange(rect.top, rect.bottom - height, height + gap).tolist()
            for top in tops[: dice.randint(1, 12)]:
                self.widget(Rect.at(rect.left, top, rect.width, height))
            return
        widths = [
            height * dice.choice((1, 1, 1.8, 2.5, 4, 6)) for _ in range(dice.choice((1, 2, 3, 3, 3, 5, 9)))
        ]
        while widths and sum(widths) > rect.width:
            widths.pop()
        spare = rect.width - sum(widths)
        gap = spare / max(len(widths) - 1, 1) if dice.random() < 0.5 else min(gap, spare / (len(widths) + 1))
        x = rect.left + (spare - gap * (len(widths) - 1)) * dice.choice((0, 0.5, 0.5))
        for width in widths:
            self.widget(Rect.at(x, (rect.top + rect.bottom - height) / 2, width, height))
            x += width + gap
