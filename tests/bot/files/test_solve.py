import errno
import io
import json
import re
import shutil
from pathlib import Path

import pytest

import bot
from bot.cli.output import Output
from solver.advice import advise
from solver.board import Board
from tests.bot.files.samples import LABEL, PLAYING, SCREENSHOTS
from tests.needs import ROOT
from vision.pictures import load_picture, save_picture

EXAMPLE = b"4x4x2\n0000\n0000\n1211\nHHHH\n"


def test_json(run):
    Path("é.mine").write_bytes(EXAMPLE)
    result = run("solve", "*.mine", "--json")
    (record,) = result.records
    assert result.status == 0
    assert "row 4, column 2 is safe" in record["move"].pop("reason")
    assert record == {
        "file": "é.mine",
        "mines": 2,
        "mines_source": "given",
        "safe": [[3, 1], [3, 3]],
        "certain_mines": [[3, 0], [3, 2]],
        "probabilities": [[None] * 4] * 3 + [[1, 0, 1, 0]],
        "exact": True,
        "move": {"cell": [3, 1], "risk": 0, "win_chance": 1},
    }


@pytest.mark.parametrize("words", [[], ["-"]])
def test_standard_input_as_powershell_writes_it(run, words):
    messy = "My board\r\n\r\n0 0 0 0\r\n0 0 0 0\r\n1 2 1 1\r\n. . . .\r\nThanks!".encode("utf-16")
    assert run("solve", *words, "--mines", 2, stdin=messy).output == run("solve", stdin=EXAMPLE).output != ""


def test_marks_tell_proven_flags_from_wrong_and_unproven_ones(run):
    output = run("solve", stdin=b"0000\n1211\nFF..\n...F\n").output
    assert "3  F W M S\n4  . . . f\n" in output
    assert "Proven: 2 safe cells, 2 certain mines, 1 wrong flag." in output


def test_a_guess(run):
    (record,) = run("solve", "--json", stdin=b"2x2x1\n11\nHH").records
    assert (record["safe"], record["move"]["risk"], record["move"]["win_chance"]) == ([], 0.5, 0.5)
    assert "50/50" in record["move"]["reason"]


def test_risks_without_a_total_are_not_exact(run):
    assert "--mines N" in run("solve", stdin=b"1..\n...").output
    assert not run("solve", "--json", stdin=b"1..\n...").records[0]["exact"]


def test_explain_proves_every_certain_cell(run):
    proofs = re.findall(r"^\d\. .*[Ss]o (.*)", run("solve", "--explain", stdin=EXAMPLE).output, re.MULTILINE)
    assert sorted(re.findall(r"row 4, column (\d)", " ".join(proofs))) == list("1234")
    assert len(run("solve", "--explain", "--json", stdin=EXAMPLE).records[0]["proofs"]) == len(proofs)


def test_a_screenshot_is_known_by_its_content_and_drawn_on(run):
    advice = advise(Board.from_rows(LABEL["rows"], 40))
    (record,) = run("solve", "--json", "--out", "new/é.png", stdin=PLAYING.read_bytes()).records
    assert record["safe"] == [list(cell) for cell in advice.safe] != []
    changed = (load_picture("new/é.png") != load_picture(PLAYING)).any(2)
    x, y, width, _ = LABEL["grid"]
    pitch = width // 16
    assert not changed[:y].any()
    for row, column in advice.safe:
        assert changed[y + row * pitch + pitch // 2, x + column * pitch + pitch // 2]


def test_a_text_board_is_drawn_too(run):
    assert run("solve", "--out", "a.png", stdin=EXAMPLE).status == 0
    blue, green, red = load_picture("a.png")[3 * 32 + 16, 32 + 16].tolist()
    assert green > 2 * max(blue, red)


def test_an_assumed_total_is_said_to_be(run):
    save_picture("crop.png", load_picture(PLAYING)[LABEL["grid"][1] - 6 :])
    assert "40 mines (assumed)" in run("solve", "crop.png").output
    assert "assumed" in run("solve", "crop.png", "--json").messages
    assert "assumed" not in run("solve", "crop.png", "--mines", 40).output


@pytest.mark.parametrize(("name", "ending"), [("practice-won", "won"), ("sgt-mines-lost", "lost")])
def test_a_finished_game_gets_no_move(run, name, ending):
    assert run("solve", SCREENSHOTS / f"{name}.png").output.endswith(f"The game is {ending}.\n")
    assert run("solve", SCREENSHOTS / f"{name}.png", "--json").records[0]["move"] is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"1..\n..\n...", "Line 2"),
        (b"4.\n..", "the 4 at row 1, column 1"),
        (b"2x2x2\n11\nHH", "mine total of 2"),
        (b"501x500x1", "250,000"),
        (b"\0\1\2\3\4", "neither a text board nor a picture"),
        (PLAYING.read_bytes()[:900], "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_the_next_is_solved(run, content, cause):
    Path("bad").write_bytes(content)
    Path("good").write_bytes(EXAMPLE)
    result = run("solve", "bad", "good", "--json")
    bad, good = result.records
    assert (result.status, bad["file"], good["exact"]) == (1, "bad", True)
    assert cause in bad["error"]
    assert cause in result.messages


@pytest.mark.parametrize("words", ["a.png --out a.png", "a.png a.png --out b.png", "a.png --out b.txt"])
def test_out_is_refused_where_it_would_lose_something(run, words):
    shutil.copy(PLAYING, "a.png")
    assert run("solve", *words.split()).status == 2
    assert [path.read_bytes() for path in Path().iterdir()] == [PLAYING.read_bytes()]


def test_the_examples_in_the_manual_are_true(run, capfd):
    manual = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("solver.md", "python.md"))
    blocks = re.findall(r"```\w*\n(.*?)```", manual, re.DOTALL)
    Path("board.mine").write_text(next(block for block in blocks if block.startswith("4x4x2")))
    assert run("solve", "board.mine", "--explain").output in manual
    record = run("solve", "board.mine", "--json").records[0]
    code = next(block for block in blocks if block.startswith("from solver"))
    exec(code, {})
    assert len([line for line in code.splitlines() if line]) == 3
    assert json.dumps(record["safe"]) in capfd.readouterr().out.replace("(", "[").replace(")", "]")


def test_the_total_survives_a_pipe_from_read(run):
    picture = SCREENSHOTS / "winemine-playing.png"
    (piped,) = run("solve", "--json", stdin=run("read", picture).output.encode()).records
    (direct,) = run("solve", "--json", picture).records
    assert piped["exact"]
    assert piped["probabilities"] == direct["probabilities"]


def test_a_cleared_text_board_is_won(run):
    assert run("solve", stdin=b"3x2x1\n01H\n011\n").output.endswith("The game is won.\n")
    assert "won" not in run("solve", stdin=b"4x2x1\n01HH\n011H\n").output


def test_a_skin_can_be_chosen(run):
    assert "skin classic" in run("solve", PLAYING, "--skin", "Classic").output
    assert "no skin" in run("solve", PLAYING, "--skin", "none").output
    assert "no skin called" in run("solve", PLAYING, "--skin", "other").messages


def test_the_version(run):
    assert run("--version")[:2] == (0, f"minesweeper-bot {bot.__version__}\n")


def test_a_pipe_that_windows_calls_invalid_is_a_closed_pipe(monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("sys.stdout", Closed())
    with pytest.raises(BrokenPipeError):
        Output(as_json=True).record({})
