import json
import sys

import pytest

from bot.cli import main
from solver.simulate import benchmark


def bench(capsys, *words):
    assert main(["bench", "--json", *map(str, words)]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.slow
def test_the_result_depends_on_the_seed_and_not_on_the_jobs(capsys):
    def result(seed, jobs):
        (record,) = bench(capsys, "--level=intermediate", "--games", 700, "--seed", seed, "--jobs", jobs)
        assert record["games"] == 700
        assert record["ci95"][0] < record["win_rate"] == record["wins"] / 700 < record["ci95"][1]
        return record["wins"], record["guesses_per_game"]

    assert result(1, 1) == result(1, 2) != result(2, 1)


def test_strategies_are_compared_and_charted(capsys, tmp_path):
    chart = tmp_path / "chart.png"
    records = bench(capsys, "--level=beginner", "--games=50", "--strategy=rules,best", "--chart", chart)
    assert [record["strategy"] for record in records] == ["rules", "best"]
    assert chart.read_bytes().startswith(b"\x89PNG")


def test_given_boards_are_played_from_their_first_click(capsys, tmp_path):
    boards = tmp_path / "boards.txt"
    boards.write_text("3 2 0 1 001001\n\n3 2 2 0 001001\n4 1 0 0 0001\n")
    (record,) = bench(capsys, "--boards", boards)
    assert (record["games"], record["wins"]) == (3, 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("3 2 0 0 0010", "line 2: A board of 3x2 has 6 cells"),
        ("3 2 3 0 001001", "line 2: There is no row 1, column 4"),
        ("3 2 0 0 00x001", "0 and 1 only"),
        ("three", "Expected"),
    ],
)
def test_a_bad_line_is_named(capsys, tmp_path, line, message):
    boards = tmp_path / "boards.txt"
    boards.write_text(f"2 1 0 0 01\n{line}\n")
    assert main(["bench", "--boards", str(boards)]) == 1
    assert message in capsys.readouterr().err


def test_an_unknown_strategy_is_wrong_usage(capsys):
    assert main(["bench", "--strategy", "lucky"]) == 2
    assert "Choose from" in capsys.readouterr().err


def test_ctrl_c_reports_the_games_so_far(capsys, monkeypatch):
    play_batch, played = benchmark._play_batch, []

    def interrupted_at_the_third(strategy, batch):
        if len(played) == 2:
            raise KeyboardInterrupt
        played.append(play_batch(strategy, batch))
        return played[-1]

    monkeypatch.setattr(benchmark, "_play_batch", interrupted_at_the_third)
    assert main(["bench", "--json", "--jobs", "1"]) == 130
    assert json.loads(capsys.readouterr().out)["wins"] == played[0].wins + played[1].wins


def test_a_style_counts_the_clicks_of_the_same_games(capsys):
    words = ("--level=intermediate", "--games=60", "--jobs=1")
    (plain,), (fast,), (efficient,) = (
        bench(capsys, *words, *style) for style in ([], ["--style=fast"], ["--style=efficient"])
    )
    assert plain["wins"] == fast["wins"] == efficient["wins"]
    assert 50 < fast["3bv"] == efficient["3bv"] < 80
    assert fast["efficiency"] < 1 < 1.1 < efficient["efficiency"]


def test_with_no_win_there_is_no_efficiency(capsys):
    (record,) = bench(capsys, "--games=3", "--strategy=random", "--style=efficient")
    assert (record["wins"], record["3bv"], record["efficiency"]) == (0, None, None)
    assert main(["bench", "--games=3", "--strategy=random", "--style=efficient"]) == 0


OWN = """
import solver

def safest(board):
    print("thinking")
    return solver.advise(board, "safest").move.cell

def corner(board):
    return 0, 0

def nothing(board):
    pass

def broken(board):
    return 1 / 0
"""


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    (tmp_path / "my_player.py").write_text(OWN)
    (tmp_path / "mistyped.py").write_text("def choose(:")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def test_a_function_of_ones_own_plays_the_same_games(own_module, capsys):
    words = (
        "--level=9x9x15",
        "--games=30",
        "--jobs=1",
        "--strategy=safest,my_player:safest,my_player.py:safest",
    )
    records = bench(capsys, *words)
    assert records[1]["strategy"] == "my_player:safest"
    assert 0 < records[0]["wins"] < 30
    assert len({(record["wins"], record["guesses_per_game"]) for record in records}) == 1


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("my_player:corner", 1, "returned (0, 0), which is no covered cell"),
        ("my_player:nothing", 1, "returned None, which is not a row and a column"),
        ("my_player:broken", 1, "my_player.py, line 15"),
        ("my_player:missing", 2, "has no function 'missing'"),
        ("mistyped:choose", 2, "SyntaxError"),
        ("nowhere:choose", 2, "No module named 'nowhere'"),
        ("my_player:", 2, "is not MODULE:FUNCTION"),
    ],
)
def test_a_fault_in_a_function_of_ones_own_is_named(own_module, capsys, name, status, message):
    assert main(["bench", "--games=5", "--jobs=1", "--strategy", name]) == status
    assert message in capsys.readouterr().err
