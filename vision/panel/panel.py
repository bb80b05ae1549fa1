"""Everything that is written or drawn round a board, for a game whose skin cannot say."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.grid import Box, Grid, Picture
from vision.locate import find_region
from vision.panel import ocr
from vision.panel.counter import Counter, lit_counters
from vision.panel.line import with_counters
from vision.panel.numbers import Number, find_numbers
from vision.panel.parts import Icon, Parts, find_parts
from vision.panel.words import captions, is_about_a_file, names_the_game, says

REACH = 7
"""How far from the board a game's panel can lie, in cells."""
LEAST_REACH = 330
"""The same in pixels, since small cells do not make a page's heading smaller."""
LEAST_REGION = 60
"""Pixels round the board that are always the game's, as are a cell and a half."""
TITLE_BAR = 36
"""Its usual height in pixels. A dense screen doubles it."""
CLOCK = re.compile(r"\d+:\d\d|\d+ ?s\b|^\d+\.\d\d?$")


@dataclass(frozen=True, eq=False)
class Panel:
    """Reads nothing until it is asked, since that takes up to a second. Boxes are in the picture's pixels."""

    picture: Picture
    grid: Grid
    over_the_board: bool = False
    """Whether to read what lies on the board too, such as a banner."""
    window: Box | None = None
    """The game's window, if it is known. All of it is read then, and nothing else."""
    in_play: Picture | None = None
    """The same picture with the board in clear view, where the model knows the game's region best."""

    @property
    def _reach(self) -> int:
        return max(round(REACH * self.grid.pitch), LEAST_REACH)

    @cached_property
    def area(self) -> Box:
        everything = Box.of(self.picture)
        return (self.window or self.grid.box.grown(self._reach)).within(everything)

    @cached_property
    def region(self) -> Box:
        """The game's own part of the picture: its board, counters, buttons, title and message line."""
        pitch = self.grid.pitch
        picture = self.picture if self.in_play is None else self.in_play
        seen = find_region(picture, self.grid, self.area).grown(round(pitch / 2))
        return seen.joined(self.grid.box.grown(max(round(1.5 * pitch), LEAST_REGION))).within(self.area)

    def in_title(self, icon: Box) -> bool:
        """Whether it may be one of the title bar's buttons, which shrink, enlarge or close the window."""
        window, (x, y) = self.area, icon.middle
        in_a_corner = min(x - window.x, window.right - x) < 8 * TITLE_BAR
        return y - window.y < TITLE_BAR * (2 if in_a_corner else 1)

    @cached_property
    def texts(self) -> list[ocr.Text]:
        counters = [box for box in self.parts.counters if not self.grid.box.holds(*box.middle)]
        return with_counters(self.picture, self.texts_in(self.area), counters)

    def texts_in(self, area: Box) -> list[ocr.Text]:
        return ocr.read_texts(self.picture, area, self.parts.lines)

    @cached_property
    def parts(self) -> Parts:
        """Large digits on the board could run into a line of text beside it."""
        if self.over_the_board:
            return find_parts(self.picture, self.area)
        board = self.grid.box
        blanked = cv2.rectangle(self.picture.copy(), board, cv2.mean(self.picture[board.slices]), cv2.FILLED)
        return find_parts(np.asarray(blanked, np.uint8), self.area)

    @cached_property
    def icons(self) -> list[Icon]:
        """Less the buttons of a title bar that is far from the board."""
        board, icons = self.grid.box, self.parts.icons
        return [icon for icon in icons if not self.in_title(icon.box) or icon.box.gap_to(board) < self._reach]

    @cached_property
    def numbers(self) -> list[Number]:
        """Lit displays are read by their segments, which OCR confuses."""
        texts = [text for text in self.texts if not self.grid.box.holds(*text.box.middle)]
        clocks = [text.box for text in texts if CLOCK.fullmatch(text.words)]
        displays = (
            each for each in lit_counters(self.picture, self.grid) if all(map(each.box.gap_to, clocks))
        )
        lit = [Number(counter, "", beside_face=True) for counter in displays]
        written = find_numbers(self.picture, texts, self.icons)
        others = [each for each in written if all(each.counter.box.gap_to(one.counter.box) for one in lit)]
        board = self.grid.box
        overhead = board.grown(round(self.grid.pitch))._replace(y=0, height=board.y + 2)
        above = [each for each in others if overhead.holds(*each.counter.box.middle)]
        pairs = [(one, other) for one in above for other in above if self._flank_the_middle(one, other)]
        others = [replace(each, beside_face=len(pairs) == 1 and each in pairs[0]) for each in others]
        # Amid many numbers, as in a ruler or a page of text, an icon may stand beside one by chance.
        loose = [each for each in others if each.is_stray or each.by_icon]
        strays = [each for each in loose if each.is_stray]
        crowded = [each for each in loose if sum(map(each.is_in_line_with, strays)) > 3]
        foreign = [each for each in strays if not self._is_own_counter(each.counter.box)]
        return lit + [each for each in others if each not in crowded + foreign]

    def _is_own_counter(self, box: Box) -> bool:
        is_counter = any(not box.gap_to(counter) for counter in self.parts.counters)
        return is_counter and self.region.holds(*box.middle)

    def _flank_the_middle(self, left: Number, right: Number) -> bool:
        """Whether two numbers stand like the classic game's counter and timer."""
        board, (x, y), (other_x, other_y) = self.grid.box, left.counter.box.middle, right.counter.box.middle
        level = abs(y - other_y) < left.counter.box.height / 2
        return (
            level
            and x < board.middle[0] < other_x
            and abs((x + other_x) / 2 - board.middle[0]) < 0.1 * board.width
        )

    @property
    def has_clock(self) -> bool:
        """Whether a time plainly shows in the game's region."""
        near = [text.words for text in self.texts if self.region.holds(*text.box.middle)]
        return any(map(CLOCK.search, near)) or any(says(number.label, "time") for number in self.numbers)

    @cached_property
    def face(self) -> Box | None:
        """The smiley that stands above or below the board's middle."""
        board = self.grid.box
        faces = (icon.box for icon in self.icons if icon.kind == "face" and not board.holds(*icon.box.middle))
        central = (box for box in faces if abs(box.middle[0] - board.middle[0]) < 0.15 * board.width)
        return next((box for box in central if box.gap_to(board) < self._reach), None)

    @property
    def is_minesweeper(self) -> bool:
        """It takes the game's name as a heading, a count of mines, or two lesser signs."""
        board = self.grid.box
        names = [text for text in self.texts if names_the_game(text.words)]
        if any(text.box.gap_to(board._replace(y=text.box.y)) == 0 and len(text.words) < 30 for text in names):
            return True
        counts = [number for number in self.numbers if number.counts_mines]
        left = any(
            says(text.words, "mines") and says(text.words, "left") and len(text.words) < 30
            for text in self.texts
        )
        # An icon is easily misnamed, so its count needs some other sign of a game.
        is_game = self.has_clock or captions(self.texts, "restart")
        if left or any(is_game or not number.by_icon for number in counts):
            return True
        lit = lit_counters(self.picture, self.grid)
        displays = sum(number.beside_face for number in self.numbers) > 1 or (self.face and self.has_clock)
        levels = sum(bool(captions(self.texts, level)) for level in ("easy", "medium", "hard")) > 1
        rules = any(
            says(text.words, "mines", "flags") and not is_about_a_file(text.words) for text in self.texts
        )
        return sum(map(bool, (names, counts or rules, lit, self.face, levels, displays))) >= 2


def texts_in(picture: Picture, area: Box | None = None) -> list[ocr.Text]:
    area = area or Box.of(picture)
    return ocr.read_texts(picture, area, find_parts(picture, area).lines)


def counters_near(picture: Picture, grid: Grid, box: Box) -> list[Counter]:
    """The numbers on the line of this box. It is much quicker than reading the whole panel."""
    if lit := [counter for counter in lit_counters(picture, grid) if not counter.box.gap_to(box)]:
        return lit
    line = Box(box.x - 150, box.y - 16, box.width + 300, box.height + 32).within(Box.of(picture))
    return [number.counter for number in find_numbers(picture, texts_in(picture, line), [])]
