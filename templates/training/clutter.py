"""What shares a screen with a game: wallpaper, text, forms, adverts, and grids that are no board."""

from __future__ import annotations

import cv2
import numpy as np

from templates.training.glyphs import written
from templates.training.pen import Pen, Rect, between, ink_on, shade_of
from templates.training.tiles import any_colour, draw_tile, noise


def wallpaper(pen: Pen, rect: Rect, em: float) -> None:
    """A gradient, a cartoon or something like a photograph. `em` is the height of text, here and below."""
    dice, part = pen.dice, pen.cleared(rect)
    if part.size:
        field = any_colour(dice) + noise(dice, dice.randint(2, 6), 3) * between(dice, 1, 40)
        field += np.linspace(0, dice.choice((0, dice.uniform(-80, 80))), len(field))[:, None, None]
        field += noise(dice, dice.choice((6, 16, 64))) * dice.choice((0, 0, 6, 25))
        part[:] = cv2.resize(np.clip(field, 0, 255).astype(np.uint8), part.shape[1::-1])
        for _ in range(dice.choice((0, 0, 0, 6))):
            middle = [round(dice.uniform(0, side)) for side in part.shape[1::-1]]
            radii = [round(em * between(dice, 2, 12)) for _ in range(2)]
            cv2.ellipse(
                part, middle, radii, dice.uniform(0, 180), 0, 360, any_colour(dice).tolist(), -1, cv2.LINE_AA
            )


def pattern(pen: Pen, rect: Rect, em: float) -> None:
    """Stripes, or a weave that is much finer than text."""
    dice, part = pen.dice, pen.cleared(rect)
    size = dice.choice(((max(round(em / 3), 2),) * 2, (round(em * 2) + 2, 400), (400, round(em) + 2)))
    tile = cv2.resize(draw_tile(dice, pen.colour_at(rect), True), size, interpolation=cv2.INTER_AREA)
    repeats = len(part) // size[1] + 1, part.shape[1] // size[0] + 1, 1
    part[:] = np.tile(tile.astype(np.uint8), repeats)[: len(part), : part.shape[1]]


def paragraph(pen: Pen, rect: Rect, em: float) -> None:
    dice, rect = pen.dice, rect.within(pen.bounds.grown(em))
    ink, line = ink_on(dice, pen.colour_at(rect)), pen.glyphs.sentence(dice, 9)
    size = max(round(line.shape[1] * em / len(line)), 1), max(round(em), 1)
    cover = np.tile(np.asarray(cv2.resize(line, size, interpolation=cv2.INTER_AREA), np.uint8), 6)
    colour, ragged = np.full((*cover.shape, 3), ink, np.uint8), dice.choice((0.1, 0.9))
    for top in np.arange(rect.top, rect.bottom - em, max(em * dice.uniform(1.1, 2.2), 3)).tolist():
        start = dice.randrange(size[0])
        words = np.s_[:, start : start + max(round(rect.width * dice.uniform(ragged, 1)), 1)]
        pen.paste(rect.left, top, colour[words], cover[words])
        x, y, width, height = cv2.boundingRect((cover[words] > 60).view(np.uint8))
        pen.mark_text(Rect.at(round(rect.left) + x, round(top) + y, width, height))


def table(pen: Pen, rect: Rect, em: float) -> None:
    """A spreadsheet's wide cells, a keyboard's staggered keys, a calendar, or a gallery of colours."""
    dice, rect = pen.dice, rect.within(pen.bounds)
    kind, ground = (
        dice.choice(("sheet", "sheet", "keys", "calendar", "gallery", "gallery")),
        pen.colour_at(rect),
    )
    height = max(em * dice.uniform(1.4, 3), rect.height / 14, 3)
    width, line = (
        height * (dice.uniform(2.7, 6) if kind == "sheet" else dice.uniform(1, 1.3)),
        shade_of(dice, ground, 15),
    )
    gap, font = 0.5 if kind == "sheet" else height * dice.uniform(0.03, 0.17), pen.glyphs.text_font(dice)
    filled = dice.choice((0, 0.2, 0.8)) if kind == "sheet" else 1
    pen.fill(rect, line)
    for top in np.arange(rect.top, rect.bottom - height / 2, height).tolist():
        start = rect.left + (kind == "keys") * dice.random() * width
        for left in np.arange(start, rect.right - width / 2, width)[:16].tolist():
            cell = Rect.at(left, top, width, height).grown(-gap)
            pen.fill(cell, any_colour(dice) if kind == "gallery" else ground)
            if kind != "gallery" and dice.random() < filled:
                words = dice.choice("QWERTASDFG") if kind == "keys" else str(dice.randint(10, 31))
                pen.write(written(font, words), cell.grown(-height / 5), np.abs(ground - 150))


def ruled(pen: Pen, rect: Rect, em: float) -> None:
    """An empty spreadsheet, of any number of cells."""
    part, height = pen.part(rect), max(round(em * pen.dice.uniform(1.3, 2)), 3)
    line = shade_of(pen.dice, pen.colour_at(rect), 15)
    part[::height] = part[:, :: round(height * pen.dice.uniform(2.6, 6))] = line


def form(pen: Pen, rect: Rect, em: float) -> None:
    """Rows of labels, fields and buttons, as in a toolbar, an advert or a dialog."""
    rect, step = rect.within(pen.bounds.grown(2 * em)), em * pen.dice.uniform(2, 4)
    for top in np.arange(rect.top, rect.bottom - 1.5 * em, step)[:7].tolist():
        pen.widgets(Rect.at(rect.left, top, rect.width, 1.6 * em), 1.6 * em)


def something(pen: Pen, rect: Rect, em: float, boxed: float = 0.6) -> None:
    """Any of the above, in a box of its own with the chance `boxed`."""
    if not pen.shows(rect):
        return
    dice = pen.dice
    em = max(em * dice.choice((1, 1, 1, between(dice, 0.4, 2.5))), 2)
    if dice.random() < boxed:
        pen.box(rect, any_colour(dice), em / 8)
        rect = rect.grown(-min(em * dice.random(), rect.width / 4, rect.height / 4))
    draw = dice.choices((paragraph, form, table, ruled, wallpaper, pattern), (4, 3, 2, 1, 1.5, 0.5))[0]
    if pen.shows(rect):
        draw(pen, rect, max(em * between(dice, 0.7, 1.4), 2))
