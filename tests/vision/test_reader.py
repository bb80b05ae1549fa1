import random
import subprocess
import sys

import cv2
import numpy as np
import pytest

from solver import Board, Cell, State, advise
from tests import needs
from tests.vision.corpus import comparison_of, labelled, named, own, samples, totals_read
from tests.vision.invented import invent, random_position
from tests.vision.variants import POOR_COPIES, VARIANTS, on_desktop
from vision import BoardReader, Grid, NoBoard, load_skins, read_board
from vision.labels import CheckResult, Label, judge
from vision.reader import find_board, find_cells, read_grid


def failures(comparisons, results=(CheckResult.MISS, CheckResult.WRONG)):
    return {
        name: comparison.faults[:3]
        for name, comparison in comparisons.items()
        if comparison.result in results
    }


def test_reads_every_known_picture():
    comparisons = {each.name: comparison_of(each.picture, each.label) for each in labelled("known")}
    assert comparisons
    assert not failures(comparisons)


def test_reads_a_sample_of_zoomed_saved_and_pasted_pictures():
    cases = random.Random(0).sample([(each, name) for each in labelled("known") for name in VARIANTS], 70)
    comparisons = {
        (each.name, name): comparison_of(VARIANTS[name](each.picture), each.label) for each, name in cases
    }
    assert not failures(comparisons, [CheckResult.WRONG])
    assert len(failures(comparisons)) <= 0.03 * len(cases), failures(comparisons)


def test_reads_the_hard_pictures():
    comparisons = {each.name: comparison_of(each.picture, each.label) for each in labelled("hard")}
    assert "night-light" in comparisons
    assert not failures(comparisons)


def test_a_start_cross_is_a_covered_cell_and_no_loss():
    reading = find_cells(named("hard", "start-cross").picture, load_skins())
    assert (reading.state, reading.start) == (State.FRESH, (3, 5))


def test_two_displays_give_a_total():
    board = read_board(named("hard", "xdemineur-two-displays").picture).board
    assert (board.mines, board.source) == (45, "read")


def test_bare_ground_below_a_board_is_no_part_of_it():
    sample = named("wild", "ayelen-02")
    assert comparison_of(sample.picture, sample.label).result == CheckResult.PASS


def test_a_board_needs_no_lines():
    assert find_cells(named("tricky", "no-lines-12x10").picture, []).grid.shape == (10, 12)


def test_a_fresh_board_is_found_under_a_card():
    reading = find_cells(named("tricky", "google-tutorial-card").picture, load_skins())
    assert (reading.grid.shape, reading.state, reading.hidden[4, 8]) == ((14, 18), State.FRESH, True)


def test_hexagons_are_refused_by_name():
    with pytest.raises(NoBoard, match="hexagons"):
        read_board(named("tricky", "xbomb-hexagons").picture)


def test_a_scrolled_board_is_found_with_its_open_side():
    picture = named("tricky", "scrolled-30x70").picture
    reading = find_cells(picture, load_skins())
    assert (reading.open_sides, reading.board.width) == ({"top"}, 30)
    assert (reading.board.cells != Cell.UNREADABLE).all()
    with pytest.raises(NoBoard, match="cut off at the top"):
        read_board(picture)


def test_a_view_into_the_middle_of_a_board_is_open_all_round():
    sample = own("practice-playing")
    whole = find_cells(sample.picture, load_skins())
    view = whole.grid.box.grown(-round(1.5 * whole.grid.pitch))
    reading = find_cells(sample.picture[view.slices].copy(), load_skins())
    assert reading.open_sides == {"top", "bottom", "left", "right"}
    assert (reading.board.cells == whole.board.cells[2:-2, 2:-2]).all()


def test_takes_no_other_grid_for_a_board():
    others = samples("not-a-board")
    assert others
    for each in others:
        with pytest.raises(NoBoard):
            read_board(each.picture)


def test_an_obscured_board_is_never_a_complete_game_in_progress():
    obscured = samples("obscured")
    read = 0
    for each in obscured:
        try:
            reading = read_board(each.picture)
        except NoBoard:
            continue
        read += 1
        is_over = reading.state in (State.WON, State.LOST, State.OVER)
        assert not ("won" in each.name and reading.state is State.LOST), each.name
        assert is_over or (reading.board.cells == Cell.UNREADABLE).any(), each.name
    assert read >= len(obscured) / 2 > 0


