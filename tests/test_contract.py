"""What the releases promised: their public names, commands, JSON keys, exit statuses and file formats.

Later releases may add to each of these, and take nothing away. Only public names are used here.
"""

import importlib
import inspect
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from bot.cli import main
from tests.needs import ROOT

SIGNATURES = {
    "solver.Advice": "board, safe, certain_mines, wrong_flags, probabilities, exact, move",
    "solver.Board": "cells, mines=None, source=given",
    "solver.Board.from_rows": "rows, mines=None",
    "solver.Board.neighbours": "self, cell",
    "solver.Board.with_total": "self, mines, source=given",
    "solver.Game": "level, start=safe, seed=None, layout=None",
    "solver.Game.open": "self, cell",
    "solver.ImpossibleBoard": "message, cells=()",
    "solver.Level": "width, height, mines",
    "solver.Move": "cell, risk, win_chance=None, proven=False, why=, fifty_fifty=False",
    "solver.advise": "board, strategy=best, start=safe",
    "solver.explain": "advice, cell=None",
    "solver.load_board": "path, mines=None",
    "solver.no_guess_layout": "level, first_click, seed=None",
    "solver.parse_level": "text",
    "vision.Reading": "grid, board, state, skin=None, notes=(), counter=None",
    "vision.load_picture": "path",
    "vision.read_board": "picture, skins=None, mines=None",
    "bot.autoplay": "games=1, moves=None, stop_at_guess=False, flags=False, mines=None, skin=None, "
    "region=None, strategy=best, style=fast, pace=0.0, wait=30.0, record=None, yes=False, confirm=None, "
    "restart=None, restart_wait=None, on_event=None",
    "bot.follow": "mines=None, skin=None, region=None, strategy=best, on_event=None",
    "bot.GameView": "board, phase, reason, advice, settled, grid, seen",
    "bot.Outcome": "result, reason, seconds=0.0, clicks=0, guesses=0, stop=None, size=None, mines=None, "
    "skin=None, three_bv=None",
    "bot.Clicked": "cell, gesture, advice",
    "bot.Found": "picture, reading, area",
    "bot.Saw": "frame, board",
    "bot.Said": "text",
    "bot.cli.main": "argv=None",
}
MEMBERS = {
    "solver.Cell": {
        "UNKNOWN_NUMBER": 9, "COVERED": 10, "FLAG": 11, "QUESTION": 12, "MINE": 13, "CROSSED_FLAG": 14,
        "UNREADABLE": 15,
    },
    "solver.Source": {"GIVEN": "given", "READ": "read", "ASSUMED": "assumed", "NONE": "none"},
    "solver.Start": {"SAFE": "safe", "OPENING": "opening", "UNPROTECTED": "unprotected"},
    "solver.State": {"FRESH": "fresh", "PLAYING": "playing", "WON": "won", "LOST": "lost"},
}  # fmt: skip
FLAGS = {
    "play": "games moves stop-at-guess flags mines skin region strategy pace record dry-run window json "
    "style wait yes restart hints",
    "review": "out json",
    "gui": "",
    "demo": "json",
    "practice": "level no-guess reveal-delay seed",
    "read": "screen save write-labels overwrite format mines skin json",
    "solve": "mines explain out json skin",
    "check": "out skin json",
    "bench": "level boards games start strategy seed jobs chart json style",
    "learn": "name mines region yes",
    "skins": "remove json",
    "replay": "json",
    "doctor": "json play",
}
PICTURE = ROOT / "tests/screenshots/practice-playing.png"
STORED = ROOT / "tests/vision/stored"
RECORDING = ROOT / "tests/bot/stored/format-1"

without_display = pytest.mark.skipif(sys.platform != "linux", reason="there is always a display here")


def public(path):
    """What a dotted name stands for, provided that its package exports it."""
    package, name, member = re.fullmatch(r"(solver|vision|bot\.cli|bot)\.(\w+)\.?(\w*)", path).groups()
    module = importlib.import_module(package)
    assert name in module.__all__
    return getattr(getattr(module, name), member) if member else getattr(module, name)


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Runs a command in an empty folder, and returns its exit status and standard output."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, capfd.readouterr().out

    return run


def run_without_display(folder, *words):
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")}
    command = [sys.executable, ROOT / "run_bot.py", *words]
    done = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize("path", SIGNATURES)
def test_a_released_call_still_fits(path):
    parameters = list(inspect.signature(public(path)).parameters.values())
    released = SIGNATURES[path].split(", ")
    written = [p.name if p.default is p.empty else f"{p.name}={p.default}" for p in parameters]
    assert written[: len(released)] == released
    assert all(added.default is not added.empty for added in parameters[len(released) :])


@pytest.mark.parametrize("path", MEMBERS)
def test_members_keep_their_values(path):
    assert {member.name: member.value for member in public(path)}.items() >= MEMBERS[path].items()


