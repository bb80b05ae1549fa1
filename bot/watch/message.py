"""What a game has put up on or by its board, and the controls that are known to be its own."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import cached_property, reduce

import cv2
import numpy as np

from bot.watch.captions import level_captions, lone_captions, without_forbidden
from solver.board import State
from vision.grid import Box, Picture
from vision.panel import Panel, Text, captions, ending_in, is_about_something_else, pieces, says

SAME_TEXT = 0.85
"""The correlation of a text with itself once the page is dimmed or the text is lit or selected."""
CHANGED = 10
"""The least difference in a colour by which a pixel counts as repainted."""
BROWSER_BARS = 100
"""The height of the tabs and the address bar, in pixels."""
KEY_HINT = re.compile(
    r"(?:press|hit)\W+([a-z]|f\d|space|enter)(?:bar)?\b\W*(?:key\W+)?(?:to|for)\b(.*)", re.I
)


@dataclass(frozen=True, eq=False)
class Message:
    """All controls are boxes in the panel's picture, the likeliest first. None sends anything away."""

    panel: Panel
    before: Picture | None
    """The same picture while the game was running. Without it, every text counts as new."""
    is_dialog: bool = False
    """Whether the picture shows a window that the game has opened, all of which is then the message."""
    in_browser: bool = False

    @cached_property
    def area(self) -> Box:
        """The game's own region, with all that has changed in one piece with its board.

        A banner or a veil touches the board. An advert that comes up beside it does not.
        """
        panel = self.panel
        if self.is_dialog:
            return panel.area
        boxes = [panel.region]
        if self.before is not None:
            grey = cv2.cvtColor(cv2.absdiff(panel.picture, self.before), cv2.COLOR_BGR2GRAY)
            changed = cv2.dilate((grey > CHANGED).view(np.uint8), np.ones((5, 5), np.uint8))
            parts = [Box(*part[:4]) for part in cv2.connectedComponentsWithStats(changed)[2][1:].tolist()]
            boxes += [part for part in parts if not part.gap_to(panel.grid.box)]
        return reduce(Box.joined, boxes).within(panel.area)

    @cached_property
    def all_texts(self) -> list[Text]:
        """The nearest to the middle of the board first, where a dialog lies over the page's own buttons."""
        texts = self.panel.texts_in(self.area)
        return sorted(texts, key=lambda text: math.dist(text.box.middle, self.panel.grid.box.middle))

    @cached_property
    def texts(self) -> list[Text]:
        """Those that are new. What stood there all along, such as "How to win", tells nothing."""
        return [text for text in self.all_texts if self._is_new(text.box)]

    @property
    def ending(self) -> State | None:
        return ending_in(self.texts)

    @property
    def wants_an_answer(self) -> bool:
        """Whether it may be a prompt, which would take any key for its answer."""
        return any(says(text.words, "asks", "cancel") for text in self.texts) or bool(
            captions(self.texts, "ok")
        )

    @property
    def is_about_the_game(self) -> bool:
        """Whether it speaks of mines or flags, as a tutorial does, and offers nothing for money."""
        words = " ".join(text.words for text in self.texts)
        return says(words, "name", "mines", "flags") and not says(words, "forbidden")

    @property
    def offers(self) -> list[Box]:
        """The message's own ways to a new game: "Play again", or in a menu the level that was played."""
        found = captions(self.texts, "restart")
        if self.before is not None and (self.ending or not is_about_something_else(self.texts)):
            found += level_captions(self.texts, self.panel.grid.shape) + lone_captions(self.texts, "start")
        return without_forbidden(found, self.all_texts)

    @property
    def closers(self) -> list[Box]:
        panel = self.panel
        crosses = [text for text in self.texts if text.words.strip() in ("x", "X", "\u00d7")]
        crosses = [text for text in crosses if self.before is not None and self._is_own(text.box)]
        crosses = [text for text in crosses if not panel.in_title(text.box)]
        found = [text for text in captions(self.texts, "ok") if self._only_closes(text)]
        found += [text for text in captions(self.texts, "yes") if self._answers_play_again(text)]
        # Several crosses are mines, or wrong flags.
        return without_forbidden(
            found + captions(self.texts, "close") + crosses * (len(crosses) == 1), self.all_texts
        )

    @property
    def restarts(self) -> list[Box]:
        """The controls that the game shows at all times."""
        panel, texts = self.panel, self.all_texts
        icons = [panel.face] if panel.face else []
        icons += self._icons("arrow")
        found = (
            captions(texts, "restart") + [Text("", icon) for icon in icons] + lone_captions(texts, "start")
        )
        return [box for box in without_forbidden(found, texts) if self._is_own(box)]

    @cached_property
    def far_restarts(self) -> list[Box]:
        """Those that a look at the whole window adds, as in a side panel with a label of mines or levels."""
        panel = self.panel
        top = panel.area.y + BROWSER_BARS * self.in_browser
        texts = [text for text in panel.texts if text.box.y > top]
        short = [text for text in texts if len(text.words) < 50]
        labels = [text.box for text in short if says(text.words, "mines", "flags", "easy", "medium", "hard")]
        found = [text.box for text in lone_captions(texts, "restart")]
        labelled = [box for box in found if any(box.gap_to(label) < 4 * box.height for label in labels)]
        return [
            *filter(self._is_own, found + [text.box for text in lone_captions(texts, "start")]),
            *labelled,
        ]

    @property
    def starts(self) -> list[Box]:
        """The captions that may begin a game on a board that takes no click yet."""
        found = lone_captions(self.all_texts, "start") + captions(self.all_texts, "restart")
        return [box for box in without_forbidden(found, self.all_texts) if self._is_own(box)]

    def flag_modes(self, or_mine: bool) -> list[Box]:
        """What may be a button that turns clicks into flags. Some show a mine while they are off.

        An icon beside a number is the counter's.
        """
        numbers = [text.box for text in self.all_texts if re.search(r"\d", text.words)]
        found = [text.box for text in captions(self.all_texts, "flag_mode")]
        found += self._icons("flag") + (self._icons("mine") if or_mine else [])
        off_the_board = [box for box in found if not self.panel.grid.box.holds(*box.middle)]
        numbers = [box for box in numbers if not self.panel.grid.box.holds(*box.middle)]
        return [
            box
            for box in off_the_board
            if self._is_own(box) and all(box.gap_to(number) > box.height / 2 for number in numbers)
        ]

    @property
    def restart_key(self) -> str | None:
        """The key that a line such as "Press R to restart" names."""
        own = [text for text in self.all_texts if text in self.texts or self._is_own(text.box)]
        for hint in filter(None, (KEY_HINT.search(text.words) for text in own)):
            purpose = [Text(hint[2], self.area)]
            if captions(purpose, "restart") or captions(purpose, "start"):
                return hint[1].lower()
        return None

    def allows(self, control: Box) -> bool:
        """Whether a click there can neither send anything away, nor land on a prompt's OK or Cancel."""
        buttons = [text.box for kind in ("ok", "cancel") for text in captions(self.texts, kind)]
        clear = all(control.gap_to(box.grown(3 * box.height)) for box in buttons)
        return clear and bool(without_forbidden([Text("", control)], self.all_texts))

    def _icons(self, kind: str) -> list[Box]:
        """A title bar and a browser's toolbar have icons too, and may lie right above the board."""
        top = self.panel.area.y + BROWSER_BARS * self.in_browser
        icons = [icon.box for icon in self.panel.icons if icon.kind == kind]
        return [box for box in icons if box.middle[1] > top and not self.panel.in_title(box)]

    def _is_own(self, control: Box) -> bool:
        return self.panel.region.holds(*control.middle)

    def _only_closes(self, ok: Text) -> bool:
        """An alert has no other button and asks for nothing. A prompt has Cancel, in whatever language."""
        others = self._round(ok)
        # A button counts even if OCR cannot read its script.
        boxes = [text.box for text in others] + [*filter(ok.box.gap_to, self.panel.parts.buttons)]
        beside = [box for box in boxes if abs(box.middle[1] - ok.box.middle[1]) < ok.box.height / 2]
        alone = not any(box.gap_to(ok.box) < 6 * ok.box.height for box in beside)
        asks = any(says(text.words, "asks", "cancel", "forbidden") for text in others)
        return (alone and not asks) or self._answers_play_again(ok)

    def _answers_play_again(self, button: Text) -> bool:
        """Whether that question stands right above the button, with no room for a field between them."""
        others = self._round(button)
        above = [text for text in others if text.box.bottom <= button.box.y]
        question = max(above, key=lambda text: text.box.bottom, default=None)
        return (
            question is not None
            and says(question.words, "restart")
            and button.box.y - question.box.bottom < 3 * question.box.height
            and not any(says(text.words, "asks", "forbidden") for text in others)
        )

    def _round(self, button: Text) -> list[Text]:
        """The other texts that may stand in this button's dialog. Digits alone are the board's."""
        line = button.box.height
        dialog = Box(button.box.x - 28 * line, button.box.y - 14 * line, 46 * line, 17 * line)
        parts = [piece for text in self.texts for piece in pieces(text)]
        return [
            part
            for part in parts
            if dialog.holds(*part.box.middle)
            and not part.box.holds(*button.box.middle)
            and any(map(str.isalpha, part.words))
        ]

    def _is_new(self, box: Box) -> bool:
        """A message may push the page down, so the text is sought at any height."""
        if self.before is None:
            return True
        box = box.within(self.panel.area)
        column = box.grown(2)._replace(y=0, height=len(self.before))
        now, then = (
            cv2.cvtColor(part, cv2.COLOR_BGR2GRAY)
            for part in (self.panel.picture[box.slices], self.before[column.slices])
        )
        return bool(abs(cv2.matchTemplate(then, now, cv2.TM_CCOEFF_NORMED)).max() < SAME_TEXT)
