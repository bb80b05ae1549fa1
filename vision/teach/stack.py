"""The boards of several pictures, one below the other, so that the rules can use them all at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vision.cells.cut import cut_cells
from vision.cells.distances import tile_distances
from vision.cells.masks import COVERED, UNKNOWN_NUMBER, UNREADABLE, Cells, Mask
from vision.evidence.examples import with_examples
from vision.evidence.glyphs import weigh_glyphs
from vision.evidence.palette import glyph_distances
from vision.grid import Grid, Picture
from vision.skins import Theme
from vision.thresholds import NEIGHBOURING_TILE

STRONGEST_CHEQUER = 25


class Stack:
    def __init__(self, boards: Sequence[tuple[Picture, Grid]]) -> None:
        width = max(grid.shape[1] for _, grid in boards)
        self._cells = [(picture, grid, cell) for picture, grid in boards for cell in np.ndindex(*grid.shape)]
        images = [cut_cells(picture, grid, np.ndindex(*grid.shape)) for picture, grid in boards]
        self._images = np.concatenate(images)
        self.on_board: Mask = np.vstack(
            [np.pad(np.ones(grid.shape, bool), ((0, 1), (0, width - grid.shape[1]))) for _, grid in boards]
        )[:-1]
        evened = [_without_chequer(each, grid) for each, (_, grid) in zip(images, boards, strict=True)]
        self.glyphs = weigh_glyphs(np.concatenate(evened))

    def spread(self, values: np.ndarray) -> Cells:
        """The stack with these values, one for each cell. The gaps between boards say nothing."""
        cells = np.full(self.on_board.shape, UNKNOWN_NUMBER, np.int8)
        cells[self.on_board] = values
        return cells

    def kinds(self, among: Mask) -> list[Mask]:
        """These cells, sorted by what a player would call the same picture, the commonest first."""
        leaders = self.glyphs.leaders
        present = np.unique(leaders[among[self.on_board]])
        features, plain = self.glyphs.features[present], self.glyphs.plain[present]
        alike = np.where(
            plain[:, None],
            tile_distances(features, features) < NEIGHBOURING_TILE,
            glyph_distances(features, features, True) < 0.6,
        ) & (plain[:, None] == plain)
        kind = np.arange(len(present))
        for one, other in np.argwhere(alike):
            kind[kind == kind[other]] = kind[one]
        kinds = [
            among & (self.spread(np.isin(leaders, present[kind == each])) == 1) for each in np.unique(kind)
        ]
        return sorted(kinds, key=np.count_nonzero, reverse=True)

    def members(self, where: Mask) -> np.ndarray:
        """These cells' places in `glyphs`."""
        return np.flatnonzero(where[self.on_board])

    def picture_of(self, where: Mask) -> Picture:
        picture, grid, (row, column) = self._cells[self.members(where)[0]]
        return picture[grid.cell_box((row, column)).slices].copy()

    def theme(self, cells: Cells) -> Theme | None:
        """Examples of every meaning on the stack."""
        theme = None
        # The cover comes first, since it is never replaced by a like example.
        for meaning in sorted(
            set(cells[self.on_board].tolist()) - {UNREADABLE}, key=lambda each: each != COVERED
        ):
            members = self.members(cells == meaning)
            different = members[np.unique(self.glyphs.leaders[members], return_index=True)[1]]
            theme = with_examples(theme, self._images[different], meaning)
        return theme


def _without_chequer(images: np.ndarray, grid: Grid) -> np.ndarray:
    """Evens out the light and dark cells of a chequer, which would double every kind."""
    odd = np.indices(grid.shape).sum(axis=0) % 2
    steps = np.diff(images.mean(axis=(1, 2, 3)).reshape(grid.shape), axis=1) * (1 - 2 * odd[:, 1:])
    slight = steps[np.abs(steps) < STRONGEST_CHEQUER]
    lift = round(np.median(slight)) if slight.size else 0
    return np.clip(images + lift * odd.reshape(-1, 1, 1, 1), 0, 255).astype(np.uint8)