@pytest.mark.parametrize(
    ("error", "kind"),
    [("solver.ImpossibleBoard", "solver.BoardError"), ("vision.NoBoard", "vision.VisionError")],
)
def test_errors_keep_their_kinds(error, kind):
    assert issubclass(public(error), public(kind))
    assert issubclass(public(kind), ValueError)


def test_results_keep_their_members():
    reading = public("vision.read_board")(public("vision.load_picture")(PICTURE))
    advice = public("solver.advise")(reading.board)
    game = public("solver.Game")(public("solver.parse_level")("beginner"))
    members = (
        (reading.board, "height width rows opened covered"),
        (reading.grid, "col_edges row_edges shape pitch box cell_box centre"),
        (reading.skin, "name habits learned about"),
        (reading.counter, "box"),
        (public("solver.explain")(advice), "text cells kind"),
        (game, "level start layout state board"),
    )
    assert [name for value, names in members for name in names.split() if not hasattr(value, name)] == []


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(run, command):
    status, text = run(command, "--help")
    assert status == 0
    assert set(re.findall(r"--([\w-]+)", text)) >= set(FLAGS[command].split())


def test_the_hidden_flag_of_the_demo_is_still_known(run, capfd):
    with pytest.raises(SystemExit):
        main(["practice", "--for-demo", "--unheard-of"])
    assert capfd.readouterr().err.endswith("unrecognized arguments: --unheard-of\n")


@pytest.mark.parametrize(
    ("words", "status", "keys"),
    [
        (("read", PICTURE), 0, "file skin state mines grid rows"),
        (("read", "missing.png"), 1, "file error"),
        (("solve", PICTURE, "--explain"), 0, "file safe certain_mines probabilities exact move proofs"),
        (("solve", "missing.mine"), 1, "file error"),
        (("check", PICTURE), 0, "file result faults cells, files passed missed wrong errors unlabelled"),
        (
            ("bench", "--level", "beginner", "--games", 5, "--jobs", 1),
            0,
            "strategy level start seed games wins win_rate ci95 guesses_per_game cpu_ms_per_game",
        ),
        (("skins",), 0, "name learned about file unknown"),
        (("replay", RECORDING), 0, "game frames clicks differences"),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_json_keeps_its_keys(run, words, status, keys):
    found, output = run(*words, "--json")
    assert found == status
    for line, wanted in enumerate(keys.split(", ")):
        assert set(records(output)[line]) >= set(wanted.split())


def test_a_move_and_a_proof_keep_their_keys(run, tmp_path):
    (tmp_path / "coin.txt").write_text("1.\n1.\n")
    (guess,) = records(run("solve", "coin.txt", "--mines", 1, "--json")[1])
    assert set(guess["move"]) >= {"cell", "risk", "reason", "win_chance"}
    (proven,) = records(run("solve", PICTURE, "--explain", "--json")[1])
    assert set(proven["proofs"][0]) >= {"text", "cells"}


@without_display
@pytest.mark.parametrize(
    ("command", "status", "keys"),
    [("demo", 0, "result reason seconds clicks guesses"), ("doctor", 1, "check ok detail")],
)
def test_the_live_commands_keep_their_keys(tmp_path, command, status, keys):
    found, output = run_without_display(tmp_path, command, "--json")
    assert found == status
    assert set(records(output)[0]) >= set(keys.split())


@without_display
def test_no_command_is_play(tmp_path):
    assert run_without_display(tmp_path, "--games", "2") == (1, "")
    assert run_without_display(tmp_path, "--games", "many") == (2, "")


@pytest.mark.parametrize("words", ["fly", "read", "play --window", "bench --strategy luck"])
def test_wrong_usage_exits_with_2(run, words):
    assert run(*words.split()) == (2, "")


def test_ctrl_c_exits_with_130(run, monkeypatch):
    class Keyboard:
        @property
        def buffer(self):
            raise KeyboardInterrupt

    monkeypatch.setattr("sys.stdin", Keyboard())
    assert run("solve", "-") == (130, "")


def test_a_skin_and_a_label_of_format_1_still_work(run):
    skins = os.path.join(os.environ["MINESWEEPER_BOT_DATA"], "skins")
    os.makedirs(skins)
    shutil.copy(STORED / "format-1.toml", skins)
    (reading,) = records(run("read", STORED / "format-1.png", "--json")[1])
    label = json.loads((STORED / "format-1.json").read_text())
    assert (reading["skin"], reading["rows"]) == ("format-1", label["rows"])
    assert run("check", STORED / "format-1.png")[0] == 0
    (removal,) = records(run("skins", "--remove", "format-1", "--json")[1])
    assert set(removal) >= {"removed", "file"}


def test_a_recording_of_format_1_still_replays(run):
    events = [entry["event"] for entry in records((RECORDING / "log.jsonl").read_text())]
    (replay,) = records(run("replay", RECORDING, "--json")[1])
    assert replay["differences"] == []
    assert replay["frames"] == events.count("found") + events.count("frame") > 1
    assert replay["clicks"] == events.count("click") > 1
