"""A game in a terminal. Its cells, rulers, frame and prompts are all characters of one size."""

from __future__ import annotations

from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from templates.training.glyphs import typed
from templates.training.pen import PROSE, Pen, Rect, ink_on, shade_of
from templates.training.positions import COVERED, HIT, has_lone_zeros
from templates.training.tiles import Canvas, any_colour

SHAPES = (0.5, 0.5, 0.5, 0.75, 1, 1, 1, 1, 1, 1.25, 1.5, 1.5, 2, 2)
"""A cell's width as a multiple of its height, where a character's is a half."""
FORMS = {
    1: ["x"],
    2: ["x ", "x ", "x ", "x|"],
    3: [" x ", " x ", "[x]", "x| ", "x, "],
    4: [" x |", " x |", "[x] ", " x  "],
}
FORMS |= {5: [" x | ", "  x  ", "[ x ]", "'x', "], 6: ["  x  |"]}
"""The characters of a cell, by their number. `x` stands for what it shows."""
STATUS = "Mines: 10  Flags 3/40  Time 00:27  Enter row and column (1-9): 4 5  Score 250  > 12 7  [q] quit"
FRAMES = (
    "─│┌┐└┘┼",
    "─│┌┐└┘┼",
    "═║╔╗╚╝╬",
    "-|+++++",
    "-|-----",
    "—|—————",
    "_|     ",
    "= ==== ",
    "#######",
    "▒▒▒▒▒▒▒",
)
"""The level line, the upright one, the four corners and the crossing."""


def type_game(pen: Pen, board: Rect, cells: NDArray[np.intp], size: tuple[int, int]) -> Rect:
    """Prints the cells in `board`, and all that stands round them. Returns the game's region."""
    dice, shape = pen.dice, size[0] / size[1]
    lines = 2 if 0.62 < shape < 0.85 or (0.85 < shape < 1.6 and dice.random() < 0.4) else 1
    form = dice.choice(FORMS[min(max(round(2 * shape * lines), 1), 6)])
    rows, top, left = _lines(dice, cells, form, lines)
    text = np.array([[*row.ljust(max(map(len, rows)) + 1)] for row in rows])

    ground = dice.choice((0, 0.1, 0.2, 0.3, 1)) * any_colour(dice)
    ink, paper = (np.full((*text.shape, 3), colour, np.float32) for colour in (_bright(dice, ground), ground))
    own = np.s_[top : top + len(cells) * lines, left : left + cells.shape[1] * len(form)]
    is_filled = _colour(dice, ink[own], paper[own], cells, form, lines)

    width, height = size[0] / len(form), size[1] / lines
    # A cell lies evenly round its glyph, unless a colour of its own says where it ends.
    x = board.left - width * (left + (form.index("x") + 0.5 - len(form) / 2) * (not is_filled))
    y = board.top - height * (top + (1 - lines) / 2)
    region = Rect.at(x, y, text.shape[1] * width, len(text) * height)
    margins = (size[1] * dice.choice((0.2, 0.5, 2, 30, 30)) for _ in range(4))
    pen.fill(
        Rect(*(edge + out * room for edge, out, room in zip(region, (-1, -1, 1, 1), margins, strict=True))),
        ground,
    )

    font, letters = pen.glyphs.terminal_font(dice), np.unique(text)
    slot = int(width) + 1, int(height) + 1
    covers = np.array([cv2.resize(typed(font, each), slot, interpolation=cv2.INTER_AREA) for each in letters])
    cover = covers[np.searchsorted(letters, text)].swapaxes(1, 2).reshape(
        len(text) * slot[1], -1
    ) / np.float32(255)
    inks, papers = (
        cv2.resize(
            np.clip(each, 0, 255).astype(np.uint8), cover.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT
        )
        for each in (ink, paper)
    )
    image = cv2.resize(
        cv2.blendLinear(inks, papers, cover, 1 - cover), (round(region.width), round(region.height))
    )
    pen.paste(x, y, np.asarray(image, np.uint8))
    return region


