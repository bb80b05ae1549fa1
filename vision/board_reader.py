"""Reads the cells of one grid, in a still picture or frame after frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from solver.board import Board, Position, State
from vision.cells.groups import CellGroups, Indices
from vision.cells.images import CellImages
from vision.cells.masks import COVERED, UNKNOWN_NUMBER, UNREADABLE, Mask
from vision.cells.outline import Floats
from vision.decode.decoding import decode, not_a_game
from vision.evidence.context import context_scores
from vision.evidence.examples import with_examples
from vision.evidence.glyphs import Glyphs, weigh_glyphs
from vision.evidence.palette import Palette, palette_of
from vision.evidence.scores import Scores, mean_by_group, no_scores
from vision.evidence.skin import skin_scores
from vision.evidence.skin_choice import agrees, fitting_skins
from vision.grid import Grid, Picture
from vision.panel import Counter, has_red_panel
from vision.skins import Habits, Look, Skin, Theme
from vision.skins.skin import unknown_to
from vision.thresholds import UNREADABLE_SCORE

MOST_IMAGES = 3000
"""An animation makes new images without end, so all are forgotten at this many more than there are cells."""


@dataclass(frozen=True)
class Reading:
    grid: Grid
    board: Board
    state: State
    skin: Skin | None = None
    """None for an unfamiliar look."""
    notes: tuple[str, ...] = ()
    """Sentences that the person should see."""
    counter: Counter | None = None
    confidence: Floats = field(default=None, compare=False, repr=False)  # type: ignore[arg-type]
    """`[row, column]`: the chance of each cell's meaning against its runner-up, or 0 if it is unreadable."""
    hidden: Mask = field(default=None, compare=False, repr=False)  # type: ignore[arg-type]
    """The unreadable cells that lie under something, as opposed to those in doubt between two meanings."""
    confirmed: bool = True
    """False if the grid may be no whole game of Minesweeper. The first note then says why."""
    open_sides: frozenset[str] = frozenset()
    """Those of "top", "bottom", "left" and "right" beyond which no frame or margin shows."""
    start: Position | None = None
    """The cell that a game without guesses marks for the first click. It reads as covered."""
    drawn_zeros: Mask = field(default=None, compare=False, repr=False)  # type: ignore[arg-type]
    """The cells that show the digit 0. Unlike a blank, that cannot be a cell which is only pressed."""

    def __post_init__(self) -> None:
        if self.confidence is None:
            object.__setattr__(self, "confidence", (self.board.cells != UNREADABLE).astype(np.float32))
        for name in ("hidden", "drawn_zeros"):
            if getattr(self, name) is None:
                object.__setattr__(self, name, np.zeros(self.board.cells.shape, bool))


