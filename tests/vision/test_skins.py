import functools
import os
import shutil
from dataclasses import replace

import pytest

from solver.board import Cell, Start
from tests import needs
from tests.vision.corpus import Sample, comparison_of
from vision import VisionError, read_board
from vision.labels import CheckResult
from vision.skins import Habits, Spot, load_skin, load_skins, remove_skin, save_skin, skins_folder

# Files as released versions wrote them. Never rewrite one: add another for a new format.
STORED = needs.ROOT / "tests/vision/stored"


@pytest.fixture
def skin():
    return load_skin(STORED / "format-1.toml", learned=True)


def learned(warn=None):
    return [skin for skin in load_skins(warn) if skin.learned]


def test_a_stored_skin_is_found_and_reads_its_game():
    skins_folder().mkdir()
    shutil.copy(STORED / "format-1.toml", skins_folder())
    sample = Sample(STORED / "format-1.png")
    reading = read_board(sample.picture)
    assert (reading.skin.name, reading.skin.habits.flag, str(reading.skin.habits.restart)) == (
        "format-1",
        "ctrl+click",
        "n",
    )
    assert comparison_of(sample.picture, sample.label).result == CheckResult.PASS


def test_every_skin_comes_back_as_it_was_saved(skin):
    for each in [skin, *load_skins()]:
        copy = replace(each, name="copy", learned=True)
        assert load_skin(save_skin(copy, overwrite=True), learned=True) == copy


def test_saving_never_overwrites_unasked(skin):
    save_skin(skin)
    with pytest.raises(VisionError, match="exists"):
        save_skin(replace(skin, name=skin.name.upper(), about="another"))
    assert learned() == [skin]


def test_a_failed_save_leaves_the_old_skin(skin, monkeypatch):
    path = save_skin(skin)

    def full_disk(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_skin(replace(skin, about="new"), overwrite=True)
    assert learned() == [skin]
    assert list(skins_folder().iterdir()) == [path]


@pytest.mark.parametrize(
    "name", ["../out", "a/b", "a\\b", "/tmp/out", "C:out", "", ".", "nul", "none", "classic"]
)
def test_a_name_cannot_leave_the_folder_or_hide_another(skin, name):
    with pytest.raises(VisionError):
        save_skin(replace(skin, name=name))
    assert not any(skins_folder().parent.iterdir())


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: text[: text.index("ctrl+")], "TOML"),
        (lambda text: text.replace('"n"', '"spot oops"'), "restart"),
        (lambda text: text.replace("bevel", "bezel"), "`look.themes.tiles.bezel` is not a key"),
        (lambda text: "", "format"),
        (lambda text: text.replace("format = 3", "format = 99"), "newer"),
        (lambda text: text.replace('"ctrl+click"', "3"), "flag"),
    ],
)
def test_a_damaged_skin_is_named_skipped_and_can_be_removed(skin, damage, complaint):
    broken = skins_folder() / "broken.toml"
    broken.write_text(damage(save_skin(skin).read_text()))
    warnings = []
    assert learned(warnings.append) == [skin]
    assert len(warnings) == 1
    assert "broken.toml" in warnings[0]
    assert complaint in warnings[0]
    remove_skin("broken")
    assert not broken.exists()


def test_a_built_in_skin_cannot_be_removed():
    with pytest.raises(VisionError, match="built in"):
        remove_skin("classic")


@pytest.mark.parametrize(
    "slip", ['style = "lcd"', "place = 3", "reach = 0", "icon = [1, 2]", 'label = "é"', 'colour = "red"']
)
def test_a_bad_counter_names_its_key(tmp_path, slip):
    key = slip.split()[0]
    good = [line for line in ('style = "number"', 'place = "above"') if not line.startswith(key)]
    text = "\n".join([(STORED / "format-1.toml").read_text(), "[look.counter]", *good, slip])
    (tmp_path / "a.toml").write_text(text, encoding="utf-8")
    with pytest.raises(VisionError, match=f"`look.counter.{key}`"):
        load_skin(tmp_path / "a.toml", learned=True)


def test_a_stored_skin_of_format_2_reads_its_game():
    skin, sample = load_skin(STORED / "format-2.toml", learned=True), Sample(STORED / "format-1.png")
    assert {len(example.pixels) for example in skin.look.themes[0].examples} == {32 * 32 * 3}
    assert comparison_of(sample.picture, sample.label, [skin]).result == CheckResult.PASS


def test_a_stored_skin_of_format_3_keeps_its_habits():
    skin = load_skin(STORED / "format-3.toml", learned=True)
    assert (skin.habits.flag, skin.habits.hold, skin.habits.restart.png[:4]) == (
        "shift+click",
        0.09,
        b"\x89PNG",
    )
    assert load_skin(save_skin(skin), learned=True) == skin


def test_a_restart_stored_by_its_place_still_loads(tmp_path):
    habits = '[habits]\nrestart = "spot 9 9 4.00 -2.50"\n[look]'
    (tmp_path / "a.toml").write_text((STORED / "format-2.toml").read_text().replace("[look]", habits, 1))
    assert load_skin(tmp_path / "a.toml", learned=True).habits.restart == Spot(9, 9, 4, -2.5)


def test_damaged_pixels_are_named(tmp_path):
    (tmp_path / "a.toml").write_text((STORED / "format-2.toml").read_text().replace("iVBOR", "iVBAR"))
    with pytest.raises(VisionError, match=r"pixels`: must be a PNG"):
        load_skin(tmp_path / "a.toml", learned=True)


@pytest.mark.parametrize(
    ("shown", "start"),
    [
        ([0, 0], Start.SAFE),
        ([0, 0, 0], Start.OPENING),
        ([0, 0, 0, 2], Start.SAFE),
        ([0, Cell.MINE, 0, 0], Start.UNPROTECTED),
    ],
)
def test_the_first_click_rule_is_learned_from_the_games_seen(shown, start):
    assert functools.reduce(Habits.after_first_click, shown, Habits()).first_click is start
