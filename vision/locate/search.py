"""Glances at a whole picture in small, and then looks closely at each place that may hold a board."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from templates import screen_model as model
from vision.grid import Box, Grid, Picture
from vision.locate.fit import FEWEST_CELLS, fit_grid
from vision.locate.maps import Maps, Pair, maps_of
from vision.locate.sides import settle_sides

FIRST_GLANCE = 85_000
"""Pixels. At this size, cells of 13 pixels on a 1080p screen can still be noticed."""
SMALLEST_CELL, SMALLEST_NOTICED = 7, 3
"""In pixels of the picture, and of a glance."""
MARGIN = 3
"""The cells round a board that a close look takes in."""
SHAPES = {model.BOARD: "squares", model.HEXAGONS: "hexagons", model.TRIANGLES: "triangles"}


@dataclass(frozen=True)
class Sighting:
    """A place that may hold a board."""

    box: Box
    cell: Pair
    """The rough size of its cells."""
    chance: float
    shape: str

    def repeats(self, other: Sighting) -> bool:
        alike = self.shape == other.shape and np.abs(np.log(self.cell / other.cell)).max() < 0.2
        return bool(alike) and self.box.within(other.box).area > 0.7 * self.box.area


def glances(picture: Picture) -> Iterator[list[Sighting]]:
    """Ever finer rounds of search. Each gives the sightings that are new, the surest first."""
    scale: float = min((FIRST_GLANCE / Box.of(picture).area) ** 0.5, 1)
    rounds: list[list[float]] = [[scale, scale / 3], [scale := 2 * scale]]
    while scale * SMALLEST_CELL < SMALLEST_NOTICED - 0.5:
        rounds.append([scale := 2 * scale])
    earlier: list[Sighting] = []
    for scales in rounds:
        found = [each for scale in scales for each in _sightings(maps_of(picture, Box.of(picture), scale))]
        known = len(earlier)
        for sighting in sorted(found, key=lambda each: -(each.chance**8) * each.box.area**0.5):
            if not any(sighting.repeats(other) for other in earlier):
                earlier.append(sighting)
        yield earlier[known:]


def find_grids(picture: Picture) -> list[Grid]:
    """The grids that may be a board, the likelier first, from the first round of search that finds any."""
    for sightings in glances(picture):
        looks = (look_closely(picture, each) for each in sightings[:4] if each.shape == "squares")
        if grids := list(dict.fromkeys(settle_sides(picture, grid)[0] for grid in looks if grid)):
            return grids
    return []


def find_region(picture: Picture, grid: Grid, within: Box) -> Box:
    """The game's own part of the picture round a board."""
    maps = maps_of(picture, within, 0.85 * model.PITCH / np.array(grid.cell_size))
    boxes = [patch.box for patch in maps.patches(model.REGION) if patch.box.holds(*grid.box.middle)]
    return boxes[0].joined(grid.box) if boxes else grid.box


def _sightings(maps: Maps) -> Iterator[Sighting]:
    for kind, shape in SHAPES.items():
        for patch in maps.patches(kind, parted=True):
            cell, chance = maps.cell_size(patch), float(maps.planes[kind][patch.mask].mean())
            if (np.array(patch.box[2:]) / cell).min() > FEWEST_CELLS - 1.5 and cell.max() > SMALLEST_CELL - 2:
                yield Sighting(patch.box, cell, chance, shape)


def look_closely(picture: Picture, sighting: Sighting) -> Grid | None:
    """The grid of a sighting. A poor guess at its extent or its cells is mended by another look."""
    box, cell, grid = sighting.box, sighting.cell, None
    for look in range(1, 5):
        maps = maps_of(picture, box.grown(round(look * MARGIN * cell.max())), model.PITCH / cell)
        if not (patches := [patch for patch in maps.patches(model.BOARD) if patch.box.within(box).area]):
            return None
        # The place within a cell shows only at about the right scale.
        guess, cell = cell, maps.cell_size(patches[0])
        if np.abs(np.log(cell / guess)).max() > 0.35 and cell.max() >= SMALLEST_CELL:
            continue
        if not (grid := fit_grid(picture, maps, patches[0])) or max(grid.cell_size) < SMALLEST_CELL:
            return None
        box, cell = grid.box, np.array(grid.cell_size)
        wanted = box.grown(round(MARGIN / 2 * cell.max())).within(Box.of(picture))
        if np.abs(np.log(cell / guess)).max() < 0.22 and wanted.within(maps.box) == wanted:
            break
    return grid
