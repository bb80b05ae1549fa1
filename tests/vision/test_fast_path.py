import numpy as np
import pytest

from tests.vision.corpus import labelled, named, own
from tests.vision.variants import on_desktop
from vision import NoBoard, load_skins, networks, read_board
from vision.labels import CheckResult, judge
from vision.locate import match_tiles
from vision.panel import ocr
from vision.reader import find_cells


@pytest.mark.parametrize("name", ["winemine-fresh", "gnome-mines-playing", "practice-playing"])
def test_a_known_game_needs_no_model_for_its_cells_and_no_ocr_for_its_total(name, monkeypatch):
    sample = own(name)
    screen = on_desktop(sample.picture, 1920, 1080)
    monkeypatch.setattr(ocr, "read_texts", lambda *_: pytest.fail("OCR ran."))
    assert read_board(screen).board.mines == sample.label.board.mines
    run, models = networks.run, set()
    monkeypatch.setattr(networks, "run", lambda model, batch: models.add(model.stem) or run(model, batch))
    reading = find_cells(screen, load_skins())
    assert models == {"sides"}
    assert judge(sample.label, reading.board, reading.state).result == CheckResult.PASS


def test_a_match_is_always_the_whole_board():
    matches = [(each, match_tiles(each.picture, load_skins())) for each in labelled("known")]
    shapes = [(match[0].shape, each.label.board.cells.shape) for each, match in matches if match]
    assert all(ours == labelled for ours, labelled in shapes)
    assert len(shapes) > len(matches) / 2


def test_an_expert_board_cut_down_to_a_smaller_level_is_refused():
    picture = named("known", "gnome-mines_expert_playing").picture
    grid = read_board(picture).grid
    with pytest.raises(NoBoard):
        read_board(np.ascontiguousarray(picture[:, : round(grid.col_edges[16] + grid.pitch / 2)]))
