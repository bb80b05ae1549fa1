import json
import re
import shutil
from pathlib import Path

import numpy as np

from tests.bot.files.samples import LABEL, PLAYING, SCREENSHOTS, draw_in_colours
from vision.pictures import load_picture, save_picture
from vision.skins import skin_path


def place(name, **changes):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(PLAYING, path)
    path.with_suffix(".json").write_text(json.dumps(LABEL | changes))


def test_the_shipped_screenshots_pass(run):
    result = run("check", SCREENSHOTS, "--json")
    *files, totals = result.records
    assert [record for record in files if record.get("result") != "pass"] == []
    assert totals["passed"] == len(list(SCREENSHOTS.glob("*.png"))) > 0
    assert result.status == 0


def test_a_differing_cell_is_named_and_shown(run):
    rows = [LABEL["rows"][0][:2] + "8" + LABEL["rows"][0][3:], *LABEL["rows"][1:]]
    place("one/a.png", rows=rows)
    place("two/a.PNG", rows=rows)
    place("two/right.png")
    result = run("check", ".", "--out", "differences")
    assert result.status == 1
    assert result.output.count("row 1, column 3: read '0', labelled '8'") == 2
    assert result.output.endswith("1 of 3 pass, 0 missed, 2 wrong.\n")
    first, _ = sorted(Path("differences").iterdir())
    x, y, width, _ = LABEL["grid"]
    middles = np.s_[y + width // 32, x + width // 32 : x + width : width // 16]
    bright = (load_picture(first)[middles] > load_picture(PLAYING)[middles] // 2).any(1)
    assert np.flatnonzero(bright).tolist() == [2]


def test_refusals_bad_labels_and_unlabelled_pictures_are_all_counted(run):
    place("a.png")
    save_picture("a.png", np.zeros((99, 99, 3), np.uint8))
    place("b.png", state="paused")
    place("c.png")
    shutil.copy(PLAYING, "d.png")
    result = run("check", "*.png", "--json")
    refused, broken, passed, totals = result.records
    assert (refused["result"], passed["result"], result.status) == ("miss", "pass", 1)
    assert "b.json" in broken["error"]
    assert totals == {"files": 3, "passed": 1, "missed": 1, "wrong": 0, "errors": 1, "unlabelled": 1}


def test_nothing_to_check_is_no_pass(run):
    for folder, advice in ((".", "--write-labels"), ("missing", "no folder")):
        result = run("check", folder)
        assert result.status == 1
        assert advice in result.messages


def test_one_page_shows_each_failure_with_its_cells(run):
    place("a&b.png", rows=["8" + LABEL["rows"][0][1:], *LABEL["rows"][1:]])
    place("broken.png", state="<b>")
    place("right.png")
    shutil.copy("right.png", "bare.png")
    assert run("check", ".", "--out", "new/page.html").status == 1
    page = Path("new/page.html").read_text(encoding="utf-8")
    assert re.findall(r'<span class="(\w+)">\w+</span> (.*?)</h2>', page) == [
        ("wrong", "a&amp;b.png"),
        ("error", "broken.png"),
    ]
    assert re.findall('class="differs">(.)', page) == ["8", LABEL["rows"][0][0]]
    assert page.count('src="data:image/png') == 1
    assert re.findall('href="#(.*?)"', page) == re.findall('<section id="(.*?)"', page) != []
    assert "no label</h2><ul><li>bare.png</li>" in page
    assert page.count(f"<th>{len(LABEL['rows'])}</th>") == 4  # two rulers on each of two tables


def test_a_skin_beside_the_pictures_is_used_and_one_from_the_data_folder_is_named(run):
    Path("shots/deep").mkdir(parents=True)
    Path("shots/other.toml").write_text("[project]")
    draw_in_colours("shots/deep/a.png")
    assert run("check", "shots").status == 1
    assert run("learn", "shots/deep/*", "--name", "colours", "--yes").status == 0
    personal = run("check", "shots", "--json")
    assert (personal.status, personal.records[0]["from_data_folder"]) == (0, True)
    assert "colours from your data folder decided" in personal.messages
    shutil.move(skin_path("colours"), "shots")
    for words in ([], ["--skin", "colours"]):
        portable = run("check", "shots", "--json", *words)
        assert (portable.status, portable.records[0]["from_data_folder"], portable.messages) == (0, False, "")
