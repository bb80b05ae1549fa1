import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from solver import Cell, State
from solver.board import positions
from tests.vision.corpus import labelled, named, own, samples, verdict_on
from tests.vision.invented import FONTS
from tests.vision.variants import VARIANTS, on_desktop
from vision import NoBoard, read_board
from vision.cells import measure_board
from vision.labels import Outcome
from vision.recognise import best_theme
from vision.skins import load_skins
from vision.tracker import Tracker


def failures(verdicts, outcomes=(Outcome.MISS, Outcome.WRONG)):
    return {name: verdict.faults[:3] for name, verdict in verdicts.items() if verdict.outcome in outcomes}


def test_reads_every_known_picture():
    verdicts = {each.name: verdict_on(each.picture, each.label) for each in labelled("known")}
    assert len(verdicts) == 67
    assert not failures(verdicts)


def test_reads_a_sample_of_zoomed_saved_and_pasted_pictures():
    cases = random.Random(0).sample([(each, name) for each in labelled("known") for name in VARIANTS], 70)
    verdicts = {
        (each.name, name): verdict_on(VARIANTS[name](each.picture), each.label) for each, name in cases
    }
    assert not failures(verdicts, [Outcome.WRONG])
    assert len(failures(verdicts)) <= 0.03 * len(cases), failures(verdicts)


def test_takes_no_other_grid_for_a_board():
    others = samples("not-a-board")
    assert len(others) == 4
    for each in others:
        with pytest.raises(NoBoard):
            read_board(each.picture)


def test_an_obscured_board_is_never_a_complete_game_in_progress():
    obscured = samples("obscured")
    assert len(obscured) == 8
    for each in obscured:
        try:
            reading = read_board(each.picture)
        except NoBoard:
            continue
        is_over = reading.state in (State.WON, State.LOST)
        assert is_over or (reading.board.cells == Cell.UNREADABLE).any(), each.name


def test_reads_unfamiliar_looks_with_no_learning():
    playing = [each for each in labelled("unfamiliar", "playing") if each.name != "minesweeper-online-03"]
    verdicts = {each.name: verdict_on(each.picture, each.label) for each in playing}
    assert len(verdicts) == 10
    assert not failures(verdicts, [Outcome.WRONG])
    assert len(failures(verdicts)) <= 1


def test_reads_known_looks_with_the_skins_switched_off():
    verdicts = {each.name: verdict_on(each.picture, each.label, []) for each in labelled("known", "playing")}
    assert not failures(verdicts, [Outcome.WRONG])
    assert len(failures(verdicts)) <= 0.1 * len(verdicts)


@pytest.mark.parametrize(
    "name", ["winemine-playing", "winemine-fresh", "gnome-mines-playing", "kmines-playing"]
)
@pytest.mark.parametrize("cells", [2, 2.5])
@pytest.mark.parametrize("by", ["edge", "window"])
def test_a_board_that_is_cut_off_is_not_read_as_a_smaller_one(name, cells, by):
    picture = own(name).picture
    grid = read_board(picture).grid
    x = round(grid.box.right - cells * grid.pitch)
    picture[:, x:] = (250, 240, 230)
    with pytest.raises(NoBoard):
        read_board(np.ascontiguousarray(picture[:, :x]) if by == "edge" else picture)


def test_takes_the_larger_of_two_boards_and_says_so():
    small, large = sorted(
        map(own, ("sgt-mines-playing", "practice-playing")), key=lambda each: each.label.board.cells.size
    )
    screen = np.full((1200, 2400, 3), 90, np.uint8)
    for left, each in ((20, small), (1200, large)):
        height, width = each.picture.shape[:2]
        screen[30 : 30 + height, left : left + width] = each.picture
    reading = read_board(screen)
    assert reading.board.rows == large.label.board.rows
    assert "2 boards" in reading.notes[0]


def test_faint_dividers_keep_their_pitch_in_a_jpeg():
    sample = named("known", "kmines_expert_playing")
    assert read_board(VARIANTS["jpeg"](sample.picture)).grid.pitch == pytest.approx(30, abs=0.05)


def test_a_wallpaper_adds_no_cells():
    sample = named("known", "google-01")  # it has no frame
    assert verdict_on(on_desktop(sample.picture), sample.label).outcome == Outcome.PASS


def test_every_skin_reads_the_digits_that_its_samples_lack():
    """Draws them on a real blank. No such board obeys the rules, so only the cells are read."""
    tried, misread = set(), []
    for each in labelled("known", "playing"):
        picture, blanks = each.picture, positions(each.label.board.cells == 0)
        reading = read_board(picture)
        if len(blanks) < 3 or (reading.skin.name in tried and reading.grid.pitch < 20):
            continue
        tried.add(reading.skin.name)
        theme = best_theme(reading.skin, *measure_board(picture, reading.grid))
        image = Image.fromarray(picture[..., ::-1])
        font = ImageFont.truetype(FONTS[1], round((theme.digit_height or 0.5) * reading.grid.pitch / 0.73))
        for digit, cell in zip((6, 7, 8), blanks[-3:], strict=True):
            ink = theme.inks.get(digit, theme.inks[3])[0]
            ImageDraw.Draw(image).text(reading.grid.centre(cell), str(digit), ink, font, anchor="mm")
        cells = Tracker(picture, reading).read(np.array(image)[..., ::-1].copy()).cells
        if (seen := [cells[cell] for cell in blanks[-3:]]) != [6, 7, 8]:
            misread.append((each.name, seen))
    assert tried == {skin.name for skin in load_skins()}
    assert not misread


@pytest.mark.parametrize(
    ("name", "colour", "corners"),
    [
        ("gnome-mines_default_beginner_playing", 240, (-99, -99, 2.94, 99)),
        ("minesweeper-online-01", 30, (-99, -99, 2.1, 99)),
        ("microsoft-01", 30, (-99, -99, 1.02, 99)),
        ("microsoft-03", 30, (12, 14.07, 99, 99)),
        ("win7-01", 240, (12, 13.06, 99, 99)),
        ("win7-06", 240, (12, 13.2, 99, 99)),
    ],
)
def test_a_plain_window_is_never_misread(name, colour, corners):
    """`corners` are left, top, right and bottom, in cells."""
    sample = named("known", name)
    picture = sample.picture
    grid = read_board(picture).grid
    left, top, right, bottom = np.maximum(np.array(corners) * grid.pitch + 2 * grid.box[:2], 0).astype(int)
    picture[top:bottom, left:right] = colour
    assert verdict_on(picture, sample.label).outcome == Outcome.MISS