def test_reads_unfamiliar_looks_with_no_learning():
    begun = [each for each in labelled("unfamiliar") if each.label.state != "fresh"]
    comparisons = {each.name: comparison_of(each.picture, each.label) for each in begun}
    assert not failures(comparisons, [CheckResult.WRONG])
    assert list(failures(comparisons)) == ["minesweeper-online-03"]  # its numbers are dots


def test_reads_other_peoples_clones():
    comparisons = {each.name: comparison_of(each.picture, each.label) for each in labelled("wild")}
    assert not failures(comparisons, [CheckResult.WRONG])
    assert len(failures(comparisons)) <= 1 < len(comparisons)


def test_reads_most_totals_and_fresh_boards_of_unfamiliar_games():
    totals = totals_read()
    assert totals["right"] >= 0.8 * totals.total() > 0 == totals["wrong"]
    fresh = labelled("wild", "fresh") + labelled("unfamiliar", "fresh")
    comparisons = {each.name: comparison_of(each.picture, each.label) for each in fresh}
    assert len(failures(comparisons)) <= 0.2 * len(comparisons) > 0, failures(comparisons)


def test_a_resaved_picture_is_never_misread():
    comparisons = {each.name: comparison_of(each.picture, each.label) for each in labelled("resaved")}
    assert not failures(comparisons, [CheckResult.WRONG])
    assert len(failures(comparisons)) <= len(comparisons) / 4


def test_reads_a_sample_of_poor_copies():
    playing = [each for folder in ("known", "unfamiliar", "wild") for each in labelled(folder, "playing")]
    cases = random.Random(0).sample([(each, name) for each in playing for name in POOR_COPIES], 60)
    comparisons = {
        (each.name, name): comparison_of(POOR_COPIES[name](each.picture), each.label) for each, name in cases
    }
    assert not failures(comparisons, [CheckResult.WRONG])
    assert len(failures(comparisons)) <= 0.15 * len(cases), failures(comparisons)


def test_reads_known_looks_with_the_skins_switched_off():
    comparisons = {
        each.name: comparison_of(each.picture, each.label, []) for each in labelled("known", "playing")
    }
    assert not failures(comparisons, [CheckResult.WRONG])
    assert len(failures(comparisons)) <= 0.1 * len(comparisons)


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
    assert comparison_of(on_desktop(sample.picture), sample.label).result == CheckResult.PASS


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
    assert comparison_of(picture, sample.label).result == CheckResult.MISS


@pytest.mark.parametrize("name", ["winemine-playing", "kmines-playing", "sgt-mines-lost"])
def test_a_live_reader_gives_the_cells_of_a_still_picture_whatever_it_saw_between(name):
    picture = own(name).picture
    still = read_board(picture)
    reader = BoardReader(still.grid, load_skins())
    for frame in (picture, np.full_like(picture, 255), np.roll(picture, 7, axis=1), picture):
        live = reader.read(frame)
    assert (live.board.rows, live.skin) == (still.board.rows, still.skin)
    assert (live.confidence > 0.75).all()


@pytest.mark.parametrize(
    "colour", [(0, 0, 0), (255, 255, 255), (230, 230, 230), (0, 128, 0), (192, 192, 192)]
)
@pytest.mark.parametrize("name", ["winemine-fresh", "sgt-mines-playing"])
def test_a_flat_colour_is_no_board(name, colour):
    picture = own(name).picture
    for skins in (load_skins(), []):
        reader = BoardReader(read_board(picture).grid, skins)
        reader.read(picture)
        reading = reader.read(np.full_like(picture, colour))
        assert reading.hidden.all()
        assert not reading.confirmed


def test_a_tables_lines_are_no_ones():
    picture = np.full((420, 420, 3), 255, np.uint8)
    picture[50:371:40, 50:371] = picture[50:371, 50:371:40] = 140
    picture[40:44, 40:380] = picture[376:380, 40:380] = picture[40:380, 40:44] = 255, 0, 255
    for left in range(38, 46):
        assert not read_grid(picture, Grid.even((left, 50, 290, 320), 8, 6), []).confirmed


def test_a_plain_grey_table_is_no_game():
    for line in (110, 140, 165):
        picture = np.full((500, 600, 3), 250, np.uint8)
        picture[100:371, 100:371] = 192
        picture[100:371:30, 100:371] = picture[100:371, 100:371:30] = line
        reading = find_board(picture)
        assert (reading.skin, reading.confirmed) == (None, False)


