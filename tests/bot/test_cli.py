"""The live commands' behaviour where there is no desktop to play on."""

import json
import os
import subprocess
import sys

import cv2
import pytest

from bot import Stop
from bot.cli.parser import COMMANDS
from tests.needs import ROOT

needs_x11 = pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="there is always a display here")

WITHOUT_OCR = "sys.modules.update(onnxruntime=None, rapidocr=None)"
WAYLAND = {"WAYLAND_DISPLAY": "wayland-0", "DBUS_SESSION_BUS_ADDRESS": ""}


def run(*words, before="", cwd=ROOT, **variables):
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")}
    code = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{before}\nfrom bot.cli import main; sys.exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, *words], env=env | variables, cwd=cwd, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return done


def test_help_loads_nothing_heavy():
    done = run("--help", before="sys.modules.update(dict.fromkeys(['numba', 'cv2', 'mss', 'pyautogui']))")
    assert done.returncode == 0
    assert all(command in done.stdout for command in COMMANDS)


@needs_x11
@pytest.mark.parametrize(
    ("words", "variables", "cure"),
    [
        ((), {}, "DISPLAY is not set"),
        (("learn", "--yes"), {}, "DISPLAY is not set"),
        (("play", "--dry-run"), WAYLAND | {"XDG_CURRENT_DESKTOP": "sway"}, "session of sway"),
        ((), WAYLAND | {"WSL_DISTRO_NAME": "Ubuntu"}, "Windows' Python"),
    ],
)
def test_a_missing_display_is_explained(words, variables, cure):
    done = run(*words, **variables)
    assert done.returncode == 1
    assert cure in done.stderr


@needs_x11
def test_a_missing_tk_is_explained():
    done = run("practice", before="sys.modules['tkinter'] = None", DISPLAY="unused")
    assert done.returncode == 1
    assert "python3-tk" in done.stderr


def test_a_library_that_does_not_load_is_named():
    done = run("doctor", before="sys.modules['cv2'] = None")
    assert done.returncode == 1
    assert "The library cv2 does not load" in done.stderr


def test_a_dll_that_does_not_load_names_its_library_and_the_cure_on_windows(tmp_path):
    (tmp_path / "llvmlite.py").write_text(
        "import sys; sys.platform = 'win32'\n"
        "raise ImportError('DLL load failed while importing _typeconv', name='_typeconv')"
    )
    (tmp_path / "board.txt").write_text("1.")
    done = run("solve", "board.txt", cwd=tmp_path)
    assert done.returncode == 1
    assert "The library llvmlite does not load" in done.stderr
    assert "Visual C++" in done.stderr and "Smart App Control" in done.stderr


def test_without_ocr_it_reads_the_board_and_says_what_it_lacks():
    picture = ROOT / "tests/screenshots/kmines-playing.png"
    done = run("read", picture, "--skin", "none", "--json", before=WITHOUT_OCR)
    label = json.loads(picture.with_suffix(".json").read_text())
    assert (done.returncode, json.loads(done.stdout)["rows"]) == (0, label["rows"])
    assert done.stderr.count("OCR does not load") == 1


def test_an_answer_is_read_with_no_wait_and_no_thread():
    code = (
        "import threading; from bot.cli.typed import TypedLines\n"
        "lines = TypedLines(); print(lines.poll(), threading.active_count(), flush=True)\n"
        "while (line := lines.poll()) is None: pass\n"
        "print(line)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **pipes) as asker:
        assert asker.stdout.readline() == "None 1\n"
        assert asker.communicate("y\bno\n", 60)[0] == "no\n"


@needs_x11
def test_doctor_names_what_fails():
    done = run("doctor", "--json", before=WITHOUT_OCR)
    checks = {check["check"]: check["ok"] for check in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, checks["display"], checks["data folder"]) == (1, False, True)
    assert not checks["ocr"] and "onnxruntime is not installed. The bot plays without it" in done.stdout


@pytest.mark.parametrize(
    "words",
    [
        "play --games -1",
        "play --region 1,2,3",
        "play --window",
        "play --wait soon",
        "play --dry-run --flags",
        "play --strategy luck",
        "play --strategy nowhere:choose",
        "practice --level 3x3x99",
        "learn --name ../outside",
    ],
)
def test_wrong_usage_exits_with_2(words):
    assert run(*words.split()).returncode == 2


@needs_x11
@pytest.mark.slow
def test_with_no_display_the_demo_saves_an_animation(tmp_path):
    done = run("demo", "--json", cwd=tmp_path)
    assert (done.returncode, json.loads(done.stdout)["result"]) == (0, "won")
    assert "in memory" in done.stderr
    film = cv2.imreadanimation(str(tmp_path / "minesweeper-demo.gif"))[1]
    assert len(film.frames) > 10


def test_troubleshooting_lists_every_stop():
    page = (ROOT / "docs" / "troubleshooting.md").read_text(encoding="utf-8")
    assert [stop for stop in Stop if stop.value not in page] == []
