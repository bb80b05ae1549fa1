"""The side model, on captures of real games."""

import numpy as np
import pytest

from tests.vision.corpus import own
from vision import Grid, read_board
from vision.locate import settle_sides

GAMES = ["winemine-playing", "gnome-mines-playing", "kmines-playing", "sgt-mines-playing"]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("lines", [-2, -1, 0, 1])
def test_a_grid_with_a_line_too_many_or_too_few_is_mended(name, lines):
    picture = own(name).picture
    whole = read_board(picture).grid
    rows = np.pad(whole.row_edges, (1, 0), "reflect", reflect_type="odd")[1 - lines :]
    grid, open_sides = settle_sides(picture, Grid(whole.col_edges, tuple(rows)))
    assert grid.lies_on(whole) and not open_sides


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("cells", [2.3, 2.5, 2.7])
@pytest.mark.parametrize("by", ["edge", "window"])
def test_only_the_side_that_is_cut_off_is_open(name, cells, by):
    picture = own(name).picture
    whole = read_board(picture).grid
    y = round(whole.box.bottom - cells * whole.cell_size[1])
    picture[y:] = 40
    seen = Grid(whole.col_edges, whole.row_edges[:-3])
    grid, open_sides = settle_sides(picture[:y] if by == "edge" else picture, seen)
    assert (grid.shape, open_sides) == (seen.shape, {"bottom"})