class BoardReader:
    """Chooses among `skins` on the first frame, and keeps to that choice.

    If it is `quick`, a skin that fits is taken at its word, and the cell model sees only the cells that match
    no template clearly.
    """

    def __init__(
        self,
        grid: Grid,
        skins: Sequence[Skin] = (),
        open_sides: frozenset[str] = frozenset(),
        quick: bool = False,
    ) -> None:
        self.grid, self.open_sides, self._quick = grid, open_sides, quick
        self.skin: Skin | None = None
        self._skins: Sequence[Skin] | None = skins
        self._palette: Palette | None = None
        self._red_panel: bool | None = None
        self._images: CellImages | None = None
        self._glyphs: Glyphs
        self._by_skin = no_scores(0)
        self._remembered: set[tuple[int, int]] = set()
        self._last: tuple[bytes, Reading] | None = None

    def read(self, frame: Picture) -> Reading:
        """The cells, with no mine total. Whatever is not clear is unreadable; nothing is raised."""
        if self._images and frame.shape != self._images.shape:
            board = Board(np.full(self.grid.shape, UNREADABLE))
            hidden, notes = np.ones(self.grid.shape, bool), ("The frame has another size than the first.",)
            return Reading(self.grid, board, State.PLAYING, self.skin, notes, hidden=hidden, confirmed=False)
        shown = self._take(frame)
        if self._last is None or self._last[0] != shown.tobytes():
            groups, scores, hidden, odds = self._weigh(frame, shown)
            decoded = decode(groups, scores, hidden, has_skin=self.skin is not None)
            state = State.WON if self._is_flooded(groups, decoded.cells) else decoded.state
            doubt = None if state is not decoded.state else decoded.doubt
            doubt = doubt or (None if self.skin else not_a_game(decoded, groups, odds))
            reading = Reading(
                self.grid,
                Board(decoded.cells),
                state,
                self.skin,
                notes=(doubt,) if doubt else (),
                confidence=decoded.confidence,
                hidden=decoded.hidden,
                confirmed=not doubt,
                open_sides=self.open_sides,
                start=decoded.start,
                drawn_zeros=(decoded.cells == 0) & ~groups.plain[groups.index],
            )
            self._last = shown.tobytes(), reading
        return self._last[1]

    def evidence(self, frame: Picture) -> tuple[CellGroups, Scores]:
        """The frame's groups of like cells, and all that speaks for each meaning of each."""
        return self._weigh(frame, self._take(frame))[:2]

    def _weigh(self, frame: Picture, shown: Indices) -> tuple[CellGroups, Scores, Mask, float]:
        known = self._glyphs
        groups, scores = known.grouped(shown, self.open_sides)
        if self._skins is not None:
            self._choose_skin(frame, groups, scores)
        if self._palette:
            if len(self._by_skin) < len(known.plain):
                new = np.arange(len(self._by_skin), len(known.plain))
                more = skin_scores(known.features[new], known.plain[new], self._palette, self._learns)
                self._by_skin = np.concatenate([self._by_skin, more])
            scores += mean_by_group(self._by_skin, shown, groups)
        in_context, hidden, odds = context_scores(groups, scores)
        if self._learns:
            scores = in_context
            groups = replace(groups, plain=groups.plain | (scores.argmax(axis=1) == COVERED))
        else:  # A clone may copy a game's covered tile exactly, and draw its open one otherwise.
            strange = groups.plain & (scores[:, :UNREADABLE].max(axis=1) < UNREADABLE_SCORE)
            scores[strange & (in_context[:, 1:UNREADABLE].max(axis=1) < UNREADABLE_SCORE), 0] = 0
        scores[:, UNREADABLE] = UNREADABLE_SCORE
        return groups, scores, hidden, odds

    def remember(self, frame: Picture, cells: Mask, meaning: int) -> None:
        """Keeps these cells' pixels as examples of a meaning. A built-in skin stays as it is."""
        self.read(frame)
        if not self._learns or self._images is None or frame.shape != self._images.shape:
            return
        leaders = np.unique(self._glyphs.leaders[self._images.index[cells]]).tolist()
        if new := [leader for leader in leaders if (leader, meaning) not in self._remembered]:
            self._remembered.update((leader, meaning) for leader in new)
            theme = with_examples(self._theme, self._glyphs.images[new], meaning)
            if theme != self._theme:
                self._palette, self._by_skin, self._last = palette_of(theme), no_scores(0), None

    def knows(self, meaning: int) -> bool:
        return self._theme is not None and self._theme.knows(meaning)

    def unknown(self) -> list[str]:
        """What has not been met yet, such as "7", "flag" or "a lost game"."""
        return unknown_to(self._theme) if self._learns else []

    def to_skin(self, name: str, habits: Habits) -> Skin:
        """A skin with everything that has been remembered. Raises ValueError if that is nothing."""
        if self._theme is None:
            raise ValueError("No cell has been remembered yet.")
        if self.skin is None:
            return Skin(name, Look((self._theme,), red_panel=self._red_panel), habits, learned=True)
        others = tuple(theme for theme in self.skin.look.themes if theme.name != self._theme.name)
        return Skin(
            name, replace(self.skin.look, themes=(self._theme, *others)), habits, True, self.skin.about
        )

    @property
    def _theme(self) -> Theme | None:
        return self._palette.theme if self._palette else None

    @property
    def _learns(self) -> bool:
        return self.skin is None or self.skin.learned

    def _take(self, frame: Picture) -> Indices:
        """Measures and scores the images that are new, and returns the number of each cell's."""
        if self._images is None or len(self._images) > MOST_IMAGES + self._images.index.size:
            self._images, self._by_skin, self._last = CellImages(self.grid, frame.shape), no_scores(0), None
            self._remembered.clear()
        first = not len(self._images)
        if len(images := self._images.take(frame)):
            self._glyphs = weigh_glyphs(images, None if first else self._glyphs, self._quick)
        return self._images.index

    def _choose_skin(self, frame: Picture, groups: CellGroups, scores: Scores) -> None:
        self._red_panel = has_red_panel(frame, self.grid)
        for match in fitting_skins(groups, scores, self._red_panel, self._skins or ()):
            if self._quick or match.skin.learned or agrees(match, groups, scores):
                self.skin, self._palette = match.skin, match.palette
                break
        self._skins = None

    def _is_flooded(self, groups: CellGroups, cells: np.ndarray) -> bool:
        """Whether the open cells have turned into a skin's `flooded` tile, as only a win makes them."""
        return not self._learns and ((cells == UNKNOWN_NUMBER) & groups.plain[groups.index]).mean() > 0.5