@pytest.mark.parametrize("corner", [20, 21])
def test_black_and_white_lines_between_grey_tiles_are_found(corner):
    tile = np.pad(np.pad(np.full((52, 52), 128, np.uint8), 1), 1, constant_values=255)
    picture = np.pad(np.tile(tile, (8, 8)), corner, constant_values=255)
    assert find_board(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)).grid.shape == (8, 8)


@pytest.fixture
def clone():
    dice = np.random.default_rng(3)
    look, board = invent(dice, "digits"), random_position(dice, 12, 10)
    return look, board, look.draw(board)


def test_a_board_is_whole_on_a_gradient_under_a_bar_and_flush_with_the_edge(clone):
    _, board, picture = clone
    cells = picture[read_board(picture).grid.box.slices]
    height, width = cells.shape[:2]
    screen = cv2.resize(np.uint8([[[40, 90, 200], [220, 180, 60]]]), (width + 300, height + 200))
    screen[60:100], screen[100 : 100 + height, :width] = (60, 60, 60), cells
    assert comparison_of(screen, Label(board, State.PLAYING)).result == CheckResult.PASS


def numbers_on_covered_tiles(rows):
    picture = np.full((480, 480, 3), 240, np.uint8)
    for row, column in np.ndindex(10, 10):
        x, y, symbol = 40 + 40 * column, 40 + 40 * row, rows[row][column]
        picture[y + 1 : y + 39, x + 1 : x + 39] = (150, 110, 80) if symbol == "0" else (50, 30, 25)
        if symbol in "12":
            cv2.putText(picture, symbol, (x + 12, y + 29), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255, 255, 255), 2)
    return picture


def test_numbers_may_stand_on_the_covered_tile():
    rows = ["0000000000", "0011100122", "111.1002..", ".1111002..", ".100000111"]
    rows += [".110011100", "..2012.100", "..201.2100", "..20111000", "..10000000"]
    picture = numbers_on_covered_tiles(rows)
    reading = read_board(picture)
    assert reading.board.rows == rows

    # In this corner the rules allow either tile to be the blank, so what was learned must decide.
    reader, corner = BoardReader(reading.grid), ["." * 10] * 8 + [".......111", ".......100"]
    for meaning in (Cell.COVERED, 0, 1):
        reader.remember(picture, reading.board.cells == meaning, meaning)
    assert reader.read(numbers_on_covered_tiles(corner)).board.rows == corner


def test_a_clone_of_a_known_game_may_have_another_open_tile():
    sample = own("practice-playing")
    reading, picture = read_board(sample.picture), sample.picture
    reader = BoardReader(reading.grid, [reading.skin])
    assert reader.read(picture).skin
    clone = picture.copy()
    for cell in zip(*np.nonzero(reading.board.opened), strict=True):
        tile = clone[reading.grid.cell_box(cell).slices]
        tile[:3], tile[:, :3], tile[-3:], tile[:, -3:] = 90, 90, 255, 255
    assert reader.read(clone).board.rows == reading.board.rows


def test_a_clone_of_a_known_game_may_have_another_covered_tile():
    picture = own("practice-won").picture
    reading = find_cells(picture, load_skins())
    for cell in np.argwhere(reading.board.cells == Cell.FLAG):
        picture[reading.grid.cell_box(tuple(cell)).grown(-1).slices] = 200, 150, 90
    assert reading.skin and not BoardReader(reading.grid, load_skins()).read(picture).skin
    rows = find_cells(picture, load_skins()).board.rows
    assert rows == [row.replace("F", ".") for row in reading.board.rows]


def test_a_fresh_board_whose_tiles_bear_a_ring_is_covered():
    tile = np.full((23, 23, 3), (120, 178, 100), np.uint8)
    tile[:3], tile[:, :3], tile[-3:], tile[:, -3:] = (
        (180, 220, 165),
        (180, 220, 165),
        (100, 170, 80),
        (100, 170, 80),
    )
    tile[0] = tile[:, 0] = 50
    cv2.rectangle(tile, (6, 6), (17, 17), (175, 215, 160))
    reading = BoardReader(Grid.even((0, 0, 207, 207), 9, 9)).read(np.tile(tile, (9, 9, 1)))
    assert (reading.board.cells == Cell.COVERED).all()


def test_cells_need_not_be_square(clone):
    _, board, picture = clone
    stretched = cv2.resize(picture, None, fx=1.5, fy=1)
    assert comparison_of(stretched, Label(board, State.PLAYING)).result == CheckResult.PASS


