import contextlib
import errno
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from bot.ports import Desktop
from solver.text import parse_board
from tests.bot.files.samples import LABEL, PLAYING, SCREENSHOTS
from tests.needs import ROOT
from vision.files import write_file
from vision.pictures import load_picture, save_picture
from vision.skins import skins_folder

BLANK = np.full((200, 300, 3), 200, np.uint8)


def show_on_monitors(monkeypatch, *pictures):
    screen = SimpleNamespace(monitors=lambda: range(len(pictures)), grab=pictures.__getitem__)
    desktop = Desktop(screen, None, None)
    monkeypatch.setattr("bot.cli.commands.read.open_desktop", lambda: contextlib.nullcontext(desktop))


def test_json(run):
    result = run("read", PLAYING, "--json")
    (record,) = result.records
    assert result.status == 0
    assert record.pop("grid") == pytest.approx(LABEL["grid"], abs=2)
    assert record == {
        "file": str(PLAYING),
        "skin": "classic",
        "state": "playing",
        "mines": 40,
        "mines_source": "read",
        "rows": LABEL["rows"],
        "start": None,
    }


def test_a_terminal_gets_colour_and_a_pipe_gets_a_text_board(run, monkeypatch):
    assert parse_board(run("read", PLAYING).output).rows == LABEL["rows"]
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[32m2" in run("read", PLAYING).output


def test_a_mine_file_from_standard_input(run):
    rows = [row.replace(".", "H").replace("?", "H") for row in LABEL["rows"]]
    output = run("read", "-", "--format", "mine", stdin=PLAYING.read_bytes()).output
    assert output.splitlines() == ["16x16x40", *rows]


def test_a_mine_file_needs_the_total(run):
    save_picture("crop.png", load_picture(PLAYING)[LABEL["grid"][1] - 6 :])
    result = run("read", "crop.png", "--format", "mine")
    assert (result.status, result.output) == (1, "")
    assert "--mines" in result.messages
    assert run("read", "crop.png", "--format", "mine", "--mines", 41).output.startswith("16x16x41")
    assert "impossible with a mine total of 400" in run("read", "crop.png", "--mines", 400).messages


def test_wildcards_and_bad_files_among_good_ones(run):
    Path("shots [1]").mkdir()
    Path("shots [1]/a.png").touch()
    Path("shots [1]/b.png").write_bytes(PLAYING.read_bytes()[:900])
    Path("shots [1]/c.png").write_text("hello")
    save_picture("shots [1]/d.png", BLANK)
    shutil.copy(PLAYING, "shots [1]/扫雷.png")
    result = run("read", "missing*.png", "shots [1]", "shots [1]/*.png", "--json")
    *bad, good = result.records
    assert result.status == 1
    assert good["rows"] == LABEL["rows"]
    causes = ["No such file", "is a folder", "is empty", "truncated", "not a picture", "no grid"]
    for record, cause in zip(bad, causes, strict=True):
        assert record.keys() == {"file", "error"}
        assert cause in record["error"]
        assert record["file"] in result.messages


def test_a_console_that_cannot_spell_the_name():
    shutil.copy(PLAYING, "扫雷 é.png")
    done = subprocess.run(
        [sys.executable, ROOT / "run_bot.py", "read", "*.png", "雷.png"],
        env=os.environ | {"PYTHONIOENCODING": "cp437"},
        capture_output=True,
    )
    assert done.returncode == 1
    assert done.stdout.decode("cp437").startswith("?? é.png: 16x16, 40 mines")
    assert done.stderr.rstrip().endswith(b"?.png: No such file or directory.")


def test_labels_are_written_and_corrections_are_kept(run):
    shutil.copy(PLAYING, "a.png")
    label = Path("a.json")
    assert run("read", "a.png", "--write-labels").status == run("check", ".").status == 0
    corrected = json.dumps(json.loads(label.read_text()) | {"mines": 41, "source": "me"})
    label.write_text(corrected)
    assert "--overwrite" in run("read", "a.png", "--write-labels").messages
    assert label.read_text() == corrected
    run("read", "a.png", "--write-labels", "--overwrite")
    assert json.loads(label.read_text()) == json.loads(corrected) | {"mines": 40}


def test_a_picture_is_never_overwritten_by_its_label(run):
    shutil.copy(PLAYING, "a.json")
    assert run("read", "a.json", "--write-labels", "--overwrite").status == 1
    assert Path("a.json").read_bytes() == PLAYING.read_bytes()


def test_the_screen_is_read_and_saved_from_the_monitor_with_the_largest_board(run, monkeypatch):
    smaller = load_picture(SCREENSHOTS / "sgt-mines-playing.png")
    show_on_monitors(monkeypatch, BLANK, smaller, load_picture(PLAYING))
    result = run("read", "--screen", "--save", "new/shot.png", "--write-labels", "--json")
    assert result.records[0]["rows"] == LABEL["rows"]
    assert "2 monitors" in result.messages
    assert (load_picture("new/shot.png") == load_picture(PLAYING)).all()
    assert run("check", "new").status == 0


def test_a_screen_with_no_board_is_still_saved(run, monkeypatch):
    show_on_monitors(monkeypatch, BLANK)
    assert run("read", "--screen", "--save", "shot.png").status == 1
    assert (load_picture("shot.png") == BLANK).all()


def test_a_test_case_is_replaced_only_when_asked_and_then_with_its_label(run, monkeypatch):
    shutil.copy(SCREENSHOTS / "sgt-mines-playing.png", "shot.png")
    Path("shot.json").write_text('{"rows": ["."], "source": "me", "pointer_or_animation": [[0, 0]]}')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    show_on_monitors(monkeypatch, load_picture(PLAYING))
    for name in ("shot.png", "shot.jpg"):
        refused = run("read", "--screen", "--save", name)
        assert (refused.status, "shot-2" in refused.messages) == (1, True)
    assert run("solve", PLAYING, "--out", "shot.png").status == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert (
        run("read", "--screen", "--save", "shot.png", "--overwrite").status == run("check", ".").status == 0
    )
    assert json.loads(Path("shot.json").read_text()).keys() == {"rows", "source", "state", "mines", "grid"}


def test_a_full_disk_leaves_the_old_label(run, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    shutil.copy(PLAYING, "a.png")
    Path("a.json").write_text("{}")
    monkeypatch.setattr("os.fsync", full)
    (record,) = run("read", "a.png", "--write-labels", "--overwrite", "--json").records
    assert record["error"] == "a.json: It cannot be written (No space left on device)."
    assert Path("a.json").read_text() == "{}"


def test_a_refused_picture_gets_a_label_to_fill_in(run):
    x, _, width, _ = LABEL["grid"]
    save_picture("cut.png", load_picture(PLAYING)[:, : x + width * 23 // 32])
    save_picture("blank.png", BLANK)
    result = run("read", "*.png", "--write-labels")
    assert (result.status, result.messages.count("for you to fill in")) == (1, 2)
    assert "zoom out" in result.messages
    assert json.loads(Path("cut.json").read_text())["rows"] == ["#" * 11] * 16
    blank, cut, _ = run("check", ".", "--json").records
    assert ('"rows"' in blank["error"], '"state"' in cut["error"]) == (True, True)
    Path("cut.json").write_text("corrected")
    run("read", "cut.png", "--write-labels", "--overwrite")
    assert Path("cut.json").read_text() == "corrected"


@pytest.mark.parametrize("command", ["read", "solve", "check"])
def test_a_wildcard_passes_over_labels_and_skins(run, command):
    shutil.copy(PLAYING, "a.png")
    shutil.copy(PLAYING.with_suffix(".json"), "a.json")
    Path("skin.toml").touch()
    result = run(command, "*", "--json")
    assert (result.status, [record["file"] for record in result.records if "file" in record]) == (
        0,
        ["a.png"],
    )


@pytest.mark.skipif(sys.platform == "win32", reason="no file can have such a name there")
def test_escape_codes_in_a_users_text_do_not_reach_the_terminal(run):
    name = "a\x1b]0;title\x07\x9b2J"
    shutil.copy(PLAYING, f"{name}.png")
    skin = (ROOT / "tests/vision/stored/format-1.toml").read_text()
    write_file(skins_folder() / "loud.toml", 'about = "loud\\u001b[2J"\n' + re.sub("(?m)^about.*", "", skin))
    for words in (["read", "*.png"], ["solve", name], ["skins"], ["skins", name]):
        result = run(*words)
        assert re.search(r"a\?\]0|loud\?\[2J", result.output + result.messages)
        assert not re.search("[\x07\x1b\x9b]", result.output + result.messages)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
@pytest.mark.slow
def test_a_picture_too_large_for_the_memory_does_not_stop_the_next():
    save_picture("huge.png", np.zeros((9000, 11000, 3), np.uint8))
    code = (
        f"import resource, sys; sys.path.insert(0, {str(ROOT)!r}); from bot.cli import main\n"
        f"main(['read', {str(PLAYING)!r}])\n"
        "used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()\n"
        "resource.setrlimit(resource.RLIMIT_AS, (used + 400_000_000, -1))\n"
        f"sys.exit(main(['read', 'huge.png', {str(PLAYING)!r}, '--json']))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    huge, good = map(json.loads, done.stdout.splitlines()[-2:])
    assert (done.returncode, good["rows"]) == (1, LABEL["rows"])
    assert "not enough memory" in huge["error"]


@pytest.mark.parametrize(
    "words",
    [
        "", "a.png --screen", "a.png --save b.png", "--screen --write-labels", "- --write-labels",
        "a.png --overwrite", "a.png --format mine --json", "a.png --mines -1", "--screen --save b.txt",
    ],
)  # fmt: skip
def test_wrong_usage(run, words):
    result = run("read", *words.split())
    assert (result.status, result.output) == (2, "")
    assert result.messages
