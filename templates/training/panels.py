"""What stands round a board or lies on it: the page, the game's panel, rulers and messages."""

from __future__ import annotations

import functools

import cv2
import numpy as np

from templates import screen_model as model
from templates.training import clutter
from templates.training.glyphs import written
from templates.training.pen import Pen, Rect, between, ink_on, shade_of
from templates.training.tiles import Canvas, any_colour, draw_tile

LEFT, TOP, RIGHT, BOTTOM = range(4)


def draw_page(pen: Pen, em: float) -> None:
    dice, side = pen.dice, pen.bounds.width
    pen.fill(pen.bounds, dice.choice((any_colour(dice), any_colour(dice), np.full(3, 255, np.float32))))
    if dice.random() < 0.25:
        dice.choice((clutter.wallpaper,) * 4 + (clutter.pattern,))(pen, pen.bounds, em)
    for _ in range(dice.choice((0, 0, 1, 2, 4) if em > 4 else (0, 2, 3, 5))):
        x, y = (dice.uniform(-0.3, 0.9) * side for _ in range(2))
        clutter.something(pen, Rect.at(x, y, *(side * between(dice, 0.15, 0.8) for _ in range(2))), em)


def draw_panel(pen: Pen, board: Rect, size: tuple[int, int], em: float) -> tuple[Rect, Canvas]:
    """Draws all that belongs to a game but its cells. Returns its region, and the colour round the cells."""
    dice, cell = pen.dice, size[1]
    ruled = [side for side in (LEFT, TOP, RIGHT, BOTTOM) if dice.random() < (0.9 if side < RIGHT else 0.2)]
    # Many a window is filled by its cells, and has no frame at all.
    is_bare = dice.random() < 0.3
    ruled = ruled if dice.random() < 0.15 and not is_bare else []
    rim = cell * dice.choice((0, 0, 0.06, 0.12, 0.2, 0.4, 0.6 * dice.random())) * (not is_bare)
    region, strips = board.grown(rim + 1.2 * cell * bool(ruled)), []
    for side, chance in ((TOP, 0.8), (BOTTOM, 0.4), (RIGHT, 0.2), (LEFT, 0.12), (TOP, 0.35), (BOTTOM, 0.12)):
        if dice.random() < chance * (0.7 if is_bare else 1):
            height = cell if dice.random() < 0.25 else em * dice.uniform(1.2, 2.4)
            depth = height * between(dice, 1, dice.choice((1.6, 1.6, 3) if side % 2 else (1, 6)))
            gap = em * dice.choice((0, 0.2, 0.5, 1.2)) * (not is_bare)
            strips.append((region.beside(side, depth, gap), height))
            region = region.joined(strips[-1][0])
    margins = cell * dice.choice((0, 0.1, 0.3, 0.6, 1, 2.5)), cell * dice.choice((0, 0.3, 0.6, 1))
    window = region if is_bare else region.grown(*margins)
    if dice.random() < 0.2:  # a window that is much longer than its game, as on a phone
        window = window.joined(
            window.beside(dice.choice((BOTTOM, BOTTOM, RIGHT, TOP)), cell * dice.uniform(2, 9))
        )
    ground = pen.colour_at(board)
    if is_bare and dice.random() < 0.6:
        pen.fill(window, ground := any_colour(dice))
        if dice.random() < 0.4:  # a title bar, or a page's heading
            bar = window.beside(TOP, cell * between(dice, 0.6, 2.5))
            pen.fill(bar.grown(dice.choice((0, 0, 9 * cell)), 0), any_colour(dice))
    elif dice.random() < 0.55:
        pen.box(window, ground := any_colour(dice), em / 7)
        if dice.random() < 0.12:
            clutter.wallpaper(pen, window, em)
        if dice.random() < 0.4:  # a title bar
            pen.fill(bar := window.beside(TOP, dice.choice((cell, 1.8 * em))), any_colour(dice))
            pen.widgets(bar, min(em, bar.height))
    elif dice.random() < 0.85:
        pen.fill(window.grown(em), ground)
    for side in range(4):  # the page's own boxes may stand close by
        if dice.random() < 0.12:
            clutter.something(
                pen, window.beside(side, cell * dice.uniform(3, 9), em * dice.uniform(0.7, 4)), em, 0.85
            )
    for strip, height in strips:
        if dice.random() < 0.35:
            pen.box(strip, dice.choice((ground, any_colour(dice))), cell / 10)
        if dice.random() < 0.15:  # a bare panel, with a counter or a button somewhere on it
            x, y = (dice.uniform(strip[axis], strip[axis + 2] - height) for axis in (0, 1))
            pen.widget(Rect.at(x, y, height * dice.choice((1, 2, 3)), height).within(strip))
        elif strip.width > strip.height and dice.random() < 0.08:  # a toolbar in step with the cells
            step, colour = size[0] * dice.choice((1, 2, 2, 3)), any_colour(dice)
            for left in np.arange(board.left, board.right - 1, step)[: dice.randint(2, 7)].tolist():
                pen.box(
                    button := strip._replace(left=left, right=left + step).grown(-cell / 12),
                    colour,
                    cell / 12,
                )
                pen.icon(button.grown(-0.15 * height))
                pen.mark(model.BUTTONS, button)
        elif dice.random() < 0.08:  # one button as long as the board, with its letters spread out
            pen.box(strip.grown(-0.1 * height), any_colour(dice), cell / 10)
            pen.mark(model.BUTTONS, strip.grown(-0.1 * height))
            for share in np.linspace(0.2, 0.8, dice.randint(1, 7)).tolist():
                x, y = np.add(
                    strip[:2],
                    np.multiply(
                        (strip.width, strip.height),
                        (share, 0.5) if strip.width > strip.height else (0.5, share),
                    ),
                )
                pen.stamp(
                    written(pen.glyphs.text_font(dice), dice.choice("MARKING")),
                    Rect(x, y, x, y).grown(height / 4),
                )
        elif strip.width > strip.height and dice.random() < 0.2:
            pen.words(
                Rect.at(strip.left, strip.top, strip.width * dice.uniform(0.4, 1), min(em, strip.height))
            )
        elif strip.height > strip.width > 3 * em and dice.random() < 0.5:
            clutter.form(pen, strip, em)
        else:
            pen.widgets(strip, height)
    inside = dice.random() < 0.4  # whether the frame takes in the rulers
    framed = functools.reduce(
        Rect.joined, (board.beside(side, size[side % 2]) for side in ruled * inside), board
    )
    if rim and dice.random() < 0.4:
        pen.bevel(framed, min(rim, cell / 4), raised=dice.random() < 0.2)
    elif rim:
        ground = dice.choice((ground, ground, shade_of(dice, ground), any_colour(dice)))
        pen.box(framed.grown(rim), ground, cell / 14)
    if dice.random() < 0.05:  # a wall of tiles, which are unlike the cells
        brick = cv2.resize(draw_tile(dice, any_colour(dice), True), size, interpolation=cv2.INTER_AREA)
        wall = np.tile(
            brick.astype(np.uint8), (round(board.height / cell) + 2, round(board.width / size[0]) + 2, 1)
        )
        pen.paste(board.left - size[0], board.top - cell, wall)
    _draw_rulers(pen, board, size, ruled, 0 if inside else rim * dice.choice((1, 1, 2)))
    # Only a bare game's region ends at its cells. The cuts and the crops tell it by that.
    return region.joined(board.grown(0 if is_bare else 1)), ground


