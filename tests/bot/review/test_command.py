import json
import shutil
import time

import ms_toollib
import numpy as np
import pytest

from bot.cli import main
from bot.review import kept
from tests.bot.review.test_scoresheet import LAYOUT, timed_game
from tests.needs import ROOT

RECORDING = ROOT / "tests/bot/stored/format-1"
NAME = "</script><img src=x onerror=alert(1)>\x1b[2J"
LOST = ("flag", 3, 0), ("chord", 2, 0), ("open", 4, 3), ("flag", 3, 3), ("chord", 2, 3)
EVENTS = {"open": ("lc", "lr"), "flag": ("rc", "rr"), "chord": ("lc", "cc", "lr", "rr")}


def write_replay(path, *clicks, layout=LAYOUT):
    video = ms_toollib.BaseVideo(ms_toollib.cal_board_numbers((-layout.astype(int)).tolist()), 16)
    for kind, row, column in (("open", 0, 0), *clicks):
        time.sleep(0.003)  # its clock is the real one
        for event in EVENTS[kind]:
            video.step(event, (16 * row + 8, 16 * column + 8))
    video.player_identifier = NAME
    video.generate_evf_v4_raw_data()
    path.write_bytes(bytes(video.raw_data))
    return path


@pytest.fixture
def lost(tmp_path):
    return write_replay(tmp_path / "&amp;lost.EVF", *LOST)


@pytest.fixture
def review(capfd):
    def review(*words):
        status = main(["review", *map(str, words), "--json"])
        return status, [json.loads(line) for line in capfd.readouterr().out.splitlines()]

    return review


def test_a_replay_is_graded_with_its_chords_and_flags(lost, review):
    status, (record,) = review(lost)
    assert (status, record["result"], record["wrong_flags"]) == (0, "lost", [[3, 3]])
    assert record["3bv"] == ms_toollib.cal_bbbv(ms_toollib.cal_board_numbers((-LAYOUT.astype(int)).tolist()))
    assert [(move["cell"], move["grade"]) for move in record["moves"]] == [
        ([0, 0], "best"), ([3, 1], "proven"), ([4, 3], "needless"), ([3, 2], "blunder"),
    ]  # fmt: skip


def test_a_recording_of_the_first_release_is_graded(review):
    _, (record,) = review(RECORDING)
    assert (record["result"], record["seconds"], record["3bv_s"]) == ("won", None, None)
    assert {move["seconds"] for move in record["moves"]} == {None}
    assert {move["grade"] for move in record["moves"]} == {"best", "proven"}


def test_each_click_to_no_purpose_is_a_wasted_one(tmp_path, review):
    safe = [("open", *cell) for cell in np.argwhere(~LAYOUT).tolist()[1:]]
    plain = write_replay(tmp_path / "plain.evf", *safe)
    fiddly = write_replay(tmp_path / "fiddly.evf", ("flag", 3, 0), ("flag", 3, 0), *safe)
    _, (one, other) = review(plain, fiddly)
    assert one["result"] == other["result"] == "won"
    assert 0 < one["wasted_clicks"] == other["wasted_clicks"] - 2


def test_each_bad_file_gets_its_error_and_the_rest_are_done(lost, review, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bad = {
        "cut.evf": lost.read_bytes()[:40],
        "cut.avf": b"4\x1e\x08\x0a\x1c\x06",
        "a.rmv": b"",
        "a.txt": b"1",
    }
    for name, content in bad.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "empty").mkdir()
    log = shutil.copytree(RECORDING, tmp_path / "damaged") / "log.jsonl"
    log.write_text(log.read_text().replace('"cell": [0, 0]', '"cell": [0, 99]'))
    paths = [tmp_path / name for name in (*bad, "empty", "damaged", "missing.avf")]
    status, records = review(*paths, lost)
    assert status == 1
    assert [(record["file"], "error" in record) for record in records] == [
        *((str(path), True) for path in paths), (str(lost), False),
    ]  # fmt: skip
    assert not (tmp_path / "crash.log").exists()


def test_a_recording_that_was_cut_off_is_graded_as_far_as_it_goes(review, tmp_path):
    log = shutil.copytree(RECORDING, tmp_path / "game") / "log.jsonl"
    log.write_bytes(log.read_bytes()[:2000])
    status, (record,) = review(log.parent)
    assert (status, record["result"], record["3bv"]) == (0, "stopped", None)
    assert record["moves"]


def test_the_summary_answers_the_first_question_first_and_defuses_names(lost, capfd):
    assert main(["review", str(lost)]) == 0
    output = capfd.readouterr().out
    assert output.splitlines()[1] == "Lost by a chord on a wrong flag at row 4, column 4. It was not forced."
    assert "\x1b" not in output


def test_the_page_never_overwrites_a_replay(lost):
    with pytest.raises(SystemExit, match="2"):
        main(["review", str(RECORDING), "--out", str(lost)])


@pytest.mark.live
@pytest.mark.parametrize("clicks", [(), (("flag", 5, 1), ("open", 5, 0))], ids=["plain", "half an opening"])
def test_a_replays_times_are_ms_toollibs(clicks, tmp_path, review):
    lost = write_replay(tmp_path / "lost.evf", *LOST[:2], *clicks, *LOST[2:])
    video = ms_toollib.EvfVideo(str(lost))
    video.parse()
    video.analyse()
    video.current_time = 1e8
    _, (record,) = review(lost)
    assert record["seconds"] == video.rtime > 0
    assert record["3bv_s"] == pytest.approx(video.bbbv_s)
    assert sum(move["seconds"] for move in record["moves"]) == pytest.approx(video.rtime, abs=0.005)
    assert [move["pattern"] for move in record["moves"]][:2] == [None, "1-2-1"]


def test_several_games_get_one_overview(lost, tmp_path, capfd):
    for name in "abc":
        shutil.copy(lost, tmp_path / f"{name}.evf")
    assert main(["review", str(tmp_path), str(RECORDING)]) == 0
    lines = [" ".join(line.split()) for line in capfd.readouterr().out.splitlines()]
    assert lines[0] == "5 games: 1 won, 4 lost (4 avoidable, 0 forced)."
    assert "mistakes in 100 moves went from 75.0 to " in lines[1]
    assert any(line.startswith("a.evf 4x6 lost, avoidable 3 ") for line in lines)
    assert len(lines) < 20


def test_review_alone_takes_the_kept_games_and_the_oldest_make_room(review, monkeypatch):
    assert review() == (1, [])
    monkeypatch.setattr(kept, "MOST_GAMES", 3)
    for last in range(106, 111):
        kept.keep(timed_game([100, 101, 102, 103, 104, last]))
    assert [record["seconds"] for record in review()[1]] == [8, 9, 10]
    (damaged := kept.kept_games()[0]).write_bytes(damaged.read_bytes()[:50])
    status, records = review()
    assert (status, ["error" in record for record in records]) == (1, [True, False, False])
    monkeypatch.setattr(kept, "MOST_BYTES", 1)
    kept.keep(game := timed_game([100, 101, 102, 103, 104, 105]))
    assert list(map(kept.load_kept, kept.kept_games())) == [game]
