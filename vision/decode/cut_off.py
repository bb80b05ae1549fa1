"""Whether a grid is a whole board, or only the part that the screen's edge or another window leaves."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.cells.masks import COVERED, UNKNOWN_NUMBER, Cells, around, is_number
from vision.decode.rules import deduce
from vision.grid import Grid, Picture
from vision.locate.dividers import Lines, strengths_at, upright_edges, without_slopes

Levels = tuple[tuple[int, int, int], ...]

USUAL_SIZES = [(9, 9), (16, 16), (30, 16), (10, 8), (18, 14), (24, 20), (30, 24)]
VOUCHING_CELLS = 8
"""On a cut, this many open cells would all but always show that mines lie beyond."""
MARGIN_BANDS = ((0.08, 0.2), (0.2, 0.35), (0.35, 0.6))
"""In cells from the grid's edge."""
SIDES = ("right", "left", "bottom", "top")
_EDGES = (np.s_[:, -1], np.s_[:, 0], np.s_[-1], np.s_[0])


@dataclass(frozen=True)
class _Side:
    """The picture turned so that one side of the grid is on the right."""

    picture: Picture
    xs: Lines
    ys: Lines

    @property
    def pitch(self) -> float:
        return float(self.xs[-1] - self.xs[-2])

    @property
    def room(self) -> float:
        """Between the grid and the picture's edge, in cells."""
        return float(self.picture.shape[1] - self.xs[-1]) / self.pitch

    def cells_go_on(self, in_part: bool) -> bool:
        """Whether the lines between rows run on past the last column, as strongly as before it.

        With `in_part`, a few neighbouring lines are enough, though clutter can line up like that by chance.
        """
        if self.room < 0.25:
            return False
        middles = np.array([self.xs[-2], self.xs[-1]]) + 0.24 * self.pitch
        edges = upright_edges(self.picture.transpose(1, 0, 2), middles, 0.18 * self.pitch, parts=2)
        edges, lines = without_slopes(edges, self.pitch), self.ys[1:-1]
        inside, outside = strengths_at(edges, lines, 0.13 * self.pitch)
        between = np.sort(strengths_at(edges, (self.ys[1:] + self.ys[:-1]) / 2, 0.1 * self.pitch)[1])
        floor = max(0.45 * float(np.percentile(inside, 30)), 1.5 * float(between[len(between) // 2]), 2.5)
        shown = outside >= floor
        run = min(3, len(shown))
        some = (np.convolve(shown, np.ones(run), "valid") == run).any()
        return bool(shown.mean() >= 0.7 or (in_part and some))

    def margin_like(self, other: _Side) -> bool:
        """Whether the same colour lies just beyond both sides."""
        ours, theirs = self.margin(0.2, 0.7), other.margin(0.2, 0.7)
        return ours is None or theirs is None or bool(np.abs(ours - theirs).max() < 12)

    def margin(self, start: float, end: float) -> NDArray[np.float64] | None:
        """The colour between `start` and `end` cells out, if the picture reaches there."""
        first, last = (round(self.xs[-1] + cells * self.pitch) for cells in (start, end))
        strip = self.picture[max(round(self.ys[0]), 0) : round(self.ys[-1]), first:last]
        return np.median(strip, axis=(0, 1)) if strip.size else None

    @property
    def has_bevel(self) -> bool:
        """Whether a frame's light or shade runs between the cells and the margin."""
        near, far = self.margin(*MARGIN_BANDS[0]), self.margin(*MARGIN_BANDS[-1])
        return near is not None and far is not None and bool(np.abs(near - far).max() > 30)

    def lacks_margin_of(self, opposite: _Side, beside: list[_Side]) -> bool:
        """Whether a strange colour touches this side, where the opposite side and another share a margin."""
        for band in MARGIN_BANDS:
            colours = [
                colour for side in (self, opposite, *beside) if (colour := side.margin(*band)) is not None
            ]
            if len(colours) < 4:
                break
            ours, theirs = (np.abs(np.array(colours[at + 1 :]) - colours[at]).max(axis=1) for at in (0, 1))
            nearest = band == MARGIN_BANDS[0]
            if nearest and ours.min() < 5:
                break
            spread = theirs.max() if nearest else theirs.min()  # a bevel lights two sides and shades two
            if spread < 6 and ours[0] > 4 + 3 * spread:
                return True
        return False

    def long_edge(self, beyond: float) -> bool:
        """Whether a straight edge runs along this side, up to `beyond` cells out, and past its corners."""
        ends = [self.ys[0] - 0.6 * self.pitch, self.ys[-1] + 0.6 * self.pitch]
        seen = [end for end in ends if -0.2 * self.pitch < end < len(self.picture) + 0.2 * self.pitch]
        if not seen:
            return False
        edges = upright_edges(self.picture, np.array(seen), 0.7 * self.pitch).min(axis=0)
        first, last = self.xs[-1] - 0.35 * self.pitch, self.xs[-1] + beyond * self.pitch
        return bool((edges[round(first) : round(last) + 1] > 6).any())


def open_sides(picture: Picture, grid: Grid, cells: Cells, levels: Levels = ()) -> frozenset[str]:
    """The sides where the board seems to go on. `levels` are the game's standard sizes."""
    sides, sizes = _sides(picture, grid), [level[:2] for level in levels] or USUAL_SIZES
    rows, columns = grid.shape
    usual = rows == columns or (columns, rows) in sizes or (rows, columns) in sizes
    # An open cell with all its mines in view shows that no mine lies beyond it.
    settled = is_number(cells) & (
        around((cells > UNKNOWN_NUMBER) & (cells != COVERED) | deduce(cells)[0]) == cells
    )
    found = set()
    for index, (side, edge) in enumerate(zip(sides, _EDGES, strict=True)):
        short = (
            _is_short(sizes, columns, rows)
            if index < 2
            else _is_short([size[::-1] for size in sizes], rows, columns)
        )
        vouched = np.count_nonzero(settled[edge]) >= VOUCHING_CELLS
        whole = (usual and not short) or vouched
        if side.cells_go_on(in_part=not whole) or (
            not usual and not vouched and _ends_oddly(sides, index, short)
        ):
            found.add(SIDES[index])
    return frozenset(found)


def _ends_oddly(sides: list[_Side], index: int, short: bool) -> bool:
    """Cut exactly between two cells, a board shows only by lacking the margin that its other sides have.

    A margin can be anything, so it takes more to refuse a board that is not `short` of a standard level.
    """
    side, opposite, beside = sides[index], sides[index ^ 1], sides[2:] if index < 2 else sides[:2]
    framed = any(opposite.margin_like(each) for each in beside if each.room >= 0.25)
    if side.room < 0.25:
        cropped = all(each.room < 0.25 for each in beside)
        if short:
            return not (cropped and opposite.room < 0.25)
        return framed and opposite.room > 1.1 and not any(each.room < 0.25 for each in beside)
    if not short:
        if side.room >= 1 and not side.has_bevel and all(each.has_bevel for each in (opposite, *beside)):
            return side.lacks_margin_of(opposite, beside)
        return framed and side.long_edge(0.16) and not opposite.long_edge(0.6) and opposite.room >= 0.25
    if side.long_edge(0.3) and not (opposite.long_edge(0.3) and side.margin_like(opposite)):
        return True
    return side.room >= 1 and side.lacks_margin_of(opposite, beside)


def _is_short(sizes: list[tuple[int, int]], length: int, breadth: int) -> bool:
    """Whether one of the sizes, each a length and a breadth, is as broad as the grid but longer."""
    return any(size[0] > length and size[1] == breadth for size in sizes)


def _sides(picture: Picture, grid: Grid) -> list[_Side]:
    near = grid.box.grown(round(1.5 * grid.pitch))
    picture, grid = picture[near.slices], grid.shifted(-max(near.x, 0), -max(near.y, 0))
    xs, ys = np.array(grid.col_edges), np.array(grid.row_edges)
    sides = []
    for view, along, across in ((picture, xs, ys), (picture.transpose(1, 0, 2), ys, xs)):
        sides += [_Side(view, along, across), _Side(view[:, ::-1], view.shape[1] - along[::-1], across)]
    return sides