def test_a_banner_hides_cells_and_not_the_grid(clone):
    _, board, picture = clone
    grid = read_board(picture).grid
    left, top = grid.centre((3, 2))
    right, bottom = grid.centre((5, 9))
    picture[top:bottom, left:right] = 255
    cv2.putText(picture, "Paused 12", (left + 10, bottom - 20), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (0, 0, 0), 2)
    reading = read_board(picture)
    assert reading.hidden[4, 3:9].all()
    assert judge(Label(board, State.PLAYING), reading.board, reading.state).result == CheckResult.MISS


def point_at(picture, box):
    arrow = np.array([(0, 0), (0, 16), (4, 12), (7, 19), (9, 18), (7, 12), (12, 12)]) * box.height // 22
    arrow += (box.x + box.width // 3, box.y + 2)
    cv2.fillPoly(picture, [arrow], (255, 255, 255))
    cv2.polylines(picture, [arrow], True, (0, 0, 0))


def test_a_cell_under_the_pointer_does_not_cost_the_total():
    sample = own("practice-playing")
    picture, clean = sample.picture, read_board(sample.picture)
    point_at(picture, clean.grid.cell_box(tuple(np.argwhere(clean.board.cells == Cell.COVERED)[-1])))
    reading = read_board(picture)
    assert np.count_nonzero(reading.hidden) == 1
    assert reading.board.mines == sample.label.board.mines


def test_a_flag_under_the_pointer_gives_no_false_total():
    sample = own("practice-playing")
    picture, clean = sample.picture, read_board(sample.picture)
    flag, covered = (
        clean.grid.cell_box(tuple(np.argwhere(clean.board.cells == kind)[-1]))
        for kind in (Cell.FLAG, Cell.COVERED)
    )
    picture[flag.slices] = picture[covered.slices]
    point_at(picture, flag)
    board = read_board(picture).board
    assert board.source == "assumed" or board.mines == sample.label.board.mines


def test_the_pointer_on_a_flag_does_not_hide_a_win():
    picture = own("practice-won").picture
    clean = read_board(picture)
    point_at(picture, clean.grid.cell_box(tuple(np.argwhere(clean.board.cells == Cell.FLAG)[3])))
    reading = read_board(picture)
    assert (reading.state, np.count_nonzero(reading.hidden)) == (State.WON, 1)


def test_a_number_that_may_stand_still_proves_nothing():
    board = read_board(named("tricky", "twelve-mines").picture).board
    advice = advise(board)
    assert board.source == "assumed"
    assert not {(0, 7), (0, 8), (1, 8)} & set(advice.safe)


@pytest.mark.parametrize(("field", "source"), [(False, "read"), (True, "assumed")])
def test_a_setting_is_only_a_likely_total(clone, field, source):
    look, board, _ = clone
    picture = look.draw(Board(np.full_like(board.cells, Cell.COVERED)))
    picture = cv2.copyMakeBorder(picture, 60, 0, 0, 0, cv2.BORDER_CONSTANT, value=(225, 225, 225))
    if field:
        picture[14:46, 112:200] = 255
    for x, words in ((30, "Mines:"), (120, "16")):
        cv2.putText(picture, words, (x, 38), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 1, cv2.LINE_AA)
    found = read_board(picture).board
    assert (found.mines, found.source) == (16, source)


def test_a_frame_of_another_size_is_all_hidden():
    reader = BoardReader(Grid.even((0, 0, 80, 80), 5, 5))
    reader.read(np.zeros((80, 80, 3), np.uint8))
    assert reader.read(np.zeros((40, 80, 3), np.uint8)).hidden.all()


def test_importing_vision_loads_neither_numba_nor_ocr():
    code = "import sys, vision; print([name for name in ('numba', 'onnxruntime') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=needs.ROOT, text=True).strip() == "[]"


@pytest.mark.parametrize("lines", [False, True])
def test_an_empty_grid_must_show_its_cells(lines):
    wallpaper = np.tile(np.linspace(150, 190, 500).astype(np.uint8)[:, None], (500, 1, 3))
    if lines:
        wallpaper[50::40] = wallpaper[:, 50::40] = 90
    reading = read_grid(wallpaper, Grid.even((50, 50, 400, 400), 10, 10), [])
    assert ("might be a spreadsheet" in reading.notes[0]) == lines