def _draw_rulers(pen: Pen, board: Rect, size: tuple[int, int], sides: list[int], gap: float) -> None:
    """Numbers or letters in step with the cells, perhaps on tiles of their own."""
    dice = pen.dice
    font, tile = pen.glyphs.terminal_font(dice), any_colour(dice) if dice.random() < 0.2 else None
    ink = ink_on(dice, pen.colour_at(board) if tile is None else tile)
    for side in sides:
        strip, across = board.beside(side, size[side % 2], gap), side % 2
        first, letters = dice.randrange(2), dice.random() < 0.3
        for at in range(round(board.width / size[0] if across else board.height / size[1])):
            place = Rect.at(
                strip.left + at * size[0] * across, strip.top + at * size[1] * (1 - across), *size
            )
            if tile is not None:
                pen.fill(place.grown(-0.5), tile)
            label = chr(ord("A") + at % 26) if letters else str((first + at) % 40)
            pen.stamp(written(font, label), place.grown(-0.08 * size[0], -0.2 * size[1]), ink)


def draw_message(pen: Pen, board: Rect, em: float) -> Rect:
    """A dialog, a banner or bare words over the board, perhaps on a veil. Returns what they hide."""
    dice = pen.dice
    if dice.random() < 0.5:
        veil = np.full(3, dice.choice((0, 0, 255)), np.float32)
        pen.fill(dice.choice((board, pen.bounds)), veil, dice.uniform(0.3, 0.8))
    width, height = board.width * dice.uniform(0.2, 1.2), board.height * dice.uniform(0.15, 0.65)
    top = board.top + (board.height - height) * dice.uniform(0.25, 0.75)
    if width < 0.7 * board.width and dice.random() < 0.5:
        height *= 1.7
        top = board.top + (board.height - height) * dice.uniform(-0.3, 1.3)
    box = Rect.at(
        board.left + (board.width - width) * dice.choice((0.5, 0.5, dice.random())), top, width, height
    )
    if dice.random() < 0.25:
        return pen.words(box._replace(bottom=top + min(height, 3 * em)))
    if dice.random() < 0.3:
        pen.fill(box, any_colour(dice), dice.uniform(0.5, 0.9))
    else:
        pen.box(box, any_colour(dice), em / 7)
    clutter.form(pen, box.grown(-0.1 * min(width, height)), em)
    return box