def _lines(dice: Random, cells: NDArray[np.intp], form: str, lines: int) -> tuple[list[str], int, int]:
    """All the text, and the line and the column at which the cells begin."""
    level, upright, *corners, crossing = list(dice.choice(FRAMES))
    is_barred, is_framed, has_rulers = "|" in form, dice.random() < 0.55, dice.random() < 0.55
    symbols = [dice.choice("0" if has_lone_zeros(cells) else "      000...--__/·■"), *"12345678"]
    covers = "  ...--###■■■▪□oO_~·+▒▒█" + "??**X" * bool((cells == COVERED).mean() > 0.25)
    flags = "FFFFFFFFPPf!!⚑⚑?>♣#" + "*XXM" * bool((cells == COVERED).any())
    for letters in (covers, flags, "??+~", "****XX@M#B☼", "XXx!/"):
        symbols.append(dice.choice([each for each in letters if each not in symbols] or "%"))
    symbols.append(symbols[-2])
    # Nothing would show how far such a board reaches.
    is_bare = symbols[COVERED] in " █▒" and not is_barred and (cells >= COVERED).mean() > 0.9
    if is_bare or not (symbols[COVERED].strip() or is_framed or has_rulers):
        symbols[COVERED] = "#"
    form = form.replace("|", upright.strip() or "|")
    pad = " " * dice.choice((0, 0, 1)) * (not is_barred)
    before = (upright if is_framed or is_barred else "") + pad
    after = "" if is_barred or not is_framed else pad * (form[-1] != " ") + upright
    if "," in form:  # a list, printed as it is
        before, after = "[", "]"
    looks = [form.replace("x", symbol) for symbol in symbols]
    if symbols[COVERED] in "█▒#-" and dice.random() < 0.4:  # A cover may fill its whole cell.
        looks[COVERED] = looks[COVERED].replace(" ", symbols[COVERED])
    first, digits = dice.randrange(2), 1 + (len(cells) > 9 or dice.random() < 0.3)
    name = f"{{:>{digits}}}{dice.choice(('', '', ' ', ' ', '  ', ': ', '> ', '. '))}" * has_rulers
    if has_rulers and name.endswith("}") and not before:
        name += " "
    has_two_rulers = has_rulers and dice.random() < 0.15
    indent, across = " " * len(name.format(0)), cells.shape[1] * len(form)

    def rule(start: str, end: str) -> str:
        line = "".join(crossing if each == upright else level for each in form) * cells.shape[1]
        return (
            indent
            + start * bool(before)
            + level * len(pad)
            + line
            + level * (len(after) - 1)
            + end * bool(after)
        )

    between = dice.choice((rule(crossing, crossing),) * 2 + (indent + before + " " * across + after,))
    body = []
    for at, row in enumerate(cells.tolist()):
        shown = "".join(looks[each] for each in row).removesuffix(", ")
        line = name.format(first + at) + before + shown + after
        body += [line + f" {first + at}" * has_two_rulers, between][:lines]
    names = dice.choice(("0123456789" * 20, "1234567890" * 20, "ABCDEFGHIJKLMNOPQRSTUVWXYZ" * 8))
    heading = dice.choice((form, "".join(each if each == "x" else " " for each in form)))
    ruler = "".join(heading.replace("x", each) for each in names[: cells.shape[1]])
    ruler = indent + dice.choice((before, " " * len(before))) + ruler

    def prose(width: int) -> str:
        words = dice.choice((*PROSE, STATUS, STATUS))
        return words[(start := dice.randrange(len(words) // 2)) : start + dice.randint(width // 3, width)]

    above, below = [rule(*corners[:2])], [rule(*corners[2:])]
    if not is_framed:
        above, below = above * ((is_barred and lines == 2) or dice.random() < 0.15), []
    elif dice.random() < 0.2:  # a status line within the frame
        above += [indent + before + prose(across).ljust(across) + after, rule(crossing, crossing)][
            : dice.randint(1, 2)
        ]
    if lines == 2:
        body, below = body[:-1], below or [between]
    is_below = has_rulers and dice.random() < 0.25
    above = [ruler, ""][: dice.choice((1, 1, 1, 2))] * (
        has_rulers and (not is_below or dice.random() < 0.5)
    ) + above
    below += [ruler] * is_below
    notes = [
        [""] * dice.choice((0, 1, 1, 2))
        + [prose(2 * across + 20) for _ in range(dice.choice((0, 1, 1, 2, 4)))]
        for _ in range(2)
    ]
    above = notes[0][::-1] + above
    return [*above, *body, *below, *notes[1]], len(above), len(indent + before)


def _colour(dice: Random, ink: Canvas, paper: Canvas, cells: NDArray[np.intp], form: str, lines: int) -> bool:
    """Colours the characters of the cells. Returns whether any cell has a ground of its own."""
    ground, glyphs = paper[0, 0].copy(), np.s_[::lines, form.index("x") :: len(form)]
    if dice.random() < 0.4:  # faint bars and rules
        ink[:] = shade_of(dice, ground, 25, 120)
    grounds = np.tile(ground, (HIT + 1, 1))
    if is_filled := lines == 1 and "|" not in form and dice.random() < (0.5 if form == "x" else 0.25):
        grounds[:] = dice.choice((ground, any_colour(dice)))
        grounds[COVERED:] = dice.choice((grounds[0], shade_of(dice, grounds[0], 20, 150), any_colour(dice)))
        paper[:] = grounds[cells].repeat(len(form), axis=1)
    inks = np.array([_bright(dice, each) for each in grounds])
    ink[glyphs] = inks[cells] if dice.random() < 0.7 else inks[1]
    if dice.random() < 0.3:  # the cursor
        row, column = dice.randrange(len(cells)), dice.randrange(cells.shape[1])
        paper[glyphs][row, column] = _bright(dice, ground)
        ink[glyphs][row, column] = ink_on(dice, paper[glyphs][row, column])
    return is_filled


def _bright(dice: Random, ground: Canvas) -> Canvas:
    """Most of a terminal's inks are far from its ground."""
    inks = [ink_on(dice, ground) for _ in range(dice.choice((1, 2, 3)))]
    return max(inks, key=lambda ink: float(np.abs(ink - ground).sum()))
